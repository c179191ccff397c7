"""The options that choose what is measured, and in which unit. None of them loads a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any

from psynorm.core.columns import MOST_SPILLOVER
from psynorm.core.errors import PsynormError, require_choice
from psynorm.core.options import Options, Setting

BEAM = 256  # how many unfinished words the search for likely next words follows at each step
PER_NAT = {"bits": 1 / math.log(2), "nats": 1.0, "log10": 1 / math.log(10)}
# The groups of measures that are computed only on request. A measure names its own in `added_by`.
ADDITIONS = ("characters", "neighbours", "syntax", "per-million")


@dataclass(frozen=True, kw_only=True)
class SurprisalOptions(Options):
    help_heading = "Measures"

    unit: Annotated[str, Setting("", "Of surprisal and entropy.", choices=PER_NAT)] = "bits"
    no_bos: Annotated[bool, Setting("", "Use no start token.")] = False


@dataclass(frozen=True, kw_only=True)
class RunOptions(SurprisalOptions):
    help_heading = "Measures"

    add: Annotated[
        str | Sequence[str],
        Setting("GROUP", f"More measures: {', '.join(ADDITIONS)}.", repeats=True),
    ] = ()
    vectors: Annotated[
        str | None,
        Setting("", "Save hidden states.", choices=("words", "tokens", "target", "sentences")),
    ] = None
    layer: Annotated[
        int | str, Setting("N|all", "The layer for --vectors: 0 is the embeddings, -1 the last.")
    ] = -1
    similarity: Annotated[bool, Setting("", "Add similarity from hidden states.")] = False
    predictions: Annotated[
        int, Setting("K", "Add the K likeliest words in each target's place.", within=(0, 100))
    ] = 0
    spillover: Annotated[
        int,
        Setting(
            "N",
            "Add the surprisal, frequency and length of the N words or regions before each one.",
            within=(0, MOST_SPILLOVER),
        ),
    ] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "add", _additions(self.add))
        if self.layer != "all" and not str(self.layer).removeprefix("-").isdecimal():
            raise PsynormError(f"--layer cannot be {self.layer!r}. Use a number, or all.")

    def layers(self, label: str, n_layers: int) -> list[int]:
        """The hidden states to export from a model. Layer 0 is the embeddings."""
        if not self.vectors:
            return []
        if self.layer == "all":
            return list(range(n_layers + 1))
        if not -n_layers - 1 <= int(self.layer) <= n_layers:
            raise PsynormError(f"--layer {self.layer}: {label} has layers 0 to {n_layers}.")
        return [int(self.layer)]

    def settings(self) -> dict[str, Any]:
        """The options that differ from their defaults, and the unit."""
        values = ((option, getattr(self, option.name)) for option in fields(RunOptions))
        changed = {option.name: value for option, value in values if value != option.default}
        return {"unit": self.unit} | changed | ({"add": list(self.add)} if self.add else {})


def _additions(given: str | Sequence[str]) -> tuple[str, ...]:
    """Read "neighbours,characters" or a list of names. `none` turns off those of a --config."""
    typed = ",".join(map(str, given)) if isinstance(given, list | tuple | set) else str(given)
    spelt = typed.lower().replace("_", "-").replace("neighbors", "neighbours")
    names = set(spelt.replace(",", " ").split()) - {"none"}
    for name in sorted(names):
        require_choice("--add", name, ADDITIONS)
    return tuple(name for name in ADDITIONS if name in names)
