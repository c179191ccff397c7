import pytest
from wordfreq import zipf_frequency

from psynorm.lexicon.frequency import WordfreqList
from psynorm.text.languages import language_for


@pytest.mark.parametrize(
    ("word", "language", "folded"),
    [
        ("ＤＶＤ機", "zh", "dvd机"),
        ("機械", "ja", "機械"),
        ("Didn’t", "en", "didn't"),
        ("Straße", "de", "strasse"),
        ("Işık", "tr", "ışık"),
    ],
)
def test_spellings_fold_by_the_rules_of_their_language(word, language, folded):
    assert language_for(language).fold(word) == folded


def test_a_capital_dotted_i_has_the_frequency_that_wordfreq_gives_it():
    assert WordfreqList(language_for("tr")).zipf(["İyi"]) == pytest.approx(
        [zipf_frequency("İyi", "tr")], abs=0.01
    )
