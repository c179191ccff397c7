from math import log10, nan

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psynorm.core.errors import PsynormError
from psynorm.lexicon.word_list import common_words
from psynorm.lexicon.word_table import read_values
from psynorm.tasks.shared.word_tables import load_frequency, load_norms
from psynorm.text.languages import ENGLISH, language_for


@pytest.fixture
def table(tmp_path):
    """Write rows that are separated by |."""

    def write(rows, encoding="utf-8"):
        path = tmp_path / "table.txt"
        path.write_text(rows.replace("|", "\n") + "\n", encoding)
        return path

    return write


@pytest.mark.parametrize(
    ("rows", "words", "expected"),
    [
        # Across scripts (customer, umbrella), both ways. The unknown word is empty.
        ("No.,Word,v|1,顧客,5.5|2,雨傘,0", "顾客 顧客 雨伞 猫", [5.5, 5.5, 0, nan]),
        ("词语,v|顾客,5.5|雨伞,6", "顧客 雨傘 顧客", [5.5, 6, 5.5]),
        # Simplified 发 is both 發 'send' and 髮 'hair'; 了解 'understand' has two equal entries.
        ("Word,v|發,1|髮,2|瞭解,3|瞭解,3", "发 發 髮 了解", [nan, 1, 2, 3]),
        # A traditional table's 后 'queen' and 發 do not stand in for 後 'after' and 髮.
        ("Word,v|后,1|發,2|顧客,3", "後 髮 后", [nan, nan, 1]),
        ("Word,v|May,1|may,2|Tea,3", "May may MAY tea", [1, 2, nan, 3]),
        ("Word,v|bank,1|bank,2|tea,3|tea,", "bank tea", [nan, 3]),
        ("Word,v|null,1|NA,2|TRUE,3|didn’t,4| tea ,5", "null NA true didn't tea", [1, 2, 3, 4, 5]),
        ("Word,v|a,NA|b,#N/A|c,-|d,−1.5|e,", "a b c d e", [nan, nan, nan, -1.5, nan]),
        ("Wort;v|Tee;5,25|Hund;1,125", "Tee Hund", [5.25, 1.125]),
        ("Our ratings||v,stimulus|4,tea|5,jam", "jam", [5]),
    ],
)
def test_norms_are_joined_by_word(table, rows, words, expected):
    found = load_norms(table(rows)).look_up(words.split())
    assert found.columns.tolist() == ["v"]
    assert found["v"].tolist() == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("code", "entries", "words", "found"),
    [
        ("tr", "ışık iyi", "Işık İyi", [True, True]),  # light, good
        ("de", "Maße Straße", "Masse straße", [False, True]),  # measures, street; mass
        ("ja", "机 犬", "機 机", [False, True]),  # desk, dog; machine
        ("zh", "机 犬", "機 机", [True, True]),
    ],
)
def test_norms_and_frequencies_fold_words_by_the_language(table, code, entries, words, found):
    path = table("Corpus size: 100|word,count|{},5|{},7".format(*entries.split()))
    language = language_for(code)
    assert load_norms(path, language).look_up(words.split())["count"].notna().tolist() == found
    assert pd.notna(load_frequency(path, language).zipf(words.split())).tolist() == found


def test_only_the_norms_that_disagree_are_emptied_and_their_rows_are_named(table):
    norms = load_norms(table("Word,pos,letters|bank,noun,4|tea,noun,3|bank,verb,4"))
    expected = pd.DataFrame({"pos": [None, "noun"], "letters": [4.0, 3.0]})
    pd.testing.assert_frame_equal(norms.look_up(["bank", "tea"]), expected)
    assert norms.conflicts(["bank", "tea", "jam"]) == {"bank": [2, 4]}
    assert norms.look_up([]).shape == (0, 2)
    assert norms.conflicts(["jam"]) == {}


@settings(max_examples=40, deadline=None)
@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.booleans(), st.booleans())
def test_numbers_read_the_same_in_either_convention(hundredths, grouped, continental):
    cells = [format(n / 100, ",.2f" if grouped else ".2f") for n in hundredths]
    if continental:
        cells = [cell.translate(str.maketrans(",.", ".,")) for cell in cells]
    found = read_values(pd.DataFrame({"v": cells}), "file")["v"]
    assert found.tolist() == pytest.approx([n / 100 for n in hundredths])


SUBTLEX_LIKE = (
    '"Total {0} count: 2,000,000"\t\t|"Context number: 10"\t\t|{1}\t{2}Count\t{2}/million|'
    "我\t20000\t10000|的\t10000\t5000|后\t2000\t1000|伞\t2\t1|後\t1\t0.5"
)


