"""Rewrite formulas that JupyterLab accepts into the forms that pandoc reads."""

import re

TOKEN = re.compile(
    r"""
    (?P<fence>```+|~~~+) .*? (?P=fence) | (?P<ticks>`+) [^\n]*? (?P=ticks) | <!-- .*? -->
    | \$\$ (?P<display> .+? ) \$\$
    | (?P<environment> \\begin\{(?P<name>\w+\*?)\} .*? \\end\{(?P=name)\} )
    | \\.
    | \$ (?P<inline> (?!\s) (?: \\. | [^$\\\n] | \n(?!\s*\n) )+? (?<!\s) ) \$ (?!\d)
    # With spaces inside the signs. The conditions on digits exclude prices, as in "5$ and 6$".
    | (?<!\d) \$ (?P<padded> (?: \\. | [^$\\\n] )+? ) \$ (?!\d)
    """,
    re.VERBOSE | re.DOTALL,
)
NORM = re.compile(
    r"(?<!\\left)(?<!\\big)(?<!\\)\\\|(.+?)(?<!\\right)\\\|"
)  # pandoc would set \| as a relation
PRICE = re.compile(r"\s*\d[\d.,]*\s+[^\W\d]{2,}[^\\^_=]*")


def normalize_formulas(markdown: str) -> str:
    r"""Accept `$ x $`, a bare `\begin{align}` and `\tag`. Code is left as it is."""
    return TOKEN.sub(_normalize_token, markdown)


def _normalize_token(token: re.Match[str]) -> str:
    if formula := token["display"] or token["environment"]:
        return f"$${_normalize_formula(formula)}$$"
    formula = token["inline"] or token["padded"]
    if not formula or formula.isspace() or (token["padded"] and PRICE.fullmatch(formula)):
        return token[0]
    if r"\begin" not in formula:  # a bar would end a table's cell
        formula = re.sub(r"(?<!\\)\|", r"\\vert ", formula)
    return f"${_normalize_formula(formula)}$"


def _normalize_formula(formula: str) -> str:
    """Join the lines, since one that starts with "-" or "=" would be read as Markdown."""
    formula = re.sub(r"(?<!\\)%.*|\\label\{[^}]*\}|\\no(number|tag)\b", "", formula)
    formula = re.sub(r"\\tag\*?\{([^}]*)\}", r"\\qquad\\text{(\1)}", formula)
    formula = NORM.sub(r"\\lVert \1\\rVert ", formula)
    formula = re.sub(r"\\(begin|end)\{equation\*?\}", "", formula)
    return re.sub(r"\s*\n(\s*> )?\s*", " ", formula).strip()
