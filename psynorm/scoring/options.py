"""The options of one run that need no other models loaded."""

import math
from dataclasses import dataclass, fields
from typing import Any

from psynorm.core.errors import PsynormError, require_choice

PER_NAT = {"bits": 1 / math.log(2), "nats": 1.0, "log10": 1 / math.log(10)}


@dataclass(frozen=True)
class RunOptions:
    unit: str = "bits"
    no_bos: bool = False
    vectors: str | None = None
    layer: int | str = -1
    similarity: bool = False
    predictions: int = 0

    def __post_init__(self) -> None:
        require_choice("--unit", self.unit, PER_NAT)
        if self.vectors is not None:
            require_choice("--vectors", self.vectors, ("words", "tokens"))
        if self.layer != "all" and not str(self.layer).removeprefix("-").isdecimal():
            raise PsynormError(f"--layer cannot be {self.layer!r}. Use a number, or all.")
        if not isinstance(self.predictions, int) or not 0 <= self.predictions <= 100:
            raise PsynormError(f"--predictions cannot be {self.predictions!r}. Use 1 to 100.")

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
        values = ((option, getattr(self, option.name)) for option in fields(self))
        changed = {option.name: value for option, value in values if value != option.default}
        return {"unit": self.unit} | changed
