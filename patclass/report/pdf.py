"""Write a PDF through typst."""

import sys
from pathlib import Path

import typst

from patclass.report.document import Document, find_style, get_filter_option
from patclass.report.fonts import compile_typst
from patclass_io.errors import InputError


def render_pdf(document: Document) -> bytes:
    return compile_pdf(write_typst(document), document.directory)


def write_typst(document: Document) -> str:
    template = f"--template={find_style('template.typ')}"
    return document.write("--to=typst-smart", template, get_filter_option("pdf.lua")).decode()


def compile_pdf(source: str, directory: Path) -> bytes:
    try:
        try:
            # PDF/A makes a missing glyph an error; otherwise it would silently be drawn as a box.
            return compile_typst(source.encode(), directory, pdf_standards="a-2b")
        except typst.TypstError as error:
            if "could not be displayed" not in error.message:
                raise
            problem = error.message.split(" with ")[0]
            print(f"PDF: {problem} with the packaged fonts; trying the system's", file=sys.stderr)
            return compile_typst(source.encode(), directory, use_system_fonts=True)
    except typst.TypstError as error:
        raise InputError(f"the PDF cannot be typeset: {error.message}") from None
