"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), in bounded memory.

The n-grams are divided into parts by their last word but one. An n-gram shares that word with its
suffix, and with every n-gram that has the same context. So a part can be counted, normalised and
interpolated alone, on its own core, while the others wait in memory or on disk. Only the unigrams,
the discounts and the finished back-off weights pass between parts.

`estimate` is the pipeline: `vocabulary`, then `counting`, then `smoothing`, then `arpa`.
"""
