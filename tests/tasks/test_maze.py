import math
from functools import partial

import openpyxl
import pandas as pd
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import psynorm
from psynorm import PsynormError
from psynorm.lexicon.candidates import offensive_test
from psynorm.models import hub
from psynorm.text.languages import CHINESE, ENGLISH
from psynorm.text.script import without_outer_punctuation as bare
from tests.tiny_models import save_causal

ITEMS = pd.DataFrame(
    [
        (1, "likely", "外面/下雨了，/哥哥/买了/一把/【雨伞】/回家。"),
        (1, "unlikely", "外面/下雨了，/哥哥/买了/一把/【椅子】/回家。"),
        (2, "likely", "妹妹/口渴了，/她/喝了/一杯/【果汁】/才走。"),
        (2, "unlikely", "妹妹/口渴了，/她/喝了/一杯/【酱油】/才走。"),
    ],
    columns=["item", "condition", "sentence"],
)
ENGLISH_TEXTS = [
    'The old man said, "Stop the NASA rocket!" and I left.',
    "Yesterday the wife of the politician discussed health care with her neighbours.",
    "The editor who the reporter admired wrote a long letter about the election.",
]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """An English scorer whose model spells nearly every word in several tokens."""
    return psynorm.Scorer(preset="english", lm=save_causal(tmp_path_factory.mktemp("tiny")))


@pytest.fixture(scope="module")
def chinese(starter):
    return psynorm.maze(ITEMS, scorer=starter)


def distractors(maze):
    return maze.words["distractor"].fillna("").tolist()


def assert_equals_plain_passes(words, source, space):
    """Score each word and distractor with transformers alone. Return the most tokens in one."""
    folder = hub.locate(source)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    longest = 0
    for _, sentence in words.groupby("sentence_index"):
        for at, row in list(enumerate(sentence.itertuples()))[1:]:
            before = space.join(sentence["word"][:at])
            for shown, bits in [
                (row.word, row.surprisal_bits),
                (row.distractor, row.distractor_surprisal_bits),
            ]:
                opening, word, _ = shown.partition(bare(shown))
                start = before + space + opening if opening else before
                known = len(tokenizer.encode(start, add_special_tokens=False))
                ids = tokenizer.encode(before + space + opening + word, add_special_tokens=False)
                with torch.inference_mode():
                    logits = network(torch.tensor([[network.config.bos_token_id, *ids]])).logits
                nats = -logits[0].log_softmax(-1)[range(len(ids)), ids][known:].sum().item()
                assert bits == pytest.approx(nats / math.log(2), abs=1e-3), shown
            longest = max(longest, len(ids) - known)
    return longest


def test_chinese_values_equal_a_plain_forward_pass(chinese, starter):
    (source,) = starter.options.sources("lm").values()
    assert assert_equals_plain_passes(chinese.words, source, "") > 1


def test_english_values_of_several_tokens_equal_a_plain_forward_pass(tiny):
    (source,) = tiny.options.sources("lm").values()
    words = psynorm.maze(ENGLISH_TEXTS, scorer=tiny).words
    assert assert_equals_plain_passes(words, source, " ") > 3


def test_gpt2_meets_the_thresholds_for_most_words(hub_model):
    name = hub_model("openai-community/gpt2")
    words = psynorm.maze(ENGLISH_TEXTS, preset="english").words
    assert_equals_plain_passes(words[words["row"] == 1], name, " ")
    assert words["met"].mean() > 0.5


def test_met_says_whether_both_thresholds_are_reached(starter):
    found = psynorm.maze(ITEMS, scorer=starter, min_surprisal=24, min_difference=14)
    words = found.words.dropna(subset="distractor")
    needed = (words["surprisal_bits"] + 14).clip(lower=24)
    assert words["met"].tolist() == (words["distractor_surprisal_bits"] >= needed).tolist()
    assert set(words["met"]) == {True, False}
    assert any("falls short" in note for note in found.notes)


def test_the_best_word_is_taken_where_none_reaches_the_threshold(starter):
    def bits(lexicon):
        found = psynorm.maze(
            ["雨伞/坏了"], scorer=starter, marks="/", lexicon=lexicon, min_surprisal=99
        )
        return found.words["distractor_surprisal_bits"].iloc[1]

    lexicon = ["可以", "政府", "咳嗽", "已经"]
    assert bits(lexicon) == pytest.approx(max(bits([word]) for word in lexicon), abs=1e-3)


