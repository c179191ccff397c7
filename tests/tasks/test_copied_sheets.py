"""A scored sheet that has been parted from its `about` is a plain table, but never a stale one."""

import openpyxl
import pytest

import psynorm

OPTIONS = {"preset": "starter", "lm": "none", "ngram": "none"}


def test_an_edit_is_noticed_in_a_sheet_copied_out_of_its_workbook(tmp_path):
    psynorm.score("stimuli/chinese_2x2.xlsx", **OPTIONS).save(path := tmp_path / "copy.xlsx")
    book = openpyxl.load_workbook(path)
    for name in book.sheetnames[1:]:
        del book[name]
    book.save(path)
    before = psynorm.compare(path, measures="target_zipf").means

    book["stimuli"]["F3"] = "妹妹出门时带了一把【小提琴】就走了。"
    book.save(path)
    with pytest.raises(psynorm.PsynormError, match="row 3 has been edited"):
        psynorm.compare(path, measures="target_zipf")
    after = psynorm.compare(psynorm.score(path, **OPTIONS), measures="target_zipf").means
    assert (after["mean"] != before["mean"]).sum() == 1
