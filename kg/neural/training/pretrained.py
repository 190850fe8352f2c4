"""The public BERT models that training starts from."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

from kg.errors import DownloadError, InputError
from kg.neural.pieces import WINDOW

_FILES = ["config.json", "model.safetensors", "vocab.txt"]
_PARTS = {
    "merge": "attention.output.dense",
    "merge_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Pretrained:
    """`weights` are named as `network.Transformer` names them, and leave out the table of `pieces`."""

    vocabulary: Path
    pieces: np.ndarray
    weights: dict[str, np.ndarray]
    layers: int
    head_size: int


def load(name: str) -> Pretrained:
    """A model in a folder, or else on the Hugging Face Hub."""
    folder = Path(name) if Path(name).is_dir() else _download(name)
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise InputError(f"{name} has no {missing[0]}; name an uncased BERT model with safetensors weights")
    config = json.loads((folder / "config.json").read_bytes())
    stored = load_file(folder / "model.safetensors")
    if config.get("model_type") != "bert" or "embeddings.LayerNorm.weight" not in stored:
        raise InputError(f"{name} is not a plain BERT encoder; name one such as all-MiniLM-L6-v2")
    layers = config["num_hidden_layers"]
    segment = stored["embeddings.token_type_embeddings.weight"][0]
    weights = {"positions": stored["embeddings.position_embeddings.weight"][: WINDOW + 2] + segment}
    for kind in "weight", "bias":
        weights[f"norm.{kind}"] = stored[f"embeddings.LayerNorm.{kind}"]
        for n in range(layers):
            parts = [
                stored[f"encoder.layer.{n}.attention.self.{p}.{kind}"] for p in ("query", "key", "value")
            ]
            weights[f"layers.{n}.project.{kind}"] = np.concatenate(parts)
            for ours, theirs in _PARTS.items():
                weights[f"layers.{n}.{ours}.{kind}"] = stored[f"encoder.layer.{n}.{theirs}.{kind}"]
    pieces = stored["embeddings.word_embeddings.weight"]
    return Pretrained(
        folder / "vocab.txt", pieces, weights, layers, pieces.shape[1] // config["num_attention_heads"]
    )


def _download(name: str) -> Path:
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise DownloadError(
            f"cannot fetch the model {name} ({reason}); try again, or name a folder"
        ) from error