def test_chinese_distractors_have_the_length_and_punctuation_of_their_regions(chinese):
    words = chinese.words
    assert words["word"][:7].tolist() == [
        "外面",
        "下雨了，",
        "哥哥",
        "买了",
        "一把",
        "雨伞",
        "回家。",
    ]
    assert words["distractor"].isna().tolist() == (words["word_index"] == 1).tolist()
    rest = words.dropna(subset="distractor")
    assert rest["distractor"].str.len().tolist() == rest["word"].str.len().tolist()
    assert (
        rest["distractor"].str.endswith("，").tolist() == rest["word"].str.endswith("，").tolist()
    )
    assert (rest.groupby(["item", "word_index"])["distractor"].nunique() == 1).all()
    assert (rest["zipf"] - rest["distractor_zipf"]).abs().median() < 0.6


def test_english_distractors_take_capitals_and_punctuation(tiny):
    words = psynorm.maze(ENGLISH_TEXTS[:1], scorer=tiny).words.set_index("word")["distractor"]
    assert words['"Stop'][0] == '"' and words['"Stop'][1:].istitle()
    assert words["NASA"].isupper() and words["I"].istitle()
    assert words['rocket!"'].endswith('!"') and words["old"].islower()
    assert all(abs(len(word) - len(other)) <= 1 for word, other in words.dropna().items())


def test_traditional_text_gets_traditional_distractors(starter):
    found = psynorm.maze(["這個/學生/買書"], scorer=starter, marks="/", lexicon=["发动", "经济"])
    assert set(distractors(found)) == {"", "發動", "經濟"}


@pytest.mark.parametrize(
    "short, long",
    [
        ("The dog / chased / the cat today.", "The very old dog / chased / the cat today."),
        ("The dog [[chased]] the cat today.", "The very old dog [[followed]] the cat today."),
        ("The dog chased the cat today.", "The very old dog chased the cat today."),
    ],
)
def test_conditions_of_unequal_length_share_their_distractors(tiny, short, long):
    sheet = pd.DataFrame({"item": 1, "condition": ["short", "long"], "sentence": [short, long]})
    words = psynorm.maze(sheet, scorer=tiny, item="item", by="condition", paired=True).words
    first, second = (its["distractor"].tolist() for _, its in words.groupby("row"))
    assert first[-4:] == second[-4:]
    assert len(set(second[1:])) == len(second) - 1


def test_words_that_change_places_keep_distractors_of_their_own_length(starter):
    texts = ["那个/揍了/服务生/的/顾客", "那个/服务生/揍了/的/顾客"]
    sheet = pd.DataFrame({"item": 1, "condition": ["subject", "object"], "sentence": texts})
    words = psynorm.maze(sheet, scorer=starter, item="item", by="condition").words.dropna(
        subset="distractor"
    )
    assert words["distractor"].str.len().tolist() == words["word"].str.len().tolist()


def test_a_seed_fixes_the_result(chinese, starter):
    assert distractors(psynorm.maze(ITEMS, scorer=starter)) == distractors(chinese)
    assert distractors(psynorm.maze(ITEMS, scorer=starter, seed=1)) != distractors(chinese)


def test_repeats_bans_and_offensive_words_limit_a_lexicon(tiny):
    texts = ["We ran home.", "You sat down.", "They ate well."]
    lexicon = ["lamp", "desk", "fork", "shit", "rug", "pond"]
    found = psynorm.maze(texts, scorer=tiny, lexicon=lexicon, ban="Desk", max_repeats=2)
    counts = found.words["distractor"].dropna().map(bare).value_counts()
    assert set(counts.index) <= {"lamp", "fork", "rug", "pond"} and counts.max() == 2
    with pytest.raises(PsynormError, match=r"No word is left.*--max-repeats"):
        psynorm.maze(texts, scorer=tiny, lexicon=lexicon, max_repeats=1)


