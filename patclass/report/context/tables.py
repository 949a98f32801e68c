"""Tables whose cells are final, except for the terms that each language words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from patclass.report.markup import format_percent, format_points

type Json = Mapping[str, Any]


@dataclass(frozen=True)
class Term:
    """A cell that is replaced by `terms[key]` of the language's words.md."""

    key: str


@dataclass(frozen=True)
class Table:
    """A header, rows of the same length, and optionally one of "l", "c" and "r" for each column."""

    header: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    align: str = ""

    def localize(self, terms: Mapping[str, str]) -> Table:
        """Replace each Term by its wording."""
        header, *rows = [
            [terms[cell.key] if isinstance(cell, Term) else cell for cell in row]
            for row in [self.header, *self.rows]
        ]
        return Table(header, rows, self.align)


def make_terms(keys: str) -> list[Term]:
    """One Term for each space-separated key."""
    return [Term(key) for key in keys.split()]


def tabulate_records(records: Sequence[Json]) -> Table:
    """One row a record and one column a key. A column that is None in every record is dropped."""
    keys = dict.fromkeys(key for record in records for key in record)
    columns = [key for key in keys if any(record.get(key) is not None for record in records)]
    return Table([Term(key) for key in columns], [[record.get(key) for key in columns] for record in records])


def format_interval(low: float | None, high: float | None, digits: int = 1) -> str:
    """An interval of proportions, such as "90.7–96.2%"."""
    return f"{format_points(low, digits)}–{format_percent(high, digits)}"
