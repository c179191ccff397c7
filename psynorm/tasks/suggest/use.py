"""Read --use, which gives either a word or the rank of a suggestion."""

from psynorm.core.errors import PsynormError
from psynorm.tasks.suggest.item import Item
from psynorm.tasks.suggest.search import Slot
from psynorm.text.languages import fold
from psynorm.text.script import without_outer_punctuation
from psynorm.text.typography import tidy


def is_rank(use: str | int) -> bool:
    return str(use).isdecimal()


def word_of_rank(rank: int, found: list[str]) -> str:
    if not 1 <= rank <= len(found):
        raise PsynormError(
            f"--use {rank}: there are {len(found)} suggestions. Give a rank or a word."
        )
    return found[rank - 1]


def typed_word(use: str, slot: Slot) -> str:
    word = without_outer_punctuation(tidy(use).text)
    if not any(map(str.isalnum, word)) or fold(word) == fold(slot.word):
        raise PsynormError(f"--use cannot be {use!r}. Give a new word, or a suggestion's rank.")
    return word


def require_usable(use: str | int, item: Item, slots: list[Slot], name: str | int) -> None:
    """Refuse a --use that could replace several targets, or would make two conditions the same."""
    if len(slots) > 1:
        raise PsynormError(
            f"Item {name} has the targets {', '.join(slot.word for slot in slots)}. "
            "Say which one --use replaces, with --condition."
        )
    if not is_rank(use):
        item.require_distinct(slots[0], typed_word(str(use), slots[0]))
