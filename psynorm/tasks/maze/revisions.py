"""Revise a maze: --keep takes the distractors of an earlier output, and --redo names positions."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.models.presets import read_word_list
from psynorm.tasks.maze.steps import Position, Step
from psynorm.tasks.shared.maze_words import sentence_finder
from psynorm.tasks.shared.study import listed
from psynorm.text.script import without_outer_punctuation

_PLACE = re.compile(r"(\d+):(\d+)")
_FILE_NAME = re.compile(r"[/\\]|\.\w+$")


def read_ban(ban: Any) -> tuple[list[str], list[Path]]:
    """Return the words that --ban gives, and the files that it names."""
    entries = [ban] if isinstance(ban, str | os.PathLike) else list(() if ban is None else ban)
    words: list[str] = []
    paths = []
    for entry in entries:
        if isinstance(entry, os.PathLike) or _FILE_NAME.search(str(entry)):
            paths.append(Path(entry).expanduser().absolute())
            words += read_word_list(paths[-1], "--ban")
        else:
            words += re.findall(r"[^\s,，、;；]+", str(entry))
    return words, paths


def keep_distractors(
    earlier: pd.DataFrame, sentences: Sequence[list[Step]], sheet_rows: Sequence[int]
) -> None:
    """Give each sentence its distractors from an earlier table, if that has the same words."""
    find = sentence_finder(earlier)
    for steps in sentences:
        found = find(" ".join(step.shown for step in steps), sheet_rows[steps[0].row])
        if len(found) == len(steps):
            for step, (word, distractor) in zip(steps[1:], found[1:], strict=True):
                if word == step.shown and any(map(str.isalnum, distractor)):
                    step.distractor = step.punctuate(without_outer_punctuation(distractor))


def named_positions(
    redo: str | Sequence[str] | None, positions: Sequence[Position], sheet_rows: Sequence[int]
) -> list[Position]:
    """Return the positions that --redo names. One that is named twice is listed twice."""
    at: dict[tuple[int, ...], dict[Position, None]] = defaultdict(dict)
    for position in positions:
        for step in position.steps:
            at[sheet_rows[step.row], step.number][position] = None
    named: list[Position] = []
    for spec in listed(redo):
        place = _PLACE.fullmatch(normalize("NFKC", spec))
        if not (found := place and at.get(tuple(map(int, place.groups())))):
            raise PsynormError(
                f"--redo cannot be {spec!r}. Give the row and the word_index of a word that has "
                "a distractor, as the table words has them. For example, 5:3 is word 3 of row 5."
            )
        named += found
    return named
