"""The files of a trained model."""

import json
from pathlib import Path
from typing import Any

from kg.errors import InputError

FORMAT = 1
SHIPPED = Path(__file__).with_name("model")

MANIFEST = "model.json"
VOCABULARY = "vocab.txt"
PIECES = "pieces.npy"
CONTEXT = "context.onnx"
GLOSSES = "glosses.onnx"
SENSES = "senses.npy"
SENSE_KEYS = "sense-keys.npy"
WEIGHTS = VOCABULARY, PIECES, CONTEXT, GLOSSES, SENSES, SENSE_KEYS


def read_manifest(folder: Path) -> dict[str, Any]:
    """Also checks that every file is there at its full size."""
    remedy = "reinstall sensegraph" if folder == SHIPPED else "name a folder that 'kg train' has finished"
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise InputError(f"the model in {folder} is of another version of sensegraph; train it again")
        for name in WEIGHTS:
            if (folder / name).stat().st_size != manifest["bytes"][name]:
                raise InputError(f"{folder / name} is damaged; {remedy}")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} holds no whole model ({error}); {remedy}") from error
    return manifest
