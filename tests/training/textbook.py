"""Modified Kneser-Ney straight from Chen and Goodman (1998), with dictionaries and no tricks."""

from collections import Counter, defaultdict
from math import log10


def estimate(sentences, prune):
    """n-gram -> (log10 probability, log10 back-off), pruned as KenLM prunes."""
    order = len(prune)
    raw = Counter()
    for sentence in sentences:
        padded = ("<s>", *sentence, "</s>")
        for n in range(1, order + 1):
            raw.update(padded[i : i + n] for i in range(len(padded) - n + 1))
    del raw["<s>",]
    followed = Counter(gram[1:] for gram in raw)
    count = {g: raw[g] if len(g) == order or g[0] == "<s>" else followed[g] for g in raw}
    kept = {g for g in raw if raw[g] > prune[len(g) - 1] or g == ("</s>",)}

    probability, backoff = {(): 1 / (sum(len(g) == 1 for g in kept) + 1)}, {}
    for n in range(1, order + 1):
        grams = [g for g in raw if len(g) == n]
        discount = _discounts(Counter(count[g] for g in grams))
        freed = {g: discount[min(count[g], 3) - 1] if g in kept else count[g] for g in grams}
        successors = defaultdict(list)
        for gram in grams:
            successors[gram[:-1]].append(gram)
        for context, seen in successors.items():
            total = sum(count[g] for g in seen)
            backoff[context] = sum(freed[g] for g in seen) / total
            for g in kept.intersection(seen):
                own = (count[g] - freed[g]) / total
                probability[g] = own + backoff[context] * probability[g[1:]]
    probability["<unk>",] = backoff[()] * probability.pop(())
    probability["<s>",] = 1
    return {g: (log10(p), log10(backoff.get(g, 1))) for g, p in probability.items()}


def _discounts(n):
    if n[1] and n[2] and n[3]:
        y = n[1] / (n[1] + 2 * n[2])
        found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(found) > 1e-9:
            return found
    return [0.5, 1.0, 1.5]


def read_arpa(path):
    """The same from a file, whose header must count its lines rightly."""
    lines = path.read_bytes().decode().split("\n")
    rows = [(*line.split("\t"), 0)[:3] for line in lines if "\t" in line]
    model = {tuple(words.split(" ")): (float(p), float(b)) for p, words, b in rows}
    announced = [int(line.split("=")[1]) for line in lines if line.startswith("ngram ")]
    lengths = Counter(map(len, model))
    assert announced == [lengths[n + 1] for n in range(len(announced))]
    assert len(model) == len(rows)
    return model
