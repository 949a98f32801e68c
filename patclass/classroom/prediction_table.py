"""Parse one submitted table into a column of labels for each method."""

import io
import re
import struct
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

import numpy as np

from helpers.evaluation.registry import Method
from patclass.classroom.class_list import normalize_header
from patclass_io import read_table
from patclass_io.errors import InputError
from patclass_io.table import make_column_names

HEADER_ALIASES = {  # after `normalize_header`
    "knn": "knn_euclidean",
    "knnmanhattan": "knn_cityblock",
    "linear": "lda",
    "quadratic": "qda",
    "kmeans": "kmeans_euclidean",
    "kmedians": "kmeans_cityblock",
    "gmm": "em",
    "net": "net_diagonal",
    "network": "net_diagonal",
}
MAT_HEADER_SIZE, MAT_COMPRESSED_TYPE = 128, 15


class OversizedError(InputError):
    """A file, or what it expands to, exceeds a size limit."""


class Column(NamedTuple):
    cells: tuple[str, ...]
    row_order: tuple[int, ...] | None  # sorts the rows by the table's index column, if they are not sorted


type PredictionTable = dict[str, Column]  # by method name


@dataclass(frozen=True)
class TableFormat:
    """What the sheet asks for."""

    methods: dict[str, Method]
    row_count: int

    @property
    def max_bytes(self) -> int:
        return 5 * 2**20 + 200 * self.row_count * len(self.methods)

    def parse(self, content: bytes, suffix: str, is_data_file: bool) -> PredictionTable:
        """Return no columns for an unfilled predictions.csv, or for a data file without predictions."""
        if len(content.strip().splitlines()) <= 1 and suffix == ".csv":
            return {}
        if measure_expanded_size(content, self.max_bytes) > self.max_bytes:
            raise OversizedError(f"expands to more than the limit of {self.max_bytes:,} bytes")
        with TemporaryDirectory() as directory:
            path = Path(directory, f"table{suffix}")
            path.write_bytes(content)
            try:
                table = read_table(path, keep_empty_rows=True)
            except InputError as error:
                raise InputError(str(error).replace(str(path), "the file")) from None

        first_row = [str(cell) for cell in table.cells.iloc[0]]
        if not table.has_header and self.match_headers(first_row):  # words above words can pass for data
            names = make_column_names(Path("the file"), first_row)
            table = replace(table, cells=table.cells[1:].set_axis(names, axis=1), columns=names)
        headers = self.match_headers(table.columns)
        if not headers and is_data_file:
            return {}
        if not headers:
            raise InputError(f"has no column named after a method ({', '.join(self.methods)})")
        columns = {method: table.get_labels(header) for method, header in headers.items()}
        # An empty row is a missing prediction, unless the table is complete without the empty rows.
        is_filled = np.any([labels != "" for labels in columns.values()], axis=0)
        rows = np.flatnonzero(is_filled) if is_filled.sum() == self.row_count else np.arange(self.row_count)
        if len(is_filled) < self.row_count or is_filled[rows[-1] + 1 :].any():
            raise InputError(f"has {len(is_filled):,} rows, but test.csv has {self.row_count:,}")
        others = (table.get_numbers(header) for header in table.cells if header not in headers.values())
        row_order = next(filter(None, (find_row_order(values[rows]) for values in others)), None)
        return {
            method: Column(tuple(cells[rows]), row_order) for method, cells in columns.items() if any(cells)
        }

    def match_headers(self, headers: list[str]) -> dict[str, str]:
        """Return the header of each method's column: its name, or else its title or an alias."""
        keys = {}
        for header in headers:
            key = normalize_header(header)
            keys[key] = header
            keys.setdefault(re.sub(r"^y?pred(ict(ed|ions?))?|pred(ict(ed|ions?))?$", "", key), header)
        matches = {}
        for name, method in self.methods.items():
            aliases = [alias for alias, target in HEADER_ALIASES.items() if target == name]
            spellings = [name, method.title, *(alias for alias in aliases if alias not in self.methods)]
            if found := [keys[key] for key in map(normalize_header, spellings) if key in keys]:
                matches[name] = found[0]
        return matches


def find_row_order(values: np.ndarray) -> tuple[int, ...] | None:
    """If `values` (n,) number the rows from 0 or 1, but out of order, return the order that sorts them."""
    order, indices = values.argsort(), np.arange(len(values))
    is_index = any(np.array_equal(values[order], indices + start) for start in (0, 1))
    return tuple(order.tolist()) if is_index and (order != indices).any() else None


def measure_expanded_size(content: bytes, limit: int) -> int:
    """Return the uncompressed size of a workbook or a .mat file; any value above `limit` if it is larger."""
    if is_zipfile(io.BytesIO(content)):
        with ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
        is_bounded = all(member.compress_type <= ZIP_DEFLATED for member in members)
        return sum(member.file_size for member in members) if is_bounded else limit + 1
    byte_order = {b"IM": "<", b"MI": ">"}.get(content[MAT_HEADER_SIZE - 2 : MAT_HEADER_SIZE])
    size, offset = len(content), MAT_HEADER_SIZE
    while byte_order and offset + 8 <= len(content) and size <= limit:
        element_type, length = struct.unpack_from(f"{byte_order}II", content, offset)
        if element_type == MAT_COMPRESSED_TYPE:
            size += len(zlib.decompressobj().decompress(content[offset + 8 : offset + 8 + length], limit + 1))
        offset += 8 + length
    return size
