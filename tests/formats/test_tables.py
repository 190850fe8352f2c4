import csv
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.errors import InputError, LimitError
from kg.formats import tables
from kg.formats.rows import print_rows
from kg.formats.tables import read_rows, read_table, write_table

COLUMNS = {"word": ["lemma"], "definition": []}
ROWS = [{"word": "café", "definition": "a bar, small; cosy"}, {"word": "dog", "definition": 'says "woof"'}]


def values(path, **options):
    return [row.values for row in read_table(path, COLUMNS, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        'word,definition\ncafé,"a bar, small; cosy"\ndog,"says ""woof"""\n',
        'My words;\r\n\r\nLemma; Definition \r\ncafé;"a bar, small; cosy"\r\n;\r\ndog;"says ""woof"""',
        'sep=|\rWORD|definition|\rcafé|a bar, small; cosy|\rdog|says "woof"|\r',
        'definition\tn\tword\na bar, small; cosy\t1\tcafé\nsays "woof"\t2\tdog\n',
        'word, definition\ncafé, "a bar, small; cosy"\ndog, "says ""woof"""\n',
        "\n" + "\n".join(json.dumps(row) for row in ROWS),
    ],
)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, content, encoding):
    (tmp_path / "t.csv").write_bytes(content.encode(encoding))
    assert values(tmp_path / "t.csv") == ROWS


def test_a_workbook_is_read_from_the_sheet_that_has_the_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Title"], [], ["Word", "Definition"], *(list(row.values()) for row in ROWS)]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert values(tmp_path / "t.xlsx") == ROWS
    (tmp_path / "t.xlsx").write_text("word,definition")
    with pytest.raises(InputError, match="not a readable workbook"):
        values(tmp_path / "t.xlsx")


def test_raw_quotes_in_tsv_stay_in_their_rows(tmp_path):
    rows = [["a", '"so" called'], ["b", '"open'], ["c", 'a 12"'], ["d", "plain"]]
    (tmp_path / "t.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    assert list(read_rows(tmp_path / "t.tsv")) == list(enumerate(rows, 1))


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("t.csv", b'word,definition\na,"open\nb,x,y\nc,caf\xe9\nd,fine\n', [2, 3, 4]),
        (
            "t.jsonl",
            b'{"word"\n[1]\n{"word":"\xe9"}\n{"word":1}\n{"word":"d","definition":"fine"}',
            [1, 2, 3, 4],
        ),
    ],
)
def test_a_bad_row_costs_only_itself(tmp_path, name, content, lines):
    (tmp_path / name).write_bytes(content)
    errors = []
    assert values(tmp_path / name, on_error=errors.append) == [{"word": "d", "definition": "fine"}]
    assert [str(error).split(": ")[0] for error in errors] == [f"{tmp_path / name}, line {n}" for n in lines]


def test_open_quotes_cost_no_more_than_their_lines_and_the_limit(tmp_path, monkeypatch):
    path, errors = tmp_path / "t.csv", []
    path.write_text("word,definition\n" + 'a","\n' * 50_000 + "d,fine\n")
    assert values(path, on_error=errors.append) == [{"word": "d", "definition": "fine"}]
    assert len(errors) == 50_000
    monkeypatch.setattr(tables, "MAX_LINE", 1000)
    with pytest.raises(LimitError, match="line 2: a quoted cell runs past"):
        values(path)


def test_a_missing_column_is_named_with_those_present(tmp_path):
    (tmp_path / "t.csv").write_text("word;gloss\na;b\n")
    with pytest.raises(InputError, match=r"no column named 'definition' \(it has 'word', 'gloss'\)"):
        values(tmp_path / "t.csv")


def test_spaces_belong_to_a_cell_unless_the_header_has_them_too(tmp_path):
    for header, expected in ("word,definition", " x"), ("word, definition", "x"):
        (tmp_path / "t.csv").write_text(f'{header}\n"a", x\nb, x\n')
        assert [row["definition"] for row in values(tmp_path / "t.csv")] == [expected] * 2


@pytest.mark.parametrize(
    "content", [json.dumps(ROWS), json.dumps(ROWS, indent=1), json.dumps(ROWS[0], indent=1)]
)
def test_ordinary_json_is_told_from_json_lines(tmp_path, content):
    (tmp_path / "t.json").write_text(content)
    with pytest.raises(InputError, match="not JSON Lines"):
        values(tmp_path / "t.json", on_error=print)


def test_formulas_stay_text(tmp_path):
    cells = ["=1+1", " @x", "-ing", -2, "plain"]
    write_table(tmp_path / "t.csv", "abcde", [cells])
    assert list(read_rows(tmp_path / "t.csv"))[1][1] == ["'=1+1", "' @x", "'-ing", "-2", "plain"]
    write_table(tmp_path / "t.xlsx", "abcde", [cells])
    row = openpyxl.load_workbook(tmp_path / "t.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in row[:2]] == [("=1+1", "s"), (" @x", "s")]


@settings(max_examples=150)
@given(st.lists(st.text('ab ,;"\n\ré', max_size=8).map(lambda text: "x" + text)), st.sampled_from(",;\t"))
def test_any_csv_that_python_writes_is_read_back(tmp_path_factory, definitions, separator):
    path = tmp_path_factory.getbasetemp() / "property.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([list(COLUMNS), *(("w", d) for d in definitions)])
    assert [row["definition"] for row in values(path)] == definitions


def test_rows_print_as_a_plain_table_or_json_lines(capsys):
    rows = [
        {"name": "a\x1b[2J\nb", "score": 0.123456, "tags": ["x", "y"]},
        {"name": "c", "score": 1.0, "tags": None},
    ]
    print_rows(rows)
    assert capsys.readouterr().out == "name      score  tags\na [2J b  0.1235  x, y\nc           1.0\n"
    print_rows(rows, "jsonl")
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == rows
    print_rows(rows, "csv")
    assert capsys.readouterr().out == 'name,score,tags\r\n"a\x1b[2J\nb",0.123456,"x, y"\r\nc,1.0,\r\n'
