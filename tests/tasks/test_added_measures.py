"""What --add makes goes through saving, editing and the later commands, in a readable workbook."""

import openpyxl
import pandas as pd
import pytest

import psynorm

OPTIONS = {"preset": "starter", "lm": "none", "add": ["characters", "neighbours"]}


@pytest.fixture(scope="module")
def result():
    return psynorm.score("stimuli/chinese_2x2.xlsx", **OPTIONS)


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "parquet"])
def test_the_characters_table_is_saved_and_loaded(result, tmp_path, suffix):
    result.save(path := tmp_path / f"out.{suffix}")
    loaded = psynorm.load(path)
    pd.testing.assert_frame_equal(loaded.characters, result.characters)
    pd.testing.assert_frame_equal(loaded.sentences, result.sentences)
    assert loaded.columns == result.columns


def test_the_characters_table_follows_edits(result, tmp_path):
    result.save(path := tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    book["stimuli"].delete_rows(2)
    book["stimuli"]["D2"] = "relabelled"
    rows = list(book["characters"].values)[1:]
    book["characters"].delete_rows(2, len(rows))
    for row in reversed(rows):
        book["characters"].append(row)
    book.save(path)
    loaded = psynorm.load(path).characters
    assert loaded["expectancy"][0] == "relabelled"
    pd.testing.assert_frame_equal(loaded, psynorm.score(path, **OPTIONS).characters)


def test_later_commands_take_the_new_measures(result):
    names = ["target_c1_family_size", "target_old20", "pre1_zipf", "target_c2_strokes"]
    compared = psynorm.compare(result, measures=names)
    assert set(names) <= set(compared.means["measure"])
    assert "Target character 2 strokes" in compared.matching["Measure"].tolist()
    chosen = psynorm.match(result, n=8, equal=["target_c1_family_size", "target_old20"]).result
    assert set(chosen.characters["sentence_index"]) == set(chosen.sentences["sentence_index"])
    wishes = ["c1_strokes:0", "c2_family_size:30", "old20:0.2"]
    found = psynorm.suggest(result, item=1, condition="unexpected", match=wishes, top=3).words
    assert found["rank"].max() == 3 and found["c1_strokes"].nunique() == 1
    assert (found["c2_family_size"] - found["c2_family_size"][0]).abs().max() <= 30


def test_a_replaced_target_has_its_own_characters(result):
    edited = psynorm.suggest(result, item=1, condition="unexpected", use="自行车").result
    rows = edited.sentences.query("target_text == '自行车'")
    assert set(rows["target_c1_strokes"]) == {6}
    own = edited.characters.query(f"sentence_index == {rows['sentence_index'].iloc[0]}")
    assert "".join(own.query("target_offset == 0")["char"]) == "自行车"


def test_the_workbook_shows_the_sentence_and_the_targets_main_measures(result, tmp_path):
    result.save(path := tmp_path / "out.xlsx")
    psynorm.score_files(path, output=path, **OPTIONS)  # scoring again changes none of this
    sheet = openpyxl.load_workbook(path)["stimuli"]
    columns = {cell.value: sheet.column_dimensions[cell.column_letter] for cell in sheet[1]}
    shown = [name for name, column in columns.items() if not column.hidden]
    assert shown[6:8] == ["target_text", "target_ngram_surprisal_bits"]
    assert {"target_zipf", "target_c1_strokes", "flags"} < set(shown) and len(shown) < 30
    assert all(column.outlineLevel == column.hidden for column in columns.values())
    assert (sheet.freeze_panes, shown[5]) == ("G2", "sentence")
    assert sheet.sheet_view.zoomScale == 80  # so that the frozen columns leave half of the screen
