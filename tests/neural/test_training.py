"""A few steps on a tiny, randomly initialised BERT and a made-up dictionary."""

import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

pytest.importorskip("torch", reason="needs the train extra")

from safetensors.numpy import save_file

from kg.cli import kg
from kg.errors import InputError
from kg.formats.tokens import Token, make_sentence
from kg.neural.encoder import Encoder
from kg.neural.pieces import Vocabulary
from kg.neural.tables import Table
from kg.neural.training import passages, pretrained, run
from kg.neural.training.batches import Batcher
from kg.neural.training.inventory import Inventory
from kg.neural.training.learner import Learner
from kg.neural.training.recipe import Recipe
from kg.records import Entry, Mark, Sense, Source, Word

SENSES = (
    Sense(
        "n",
        "a wading bird",
        (Word("crane", 1),),
        "bird",
        examples=("cranes fly",),
        relations=(("HYPERNYM", "fowl"),),
    ),
    Sense("n", "a lifting machine", (Word("crane", 2),), "hoist", examples=("the hoist lifts",)),
    Sense("n", "an animal", (Word("bird", 1),), "fowl"),
    Sense("n", "a shuttlecock", (Word("bird", 2),), "shuttle"),
)
USES = {"bird": "the crane can fly", "hoist": "the crane lifts steel"}
PIECES = (
    "[PAD] [UNK] [CLS] [SEP] [MASK] : a the crane ##s bird can fly lifts steel wading lifting machine animal"
)
WIDTH = 32


