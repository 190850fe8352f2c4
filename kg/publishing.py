"""Compile the graph's contents into a snapshot, reusing what has not changed."""

import contextlib
import sys
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from kg import __version__
from kg.contents import Contents
from kg.errors import SnapshotError
from kg.neural import folder as files
from kg.progress import progress
from kg.snapshot.folder import Draft, Snapshot, checksums
from kg.snapshot.store import SnapshotStore
from kg.wsd.compiling import LENT, OWN, compile_group
from kg.wsd.model import shipped_weights, weights_for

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
        draft.describe(id, **_hashes(contents, id), bridges=len(links["bridge_sense"]))
        draft.add(id, "links", links)
        draft.add(id, "table", dictionary.table.arrays)
        draft.add(id, "lexicon", dictionary.lexicon.arrays)
        reused = _reuse(draft, previous, id)
        if missing := [name for name in (*OWN, *LENT) if name not in reused]:
            _compile(draft, contents, id, missing)
        kind = draft.parts[id]["kind"]
        draft.describe(id, weights={method: weights_for(method, kind) for method in shipped_weights()})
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
            part.items() >= _hashes(contents, id).items()
            and part["groups"]["table"] == checksums(contents.dictionaries[id].table.arrays)
            and part["groups"]["links"] == checksums(contents.links.arrays(id, hub))
        )

    both = snapshot.parts.keys() & contents.dictionaries.keys()
    return [
        id for id in sorted({*snapshot.parts, *contents.dictionaries}) if id not in both or not is_current(id)
    ]


def _hashes(contents: Contents, id: str) -> dict[str, str]:
    return {"material": contents.material_hash(id), "loans": contents.loans_hash(id)}


def _reuse(draft: Draft, previous: Snapshot | None, id: str) -> list[str]:
    part, before = draft.parts[id], previous.parts.get(id, {}) if previous else {}
    if not previous or before.get("material") != part["material"]:
        return []
    names = [*OWN, *(LENT if before["loans"] == part["loans"] else ())]
    whole = [name for name in names if previous.is_whole(id, name)]
    for name in whole:
        draft.reuse(previous, id, name)
    draft.describe(id, kind=before["kind"])
    return whole


def _compile(draft: Draft, contents: Contents, id: str, names: list[str]) -> None:
    material, hub = contents.material(id), contents.hub_of(id)
    if material.order is None and contents.dictionaries[id].source.ordered:
        print(f"The order of the senses in {id} seems arbitrary, so it is not relied on.", file=sys.stderr)
    draft.describe(id, kind=material.kind(leans=id != hub))
    threads = 2 if material.table.sense_count <= PARALLEL_UP_TO else 1
    with progress(f"Compiling {id}", len(names)) as advance, ThreadPoolExecutor(threads) as pool:

        def add(name: str) -> None:
            options = {"hub": draft.group(hub, name)} if name == "topics" and id != hub else {}
            draft.add(id, name, compile_group(name, material, **options))
            advance(1)

        list(pool.map(add, names))
