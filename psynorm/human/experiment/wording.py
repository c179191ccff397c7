"""What an experiment says to its participants. Cloze and rating instructions are a survey's."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from psynorm.core.phrases import SENTENCE_GAP, Phrase
from psynorm.human.experiment.trial import Task, Trial
from psynorm.text.script import traditional

_INSTRUCTIONS = {
    Task.SPR: Phrase(
        "You will read sentences a piece at a time. Each sentence starts as a row of lines. Press "
        "the space bar to see the next piece; the piece before it will disappear. Read at your "
        "natural pace, and read for meaning.",
        "您将逐段阅读一些句子。句子起初显示为横线。每按一次空格键，就会出现下一段，前一段随即消失。"
        "请以平常的速度阅读，并理解句子的意思。",
    ),
    Task.MAZE: Phrase(
        "You will read sentences a piece at a time. At each step there are two choices, and only "
        "one continues the sentence. Press E for the left one, or I for the right one. At the "
        "start of a sentence, choose the one that is not x-x-x. Be as quick and accurate as you "
        "can. After a mistake, choose again.",
        "您将逐段阅读一些句子。每一步有两个选项，只有一个能把句子接下去。选左边请按 E 键，"
        "选右边请按 I 键。句子开头请选择不是 x-x-x 的一项。请又快又准地作答；选错后请重选。",
    ),
    Task.RSVP: Phrase(
        "Sentences will appear a piece at a time in the middle of the screen. Look at the cross, "
        "and press the space bar to start each one. Read for meaning.",
        "句子将在屏幕中央逐段出现。请注视“+”，按空格键开始，并理解句子的意思。",
    ),
}
_ABOUT_QUESTIONS = Phrase(
    "A question may follow a sentence. Press F for yes, or J for no.",
    "句子之后可能有一个问题。回答“是”请按 F 键，回答“否”请按 J 键。",
)
_PROMPTS = {
    "continue": Phrase("Press the space bar to continue.", "按空格键继续。"),
    "practice": Phrase("First, some practice.", "首先是练习。"),
    "start": Phrase(
        "The practice is over. The experiment starts now.", "练习结束，下面开始正式实验。"
    ),
    "break": Phrase("Take a short break.", "请稍作休息。"),
    "yes_or_no": Phrase("F: yes        J: no", "F：是　　　　J：否"),
    "wrong": Phrase("That was wrong.", "回答错误。"),
    "try_again": Phrase("That was wrong. Choose again.", "选错了，请重选。"),
    "type": Phrase("Type your answer, and press Enter.", "输入答案后，按回车键。"),
    "rate": Phrase("Press the key of a number.", "请按相应的数字键。"),
    "sent": Phrase("Your answers have been saved. Thank you!", "结果已保存。谢谢参与！"),
    "downloaded": Phrase(
        "Thank you! Your answers have been downloaded as a file. Please send it to the researcher.",
        "谢谢参与！结果已下载为文件，请把它发给研究者。",
    ),
    "download": Phrase("Download the file again", "重新下载"),
}


class Example(NamedTuple):
    """A practice trial for a sheet that has none. Spaces separate its regions."""

    regions: str
    distractors: str  # for the regions after the first
    question: str
    answer: str


EXAMPLES = {
    "en": (
        Example("The baker opened her shop early.", "unless pencil ago sing whom.",
                "Did the baker open a shop?", "yes"),
        Example("Two children fed the ducks today.", "although oak am shall seems.",
                "Did the children feed cats?", "no"),
    ),
    "zh": (
        Example("邻居 每天 早上 都 去 公园 散步。", "吗啡 虽然 吨 啊 否则 氧气。",
                "邻居早上去公园吗？", "yes"),
        Example("小王 昨天 买了 两本 新 杂志。", "毫米 何况 融化 吗 尽管。",
                "小王买的是水果吗？", "no"),
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Voice:
    """Says things in one of the languages of `Phrase`, and in the script of the stimuli."""

    language: str
    is_traditional: bool = False

    def written(self, text: str) -> str:
        return traditional(text) if self.is_traditional else text

    def say(self, phrase: Phrase) -> str:
        return self.written(phrase.of(self.language))

    def tag(self, code: str) -> str:
        """Name a language as browsers do. It decides which region's forms of hanzi are drawn."""
        return f"{code}-Hant" if self.is_traditional else code

    def instructions(self, task: Task, has_questions: bool) -> str:
        parts = [_INSTRUCTIONS[task], *[_ABOUT_QUESTIONS] * has_questions]
        gap = SENTENCE_GAP.of(self.language)
        return self.written(gap.join(part.of(self.language) for part in parts))

    @property
    def prompts(self) -> dict[str, str]:
        return {name: self.say(each) for name, each in _PROMPTS.items()}


def with_messages(trials: list[Trial], prompts: dict[str, str], break_every: int) -> list[Trial]:
    """Announce the practice trials, which come first; the start of the others; and the breaks."""
    practice = sum(trial.role == "practice" for trial in trials)
    messages = {0: prompts["practice"], practice: prompts["start"]} if practice else {}
    if break_every:
        # A break just before the end would only annoy.
        breaks = range(practice + break_every, len(trials) - break_every // 4, break_every)
        messages |= dict.fromkeys(breaks, prompts["break"])
    return [
        replace(trial, message=messages[at]) if at in messages else trial
        for at, trial in enumerate(trials)
    ]
