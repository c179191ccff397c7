"""A questionnaire, as a value that the writer for any service can take."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from psynorm.human.experiment.wording import Voice
from psynorm.human.extents import Extent
from psynorm.human.key import KeyRow, Role
from psynorm.text.script import is_unspaced

BLANK = "______"
_ENGLISH = Voice("en")


class SourceStimulus(NamedTuple):
    """A stimulus that a question was made from."""

    item: str = ""
    condition: str = ""
    target: str = ""
    stimulus_key: str = ""


@dataclass(frozen=True)
class Question:
    text: str  # a frame, a sentence, or the words of an attention check
    role: Role
    origins: tuple[SourceStimulus, ...] = ()  # several where conditions share a frame
    expected: str = ""  # the right answer to an attention check

    @property
    def id(self) -> str:
        """An id made from the text, so that an edited sentence never inherits old answers."""
        return "q" + blake2b(self.text.encode(errors="replace"), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Questionnaire:
    """One list, which is all that one participant sees."""

    number: int  # from 1
    task: str  # "cloze" or "rating"
    extent: Extent
    title: str
    instructions: str
    choices: tuple[str, ...]  # the points of a rating scale, lowest first; empty for cloze
    questions: tuple[Question, ...]
    # A service has its own buttons and storage. A web page needs these two instead.
    voice: Voice = _ENGLISH
    upload: str = ""  # where the page posts its results

    def prompt(self, question: Question) -> str:
        """Return a question as it is shown. In a cloze task, that is the frame and a blank."""
        if self.choices or question.role == Role.CHECK:
            return question.text
        return question.text + ("" if is_unspaced(question.text[-20:]) else " ") + BLANK

    @property
    def key(self) -> list[KeyRow]:
        return [
            KeyRow(
                question=question.id,
                list=self.number,
                position=position,
                role=question.role,
                task=self.task,
                extent=self.extent,
                text=question.text,
                expected=question.expected,
                scale=f"1 to {len(self.choices)}" if self.choices else "",
                **origin._asdict(),
            )
            for position, question in enumerate(self.questions, 1)
            for origin in question.origins or [SourceStimulus()]
        ]
