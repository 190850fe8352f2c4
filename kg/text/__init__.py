"""Raw text to sentences, tokens, parts of speech, lemmas and multiwords."""
