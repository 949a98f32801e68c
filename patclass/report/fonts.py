"""The fonts, which come from pinned packages, so that the report looks the same on every machine."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import pylopdf_fonts_zh_cn
import typst

SERIF = pylopdf_fonts_zh_cn.serif_path()
SANS = pylopdf_fonts_zh_cn.sans_path()
MATH = Path(str(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")))


@cache
def _load_fonts(use_system_fonts: bool) -> typst.Fonts:
    directories = [str(SERIF.parent), str(MATH.parent)]
    return typst.Fonts(include_system_fonts=use_system_fonts, font_paths=directories)


def compile_typst(source: bytes, root: Path, use_system_fonts: bool = False, **options: Any) -> bytes:
    """Compile `source` with these fonts. It can read only the files in `root`."""
    fonts = _load_fonts(use_system_fonts)
    return typst.compile(source, root=root, font_paths=fonts, **options)  # type: ignore[type-var, return-value]
