"""`kg train`: fit the encoder of `--method neural`."""

import json
from pathlib import Path
from typing import Any

import click

from kg.errors import InputError
from kg.neural.training.recipe import Recipe
from kg.settings import Settings

_DEFAULT = Recipe()


@click.command()
@click.argument("output", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--corpus",
    "corpus_paths",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your tagged text: CoNLL-U with WSD=, or evaluation XML with its key file beside it. Repeatable.",
)
@click.option("--semcor/--no-semcor", default=True, help="Train on SemCor too.")
@click.option(
    "--dictionary",
    type=(str, click.Path(exists=True, path_type=Path)),
    metavar="KIND PATH",
    help="The dictionary that the tags name, as for 'kg add', in place of WordNet. Implies --no-semcor.",
)
@click.option("--steps", type=click.IntRange(1), default=_DEFAULT.steps, help="Each reads 1,900 word pieces.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    help="Hasten the schedule so as to end within this time. The weights then depend on the machine's speed.",
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=_DEFAULT.seed)
@click.option("--context-model", default=_DEFAULT.context_model, help="An uncased BERT: Hub name or folder.")
@click.option(
    "--keep",
    type=click.FloatRange(0, 1, min_open=True),
    default=_DEFAULT.keep,
    help="The share of its running time that pruning leaves.",
)
@click.option("--gloss-model", default=_DEFAULT.gloss_model, help="A sentence encoder of the same width.")
@click.option("--threads", type=click.IntRange(1), default=2, help="Learning uses two at most.")
def command(
    output: Path,
    corpus_paths: tuple[Path, ...],
    semcor: bool,
    dictionary: tuple[str, Path] | None,
    threads: int,
    **choices: Any,
) -> None:
    """Train the encoder and export it to the folder OUTPUT.

    Prints one line of figures at each checkpoint. Run the same command again to resume.

    \b
    Example:
      kg train my-model --corpus notes.conllu --minutes 30
    """
    from kg import sources
    from kg.formats.corpus import read_corpus

    try:
        from kg.neural.training.inventory import Inventory
        from kg.neural.training.run import train
    except ModuleNotFoundError as error:
        raise InputError(f"training needs {error.name}; run: pip install 'sensegraph[train]'") from error

    settings = Settings.from_env()
    corpora = [(corpus.name, list(read_corpus(corpus))) for corpus in corpus_paths]
    if semcor and not dictionary:
        corpora.insert(0, ("semcor", list(sources.read("semcor", None, settings).entries)))
    if not corpora:
        raise InputError("without SemCor there is no tagged text to train on; give some with --corpus")
    kind, path = dictionary or ("wordnet", None)
    reading = sources.read(kind, path, settings)
    if reading.source.language != "en":
        raise InputError(f"the encoder reads English, not {reading.source.language!r}; use --method combined")
    inventory = Inventory(reading.source, reading.entries)
    train(
        Recipe(**choices),
        inventory,
        corpora,
        output,
        threads,
        lambda figures: click.echo(json.dumps(figures)),
    )
    click.echo(f"The model is in {output}.", err=True)
