"""Norms from cloze answers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from psynorm.human.cloze.grouping import DoubtfulAnswer, Grouper
from psynorm.human.cloze.review import ReviewRow, review_table
from psynorm.human.cloze.rules import Rules, squeezed
from psynorm.human.matching import before_blank
from psynorm.human.norming import Asked, Norms
from psynorm.human.reliability import split_half

_Z_95 = 1.959964
_ITEM_COLUMNS = ["text", "n", "modal", "constraint", "entropy_bits"]
_ANSWER_COLUMNS = ["text", "answer", "n", "share", "variants"]


@dataclass
class _Frame:
    """One frame's answers, grouped."""

    text: str
    counts: dict[str, int]  # by cleaned answer
    targets: list[str]
    group_of: dict[str, str]
    doubts: list[DoubtfulAnswer]
    undecided: dict[str, str]

    def __post_init__(self) -> None:
        self.n = sum(self.counts.values())
        self.members: dict[str, list[str]] = defaultdict(list)
        for answer in sorted(self.counts, key=lambda each: (-self.counts[each], each)):
            self.members[self.group_of[answer]].append(answer)
        sizes = {
            name: sum(map(self.counts.__getitem__, each)) for name, each in self.members.items()
        }
        self.sizes = Counter(dict(sorted(sizes.items(), key=lambda each: (-each[1], each[0]))))
        self.modal = next(iter(self.sizes))

    def summary(self) -> tuple[str, int, str, float, float]:
        entropy = sum(size / self.n * math.log2(self.n / size) for size in self.sizes.values())
        return self.text, self.n, self.modal, self.sizes[self.modal] / self.n, entropy

    def answer_rows(self) -> Iterator[tuple[str, str, int, float, str]]:
        for group, size in self.sizes.items():
            members = self.members[group]
            variants = [f"{each} ({self.counts[each]})" for each in members if members != [group]]
            yield self.text, group, size, size / self.n, ", ".join(variants)

    def moved_with(self, answer: str) -> int:
        """Count the answers that a decision about this one moves: 伞 takes 一把伞 with it."""
        return sum(n for each, n in self.counts.items() if answer in (each, self.undecided[each]))

    def target_counts(self, target: str) -> tuple[int, int]:
        """Count those who gave the target: without, and then with, the open doubts."""
        group = self.group_of[target]
        doubtful = sum(self.sizes[each.answer] for each in self.doubts if each.suggestion == target)
        return self.sizes[group], self.sizes[group] + doubtful


def cloze_norms(
    answers: pd.DataFrame,
    texts: Sequence[str],
    stimuli: Sequence[Asked],
    rules: Rules,
    decided: Sequence[ReviewRow],
) -> Norms:
    """`answers` has the columns `person`, `item` (a place in `texts`) and `value`, cleaned."""
    stimuli = [Asked(each.text, rules.clean(each.target)) for each in stimuli]
    frames = _grouped(answers, texts, stimuli, rules, decided)
    items = pd.DataFrame([each.summary() for each in frames.values()], columns=_ITEM_COLUMNS)
    rows = [row for frame in frames.values() for row in frame.answer_rows()]
    return Norms(
        items,
        pd.DataFrame(rows, columns=_ANSWER_COLUMNS),
        review_table(_review_rows(list(frames.values()), decided, rules)),
        _of_stimuli(list(frames.values()), items, stimuli),
        _reliability(answers, frames),
    )


def _grouped(
    answers: pd.DataFrame,
    texts: Sequence[str],
    stimuli: Sequence[Asked],
    rules: Rules,
    decided: Sequence[ReviewRow],
) -> dict[int, _Frame]:
    counts: dict[int, dict[str, int]] = defaultdict(dict)
    for (item, answer), n in answers.groupby(["item", "value"]).size().to_dict().items():
        counts[item][answer] = n
    targets: dict[str | None, list[str]] = defaultdict(list)
    for text, target in dict.fromkeys(stimuli):
        targets[text] += [target] if target else []
    decisions: dict[str, dict[str, str]] = defaultdict(dict)
    for row in decided:
        if counted_as := rules.clean(row.counted_as):
            decisions[_frame_key(row.text, rules)][rules.clean(row.answer)] = counted_as
    grouper, frames = Grouper(rules), {}
    for item, own in counts.items():
        text = texts[item]
        grouping = grouper.group(own, targets[text], decisions[_frame_key(text, rules)])
        frames[item] = _Frame(text, own, targets[text], **vars(grouping))
    return frames


def _frame_key(text: str, rules: Rules) -> str:
    """A decision holds whether or not the frame is written with its blank."""
    return squeezed(rules.clean(before_blank(text) or text))


def _review_rows(
    frames: list[_Frame], decided: Sequence[ReviewRow], rules: Rules
) -> list[ReviewRow]:
    """List the open doubts, and every decision, even one about an answer that this run lacks."""
    earlier = {(_frame_key(row.text, rules), rules.clean(row.answer)): row for row in decided}
    earlier = {key: row for key, row in earlier.items() if row.decision or row.counted_as}
    by_key = {_frame_key(frame.text, rules): frame for frame in frames}
    rows = [
        ReviewRow(frame.text, answer, frame.sizes[answer], suggestion, reason)
        for frame in frames
        for key in [_frame_key(frame.text, rules)]
        for answer, suggestion, reason in frame.doubts
        if (key, answer) not in earlier
    ]
    for (key, answer), row in earlier.items():
        frame = by_key.get(key)
        rows.append(row._replace(n=frame.moved_with(answer) if frame else 0))
    return rows


def _of_stimuli(
    frames: list[_Frame], items: pd.DataFrame, stimuli: Sequence[Asked]
) -> pd.DataFrame:
    by_text = {frame.text: frame for frame in frames}
    hits = [
        by_text[text].target_counts(target) if text in by_text and target else (np.nan, np.nan)
        for text, target in stimuli
    ]
    strict, lenient = np.array(hits, float).reshape(-1, 2).T
    own = items.drop_duplicates("text").set_index("text").reindex([each.text for each in stimuli])
    own = own.reset_index(drop=True)
    n = own.pop("n").astype(float)
    low, high = wilson_interval(strict, n)
    targets = {
        "cloze": strict / n,
        "cloze_lenient": lenient / n,
        "cloze_low": low,
        "cloze_high": high,
        # Half an answer is added to each side, so that a target which nobody gave has a value.
        "cloze_surprisal_bits": np.log2((n + 1) / (strict + 0.5)),
        "cloze_n": n,
    }
    return pd.DataFrame(targets).join(own)


def wilson_interval(hits: np.ndarray, n: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Return Wilson's 95% interval for a proportion."""
    squared = _Z_95**2
    centre = (hits + squared / 2) / (n + squared)
    half = _Z_95 * np.sqrt(hits * (n - hits) / n + squared / 4) / (n + squared)
    return (centre - half).round(12).abs(), (centre + half).round(12)


def _reliability(answers: pd.DataFrame, frames: dict[int, _Frame]) -> float | None:
    """Of each target's cloze probability; or of the commonest answer's, if there are no targets."""
    pairs = [
        (item, frame.group_of[each])
        for item, frame in frames.items()
        for each in frame.targets or [frame.members[frame.modal][0]]
    ]
    wanted = pd.DataFrame(pairs, columns=["item", "group"]).reset_index(names="pair")
    given = zip(answers["item"].tolist(), answers["value"].tolist(), strict=True)
    groups = [frames[item].group_of[answer] for item, answer in given]
    both = answers[["person", "item"]].assign(given=groups).merge(wanted, on="item")
    return split_half(both["person"], both["pair"], both["given"] == both["group"])
