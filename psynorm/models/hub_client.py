"""How psynorm uses the Hugging Face hub's client, for models and data sets alike."""

import errno
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from psynorm.core.errors import PsynormError, first_line, unobtainable

_HUB = "https://huggingface.co"
# An interrupted download resumes after its last whole block, and the client's are 10 MB.
_BLOCK_BYTES = 1 << 18
_DISK_ERRORS = (errno.ENOSPC, errno.EACCES, errno.EROFS, errno.ENOTDIR)


@contextmanager
def using_hub(name: str, kind: Literal["model", "dataset"] = "model") -> Iterator[None]:
    """Wrap calls to `huggingface_hub` about the repository `name`.

    Inside the block, every file comes from the mirror that HF_ENDPOINT names, and a failure
    becomes one line that says what to do.
    """
    from unittest.mock import patch  # slow to import

    from huggingface_hub import constants

    # The client's Xet transfers go to the hub's own servers even when a mirror is set.
    without_xet = constants.HF_HUB_DISABLE_XET or constants.ENDPOINT != _HUB
    settings = patch.multiple(
        constants, HF_HUB_DISABLE_XET=without_xet, DOWNLOAD_CHUNK_SIZE=_BLOCK_BYTES
    )
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)  # it logs two lines for each retry
    try:
        with settings, warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*symlinks")  # on Windows, where copies serve too
            yield
    except PsynormError:
        raise
    except Exception as error:
        raise _explained(error, name, kind) from error
    finally:
        logger.setLevel(level)


def http_status(error: BaseException) -> int | None:
    """Return the HTTP status behind one of the client's errors, or None if nothing answered."""
    for each in (error, error.__cause__):
        if (response := getattr(each, "response", None)) is not None:
            return response.status_code
    return None


def _explained(error: Exception, name: str, kind: str) -> PsynormError:
    from huggingface_hub import constants, errors

    what = f"the model {name}" if kind == "model" else f"the data set {name}"
    page = f"{_HUB}/{'' if kind == 'model' else 'datasets/'}{name}"
    access = f"accept its licence at {page}, and set HF_TOKEN to a token from that account"
    status = http_status(error)
    if isinstance(error, errors.GatedRepoError):
        return PsynormError(f"Cannot get {what}, which is gated. To use it, {access}.")
    if isinstance(error, errors.RevisionNotFoundError):
        return PsynormError(
            f"Cannot get {what}: it has no such revision. Give a commit, tag or branch from {page}."
        )
    if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
        return PsynormError(
            f"Cannot save {what} in {constants.HF_HUB_CACHE}: {error.strerror}. "
            "Set HF_HOME to a folder that has room, and that you can write to."
        )
    cause = f"{constants.ENDPOINT} answered {status}" if status else first_line(error)
    if status in (401, 403):
        cause += f"; if it is private or gated, {access}"
    if kind == "model":
        return unobtainable(what, cause)
    return PsynormError(
        f"Cannot get {what} ({cause}). Check your connection, or set HF_ENDPOINT to a mirror."
    )
