"""A design is experiments, then items, then conditions; and a list has one version of each item."""

import random
import zipfile
from itertools import product

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import psynorm
from psynorm import PsynormError

WORDS = ["".join(letters) for letters in product("bdfgklmnprst", "aeiou", "bdgklmnprst", "aeiou")]
ONLY_WORDS = {"preset": "english", "lm": "none", "ngram": "none"}


def items(count, conditions=("good", "bad"), seed=0, **columns):
    """Items numbered from 1, whose versions differ in one word. `note` names the real item."""
    rng = random.Random(seed)
    rows = []
    for item in range(1, count + 1):
        frame = " ".join(rng.sample(WORDS, 6))
        for condition in conditions:
            sentence = f"The {frame} {rng.choice(WORDS)}."
            rows.append((item, condition, sentence, rng.gauss(0, 1), f"{seed}:{item}"))
    names = ["item", "condition", "sentence", "x", "note"]
    return pd.DataFrame(rows, columns=names).assign(**columns)


def stacked(*tables):
    return pd.concat(tables, ignore_index=True)


def two_experiments(column="experiment", second=("good", "bad")):
    return stacked(items(6, **{column: "agree"}), items(6, second, 1, **{column: "npi"}))


def assert_one_version_each(trials, table):
    """`note` names each row's real item, and is no column of the design."""
    assert (pd.crosstab(trials["list"], trials["note"]) == 1).all(axis=None)
    assert set(trials["sentence"]) == set(table["sentence"])
    readings = trials.groupby("note")["sentence"].value_counts()
    assert (readings.groupby("note").nunique() == 1).all()


@pytest.fixture(scope="module")
def scorer():
    return psynorm.Scorer(**ONLY_WORDS)


@settings(max_examples=30, deadline=None)
@given(
    experiments=st.lists(st.tuples(st.integers(4, 9), st.integers(2, 4)), min_size=1, max_size=3),
    filler_sets=st.lists(st.tuples(st.integers(2, 5), st.integers(1, 3)), max_size=2),
    header=st.sampled_from(["experiment", "type"]),
    naming=st.sampled_from(["from 1", "own conditions", "prefixed"]),
    copies=st.integers(1, 2),
    seed=st.integers(0, 99),
)
def test_every_list_has_one_version_of_each_item(
    experiments, filler_sets, header, naming, copies, seed
):
    parts = []
    for number, (count, conditions) in enumerate(experiments):
        names = [
            name + "xyz"[number] * (naming == "own conditions") for name in "abcd"[:conditions]
        ]
        part = items(count, names, number, **{header: f"E{number}"})
        if naming == "prefixed":
            part["item"] = part["condition"].str.upper() + part["item"].astype(str)
        parts.append(part)
    for number, (count, versions) in enumerate(filler_sets):
        parts.append(items(count, "jkl"[:versions], 9 + number, **{header: f"filler{number}"}))
    table = stacked(*parts).astype({"item": str})
    sheet = stacked(*(table.assign(list=copy) for copy in range(copies)))
    sheet = sheet.sample(frac=1, random_state=seed)
    trials = psynorm.lists(sheet, item=[header, "item"], by="condition", max_run=9, seed=seed).lists
    assert_one_version_each(trials, table)


@pytest.mark.parametrize("column", ["experiment", "type", "phenomenon"])
@pytest.mark.parametrize("second", [("good", "bad"), ("p", "q", "r")])
def test_experiments_are_found_and_check_prints_them(scorer, tmp_path, column, second):
    table = two_experiments(column, second)
    assert f"npi: 6 items in {len(second)} conditions" in repr(psynorm.check(table))
    scorer.score(table).save(tmp_path / "normed.xlsx")
    for source in (table, tmp_path / "normed.xlsx"):
        assert_one_version_each(psynorm.lists(source).lists, table)


