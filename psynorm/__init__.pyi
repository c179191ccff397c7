# The public names. `__init__.py` reads this list too, so a new name is added only here.

from .core.errors import PsynormError as PsynormError
from .lexicon.embeddings import StaticVectors as StaticVectors
from .tasks.check.run import SheetPreview as SheetPreview
from .tasks.check.run import check as check
from .tasks.compare.run import Comparison as Comparison
from .tasks.compare.run import compare as compare
from .tasks.describe.result import Description as Description
from .tasks.describe.run import describe as describe
from .tasks.lists.run import Lists as Lists
from .tasks.lists.run import lists as lists
from .tasks.match.run import Match as Match
from .tasks.match.run import match as match
from .tasks.maze.run import Maze as Maze
from .tasks.maze.run import maze as maze
from .tasks.models.run import clear_store as clear_store
from .tasks.models.run import list_models as list_models
from .tasks.models.run import verify_models as verify_models
from .tasks.predict.run import Predictions as Predictions
from .tasks.predict.run import predict as predict
from .tasks.prepare_corpus.run import Trained as Trained
from .tasks.prepare_corpus.run import prepare_corpus as prepare_corpus
from .tasks.report.run import plot as plot
from .tasks.report.run import report as report
from .tasks.responses.reading_times import ReadingTimes as ReadingTimes
from .tasks.responses.run import Responses as Responses
from .tasks.responses.run import responses as responses
from .tasks.score.batch import Outcome as Outcome
from .tasks.score.batch import score_files as score_files
from .tasks.score.run import Scorer as Scorer
from .tasks.score.run import score as score
from .tasks.score.watch import watch as watch
from .tasks.shared.result import Result as Result
from .tasks.shared.result import load as load
from .tasks.similar.run import similar as similar
from .tasks.suggest.run import Suggestions as Suggestions
from .tasks.suggest.run import suggest as suggest
from .tasks.survey.run import Survey as Survey
from .tasks.survey.run import survey as survey
from .tasks.train_classifier.run import Training as Training
from .tasks.train_classifier.run import train_classifier as train_classifier
from .tasks.train_ngram.run import train_ngram as train_ngram
from .tasks.train_vectors.run import train_vectors as train_vectors

__version__: str
