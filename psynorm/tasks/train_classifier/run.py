"""`psynorm.train_classifier`: labelled texts in, a folder for `score --classifier` out."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.layout_options import FileOptions
from psynorm.core.options import takes
from psynorm.lexicon.embeddings import load_embeddings
from psynorm.models import hub
from psynorm.models.classifier import FOLDER
from psynorm.models.presets import PRESETS, ModelOptions
from psynorm.tasks.shared.vector_source import given_source, preset_source
from psynorm.tasks.train_classifier.options import TrainClassifierOptions
from psynorm.training.classifier_examples import LabelledTexts
from psynorm.training.options import BiLstmOptions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from psynorm.models.classifier.features import Features

# Each preset's masked model. It reads both sides of a word, so it classifies better than GPT-2.
ENCODERS = {"chinese": "google-bert/bert-base-chinese", "english": "google-bert/bert-base-uncased"}


@dataclass(frozen=True, repr=False, eq=False)
class Training:
    """A classifier's folder, and how its training went. It can be given as `classifier=`."""

    folder: Path
    vectors: str  # what the BiLSTM reads
    history: pd.DataFrame  # a row an epoch
    validation: pd.DataFrame  # row, text, label, predicted, and each class's probability
    left_out: pd.DataFrame  # row, text, label, reason
    n_training: int

    @property
    def errors(self) -> pd.DataFrame:
        """The validation texts that it gets wrong, the most confident first."""
        wrong = self.validation[self.validation["label"] != self.validation["predicted"]]
        return wrong.iloc[np.argsort(-wrong.filter(regex="^p_").max(axis=1).to_numpy())]

    @property
    def accuracy(self) -> float:
        return 1 - len(self.errors) / len(self.validation)

    def plot(self) -> "Figure":
        from psynorm.reporting.training_plots import training_curves

        return training_curves(self.history)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        kept = self.history.loc[self.history["kept"], "epoch"].item()
        return (
            f"BiLSTM over {self.vectors}, trained on {self.n_training:,} texts "
            f"(epoch {kept} of {len(self.history)} kept): "
            f"{self.accuracy:.1%} right on {len(self.validation):,} validation texts"
        )


@takes(TrainClassifierOptions)
def train_classifier(options: TrainClassifierOptions) -> Training:
    """Train a BiLSTM to predict the column `label` from the column `text`.

    It reads static vectors (`embeddings`), or the hidden states of `lm`, `masked_lm` or the
    preset's model. The result can be given to `score` as `classifier`.

    Example:
        training = psynorm.train_classifier(
            "reviews.csv", "valence", text="review", label="label", preset="starter"
        )
        print(training.accuracy, training.errors)
    """
    labelled, folder = options.labelled, Path(options.output).expanduser()
    models, settings = options.only(ModelOptions), options.only(BiLstmOptions)
    FOLDER.check_output(folder)
    if isinstance(labelled, str | Path) and Path(labelled).resolve().parent == folder.resolve():
        raise PsynormError(f"{folder} holds the input {labelled}. Choose another -o.")
    frame = sheets.read_frame(labelled, **asdict(options.only(FileOptions)))
    examples = LabelledTexts(
        frame[sheets.find_column(frame, options.text, "--text")],
        frame[sheets.find_column(frame, options.label, "--label")],
    )
    features = _load_features(models, options.layer, examples.scripts[0])
    from psynorm.models.classifier.trained import save_network
    from psynorm.reporting.figures import save_figure
    from psynorm.training.classifier import train

    network, history, answers = train(examples, features, settings, options.device)
    vectors = f"{features.card.name} ({features.card.details})"
    n_training = len(examples.rows) - len(answers)
    training = Training(folder, vectors, history, answers, examples.left_out, n_training)
    record = {**asdict(settings), "n_training": n_training, "accuracy": training.accuracy}
    stored = {"classes": examples.classes(), "scripts": examples.scripts, "training": record}
    with FOLDER.writing(folder, stored) as scratch:
        stored |= save_network(scratch, network, features)
        tables = {"curves": history, "errors": training.errors, "left_out": training.left_out}
        for name, table in tables.items():
            sheets.write_tables(scratch / f"{name}.csv", {name: table})
        save_figure(training.plot(), scratch / "curves.png")
    return training


def _load_features(options: ModelOptions, layer: int | None, script: str) -> "Features":
    """Load what turns a text into vectors. `script` is the main script of the texts."""
    given = given_source(options)
    if given and given.option == "embeddings":
        if layer is not None:
            raise PsynormError("Static vectors have no layers. Leave out --layer.")
        vectors = load_embeddings(given.source)
        spec = None if options.segmenter else vectors.segmenter
        if not (spec or options.segmenter):
            _require_preset_script(options.preset, script, "--segmenter")
        from psynorm.models.classifier.features import StaticFeatures

        spec = spec or options.segmenter_spec()
        if Path(spec.hanlp_tok).is_dir():  # it must be found from wherever the classifier is used
            spec = replace(spec, hanlp_tok=str(Path(spec.hanlp_tok).resolve()))
        return StaticFeatures(vectors, spec)
    if given is None:
        _require_preset_script(options.preset, script, "--masked-lm, --lm or --embeddings")
    source = (
        given.source if given else ENCODERS.get(options.preset) or preset_source(options).source
    )
    hub.locate(source)  # a model that cannot be had is reported without the wait for torch
    from psynorm.models.classifier.features import ContextualFeatures

    return ContextualFeatures(source, layer, options.device)


def _require_preset_script(preset: str, script: str, options: str) -> None:
    readers = [name for name, each in PRESETS.items() if script in each.language.scripts]
    if preset not in readers:
        fitting = [f"--preset {name}, or " for name in ENCODERS if name in readers]
        raise PsynormError(
            f"The texts are mostly in {script} script, which the {preset} preset does not read. "
            f"Give {''.join(fitting)}{options} for their language."
        )
