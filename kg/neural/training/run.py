"""A whole training run: prepare, learn with checkpoints, export."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from xxhash import xxh3_64, xxh3_64_hexdigest

from kg.errors import InputError
from kg.formats.saving import replacing
from kg.locks import exclusive
from kg.neural import folder as files
from kg.neural.pieces import Vocabulary
from kg.neural.session import Session
from kg.neural.tables import Table, save_table
from kg.neural.training import batches, graphs, passages, pretrained
from kg.neural.training.export import export
from kg.neural.training.inventory import Inventory
from kg.neural.training.learner import Learner
from kg.neural.training.recipe import Recipe, pace, unpruned
from kg.neural.training.scoring import accuracy
from kg.progress import progress
from kg.records import Entry

HELD_OUT_EVERY = 20
_BATCHES_IN_STEP = 2
_STEPS_IN_CHECKPOINT = 200

Corpus = tuple[str, Sequence[Entry]]


def train(
    recipe: Recipe,
    inventory: Inventory,
    corpora: Sequence[Corpus],
    output: Path,
    threads: int = 2,
    report: Callable[[dict[str, Any]], None] = lambda figures: None,
) -> dict[str, Any]:
    """Train on named corpora and export to `output`, going on from a checkpoint if one is there.

    Of a corpus with 20 documents or more, every twentieth by title is held out. `report` gets figures
    at each checkpoint; the last ones are returned. The result does not depend on `threads`.
    """
    work = output / "training"
    with exclusive(work / "lock", waiting_for=f"another training run in {output}"):
        torch.set_num_threads(1)  # each batch has a thread, which suffers far less on a busy machine
        base = pretrained.load(recipe.gloss_model)
        context = pretrained.load(recipe.context_model)
        if base.pieces.shape != context.pieces.shape:
            raise InputError("the two models share their word pieces; name two of one width and vocabulary")
        if not len(inventory.ambiguous()):
            raise InputError("no word of the dictionary has two senses; it needs no training")
        vocabulary = Vocabulary(base.vocabulary)
        documents, held_out = _split(corpora, inventory, vocabulary)
        identity = _identity(recipe, inventory, documents)
        saved = _checkpoint(work, identity)

        glosses = _prepare(base, vocabulary, inventory, work, threads)
        learner = Learner(recipe, context, Table(work / files.PIECES), inventory, glosses)
        batcher = batches.Batcher(inventory, vocabulary, documents)
        figures: dict[str, Any] = {"steps": 0, "minutes": 0.0}
        if saved:
            learner.restore(saved.pop("learner"))
            figures = saved["figures"]
        stream = islice(
            _stream(recipe, inventory, vocabulary, documents), figures["steps"] * _BATCHES_IN_STEP, None
        )
        for reached in _learn(recipe, learner, batcher, stream, figures, threads):
            figures = reached
            with replacing(work / "checkpoint.pt") as file:
                torch.save({"identity": identity, "figures": figures, "learner": learner.state()}, file)
            report(figures)
        figures |= {"held out": accuracy(learner, batcher, held_out, recipe.prior_weight)}
        report(figures)
        notes = {"corpora": [name for name, _ in corpora], "recipe": asdict(recipe), "figures": figures}
        export(learner, base, inventory, work, output, notes)
        return figures


def _split(
    corpora: Sequence[Corpus], inventory: Inventory, vocabulary: Vocabulary
) -> tuple[list[passages.Passage], list[passages.Passage]]:
    kept: list[passages.Passage] = []
    held_out: list[passages.Passage] = []
    for name, entries in corpora:
        ordered = sorted(entries, key=lambda entry: entry.title)
        documents = [passages.from_document(entry, inventory, vocabulary) for entry in ordered]
        if not any(len(document.targets) for document in documents):
            raise InputError(
                f"{name} has no word tagged with a sense of the dictionary; check its sense keys"
            )
        for n, document in enumerate(documents):
            held = len(documents) >= HELD_OUT_EVERY and n % HELD_OUT_EVERY == 0
            (held_out if held else kept).append(document)
    if not any(len(document.targets) for document in kept):
        raise InputError("every tagged word is in a document that is held out; give more tagged documents")
    return kept, held_out


def _identity(recipe: Recipe, inventory: Inventory, documents: Sequence[passages.Passage]) -> str:
    """What a checkpoint must share with the run that takes it up. The length of the run may change."""
    digest = xxh3_64(repr((replace(recipe, steps=0, minutes=None), inventory.texts)).encode())
    for document in documents:
        digest.update(document.ids.tobytes() + document.targets.tobytes())
    return digest.hexdigest()


def _checkpoint(work: Path, identity: str) -> dict[str, Any]:
    if not (work / "checkpoint.pt").exists():
        return {}
    saved = torch.load(work / "checkpoint.pt", "cpu", weights_only=True)
    if saved["identity"] != identity:
        raise InputError(f"{work.parent} holds a run with other data or options; choose another folder")
    return saved


def _prepare(
    base: pretrained.Pretrained, vocabulary: Vocabulary, inventory: Inventory, work: Path, threads: int
) -> np.ndarray:
    """Every sense's gloss vector. Training reads pieces and glosses quantised, as tagging will."""
    shutil.copyfile(base.vocabulary, work / files.VOCABULARY)
    save_table(work / files.PIECES, base.pieces, outliers=3)
    graph = graphs.gloss_graph(base.weights, base.layers, base.head_size)
    texts = [text.text for text in inventory.texts]
    cache = work / f"glosses-{xxh3_64_hexdigest(graph + repr(texts).encode())}.npy"
    if not cache.exists():
        (work / files.GLOSSES).write_bytes(graph)
        vectors = Session(work / files.GLOSSES, vocabulary, Table(work / files.PIECES)).pooled(
            texts, "sentence", threads
        )
        with replacing(cache) as file:
            np.save(file, vectors.astype(np.float16))
    return np.load(cache).astype(np.float32)


