import csv

import pytest
from click.testing import CliRunner

from kg.align.review import export_sheet, import_sheet
from kg.align.sheet import COLUMNS
from kg.align.sssom import export_sssom
from kg.cli import kg
from kg.errors import InputError
from kg.formats.tables import read_table, write_table

LENDER, EDGE, WADER = (
    ("notes:lender", "base:money"),
    ("notes:edge", "base:shore"),
    ("notes:wader", "base:bird"),
)


def rows_of(path):
    return {(row["id"], row["other_id"]): row for _, row in read_table(path, dict.fromkeys(COLUMNS, ()))}


def filled(world, path, edits, added=(), **options):
    """Export a sheet, and type into it."""
    export_sheet(world.graph, path, **{"below": 1, **options})
    rows = rows_of(path)
    for pair, cells in edits.items():
        rows[pair].update(cells)
    write_table(path, COLUMNS, [[row.get(name, "") for name in COLUMNS] for row in [*rows.values(), *added]])
    return path


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_decisions_are_stored_and_outlive_realignment(world, tmp_path, name):
    edits = {
        LENDER: {"decision": " Accept", "note": "same"},
        EDGE: {"decision": "NO"},
        WADER: {"relation": "broader"},
    }
    added = [{"id": "base:hoist", "other_id": "notes:yoga", "relation": "broader"}]
    path = filled(world, tmp_path / name, edits, added)
    before = world.edges()
    assert import_sheet(world.graph, path, dry_run=True).changes
    assert world.edges() == before

    assert import_sheet(world.graph, path).summary() == "2 accepted, 1 rejected, 1 added"
    assert import_sheet(world.graph, path).summary() == "4 unchanged"
    world.edit("notes", "bank", tilt="the tilt of an aircraft")
    world.edit("notes", "crane", fly="an insect")
    world.realign()
    reviewed = {pair: link["relation"] for pair, link in world.edges().items() if link["reviewed"]}
    assert reviewed == {LENDER: "exact", WADER: "broader", ("notes:yoga", "base:hoist"): "narrower"}
    assert world.edges()[LENDER]["note"] == "same"
    assert EDGE not in world.edges()
    assert world.edges("NOT_ALIGNED_WITH").keys() == {EDGE}


def test_a_changed_definition_flags_the_decision_until_it_is_confirmed(world, tmp_path, capsys):
    edits = {LENDER: {"decision": "accept"}, EDGE: {"decision": "reject"}, WADER: {"decision": "accept"}}
    import_sheet(world.graph, filled(world, tmp_path / "first.csv", edits))
    world.edit("notes", "bank", lender="a place for stored blood")
    world.edit("base", "bank", shore="the sloping land at the edge of a river")
    world.realign()
    assert "2 reviewed alignments" in capsys.readouterr().err
    assert world.edges()[LENDER]["recheck"]
    assert EDGE not in world.edges()

    path = filled(
        world, tmp_path / "second.csv", {LENDER: {"decision": "yes"}, EDGE: {"decision": "undo"}}, below=0
    )
    assert {pair: row["status"] for pair, row in rows_of(path).items()} == {
        LENDER: "accepted, but a definition changed",
        EDGE: "rejected, but a definition changed",
    }
    assert import_sheet(world.graph, path).summary() == "1 accepted, 1 undone"
    world.realign()
    assert "recheck" not in world.edges()[LENDER]
    assert world.edges()[EDGE]["reviewed"] is False


def test_a_decision_outlives_its_sense(world, tmp_path):
    import_sheet(world.graph, filled(world, tmp_path / "sheet.csv", {WADER: {"decision": "accept"}}))
    wader = world.words["notes"]["crane"]["wader"]
    for definition in None, wader:
        world.edit("notes", "crane", wader=definition)
        world.realign()
        assert world.edges()[WADER]["reviewed"]


def test_stale_rows_are_named_and_the_rest_imported(world, tmp_path):
    path = filled(
        world, tmp_path / "sheet.csv", {pair: {"decision": "accept"} for pair in (LENDER, EDGE, WADER)}
    )
    world.edit("notes", "bank", lender="a firm that lends money", edge=None)
    result = CliRunner().invoke(kg, ["review", "import", str(path), "--no-build"])
    assert isinstance(result.exception, InputError)
    assert result.stdout == "Imported: 1 accepted, 2 stale.\n"
    assert "line 2: stale: notes:edge has left" in result.stderr
    assert "line 3: stale: a definition under 'bank' has changed" in result.stderr
    assert [pair for pair, link in world.edges().items() if link["reviewed"]] == [WADER]


