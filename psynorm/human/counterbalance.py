"""Deal questions into lists, so that nobody sees two versions of an item.

This differs from the Latin square of `psynorm lists`, because conditions may share a question. In
a 2 x 2 design with two frames for each item, two lists are enough for a cloze task. Every
experimental question goes into exactly one list, so all of them get the same number of answers.
"""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from psynorm.core.errors import PsynormError
from psynorm.design.ordering import FILLER, interleaved, one_version_each
from psynorm.human.questionnaire import Question

MOST_VERSIONS = 120
_LONGEST_RUN = 2  # of one condition, where the other questions allow it


@dataclass(frozen=True)
class Pool:
    """All the questions of a survey. No two have the same text."""

    items: Sequence[Question]
    fillers: Sequence[Sequence[Question]] = ()  # the versions of each filler; usually one
    practice: Sequence[Sequence[Question]] = ()
    checks: Sequence[Question] = ()


def deal(pool: Pool, max_length: int, seed: int) -> list[list[Question]]:
    """Return the lists in the order of their questions. The seed changes only that order."""
    room = max_length - len(pool.practice) - len(pool.checks)
    if room < 1:
        raise PsynormError(
            f"--max-length {max_length} leaves no room beside the practice questions and attention "
            f"checks. Use at least {max_length - room + 1}."
        )
    groups = _compatible_groups(pool.items)
    parts = math.ceil((max(map(len, groups)) + len(pool.fillers)) / room)
    rng = random.Random(seed)
    lists = []
    for shift, group in enumerate(groups):
        # Dealing one condition after another gives each part its share of them all.
        group.sort(key=_condition)
        fillers = one_version_each(pool.fillers, shift)
        shares = min(parts, len(group))
        for part in range(shares):
            items = group[part::shares]
            own_fillers = fillers[(part - len(group)) % shares :: shares][: room - len(items)]
            ordered = _with_checks(_shuffled(items, own_fillers, rng), pool.checks)
            lists.append([*one_version_each(pool.practice, shift), *ordered])
    return lists


def _compatible_groups(questions: Sequence[Question]) -> list[list[Question]]:
    """Put each question into one group, in which it is the only version of its item."""
    versions: dict[str, list[Question]] = defaultdict(list)
    for question in sorted(questions, key=_condition):
        for item in _items(question):
            versions[item].append(question)
    item, most = max(versions.items(), key=lambda pair: len(pair[1]))
    if len(most) > MOST_VERSIONS:
        raise PsynormError(
            f"Item {item} has {len(most):,} versions, and the limit is {MOST_VERSIONS}. Name the "
            "item column with --item, or use --item none if the rows are unrelated."
        )
    # As in a Latin square, version v of item i belongs in group i + v.
    wanted: dict[str, int] = {}
    for number, each in enumerate(versions.values()):
        for version, question in enumerate(each):
            wanted.setdefault(question.text, (number + version) % len(most))
    groups: dict[int, list[Question]] = defaultdict(list)
    taken: dict[str, set[int]] = defaultdict(set)
    # A frame that several items share is the hardest to place, so it chooses first.
    for question in sorted(questions, key=lambda question: -len(_items(question))):
        closed = set().union(*(taken[item] for item in _items(question)))
        usual = ((wanted[question.text] + step) % len(most) for step in range(len(most)))
        group = next(g for each in (usual, count(len(most))) for g in each if g not in closed)
        groups[group].append(question)
        for item in _items(question):
            taken[item].add(group)
    return [groups[number] for number in sorted(groups)]


def _items(question: Question) -> list[str]:
    return list(dict.fromkeys(origin.item for origin in question.origins))


def _condition(question: Question) -> str:
    return min(origin.condition for origin in question.origins) or "all"


def _shuffled(items: list[Question], fillers: list[Question], rng: random.Random) -> list[Question]:
    piles: dict[str, list[Question]] = defaultdict(list)
    for question in items:
        piles[_condition(question)].append(question)
    most = max(map(len, piles.values()))
    longest_run = max(_LONGEST_RUN, math.ceil(most / (len(items) - most + 1)))
    piles[FILLER] = fillers
    for pile in piles.values():
        rng.shuffle(pile)
    return interleaved(piles, longest_run, rng)


def _with_checks(questions: list[Question], checks: Sequence[Question]) -> list[Question]:
    """Spread the checks evenly: two come a third and two thirds of the way through."""
    spread = list(questions)
    for number, check in reversed(list(enumerate(checks, 1))):
        spread.insert(math.ceil(len(questions) * number / (len(checks) + 1)), check)
    return spread
