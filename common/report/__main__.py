"""The command: refreshes every README.md, BENCHMARKS.md and docs/*.md, or checks them."""

import argparse
import sys
from pathlib import Path

from .document import refresh


def find_documents(root: Path) -> list[Path]:
    def is_source(path: Path) -> bool:
        return not any(part.startswith((".", "build")) for part in path.relative_to(root).parts)

    pages = {*root.rglob("README.md"), *root.rglob("BENCHMARKS.md"), *root.glob("docs/*.md")}
    return sorted(filter(is_source, pages))


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./run publish", description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path())
    parser.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    options = parser.parse_args(arguments)

    status = 0
    for path in find_documents(options.root):
        old = path.read_text(encoding="utf-8")
        new, problems = refresh(old, path, options.root, draw=not options.check)
        if options.check and new != old and not problems:
            problems = [f"{path}: is stale; ./run publish rewrites it"]
        if problems:
            print(*problems, sep="\n", file=sys.stderr)
            status = 1
        elif new != old:
            path.write_text(new, encoding="utf-8")
            print(f"{path}: rewritten")
        else:
            print(f"{path}: up to date")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
