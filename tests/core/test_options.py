"""One declaration gives the Python signature, the checks and the command line."""

import inspect
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

import numpy as np
import pytest
from click.testing import CliRunner

from psynorm import PsynormError
from psynorm.core.commands import command
from psynorm.core.files import PathLike
from psynorm.core.options import Argument, Option, Options, method_takes, takes


@dataclass(frozen=True, kw_only=True)
class OrderOptions(Options):
    help_heading = "The order"

    seed: Annotated[int, Option("N", "For the order of rows.", within=(0, 99))] = 0
    keep: Annotated[str | None, Option("", "Leave in place.", choices=("first", "last"))] = None


@dataclass(frozen=True)
class ShuffleOptions(OrderOptions):
    source: Annotated[str, Argument("IN", "The sheet.")]
    _: KW_ONLY
    dry_run: Annotated[bool, Option("", "Write nothing.")] = False
    share: Annotated[float, Option("P", "How many rows.", within=(0, 1))] = 1.0
    skip: Annotated[tuple[str, ...], Option("ROW", "Leave out.", repeats=True)] = ()
    log: Annotated[PathLike | None, Option("FILE", "Keep a log.")] = None
    table: Annotated[object, Option("", "A loaded table.", python_only=True)] = None


@takes(ShuffleOptions)
def shuffle(options: ShuffleOptions) -> ShuffleOptions:
    """Shuffle."""
    return options


def test_the_signature_and_docstring_list_every_option():
    parameters = inspect.signature(shuffle).parameters
    assert list(parameters) == [
        "source",
        "dry_run",
        "share",
        "skip",
        "log",
        "table",
        "seed",
        "keep",
    ]
    seed = parameters["seed"]
    assert (seed.kind, seed.annotation, seed.default) == (seed.KEYWORD_ONLY, int, 0)
    assert "seed: For the order of rows." in shuffle.__doc__


def test_given_options_are_told_from_defaults():
    options = shuffle("a.csv", seed=0, keep=None)
    assert options.given == {"source": "a.csv", "seed": 0}
    assert options.given_of(OrderOptions) == {"seed": 0}
    order = shuffle(source="a.csv", seed=np.int64(7)).only(OrderOptions)
    assert order == OrderOptions(seed=7) and type(order.seed) is int


def test_a_method_takes_options_after_self():
    class Shuffler:
        @method_takes(ShuffleOptions)
        def shuffle(self, options):
            """Shuffle."""
            return self, options.source

    shuffler = Shuffler()
    assert shuffler.shuffle("a.csv") == (shuffler, "a.csv")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"sed": 1}, "no option sed. Did you mean seed?"),
        ({"source": None}, "source must be given"),
        ({"seed": 100}, "--seed cannot be 100. Use a whole number from 0 to 99."),
        ({"seed": 1.5}, "--seed cannot be 1.5"),
        ({"seed": True}, "--seed cannot be True"),
        ({"share": float("nan")}, "--share cannot be nan"),
        ({"keep": ["first"]}, "Use one of: first, last."),
        ({"log": 5}, "--log cannot be 5"),
        ({"dry_run": "false"}, "without quotes"),
    ],
)
def test_a_bad_option_is_refused_with_its_fix(keywords, message):
    with pytest.raises(PsynormError) as refusal:
        shuffle(**{"source": "a.csv"} | keywords)
    assert message in str(refusal.value)


def test_the_command_passes_on_only_what_was_typed():
    typed = []

    @command(ShuffleOptions, hidden=["share"])
    def shuffle_rows(**options):
        """Shuffle."""
        typed.append(options)

    run = CliRunner().invoke
    run(shuffle_rows, ["a.csv"])
    run(shuffle_rows, ["a.csv", "--seed", "0", "--dry-run", "--skip", "2", "--skip", "3"])
    run(shuffle_rows, ["a.csv", "--share", "0.5"])
    assert typed == [
        {"source": "a.csv"},
        {"source": "a.csv", "seed": 0, "dry_run": True, "skip": ("2", "3")},
        {"source": "a.csv", "share": 0.5},
    ]
    own, order = run(shuffle_rows, ["--help"]).output.split("The order:")
    assert "--keep first|last" in order and "Default: 0." in order
    assert "--dry-run" in own and "--share" not in own and "--table" not in own
