"""Convert between table or array files and NumPy arrays. Each name is imported on first use."""

lazy from patclass_io.cells import escape_text, normalize_label, normalize_name, unescape_text
lazy from patclass_io.export import encode_csv, encode_mat, export_dataset, write_files
lazy from patclass_io.formats import read_table
lazy from patclass_io.reading import describe_left_out, describe_reading
lazy from patclass_io.records import Records, read_new_rows, read_records, read_unlabelled
lazy from patclass_io.table import Table

__all__ = [
    "Records",
    "Table",
    "describe_left_out",
    "describe_reading",
    "encode_csv",
    "encode_mat",
    "escape_text",
    "export_dataset",
    "normalize_label",
    "normalize_name",
    "read_new_rows",
    "read_records",
    "read_table",
    "read_unlabelled",
    "unescape_text",
    "write_files",
]
