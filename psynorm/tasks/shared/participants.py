"""What `survey` and `lists` share: the language and wording for participants, and the folder."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from psynorm import sheets
from psynorm.core.destination import write_files
from psynorm.core.errors import PsynormError, explaining_os_errors
from psynorm.core.files import PathLike
from psynorm.core.phrases import WRITING_LANGUAGES
from psynorm.core.tables import Tables
from psynorm.human.experiment.wording import Voice
from psynorm.human.instructions import SurveyWording
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.writing.frames import plain, write_flat
from psynorm.tasks.shared.participant_options import ParticipantOptions
from psynorm.tasks.shared.study import listed
from psynorm.text.decoding import read_text
from psynorm.text.languages import ENGLISH, Language, language_of_script
from psynorm.text.script import main_script

_TEXTS_SAMPLED = 200
_UNDETERMINED = "und"  # ISO 639's code for it

Content: TypeAlias = str | bytes | pd.DataFrame


def segmented(source: Any, layout: dict[str, Any]) -> tuple[Tables, str]:
    """Find the words and targets of a plain sheet, with no download. Return its name too."""
    from psynorm.tasks.score.run import score  # slow to import, and not needed for a normed file

    table = sheets.read(source, sheets.Layout(**layout))[0]
    language = language_of(table.stimuli)
    # Spaces divide the words of any alphabet, so its language need not be known.
    code = _UNDETERMINED if "Latin" in language.scripts else language.code
    return score(source, preset="starter", lm="none", language=code, **layout), table.name


def language_of(stimuli: list[Stimulus]) -> Language:
    sample = " ".join(stimulus.text for stimulus in stimuli[:_TEXTS_SAMPLED])
    return language_of_script(main_script(sample)) or ENGLISH


def voice_for(options: ParticipantOptions, stimuli: list[Stimulus]) -> Voice:
    """Choose the language that was asked for; or else the stimuli's; or else English."""
    language, sample = language_of(stimuli), stimuli[:_TEXTS_SAMPLED]
    code = next(
        each for each in (options.instructions, language.code, "en") if each in WRITING_LANGUAGES
    )
    traditional = sum(language.is_traditional(stimulus.text) for stimulus in sample)
    return Voice(str(code), traditional > len(sample) / 2)


def survey_wording(options: ParticipantOptions, voice: Voice) -> SurveyWording:
    wording = SurveyWording.said_by(voice)
    if options.labels:
        labels = listed(options.labels) if isinstance(options.labels, str) else options.labels
        if len(labels) != 2 or labels[0] == labels[1]:
            raise PsynormError('--labels needs the two ends of the scale, as in "Odd,Natural".')
        wording = replace(wording, low=labels[0], high=labels[1])
    return wording


def survey_instructions(wording: SurveyWording, points: int | None) -> str:
    """The usual instructions for ratings on so many points, or for cloze if that is None."""
    if points is None:
        return wording.cloze
    return wording.rating.format(top=points, low=wording.low, high=wording.high)


def own_instructions(options: ParticipantOptions) -> str:
    """Read the file that --instructions names. Return "" if it names none."""
    if not options.instructions or options.instructions in WRITING_LANGUAGES:
        return ""
    text = read_text(Path(options.instructions).expanduser(), "--instructions").strip()
    if not text:
        raise PsynormError(f"--instructions {options.instructions} is empty. Type them in it.")
    return "\n".join(text.splitlines())


def write_folder(path: PathLike, files: Mapping[str, Content], inputs: list[Path]) -> list[Path]:
    """Write files, by their names, into a folder. Those left from an earlier run are removed."""
    folder = Path(path).expanduser()
    with explaining_os_errors(f"Cannot make the folder {folder}", "Choose another with -o."):
        folder.mkdir(parents=True, exist_ok=True)
    write_files({folder / name: partial(_write, each) for name, each in files.items()}, inputs)
    return [folder / name for name in files]


def _write(content: Content, path: Path) -> None:
    if isinstance(content, pd.DataFrame):
        write_flat(plain(content), path, as_typed=[])
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
