"""What one norming task gives: its tables, each stimulus's values, and the facts for a paper."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import pandas as pd

from psynorm.core.errors import PsynormError

SECTION = "human norms"  # of the about table


class Asked(NamedTuple):
    """The question that one stimulus's norms come from."""

    text: str | None  # None if nobody answered it
    target: str = ""


@dataclass
class Norms:
    items: pd.DataFrame
    answers: pd.DataFrame
    review: pd.DataFrame
    of_stimuli: pd.DataFrame  # a row for each stimulus, and a column for each measure
    reliability: float | None


@dataclass(frozen=True)
class Norming:
    """The facts about one task that a Materials section reports."""

    task: str  # "cloze" or "rating"
    participants: int  # whose answers count
    excluded: dict[str, int]  # responses, by reason
    items: int
    answers_per_item: Sequence[float]  # the fewest, the mean and the most
    reliability: float | None
    reliability_of: str  # the values whose reliability that is
    grouping: str = ""  # for cloze: the differences between answers that were ignored
    merged_in_review: int = 0
    scale: Sequence[float] = ()  # for ratings: the lowest and highest given

    @property
    def paragraph(self) -> str:
        """The account of the norming for a paper."""
        fewest, mean, most = self.answers_per_item
        each = f"{most:g}" if fewest == most else f"{fewest:g} to {most:g} (M = {mean:.1f})"
        if self.task == "cloze":
            task = f"completed {self.items:,} sentence frames in a cloze task"
        else:
            lowest, highest = self.scale
            task = f"rated {self.items:,} items from {lowest:g} to {highest:g}"
        sentences = [
            f"In all, {self.participants:,} participants {task}, with {each} answers to each."
        ]
        if self.excluded:
            reasons = "; ".join(f"{reason}: {n:,}" for reason, n in self.excluded.items())
            n = sum(self.excluded.values())
            were = "response was" if n == 1 else "responses were"
            sentences.append(f"A further {n:,} {were} excluded ({reasons}).")
        if self.grouping:
            sentences.append(f"Answers that differed only in {self.grouping} were counted as one.")
        if self.merged_in_review:
            sentences.append(f"On review, {self.merged_in_review:,} more were merged with another.")
        if self.reliability is not None:
            sentences.append(
                f"The split-half reliability of {self.reliability_of} was {self.reliability:.2f} "
                "(mean of random splits of the participants, Spearman-Brown corrected)."
            )
        return " ".join(sentences)

    @property
    def about_row(self) -> tuple[str, str, str]:
        return SECTION, self.task, json.dumps(asdict(self), ensure_ascii=False)


def normings(about: pd.DataFrame) -> list[Norming]:
    """Read the facts that `psynorm responses` stored in a normed file, one for each task."""
    try:
        return [Norming(**json.loads(each)) for each in about["value"][about["section"] == SECTION]]
    except (ValueError, TypeError) as error:
        raise PsynormError(
            f"The rows '{SECTION}' of the about table have been changed. Delete them, or run "
            "psynorm responses again."
        ) from error
