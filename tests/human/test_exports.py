import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psynorm import PsynormError
from psynorm.human.exports import privacy, read_exports
from tests.human import exported
from tests.human.exported import write_table

PEOPLE = [
    {
        "When it rained, he opened his": "umbrella",
        "他买了一把": "雨伞",
        "She forgot his name": "=1+1",
    },
    {
        "When it rained, he opened his": 'a "big", red one',
        "他买了一把": "",
        "She forgot his name": "NaN",
    },
]
each_service = pytest.mark.parametrize("write", exported.WRITERS, ids=lambda each: each.__name__)


def answers_in(*paths):
    export = read_exports(paths)
    people = [{} for _ in range(len(export.responses))]
    for response, question, text, answer in export.answers.itertuples(index=False):
        people[response - 1][text or question] = answer
    return people


def filled(people):
    return [{text: answer for text, answer in each.items() if answer} for each in people]


@each_service
def test_every_service_gives_the_same_answers_and_nothing_personal(write, tmp_path):
    path = write(tmp_path / "x", PEOPLE)
    assert answers_in(path) == filled(PEOPLE)
    export = read_exports([path])
    assert export.responses["person"].tolist() == [1, 2]
    assert write is exported.google_forms or export.responses["seconds"].tolist() == [180, 180]
    everything = export.responses.to_csv() + export.answers.to_csv() + " ".join(export.notes)
    assert [detail for detail in exported.PERSONAL if detail in everything] == []


@each_service
@settings(max_examples=15)
@given(st.lists(st.text("ab伞 ,;\"'\n\t%#", min_size=1), min_size=2, max_size=2))
def test_any_typed_answer_survives(write, tmp_path_factory, typed):
    people = [{"He opened his": f"x{typed[0]}x", "She closed the": f"x{typed[1]}x"}]
    assert answers_in(write(tmp_path_factory.mktemp("typed") / "x", people)) == people


@each_service
def test_overlapping_downloads_count_once(write, tmp_path):
    early, late = write(tmp_path / "early", PEOPLE[:1]), write(tmp_path / "late", PEOPLE)
    assert read_exports([early, late]).responses["repeated"].tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("name", "change", "options"),
    [
        ("two_headers.xlsx", lambda rows: [*rows[:2], *rows[3:]], {}),
        ("texts_only.csv", lambda rows: [rows[1][:-2], *(row[:-2] for row in rows[3:])], {}),
        ("utf_16.tsv", list, {"encoding": "utf-16", "delimiter": "\t"}),
        ("title.csv", lambda rows: [["Cloze, first round"], [], *rows, []], {"delimiter": ";"}),
        ("means.csv", lambda rows: [*rows, ["Mean", *[""] * 9, 4.5, 2, 3, "", ""]], {}),
        ("pasted.csv", lambda rows: [*rows[:4], *rows[:3], rows[4]], {}),
    ],
)
def test_qualtrics_as_it_is_saved(name, change, options, tmp_path):
    rows = change(exported.qualtrics_rows(PEOPLE))
    assert answers_in(write_table(tmp_path / name, rows, **options)) == filled(PEOPLE)


@pytest.mark.parametrize("labels", [("Survey Preview", "False", "Spam"), ("1", "0", "8")])
def test_what_qualtrics_says_of_a_response(labels, tmp_path):
    rows = exported.qualtrics_rows(PEOPLE[:1] * 6)
    rows[3][1], rows[4][4], rows[5][1] = labels
    rows[6][-1] = rows[4][-1]  # a second try after giving up, which counts
    rows[8][-1] = rows[7][-1]
    flags = read_exports([write_table(tmp_path / "x.csv", rows)]).responses
    assert flags.index[flags["preview"]].tolist() == [0]
    assert flags.index[~flags["finished"]].tolist() == [1]
    assert flags.index[flags["rejected"]].tolist() == [2]
    assert flags.index[flags["repeated"]].tolist() == [5]


def test_a_typed_id_finds_repeats_but_a_masked_one_does_not(tmp_path):
    def repeated(*ids):
        rows = [["Timestamp", "Please enter your Prolific ID", "He opened his"]]
        rows += [[f"10:0{n}", each, "door"] for n, each in enumerate(ids)]
        return read_exports([write_table(tmp_path / "x.csv", rows)]).responses["repeated"].tolist()

    assert repeated("ab12", "cd34", "AB12 ") == [False, False, True]
    assert repeated("hidden", "hidden", "hidden") == repeated("n/a", "ab12", "n/a") == [False] * 3


def test_short_ids_mean_other_people_in_another_file(tmp_path):
    paths = [
        write_table(tmp_path / f"{word}.csv", [["subject", "frame", "answer"], [1, "Open a", word]])
        for word in ("door", "window")
    ]
    assert read_exports(paths).responses["person"].tolist() == [1, 2]


def test_a_wenjuanxing_matrix_with_skipped_questions(tmp_path):
    header = [
        "序号",
        "提交答卷时间",
        "所用时间",
        "1、请打分—他喝了茶。",
        "1、他——喝了伞。",
        "2. 他吃了伞。",
    ]
    rows = [header, [1, "2026/3/1", "3分5秒", 7, "(跳过)", -3]]
    path = write_table(tmp_path / "x.csv", [*rows, [2, "2026/3/1", "9秒", "(空)", 2, 1]])
    assert answers_in(path) == [{"他喝了茶。": "7"}, {"他——喝了伞。": "2", "他吃了伞。": "1"}]
    assert read_exports([path]).responses["seconds"].tolist() == [185, 9]
    bipolar = write_table(tmp_path / "y.csv", [header, [1, "2026/3/1", "9秒", 3, -1, -3]])
    assert answers_in(bipolar)[0]["他吃了伞。"] == "-3"


