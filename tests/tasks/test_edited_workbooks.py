"""However a normed workbook is edited, commands give what a fresh scoring of its sheet would.

The fresh scoring is of a plain workbook that holds only the user's table, so it shares nothing
with the code that opens normed files.
"""

import shutil
import subprocess
from random import Random

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font

import psynorm
from psynorm import PsynormError

ITEMS = [
    ("妹妹", "带了一把", "雨伞", "椅子"),
    ("爷爷", "喝了一杯", "绿茶", "墨水"),
    ("老师", "写了一封", "书信", "面包"),
    ("哥哥", "买了一辆", "汽车", "冰箱"),
    ("奶奶", "点了一支", "蜡烛", "钥匙"),
    ("弟弟", "吃了一个", "苹果", "手机"),
]
NUMBERED = [(number, number / 7, *item) for number, item in enumerate(ITEMS, 1)]
PAIRS = [
    (n, condition, round(cloze / (1 + at), 3), who, did, nouns[at])
    for n, cloze, who, did, *nouns in NUMBERED
    for at, condition in enumerate("ab")
]
# Each layout's header, rows and options.
LAYOUTS = {
    "long": (
        ["item", "cond", "cloze", "sentence"],
        [[*row[:3], "{}/{}/【{}】/就走了。".format(*row[3:])] for row in PAIRS],
        {"text": "sentence", "by": "cond"},
    ),
    "regions": (
        ["item", "cond", "cloze", "who", "did", "noun"],
        [list(row) for row in PAIRS],
        {"regions": "who,did,noun", "target_region": -1, "by": "cond"},
    ),
    "wide": (
        ["item", "cloze", "a", "b"],
        [[n, n % 4, *(f"{w}/{d}/【{x}】。" for x in nouns)] for n, _, w, d, *nouns in NUMBERED],
        {"wide": "a,b"},
    ),
    "frames": (
        ["item", "cloze", "frame", "a", "b"],
        [[n, n % 4, f"{who}{did}___。", *nouns] for n, _, who, did, *nouns in NUMBERED],
        {"frame": "frame", "fill": "a,b"},
    ),
    "crossed": (
        ["item", "cloze", "who", "did", "a", "b"],
        [[n, n % 4, *item] for n, _, *item in NUMBERED],
        {"regions": "who,did,a|b", "target_region": -1},
    ),
    "words": (
        ["item", "cond", "cloze", "position", "word"],
        [[*row[:3], at, word] for row in PAIRS for at, word in enumerate(row[3:], 1)],
        {"word": "word", "sentence_id": "item,cond", "by": "cond"},
    ),
}


class Workbook:
    """A normed workbook as lists of cells, and the edits that the docs allow."""

    def __init__(self, path, layout):
        book = openpyxl.load_workbook(path)
        self.sheets = {sheet.title: [list(row) for row in sheet.values] for sheet in book}
        self.titles = dict.fromkeys(self.sheets, 0)  # how many rows stand above each header
        self.names = {name: name for name in self.sheets}
        self.theirs, _, options = LAYOUTS[layout]
        self.options = options | {"item": "item"}

    def sort(self, random):
        rows = self.sheets[random.choice([*self.sheets, "Main", "regions"])]
        column = random.randrange(len(rows[0]))
        rows[1:] = sorted(rows[1:], key=lambda row: str(row[column]), reverse=random.random() < 0.5)

    def delete_item(self, random):
        header, *rows = self.sheets["Main"]
        at = header.index("item")
        item = random.choice(rows)[at]
        self.sheets["Main"][1:] = [row for row in rows if row[at] != item]

    def delete_row(self, random):
        rows = self.sheets[random.choice(["Main", "Main", "tokens", "regions"])]
        if len(rows) > 1:
            del rows[random.randrange(1, len(rows))]

    def copy_row(self, random):
        rows = self.sheets[random.choice([*self.sheets, "Main"])]
        if len(rows) > 1:
            rows.insert(random.randrange(1, len(rows)), list(random.choice(rows[1:])))

    def insert_column(self, random):
        sheet = random.choice([*self.sheets, "Main", "Main"])
        header, *rows = self.sheets[sheet]
        at, name = random.randrange(len(header) + 1), f"rating{len(header)}"
        header.insert(at, name)
        for row in rows:
            row.insert(at, 4 if sheet == "Main" else None)
        self.theirs = [*self.theirs, name]

    def insert_title(self, random):
        self.titles[random.choice([*self.sheets, "Main", "Main"])] += 1

    def rename_sheet(self, random):
        self.names[random.choice([*self.sheets, "Main", "Main"])] = f"Sheet{random.random():.6f}"

    def change_cloze(self, random):
        header, *rows = self.sheets["Main"]
        random.choice(rows)[header.index("cloze")] = 0.25

    def swap_sentences(self, random):
        header, *rows = self.sheets["Main"]
        row = random.choice(rows)
        if "a" in header:
            a, b = header.index("a"), header.index("b")
            row[a], row[b] = row[b], row[a]

    EDITS = (
        *(sort, sort, delete_item, delete_row, copy_row, insert_column),
        *(insert_title, rename_sheet, change_cloze, swap_sentences),
    )

    def save(self, path):
        sheets = {name: self._titled(name, rows) for name, rows in self.sheets.items()}
        return save(path, {self.names[name]: rows for name, rows in sheets.items()})

    def fresh(self, scorer, path):
        """Score the user's table as it now stands, without any of psynorm's columns or sheets."""
        rows = self.sheets["Main"]
        kept = [at for at, name in enumerate(rows[0]) if name in self.theirs]
        save(path, {"Main": self._titled("Main", [[row[at] for at in kept] for row in rows])})
        return scorer.score(path, header=self.titles["Main"] + 1, **self.options)

    def _titled(self, sheet, rows):
        return [["Experiment 1"]] * self.titles[sheet] + rows