def test_each_experiment_has_its_own_tests():
    table = two_experiments(second=("good", "bad", "odd"))
    found = psynorm.compare(table, item="item,experiment", differ="x:bad>good", equal="x")
    assert found.pairs["experiment"].tolist() == ["agree", "npi", "npi", "npi"]
    for name, rows in table.groupby("experiment"):
        x = rows.pivot(index="item", columns="condition", values="x")
        pair = found.pairs[found.pairs["experiment"] == name].iloc[0]
        assert pair["p"] == pytest.approx(stats.ttest_rel(x["good"], x["bad"]).pvalue)
    assert found.pairs["p_holm"][0] == found.pairs["p"][0]
    assert found.effects["experiment"].tolist() == ["npi"]
    assert found.verdicts["a"].str.split("/").str[0].tolist() == ["agree"] * 2 + ["npi"] * 2
    assert found.matching.columns[:5].tolist() == ["Experiment", "Measure", "good", "bad", "odd"]
    one = psynorm.compare(table, differ="x:npi/bad>npi/good").verdicts
    assert one["claim"].tolist() == ["x: npi/bad > npi/good"]


def test_match_report_and_lme4_keep_experiments_apart(scorer, tmp_path):
    result = scorer.score(two_experiments())
    chosen = psynorm.match(result, 4, equal="x", output=tmp_path / "chosen.xlsx")
    assert chosen.sentences["experiment"].value_counts().tolist() == [8, 8]
    tidy = psynorm.lists(tmp_path / "chosen.xlsx").lme4
    assert tidy["item"].nunique() == 8 and set(tidy["condition"]) == {"good", "bad"}
    assert tidy.groupby("experiment")["condition_c"].sum().tolist() == [0, 0]
    page = psynorm.report(result, tmp_path / "report.html", measures="x").read_text("utf-8")
    assert "<h4>agree</h4>" in page and "<h4>npi</h4>" in page


def test_one_item_column_for_two_experiments_is_refused():
    with pytest.raises(PsynormError, match=r"unrelated.*--item experiment,item"):
        psynorm.compare(two_experiments(), item="item")


def test_a_factor_between_items_is_no_experiment():
    options = {"item": "verb,item", "by": "verb,condition"}
    effects = psynorm.compare(two_experiments("verb"), **options).effects
    assert effects["effect"].tolist() == ["verb", "condition", "verb × condition"]


def test_unrelated_sentences_are_never_paired(scorer):
    table = stacked(items(8, ["idiom"]), items(8, ["literal"], 1))
    assert "look unrelated" in repr(psynorm.check(table))
    for source, command in product([table, scorer.score(table)], [psynorm.compare, psynorm.lists]):
        with pytest.raises(PsynormError, match=r"rows 1 and 9 are both item 1.*--item none"):
            command(source)
    assert psynorm.compare(table, item="none").pairs["test"].tolist() == ["Welch"]
    assert psynorm.compare(table, paired=True).pairs["test"].tolist() == ["paired"]


def test_frames_that_share_only_their_target_stay_paired():
    table = stacked(items(12, ["high"]), items(12, ["low"], 1))
    table["sentence"] = table["sentence"].str[:-1] + table["item"].map(" target{}.".format)
    assert psynorm.compare(table).pairs["test"].tolist() == ["paired"]


def test_prefixed_names_of_unrelated_sentences_stay_apart():
    table = stacked(items(6, ["HI"]), items(6, ["LO"], 1))
    table["item"] = table["condition"] + table["item"].astype(str)
    assert len(psynorm.lists(table).counts) == 1


@pytest.mark.parametrize("names", [range(16), [f"{c}{i}" for i in range(8) for c in "PQ"]])
def test_versions_with_names_of_their_own_are_refused(names):
    with pytest.raises(PsynormError, match="share most of their words"):
        psynorm.lists(items(8).assign(item=names).sample(frac=1, random_state=0))


@pytest.mark.parametrize(
    "fillers",
    [
        items(4, "jk", 1, type="filler"),
        items(4, ["filler", "filler"], 1),
        stacked(items(4, ["filler_a"], 1), items(4, ["filler_b"], 2)),
    ],
    ids=["versions", "versions with one label", "two sets numbered from 1"],
)
def test_fillers_that_share_a_number(fillers):
    table = stacked(items(4), fillers)
    assert_one_version_each(psynorm.lists(table).lists, table)


