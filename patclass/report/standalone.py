"""Render short documents, such as task sheets and feedback pages, in the report's style.

Starting pandoc costs several times more than typesetting a page, so it runs once for each distinct text.
`substitutions` gives, for each text, the literal values of its placeholders, which are words of letters only.
"""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import process_cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory

from patclass.report.document import Document
from patclass.report.pdf import compile_pdf, write_typst
from patclass.report.web import embed_resources, write_html

type Substitutions = Sequence[Mapping[str, str]]


def render_pdfs(
    markdowns: Sequence[str], language: str = "en", substitutions: Substitutions = ()
) -> list[bytes]:
    return _render_documents(write_typst, _escape_typst, compile_pdf, markdowns, language, substitutions)


def render_pages(
    markdowns: Sequence[str], language: str = "en", substitutions: Substitutions = ()
) -> list[bytes]:
    """Return one self-contained HTML page for each text."""
    return _render_documents(write_html, html.escape, embed_resources, markdowns, language, substitutions)


def _escape_typst(text: str) -> str:
    """Use escape sequences, which mean the same in markup and in a string literal."""
    return re.sub(r"[\W_]", lambda match: f"\\u{{{ord(match[0]):x}}}", text)


def _render_documents(
    write: Callable[[Document], str],
    escape: Callable[[str], str],
    finish: Callable[[str, Path], bytes],
    markdowns: Sequence[str],
    language: str,
    substitutions: Substitutions,
) -> list[bytes]:
    def convert_markdown(index: int, markdown: str) -> tuple[str, Path]:
        document = Document(Path(root, str(index)))
        document.directory.mkdir()
        document.parse(markdown, language)
        return write(document), document.directory

    def finish_document(markdown: str, values: Mapping[str, str]) -> bytes:
        source, directory = sources[markdown]
        if values:
            source = re.sub("|".join(values), lambda match: escape(values[match[0]]), source)
        return finish(source, directory)

    distinct = list(dict.fromkeys(markdowns))
    with TemporaryDirectory() as root, ThreadPoolExecutor(process_cpu_count()) as pool:
        sources = dict(zip(distinct, pool.map(convert_markdown, range(len(distinct)), distinct), strict=True))
        return list(pool.map(finish_document, markdowns, substitutions or [{}] * len(markdowns)))
