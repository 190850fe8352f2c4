"""Any tagged corpus as documents, for evaluation. Nothing is loaded into the graph."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kg import sources
from kg.errors import InputError
from kg.records import Entry
from kg.settings import Settings


def read_tagged(
    data: str | Path, gold: Path | None, settings: Settings, skipped: Counter[str] | None = None
) -> Iterator[Entry]:
    """`data` is a file of evaluation XML or CoNLL-U, a corpus's folder, or `semcor` or `senseval`.

    What was left out, such as a broken file, is counted in `skipped`.
    """
    path, name = Path(data), str(data).lower()
    if path.is_file():
        from kg.formats.corpus import read_corpus

        yield from read_corpus(path, gold)
        return
    if not path.is_dir():
        if name not in ("semcor", "senseval"):
            raise InputError(f"{data} does not exist; give a file, a folder, 'semcor' or 'senseval'")
        from kg.sources.nltk_data import corpus_path

        path = corpus_path(settings, name)
    if gold:
        raise InputError(f"{data} holds its own senses; leave out {gold}")
    if any(path.glob("*.pos")):
        from kg.sources.senseval import read_instances

        yield from read_instances(path)
        return
    reading = sources.read("semcor" if any(path.glob("brown*/tagfiles")) else "nkjp", path, settings)
    yield from (entry for entry in reading.entries if entry.sentences)
    if skipped is not None:
        skipped.update(+reading.skipped)
