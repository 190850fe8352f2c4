"""The shipped model."""

import json
import multiprocessing
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kg.errors import InputError
from kg.neural import folder
from kg.neural.encoder import Encoder, SenseText

RIVER = SenseText("n", ("bank",), "sloping land (especially the slope beside a body of water)")
GLOSSARY = [
    SenseText("x", ("port",), "A numbered endpoint on which a server listens for network connections."),
    SenseText("x", ("port",), "A town with a harbour where ships load and unload."),
    SenseText("x", ("port",), "A strong, sweet red wine from Portugal."),
]
TEXT = "The ship left port at dawn. " * 60


@pytest.fixture(scope="module")
def encoder():
    return Encoder()


def vector(encoder, text, word):
    return encoder.targets(text, [text.index(word)], [text.index(word) + len(word)], [0])[0]


def ports(encoder):
    sentences = np.arange(0, len(TEXT), 28)
    return encoder.targets(TEXT, sentences + 14, sentences + 18, sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The firewall blocks every port except the one for the web server.", 0),
        ("The freighter sailed into port with a cargo of grain.", 1),
        ("After dinner he poured us a glass of port.", 2),
    ],
)
def test_a_new_glossary_needs_no_training(encoder, text, expected):
    assert (encoder.senses(GLOSSARY) @ vector(encoder, text, "port")).argmax() == expected


def test_a_stored_vector_gives_way_to_an_edited_definition(encoder):
    edited = RIVER._replace(definition="a firm that keeps and lends money")
    vectors, fresh = encoder.senses([RIVER, edited]), encoder.senses([RIVER, edited], stored=False)
    assert not np.array_equal(vectors[0], fresh[0])
    assert np.array_equal(vectors[1], fresh[1])
    assert (vectors @ vector(encoder, "We fished from the bank of the river.", "bank")).argmax() == 0
    assert (vectors @ vector(encoder, "The bank refused her a loan.", "bank")).argmax() == 1


def test_a_span_does_not_depend_on_the_others(encoder):
    start = 28 * 40 + 14
    alone = encoder.targets(TEXT, [start], [start + 4], range(0, len(TEXT), 28))
    assert np.array_equal(alone[0], ports(encoder)[40])


def test_a_gloss_does_not_depend_on_its_batch_or_on_threads(encoder):
    many = [SenseText("n", ("thing",), f"number {n}") for n in range(300)] + GLOSSARY
    assert np.array_equal(Encoder(threads=2).senses(many)[-3:], encoder.senses(GLOSSARY))


def test_threads_and_pickling_change_nothing(encoder):
    copy = pickle.loads(pickle.dumps(encoder))
    with ThreadPoolExecutor(3) as pool:
        assert all(np.array_equal(found, ports(encoder)) for found in pool.map(ports, [copy] * 3))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_child_goes_on_with_a_loaded_encoder(encoder):
    expected = ports(encoder)

    def check():
        assert np.array_equal(ports(encoder), expected)

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_nothing_in_gives_nothing_out(encoder):
    assert encoder.targets("", [], [], []).shape == encoder.senses([]).shape == (0, encoder.dimensions)
    assert len(encoder.sentences([])) == 0
    assert not encoder.targets("a   b", [2], [3], [0]).any()
    assert np.isfinite(encoder.senses([SenseText("x", (), "")])).all()


def test_sentences_are_unit_vectors_that_find_a_paraphrase(encoder):
    vectors = encoder.sentences(["a young dog", "a puppy", "the rate of interest", "word " * 10_000])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.4


def test_the_weights_fit_in_forty_megabytes():
    assert sum(path.stat().st_size for path in folder.SHIPPED.iterdir()) <= 40e6


def test_tagging_does_not_import_pytorch():
    code = "import sys, kg.neural.encoder, kg.cli.train; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_folder_without_a_whole_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="kg train"):
        Encoder(tmp_path)
    shutil.copytree(folder.SHIPPED, tmp_path, dirs_exist_ok=True)
    (tmp_path / folder.CONTEXT).write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"context\.onnx is damaged"):
        Encoder(tmp_path)
    (tmp_path / folder.MANIFEST).write_text(json.dumps({"format": folder.FORMAT + 1}))
    with pytest.raises(InputError, match="another version"):
        Encoder(tmp_path)


def test_the_runtime_keeps_no_record_of_its_use(tmp_path):
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path))
    inherited = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    code = "from kg.neural.encoder import Encoder; Encoder().sentences(['a dog'])"
    subprocess.run([sys.executable, "-c", code], env=inherited | homes, check=True)
    assert list(tmp_path.iterdir()) == []