def test_a_filler_that_is_a_version_of_an_item_is_refused():
    with pytest.raises(PsynormError, match="6 fillers are versions of experimental items"):
        psynorm.lists(items(6, "abc"), fillers="condition=c")


@pytest.mark.parametrize("dropped", [["item"], ["item", "condition"]])
def test_consecutive_rows_form_an_item_even_after_sorting(scorer, dropped):
    table = stacked(items(3, ["filler"], 1, type="filler"), items(6)).drop(columns=dropped)
    assert "6 items in 2 conditions, within items" in repr(psynorm.check(table, item_rows=2))
    assert_one_version_each(psynorm.lists(table, item_rows=2).lists, table)
    result = scorer.score(table, item_rows=2)
    result.sentences = result.sentences.sort_values("x", ignore_index=True)
    assert_one_version_each(psynorm.lists(result).lists, table)


def test_consecutive_rows_that_do_not_fit():
    table = items(7).drop(columns="item")
    with pytest.raises(PsynormError, match="13 experimental rows leave 1 over"):
        psynorm.lists(table[1:], item_rows=2)
    with pytest.raises(PsynormError, match="look unrelated"):
        psynorm.lists(table[1:-1], item_rows=2)


def test_factors_are_found_from_how_they_cross():
    table = items(8, "abcd").drop(columns="condition")
    table = table.assign(
        list=[(row + row // 4) % 4 for row in range(32)],
        tense=["past"] * 16 + ["present"] * 16,
        preview=["valid", "valid", "invalid", "invalid"] * 8,
        voice=["active", "passive"] * 16,
    )
    assert psynorm.check(table).tables[0].layout.by == ("preview", "voice")
    assert psynorm.check(table.drop(columns="voice")).tables[0].layout.by == ()
    named = table.rename(columns={"preview": "condition"})
    assert psynorm.check(named).tables[0].layout.by == ("condition", "voice")


def test_crossed_regions_give_their_factors(scorer):
    columns = {name: WORDS[at * 99 :: 7][:5] for at, name in enumerate(["who", "that", "v1", "v2"])}
    result = scorer.score(pd.DataFrame(columns), regions="who,that?,v1|v2")
    effects = psynorm.compare(result, measures="n_chars").effects
    assert effects["effect"].tolist() == ["factor1", "factor2", "factor1 × factor2"]


@pytest.mark.parametrize("names", [("expected", "unexpected"), ("type1", "type2")])
def test_a_stimulus_word_is_never_a_role(scorer, names):
    table = items(4, "a")[["sentence"]] + " Then ___."
    table[list(names)] = [("practice", "soup"), ("tea", "filler"), ("rice", "mud"), ("a", "b")]
    made = psynorm.lists(scorer.score(table, frame="sentence", fill=names))
    assert set(made.lists["role"]) == {"experimental"}


def test_a_word_that_names_a_condition_is_no_role():
    table = items(4, ["fill", "pour"])
    table["sentence"] = "They " + table["condition"] + " " + table["sentence"]
    assert set(psynorm.lists(table).lists["role"]) == {"experimental"}


def test_hidden_rows_count_and_are_counted(tmp_path):
    path = tmp_path / "items.xlsx"
    items(4).to_excel(path, index=False)
    book = openpyxl.load_workbook(path)
    for row in (4, 5, 40):
        book.active.row_dimensions[row].hidden = True
    book.save(path)
    said = "2 rows are hidden or filtered out, starting at row 4."
    assert said in repr(psynorm.check(path))
    psynorm.score(path, **ONLY_WORDS).save(tmp_path / "normed.xlsx")
    for source in (path, tmp_path / "normed.xlsx"):
        made = psynorm.lists(source)
        assert len(made.lists) == 8 and any(said in note for note in made.notes)


def test_lists_hold_the_text_as_typed(scorer):
    table = items(4)
    table["sentence"] = "Who’s there ?|" + table["sentence"]
    trials = psynorm.lists(scorer.score(table)).lists
    assert trials["scored_text"].str.startswith("Who’s there ?").all()
    assert trials["chunks"].equals(trials["sentence"])


def test_experiments_between_items_are_not_pooled():
    cells = enumerate(product(["one", "two"], ["short", "long"]))
    table = stacked(*(items(5, [cond], seed, study=name) for seed, (name, cond) in cells))
    pairs = psynorm.compare(table.assign(item=range(20))).pairs
    assert pairs[["experiment", "test"]].to_numpy().tolist() == [["one", "Welch"], ["two", "Welch"]]


def test_the_design_survives_scoring_again(run_command, tmp_path):
    two_experiments().to_excel(tmp_path / "x.xlsx", index=False)
    options = ["--preset", "english", "--lm", "none", "--ngram", "none"]
    assert run_command("score", tmp_path / "x.xlsx", *options)[0] == 0
    normed = tmp_path / "x.normed.xlsx"
    assert psynorm.check(normed).tables[0].layout.item == ("experiment", "item")
    again = tmp_path / "again.xlsx"
    assert run_command("score", normed, *options, "--item-rows", "2", "-o", again)[0] == 0
    assert psynorm.check(again).tables[0].layout.item_rows == 2
    assert psynorm.compare(again).pairs["experiment"].unique().tolist() == ["agree", "npi"]


def test_hidden_rows_of_an_ods_file(tmp_path):
    def row(text, attributes=""):
        cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p>'
        return f"<table:table-row {attributes}>{cell}</table:table-cell></table:table-row>"

    filtered = 'table:visibility="filter" table:number-rows-repeated="2"'
    rows = row("sentence") + row("The cat sat.") + row("The dog ran.", filtered) + row("It fell.")
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path := tmp_path / "x.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        table = f'<table:table table:name="Main">{rows}</table:table>'
        archive.writestr("content.xml", f"<office:document {spaces}>{table}</office:document>")
    assert "2 rows are hidden or filtered out, starting at row 3." in repr(psynorm.check(path))


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_consecutive_items_survive_sorting_deleting_and_scoring_again(scorer, tmp_path, suffix):
    table = items(8).drop(columns=["item", "condition"])
    path, again = tmp_path / f"first.{suffix}", tmp_path / "again.xlsx"
    scorer.score(table, item_rows=2).save(path)
    if suffix == "csv":
        rows = pd.read_csv(path).sort_values("x")
        rows[rows["note"] != "0:3"].to_csv(path, index=False)
    else:
        book = openpyxl.load_workbook(path)
        sheet = book.worksheets[0]
        rows = sorted(sheet.iter_rows(min_row=2, values_only=True), key=lambda row: row[1])
        sheet.delete_rows(2, len(rows))
        for row in rows:
            if row[2] != "0:3":
                sheet.append(row)
        book.save(path)
    scorer.score(path).save(again)
    for edited in (path, again):
        assert_one_version_each(psynorm.lists(edited).lists, table[table["note"] != "0:3"])
        sentences = psynorm.load(edited).sentences.set_index("sentence")
        assert sentences["item_version"][table["sentence"].iloc[-1]] == "8b"
    assert psynorm.check(path).problems.empty


def test_a_column_that_has_slipped_in_a_few_items_is_refused():
    table = items(12)
    late = table.index[(table["condition"] == "bad") & (table["item"] >= 10)]
    table.loc[late, "sentence"] = table["sentence"][[*late[1:], late[0]]].to_numpy()
    with pytest.raises(PsynormError, match="unlike the rest of item 10, but is nearly the same"):
        psynorm.lists(table)
    assert len(psynorm.lists(table, paired=True).lists) == 24


def test_a_column_that_only_credits_each_item_to_a_study_can_be_set_aside():
    table = items(12).assign(study=lambda rows: rows["item"].mod(3).map("abc".__getitem__))
    assert "add --item item" in repr(psynorm.check(table))
    assert psynorm.compare(table, item="item", measures="x").pairs["n"].tolist() == [12]


def test_a_position_that_varies_between_items_is_no_factor():
    table = items(12).drop(columns=["item", "condition"])
    table["place"] = [5, 7] * 10 + [4, 6] * 2
    assert_one_version_each(psynorm.lists(table, item_rows=2).lists, table)
