import bz2
import gzip
import lzma
import os
import stat

import pytest

from kg.errors import InputError, LimitError
from kg.formats import files
from kg.formats.files import check_expansion, open_binary, open_text, suffix
from kg.formats.saving import replacing
from kg.formats.xml import iter_elements

TEXT = "café 😀\r\nsecond\rthird\n"


def read(path, **options):
    with open_text(path, **options) as stream:
        return stream.read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_text_arrives_untouched(tmp_path, encoding, pack):
    (tmp_path / "text").write_bytes(pack(TEXT.encode(encoding)))
    assert read(tmp_path / "text") == TEXT


def test_a_legacy_encoding_is_named_with_its_line_or_read_on_request(tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes(b"plain\n" * 30_000 + "café\nmore\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"old\.txt, line 30001: the encoding is not UTF-8"):
        read(path)
    assert read(path, encoding="cp1252").endswith("café\nmore\n")


@pytest.mark.parametrize("content", [gzip.compress(os.urandom(500).hex().encode())[:-20], b"not gzip at all"])
def test_a_damaged_archive_is_named(tmp_path, content):
    (tmp_path / "a.txt.gz").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.txt\.gz is damaged or cut short"):
        read(tmp_path / "a.txt.gz")


def test_limits_refuse_and_can_be_raised(tmp_path, monkeypatch):
    path = tmp_path / "bomb.gz"
    path.write_bytes(gzip.compress(b"one\n" + b"a" * 3_000_000))
    with pytest.raises(LimitError, match="line 2: longer than the limit of 1 MB"):
        read(path, max_line=1 << 20)
    monkeypatch.setattr(files, "MAX_EXPANDED", 1 << 20)
    for attempt in read, check_expansion:
        with pytest.raises(LimitError, match="expands past the limit of 1 MB"):
            attempt(path)
    assert len(read(path, max_bytes=4 << 20)) == 3_000_004


def test_progress_counts_bytes_on_disk(tmp_path):
    path = tmp_path / "a.gz"
    path.write_bytes(gzip.compress(os.urandom(200_000)))
    steps = []
    with open_binary(path, advance=steps.append) as stream:
        stream.read()
    assert sum(steps) == path.stat().st_size


def test_suffix_looks_through_compression():
    assert [suffix(name) for name in ("A.CSV.gz", "a.b.jsonl", "a.gz", "-")] == [".csv", ".jsonl", "", ""]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_replacing_keeps_links_and_privacy_and_compresses(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link.gz"
    target.touch(0o600)
    link.symlink_to(target)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert gzip.decompress(target.read_bytes()) == b"new"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def texts(tmp_path, xml, **options):
    (tmp_path / "a.xml").write_text(xml)
    return [element.text for element in iter_elements(tmp_path / "a.xml", "p", **options)]


def test_xml_streams_in_any_namespace_and_forgets_what_is_past(tmp_path):
    (tmp_path / "a.xml").write_text('<r xmlns="urn:x">' + "<d><p>a</p><p>b</p></d>" * 50_000 + "</r>")
    held = [len(element.getparent().getparent()) for element in iter_elements(tmp_path / "a.xml", "p")]
    assert len(held) == 100_000
    assert max(held) < 4000


@pytest.mark.parametrize(
    ("doctype", "content"),
    [
        ('[<!ENTITY x SYSTEM "{}/secret.txt">]', "hidden"),
        ('SYSTEM "{}/secret.txt"', '<!ENTITY x "hidden">'),
        ('[<!ENTITY % d SYSTEM "{}/secret.txt"> %d;]', '<!ENTITY x "hidden">'),
    ],
)
def test_xml_reads_no_other_file(tmp_path, doctype, content):
    (tmp_path / "secret.txt").write_text(content)
    with pytest.raises(InputError, match="not usable XML") as refusal:
        texts(tmp_path, f"<!DOCTYPE r {doctype.format(tmp_path.as_uri())}><r><p>&x;</p></r>")
    assert "hidden" not in str(refusal.value)


def test_xml_may_name_a_dtd_and_define_its_own_entities(tmp_path):
    assert texts(tmp_path, '<!DOCTYPE r SYSTEM "absent.dtd" [<!ENTITY x "y">]><r><p>&x;&lt;</p></r>') == [
        "y<"
    ]


def test_xml_keeps_a_nested_element_inside_its_parent(tmp_path):
    assert texts(tmp_path, "<r><p>outer<p>inner</p></p></r>") == ["outer"]


def test_xml_limits(tmp_path):
    with pytest.raises(LimitError, match="256 levels"):
        texts(tmp_path, "<r>" * 300 + "</r>" * 300)
    with pytest.raises(LimitError, match="no <p> ends"):
        texts(tmp_path, "<r>" + "<q/>" * 100_000 + "</r>", max_element=100_000)
    with pytest.raises(LimitError, match="10 million bytes"):
        texts(tmp_path, f"<r><p>{'a ' * 5_100_000}</p></r>")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(InputError):
        texts(tmp_path, f'<!DOCTYPE r [<!ENTITY e0 "ha">{laughs}]><r><p>&e10;</p></r>')


@pytest.mark.parametrize("ending", ["", "</q>", "</r>", "<b>c</b>", "<b>c</p></r>", "&x;</p></r>"])
def test_broken_xml_gives_what_came_before_and_then_the_line(tmp_path, ending):
    (tmp_path / "a.xml").write_text(f"<r>\n<p>a</p>\n<p>b{ending}")
    elements = iter_elements(tmp_path / "a.xml", "p")
    assert next(elements).text == "a"
    with pytest.raises(InputError, match=r"a\.xml, line 3"):
        next(elements)
