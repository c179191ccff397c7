"""Score many files in one run: the models load once, and each distinct stimulus is scored once."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike, writable_folder
from psynorm.core.options import takes
from psynorm.core.tables import TABLE_NAMES
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.scores import Scores
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.score.assemble import assemble
from psynorm.tasks.score.options import ScoreFilesOptions
from psynorm.tasks.score.run import read_stimuli
from psynorm.tasks.shared.human_norms import with_norms_of_output
from psynorm.tasks.shared.loading import load_toolkit
from psynorm.tasks.shared.plan import ScoringPlan, plan_scoring
from psynorm.tasks.shared.result import Result
from psynorm.tasks.shared.scoring_options import OutputOptions

_SIDE_TABLES = [name for name in TABLE_NAMES if name != "sentences"]


@dataclass
class Outcome:
    """What became of one input file."""

    path: Path
    output: Path
    results: list[Result] = field(default_factory=list)  # one a sheet
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    inputs: list[Path] = field(default_factory=list, repr=False)  # all that the run reads

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Keep a refusal in `error`, so that one bad file does not stop the others."""
        try:
            yield
        except PsynormError as error:
            self.error = str(error)

    def write(
        self,
        tables: Sequence[sheets.StimulusTable],
        scores: Scores,
        places: np.ndarray,
        toolkit: Toolkit,
        plan: ScoringPlan,
    ) -> None:
        """Write the output. `places` says where in `scores` each of the tables' stimuli is."""
        ends = np.cumsum([len(table.stimuli) for table in tables])
        self.results = [
            with_norms_of_output(
                assemble(table, scores.select(chosen), toolkit, plan), table, self.output
            )
            for table, chosen in zip(tables, np.split(places, ends[:-1]), strict=True)
        ]
        for result in self.results:
            result.inputs = self.inputs
        scored = [(each, each.source) for each in self.results]
        written = sheets.write(scored, self.output, self.inputs)
        self.written = list(written)
        self.notes = [choice for table in tables for choice in table.choices] + written.notes


@takes(ScoreFilesOptions)
def score_files(options: ScoreFilesOptions) -> list[Outcome]:
    """Score files and folders, and write each one's output, as `psynorm score` does.

    A file that is refused has the reason in its outcome's `error`.

    Example:
        >>> files = ["stimuli/chinese_2x2.csv"]
        >>> [outcome] = psynorm.score_files(files, output="normed", preset="starter", lm="none")
        >>> outcome.error, outcome.output.name
        (None, 'chinese_2x2.normed.xlsx')
    """
    return score_and_write(options)


def score_and_write(options: ScoreFilesOptions) -> list[Outcome]:
    plan = plan_scoring(options)
    outcomes = plan_outputs(options.inputs, options, plan)
    read: list[tuple[Outcome, list[sheets.StimulusTable]]] = []
    for outcome in outcomes:
        if not outcome.error:
            with outcome.catching():
                read.append((outcome, read_stimuli(outcome.path, plan)))
    if not read:
        return outcomes

    toolkit = load_toolkit(plan.models)
    stimuli = [each for _, tables in read for table in tables for each in table.stimuli]
    if options.scheduler:
        from psynorm.tasks.score.dask_cluster import score_on_cluster  # slow to import

        scores = score_on_cluster(stimuli, plan, options.scheduler)
    else:
        scores = score_stimuli(stimuli, toolkit, plan.run)
    start = 0
    for outcome, tables in read:
        places = np.arange(start, start := start + sum(len(table.stimuli) for table in tables))
        with outcome.catching():
            outcome.write(tables, scores, places, toolkit, plan)
    return outcomes


def plan_outputs(
    inputs: PathLike | Sequence[PathLike], options: OutputOptions, plan: ScoringPlan
) -> list[Outcome]:
    """Choose each input file's output, and check that it may be written. No file is read yet."""
    output = options.output
    given = [Path(each) for each in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    paths = list({path.resolve(): path for each in given for path in _files_in(each)}.values())
    if output and Path(output).suffix and not Path(output).is_dir():
        if len(paths) > 1:
            raise PsynormError(f"-o {output} is one file, for {len(paths)} inputs. Give a folder.")
        outcomes = [Outcome(paths[0], Path(output))]
    else:
        outcomes = _default_outputs(
            paths, writable_folder(Path(output)) if output else None, options.format
        )
    read = [*(path.absolute() for path in paths), *plan.inputs]
    for outcome in outcomes:
        outcome.inputs = read
        with outcome.catching():
            sheets.check_output(outcome.output, read, _SIDE_TABLES)
    return outcomes


def _files_in(path: Path) -> list[Path]:
    if path.is_dir():
        found = [
            each
            for each in sorted(path.iterdir())
            if each.suffix.lower() in sheets.READABLE
            and ".normed." not in each.name
            and not each.name.startswith((".", "~$"))  # hidden files, and Excel's locks
        ]
        if not found:
            raise PsynormError(f"{path} holds no sheets. Name the files to score.")
        return found
    # Windows shells leave wildcards to the program.
    matches = [] if path.exists() else sorted(path.parent.glob(path.name))
    return [each for each in matches if ".normed." not in each.name] or [path]


def _default_outputs(paths: list[Path], folder: Path | None, suffix: str | None) -> list[Outcome]:
    outcomes: dict[str, Outcome] = {}
    for path in paths:
        usual = sheets.default_output(path)
        usual = usual.with_suffix(f".{suffix}") if suffix else usual
        # x.csv beside x.xlsx, or a/x.csv and b/x.csv, must not write over each other.
        home, ending = folder or path.parent, f".normed{usual.suffix}"
        names = [usual.name, path.name + ending, f"{path.parent.name}.{path.name}{ending}"]
        names.append(f"{path.name}.{len(outcomes)}{ending}")
        output = next(home / name for name in names if _key(home / name) not in outcomes)
        outcomes[_key(output)] = Outcome(path, output)
    return list(outcomes.values())


def _key(path: Path) -> str:
    return str(path.resolve()).casefold()
