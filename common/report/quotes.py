"""The markers that copy text: a results file's header, and lines or functions of any file."""

import re

from .marker import Marker, MarkerError
from .results import DEFAULT_FILE, read_results

LANGUAGES = {".c": "c", ".h": "c", ".cu": "cuda", ".cuh": "cuda", ".py": "python", ".sh": "sh"}
PHRASES = {
    "card": "**{}**",
    "cpu": "{}",
    "memory": "{}",
    "system": "{}",
    "driver": "driver {}",
    "toolkit": "toolkit {}",
    "cccl": "CCCL {}",
    "highway": "Highway {}",
    "commit": "commit `{}`",
    "date": "{}",
}
EXERCISE_MARK = re.compile(r"\s*// (begin|end) exercise\b")


def tested_on(marker: Marker) -> str:
    header = read_results(marker.folder / marker.option("file", DEFAULT_FILE)).header
    marker.finish()
    known = {key: value for key, value in header.items() if value not in ("", "none", "unknown")}
    facts = [phrase.format(known[key]) for key, phrase in PHRASES.items() if key in known]
    if not facts:
        raise MarkerError("the results file has no '# card: ...' lines")
    settings = f" Settings: {header['settings']}." if header.get("settings") else ""
    return f"Tested on {'; '.join(facts)}.{settings}"


def excerpt(lines: list[str], span: str) -> str:
    ends = re.fullmatch(r"(\d+)\.\.(\d*)", span)
    if not ends or not 1 <= int(ends[1]) <= int(ends[2] or len(lines)) <= len(lines):
        raise MarkerError(f"lines={span} is not FIRST..LAST within the file's {len(lines)} lines")
    return "\n".join(lines[int(ends[1]) - 1 : int(ends[2] or len(lines))])


def definition(source: str, name: str) -> str:
    """A function or a struct, with the comment above it. Its braces must start their lines."""
    above = r"(?:(?://|/\*| \*|template\b).*\n)*"
    function = rf"\w.*(?:\)\n +)?\b{re.escape(name)}\([^;{{]*\n\{{"
    struct = rf"struct\b.*\b{re.escape(name)} \{{"
    found = re.findall(rf"^{above}(?:{function}|{struct})\n(?:.*\n)*?\}};?$", source, re.MULTILINE)
    if len(found) != 1:
        raise MarkerError(f"the file has {len(found)} definitions of {name}, and not one")
    return str(found[0])


def include(marker: Marker) -> str:
    path = marker.folder / marker.option("file")
    names = marker.names("name", "")
    spans = marker.names("lines", "" if names else "1..")
    marker.finish()
    if names and spans:
        raise MarkerError("give name= or lines=, and not both")
    source = path.read_text(encoding="utf-8")
    if names:
        text = "\n\n".join(definition(source, name) for name in names)
    else:
        text = "\n...\n".join(excerpt(source.splitlines(), span) for span in spans)
    text = "\n".join(line for line in text.split("\n") if not EXERCISE_MARK.match(line))
    fence = max(["``", *re.findall("`+", text)], key=len) + "`"
    return f"{fence}{LANGUAGES.get(path.suffix, 'text')}\n{text}\n{fence}"
