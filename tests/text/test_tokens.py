from kg.text.tokens import split


def test_a_closing_quote_is_no_part_of_a_word():
    assert split("`whole'", lambda token: False, clitics=True) == ["`", "whole", "'"]
    assert split("o'clock'", lambda token: False, clitics=True) == ["o'clock", "'"]
