"""The command line. Each command is one module that parses, calls the API and prints."""

import atexit
import errno
import gc
import io
import os
import sys
from importlib import import_module

import click

from psynorm import __version__
from psynorm.core.commands import REFUSED
from psynorm.core.errors import PsynormError, first_line

COMMANDS = (
    "check",
    "score",
    "compare",
    "predict",
    "suggest",
    "match",
    "lists",
    "report",
    "describe",
    "similar",
    "models",
    "prepare-corpus",
    "train-ngram",
    "train-vectors",
    "train-classifier",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        module = import_module(f"psynorm.tasks.{name}.command")
        return getattr(module, name, None) or module.command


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
        # The process is ours. Importing torch makes millions of objects that never die, and
        # searching them for cycles, as they load and at exit, takes a fifth of a usual run.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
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
