"""The command line. The command NAME is the function of that name in tasks/NAME/command.py."""

import atexit
import errno
import gc
import io
import os
import sys
import warnings
from importlib import import_module

import click

from psynorm import __version__
from psynorm.core.commands import REFUSED
from psynorm.core.errors import PsynormError, first_line

# The commands, by the stage of a study in which they are used.
STAGES = {
    "Norm the stimuli": ("check", "score", "predict", "describe"),
    "Balance the conditions": ("compare", "match", "suggest", "similar"),
    "Ask people": ("survey", "responses"),
    "Run the study and write it up": ("maze", "lists", "report"),
    "Get or train models": (
        "models",
        "prepare-corpus",
        "train-ngram",
        "train-vectors",
        "train-classifier",
    ),
}
COMMANDS = [name for names in STAGES.values() for name in names]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load_command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, COMMANDS))
        for stage, names in STAGES.items():
            rows = [(name.ljust(widest), _summary(_load_command(name))) for name in names]
            with formatter.section(stage):
                formatter.write_dl(rows)


def _load_command(name: str) -> click.Command:
    name = name.replace("-", "_")
    return getattr(import_module(f"psynorm.tasks.{name}.command"), name)


def _summary(command: click.Command) -> str:
    """The first sentence of its help, uncut."""
    return command.get_short_help_str(limit=sys.maxsize)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="psynorm")
def cli() -> None:
    """Norm experimental sentences: surprisal, entropy, frequency and design checks.

    \b
    Example:
      psynorm score stimuli/chinese_2x2.xlsx --preset starter
    """


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Every refusal is one line on standard error, with exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that cannot show Chinese must not end the run.
            stream.reconfigure(errors="backslashreplace")
    if arguments is None:
        # psynorm is the whole program here, so it may tune the garbage collector. Importing torch
        # makes millions of lasting objects, and searching them for cycles takes a fifth of a run.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        # Python's own format would show the user a path and a line of our source code.
        warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        status = cli.main(arguments, prog_name="psynorm", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.ClickException as error:
        click.echo(f"Error: {' '.join(error.format_message().split())} See --help.", err=True)
        status = REFUSED
    except PsynormError as error:
        click.echo(f"Error: {error}", err=True)
        status = REFUSED
    except OSError as error:
        click.echo(f"Error: {_system_failure(error)}", err=True)
        status = REFUSED
    except click.Abort:
        click.echo("Stopped.", err=True)
        status = 130
    sys.exit(status or 0)


def _system_failure(error: OSError) -> str:
    """One line for what the system refused, such as a name that is too long or a full disk."""
    cause = error.strerror or first_line(error)
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try to print the rest as it exits, and report that with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if error.filename:
        return f"Cannot use {error.filename}: {cause}. Check its name and folder."
    if error.errno == errno.ENOSPC:
        return f"{cause}. Free some disk space, or send the printed output elsewhere."
    return f"{cause}."
