"""The words of the design check: what each kind of problem does to a study, and how to mend it."""

from psynorm.core.problems import DesignKind, Problem, Severity

# What is found in so many items or fewer may be a slip. What more items share is said once.
FEW = 3

_EFFECT_AND_FIX = {
    DesignKind.AGAINST: (
        "The item weakens the effect.",
        "Replace its target (psynorm suggest), or leave it out (psynorm match).",
    ),
    DesignKind.MISSING_CELL: (
        "Paired tests of that condition leave the item out, and lists cannot be made.",
        "Add the sentence, or correct the item number or the condition.",
    ),
    DesignKind.CROWDED_CELL: (
        "Tests use their mean, and lists cannot be made.",
        "Correct the item number or the condition, or add the column that tells them apart to "
        "--by.",
    ),
    DesignKind.SPLIT_ITEMS: (
        "Tests would not be paired, and a list would hold every version.",
        "Give the versions one item number, in the --item column, or add --item-rows N if every N "
        "rows are an item; or, if they are meant as separate items, add --item none.",
    ),
    DesignKind.UNRELATED: (
        "Tests would pair them, and each list would hold only some of them.",
        "If each condition numbers its own sentences, add --item none. If each experiment or group "
        "of items does, name its column too, as in --item experiment,item. If some of the rows are "
        "fillers, add --fillers COL=VALUE. If they are meant as versions, add --paired.",
    ),
    DesignKind.SLIPPED_ROW: (
        "A participant could read both, and tests would pair the wrong sentences.",
        "Check whether a row is missing or a column has slipped. If not, add --paired.",
    ),
    DesignKind.LOST_CONDITION: (
        "Such rows count as fillers: tests leave them out, and lists cannot be made.",
        "Type the condition, or filler if that is what it is.",
    ),
    DesignKind.SAME_SENTENCE: (
        "The two conditions cannot differ in this item.",
        "Check for a pasted row that was never edited.",
    ),
    DesignKind.UNLIKE_OTHER_ITEMS: (
        "In this item, the conditions differ in more than the manipulation.",
        "Check for a typing slip.",
    ),
    DesignKind.OUTSIDE_TARGET: (
        "A difference between the conditions may not be the target's doing.",
        "Unless this is the manipulation, make the two the same.",
    ),
    DesignKind.SEGMENTATION: (
        "Word counts, means and frequencies differ between the conditions for the same text.",
        "Mark regions, give your own words with --spaces words, or use a --user-dict.",
    ),
    DesignKind.REPEATED_TARGET: (
        "A word that has just been read is easier, for people and for models.",
        "Unless it is counterbalanced, use another word.",
    ),
    DesignKind.FINAL_TARGET: (
        "Wrap-up effects mix with the target's, and there is no spillover region.",
        "Add a few words after it.",
    ),
    DesignKind.OUTLIER: (
        "One item can move its condition's mean.",
        "Check it for a typing slip, or replace it.",
    ),
    DesignKind.AGREEMENT: (
        "Where models disagree, the manipulation depends on the choice of model.",
        "Prefer items on which they agree, or confirm the others with a cloze test.",
    ),
}


def finding(
    kind: DesignKind, problem: str, stimulus: int | None = None, severity: Severity = "warning"
) -> Problem:
    """Make a design problem. `stimulus` is an index label of the design's rows."""
    return Problem(kind, severity, problem, *_EFFECT_AND_FIX[kind], stimulus=stimulus)


def by_design(kind: DesignKind, problem: str) -> Problem:
    """Report something that holds for most items. It is surely intended, so it is only a note."""
    return finding(kind, problem, severity="note")