def test_a_google_forms_grid(tmp_path):
    rows = [["时间戳记", "Score", "Rate. [Cats purr.]", "Rate. [Cats vote.]"], ["1", "0 / 0", 5, 1]]
    assert answers_in(write_table(tmp_path / "x.csv", rows)) == [
        {"Cats purr.": "5", "Cats vote.": "1"}
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"Answer.rating.1": "false", "Answer.rating.2": "true", "Answer.comment": "Fun"},
        {"Answer.taskAnswers": '[{"rating": {"1": false, "2": true}, "age": 40}]'},
        {"Answer.q": "2"},
    ],
)
def test_mturk_with_one_sentence_in_each_assignment(fields, tmp_path):
    rows = [["WorkerId", "AssignmentStatus", "Input.id", "Input.s", *fields]]
    rows += [["A1", "Approved", 1, "Cats purr.", *fields.values()]]
    rows += [["A1", "Rejected", 2, "Cats vote.", *fields.values()]]
    path = write_table(tmp_path / "x.csv", rows)
    assert answers_in(path) == [{"Cats purr.": "2"}, {"Cats vote.": "2"}]
    flags = read_exports([path]).responses[["person", "rejected", "repeated"]]
    assert flags.to_numpy().tolist() == [[1, False, False], [1, True, False]]


def test_an_ibex_judgment_that_takes_two_lines(tmp_path):
    shared = ["Time results were received", "MD5 hash of participant's IP address"]
    shared += ["Controller name", "Item number", "Element number", "Type", "Group"]
    lines = ["# The lines below this comment are in groups of 2."]
    own = ["Sentence (or sentence MD5)"], ["Question (NULL if none)", "Answer"]
    for number, names in enumerate(own, 1):
        lines.append(f"# Line {number}:")
        lines += [f"#     Col. {at}: {name}." for at, name in enumerate([*shared, *names], 1)]
    for item, text, rating in ((4, "Yes%2C cats purr.", 7), (5, "Cats vote.", 2)):
        start = f"1772359200,abc,AcceptabilityJudgment,{item},0,a,1"
        lines += [f"{start},{text}", f"{start},NULL,{rating}"]
    (tmp_path / "results").write_text("\r\n".join(lines))
    assert answers_in(tmp_path / "results") == [{"Yes, cats purr.": "7", "Cats vote.": "2"}]


@pytest.mark.parametrize(
    "trial",
    [
        {"trial_type": "survey-likert", "sentence": "Cats purr.", "response": {"Q0": 4}},
        {"trial_type": "html-button-response", "stimulus": "<p>Cats purr.</p>", "response": 4.0},
        {"trial_type": "html-keyboard-response", "stimulus": "Cats purr.", "response": "5"},
        {"trial_type": "html-slider-response", "stimulus": "Cats&nbsp;purr.", "response": 5},
        {"trial_type": "survey-likert", "text": "Cats purr.", "response": {"Q0": 4}, "rating": 5},
        {
            "trial_type": "survey-likert",
            "questions": '[{"prompt": "Cats purr."}, {"prompt": "Your age"}]',
            "responses": '{"Q0": 4, "Q1": 2}',
        },
    ],
)
def test_the_fifth_point_of_a_jspsych_scale_is_5(trial, tmp_path):
    welcome = {"trial_type": "html-keyboard-response", "stimulus": "Welcome", "response": " "}
    run = {"trials": [welcome | {"trial_index": 0}, trial | {"trial_index": 1}]}
    (tmp_path / "x.txt").write_text("\n".join([json.dumps(run)] * 2))
    assert answers_in(tmp_path / "x.txt") == [{"Cats purr.": "5"}] * 2


@pytest.mark.parametrize(
    "label",
    [
        "Name",
        "E-mail address",
        "PROLIFIC_PID",
        "workerId",
        "What is your age?",
        "Your name:",
        "Please report here your unique Prolific ID",
        "How old are you?",
        "First and last name",
        "If you want to be paid, leave your email address.",
        "Student ID (for credit)",
        "姓名",
        "1.您的姓名",
        "您的性别是？",
        "請填寫您的學號",
        "收货人姓名：",
        "您的支付宝账号（用于发放被试费）",
    ],
)
def test_personal_questions(label):
    assert privacy.is_personal(label, ["x"])


@pytest.mark.parametrize(
    "label",
    [
        "She could not remember his name",
        "He checked his email",
        "Your phone is on the ____",
        "Please write your name with a ____",
        "Age is just a",
        "你的手机掉在了",
        "他忘了自己的名字",
        "Comments for the author were sent by ____",
        "学校为学生准备了____",
        "电话响了，他拿起____",
        "您的名字真好听。",
        "The worker identified the",
        "Your city. It never sleeps at ____",
    ],
)
def test_stimuli_that_only_mention_personal_things(label):
    assert not privacy.is_personal(label, ["x"])


def test_contact_details_are_known_by_their_form():
    assert privacy.is_personal("Wie erreichen wir Sie?", ["a@example.org", "+49 170 1234567", "no"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2", "none of the exports"),
        ("participant,sentence,answer\n", "holds no answers"),
        ("sentence,answer\nOpen a,door\nOpen a,box", "2 answers have no participant"),
        ('[{"trial_type": "survey-text", "response": {"Q0": "door"}}]', "column called sentence"),
        ('[{"trial_type": "survey-text", ', "not valid JSON"),
        ("WorkerId,Answer.taskAnswers\nA1,[{", "taskAnswers is damaged"),
    ],
)
def test_refusals_name_the_file_and_the_cause(text, message, tmp_path):
    (tmp_path / "x.txt").write_text(text)
    with pytest.raises(PsynormError, match=f"x.txt.*{message}"):
        read_exports([tmp_path / "x.txt"])
