"""The `kg` command. Each subcommand lives in its own module, imported only when it runs."""

import os
import sys
from importlib import import_module
from pkgutil import iter_modules

import click

from kg import __version__
from kg.errors import KgError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"kg.cli.{cmd_name}").command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="sensegraph")
def kg() -> None:
    """Tell which dictionary sense each word of a text has, and why.

    \b
    Example:
      kg tag "dogs bark at cats"
    """


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Spinning BLAS threads only slow the small products here, and would fight `--jobs` for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        kg(prog_name="kg")
    except KgError as error:
        sys.exit(f"{error.code}: {error}")
    except OSError as error:
        from kg.disk import is_out_of_space, out_of_space

        if is_out_of_space(error):
            full = out_of_space(error)
            sys.exit(f"{full.code}: {full}")
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"{KgError.code}: {where}{error.strerror or error}; mend that and run the command again")
