"""The one query behind tables, plots and figures: which rows, in what order, with what values."""

from collections import defaultdict
from collections.abc import Callable
from itertools import takewhile
from statistics import fmean, geometric_mean

from .marker import Marker, MarkerError
from .results import DEFAULT_FILE, Row, Value, parse_value, read_results

Key = tuple[Value, ...]

AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "geomean": geometric_mean,
    "mean": fmean,
    "sum": sum,
    "min": min,
    "max": max,
}

# These columns say what was measured. Block size is how, and a peer has none.
SUBJECT = ("study", "case", "step", "count", "parameter")


def matches(cell: Value, wanted: str) -> bool:
    """`wanted` is one value, or a range of numbers LOW..HIGH."""
    low, _, high = map(parse_value, wanted.partition(".."))
    if isinstance(cell, float) and isinstance(low, float) and isinstance(high, float):
        return low <= cell <= high
    return cell == parse_value(wanted)


def only(rows: list[Row], purpose: str) -> Row:
    if not rows:
        raise MarkerError(f"no row for {purpose}")
    if len(rows) > 1:
        differing = [column for column in rows[0] if len({row[column] for row in rows}) > 1]
        raise MarkerError(f"{len(rows)} rows for {purpose}; they differ in {', '.join(differing)}")
    return rows[0]


class Query:
    """Takes all of a marker's remaining words, so it is made after the other options are read."""

    def __init__(self, marker: Marker) -> None:
        self.results = read_results(marker.folder / marker.option("file", DEFAULT_FILE))
        self.take = marker.choice("take", AGGREGATES)
        self.fastest = marker.names("fastest", "")
        self.least = marker.option("least", "")
        self.versus = marker.family("versus")
        left_out = marker.family("not")
        self.filters = marker.words
        for column in [*self.filters, *self.versus, *self.fastest, *left_out]:
            if column not in self.results.columns:
                known = ", ".join(self.results.columns)
                raise MarkerError(f"{column} is neither an option here nor a column ({known})")
        self.rows = self.select(self.filters)
        for column, value in left_out.items():
            self.rows = [row for row in self.rows if not matches(row[column], value)]
        self.partners = self.select(self.versus) if self.versus else []
        if self.least:
            cases = self.group(self.rows, ["case"]).values()
            self.rows = [min(rows, key=lambda row: self.number(row, self.least)) for rows in cases]
        self.rows.sort(key=lambda row: [self.place(name, row[name]) for name in self.filters])

    def select(self, filters: dict[str, str]) -> list[Row]:
        rows = self.results.rows
        for column, text in filters.items():
            wanted = text.split(",")
            rows = [row for row in rows if any(matches(row[column], each) for each in wanted)]
        # Every listed value must count, or a misspelt step would drop out of its table unseen.
        for column, text in filters.items():
            for each in text.split(","):
                if not any(matches(row[column], each) for row in rows):
                    words = " ".join(f"{key}={value}" for key, value in filters.items())
                    raise MarkerError(f"no row has {column}={each}, given {words}")
        if not rows:
            raise MarkerError("the results file has no rows")
        return self.keep_fastest(rows) if self.fastest else list(rows)

    def keep_fastest(self, rows: list[Row]) -> list[Row]:
        settings = takewhile(lambda column: column != "time_us", self.results.columns)
        fixed = [column for column in settings if column not in self.fastest]
        rivals = defaultdict(list)
        for row in rows:
            rivals[tuple(row[column] for column in fixed)].append(row)
        return [min(each, key=lambda row: self.number(row, "time_us")) for each in rivals.values()]

    def place(self, column: str, cell: Value) -> int:
        """The position of a cell's value in its column's filter."""
        wanted = self.filters.get(column, "").split(",")
        return next((index for index, each in enumerate(wanted) if matches(cell, each)), 0)

    def group(self, rows: list[Row], columns: list[str]) -> dict[Key, list[Row]]:
        """In the filters' order; failing that, text as the file has it and numbers ascending."""
        groups = defaultdict(list)
        for row in rows:
            groups[tuple(self.value(row, column) for column in columns)].append(row)

        def rank(column: str, cell: Value) -> tuple[int, bool, float]:
            if isinstance(cell, float):
                return self.place(column, cell), False, cell
            return self.place(column, cell), True, [row.get(column) for row in rows].index(cell)

        order = sorted(groups, key=lambda key: list(map(rank, columns, key)))
        return {key: groups[key] for key in order}

    def partner(self, row: Row) -> Row:
        """The row that measures the same thing, but for what the versus.COLUMN= words change."""
        if not self.versus:
            raise MarkerError("a comparison needs versus.COLUMN=, such as versus.step=cub")
        rows = self.partners
        for column in self.results.columns:
            if column not in self.versus and (column in SUBJECT or len(rows) > 1):
                rows = [other for other in rows if other[column] == row[column]]
        return only(rows, f"the comparison with {','.join(map(str, row.values()))}")

    def value(self, row: Row, column: str) -> Value:
        """A cell, or a value derived from cells."""
        if column in row:
            return row[column]
        if column == "items_per_second":
            return 1e6 * self.number(row, "count") / self.number(row, "time_us")
        if column == "frames_per_second":
            return 1e6 / self.number(row, "time_us")
        if column == "speedup":
            return self.number(self.partner(row), "time_us") / self.number(row, "time_us")
        if (compared := column.removesuffix("_ratio")) in row:
            return self.number(row, compared) / self.number(self.partner(row), compared)
        raise MarkerError(f"no column {column}; the file has {', '.join(row)}")

    def number(self, row: Row, column: str) -> float:
        value = self.value(row, column)
        if isinstance(value, str):
            raise MarkerError(f"{column} is '{value}' where a number is needed")
        return value

    def single(self, rows: list[Row], column: str) -> Value:
        """The one value that stands for the rows: their aggregate, or that of the only row."""
        if self.take:
            return AGGREGATES[self.take]([self.number(row, column) for row in rows])
        return self.value(only(rows, f"one {column}"), column)
