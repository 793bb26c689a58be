"""Finds the markers in a Markdown text, and replaces what lies between each and its end."""

import re
from collections.abc import Callable
from pathlib import Path
from statistics import StatisticsError

from .figures import figure
from .marker import Marker, MarkerError
from .plots import plot
from .quotes import include, tested_on
from .results import DEFAULT_FILE, read_results
from .tables import table

WRITERS: dict[str, Callable[[Marker], str]] = {
    "table": table,
    "plot": plot,
    "figure": figure,
    "tested-on": tested_on,
    "include": include,
}

# Code is matched too, so that the search steps over any marker inside it.
CODE_FENCE = r"^[ \t]*(?P<fence>```+|~~~+)[^`\n]*$.*?(?:^[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)"
CODE_SPAN = r"(?P<ticks>`+)[^\n]+?(?P=ticks)"
COMMENT = rf"<!--\s*(?P<kind>{'|'.join(WRITERS)}|end)(?P<words>\s.*?)??-->"
TOKEN = re.compile(f"{CODE_FENCE}|{CODE_SPAN}|{COMMENT}", re.MULTILINE | re.DOTALL)

# Indentation, a quotation mark or a bullet: what follows these still opens a Markdown block.
LINE_OPENING = re.compile(r"[\s>]*(([-*+]|\d+[.)])\s+)?")


def is_measured(marker: Marker) -> bool:
    results = marker.folder / marker.words.get("file", DEFAULT_FILE)
    if not results.exists() or "study" not in marker.words:
        return results.exists()
    studies = marker.words["study"].split(",")
    return any(row.get("study") in studies for row in read_results(results).rows)


def write(kind: str, marker: Marker) -> str:
    """The marker's text, or its unmeasured= words while its file or its study does not exist."""
    unmeasured = marker.words.pop("unmeasured", None)
    return WRITERS[kind](marker) if unmeasured is None or is_measured(marker) else unmeasured


def fill(opening: re.Match[str], marker: Marker) -> str:
    kind = opening["kind"]
    before = opening.string[: opening.start()].rpartition("\n")[2]
    if kind == "figure":
        if LINE_OPENING.fullmatch(before):
            raise MarkerError("a figure must not start a line: GitHub would take the line as HTML")
        return write(kind, marker)
    if before:
        raise MarkerError(f"the {kind} marker must start its line")
    text = write(kind, marker)
    return f"\n\n{text}\n\n" if text else "\n"


def refresh(text: str, path: Path, root: Path, draw: bool) -> tuple[str, list[str]]:
    """The text with every marker filled in, and a message for each that could not be."""
    comments = [token for token in TOKEN.finditer(text) if token["kind"]]
    pieces, problems, copied = [], [], 0
    while comments:
        opening = comments.pop(0)
        try:
            if opening["kind"] == "end":
                raise MarkerError(f"this end follows none of {', '.join(WRITERS)}")
            if not comments or comments[0]["kind"] != "end":
                raise MarkerError("this marker has no <!-- end -->")
            end = comments.pop(0)
            marker = Marker(opening["words"] or "", path.parent, root, draw)
            pieces += [text[copied : opening.end()], fill(opening, marker)]
            copied = end.start()
        except (MarkerError, OSError, StatisticsError, ZeroDivisionError) as error:
            line = text.count("\n", 0, opening.start()) + 1
            problems.append(f"{path}:{line}: {error}")
    return "".join(pieces) + text[copied:], problems
