"""Read a text file in any of the encodings that editors and spreadsheets save."""

from pathlib import Path

lazy from charset_normalizer import from_bytes

from patclass_io.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def read_text(path: Path) -> str:
    """Return the file's text, without a byte-order mark."""
    # Digits and short names have a high "mess ratio", so the threshold must accept any value.
    matches = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=10)
    decoded = min(matches, key=lambda match: match.encoding != "utf_8", default=None)  # else é may become 茅
    if decoded is None:
        raise InputError(f"{path} is not text in UTF-8, UTF-16, GBK or Windows-1252; save it as UTF-8.")
    return str(decoded)
