"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), in bounded memory.

The n-grams are divided into parts by their second-to-last word: "a b c" goes to the part of "b".
So do its suffix "b c" and every other "a b x", which is all that its probability depends on. Each
part can therefore be counted and smoothed alone, while the others wait in memory or on disk. Only
the unigrams, the discounts and the finished back-off weights pass between parts.

`estimate` is the pipeline: `vocabulary`, then `counting`, then `smoothing`, then `arpa`.
"""