def _stream(
    recipe: Recipe, inventory: Inventory, vocabulary: Vocabulary, documents: Sequence[passages.Passage]
) -> Iterator[list[passages.Passage]]:
    examples = list(passages.from_examples(inventory, vocabulary))
    definitions = list(passages.from_definitions(inventory, vocabulary))
    return batches.mixed(
        [
            (batches.corpus_stream(documents, recipe.seed), recipe.corpus_pieces),
            (batches.gloss_stream(examples, recipe.seed), recipe.example_pieces),
            (batches.gloss_stream(definitions, recipe.seed), recipe.definition_pieces),
        ]
    )


def _learn(
    recipe: Recipe,
    learner: Learner,
    batcher: batches.Batcher,
    stream: Iterator[list[passages.Passage]],
    start: dict[str, Any],
    threads: int,
) -> Iterator[dict[str, Any]]:
    """Take steps until the run is over, and yield whenever a checkpoint is due."""
    steps, minutes, losses = start["steps"], start["minutes"], []
    began = time.monotonic() - 60 * minutes

    def done() -> float:
        return max(steps / recipe.steps, minutes / recipe.minutes if recipe.minutes else 0)

    with ThreadPoolExecutor(threads) as pool, progress("Training", 1) as advance:
        advance(done())
        while (before := done()) < 1:
            rng = np.random.default_rng([recipe.seed, steps])
            step = [batcher.batch(next(stream), rng) for _ in range(_BATCHES_IN_STEP)]
            losses.append(learner.step(step, [recipe.seed, steps], pace(steps, before), pool))
            steps, minutes = steps + 1, (time.monotonic() - began) / 60
            learner.pruner.thin(recipe.keep + (1 - recipe.keep) * unpruned(steps, done()))
            advance(done() - before)
            if steps % _STEPS_IN_CHECKPOINT == 0 or done() >= 1:
                yield {"steps": steps, "minutes": minutes, "loss": round(float(np.mean(losses)), 4)}
                losses.clear()
