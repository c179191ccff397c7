import pytest

from psynorm.text import headers


@pytest.mark.parametrize(
    ("header", "role"),
    [
        ("Item No.", "item"),
        ("ｉｔｅｍ＿ｎｏ", "item"),
        ("題目編號", "item"),
        ("實驗條件", "condition"),
        ("目標語句", "text"),
        ("文脈", "context"),
        ("語境約束性", "factor"),
        ("備註", "aside"),
        ("詞序", "position"),
        ("No!", None),
    ],
)
def test_a_header_has_one_role_however_it_is_spelled(header, role):
    assert headers.role(header) == role


def test_every_listed_header_can_be_matched():
    lists = [words for name, words in vars(headers).items() if name.endswith("_HEADERS")]
    listed = [word for words in lists for word in words]
    assert [headers.header_key(word) for word in listed] == listed
    assert headers.header_key("単語") in headers.WORD_HEADERS
    assert headers.header_key("頻度") in headers.COUNT_HEADERS


def test_numbers_that_name_things_are_told_from_measures():
    labels = ["item", "trial_id", "SubjectID", "Sentence #", "List", "被試編號", "answer"]
    measures = ["cloze", "rt", "valid", "rapid", "sentence_length", "詞頻"]
    assert list(filter(headers.is_label_header, labels + measures)) == labels
