"""Formulas, exponents and indices as plain text."""

import re
from html.entities import html5

_RAISED = dict(zip("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", strict=True))
_LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))
# Most TeX symbols have an HTML entity of the same name. These do not, or mean something else there.
_SYMBOLS = {
    "to": "→", "cdot": "·", "cdots": "…", "ldots": "…", "dots": "…", "infty": "∞", "neq": "≠",
    "partial": "∂", "circ": "∘", "sqrt": "√", "exists": "∃", "neg": "¬", "land": "∧", "lor": "∨",
    "colon": ":", "lbrace": "\\{", "rbrace": "\\}", "ln": "ln", "lg": "lg",
}  # fmt: skip
_STYLE = re.compile(
    r"\\(?:(?:begin|end)\{\w*\}|(?:math|text)[a-z]*|\w*style|operatorname|[mh]box|left|right|[bB]igg?"
    r"|overset|underset|bar|hat|vec|tilde|overline|boldsymbol|rm|bf)(?![a-zA-Z])"
)
_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|(\w))")


def superscript(text: str) -> str:
    if text in ("st", "nd", "rd", "th"):
        return text
    if text.strip("[]").lower() in ("w", "wp"):  # a link to Wikipedia
        return ""
    return _shifted(text, _RAISED, "^")


def subscript(text: str) -> str:
    return _shifted(text, _LOWERED, "")


def _shifted(text: str, table: dict[str, str], sign: str) -> str:
    if all(character in table for character in text):
        return "".join(table[character] for character in text)
    return sign + _grouped(text) if sign else text


def _grouped(text: str) -> str:
    return text if text.isalnum() or len(text) == 1 else f"({text})"


def formula(tex: str) -> str:
    """An approximation that reads well: `\\frac{1}{2} \\pi r^2` gives `1/2 π r²`."""
    text = re.sub(r"\\[\\,;:! ]|\\q?quad|&", " ", _STYLE.sub("", tex))
    text = _FRACTION.sub(lambda match: f"{_grouped(match[1])}/{_grouped(match[2])}", text)
    text = re.sub(r"\\([a-zA-Z]+)", lambda m: _SYMBOLS.get(m[1]) or html5.get(f"{m[1]};", m[1]), text)
    text = _SCRIPT.sub(lambda m: (superscript if m[1] == "^" else subscript)(m[2] or m[3] or ""), text)
    return re.sub(r"\\(\W|$)|[{}]", r"\1", text).strip()
