"""The options that choose models, shared by the commands that load them.

Every default is None, so that an option which was not typed gives way to --config.
"""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Any], Any]


def combine(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were typed."""
    return {name: value for name, value in options.items() if value not in (None, ())}


def _repeated(name: str, metavar: str, help: str) -> Decorator:
    return click.option(name, metavar=metavar, multiple=True, help=f"{help} Repeats.")


segmenter_options = combine(
    click.option("--preset", metavar="NAME", help="chinese (default), starter or english."),
    click.option("--segmenter", metavar="NAME", help="hanlp, jieba, kiwi or whitespace."),
    click.option("--language", metavar="CODE", help="The text's language, such as zh, en or ko."),
    click.option("--hanlp-tok", metavar="NAME", help="Another HanLP tokenizer, or a folder."),
    click.option("--hanlp-pos", metavar="NAME", help="Another HanLP tagger, or a folder."),
    click.option("--user-dict", metavar="FILE", help="Words to keep whole, one a line."),
)

model_options = combine(
    segmenter_options,
    _repeated("--lm", "[LABEL=]MODEL", "A causal model: a hub NAME[@REVISION], a folder, or none."),
    _repeated("--ngram", "[LABEL=]PATH", "An ARPA file, a KenLM binary, a folder, or none."),
    _repeated("--frequency", "FILE", "Word or character counts, such as SUBTLEX-CH."),
    click.option("--device", metavar="NAME", help="auto (default), cpu, cuda or mps."),
    click.option("--dtype", metavar="NAME", help="float32 (default), or bfloat16 to save memory."),
    click.option(
        "--trust-remote-code", is_flag=True, default=None, help="Let a model run its own code."
    ),
)

measure_options = combine(
    _repeated("--masked-lm", "[LABEL=]MODEL", "A masked model, for pseudo-surprisal."),
    _repeated("--classifier", "[LABEL=]MODEL", "A sentence classifier: a folder or a hub name."),
    _repeated("--norms", "FILE", "A table of word norms to join."),
    click.option("--embeddings", metavar="FILE", help="Static word vectors, for similarity."),
    click.option(
        "--similarity", is_flag=True, default=None, help="Add similarity from hidden states."
    ),
    click.option("--predictions", metavar="K", type=int, help="Add each target's K best rivals."),
    click.option("--vectors", metavar="words|tokens", help="Save hidden states."),
    click.option("--layer", metavar="N|all", help="For --vectors; default -1, 0 is embeddings."),
    click.option("--unit", metavar="bits|nats|log10", help="Default: bits."),
    click.option("--no-bos", is_flag=True, default=None, help="Use no start token."),
)
