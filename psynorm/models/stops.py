"""Find the full stops in a run of tokens: a model may expect its text to end after one."""

from collections.abc import Callable

import numpy as np
import regex

_CLOSER = r"""[\p{Pe}\p{Pf}"']"""
_ENDS_WITH_STOP = regex.compile(rf"[。！？.!?…]{_CLOSER}*$")
_ONLY_CLOSERS = regex.compile(rf"{_CLOSER}+")


def closes_sentence(
    tokens: np.ndarray, firsts: np.ndarray, spell: Callable[[int], str]
) -> np.ndarray:
    """Return True for each token that is a stop, or a closing quote or bracket after one.

    `tokens` are the ids of texts laid end to end, and `firsts` are the places where they begin.
    """
    distinct, which = np.unique(tokens, return_inverse=True)
    texts = list(map(spell, distinct.tolist()))
    is_stop = np.array([bool(_ENDS_WITH_STOP.search(text)) for text in texts], bool)[which]
    is_closer = np.array([bool(_ONLY_CLOSERS.fullmatch(text)) for text in texts], bool)[which]
    is_closer[firsts] = False
    before_closers = np.where(is_closer, 0, np.arange(len(tokens)))
    return is_stop[np.maximum.accumulate(before_closers)]
