"""Rebuild the bundled n-grams with `psynorm train-ngram`, and compare them with those in place.

    python lm_models/recipes/train_ngrams.py wikipedia-train.txt.xz OUT

The sample is in simplified characters, one paragraph a line. OUT gets `wiki_words` and
`wiki_chars`, compressed as they are bundled.
"""

import argparse
import lzma
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import psynorm
from psynorm.core.files import BUNDLED

MODELS = {"wiki_words": ("word", "word", [1, 1, 2]), "wiki_chars": ("char", "character", [0, 1, 1])}
TOLERANCE = 1e-4


def write_sample(source: Path, path: Path) -> None:
    """The bundled models saw the sample with no spaces: "Windows XP" is one word to them."""
    lines = lzma.decompress(source.read_bytes()).decode().lower().split("\n")
    text = "\n".join("".join(line.split()) for line in lines)
    # Their jieba did not read the few 於 left in the sample as 于, so it joined them to no word.
    path.write_text(re.sub("於(?![期菟])", " 於 ", text), "utf-8")


def build(sample: Path, folder: Path) -> None:
    tokens, unit, prune = MODELS[folder.name]
    manifest = psynorm.train_ngram(
        sample,
        folder,
        tokens=tokens,
        prune=prune,
        segmenter="jieba",
        script="keep",
        keep_typography=True,
    ).manifest
    replace(
        manifest,
        name=f"Chinese Wikipedia sample, {unit} trigram",
        # The sample was converted before we read it, so stimuli must be converted too.
        preparation=replace(manifest.preparation, script="simplified"),
        licence="CC BY-SA 4.0",
        citation="Chinese Wikipedia contributors",
    ).write(folder)
    for path in (folder / "model.arpa", folder / "counts.tsv"):
        path.with_name(f"{path.name}.xz").write_bytes(lzma.compress(path.read_bytes()))
        path.unlink()


def read_lines(path: Path) -> list[list[str]]:
    lines = lzma.decompress(path.read_bytes()).decode().split("\n")
    return [line.split("\t") for line in lines if "\t" in line]


def is_same(built: Path, bundled: Path) -> bool:
    counts = [dict(read_lines(folder / "counts.tsv.xz")) for folder in (built, bundled)]
    new, old = (
        {
            ngram: (float(probability), *map(float, backoff))
            for probability, ngram, *backoff in read_lines(folder / "model.arpa.xz")
        }
        for folder in (built, bundled)
    )
    difference = max(
        abs(a - b)
        for ngram in new.keys() & old
        for a, b in zip(new[ngram], old[ngram], strict=True)
    )
    unshared = len(new.keys() ^ old)
    print(
        f"{built.name}: {len(new):,} n-grams, {unshared} not shared; largest difference "
        f"{difference:.1e}; {'the same' if counts[0] == counts[1] else 'other'} counts"
    )
    return counts[0] == counts[1] and not unshared and difference < TOLERANCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sample = Path(scratch) / args.sample.stem
        write_sample(args.sample, sample)
        for name in MODELS:
            build(sample, args.out / name)
    same = [is_same(args.out / name, BUNDLED / name) for name in MODELS]
    if not all(same):
        sys.exit("The models differ from the bundled ones.")


if __name__ == "__main__":
    main()
