"""Tell a survey's items from its background questions by their form and place, in any language.

Items are written alike, and stand together. Questions about the participant come before or after
them, and are written in another way: as a question, as a field to fill in, or as a short label.
"""

from collections import Counter
from collections.abc import Sequence
from statistics import median

import regex

from psynorm.human.matching import before_blank
from psynorm.human.wording import Wording
from psynorm.text.script import UNSPACED

_WORD = regex.compile(rf"(?V1)[{UNSPACED}]{{1,2}}|[\w'’--[{UNSPACED}_]]+")
_ENDINGS = {"question": "?？", "field": ":：", "sentence": ".。!！"}
_LONGEST_LABEL = 2  # words, or pairs of Chinese characters
_FEWEST_IN_A_BLOCK = 8


def odd_ones_out(wordings: Sequence[Wording], files: Sequence[str]) -> list[bool]:
    """Find the questions outside the run of items that have a form which no item has.

    The questions are in the survey's order, and `files` says which export each came from.
    """
    if not wordings:
        return []
    lengths = [len(_WORD.findall(each.text)) for each in wordings]
    label_length = _LONGEST_LABEL if median(lengths) >= 3 * _LONGEST_LABEL else 1
    forms = [_form(each, n <= label_length) for each, n in zip(wordings, lengths, strict=True)]
    words: Counter[str] = Counter()
    for form, length in zip(forms, lengths, strict=True):
        words[form] += length
    [(usual, _)] = words.most_common(1)
    runs: dict[str, list[int]] = {}
    for at, form in enumerate(forms):
        if form == usual:
            runs.setdefault(files[at], []).append(at)
    of_items = {form for run in runs.values() for form in forms[run[0] : run[-1] + 1]}
    # A survey may also have a block of statements, and then a block of questions.
    block = max(_FEWEST_IN_A_BLOCK, len(forms) / 4)
    of_items |= {form for form, count in Counter(forms).items() if count >= block}
    return [form not in of_items for form in forms]


def _form(wording: Wording, is_short: bool) -> str:
    if wording.had_instruction:
        return "instructed"
    text = before_blank(wording.text) if wording.has_blank else wording.text
    last = text.rstrip("\"'”’」』»*) ）")[-1:]
    ending = next((name for name, marks in _ENDINGS.items() if last and last in marks), "open")
    if ending == "open" and is_short:
        return "label"
    return "blank" if wording.has_blank and ending in ("open", "sentence") else ending
