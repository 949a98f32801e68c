"""An IPython extension that adds the packaged Chinese font as matplotlib's fallback for missing glyphs."""

from typing import Any

import matplotlib
import pylopdf_fonts_zh_cn
from matplotlib.font_manager import FontProperties, fontManager


def load_ipython_extension(_shell: Any) -> None:
    path = pylopdf_fonts_zh_cn.sans_path()
    fontManager.addfont(path)
    matplotlib.rcParams["font.family"] += [FontProperties(fname=path).get_name()]
