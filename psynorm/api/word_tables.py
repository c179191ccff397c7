"""Read the files behind --norms and --frequency."""

from pathlib import Path

from psynorm.files import PathLike, content_hash
from psynorm.lexicon.frequency_file import FrequencyList
from psynorm.lexicon.norms import Norms
from psynorm.sheets import read_frame


def load_norms(path: PathLike) -> Norms:
    """Any table with a column of words: valence, concreteness, age of acquisition."""
    file = Path(path)
    return Norms(read_frame(file), file.name, _revision(file))


def load_frequency(path: PathLike) -> FrequencyList:
    """A SUBTLEX file as distributed, or any table of words and counts."""
    file = Path(path)
    frame = read_frame(file)
    return FrequencyList(frame, "\n".join(frame.attrs["title"]), file.name, _revision(file))


def _revision(file: Path) -> str:
    return f"sha256:{content_hash([file])[:16]}"
