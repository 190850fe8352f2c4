"""What Wiktionary's templates say in a definition line.

There are thousands, so they are told apart by kind. One of no known kind gives its arguments, because
a word too many does less harm than an emptied definition.
"""

import re
from collections.abc import Callable

from kg.sources.wiki.markup import Template, link_text

_SILENT = re.compile(
    r"(?:r|rq|u):.*|rf.*|(?:cite|quote|reference)\b.*|(?:def|etym?)-?date|defdt|century|sense(?:id|no)|sid"
    r"|anchors?|attention|attn|c|cat|cln|top|topics?|cat(?:egorize|lang\w+)|colou?r ?(?:panel|box)|isbn"
    r"|(?:slim-)?wikipedia|wp|swp|pedia|pedialite|wikispecies|specieslite|comcatlite|wikidata|tea room.*"
    r"|translation (?:only|hub)|hot (?:sense|word)|ldl|fact|see ?(?:more)?cites|\+\w+|ref|audio"
    r"|syn|ant|hyper|hypo|mero|holo|cot|coord|alti?|\w+nyms|coordinate terms|transclude(?: sense)?|tcl"
)
_LABELS_WITH_LANGUAGE = {"lb", "lbl", "label", "tlb", "term-label", "indtr"}
_LABELS = {*_LABELS_WITH_LANGUAGE, "context", "cx", "term-context", "tcx"}
_BRACKETED = {"gloss", "gl", "qualifier", "qual", "q", "qf", "i", "sense", "s"}
_LINKS = {"l", "ll", "l-self", "l-lite", "link", "m", "m+", "m-self", "m-lite", "mention", "cog", "ncog"}
_LAST_ARGUMENT = {"w", "pedlink", "glossary", "lg", "lang", "w2", "wtorw"}
_FIRST_ARGUMENT = {
    "non-gloss definition", "non-gloss", "non gloss", "n-g", "ng", "ngd", "vern", "taxlink", "taxfmt",
    "taxlinknew", "smallcaps", "sc", "nowrap", "nobr", "small", "monospace", "ipachar", "unsupported", "math",
}  # fmt: skip
_EXAMPLES = {"ux", "uxi", "uxa", "usex", "eg", "co", "coi", "collocation"}
_CONSTANTS = {
    ",": ",", "!": "|", "=": "=", "...": "…", "nb...": " …", "mdash": "—", "ndash": "–", "nbsp": " ",
    "bce": "BCE", "b.c.e.": "BCE", "bc": "BC", "b.c.": "BC", "ce": "CE", "c.e.": "CE", "ad": "AD",
    "a.d.": "AD", "currentyear": "the current year", "sic": "",
}  # fmt: skip
_FORM_NAMES = {
    "alt form": "alternative form of", "altform": "alternative form of", "alt form of": "alternative form of",
    "alt sp": "alternative spelling of", "altsp": "alternative spelling of",
    "alt case": "alternative letter-case form of",
    "alternative case form of": "alternative letter-case form of",
    "obs form": "obsolete form of", "obs sp": "obsolete spelling of", "missp": "misspelling of",
    "stand sp": "standard spelling of", "pron sp": "pronunciation spelling of", "syn of": "synonym of",
    "synof": "synonym of", "init of": "initialism of", "abbr of": "abbreviation of", "clip of": "clipping of",
    "clipping": "clipping of", "infl of": "inflection of", "eye dialect": "eye dialect of",
    "pronunciation spelling": "pronunciation spelling of",
    "past of": "simple past and past participle of", "ing form of": "present participle and gerund of",
    "third-person singular of": "third-person singular simple present of", "irregular plural of": "plural of",
}  # fmt: skip
_GRAMMAR = {
    "1": "first-person", "2": "second-person", "3": "third-person", "s": "singular", "sg": "singular",
    "p": "plural", "pl": "plural", "pres": "present", "ind": "indicative", "indc": "indicative",
    "sub": "subjunctive", "subj": "subjunctive", "imp": "imperative", "impr": "imperative",
    "part": "participle", "ptcp": "participle", "ger": "gerund", "spast": "simple past", ";": "and",
    "comd": "comparative", "supd": "superlative", "m": "masculine", "f": "feminine", "n": "neuter",
    "nom": "nominative", "gen": "genitive", "dat": "dative", "acc": "accusative", "voc": "vocative",
    "s-verb-form": "third-person singular simple present", "ing-form": "present participle and gerund",
    "ed-form": "simple past and past participle", "st-form": "second-person singular simple present",
    "th-form": "third-person singular simple present", "st-past-form": "second-person singular simple past",
}  # fmt: skip
_LABEL_JOINS = {"_": " ", "and": " and ", "&": " and ", "or": " or "}
_LABEL_PREFIXES = {
    "chiefly",
    "mainly",
    "mostly",
    "now",
    "often",
    "usually",
    "sometimes",
    "also",
    "especially",
}
_INLINE_MODIFIER = re.compile(r"<\w+:[^<>]*>")


