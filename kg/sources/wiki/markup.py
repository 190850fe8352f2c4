"""Wikitext to plain text. What a template says is left to each wiki's own rules."""

import html
import re
from collections.abc import Callable
from html.entities import html5
from typing import NamedTuple

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from kg.sources.layout import UnreadableError
from kg.sources.wiki.formulas import formula, subscript, superscript

MAX_PASSAGE = 20_000
MAX_UNCLOSED = 8

_MARKUP = re.compile(r"[<\[\]{}&]|''|__")
_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/\s*>|<ref\b[^<>]*>(?>(?:[^<]++|<(?!/?ref\b))*)</ref\s*>", re.S | re.I
)
_EMPHASIS = re.compile(r"'{5}(?!')|'{2,3}(?!')|__[A-Z]+__")
_ENTITY = re.compile(r"&(\w+;)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\ufeff]")
_UNCLOSED_TAG = re.compile(r"<\w++(?![^<>]*>)")
_STRAY_TAG = re.compile(
    r"</?(?:su[bp]|math|chem|ref|span|div|small|big|nowiki|\w+include|includeonly|br|em|[biu])"
    r"(?:\s+\w+=[^<>]*)?\s*/?>",
    re.I,
)
_NOT_IN_TEXT = re.compile(r"\s*(?:file|image|category|media)\s*:", re.I)
_LINK_PREFIX = re.compile(r"^:?(?:(?:w|s|wikt|wikipedia|wiktionary|species|appendix):)*", re.I)
_SILENT_TAGS = {"ref", "references", "gallery", "table", "imagemap", "timeline", "score", "templatestyles"}
_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\((?: ?[,;:])+ ?|\( ", "("),
        (r"(?: ?[,;])+ ?\)| \)", ")"),
        (r"(?:^| )\(\)", ""),
        (r" (?=[,;.](?: |$))", ""),
        (r"[,;](?=[,;.](?: |$))", ""),
    )
]
_NEEDS_REPAIR = re.compile(r"\([ ,;:)]|[ ,;][),;.]")


class Template(NamedTuple):
    """A call whose arguments are plain text already. `name` is lower case, with spaces."""

    name: str
    args: list[str]
    named: dict[str, str]

    def arg(self, index: int) -> str:
        return self.args[index] if index < len(self.args) else ""


Expander = Callable[[Template], str]


def visible(wikitext: str) -> str:
    """Without comments and footnotes, either of which may span lines."""
    return _HIDDEN.sub("", wikitext) if "<" in wikitext else wikitext


def plain(wikitext: str, expand: Expander = lambda template: "") -> str:
    """One line of text, with the punctuation mended that dropped markup leaves behind."""
    if len(wikitext) > MAX_PASSAGE:
        raise UnreadableError("an overlong line")
    text = wikitext
    if _MARKUP.search(text):
        text = _STRAY_TAG.sub("", _render(_parse(visible(text)), expand))
        for opening, closing in "[]", "{}":
            if text.count(opening) != text.count(closing):
                text = re.sub(f"[{re.escape(opening + closing)}]", "", text)
    text = " ".join(_INVISIBLE.sub("", text).split())
    if _NEEDS_REPAIR.search(text):
        for pattern, replacement in _REPAIRS:
            text = pattern.sub(replacement, text)
    return text


def _parse(wikitext: str) -> Wikicode:
    # The parser backtracks at each bracket or tag that is never closed.
    unclosed = sum(
        max(0, wikitext.count(opening) - wikitext.count(closing))
        for opening, closing in (("{{", "}}"), ("[[", "]]"))
    )
    if unclosed + len(_UNCLOSED_TAG.findall(wikitext)) > MAX_UNCLOSED:
        raise UnreadableError("broken markup")
    # The space keeps a leading `*`, `:` or `;` from being read as a list.
    return mwparserfromhell.parse(" " + wikitext, skip_style_tags=True)


def _render(code: Wikicode, expand: Expander) -> str:
    return "".join(_render_node(node, expand) for node in code.nodes)


def _render_node(node: nodes.Node, expand: Expander) -> str:
    match node:
        case nodes.Text():
            # The parser knows only the entities of HTML 4.
            return _ENTITY.sub(lambda match: html5.get(match[1], match[0]), _EMPHASIS.sub("", node.value))
        case nodes.Wikilink():
            if _NOT_IN_TEXT.match(str(node.title)):
                return ""
            return _render(node.text, expand) if node.text else link_text(_render(node.title, expand))
        case nodes.Template():
            return expand(_call(node, expand))
        case nodes.HTMLEntity():
            return node.normalize().encode(errors="ignore").decode()  # `&#xD800;` is no character
        case nodes.ExternalLink():
            return _render(node.title, expand) if node.title else "" if node.brackets else str(node.url)
        case nodes.Tag():
            return _render_tag(node, expand)
    return ""


def _render_tag(tag: nodes.Tag, expand: Expander) -> str:
    name = str(tag.tag).lower()
    if name in _SILENT_TAGS:
        return ""
    if tag.self_closing:
        return "" if name == "nowiki" else " "
    if name in ("math", "chem", "ce"):
        return formula(html.unescape(str(tag.contents)))
    text = _render(tag.contents, expand)
    return superscript(text) if name == "sup" else subscript(text) if name == "sub" else text


def _call(node: nodes.Template, expand: Expander) -> Template:
    values = {str(param.name).strip(): _render(param.value, expand).strip() for param in node.params}
    last = max((int(key) for key in values if key.isdecimal() and len(key) < 3), default=0)
    args = [values.pop(str(position), "") for position in range(1, last + 1)]
    return Template(" ".join(str(node.name).replace("_", " ").lower().split()), args, values)


def link_text(target: str) -> str:
    """What is shown for a link with no text of its own: `w:Mars#Orbit` gives `Mars`."""
    page, _, section = _LINK_PREFIX.sub("", target).partition("#")
    return page or section or target
