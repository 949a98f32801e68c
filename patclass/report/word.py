"""Write a Word file."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from os import process_cpu_count
from pathlib import Path
from zipfile import ZipFile

import typst

from patclass.report.document import Document, find_style, get_filter_option
from patclass.report.fonts import compile_typst
from patclass_io.errors import InputError

# The parts of pandoc's reference document that report/style/word/ replaces.
REFERENCE_PARTS = {
    "word/styles.xml": "styles.xml",
    "word/document.xml": "page.xml",
    "word/footer1.xml": "footer.xml",
    "word/_rels/document.xml.rels": "relations.xml",
}


def render_word(document: Document, cache_directory: Path) -> bytes:
    """`cache_directory` keeps the rasterized figures from one build to the next."""
    _rasterize_images(document.directory / "images", cache_directory)
    default = ZipFile(BytesIO(document.run_pandoc("--print-default-data-file=reference.docx")))
    parts = {name: default.read(name) for name in default.namelist()}
    parts |= {name: find_style(f"word/{file}").read_bytes() for name, file in REFERENCE_PARTS.items()}
    with ZipFile(document.directory / "reference.docx", "w") as reference:
        for name, content in parts.items():
            reference.writestr(name, content)
    return document.write("--to=docx", "--reference-doc=reference.docx", get_filter_option("word.lua"), "-o-")


def _rasterize_images(image_directory: Path, cache_directory: Path) -> None:
    """Put a PNG beside each SVG, which older versions of Word cannot show. Names are content hashes."""

    def rasterize_image(svg_path: Path) -> Path:
        png_path = svg_path.with_suffix(".png")
        cached_path = cache_directory / png_path.name
        if not cached_path.exists():
            page = f'#set page(width: auto, height: auto, margin: 0pt)\n#image("{svg_path.name}")'.encode()
            try:
                png_path.write_bytes(compile_typst(page, image_directory, format="png", ppi=200))
            except typst.TypstError as error:
                raise InputError(f"an SVG image cannot be drawn: {error.message}") from None
            png_path.replace(cached_path)  # atomic, so the cache never holds a partial file
        shutil.copyfile(cached_path, png_path)
        return cached_path

    cache_directory.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(process_cpu_count()) as pool:
        used_paths = set(pool.map(rasterize_image, image_directory.glob("*.svg")))
    for path in set(cache_directory.iterdir()) - used_paths:
        path.unlink()
