"""What each of psynorm's columns holds, so that no code has to work it out from the name."""

from collections.abc import Iterable
from typing import NamedTuple

TARGET = "target"
CHARACTERS = "characters"  # the name of that table, and of the group of --add that makes it
# Each place around the target, and how many regions (or words) away from the target it lies.
NEIGHBOURS = {"pre1": -1, "spill1": 1, "spill2": 2}
PLACES = {
    TARGET: "Of the target",
    "pre1": "Of the region or word before the target",
    "spill1": "Of the region or word after the target",
    "spill2": "Of the second region or word after the target",
}
MOST_SPILLOVER = 10  # the furthest that --spillover looks back
NORM = ""  # the `measure` of a column from a --norms file, whose whole name is its `detail`


class Column(NamedTuple):
    """One output column. Its name is made from its fields.

    >>> Column("surprisal", "gpt2", TARGET, "bits").name
    'target_gpt2_surprisal_bits'
    """

    measure: str
    model: str = ""  # the label of the model that gave the values
    place: str = ""  # such as target or prev1; empty if the values describe the row itself
    unit: str = ""  # bits, nats or log10, for the measures whose name ends in their unit
    detail: str = ""  # tells apart the columns of one measure: a classifier's class, or a norm
    character: str = ""  # c1 if the values describe the word's first character, and so on

    @property
    def name(self) -> str:
        parts = (self.place, self.character, self.model, self.measure, self.detail, self.unit)
        return "_".join(part for part in parts if part)

    def at(self, place: str) -> "Column":
        """The same measure of another place: `zipf` at the target is `target_zipf`."""
        return self._replace(place=place)


def previous_place(distance: int) -> str:
    """Name the place of the word or region that was read `distance` rows earlier: prev1."""
    return f"prev{distance}"


# The places of --spillover, in `words` and `regions`.
PREVIOUS_PLACES = {
    previous_place(distance): f"Of the word or region {distance} before this one, in its text"
    for distance in range(1, MOST_SPILLOVER + 1)
}


def by_name(columns: Iterable[Column]) -> dict[str, Column]:
    return {column.name: column for column in columns}
