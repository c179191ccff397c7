"""A real spaCy pipeline, small enough to be fitted in a second or two on a few sentences."""

# Each token is text/tag/lemma/head/relation. A head is a token's index, and a root is its own head.
TREES = {
    "The dog didn't chase cats.": "The/DET/the/1/det dog/NOUN/dog/4/nsubj did/AUX/do/4/aux "
    "n't/PART/not/4/neg chase/VERB/chase/4/ROOT cats/NOUN/cat/4/dobj ./PUNCT/./4/punct",
    "Sadly, a well-known man left.": "Sadly/ADV/sadly/7/advmod ,/PUNCT/,/7/punct a/DET/a/6/det "
    "well/ADV/well/5/advmod -/PUNCT/-/5/punct known/VERB/know/6/amod man/NOUN/man/7/nsubj "
    "left/VERB/leave/7/ROOT ./PUNCT/./7/punct",
    "The cats left.": "The/DET/the/1/det cats/NOUN/cat/2/nsubj left/VERB/leave/2/ROOT "
    "./PUNCT/./2/punct",
    "dogs": "dogs/NOUN/dog/0/ROOT",
    "cats": "cats/NOUN/cat/0/ROOT",
    "left": "left/VERB/leave/0/ROOT",
}


def fit_spacy(folder):
    import spacy
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("morphologizer")
    pipeline.add_pipe("trainable_lemmatizer", config={"min_tree_freq": 1})
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    examples = []
    for text, tree in TREES.items():
        words, tags, lemmas, heads, labels = zip(*(t.split("/") for t in tree.split()), strict=True)
        gold = {"words": words, "pos": tags, "lemmas": lemmas, "deps": labels}
        gold = {name: list(values) for name, values in gold.items()}
        gold["heads"] = list(map(int, heads))
        examples.append(Example.from_dict(pipeline.make_doc(text), gold))
    optimizer = pipeline.initialize(lambda: examples)
    for _ in range(40):
        pipeline.update(examples, sgd=optimizer)
    pipeline.to_disk(folder)
    return str(folder)