class LineExpander:
    """Expands the templates of one line, and keeps the labels and the base form that they name."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.labels: list[str] = []
        self.form_of: str | None = None

    def __call__(self, template: Template) -> str:
        name = template.name.removeprefix(f"{self.language}-")
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name in _BRACKETED:
            return f"({', '.join(template.args)})"
        if name in _FIRST_ARGUMENT:
            return template.arg(0)
        if name in _LAST_ARGUMENT or name.startswith("l/"):
            return link_text(next(filter(None, reversed(template.args)), ""))
        if name in _LINKS:
            return _term(template, template.args[1:])
        args = self._own_arguments(template)
        if name in _LABELS:
            self.labels += _joined_labels(args)
            return ""
        if name in _EXAMPLES:
            return args[0] if args else ""
        if name in _PHRASES:
            return _PHRASES[name](template._replace(args=args))
        if name in _FORM_NAMES or name.endswith((" of", "-of", " for", " in")):
            return self._form(_FORM_NAMES.get(name, name.replace("-of", " of")), template, args)
        if _SILENT.fullmatch(name) or name.endswith("usex"):
            return ""
        return " ".join(filter(None, args))

    def _own_arguments(self, template: Template) -> list[str]:
        """Since about 2019 the language is the first argument; before that it was `lang=`."""
        is_language = template.name in _LABELS_WITH_LANGUAGE or (
            template.arg(0) in (self.language, "mul") and "lang" not in template.named
        )
        return [_INLINE_MODIFIER.sub("", arg) for arg in template.args[is_language:]]

    def _form(self, relation: str, template: Template, args: list[str]) -> str:
        if relation == "form of" and args:
            relation, args = f"{args[0]} of", args[1:]
        elif relation in ("inflection of", "verb form of", "noun form of", "adj form of"):
            grammar = " ".join(_GRAMMAR.get(tag, tag) for tag in args[2:] if tag)
            relation, args = f"{grammar or 'inflection'} of", args[:2]
        if args and args[0] and relation not in ("synonym of", "former name of", "only used in", "used in"):
            self.form_of = self.form_of or link_text(args[0])
        if "from" in template.named:
            self.labels.append(template.named["from"])
        relation = relation if "nocap" in template.named else _capitalised(relation)
        return f"{relation} {_term(template, args)}{template.named.get('dot', '')}"


def _term(template: Template, args: list[str]) -> str:
    """A word given as target, text to show, and meaning."""
    target, shown, meaning = [*args, "", "", ""][:3]
    meaning = meaning or template.named.get("t") or template.named.get("gloss", "")
    return (shown or link_text(_INLINE_MODIFIER.sub("", target))) + (f" (“{meaning}”)" if meaning else "")


def _joined_labels(args: list[str]) -> list[str]:
    labels: list[str] = []
    join = ""
    for arg in filter(None, args):
        if arg in _LABEL_JOINS:
            join = _LABEL_JOINS[arg]
            continue
        labels.append(labels.pop() + join + arg if join and labels else arg)
        join = " " if arg in _LABEL_PREFIXES else ""
    return labels


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _article(template: Template, noun: str) -> str:
    return f"{template.named.get('A') or ('An' if noun[:1].lower() in tuple('aeio') else 'A')} {noun}"


def _personal_name(template: Template) -> str:
    kind = template.named.get("gender") or template.arg(0)
    text = _article(template, f"{kind} {template.name}".strip())
    base = template.named.get("dim") or template.named.get("diminutive") or template.named.get("dimof")
    return f"{text}, a diminutive of {base}" if base else text


def _place(template: Template) -> str:
    """`city|s/Texas|c/USA`, or free text with the same parts in `<<` and `>>`."""
    if "def" in template.named:
        return template.named["def"]
    kind, *holders = [arg for arg in template.args if not arg.startswith("@")] or ["place"]
    if "<<" in kind:
        return _capitalised(re.sub(r"<<(?:[^<>/]*/)?(?:\w+:)?([^<>]*)>>", r"\1", kind))
    text, joint = _article(template, kind.replace("/", " and ")), " in "
    for holder in holders:
        if "/" in holder:
            text, joint = text + joint + holder.partition("/")[2].rpartition(":")[2], ", "
        elif holder:
            text, joint = text + ("" if holder[0] in ",;" else " ") + holder, " "
    return text


def _letter(template: Template) -> str:
    kind, which, name = template.arg(0), template.arg(1), template.arg(2)
    if kind == "name":
        return f"The name of the Latin-script letter {which}."
    called = f", called {name}" if name else ""
    if kind == "ordinal":
        return f"The ordinal number {which}, derived from this letter of the alphabet{called}."
    return f"Letter number {which} of the alphabet{called}." if which else "A letter of the alphabet."


def _literally(template: Template) -> str:
    see = f": see {', '.join(template.args)}" if template.args else ""
    return f"Used other than figuratively or idiomatically{see}."


def _unit(template: Template) -> str:
    prefix, base, quantity = template.arg(0), template.arg(1), template.arg(2)
    return f"An SI unit{f' of {quantity}' if quantity else ''}: the {base} with the prefix {prefix}."


def _names(template: Template) -> str:
    return ", ".join(re.sub(r"<<(?:[^<>/]*/)?([^<>]*)>>", r"\1", link_text(arg)) for arg in template.args)


_PHRASES: dict[str, Callable[[Template], str]] = {
    "given name": _personal_name,
    "surname": _personal_name,
    "place": _place,
    "latn-def": _letter,
    "&lit": _literally,
    "&oth": _literally,
    "si-unit": _unit,
    "term": lambda template: _term(template, template.args),
    "etyl": lambda template: "",
    "cap": lambda template: _capitalised(template.arg(0)),
    "u": lambda template: _capitalised(template.arg(0)),
    "1": lambda template: _capitalised(template.arg(0)),
    "frac": lambda template: "/".join(template.args[-2:] if template.args[1:] else ["1", *template.args]),
    "demonym-noun": lambda template: f"A native or inhabitant of {_names(template)}",
    "demonym-adj": lambda template: f"Of or relating to {_names(template)}",
    "used in phrasal verbs": lambda template: f"Used in phrasal verbs: {_names(template)}",
}
