"""Penn Treebank tags as Universal Dependencies parts of speech, with the word's help."""

from kg.formats.tokens import ud_tag

_SUBORDINATORS = frozenset({"that", "because", "if", "whether", "although", "though", "while", "unless"})


def universal_tag(penn: str, form: str) -> str:
    if penn == "IN" and form.lower() in _SUBORDINATORS:
        return "SCONJ"
    return ud_tag(penn.partition("|")[0]) or ("X" if any(map(str.isalnum, form)) else "PUNCT")
