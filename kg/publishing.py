"""Compile the graph's contents into a snapshot, reusing what has not changed."""

import contextlib
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from kg import __version__
from kg.contents import Contents
from kg.errors import SnapshotError
from kg.neural import folder as files
from kg.progress import progress
from kg.snapshot.arrays import Arrays
from kg.snapshot.folder import Draft, Snapshot, checksums
from kg.snapshot.store import SnapshotStore
from kg.wsd.compiling import COMPILERS
from kg.wsd.model import shipped_weights

PARALLEL_UP_TO = 200_000
"""Senses. Two compilers at once save time, and for a larger dictionary cost too much memory."""


def last_published(store: SnapshotStore) -> Snapshot | None:
    with contextlib.suppress(SnapshotError):
        return store.open(store.newest())
    return None


def fill(
    draft: Draft, contents: Contents, previous: Snapshot | None, without: Collection[str], model: Path | None
) -> Snapshot:
    """Write and seal the draft. `model` is the encoder's folder."""
    for id in sorted(contents.dictionaries, key=lambda id: id != contents.hub_of(id)):
        dictionary, hub = contents.dictionaries[id], contents.hub_of(id)
        links = contents.links.arrays(id, hub)
        draft.describe(id, language=dictionary.source.language, hub=hub, senses=dictionary.table.sense_count)
        draft.describe(id, material=contents.material_hash(id), bridges=len(links["bridge_sense"]))
        draft.add(id, "links", links)
        draft.add(id, "table", dictionary.table.arrays)
        if not _reuse(draft, previous, id):
            _compile(draft, contents, id, None if id == hub else draft.group(hub, "topics"))
        kind = draft.parts[id]["kind"]
        draft.describe(id, weights={method: kinds[kind] for method, kinds in shipped_weights().items()})
    if model:
        files.read_manifest(model)
        draft.add_encoder(model / name for name in (files.MANIFEST, *files.WEIGHTS))
    sources = [asdict(source) for source in contents.sources]
    return draft.seal(release=__version__, sources=sources, without=sorted(without))


def stale_dictionaries(contents: Contents, snapshot: Snapshot) -> list[str]:
    """Those that a build would change, add or drop."""

    def is_current(id: str) -> bool:
        part, hub = snapshot.parts[id], contents.hub_of(id)
        return (
            part["material"] == contents.material_hash(id)
            and part["groups"]["table"] == checksums(contents.dictionaries[id].table.arrays)
            and part["groups"]["links"] == checksums(contents.links.arrays(id, hub))
        )

    both = snapshot.parts.keys() & contents.dictionaries.keys()
    return [
        id for id in sorted({*snapshot.parts, *contents.dictionaries}) if id not in both or not is_current(id)
    ]


def _reuse(draft: Draft, previous: Snapshot | None, id: str) -> bool:
    groups = ["lexicon", *COMPILERS]
    if not previous or previous.parts.get(id, {}).get("material") != draft.parts[id]["material"]:
        return False
    if not all(previous.is_whole(id, name) for name in groups):
        return False
    for name in groups:
        draft.reuse(previous, id, name)
    draft.describe(id, kind=previous.parts[id]["kind"])
    return True


def _compile(draft: Draft, contents: Contents, id: str, hub_topics: Arrays | None) -> None:
    material = contents.material(id)
    draft.describe(id, kind=material.kind)
    draft.add(id, "lexicon", contents.dictionaries[id].lexicon.arrays)
    threads = 2 if material.table.sense_count <= PARALLEL_UP_TO else 1
    with progress(f"Compiling {id}", len(COMPILERS)) as advance, ThreadPoolExecutor(threads) as pool:

        def add(name: str) -> None:
            options = {"hub": hub_topics} if name == "topics" else {}
            draft.add(id, name, COMPILERS[name](material, **options))
            advance(1)

        list(pool.map(add, COMPILERS))
