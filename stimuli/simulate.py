"""Make up participants for the walk-through. Nothing that this writes comes from people.

python stimuli/simulate.py cloze cloze simulated_cloze.csv
python stimuli/simulate.py spr experiment simulated_times.csv

The second argument is the folder that `psynorm survey` or `psynorm lists` wrote for
chinese_2x2.xlsx. The effects of the design are put in here, so finding them shows nothing.
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

PARTICIPANTS = 40
# The chance of answering with the expected target, after each kind of context.
CLOZE = {"high/expected": 0.85, "low/expected": 0.2}
OTHER_ANSWERS = ["东西", "礼物", "工具", "玩具", "材料"]
# The time to read a target in each condition, in milliseconds.
TARGET_MS = {"high/expected": 300, "low/expected": 340, "high/unexpected": 400}
USUAL_MS = 360

Row = dict[str, object]


def cloze(folder: Path, chance: random.Random) -> Iterator[Row]:
    """Yield a row for each answer to the questionnaires in `folder`."""
    key = pd.read_csv(folder / "key.csv", dtype=str).fillna("")
    lists = [questions for _, questions in key.groupby("list")]
    for number in range(PARTICIPANTS):
        # A frame that two conditions share has a row for each, and is answered once.
        for _, rows in lists[number % len(lists)].groupby("question"):
            first = rows.iloc[0]
            answer = first["expected"] or chance.choice(OTHER_ANSWERS)  # a check is always passed
            for condition, target in zip(rows["condition"], rows["target"], strict=True):
                if chance.random() < CLOZE.get(condition, 0):
                    answer = target
            person = f"simulated_{number + 1}"
            yield {"participant": person, "sentence": first["text"], "answer": answer}


def spr(folder: Path, chance: random.Random) -> Iterator[Row]:
    """Yield a row for each region that is read, with the columns that the jsPsych page saves."""
    script = (folder / "trials.js").read_text(encoding="utf-8")
    lists = json.loads(script.partition("const LISTS =")[2].strip().removesuffix(";"))
    item_paces: dict[str, float] = {}
    for number in range(PARTICIPANTS):
        person, pace = f"simulated_{number + 1}", chance.lognormvariate(0, 0.15)
        run = {"screen": "region", "task": "spr", "participant": person, "session": person}
        for trial in lists[number % len(lists)]:
            names = ("list", "position", "role", "item", "condition", "stimulus_id")
            labels = {name: trial.get(name, "") for name in names}
            item_pace = item_paces.setdefault(labels["item"], chance.lognormvariate(0, 0.08))
            for at, text in enumerate(trial["regions"]):
                is_target = at == trial.get("target")
                mean = TARGET_MS.get(labels["condition"], USUAL_MS) if is_target else USUAL_MS
                rt = round(mean * pace * item_pace * chance.lognormvariate(0, 0.25))
                yield run | labels | {"region_index": at + 1, "region_text": text, "rt": rt}


if __name__ == "__main__":
    task, source, output = sys.argv[1:]
    made_up = {"cloze": cloze, "spr": spr}[task](Path(source), random.Random(0))
    pd.DataFrame(made_up).to_csv(output, index=False, encoding="utf-8-sig")
    print(f"Wrote {output}, with {PARTICIPANTS} simulated participants.")
