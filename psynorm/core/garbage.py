"""Keep Python's garbage collector out of work that makes many small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting_garbage() -> Iterator[None]:
    """Put off the search for reference cycles until the block, or decorated function, ends.

    Making many small objects prompts Python to search all that are alive. With torch and
    transformers imported, one such search takes longer than reading thousands of sentences.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
