"""The one error that users see, and helpers that word it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.util import find_spec


class PsynormError(Exception):
    """Input that psynorm refuses. The message is one line: the cause, then the fix."""


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise PsynormError(f"{option} cannot be {value!r}. Use one of: {', '.join(choices)}.")


def require_keywords(given: Iterable[str], known: Collection[str], hint: str) -> None:
    """Refuse a misspelt keyword, which `**options` would let pass."""
    for name in given:
        if name not in known:
            near = get_close_matches(name, known, 1)
            fix = f"Did you mean {near[0]}?" if near else hint
            raise PsynormError(f"There is no option {name}. {fix}")


def require_extra(module: str, extra: str) -> None:
    """Refuse, with the install command, if an optional dependency is absent."""
    if find_spec(module) is None:
        raise PsynormError(
            f"This needs {module}, which is not installed. "
            f'In the psynorm folder, run: pip install ".[{extra}]"'
        )


def first_line(error: BaseException) -> str:
    """Return the first line of a library's error, shortened to fit in one of our messages."""
    lines = str(error).strip().splitlines()
    return (lines[0][:240] if lines else type(error).__name__).rstrip(". ")


@contextmanager
def explaining_os_errors(failure: str, fix: str) -> Iterator[None]:
    """Turn an `OSError` in the block into the message "FAILURE: the system's reason. FIX"."""
    try:
        yield
    except OSError as error:
        raise PsynormError(f"{failure}: {error.strerror or first_line(error)}. {fix}") from error


def unobtainable(model: str, cause: str) -> PsynormError:
    return PsynormError(
        f"Cannot get {model} ({cause}). Check its name and your connection, set HF_ENDPOINT and "
        "HANLP_URL to mirrors, or work offline with --preset starter."
    )
