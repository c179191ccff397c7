"""How well cosines agree with people's similarity ratings, and tell related words in a sentence.

    python benchmarks/word_similarity.py wordsim-297.txt --embeddings wiki_vectors
    python benchmarks/word_similarity.py wordsim-297.txt --lm starter_gpt2
    python benchmarks/word_similarity.py wordsim353.tsv --lm openai-community/gpt2 --language en

The ratings are `word, word, rating`, with tabs. wordsim-297 is data/297.txt of
github.com/Leonard-Xu/CWE; wordsim353.tsv comes with gensim. related_words.tsv is model-written.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu, spearmanr

from psynorm.lexicon.embeddings import load_embeddings
from psynorm.models.causal import load_causal
from psynorm.models.presets import ModelOptions
from psynorm.models.protocol import Passage, Request
from psynorm.models.standardise import standardiser, vectors_alone
from psynorm.scoring.similarity import content_words, context_similarity, cosine
from psynorm.text.languages import CHINESE, ENGLISH, Language, language_for
from psynorm.text.segmenters import SegmenterSpec, load_segmenter
from psynorm.text.spans import Span

FRAMES = Path(__file__).with_name("related_words.tsv")
SHIFTS = (0, 1, 7, 13)  # a frame ends in its own word, then in those of three other frames

WordVectors = Callable[[list[str], list[list[Span]]], np.ndarray]


def against_ratings(path: str, look_up: Callable[[list[str]], np.ndarray]) -> str:
    pairs = pd.read_csv(path, sep="\t", header=None, comment="#", keep_default_na=False)
    cosines = cosine(*(look_up(pairs[side].str.strip().tolist()) for side in (0, 1)))
    known = ~np.isnan(cosines)
    rho = spearmanr(cosines[known], pairs[2][known]).statistic
    return f"Spearman {rho:.3f} on {known.sum()} of {len(pairs)} pairs"


def in_context(language: Language, word_vectors: WordVectors) -> str:
    items = pd.read_csv(FRAMES, sep="\t").loc[lambda table: table["language"] == language.code]
    name, gap = language.default_segmenter, " " if language.spaced else ""
    frames = items["frame"].tolist() * len(SHIFTS)
    endings = np.concatenate([np.roll(items["word"], -shift) for shift in SHIFTS])
    texts = [frame + gap + ending for frame, ending in zip(frames, endings, strict=True)]
    spans = [
        [*cut, (len(frame + gap), len(text))]
        for cut, frame, text in zip(
            load_segmenter(SegmenterSpec(name)).cut(frames), frames, texts, strict=True
        )
    ]
    words = [text[a:b] for text, each in zip(texts, spans, strict=True) for a, b in each]
    sizes = [len(each) for each in spans]
    content = content_words(words, [None] * len(words), language, function_tags="")
    sentence = np.repeat(np.arange(len(texts)), sizes)
    last = context_similarity(word_vectors(texts, spans), sentence, content)[np.cumsum(sizes) - 1]
    related, unrelated = (part[~np.isnan(part)] for part in np.split(last, [len(items)]))
    auc = mannwhitneyu(related, unrelated).statistic / len(related) / len(unrelated)
    return (
        f"related {related.mean():.2f}, unrelated {unrelated.mean():.2f}, AUC {auc:.2f} "
        f"({len(related)} of {len(items)} words)"
    )


def hidden_states(model: Any, layer: int, transform: Callable) -> WordVectors:
    def word_vectors(texts: list[str], spans: list[list[Span]]) -> np.ndarray:
        request = Request(layers=[layer], vectors_only=True)
        tokens = model.score([Passage(text) for text in texts], request)
        means = [
            tokens.vectors[(tokens.passage == i) & (tokens.start < b) & (tokens.end > a), 0].mean(0)
            for i, each in enumerate(spans)
            for a, b in each
        ]
        return transform(np.array(means))

    return word_vectors


def measure_static(source: str, ratings: str, language: Language) -> None:
    look_up = load_embeddings(source).look_up

    def word_vectors(texts: list[str], spans: list[list[Span]]) -> np.ndarray:
        return look_up([t[a:b] for t, each in zip(texts, spans, strict=True) for a, b in each])

    print(f"{against_ratings(ratings, look_up)}; {in_context(language, word_vectors)}")


def measure_model(model: Any, ratings: str, language: Language) -> None:
    raw = hidden_states(model, model.n_layers, lambda vectors: vectors)
    alone = against_ratings(ratings, lambda words: raw(words, [[(0, len(w))] for w in words]))
    print(f"Last layer, raw: {alone}; {in_context(language, raw)}")
    standardise = standardiser(model, language)
    alone = against_ratings(ratings, lambda words: vectors_alone(model, words, language))
    within = in_context(language, hidden_states(model, standardise.layer, standardise))
    print(f"Layer {standardise.layer} of {model.n_layers}, standardised: {alone}; {within}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ratings")
    parser.add_argument("--language", type=language_for, choices=(CHINESE, ENGLISH), default="zh")
    source = parser.add_mutually_exclusive_group(required=True)
    for option in ("--embeddings", "--lm", "--masked-lm"):
        source.add_argument(option)
    given = parser.parse_args()
    if given.embeddings:
        measure_static(given.embeddings, given.ratings, given.language)
    elif given.lm:
        model = load_causal(ModelOptions(lm=given.lm).sources("lm")["lm"])
        measure_model(model, given.ratings, given.language)
    else:
        from psynorm.models.masked import MaskedModel

        measure_model(MaskedModel(given.masked_lm), given.ratings, given.language)


if __name__ == "__main__":
    main()
