"""Running text from the tokens of a corpus that kept no spacing."""

from collections.abc import Iterable

_QUOTES = {"``": '"', "''": '"', "`": "'"}
_OPENING = frozenset({"(", "[", "{", "$", "``", "`", "/"})
_CLOSING = frozenset(
    {*".,;:!?)]}%/'", "''", "...", "n't", "'t", "'s", "'re", "'ve", "'ll", "'d", "'m"},
)


def join_tokens(forms: Iterable[str]) -> tuple[str, tuple[int, ...], tuple[str, ...]]:
    """The text, each token's offset in it, and the tokens, with treebank quotes made plain."""
    text, starts, tokens, glued = "", [], [], True
    for form in forms:
        if not glued and form not in _CLOSING:
            text += " "
        glued = form in _OPENING
        token = _QUOTES.get(form, form)
        starts.append(len(text))
        tokens.append(token)
        text += token
    return text, tuple(starts), tuple(tokens)
