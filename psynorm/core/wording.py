"""Counts and lists, as notes and errors word them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 item" or "1,200 items"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 10, between: str = ", ") -> str:
    """List the first names, and count the rest.

    >>> some_of(["a", "b", "c", "d"], most=2)
    'a, b and 2 more'
    """
    more = len(names) - most
    gap = " " if between == ", " else between  # "a, b and 2 more", but "a; b; and 2 more"
    return between.join(names[:most]) + (f"{gap}and {more:,} more" if more > 0 else "")
