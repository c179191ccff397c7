"""What the design check can find, what each finding does to a study, and what to do about it."""

from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple


class Check(NamedTuple):
    name: str
    severity: Literal["warning", "note"]
    effect: str
    fix: str


class Finding(NamedTuple):
    check: Check
    row: Hashable | None  # an index label of the table, or None for the design as a whole
    problem: str


Findings = Iterator[Finding]

AGAINST = Check(
    "against the manipulation",
    "warning",
    "The item weakens the effect.",
    "Replace its target (psynorm suggest), or leave it out (psynorm match).",
)
MISSING_CELL = Check(
    "missing cell",
    "warning",
    "Paired tests of that condition leave the item out, and lists cannot be made.",
    "Add the sentence, or correct the item number or the condition.",
)
CROWDED_CELL = Check(
    "several stimuli in a cell",
    "warning",
    "Tests use their mean, and lists cannot be made.",
    "Correct the item number or the condition, or add the column that tells them apart to --by.",
)
SPLIT_ITEMS = Check(
    "versions numbered apart",
    "warning",
    "Tests would not be paired, and a list would hold every version.",
    "Give the versions one item number, in the --item column, or add --item-rows N if every N rows "
    "are an item; or, if they are meant as separate items, add --item none.",
)
UNRELATED = Check(
    "unrelated sentences",
    "warning",
    "Tests would pair them, and each list would hold only some of them.",
    "If each condition numbers its own sentences, add --item none. If each experiment does, name "
    "both columns, as in --item experiment,item. If they are meant as versions, add --paired.",
)
LOST_CONDITION = Check(
    "no condition",
    "warning",
    "Such rows count as fillers: tests leave them out, and lists cannot be made.",
    "Type the condition, or filler if that is what it is.",
)
SAME_SENTENCE = Check(
    "same sentence",
    "warning",
    "The two conditions cannot differ in this item.",
    "Check for a pasted row that was never edited.",
)
OUTSIDE_TARGET = Check(
    "differs outside the target",
    "warning",
    "A difference between the conditions may not be the target's doing.",
    "Unless this is the manipulation, make the two the same.",
)
SEGMENTATION = Check(
    "segmentation differs",
    "warning",
    "Word counts, means and frequencies differ between the conditions for the same text.",
    "Mark regions, give your own words with --spaces words, or use a --user-dict.",
)
REPEATED_TARGET = Check(
    "repeated target",
    "warning",
    "A word that has just been read is easier, for people and for models.",
    "Unless it is counterbalanced, use another word.",
)
FINAL_TARGET = Check(
    "sentence-final target",
    "warning",
    "Wrap-up effects mix with the target's, and there is no spillover region.",
    "Add a few words after it.",
)
OUTLIER = Check(
    "outlier",
    "note",
    "One item can move its condition's mean.",
    "Check it for a typing slip, or replace it.",
)
AGREEMENT = Check(
    "model agreement",
    "note",
    "Where models disagree, the manipulation depends on the choice of model.",
    "Prefer items on which they agree, or confirm the others with a cloze test.",
)


def by_design(check: Check, problem: str) -> Finding:
    """What holds for most items is surely meant, so it is said once, as a note."""
    return Finding(check._replace(severity="note"), None, problem)
