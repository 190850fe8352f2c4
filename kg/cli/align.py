"""`kg align`"""

import sys
from pathlib import Path

import click

from kg.cli import _options
from kg.errors import InputError
from kg.settings import Settings


@click.command()
@click.argument("source", required=False)
@click.option("--to", "target", metavar="OTHER", help="The other dictionary. Without it, the language's hub.")
@click.option(
    "--method",
    type=click.Choice(["tfidf", "text", "graph", "neural"]),
    help="Without it, the best that suits the language and size. tfidf is the baseline.",
)
@click.option("--all", "afresh", is_flag=True, help="Realign every word, not only those that changed.")
@click.option("--forget", is_flag=True, help="Take back an earlier --to or --method.")
@click.option(
    "--sssom", type=click.Path(dir_okay=False, path_type=Path), help="Only export links to this file."
)
@click.option("--pairs", type=click.Path(allow_dash=True), help="Label the pairs of senses in this file.")
@click.option("--language", metavar="CODE", help="Of the pairs. Without it, English is told from the rest.")
@click.option("--scores", is_flag=True, help="With --pairs, add a sixth column: the probability of a link.")
@_options.row_format
def command(
    source: str | None,
    target: str | None,
    method: str | None,
    afresh: bool,
    forget: bool,
    sssom: Path | None,
    pairs: str | None,
    language: str | None,
    scores: bool,
    format: str,
) -> None:
    """Link the senses of two dictionaries, or label a file of pairs.

    Every build aligns each dictionary to its language's hub, which for English is WordNet. A pair
    that you name with --to is kept up to date as well. Alone, the command lists what is aligned.

    A file of pairs has a headword, a part of speech and two definitions on each line. They are
    printed with a fifth column: exact, broader, narrower, related or none.

    \b
    Examples:
      kg align foldoc --to wiktionary
      kg align --sssom links.sssom.tsv
      kg align --pairs pairs.tsv
    """
    if pairs and (source or target or afresh or forget or sssom):
        raise InputError("--pairs reads only its file; leave out SOURCE, --to, --all, --forget and --sssom")
    if not pairs and (language or scores):
        raise InputError("--language and --scores go with --pairs FILE")
    if not pairs and (target or method or afresh or forget) and not source:
        raise InputError("name the dictionary to align, as in 'kg align foldoc --to wiktionary'")
    if (sssom and (method or afresh or forget)) or (forget and method):
        raise InputError("--sssom, --forget and --method each ask for something else; give one at a time")
    if pairs:
        _label(pairs, method, language, scores, format)
    else:
        _align(source, target, method, afresh, forget, sssom, format)


def _label(path: str, method: str | None, language: str | None, scores: bool, format: str) -> None:
    from kg.align.pairs import align_pairs, choose_scorer, read_pairs
    from kg.formats.rows import print_rows, printable
    from kg.tagger import open_snapshot

    rows = read_pairs(path)
    answers = zip(rows, align_pairs(rows, choose_scorer(rows, open_snapshot, method, language)), strict=True)
    if format != "table":
        print_rows(
            ({**row._asdict(), "relation": name, "score": score} for row, (name, score) in answers), format
        )
        return
    for row, (relation, score) in answers:
        sys.stdout.write("\t".join([*map(printable, row), relation, *[f"{score:.3f}"] * scores]) + "\n")


def _align(
    source: str | None,
    target: str | None,
    method: str | None,
    afresh: bool,
    forget: bool,
    sssom: Path | None,
    format: str,
) -> None:
    from kg import pipeline
    from kg.align import plan
    from kg.align.sssom import export_sssom
    from kg.formats.rows import print_rows

    settings = Settings.from_env()
    with pipeline.open_store(settings) as graph:
        plan.check_dictionaries(graph, source, target)
        if sssom:
            click.echo(f"Wrote {export_sssom(graph, sssom, source, target):,} mappings to {sssom}.")
            return
        if source:
            pairing = plan.find_pairing(graph, source, target)
            source, target = pairing.source, pairing.target
            if forget:
                plan.withdraw(graph, pairing)
            else:
                plan.request(graph, settings, pairing, method, afresh)
            pipeline.build(graph, settings)
        rows = [dict(row) for row in graph.read("align/summary", source=source, target=target)]
    print_rows(rows, format)
    if not rows and not source:
        click.echo("Nothing is aligned yet; load a second dictionary with 'kg add'.", err=True)