@pytest.mark.parametrize(
    ("names", "unit"),
    [(("word", "Word", "W"), "word"), (("character", "Character", "CHR"), "char")],
)
def test_subtlex_ch_layout(table, names, unit):
    frequencies = load_frequency(table(SUBTLEX_LIKE.format(*names), "gbk"))
    assert frequencies.unit == unit
    assert "2,000,000 tokens (as the file states)" in frequencies.card.details
    # The stray traditional 後 is not taken for the frequency of that word.
    found = frequencies.zipf(["我", "伞", "傘", "後", "猫"])
    assert found == pytest.approx([7, 3, 3, 6, nan], nan_ok=True)


@pytest.mark.parametrize(
    ("rows", "words", "expected"),
    [
        ("Corpus size: 100|word,count|tea,90|jam,10|yak,0", "jam Jam yak", [8, 8, nan]),
        ("Corpus size: 1000|tea\t90|jam\t9|yak\t1", "tea yak", [log10(9e7), 6]),
        ("Total word count: 1,000,000|word,count|tea,100|jam,10|yak,1", "tea jam", [5, 4]),
        ("Corpus size: 1,000,000|tea,100|jam,10|yak,1", "tea jam", [5, 4]),
        ("word,count|tea,89|total,1|jam,１０|Total,1000", "jam total", [7, 6]),
        ("Corpus size: 100|rank,word,n|1,tea,90|2,jam,10", "jam", [8]),
        ('Corpus size: 10 000|word,count|tea,"9,000"|jam,"1,000"', "jam", [8]),
        ("Corpus size: 100|word,pos,freq|The,d,4|the,d,5|the,x,1|jam,n,90", "The the", [8, 8]),
        # The rates show that the list is only the top of a corpus of 50 million.
        ("Word\tFREQcount\tCDcount\tSUBTLWF|I\t500000\t9\t10000|jam\t50\t2\t1", "i jam", [7, 3]),
        ("Word,Freq,Zipf|tea,1.5,4.5|jam,0.2,3.25", "jam", [3.25]),
        ("Word,per million|tea,100|jam,0.1", "tea jam", [5, 2]),
        ("Corpus size: 100|詞,頻次|發,6|髮,4|顧客,90", "发 髮 顾客", [8, log10(4e7), log10(9e8)]),
    ],
)
def test_other_frequency_lists(table, rows, words, expected):
    frequencies = load_frequency(table(rows))
    assert frequencies.unit == "word"
    assert frequencies.zipf(words.split()) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("load", "rows", "message"),
    [
        (
            load_norms,
            "prime,target,v|tea,cup,1|jam,jar,2",
            r"\(prime, target\). Give it the header",
        ),
        (load_norms, "No.,Word|1,tea|2,jam", "no norms"),
        (load_norms, "Word,v|tea,1|jam,2..5|yak,3", "row 3: '2..5' is not a number"),
        (load_norms, "Word;v|tea;5,400|jam;3,125", "row 2: the comma in 5,400 could mark"),
        (load_frequency, "Word,Freq|tea,1.5|jam,2.25", "'Freq' of table.txt does not hold raw"),
        (load_frequency, "Word,a,b|tea,1,2|jam,3,4", "Give it the header Count"),
        (load_frequency, "Word,Count|tea,0|jam,0", "no frequency above 0"),
        (load_frequency, "Word,Count|tea,90|jam,10", "only 2 entries.*Corpus size"),
        (load_frequency, "Word,Count|tea,90|jam,10|Total,100", "Corpus size"),
        (load_frequency, "Corpus size: 51 million|Word,Count|tea,900|jam,10", "total in full"),
        (load_frequency, "Word,Count|tea,90|jam,4 5|yak,1", "row 3: '4 5' is not a number"),
        (load_norms, "Word,v|tea,4.125|jam,inf|yak,3", "row 3: 'inf' is not a number"),
        (load_norms, "Word,v|a,1|b,<2|c,3|d,<2|e,5", "row 3: '<2' is not a number"),
    ],
)
def test_refusals_name_the_cause(table, load, rows, message):
    with pytest.raises(PsynormError, match=message):
        load(table(rows))


def test_a_long_list_gives_its_own_corpus_size_unless_it_lacks_the_commonest_words(table):
    def listing(words):
        return table("word,count|" + "|".join(f"{word},10" for word in words))

    words = common_words(ENGLISH)
    assert load_frequency(listing(words[:10_000]), ENGLISH).zipf(["tea"]) == pytest.approx([5])
    with pytest.raises(PsynormError, match="lacks most of the commonest words"):
        load_frequency(listing(words[100:10_100]), ENGLISH)
