"""Checks on the sentences themselves: are the conditions of an item the minimal pairs they seem?"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
import regex

from psynorm.core.problems import DesignKind, Problem
from psynorm.core.ragged import expand, starts_of
from psynorm.core.tables import Tables
from psynorm.core.wording import some_of
from psynorm.design.findings import FEW, by_design, finding
from psynorm.design.structure import Design, around_targets, stimulus_identity
from psynorm.text.script import is_punctuation, is_unspaced, without_outer_punctuation


def text_findings(tables: Tables, design: Design) -> Iterator[Problem]:
    stimuli = design.experimental.join(stimulus_identity(tables)).dropna(subset="scored_text")
    yield from _same_sentences(stimuli, design)
    yield from _segmentation(stimuli, tables)
    if "target_start" in stimuli:
        cut = around_targets(stimuli)
        words = {text: without_outer_punctuation(text).lower() for text in cut["target"].unique()}
        stimuli = stimuli.loc[cut.index].assign(**cut, word=cut["target"].map(words))
        yield from _outside_target(stimuli, design, "before")
        yield from _outside_target(stimuli, design, "after")
        yield from _repeated_targets(stimuli)
        yield from _final_targets(stimuli)


def _same_sentences(stimuli: pd.DataFrame, design: Design) -> Iterator[Problem]:
    """Find conditions that are one sentence. If that is so in most items, it gets one note."""
    same = list(stimuli.filter(["item", "context", "scored_text", "target_start", "target_end"]))
    first = stimuli.groupby(same, dropna=False, sort=False)["condition"].transform("first")
    twins = stimuli.assign(first=first)[first != stimuli["condition"]]
    meant: dict[str, list[str]] = defaultdict(list)
    for (a, b), rows in twins.groupby(["first", "condition"], sort=False):
        if _is_majority(len(rows), design.counts[b].gt(0).sum()):
            meant[a].append(b)
    # Sorting a sheet, or a slip in one of them, changes which of these comes first in an item.
    sharing = {b: a for a, others in meant.items() for b in (a, *others)}
    for row, item, a, b in twins[["item", "first", "condition"]].itertuples():
        if sharing.get(a, a) != sharing.get(b, b):
            problem = f"Item {item} is the same sentence in {a} and {b}."
            yield finding(DesignKind.SAME_SENTENCE, problem, row)
    if meant:
        sets = [f"{', '.join([a, *others[:-1]])} and {others[-1]}" for a, others in meant.items()]
        problem = f"{sets[0]} are the same sentence in most items."
        yield by_design(
            DesignKind.SAME_SENTENCE, problem + "".join(f" So are {each}." for each in sets[1:])
        )
        yield from _odd_ones_out(stimuli.assign(set=stimuli["condition"].map(sharing)))


def _odd_ones_out(stimuli: pd.DataFrame) -> Iterator[Problem]:
    """Find items that differ within a `set` of conditions that share their sentence elsewhere.

    Where there is a target, only it is compared, as `_outside_target` compares the rest.
    """
    rows = stimuli.dropna(subset="set").drop_duplicates(["item", "condition"])
    if "target_start" in rows:
        rows = rows.assign(scored_text=around_targets(rows)["target"].reindex(rows.index))
    rows = rows.dropna(subset="scored_text")
    firsts = rows.groupby(["item", "set"])[["condition", "scored_text"]].transform("first")
    odd = rows[rows["scored_text"] != firsts["scored_text"]].drop_duplicates("item")
    for row, item, b, text in odd[["item", "condition", "scored_text"]].itertuples():
        a, usual = firsts.loc[row]
        problem = f"In item {item}, unlike most, {a} and {b} differ: {_contrast(usual, text)}."
        yield finding(DesignKind.UNLIKE_OTHER_ITEMS, problem, row)


def _outside_target(stimuli: pd.DataFrame, design: Design, side: str) -> Iterator[Problem]:
    """Find items whose conditions differ on one `side` of the target: before it, or after it.

    If two conditions differ there in most items, that is the manipulation, and gets one note.
    So does a difference that several items share to the letter, such as *a* for *an*.
    """
    codes, distinct = pd.factorize(stimuli[side])
    single = stimuli.drop_duplicates(["item", "condition"]).index
    places = pd.Series(np.arange(len(stimuli)), stimuli.index)[single]
    grid = design.by_item(places.reindex(design.rows.index))
    texts, items, rows = distinct.tolist(), stimuli["item"].tolist(), stimuli.index.tolist()
    slips: dict[str, Problem] = {}
    meant = []
    for a, b in (pair for family in design.families for pair in combinations(family, 2)):
        pairs = grid[[a, b]].dropna().to_numpy(int)
        unlike = pairs[codes[pairs[:, 0]] != codes[pairs[:, 1]]]
        if _is_majority(len(unlike), len(pairs)):
            meant.append((a, b, "most", _contrast(*(texts[codes[i]] for i in unlike[0]))))
            continue
        versions = [(texts[codes[i]], texts[codes[j]]) for i, j in unlike.tolist()]
        changes = [_change(*each) for each in versions]
        counts = Counter(changes)
        shared = [
            each for each, change in zip(versions, changes, strict=True) if counts[change] > FEW
        ]
        if shared:
            meant.append((a, b, f"{len(shared):,}", _contrast(*shared[0])))
        for (i, j), each, change in zip(unlike.tolist(), versions, changes, strict=True):
            if counts[change] <= FEW:
                problem = (
                    f"In item {items[i]}, {a} and {b} differ {side} the target: {_contrast(*each)}."
                )
                slips.setdefault(items[i], finding(DesignKind.OUTSIDE_TARGET, problem, rows[j]))
    if meant:
        a, b, how_many, contrast = meant[0]
        others = f" So do {len(meant) - 1} more pairs of conditions." if len(meant) > 1 else ""
        problem = f"{a} and {b} differ {side} the target in {how_many} items, as in {contrast}."
        yield by_design(DesignKind.OUTSIDE_TARGET, problem + others)
    yield from slips.values()


def _change(a: str, b: str) -> frozenset[str]:
    """Return what is left of two texts without the beginning and the ending that they share."""
    start = _shared_start(a, b)
    shared_end = _shared_start(a[start:][::-1], b[start:][::-1])
    return frozenset(text[start : len(text) - shared_end] for text in (a, b))


def _contrast(a: str, b: str, margin: int = 3, limit: int = 30) -> str:
    """Quote the parts of two texts that differ, as in “the old” and “a young”."""
    start = _shared_start(a, b)
    shared_end = _shared_start(a[start:][::-1], b[start:][::-1])
    if is_unspaced(a + b):
        cuts = [text[max(start - margin, 0) : len(text) - shared_end + margin] for text in (a, b)]
    else:  # whole words
        start = a.rfind(" ", 0, max(start - 1, 0)) + 1
        shared_end = len(a[len(a) - shared_end + 1 :].partition(" ")[2])
        cuts = [text[start : len(text) - shared_end] for text in (a, b)]
    return " and ".join(f"“{cut[:limit].strip()}{'…' * (len(cut) > limit)}”" for cut in cuts)


def _shared_start(a: str, b: str) -> int:
    shorter = min(len(a), len(b))
    return next((i for i in range(shorter) if a[i] != b[i]), shorter)


def _segmentation(stimuli: pd.DataFrame, tables: Tables) -> Iterator[Problem]:
    """Find text that two conditions of an item share, but that was cut into different words.

    Shared beginnings are compared first (`step` 1), and then shared endings (`step` -1). All
    the characters lie in one array, because a loop over them is too slow for a large sheet.
    """
    texts = tables.scores["scored_text"].fillna("").tolist()
    lengths = np.array([len(text) for text in texts], np.int64)
    first = starts_of(lengths)
    characters = _code_points("".join(texts))
    opens_word = _word_starts(characters, tables.scores.get("words", pd.Series(dtype="str")))

    rows = tables.sentences.index.get_indexer(stimuli.index)
    item_numbers = pd.factorize(stimuli["item"])[0]
    seen = set()
    for step, origin in ((1, first), (-1, first + lengths - 1)):
        # Once sorted, each text stands beside the one with which it shares the most.
        ranks = pd.Series([texts[row][::step] for row in rows], dtype="str").rank().to_numpy()
        order = np.lexsort([ranks, item_numbers])
        together = item_numbers[order[1:]] == item_numbers[order[:-1]]
        a, b = order[:-1][together], order[1:][together]
        # Lay out every character that each pair might share: `pair` says which pair, and `depth`
        # how far in. A character is shared if no mismatch comes before it in its pair.
        shorter = np.minimum(lengths[rows[a]], lengths[rows[b]])
        pair, depth = np.repeat(np.arange(len(a)), shorter), expand(0 * shorter, shorter)
        at_a, at_b = (origin[rows[each]][pair] + step * depth for each in (a, b))
        mismatches = np.append(0, np.cumsum(characters[at_a] != characters[at_b]))
        shared = (mismatches[1:] == mismatches[starts_of(shorter)][pair]) & (depth > 0)
        at_a, at_b = at_a + (step < 0), at_b + (step < 0)  # the later character of each two
        for k in np.flatnonzero(shared & (opens_word[at_a] != opens_word[at_b])).tolist():
            i, j = a[pair[k]], b[pair[k]]
            if item_numbers[i] in seen:
                continue
            seen.add(item_numbers[i])
            cuts = [
                _words_near(texts[row], opens_word[first[row] :], at - first[row])
                + f" in {stimuli['condition'].iat[each]}"
                for each, row, at in ((i, rows[i], at_a[k]), (j, rows[j], at_b[k]))
            ]
            problem = f"Item {stimuli['item'].iat[i]} is cut as {cuts[0]}, but as {cuts[1]}."
            yield finding(DesignKind.SEGMENTATION, problem, stimuli.index[j])


def _word_starts(characters: np.ndarray, spaced: pd.Series) -> np.ndarray:
    """Mark the characters that start a word, given the same sentences with spaces between words.

    The `words` table has the offsets too, but in a large workbook it takes seconds to read.
    """
    words = _code_points(" " + " ".join(spaced.dropna().astype("str").tolist()))
    spaces = [point for point in np.unique(words).tolist() if chr(point).isspace()]
    is_space = np.isin(words, spaces)
    follows_space = np.roll(is_space, 1)[~is_space]
    letters = np.flatnonzero(~np.isin(characters, spaces))
    starts = np.zeros(len(characters) + 1, bool)
    if len(letters) == len(follows_space):  # otherwise the user has edited or deleted our column
        starts[letters] = follows_space
    return starts


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _words_near(text: str, opens_word: np.ndarray, at: int) -> str:
    """Show the words on both sides of the offset `at`, with | if a boundary falls there."""
    edges = [*np.flatnonzero(opens_word[: len(text)]).tolist(), len(text)]
    start, end = max(e for e in edges if e < at), min(e for e in edges if e > at)
    return f"{text[start:at]}{'|' * (at in edges)}{text[at:end]}".strip()


def _repeated_targets(stimuli: pd.DataFrame) -> Iterator[Problem]:
    uses = stimuli.drop_duplicates(["word", "item"])
    shared = uses[uses.duplicated("word", keep=False)]
    repeated = shared["word"].unique().tolist()
    if _is_majority(len(shared), len(uses)) or len(repeated) > FEW:
        problem = f"{len(repeated):,} of {uses['word'].nunique():,} targets serve in more than one "
        yield by_design(DesignKind.REPEATED_TARGET, f"{problem}item: {some_of(repeated)}.")
    else:
        for word, rows in shared.groupby("word", sort=False):
            first, *later = rows["item"].tolist()
            others = f"item{'s' * (len(later) > 1)} {some_of(later)}"
            problem = f"{word} is the target of {others}, and of item {first}."
            yield finding(DesignKind.REPEATED_TARGET, problem, rows.index[1])
    pairs = zip(stimuli["word"].tolist(), stimuli["before"].tolist(), strict=True)
    primed = np.array([_occurs(word, before.lower()) for word, before in pairs], bool)
    yield from _target_findings(
        DesignKind.REPEATED_TARGET, stimuli, primed, "also occurs earlier in the text"
    )


def _occurs(word: str, text: str) -> bool:
    if not word or word not in text:
        return False
    if is_unspaced(word[0]):
        return len(word) > 1  # a lone hanzi is most often part of another word
    return word in regex.findall(r"[\w']+", text) or " " in word


def _final_targets(stimuli: pd.DataFrame) -> Iterator[Problem]:
    endings = [text for text in stimuli["after"].unique().tolist() if is_punctuation(text)]
    final = stimuli["after"].isin(endings).to_numpy()
    yield from _target_findings(DesignKind.FINAL_TARGET, stimuli, final, "ends the sentence")


def _target_findings(
    kind: DesignKind, stimuli: pd.DataFrame, found: np.ndarray, does: str
) -> Iterator[Problem]:
    """Report each item in which the target `does` something, or all at once if most items do."""
    firsts, total = stimuli[found].drop_duplicates("item"), stimuli["item"].nunique()
    if _is_majority(len(firsts), total):
        yield by_design(kind, f"The target {does} in {len(firsts)} of {total} items.")
        return
    for row, item, word in firsts[["item", "word"]].itertuples():
        yield finding(kind, f"In item {item}, the target {word} {does}.", row)


def _is_majority(count: int, total: int) -> bool:
    return 2 * count > total