def test_offensive_words_are_told_from_innocent_ones():
    english, chinese = offensive_test(ENGLISH), offensive_test(CHINESE)
    assert all(map(english, ["Fucking", "bitches", "raped", "nazis", "tits", "whore"]))
    assert not any(map(english, ["class", "butter", "spicy", "peer", "grape", "title", "hello"]))
    assert all(map(chinese, ["他妈的", "傻逼", "強姦", "婊子", "妓女"]))
    assert not any(map(chinese, ["妈妈", "操场", "干净", "性格", "鸡蛋"]))


def test_suggest_proposes_no_offensive_word(starter):
    scored = starter.score(ITEMS)
    found = psynorm.suggest(
        scored, 1, condition="unlikely", lexicon=["婊子", "桌子"], match="none", scorer=starter
    )
    assert set(found.words["word"]) == {"椅子", "桌子"}


def test_redo_changes_one_position_in_every_condition(chinese, starter):
    row = chinese.words["row"][0]
    seen = {chinese.words["distractor"][5]}
    for redo in ([f"{row}:6"], [f"{row}:6"] * 2):
        again = psynorm.maze(ITEMS, scorer=starter, redo=redo)
        pairs = enumerate(zip(distractors(chinese), distractors(again), strict=True))
        assert [at for at, (old, new) in pairs if old != new] == [5, 12]
        seen.add(again.words["distractor"][5])
    assert len(seen) == 3
    with pytest.raises(PsynormError, match="--redo cannot be"):
        psynorm.maze(ITEMS, scorer=starter, redo=f"{row}:1")


def test_an_ngram_can_stand_in_for_a_neural_model(starter):
    words = psynorm.maze(ITEMS, scorer=starter, model="char_ngram").words
    tried = words["word"][0] + "|" + bare(words["distractor"][1])
    scored = starter.score([tried], marks="|").regions["char_ngram_surprisal_bits"]
    assert words["distractor_surprisal_bits"][1] == pytest.approx(scored[1], abs=1e-3)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_an_edited_output_is_kept_and_feeds_lists(tmp_path, starter, run_command, suffix):
    normed, first, second = (tmp_path / n for n in ("x.xlsx", f"a.{suffix}", f"b.{suffix}"))
    starter.score(ITEMS).save(normed)
    status, printed, _ = run_command("maze", normed, "-o", first)
    assert status == 0 and "starter_gpt2" in printed
    read = partial(pd.read_excel, engine="openpyxl") if suffix == "xlsx" else pd.read_csv
    before = read(first)
    # One distractor is typed over, without its comma, and one is deleted.
    edits = {1: "显微镜", 2: None}
    if suffix == "xlsx":
        book = openpyxl.load_workbook(first)
        for at, text in edits.items():
            book["words"].cell(at + 2, before.columns.get_loc("distractor") + 1).value = text
        book.save(first)
    else:
        edited = before.copy()
        edited.loc[list(edits), "distractor"] = list(edits.values())
        edited.to_csv(first, index=False, encoding="utf-8-sig")

    after = psynorm.maze(normed, scorer=starter, keep=first, seed=5, output=second).words
    changed = after["distractor"].fillna("") != before["distractor"].fillna("")
    assert changed[changed].index.tolist() == [1, 2, 9]
    assert after["distractor"][1] == "显微镜，"
    assert after["distractor_surprisal_bits"][1] != before["distractor_surprisal_bits"][1]

    folder = tmp_path / "experiment"
    options = ["--task", "maze", "--for", "jspsych", "-o", folder, "--distractors"]
    assert "needs a distractor for 哥哥" in run_command("lists", normed, *options, first)[2]
    assert run_command("lists", normed, *options, second)[0] == 0
    assert any("显微镜" in path.read_text("utf-8") for path in folder.rglob("*.js*"))


def test_refusals_name_their_cause(starter):
    with pytest.raises(PsynormError, match="needs a model"):
        psynorm.maze(ITEMS, preset="starter", lm="none", ngram="none")
    with pytest.raises(PsynormError, match="no sentence of two words"):
        psynorm.maze(["雨伞"], scorer=starter)
    with pytest.raises(PsynormError, match=r"English|--preset"):
        psynorm.maze(psynorm.score(ENGLISH_TEXTS, preset="english", lm="none"), scorer=starter)
    with pytest.raises(PsynormError, match="--ban"):
        psynorm.maze(ITEMS, scorer=starter, ban="missing.txt")
