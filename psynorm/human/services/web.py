"""A web page that asks the questions one at a time. It is the jsPsych experiment of `lists`."""

from collections.abc import Sequence

from psynorm.human.experiment.programs import jspsych
from psynorm.human.experiment.trial import Experiment, Task, Trial
from psynorm.human.experiment.wording import with_messages
from psynorm.human.questionnaire import Questionnaire

NEXT_STEP = jspsych.NEXT_STEP


def files(questionnaires: Sequence[Questionnaire]) -> dict[str, str]:
    first = questionnaires[0]
    prompts = first.voice.prompts
    experiment = Experiment(
        task=Task(first.task),
        lists=[with_messages(_trials(each), prompts, break_every=0) for each in questionnaires],
        language=first.voice.tag(first.voice.language),
        instructions=first.instructions,
        prompts=prompts,
        choices=first.choices,
        upload=first.upload,
    )
    return jspsych.files(experiment)


def _trials(questionnaire: Questionnaire) -> list[Trial]:
    return [
        Trial(
            list=questionnaire.number,
            position=position,
            role=question.role,
            question_id=question.id,
            regions=(question.text,),
        )
        for position, question in enumerate(questionnaire.questions, 1)
    ]
