"""The markers that copy text: a results file's header, and lines of any file."""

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


def include(marker: Marker) -> str:
    path = marker.folder / marker.option("file")
    spans = marker.names("lines", "1..")
    marker.finish()
    lines = path.read_text(encoding="utf-8").splitlines()
    text = "\n...\n".join(excerpt(lines, span) for span in spans)
    fence = max(["``", *re.findall("`+", text)], key=len) + "`"
    return f"{fence}{LANGUAGES.get(path.suffix, 'text')}\n{text}\n{fence}"
