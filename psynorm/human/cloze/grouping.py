"""Put the answers to one frame into groups, and list the answers that may belong to another."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from psynorm.human.cloze.rules import Rules, squeezed
from psynorm.text.languages import CHINESE, ENGLISH, Language

_MOST_RIVALS = 50  # an answer is compared with this many of the frame's commonest


class DoubtfulAnswer(NamedTuple):
    answer: str
    suggestion: str  # the group that it may belong to
    reason: str


@dataclass
class Grouping:
    """The groups of one frame. A group is named by its target, or else by its commonest form."""

    group_of: dict[str, str]  # by cleaned answer; the targets are included
    doubts: list[DoubtfulAnswer]
    undecided: dict[str, str]  # as `group_of`, before the user's merges


def rules_for(language: Language) -> Rules:
    from psynorm.human.cloze.chinese import ChineseRules
    from psynorm.human.cloze.english import EnglishRules

    return {CHINESE: ChineseRules, ENGLISH: EnglishRules}.get(language, Rules)(language)


class Grouper:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        # The same answers come up in frame after frame.
        self._core = cache(rules.core)
        self._stem = cache(lambda answer: squeezed(rules.stem(self._core(answer))))

    def group(
        self, counts: Mapping[str, int], targets: Sequence[str], decisions: Mapping[str, str]
    ) -> Grouping:
        """Group cleaned answers. `decisions` maps an answer to the one that the user counts it as.

        An answer that is mapped to itself stays apart from the others.
        """
        answers = sorted(counts, key=lambda answer: (-counts[answer], answer))
        kept_apart = [answer for answer in answers if decisions.get(answer) == answer]
        group_of = self._by_rule(answers, counts, targets)
        for answer in kept_apart:
            group_of[answer] = answer
        doubts = [
            doubt
            for doubt in self._doubts(group_of, counts, targets)
            if doubt.answer not in decisions and decisions.get(doubt.suggestion) != doubt.answer
        ]
        return Grouping(_decided(group_of, decisions), doubts, group_of)

    def _by_rule(
        self, answers: list[str], counts: Mapping[str, int], targets: Sequence[str]
    ) -> dict[str, str]:
        cores = {answer: self._core(answer) for answer in [*targets, *answers]}
        rivals = dict.fromkeys(list(cores.values())[:_MOST_RIVALS], 0)
        for answer in answers:
            if cores[answer] in rivals:
                rivals[cores[answer]] += counts[answer]
        for answer in answers:
            cores[answer] = self._meant(answer, targets, rivals)
        core_counts: Counter[str] = Counter()
        for answer in answers:
            core_counts[cores[answer]] += counts[answer]
        names: dict[str, str] = {}
        for name in [*targets, *(core for core, _ in core_counts.most_common())]:
            names.setdefault(self._stem(name), name)
        # Two targets that the rules would merge, such as key and keys, are what the study is about.
        for_targets = {squeezed(self._core(target)): target for target in targets}
        for_targets |= {squeezed(target): target for target in targets}
        return {
            answer: for_targets.get(squeezed(answer))
            or for_targets.get(squeezed(core))
            or names[self._stem(core)]
            for answer, core in cores.items()
        }

    def _meant(self, answer: str, targets: Sequence[str], rivals: Mapping[str, int]) -> str:
        """Return the answer without its small words, its typing slips or its continuation."""
        for target in sorted(targets, key=len, reverse=True):
            if answer == target or self.rules.continues(answer, target):
                return target
        core = self._core(answer)
        while meant := self.rules.same_as(core, rivals):  # each step is shorter, or commoner
            core = meant
        return core

    def _doubts(
        self, group_of: dict[str, str], counts: Mapping[str, int], targets: Sequence[str]
    ) -> list[DoubtfulAnswer]:
        """Compare each group with the targets, and with the groups that are commoner than it."""
        sizes: Counter[str] = Counter()
        for answer, count in counts.items():
            sizes[group_of[answer]] += count
        commoner, doubts = list(targets), []
        for group in sorted(sizes, key=lambda group: (-sizes[group], -len(group), group)):
            if group in targets:
                continue
            if found := self.rules.doubt(group, commoner):
                doubts.append(DoubtfulAnswer(group, *found))
            if len(commoner) < _MOST_RIVALS:
                commoner.append(group)
        return doubts


def _decided(group_of: dict[str, str], decisions: Mapping[str, str]) -> dict[str, str]:
    """Apply the user's decisions. If A counts as B, and B as C, then A counts as C."""

    def final(answer: str) -> str:
        path = [answer]
        while True:
            last = path[-1]
            following = decisions.get(last) or group_of.get(last, last)
            if following in path:  # the end, or a circle of decisions
                return min(path[path.index(following) :])
            path.append(following)

    return {answer: final(answer) for answer in group_of} if decisions else group_of
