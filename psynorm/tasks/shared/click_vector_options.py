"""The choice of one source of word vectors, shared by `similar` and `train-classifier`."""

import click

from psynorm.tasks.shared.click_model_options import combine

vector_options = combine(
    click.option(
        "--embeddings", metavar="FILE", help="Static vectors: a file, folder or HanLP name."
    ),
    click.option("--lm", metavar="MODEL", help="Or the hidden states of a causal model."),
    click.option("--masked-lm", metavar="MODEL", help="Or those of a masked model."),
    click.option("--device", metavar="NAME", help="auto (default), cpu, cuda or mps."),
)
