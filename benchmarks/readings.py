"""Check the pinyin that psynorm states against the CPP set of polyphonic characters.

    python benchmarks/readings.py cpp_polyphones_dev.tsv --preset starter

docs/validation.md says where to get the file. In each of its sentences one character stands between
two ▁. The marks are taken out, so that psynorm segments the sentence as it would any other.
"""

import argparse
import csv

import pandas as pd

import psynorm
from psynorm.lexicon.syllables import plain_letters, with_tone
from psynorm.text.script import HAN


def candidates_of(data, preset):
    """For each sentence, the syllables that `words.pinyin` gives its marked character."""
    texts = data["sentence"].str.replace("▁", "")
    result = psynorm.score(
        texts.tolist(), preset=preset, lm="none", ngram="none", marks="none", target_marks="none"
    )
    words = result.words.dropna(subset="pinyin").groupby("sentence_index")
    found = []
    for number, sentence in enumerate(data["sentence"], 1):
        # Tidying may change a sentence's length, but never its hanzi: so count those.
        syllables = [
            syllable
            for word, pinyin in words.get_group(number)[["word", "pinyin"]].to_numpy()
            for syllable in _of_hanzi(word, pinyin)
        ]
        found.append(syllables[len(HAN.findall(sentence.partition("▁")[0]))].split("/"))
    return found


def _of_hanzi(word, pinyin):
    """The pinyin of T恤 is `T xù`, where only the second part belongs to a hanzi."""
    own = HAN.sub(" 一 ", word).split()
    parts = pinyin.split()
    if len(own) != len(parts):
        return [""] * len(HAN.findall(word))
    return [part for part, each in zip(parts, own, strict=True) if each == "一"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--preset", default="starter")
    parser.add_argument("--rows", choices=["all", "odd", "even"], default="all")
    parser.add_argument("--errors", action="store_true", help="List the readings stated wrongly.")
    options = parser.parse_args()
    data = pd.read_csv(options.file, sep="\t", quoting=csv.QUOTE_NONE)
    data = data.iloc[
        {"all": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}[options.rows]
    ]
    data["right"] = [with_tone(plain_letters(each[:-1]), int(each[-1])) for each in data["reading"]]
    data["ours"] = candidates_of(data, options.preset)
    stated = data["ours"].str.len() == 1
    holds = pd.Series(
        [right in ours for right, ours in data[["right", "ours"]].to_numpy()], data.index
    )
    print(f"Sentences: {len(data):,}")
    print(f"Stated alone: {stated.mean():.1%} ({stated.sum():,})")
    print(f"Right, of those stated: {holds[stated].mean():.1%}")
    print(f"Among the candidates, of the others: {holds[~stated].mean():.1%}")
    if options.errors:
        for sentence, right, ours in data[stated & ~holds][
            ["sentence", "right", "ours"]
        ].to_numpy():
            at = sentence.index("▁")
            print(sentence[max(at - 3, 0) : at + 6], right, ours[0])


if __name__ == "__main__":
    main()
