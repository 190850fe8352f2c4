from pathlib import Path

import click

from kg.cli import _options
from kg.formats.rows import print_rows
from kg.settings import Settings
from kg.wsd.methods import METHODS
from kg.wsd.tuning import Tuning

LESK_VARIANTS = ("stop-words", "lemmas", "previous-sentence", "key-words")


@click.command("eval")
@click.argument("data")
@click.argument("gold", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--method", type=click.Choice(METHODS), help="Default: the best that exists for the inventory.")
@_options.inventory
@_options.snapshot
@click.option("--folds", type=click.IntRange(2, 100), metavar="K", help="Train on DATA itself, in K parts.")
@click.option(
    "--lesk", multiple=True, type=click.Choice(LESK_VARIANTS), help="With --folds: a variant of lesk."
)
@click.option("--raw", is_flag=True, help="Ignore the given tokens, lemmas and parts of speech.")
@click.option("--min-confidence", type=float, default=0.0, help="Abstain below this.")
@_options.tuning()
@_options.row_format
def command(
    data: str,
    gold: Path | None,
    method: str | None,
    inventory: str | None,
    snapshot: str | None,
    folds: int | None,
    lesk: tuple[str, ...],
    raw: bool,
    min_confidence: float,
    tuning: Tuning,
    format: str,
) -> None:
    """Score a method on tagged text, beside the first-sense baseline.

    DATA is all-words XML, whose keys are in GOLD or beside it; CoNLL-U; an NKJP folder; or one of
    the names semcor and senseval.

    \b
    Examples:
      kg eval ALL.data.xml ALL.gold.key.txt --method ppr --damping 0.8
      kg eval semcor --method lesk --folds 10
    """
    from kg.sources.corpora import read_tagged
    from kg.tagger import Tagger, open_snapshot

    if (folds and (raw or min_confidence)) or (lesk and not folds):
        raise click.UsageError("--lesk works only with --folds; --raw and --min-confidence only without it")
    settings = Settings.from_env()
    documents = list(read_tagged(data, gold, settings))
    if folds:
        from kg.evaluation.folds import cross_validate, dictionary_for
        from kg.wsd.scorers.lesk import LeskVariant

        variant = LeskVariant(*(name in lesk for name in LESK_VARIANTS))
        dictionary = dictionary_for(documents, settings, inventory)
        rows = cross_validate(
            dictionary, documents, folds, method or "combined", tuning, lesk={"variant": variant}
        )
        print_rows(rows, format)
        return
    from kg.evaluation.scoring import Exam

    exam = Exam(open_snapshot(settings, snapshot), documents, inventory)
    tagger = Tagger(exam.snapshot, method, exam.inventory, min_confidence, tuning)
    outcomes = exam.run(tagger, raw)
    click.echo(
        f"{tagger.method} on {','.join(exam.inventory)}, snapshot {exam.snapshot.fingerprint}", err=True
    )
    if exam.left_out:
        click.echo(f"Left out {exam.left_out:,} targets whose answers are not in the inventory.", err=True)
    print_rows(exam.report(outcomes), format)
