"""`kg tag`."""

import codecs
import os
import re
import shutil
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from kg.errors import InputError
from kg.formats.documents import KINDS, Inputs
from kg.formats.files import STDIN
from kg.formats.rows import printable
from kg.formats.writer import FORMATS, Style, format_of
from kg.jobs.tagging import Job, Report, run
from kg.jobs.work import Recipe, calm_collector


def _known_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except LookupError:
        raise click.BadParameter(f"{name!r} is not a text encoding; try cp1252") from None
    return name and codecs.lookup(name).name


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "-i",
    "--input",
    "paths",
    multiple=True,
    metavar="PATH",
    help="A file or folder; - is standard input. Repeatable.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write here, whole or not at all.",
)
@click.option(
    "-f",
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Default: by the extension of -o, else table.",
)
@click.option(
    "--method",
    help="first-sense, ppr-definitions, ppr, lesk, combined or neural. Default: the best there is.",
)
@click.option(
    "--inventory", metavar="SOURCE", help="The dictionary whose senses are given. Default: WordNet."
)
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), default=0.0, help="Leave less certain words untagged."
)
@click.option("--explain", is_flag=True, help="Add rival senses, each method's share, clues and the path.")
@click.option(
    "--known",
    multiple=True,
    metavar="WORD=SENSE",
    help="Fix the sense of a word of TEXT, or of an offset, to steer the rest. Repeatable.",
)
@click.option("--column", metavar="NAME", help="The column or field that holds the text. Default: text.")
@click.option(
    "--id-column", metavar="NAME", help="The one that holds document ids. Default: id, else file:line."
)
@click.option(
    "--read-as", type=click.Choice(KINDS), help="Default: by extension. With lines, each line is a document."
)
@click.option(
    "--encoding", metavar="NAME", callback=_known_encoding, help="For files that are not UTF-8 or UTF-16."
)
@click.option("-j", "--jobs", type=click.IntRange(1, 1024), default=1, metavar="N", help="Worker processes.")
@click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster. With -o, the job is resumable."
)
@click.option("--resumable", is_flag=True, help="Keep finished parts beside -o, so that a rerun carries on.")
@click.option(
    "--snapshot", metavar="PATH", help="A snapshot's folder or fingerprint. Default: the current one."
)
def command(text: tuple[str, ...], paths: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """Give each content word of a text, of files or of standard input its dictionary sense.

    Reads plain text, CSV, TSV, xlsx, JSON Lines, CoNLL-U and evaluation XML, compressed or not.
    A bad document is reported, the rest are tagged, and the exit status is 1.

    \b
    Examples:
      kg tag "dogs bark at cats"
      kg tag "She sat on the bank of the river" --explain
      kg tag -i story.txt -o story.html
      kg tag -i news.jsonl.gz --column body --jobs 2 -o senses.jsonl
    """
    output = None if output == Path(STDIN) else output
    if text and paths:
        raise click.UsageError("give TEXT or -i, not both; each file needs its own -i, or name their folder")
    if options["resumable"] and not output:
        raise click.UsageError("--resumable needs -o FILE, beside which the parts are kept")
    if options["scheduler"] and options["jobs"] > 1:
        raise click.UsageError("give --jobs or --scheduler, not both; a cluster uses all of its workers")
    whole = " ".join(text) if text and text != (STDIN,) else None
    if whole is None and not paths:
        paths = (STDIN,)
        if sys.stdin.isatty():
            click.echo("Type a sentence and press Enter. Ctrl-C ends.", err=True)
    if whole and "." in whole and os.path.isfile(whole):  # noqa: PTH113 - Path.is_file raises on a long text
        click.echo(f"Tagging the name {whole!r} itself; to tag that file, put -i before it.", err=True)

    style = _style(options["format"], options["explain"], output, single=whole is not None)
    job = Job(
        Inputs(
            paths, whole, options["read_as"], options["column"], options["id_column"], options["encoding"]
        ),
        Recipe(
            style,
            options["method"],
            options["inventory"],
            options["min_confidence"],
            tuple(_known(options["known"], whole)),
        ),
        output,
        options["snapshot"],
        options["jobs"],
        options["scheduler"],
        options["resumable"],
    )
    calm_collector()
    earlier = signal.signal(
        signal.SIGTERM, lambda number, frame: sys.exit(128 + number)
    )  # leave no draft behind
    try:
        report = run(job, lambda error: print(f"{error.code}: {printable(str(error))}", file=sys.stderr))
    finally:
        signal.signal(signal.SIGTERM, earlier)
    if whole is None or output:
        click.echo(_summary(report, output), err=True)
    if report.failures:
        sys.exit(1)


def _known(pairs: tuple[str, ...], text: str | None) -> Iterator[tuple[int, str]]:
    for pair in pairs:
        word, _, sense = (part.strip() for part in pair.partition("="))
        if text is None or not (word and sense):
            raise click.UsageError("--known goes with TEXT, as in --known bank=bank.n.01")
        if word.isdecimal() and int(word) < len(text):
            yield int(word), sense
        elif matches := list(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)):
            yield from ((match.start(), sense) for match in matches)
        else:
            raise InputError(f"{word!r} is no word or offset of the text; spell it as the text does")


def _style(format: str | None, explain: bool, output: Path | None, single: bool) -> Style:
    format = format or (format_of(output) if output else "table")
    if explain and format in ("conllu", "key"):
        raise InputError(f"the {format} format has no place for --explain; use table, jsonl, csv or html")
    if output or not sys.stdout.isatty():
        return Style(format, explain, single)
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Style(format, explain, single, shutil.get_terminal_size().columns, colour)


def _summary(report: Report, output: Path | None) -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'' if number == 1 else 's'}"

    text = f"Tagged {counted(report.documents, 'document')} with snapshot {report.fingerprint}."
    if report.resumed_parts:
        text += f" Resumed after {counted(report.resumed_parts, 'part')}."
    if report.failures:
        text += f" See the {counted(report.failures, 'error')} above."
    if report.written != output:
        text += f" {output} is left as it was; what could be tagged is in {report.written}."
    return text
