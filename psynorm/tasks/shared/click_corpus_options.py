"""The arguments that `prepare-corpus` and `train-ngram` share."""

from collections.abc import Callable
from typing import Any

import click

articles_option = click.option(
    "--articles", type=int, metavar="N", help="Take only the first N articles of wikipedia:CODE."
)
_OPTIONS = (
    click.argument("corpus", nargs=-1, required=True),
    click.option("-o", "--output", required=True, metavar="DIR", help="The folder to write."),
    articles_option,
    click.option("--tokens", metavar="word|char", help="The unit of the model.  [default: word]"),
    click.option(
        "--segmenter",
        metavar="NAME",
        help="hanlp, jieba, kiwi or whitespace. Use the one that cuts your stimuli.  "
        "[default: hanlp; for wikipedia:CODE, jieba or whitespace]",
    ),
    click.option("--hanlp-tok", metavar="NAME|DIR", help="Another HanLP tokenizer."),
    click.option("--user-dict", metavar="FILE", help="Words to keep whole, one a line."),
    click.option(
        "--script",
        metavar="NAME",
        help="Write Chinese as simplified or traditional, or keep it.  [default: simplified]",
    ),
    click.option("--keep-case", is_flag=True, help="Do not change capitals to lower case."),
    click.option(
        "--keep-typography",
        is_flag=True,
        help="Do not mend spaces and punctuation as in stimuli, nor remove HTML tags.",
    ),
    click.option(
        "--field",
        default="text",
        show_default=True,
        metavar="NAME",
        help="The JSON field or Parquet column that holds the text.",
    ),
    click.option("--encoding", metavar="NAME", help="The corpus's encoding.  [default: detected]"),
    click.option(
        "--workers", type=int, metavar="N", help="Processes that segment.  [default: every core]"
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Segment on this Dask cluster."),
    click.option(
        "--device", default="cpu", show_default=True, help="Where HanLP runs: cpu, cuda or mps."
    ),
)


def corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def print_written(written: Any) -> None:
    for note in written.notes:
        click.echo(f"Note: {note}", err=True)
    size, ngrams = written.manifest.corpus, written.manifest.training.get("ngrams")
    model = f"{sum(ngrams):,} n-grams from " if ngrams else ""
    click.echo(
        f"Wrote {written.folder}: {model}{size['tokens']:,} tokens "
        f"in {size['sentences']:,} sentences."
    )
