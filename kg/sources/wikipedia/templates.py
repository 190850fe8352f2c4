"""What Wikipedia's templates say in a first sentence. Most are boxes, notes and pronunciations: nothing."""

import re

from kg.sources.wiki.formulas import subscript, superscript
from kg.sources.wiki.markup import Template

_FIRST_ARGUMENT = re.compile(
    r"nowrap|nobr|small|smaller|big|math|mvar|var|sc|small ?caps|nobold|noitalic|em|strong|abbr|tooltip|ill"
    r"|interlanguage link|nihongo\d?|lang-.*|code|mono|sic|keypress|vanchor|visible anchor|gloss|not a typo"
    r"|proper name|chem2|val|date|flag|\w+ date text|start date|end date|formatnum"
)
_LAST_ARGUMENT = {"lang", "langx", "transl", "transliteration", "tlit", "wikt-lang", "script"}
_CONSTANTS = {
    "=": "=", "!": "|", "'": "'", "'s": "'s", "' \"": "'\"", "ndash": "–", "mdash": "—", "snd": " – ",
    "spnd": " – ", "spaced ndash": " – ", "spaced en dash": " – ", "nbsp": " ", "·": " · ", "pi": "π",
}  # fmt: skip
_PREFIXES = {"circa": "c.", "c.": "c.", "floruit": "fl.", "fl.": "fl.", "as of": "as of", "reign": "r."}
_RANGES = {"to", "and", "or", "by", "x", "-", "–"}


def expand(template: Template) -> str:
    name, first = template.name, template.arg(0)
    if name in _CONSTANTS:
        return _CONSTANTS[name]
    if name in _LAST_ARGUMENT:
        return template.args[-1] if template.args else ""
    if _FIRST_ARGUMENT.fullmatch(name):
        return first
    if name in _PREFIXES:
        return f"{_PREFIXES[name]} {first}"
    if name in ("convert", "cvt"):
        return " ".join(template.args[: 4 if template.arg(1) in _RANGES else 2])
    if name in ("frac", "sfrac"):
        return "/".join(template.args[-2:]) if template.args[1:] else f"1/{first}"
    if name in ("chem", "linktext"):
        return "".join(subscript(part) for part in template.args)
    if name in ("sup", "sub"):
        return superscript(first) if name == "sup" else subscript(first)
    if name in ("hms", "uss", "ss", "rms"):
        return f"{name.upper()} {first}"
    return name.partition(":")[2] if name.startswith("formatnum:") else ""
