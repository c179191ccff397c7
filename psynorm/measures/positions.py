"""Descriptions of the columns that say what each row is. `scoring/tabulate.py` makes them."""

from psynorm.scoring.measure import Measure


def _described(name: str, tables: str, meaning: str, unit: str = "") -> Measure:
    return Measure(name=name, meaning=meaning, fills=tuple(tables.split()), unit=unit, rank=0)


_ALL = "sentences words characters regions tokens"
ROW = _described("row", _ALL, "The row's number in your sheet; from 1 for a DataFrame or a list")
KEY = _described("sentence_index", _ALL, "The stimulus's number, from 1. It joins the tables")
SCORED_TEXT = _described("scored_text", "sentences", "The text, tidied, without marks or context")
TYPED_TEXT = _described(
    "typed_text",
    "sentences regions",
    "The text as typed, without marks; present only if tidying changed some row",
)
WORDS = _described("words", "sentences", "The words, with spaces between them")
WORD_INDEX = _described(
    "word_index", "words characters", "The word's number in its sentence, from 1"
)
WORD = _described("word", "words characters", "The word as it stands in scored_text")
CHAR_INDEX = _described("char_index", "characters", "The character's number in its word, from 1")
CHAR = _described("char", "characters", "The character, as it stands in scored_text")
MODEL = _described("model", "tokens", "The model's label")
TOKEN = _described("token", "tokens", "The text that the token covers. The end token comes last")
START = _described(
    "start",
    "words characters tokens target",
    "Where it starts in scored_text, from 0",
    "characters",
)
END = _described(
    "end", "words tokens target", "Where it ends: the first character past it", "characters"
)
POS = _described("pos", "sentences words target", "Part of speech, in the segmenter's tag set")
REGION = _described("region", "words regions", "The region's column name, or its number from 1")
TEXT = _described("text", "regions target pre1 spill1 spill2", "Its text")
TARGET_OFFSET = _described(
    "target_offset",
    "words characters",
    "0 in the target, -1 just before it, 1 just after it",
    "words",
)
IS_PUNCT = _described("is_punct", "words", "Whether it has no letter, hanzi or digit")
ITEM_VERSION = _described(
    "item_version", "sentences", "With --item-rows: its item and version as first counted, as in 3b"
)
