"""A trial and an experiment, as values that the writer for any program can take."""

from dataclasses import dataclass
from enum import StrEnum

YES_KEY, NO_KEY = "f", "j"
LEFT_KEY, RIGHT_KEY = "e", "i"  # as in the maze studies of Boyce, Futrell and Levy
NO_DISTRACTOR = "x-x-x"  # stands beside the first region, where any word could start a sentence


def stimulus_id(key: str) -> str:
    """Put a letter before a stimulus's key, so that no program reads 12e45... as a number."""
    return f"s{key}"


class Task(StrEnum):
    SPR = "spr"  # self-paced reading, with a moving window
    MAZE = "maze"
    RSVP = "rsvp"  # the regions appear one by one in the same place, at a fixed pace
    CLOZE = "cloze"
    RATING = "rating"

    @property
    def by_region(self) -> bool:
        """Whether a sentence is shown a region at a time, and not all at once."""
        return self not in (Task.CLOZE, Task.RATING)


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One stimulus in one list. All its text is plain, and each writer escapes it."""

    list: int  # from 1
    position: int  # from 1; the built-in practice trials come before that, at -1 and 0
    role: str  # experimental, filler or practice; or a role of a survey's question
    item: str = ""
    condition: str = ""
    stimulus_id: str = ""  # the results find their scores by this; see `stimulus_id`
    question_id: str = ""  # as in a survey's key
    message: str = ""  # a screen before the trial, such as a break
    context: str = ""  # shown whole, before the regions
    # What is shown, piece by piece. A cloze frame, or a sentence to rate, is one region.
    regions: tuple[str, ...]
    gaps: tuple[str, ...] = ()  # what follows each region in the sentence: a space, or nothing
    target: int | None = None  # the region, from 0, in which the target starts
    distractors: tuple[str, ...] = ()  # in a maze, one for each region
    correct_keys: str = ""  # in a maze, LEFT_KEY or RIGHT_KEY for each region
    question: str = ""  # a yes-or-no question, asked after the last region
    answer: str = ""  # yes or no; empty if the sheet does not say

    @property
    def pairs(self) -> tuple[tuple[str, str], ...]:
        """The two choices at each step of a maze, left and right."""
        steps = zip(self.regions, self.distractors, self.correct_keys, strict=True)
        return tuple((real, fake) if key == LEFT_KEY else (fake, real) for real, fake, key in steps)


@dataclass(frozen=True, kw_only=True)
class Experiment:
    task: Task
    lists: list[list[Trial]]
    language: str  # the code of the stimuli's language, by which a browser chooses its fonts
    instructions: str
    prompts: dict[str, str]  # the other things that participants are told; see wording.py
    choices: tuple[str, ...] = ()  # the points of a rating scale, lowest first
    region_ms: int = 0  # for RSVP: how long a region is shown, and the blank screen after it
    blank_ms: int = 0
    upload: str = ""  # where a browser sends its results