def save(path, sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.fixture(scope="module")
def scorer():
    return psynorm.Scorer(preset="starter", lm="none", ngram="wiki_words")


@pytest.fixture(scope="module")
def normed(scorer, tmp_path_factory):
    """The path of a normed workbook of each layout."""
    folder, paths = tmp_path_factory.mktemp("normed"), {}
    for name, (header, rows, options) in LAYOUTS.items():
        result = scorer.score(
            save(folder / "in.xlsx", {"Main": [header, *rows]}), item="item", **options
        )
        paths[name] = result.save(folder / f"{name}.xlsx")[0]
    return paths


def edited(normed, layout, seed):
    book, random = Workbook(normed[layout], layout), Random(f"{layout} {seed}")
    for edit in random.choices(Workbook.EDITS, k=random.randint(2, 6)):
        edit(book, random)
    return book


def assert_same(tables, expected):
    for name, table in expected.items():
        pd.testing.assert_frame_equal(tables[name], table, obj=name)


def agreements(path, fresh):
    """Count the commands that give from the file what they give afresh. The rest must refuse."""
    count = 0
    for command in (psynorm.compare, psynorm.lists):
        try:
            found = command(path)
        except PsynormError as refusal:
            assert "\n" not in str(refusal)
        else:
            expected = command(fresh).tables
            # This one prints rounded means, and a spreadsheet keeps only 15 digits of 4.645.
            expected.pop("matching", None)
            assert_same(found.tables, expected)
            count += 1
    return count


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_edits_give_a_fresh_scoring_or_a_refusal(scorer, normed, tmp_path, layout):
    seeds, count = range(5), 0
    for seed in seeds:
        book = edited(normed, layout, seed)
        fresh = book.fresh(scorer, tmp_path / "fresh.xlsx")
        count += agreements(book.save(tmp_path / "x.xlsx"), fresh)
    assert count > len(seeds), "most of the two commands' runs must not be refusals"


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_likewise_after_libreoffice_has_saved_it(scorer, normed, tmp_path, suffix):
    books = {layout: edited(normed, layout, suffix) for layout in LAYOUTS}
    paths = [book.save(tmp_path / f"{layout}.xlsx") for layout, book in books.items()]
    profile = f"-env:UserInstallation={(tmp_path.parent / 'libreoffice').as_uri()}"
    convert = ["--headless", "--convert-to", suffix, "--outdir", tmp_path / "saved"]
    subprocess.run(["soffice", profile, *convert, *paths], check=True, capture_output=True)
    count = sum(
        agreements(tmp_path / "saved" / f"{layout}.{suffix}", book.fresh(scorer, paths[0]))
        for layout, book in books.items()
    )
    assert count > len(books)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_table_follows_the_sheet(scorer, normed, tmp_path, layout):
    book, random = Workbook(normed[layout], layout), Random(0)
    book.delete_item(random)
    book.titles["Main"] = 2
    for rows in book.sheets.values():
        rows[1:] = random.sample(rows[1:], len(rows) - 1)
    loaded = psynorm.load(book.save(tmp_path / "x.xlsx"))
    fresh = book.fresh(scorer, tmp_path / "fresh.xlsx")
    names = ("sentences", "words", "regions", "tokens")
    assert_same(loaded.frames, {name: fresh.frames[name] for name in names})
    cited = (each.problems.dropna(subset="row") for each in (loaded, fresh))
    now, afresh = (sorted(each["cell"] + each["problem"]) for each in cited)
    assert now == afresh


@pytest.mark.parametrize(
    ("layout", "old", "options"),
    [
        ("long", "cond", {"by": "new"}),
        ("regions", "did", {"regions": "who,new,noun"}),
        ("wide", "b", {"wide": "a,new"}),
        ("crossed", "a", {"regions": "who,did,new|b"}),
    ],
)
def test_a_renamed_header_is_followed(scorer, normed, tmp_path, layout, old, options):
    book = Workbook(normed[layout], layout)
    header = book.sheets["Main"][0]
    header[header.index(old)] = "new"
    book.theirs, book.options = [*book.theirs, "new"], book.options | options
    path, fresh = book.save(tmp_path / "x.xlsx"), book.fresh(scorer, tmp_path / "fresh.xlsx")
    assert agreements(path, fresh) == 2
    assert_same(psynorm.load(path).frames, {"words": fresh.words})
    assert scorer.score(path).sentences.equals(fresh.sentences)


def test_a_backup_beside_a_renamed_sheet_is_a_question(normed, tmp_path):
    sheets = Workbook(normed["long"], "long").sheets
    rows = sheets.pop("Main")
    path = save(tmp_path / "x.xlsx", {"Backup": rows, "Real": rows[:-2], **sheets})
    with pytest.raises(PsynormError, match="Give --sheet one of: Backup, Real"):
        psynorm.lists(path)
    assert len(psynorm.lists(path, sheet="Real").lists) == 10


def test_one_of_several_scored_sheets_may_be_renamed(scorer, tmp_path):
    header, rows, _ = LAYOUTS["long"]
    source = save(tmp_path / "in.xlsx", {"A": [header, *rows[:8]], "B": [header, *rows[8:]]})
    models = {"preset": "starter", "lm": "none", "ngram": "wiki_words"}
    psynorm.score_files(source, sheet="all", output=(path := tmp_path / "x.xlsx"), **models)
    book = openpyxl.load_workbook(path)
    book["B"].title = "Second"
    book.save(path)
    assert psynorm.load(path, "Second").sentences["item"].tolist() == [5, 5, 6, 6]


def test_a_row_with_no_scores_loads_empty_and_stays_unscored(normed, tmp_path):
    book = Workbook(normed["long"], "long")
    book.sheets["Main"][3][3] = "他/点了一支/【香烟】/就走了。"
    with pytest.warns(UserWarning, match="row 4 has been edited"):
        loaded = psynorm.load(book.save(tmp_path / "x.xlsx"))
    assert loaded.sentences["target_zipf"].isna().tolist() == [at == 2 for at in range(12)]
    for source in (loaded, loaded.save(tmp_path / "y.csv")[0]):
        with pytest.raises(PsynormError, match="row 4 has been edited"):
            psynorm.lists(source)


def test_a_further_table_is_stored_and_follows_the_sheet(normed, tmp_path):
    result = psynorm.load(normed["long"])
    result.frames["characters"] = result.tokens[["row", "token", "start", "sentence_index"]]
    book = Workbook(result.save(tmp_path / "x.xlsx")[0], "long")
    del book.sheets["Main"][1:3]
    loaded = psynorm.load(book.save(tmp_path / "y.xlsx"))
    assert loaded.frames["characters"].equals(loaded.tokens[list(loaded.frames["characters"])])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_outputs_of_match_and_suggest_follow_the_same_rule(scorer, normed, tmp_path, layout):
    psynorm.match(normed[layout], 4, output=(path := tmp_path / "matched.xlsx"))
    if layout != "words":  # its copy has no cell that holds the word
        item = psynorm.load(path).sentences["item"][0]
        used = psynorm.suggest(path, int(item), use="香烟", condition="a", scorer=scorer)
        path = used.save(tmp_path / "used.xlsx")[0]
    book = Workbook(path, layout)
    del book.sheets["sentences"][-2:]
    book.sheets["regions"][1:] = book.sheets["regions"][:0:-1]
    before = psynorm.load(path).regions
    after = psynorm.load(book.save(tmp_path / "x.xlsx"))
    assert after.sentences["row"].tolist() == [2, 3, 4, 5, 6, 7]
    assert after.regions["text"].tolist() == before["text"].tolist()[: len(after.regions)]
    assert len(psynorm.lists(after).lists) == 6


def test_targets_in_bold_type_survive_a_csv_output(scorer, tmp_path):
    header, rows, options = LAYOUTS["regions"]
    book = openpyxl.load_workbook(save(tmp_path / "in.xlsx", {"Main": [header, *rows]}))
    for cell in book["Main"]["F"][1:]:
        cell.font = Font(bold=True)
    book.save(tmp_path / "in.xlsx")
    result = scorer.score(tmp_path / "in.xlsx", regions=options["regions"], target_style="bold")
    for name in ("x.csv", "x.xlsx"):
        assert agreements(result.save(tmp_path / name)[0], result) == 2
