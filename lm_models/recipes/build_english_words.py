"""Build psynorm/lexicon/data/english_words.txt.xz: everyday English words, without names.

apt-get install wamerican-small
python lm_models/recipes/build_english_words.py /usr/share/dict/american-english-small
"""

import lzma
import re
import sys
from pathlib import Path

import wordfreq

OUTPUT = Path(__file__).parents[2] / "psynorm" / "lexicon" / "data" / "english_words.txt.xz"
# Abbreviations, slang, interjections and Roman numerals: a reader may not take them for words.
NOT_WORDS = re.compile(
    r"[^aeiouy]+|[ivx]+|ad|ah|ay|eh|em|ha|ho|id|ma|mu|oh|pa|pi|re|(gon|wan)na|gotta"
)
CHANGED_BY_EXCEL = {"true", "false"}  # it saves them in capitals


def main(scowl):
    known = wordfreq.get_frequency_dict("en")
    entries = scowl.read_text("utf-8").split()
    words = [w for w in entries if re.fullmatch("[a-z]{2,}", w) and not NOT_WORDS.fullmatch(w)]
    kept = (known.keys() & words) - CHANGED_BY_EXCEL
    OUTPUT.write_bytes(lzma.compress("\n".join(sorted(kept)).encode()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
