"""Write one HTML file that embeds its images and fonts."""

import re
from base64 import b64encode
from mimetypes import guess_file_type
from pathlib import Path

import uharfbuzz

from patclass.report import fonts
from patclass.report.document import Document, find_style, get_filter_option
from patclass_io.text import read_text

# A browser draws these in MathML although the page does not contain them: italic letters, roots and bars.
IMPLICIT_CODE_POINTS = {*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), *map(ord, "ℎ√‾−ˆ˜¯")}
# Chromium misplaces combining accents, and at some positions does not paint them.
SPACING_ACCENTS = str.maketrans(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u20d6\u20d7\u20e1", "`´ˆ˜¯˘˙¨ˇ←→↔"
)


def render_html(document: Document) -> bytes:
    return embed_resources(write_html(document), document.directory)


def write_html(document: Document) -> str:
    template = f"--template={find_style('template.html')}"
    page = document.write("--to=html5", "--mathml", template, get_filter_option("web.lua")).decode()
    return re.sub(r"<mo[^>]*>.</mo>", lambda operator: operator[0].translate(SPACING_ACCENTS), page)


def embed_resources(page: str, directory: Path) -> bytes:
    code_points = set(map(ord, page))
    rules = [
        _format_font_face("Report Serif", fonts.SERIF, code_points),
        _format_font_face("Report Sans", fonts.SANS, code_points),
        _format_font_face("Report Maths", fonts.MATH, code_points | IMPLICIT_CODE_POINTS),
        read_text(find_style("web.css")),
    ]

    def embed_image(match: re.Match[str]) -> str:
        path = directory / match[1]
        return f'<img src="{_format_data_url(guess_file_type(path)[0], path.read_bytes())}"'

    page = re.sub(r'<img src="(images/[^"]+)"', embed_image, page)
    return page.replace("</head>", f"<style>{''.join(rules)}</style>\n</head>", 1).encode()


def _format_font_face(family: str, path: Path, code_points: set[int]) -> str:
    """Return a CSS rule that embeds only the glyphs of `code_points`. A whole Chinese font is 10 MB."""
    request = uharfbuzz.SubsetInput()
    request.unicode_set.update(code_points)
    request.flags = uharfbuzz.SubsetFlags.NO_HINTING
    subset = uharfbuzz.subset(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)), request)
    url = _format_data_url("font/otf", subset.blob.data)
    return f'@font-face {{ font-family: "{family}"; src: url({url}) }}\n'


def _format_data_url(media_type: str | None, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
