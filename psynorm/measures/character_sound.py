"""How each Chinese character is read in its word (--add characters)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pandas as pd

from psynorm.core.phrases import Phrase
from psynorm.lexicon.readings import Candidates, character_readings, spell
from psynorm.lexicon.syllables import tone
from psynorm.scoring.characters import CharacterMeasure
from psynorm.scoring.toolkit import Toolkit

Read = Sequence[tuple[str, Candidates]]


def _pinyin(characters: Read, toolkit: Toolkit) -> Any:
    return pd.array([spell((syllables,)) for _, syllables in characters], "str")


def _tones(characters: Read, toolkit: Toolkit) -> Any:
    return pd.array([tone(each[0]) if len(each) == 1 else None for _, each in characters], "Int64")


def _homophones(characters: Read, toolkit: Toolkit) -> Any:
    lexicon = toolkit.lexicon
    assert lexicon is not None, "Chinese always has one"
    read_as = defaultdict(set)
    for character in lexicon.families:
        for syllable in character_readings(character):
            read_as[syllable].add(character)
    counts = [
        len(read_as[syllables[0]] - {character, lexicon.spell(character)})
        if len(syllables) == 1
        else None
        for character, syllables in characters
    ]
    return pd.array(counts, "Int64")


CHARACTER_PINYIN = CharacterMeasure(
    name="pinyin",
    meaning="The character's syllable in its word, or the candidates if that is not settled",
    by_reading=True,
    rank=36,
    compute=_pinyin,
)
TONE = CharacterMeasure(
    name="tone",
    meaning="The character's tone, from 1 to 4, or 5 if neutral; empty if the reading is unsettled",
    label="{of} tone",
    label_zh="{of}声调",
    by_reading=True,
    rank=36,
    compute=_tones,
)
HOMOPHONES = CharacterMeasure(
    name="homophones",
    meaning="The lexicon's other characters that can be read with the same syllable and tone",
    label="{of} homophones",
    label_zh="{of}同音字数",
    unit="characters",
    methods=Phrase(
        "A character's homophones are the other characters of {sources} that can be read with the "
        "same syllable and tone.",
        "同音字数为{sources}中音节和声调均与该字相同的其他汉字的个数。",
    ),
    card="lexicon",
    by_reading=True,
    rank=36,
    compute=_homophones,
)
