"""The first run, and every later build: from Neo4j to a published snapshot and back."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.contents import Contents
from kg.graph.connection import Graph, connect, writer_lock
from kg.graph.export import read_sources
from kg.graph.freshness import Watch
from kg.graph.loading import load_defaults
from kg.graph.sync import stored_source
from kg.neural.folder import SHIPPED, read_manifest
from kg.progress import progress
from kg.publishing import fill, last_published
from kg.ranking import write_pagerank
from kg.settings import Settings
from kg.snapshot.folder import Snapshot, digest
from kg.snapshot.store import SnapshotStore
from kg.spans import Block
from kg.text.lexicon import is_english
from kg.wsd.engine import Engine, inventory_ids
from kg.wsd.tuning import Tuning


@contextmanager
def open_store(settings: Settings) -> Iterator[Graph]:
    """The graph, for its only writer, with the default sources loaded if the store is new."""
    with writer_lock(settings), connect(settings) as graph:
        load_defaults(graph, settings)
        yield graph


def ensure_built(settings: Settings) -> None:
    """Do the first run unless a snapshot exists. Of two at once, the second waits for the first."""
    store = SnapshotStore(settings)
    if store.current() is None:
        with writer_lock(settings):
            if store.current() is None:
                with open_store(settings) as graph:
                    build(graph, settings)


def left_out(graph: Graph, previous: Snapshot | None) -> list[str]:
    """The sources that the last build was told to do without."""
    without = previous.manifest["without"] if previous else ()
    return [source.id for source in read_sources(graph) if source.id in without]


def is_half_removed(graph: Graph, settings: Settings, source_id: str) -> bool:
    """Whether a removal was cut short after the graph lost the source, and before the snapshot did."""
    if stored_source(graph, source_id) is not None:
        return False
    snapshot = last_published(SnapshotStore(settings))
    published = snapshot.manifest["sources"] if snapshot else ()
    return any(source["id"] == source_id for source in published)


def build(
    graph: Graph,
    settings: Settings,
    without: Collection[str] | None = None,
    prepare: Callable[[Contents], None] | None = None,
) -> Snapshot:
    """Realign, export, write scores back and publish. By default, leave out what the last build left out.

    `prepare` may write to the graph after alignment; the export then sees what it wrote.
    """
    store, watch = SnapshotStore(settings), Watch(graph, settings)
    previous, recipe = last_published(store), _recipe(settings)
    without = left_out(graph, previous) if without is None else without
    if (
        previous
        and not prepare
        and previous.manifest["without"] == sorted(without)
        and watch.is_current(previous.fingerprint, recipe)
        and previous.is_sound()
    ):
        return _with_kernels(previous)
    contents = Contents.read(graph, without)
    if len(contents.dictionaries) > len(contents.hubs):
        from kg.align import realign

        with watch.own_writes():
            realign(graph, settings, contents.dictionaries, contents.hubs)
    if prepare:
        with watch.own_writes():
            prepare(contents)
        contents = Contents.read(graph, without)
    with store.draft() as draft:
        sealed = fill(draft, contents, previous, without, _encoder_folder(graph, settings, contents))
        del contents, previous
        # Publishing comes last, because a snapshot is what tells the next command that the first run ended.
        with watch.own_writes():
            write_pagerank(graph, sealed)
        _with_kernels(sealed)
        snapshot = store.publish(draft)
    watch.remember(snapshot.fingerprint, recipe)
    return snapshot


def _recipe(settings: Settings) -> str:
    """All that a build depends on besides the graph: the package's own files, and a user's encoder."""
    package = Path(__file__).parent
    files = sorted([*package.rglob("*.py"), *package.rglob("*.json")])
    encoder = settings.model and read_manifest(settings.model)["fingerprint"]
    return digest([encoder, [(file.name, file.stat().st_mtime_ns) for file in files]])


def _encoder_folder(graph: Graph, settings: Settings, contents: Contents) -> Path | None:
    """The shipped encoder was trained on SemCor, so it stays out of a snapshot that must do without."""
    if not any(map(is_english, contents.hubs)):
        return None
    kept = {source.id for source in contents.sources}
    shuns_semcor = any(source.kind == "semcor" and source.id not in kept for source in read_sources(graph))
    return settings.model or (None if shuns_semcor else SHIPPED)


def _with_kernels(snapshot: Snapshot) -> Snapshot:
    """Tag once, so that the machine code is on disk before the home may turn read-only."""
    if snapshot.parts:
        with progress("Compiling the tagger"):
            engine = Engine(snapshot, None, inventory_ids(snapshot, None), Tuning())
            engine.score([Block(0, 0, "Dogs bark at cats.")])
    return snapshot
