import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm.training.prose import article_paragraphs
from psynorm.training.variants import resolve_variants
from psynorm.training.wikitext import page_paragraphs

LASER = "-{zh-hans:激光; zh-hant:雷射;}-"


@pytest.mark.parametrize(
    ("text", "simplified", "traditional"),
    [
        (f"用{LASER}切", "用激光切", "用雷射切"),
        ("-{zh-tw:滑鼠;zh-cn:鼠标;zh-hans:鼠}-", "鼠标", "滑鼠"),
        ("-{A|zh-hk:的士;zh-sg:德士}-", "德士", "的士"),
        ("-{zh-tw:網路}-", "網路", "網路"),
        ("-{巨集=>zh-cn:宏;巨集=>zh-tw:巨集}-", "宏", "巨集"),
        ("-{H|zh-cn:甲;zh-tw:乙}--{T|题}-文", "文", "文"),
        ("-{乾}-隆-{}-", "乾隆", "乾隆"),
        ("-{R|zh-cn:甲}-", "zh-cn:甲", "zh-cn:甲"),
        (f"-{{zh-cn:蓝{LASER};zh-tw:藍}}-", "蓝激光", "藍"),
        ("3-{4", "3-{4", "3-{4"),
    ],
)
def test_variants(text, simplified, traditional):
    assert resolve_variants(text, "simplified") == simplified
    assert resolve_variants(text, "traditional") == traditional


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("'''伞'''是[[工具|用具]]，能挡[[雨]]。", ["伞是用具，能挡雨。"]),
        (f"[[光|{LASER}]]很亮。", ["激光很亮。"]),
        ("{{Infobox|name=伞\n|色=红}}伞很轻。<!-- 注 -->", ["伞很轻。"]),
        ("{{Main|雨}}\n伞很轻<ref name=a>{{cite|x}}书。</ref><ref name=a/>。", ["伞很轻。"]),
        ("伞很轻{{来源请求|1=x}}。{{未知|x}}雨很大。", ["伞很轻。雨很大。"]),
        ("伞（{{lang-en|umbrella}}）很轻。", ["伞很轻。"]),
        ("{{le|雨林|Forest}}有{{formatnum:12}}种{{lang|en|ant}}。", ["雨林有12种ant。"]),
        ("面积是<math>x^2</math>米。雨停了。高{{未知|3}}米。", ["雨停了。"]),
        ("[[File:a.png|thumb|一把[[伞]]。]]雨停了。[[Category:雨]][[en:Rain]]", ["雨停了。"]),
        ('{| class="wikitable"\n|-\n| 格子。\n|}\n雨停了。', ["雨停了。"]),
        ("{|\n| 没有结尾的表。\n\n雨停了。", ["雨停了。"]),
        ("== 历史 ==\n雨停了。\n* 短语\n* 这是一句话。", ["雨停了。", "这是一句话。"]),
        ("== 参考文献 ==\n一本书。\n=== 网页 ===\n一页。\n== 其他 ==\n雨停了。", ["雨停了。"]),
        ("It is {{convert|3|km|mi}}\nlong &amp; [http://a.b wide].", ["It is 3 km long & wide."]),
        ("{{As of|2016}}, it rains. ''It'' is wet.", ["It is wet."]),
        ("雨停了。<ref>一本书。\n\n伞很轻。<ref>报。</ref>", ["雨停了。", "伞很轻。"]),
        ("#REDIRECT [[雨]]。", []),
    ],
)
def test_prose(wikitext, prose):
    assert list(page_paragraphs(wikitext, "simplified")) == prose


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        (
            "伞（，）很轻。伞（英语：）很轻。伞（；1900年）很轻。",
            ["伞很轻。伞很轻。伞（1900年）很轻。"],
        ),
        ("有、、等。他写了《》。，是工具。其中：。雨停了。", ["雨停了。"]),
        ("At , it is far. It is . It costs .5 of it.", ["It costs .5 of it."]),
        ("历史 \n雨停了。\nthumb|一把伞。\n\n外部連結 \n 一个网站。\n\n雨具", ["雨停了。"]),
        ("-{H|zh-cn:甲;\nzh-tw:乙}-雨停了。", ["雨停了。"]),
    ],
)
def test_text_whose_templates_were_deleted(text, prose):
    assert list(article_paragraphs(text, "simplified")) == prose


_PIECES = ["{{", "}}", "[[", "]]", "|", "-{", "}-", "<ref>", "</ref>", "{|", "\n", "*", "''", "=="]


@given(st.lists(st.sampled_from([*_PIECES, "雨", "。", "雨。", "（", "）"])).map("".join))
def test_broken_markup_never_reaches_the_corpus(wikitext):
    prose = "\n".join(page_paragraphs(wikitext, None))
    assert not [mark for mark in ("{{", "}}", "[[", "]]", "|", "<ref", "\ufdd0") if mark in prose]
