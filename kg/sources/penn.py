"""Penn Treebank tags as Universal Dependencies parts of speech."""

_TAGS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS NP NPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "EX PP PR PRP PRP$ WP WP$",
    "SYM": "SYM $ #",
    "X": "FW LS",
}
_UNIVERSAL = {penn: universal for universal, tags in _TAGS.items() for penn in tags.split()}
_SUBORDINATORS = frozenset({"that", "because", "if", "whether", "although", "though", "while", "unless"})


def universal_tag(penn: str, form: str) -> str:
    if penn == "IN" and form.lower() in _SUBORDINATORS:
        return "SCONJ"
    return _UNIVERSAL.get(penn.partition("|")[0]) or ("X" if any(map(str.isalnum, form)) else "PUNCT")
