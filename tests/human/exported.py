"""Write the same answers as each service exports them, with personal details beside them.

`people` is a list with a dictionary for each participant, from a question's text to the answer.
Every participant of one file is asked the same questions, and they are numbered from `first`.
"""

import csv
import json
from urllib.parse import quote

from openpyxl import Workbook

PERSONAL = ("Wilhelmina", "203.0.113.", "example.org", "AWORKER", "51.507", "1380013800", "5f1a2b")


def name(number):
    return f"Wilhelmina {number}"


def prolific_id(number):
    return f"5f1a2b{number:018x}"


def write_table(path, rows, **options):
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding=options.pop("encoding", "utf-8"), newline="") as file:
            csv.writer(file, **options).writerows(rows)
    return path


def qualtrics_rows(people, ids=None, first=0):
    texts = list(people[0])
    own = ["StartDate", "Status", "IPAddress", "Duration (in seconds)", "Finished", "ResponseId"]
    own += ["RecipientFirstName", "RecipientEmail", "LocationLatitude"]
    labels = ["Start Date", "Response Type", "IP Address", "Duration (in seconds)", "Finished"]
    labels += ["Response ID", "Recipient First Name", "Recipient Email", "Location Latitude"]
    ids = ids or [f"Q{number}" for number in range(3, len(texts) + 3)]
    header = [*own, "Q1", *ids, "Q2_Page Submit", "PROLIFIC_PID"]
    rows = [
        header,
        [*labels, "What is your name?", *texts, "Timing - Page Submit", "PROLIFIC_PID"],
        [json.dumps({"ImportId": each}) for each in header],
    ]
    for n, answers in enumerate(people, first):
        start = ["2026-03-01 10:00:00", "IP Address", f"203.0.113.{n}", "180", "True", f"R_{n}"]
        details = [name(n), f"p{n}@example.org", "51.507", name(n)]
        rows.append([*start, *details, *answers.values(), "3.5", prolific_id(n)])
    return rows


def qualtrics(path, people, ids=None, first=0):
    return write_table(path.with_suffix(".csv"), qualtrics_rows(people, ids, first))


def wenjuanxing(path, people, first=0):
    own = ["序号", "提交答卷时间", "所用时间", "来源", "来源详情", "来自IP"]
    texts = [*people[0], "您的姓名：", "请留下您的手机号，以便发放被试费"]
    rows = [[*own, *(f"{number}、{text}" for number, text in enumerate(texts, 1)), "总分"]]
    for n, answers in enumerate(people, first):
        start = [n + 1, "2026/3/1 10:00:00", "180秒", "微信", "N/A", f"203.0.113.{n}(北京-北京)"]
        rows.append([*start, *answers.values(), name(n), f"1380013800{n}", 12])
    return write_table(path.with_suffix(".xlsx"), rows)


def mturk(path, people, first=0):
    numbers = range(1, len(people[0]) + 1)
    header = ["AssignmentId", "WorkerId", "AssignmentStatus", "WorkTimeInSeconds"]
    header += [f"Input.{stem}_{n}" for n in numbers for stem in ("item", "sentence")]
    rows = [[*header, *(f"Answer.word{n}" for n in numbers), "Answer.email"]]
    for n, answers in enumerate(people, first):
        inputs = [cell for number, text in enumerate(answers) for cell in (number, text)]
        start = [f"{n}", f"AWORKER{n:07}", "Approved", 180]
        rows.append([*start, *inputs, *answers.values(), f"p{n}@example.org"])
    return write_table(path.with_suffix(".csv"), rows, quoting=csv.QUOTE_ALL)


def google_forms(path, people, first=0):
    rows = [["Timestamp", "Email Address", "Full name", *people[0]]]
    for n, answers in enumerate(people, first):
        rows.append([f"3/1/2026 10:00:{n:02}", f"p{n}@example.org", name(n), *answers.values()])
    return write_table(path.with_suffix(".csv"), rows)


def long_table(path, people, first=0):
    rows = [["Subject ID", "name", "Sentence", "Response", "seconds"]]
    for n, answers in enumerate(people, first):
        rows += [[f"AWORKER{n}", name(n), *pair, 180] for pair in answers.items()]
    return write_table(path.with_suffix(".csv"), rows)


def pcibex(path, people, first=0):
    names = ["Results reception time", "MD5 hash of participant's IP address", "Controller name"]
    names += ["Order number of item", "Inner element number", "Label", "Latin Square Group"]
    names += ["PennElementType", "PennElementName", "Parameter", "Value", "EventTime", "Comments"]
    lines = []
    for n, answers in enumerate(people, first):
        start = f"{1772359200 + n},5f1a2b{0:026},PennController"
        lines += ["#", "# Results on Sunday", "# Columns below this comment are as follows:"]
        lines += [f"# {number}. {each}." for number, each in enumerate(names, 1)]
        lines += [f"{start},0,0,intro,NULL,TextInput,who,Final,{name(n)},1000,NULL"]
        lines += ["# 13. sentence.", "# 14. Comments."]
        for trial, (text, answer) in enumerate(answers.items(), 1):
            row, end = f"{start},{trial},0,test,NULL", f"181000,{quote(text, safe=' ')},NULL"
            lines += [f"{row},PennController,{trial},_Trial_,Start,{end}"]
            lines += [f"{row},TextInput,word,First,{quote(answer[:1])},{end}"]
            lines += [f"{row},TextInput,word,Final,{quote(answer, safe=' ')},{end}"]
    path.with_suffix(".csv").write_text("\n".join(lines), "utf-8")
    return path.with_suffix(".csv")


def jspsych_trials(people, first):
    for n, answers in enumerate(people, first):
        trials = [
            {"trial_type": "html-button-response", "stimulus": "<p>Welcome</p>", "response": 0},
            {"trial_type": "survey-text", "response": {"Q0": name(n)}},
            {"trial_type": "survey-text", "response": {"email": f"p{n}@example.org", "age": "31"}},
            *(
                {"trial_type": "survey-text", "sentence": text, "response": {"Q0": answer}}
                for text, answer in answers.items()
            ),
        ]
        for index, trial in enumerate(trials):
            yield trial | {"trial_index": index, "time_elapsed": 180_000}


def jspsych_json(path, people, first=0):
    path.with_suffix(".json").write_text(json.dumps(list(jspsych_trials(people, first))), "utf-8")
    return path.with_suffix(".json")


def jspsych_csv(path, people, first=0):
    header = ["trial_type", "trial_index", "time_elapsed", "stimulus", "sentence", "response"]
    rows = [
        [json.dumps(t[key]) if key == "response" else t.get(key, "") for key in header]
        for t in jspsych_trials(people, first)
    ]
    return write_table(path.with_suffix(".csv"), [header, *rows], quoting=csv.QUOTE_ALL)


WRITERS = [
    qualtrics, wenjuanxing, mturk, google_forms, long_table, pcibex, jspsych_json, jspsych_csv,
]  # fmt: skip