def test_a_second_reviewer_does_not_silently_overrule_the_first(world, tmp_path):
    first = filled(
        world, tmp_path / "first.csv", {LENDER: {"decision": "accept"}, EDGE: {"decision": "accept"}}
    )
    second = filled(
        world, tmp_path / "second.csv", {LENDER: {"decision": "reject"}, EDGE: {"decision": "accept"}}
    )
    import_sheet(world.graph, first)
    assert import_sheet(world.graph, second).summary() == "1 unchanged, 1 conflict"
    assert world.edges()[LENDER]["reviewed"]
    assert import_sheet(world.graph, second, force=True).summary() == "1 rejected, 1 unchanged"
    assert LENDER not in world.edges()


def test_rows_that_are_unclear_change_nothing(world, tmp_path):
    added = [
        {"decision": "reject", "id": "base:money", "other_id": "notes:lender"},
        {"decision": "accept", "id": "notes:yoga", "other_id": "base:nothing"},
        {"decision": "accept", "id": "notes:yoga", "other_id": "notes:wader"},
        {"decision": "accept", "id": "notes:yoga"},
        {"id": "notes:yoga", "other_id": "base:hoist"},
    ]
    edits = {LENDER: {"decision": "accept"}, EDGE: {"decision": "maybe"}, WADER: {"relation": "similar"}}
    before = world.edges()
    report = import_sheet(world.graph, filled(world, tmp_path / "sheet.tsv", edits, added))
    assert report.summary() == "2 conflict, 6 invalid"
    assert world.edges() == before


def test_a_copied_row_with_another_id_adds_a_link(world, tmp_path):
    path = filled(world, tmp_path / "sheet.csv", {EDGE: {"decision": "accept", "other_id": "base:row"}})
    assert import_sheet(world.graph, path).summary() == "1 added"
    assert world.edges()["notes:edge", "base:row"]["reviewed"]


def test_an_export_does_not_overwrite_decisions_that_were_never_imported(world, tmp_path):
    path = filled(world, tmp_path / "sheet.xlsx", {EDGE: {"decision": "reject"}})
    with pytest.raises(InputError, match="not in the graph"):
        export_sheet(world.graph, path)
    import_sheet(world.graph, path)
    result = CliRunner().invoke(kg, ["review", "export", str(path), "--word", "Bank"])
    assert result.exit_code == 0, result.output
    assert {pair: row["status"] for pair, row in rows_of(path).items()} == {
        EDGE: "rejected",
        LENDER: "proposed",
    }


def test_a_formula_in_a_definition_stays_text(world, tmp_path):
    world.edit("notes", "bank", edge='=HYPERLINK("x") sloping land\tbeside a river')
    world.realign()
    path = filled(world, tmp_path / "sheet.csv", {EDGE: {"decision": "accept"}})
    assert rows_of(path)[EDGE]["definition"].startswith("'=")
    assert import_sheet(world.graph, path).summary() == "1 accepted"


def test_sssom(world, tmp_path):
    world.load("3rd", {"mole": {"a b/c": 'a "spy" inside\nan organisation'}})
    world.realign()
    edits = {LENDER: {"decision": "narrower"}, EDGE: {"decision": "reject"}}
    import_sheet(world.graph, filled(world, tmp_path / "sheet.csv", edits))
    path = tmp_path / "links.sssom.tsv"
    assert export_sssom(world.graph, path, "notes") == 4
    assert export_sssom(world.graph, path) == 5

    lines = path.read_text("utf-8").splitlines()
    assert '#   "kg_3rd": "urn:sensegraph:3rd:"' in lines
    table = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    rows = {(row["subject_id"], row["object_id"]): row for row in table}
    assert rows["kg_3rd:a%20b%2Fc", "base:spy"]["subject_label"] == 'mole: a "spy" inside an organisation'
    assert (rows[LENDER]["predicate_id"], rows[LENDER]["predicate_modifier"]) == ("skos:broadMatch", "")
    assert rows[EDGE]["predicate_modifier"] == "Not"
    assert rows[EDGE]["mapping_justification"] == "semapv:ManualMappingCuration"
    assert float(rows[WADER]["confidence"]) == world.edges()[WADER]["score"]