@pytest.fixture(scope="module")
def inventory():
    return Inventory(Source("toy", "", "table"), [Entry("all", SENSES)])


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("bert"), np.random.default_rng(0)
    tables = {"word": len(PIECES.split()), "position": 128, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": rng.normal(0, 0.1, (rows, WIDTH))
        for name, rows in tables.items()
    }
    square = "attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"
    shapes = dict.fromkeys(square, (WIDTH, WIDTH)) | {
        "intermediate.dense": (96, WIDTH),
        "output.dense": (WIDTH, 96),
    }
    norms = ["embeddings"]
    for layer in "encoder.layer.0", "encoder.layer.1":
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name, shape in shapes.items():
            weights[f"{layer}.{name}.weight"] = rng.normal(0, 0.1, shape)
            weights[f"{layer}.{name}.bias"] = rng.normal(0, 0.1, shape[0])
    for name in norms:
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    save_file(
        {name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors"
    )
    config = {"model_type": "bert", "num_hidden_layers": 2, "num_attention_heads": 4}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text(PIECES.replace(" ", "\n"))
    return folder


@pytest.fixture(scope="module")
def recipe(bert):
    shares = {"corpus_pieces": 100, "example_pieces": 14, "definition_pieces": 14}
    return Recipe(40, gloss_model=str(bert), context_model=str(bert), rate=3e-3, head_rate=3e-3, **shares)


def document(title, sense):
    tokens = [Token(word, word, "NOUN") for word in USES[sense].split()]
    return Entry(title, sentences=(make_sentence(tokens, [Mark(1, keys=(f"toy:{sense}",))]),))


CORPORA = [("toy", [document(f"d{n:02d}", "hoist" if n % 3 else "bird") for n in range(21)])]


@pytest.fixture(scope="module")
def trained(recipe, inventory, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    run.train(recipe, inventory, CORPORA, folder)
    return Encoder(folder)


def test_the_exported_model_has_learned_its_corpus(trained, inventory):
    senses = trained.senses(inventory.texts[:2])
    assert [(senses @ trained.targets(text, [4], [9], [0])[0]).argmax() for text in USES.values()] == [0, 1]
    figures = json.loads((trained.folder / "model.json").read_bytes())["figures"]
    assert (figures["held out"]["all"], figures["held out"]["first sense"]) == (100, 50)


def test_the_export_computes_what_the_pruned_network_does(trained, recipe, inventory, bert):
    import torch

    work, vocabulary = trained.folder / "training", Vocabulary(bert / "vocab.txt")
    glosses = np.load(next(work.glob("glosses-*.npy"))).astype(np.float32)
    learner = Learner(recipe, pretrained.load(str(bert)), Table(work / "pieces.npy"), inventory, glosses)
    learner.restore(torch.load(work / "checkpoint.pt")["learner"])
    assert 0.4 < learner.pruner.kept <= recipe.keep
    passage = passages.from_document(document("d", "bird"), inventory, vocabulary)
    alone, whole = learner.sense_vectors(np.arange(len(SENSES)))
    targets = learner.target_vectors(Batcher(inventory, vocabulary, []).batch([passage]))
    for exported, exact, tolerance in (
        (trained.targets(USES["bird"], [4], [9], [0]), targets, 0.05),
        (trained.senses(inventory.texts, stored=False), alone, 0.05),
        (trained.senses(inventory.texts), whole, 0.12),
    ):
        assert np.linalg.norm(exported - exact) < tolerance * np.linalg.norm(exact)


def test_a_resumed_run_on_one_thread_gives_the_same_weights(
    trained, recipe, inventory, tmp_path, monkeypatch
):
    def interrupt(figures):
        raise KeyboardInterrupt

    monkeypatch.setattr(run, "_STEPS_IN_CHECKPOINT", 7)  # in the midst of pruning
    with pytest.raises(KeyboardInterrupt):
        run.train(recipe, inventory, CORPORA, tmp_path, report=interrupt)
    reports = []
    run.train(recipe, inventory, CORPORA, tmp_path, threads=1, report=reports.append)
    assert reports[0]["steps"] == 14
    assert Encoder(tmp_path).fingerprint == trained.fingerprint


def test_a_time_budget_ends_the_run(recipe, inventory, tmp_path):
    figures = run.train(replace(recipe, steps=10**6, minutes=0.005), inventory, CORPORA, tmp_path)
    assert figures["steps"] < 10**4
    assert Encoder(tmp_path).senses(inventory.texts).any()


def test_another_run_does_not_overwrite_a_model(trained, recipe, inventory):
    with pytest.raises(InputError, match="choose another folder"):
        run.train(replace(recipe, seed=1), inventory, CORPORA, trained.folder)
    assert Encoder(trained.folder).fingerprint == trained.fingerprint


def test_a_corpus_tagged_from_another_dictionary_is_refused(recipe, inventory, tmp_path):
    foreign = Entry(
        "d", sentences=(make_sentence([Token("crane", "crane", "NOUN")], [Mark(0, keys=("bn:1n",))]),)
    )
    with pytest.raises(InputError, match="notes has no word tagged"):
        run.train(recipe, inventory, [*CORPORA, ("notes", [foreign])], tmp_path)


def test_the_dictionary_labels_its_own_text(inventory, bert):
    vocabulary, names = Vocabulary(bert / "vocab.txt"), np.array(PIECES.split())

    def labels(passage):
        return [
            ("".join(names[passage.ids[row[0] : row[1]]]), SENSES[row[3]].local_id) for row in passage.targets
        ]

    assert [labels(one) for one in passages.from_examples(inventory, vocabulary)] == [[("crane##s", "bird")]]
    assert labels(next(passages.from_definitions(inventory, vocabulary))) == [
        ("crane", "bird"),
        ("bird", "fowl"),
    ]


def test_the_command_trains_on_a_users_glossary_and_corpus(bert, tmp_path):
    rows = [f"{sense.local_id},{sense.words[0].form},n,{sense.definition}" for sense in SENSES]
    (tmp_path / "words.csv").write_text("\n".join(["id,word,pos,definition", *rows]))
    (tmp_path / "notes.conllu").write_text("1\tcrane\tcrane\tNOUN\t_\t_\t0\troot\t_\tWSD=hoist\n\n")
    arguments = ["train", tmp_path / "model", "--dictionary", "table", tmp_path / "words.csv", "--steps", 2]
    arguments += ["--context-model", bert, "--gloss-model", bert]
    assert "--corpus" in str(CliRunner().invoke(kg, map(str, arguments)).exception)
    result = CliRunner().invoke(kg, map(str, [*arguments, "--corpus", tmp_path / "notes.conllu"]))
    assert result.exit_code == 0, result.exception
    assert json.loads(result.stdout.splitlines()[-1])["steps"] == 2
    assert Encoder(tmp_path / "model").dimensions == WIDTH
