"""A trained model to the files that `Encoder` reads."""

import json
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn
from xxhash import xxh3_64

from kg.neural import folder as files
from kg.neural.tables import save_table
from kg.neural.training import graphs
from kg.neural.training.inventory import Inventory
from kg.neural.training.learner import Learner
from kg.neural.training.pretrained import Pretrained


def export(
    learner: Learner, base: Pretrained, inventory: Inventory, work: Path, output: Path, notes: dict[str, Any]
) -> None:
    """`work` holds the vocabulary and pieces. The manifest goes last, so a model is whole or absent."""
    draft = work / "draft"
    draft.mkdir(exist_ok=True)
    for name in files.VOCABULARY, files.PIECES:
        shutil.copyfile(work / name, draft / name)
    context, inputs = learner.context, learner.inputs
    (draft / files.CONTEXT).write_bytes(
        graphs.context_graph(_arrays(context), context.taps, context.head_size)
    )
    fixed = {"centre": inputs.centre, "gain": inputs.gain, "scale": learner.senses.scale}
    weights = (
        base.weights | _arrays(learner.senses) | {k: np.asarray(v, np.float32) for k, v in fixed.items()}
    )
    (draft / files.GLOSSES).write_bytes(graphs.gloss_graph(weights, base.layers, base.head_size))
    _save_senses(learner, inventory, draft)

    digest = xxh3_64()
    for name in files.WEIGHTS:
        digest.update((draft / name).read_bytes())
    manifest = {
        "format": files.FORMAT,
        "fingerprint": digest.hexdigest(),
        "dimensions": len(inputs.axes),
        "bytes": {name: (draft / name).stat().st_size for name in files.WEIGHTS},
    }
    (draft / files.MANIFEST).write_text(json.dumps(manifest | notes, indent=2) + "\n", "utf-8")
    (output / files.MANIFEST).unlink(missing_ok=True)
    for name in *files.WEIGHTS, files.MANIFEST:
        (draft / name).replace(output / name)
    draft.rmdir()


def _arrays(module: nn.Module) -> dict[str, np.ndarray]:
    return {name: value.cpu().numpy() for name, value in module.state_dict().items()}


def _save_senses(learner: Learner, inventory: Inventory, folder: Path) -> None:
    """A sense is found by its definition, and also by its words where two senses share a definition."""
    senses = inventory.ambiguous()
    parts = np.array_split(senses, len(senses) // 4096 + 1)
    save_table(folder / files.SENSES, np.concatenate([learner.sense_vectors(part)[1] for part in parts]))
    keys = [text.keys for text in inventory.texts]
    uses = Counter(definition for _, definition in keys)
    chosen = (keys[sense][uses[keys[sense][1]] == 1] for sense in senses)
    rows = sorted({key: row for row, key in enumerate(chosen)}.items())
    np.save(folder / files.SENSE_KEYS, np.array(rows, [("key", "<u8"), ("row", "<i4")]))
