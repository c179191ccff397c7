import numpy as np
import pytest

from psynorm.core.files import BUNDLED
from psynorm.models.causal import load_causal
from psynorm.models.masked import MaskedModel
from psynorm.models.protocol import Passage, Request
from psynorm.models.standardise import lacks_language, standardiser, vectors_alone
from psynorm.scoring.similarity import cosine
from psynorm.text.languages import language_for
from tests.tiny_models import save_causal, save_masked


@pytest.fixture(scope="module")
def model():
    return load_causal(str(BUNDLED / "starter_gpt2"), "cpu")


def last_against_the_rest(model, language, texts, size):
    """The cosine of each text's last `size` tokens with the tokens before them."""
    standardise = standardiser(model, language_for(language))
    tokens = model.score([Passage(text) for text in texts], Request(layers=[standardise.layer]))
    states = standardise(tokens.vectors[:, 0])
    by_text = [states[tokens.passage == i][:-1] for i in range(len(texts))]
    return [cosine(each[-size:].mean(0), each[:-size].mean(0)) for each in by_text]


@pytest.mark.parametrize("language", ["zh", "de"])
def test_a_related_word_is_nearer_to_its_context(model, language):
    # The hospital's doctor and nurse look after the patient / the volcano.
    texts = ["医院的医生和护士照顾病人", "医院的医生和护士照顾火山"]
    related, unrelated = last_against_the_rest(model, language, texts, 2)
    assert related > unrelated + 0.15


def test_gpt2_tells_jam_from_socks(hub_model):
    gpt2 = load_causal(hub_model("openai-community/gpt2"), "cpu")
    texts = [f"He spread the warm bread with butter and {word}" for word in ("jam", "socks")]
    jam, socks = last_against_the_rest(gpt2, "en", texts, 1)
    assert jam > socks + 0.05
    assert lacks_language(gpt2, language_for("zh"))
    assert not lacks_language(gpt2, language_for("en"))


def test_words_alone_spread_out_and_do_not_depend_on_each_other(model):
    words = ["医生", "护士", "火山", "㐀", "醫生"]  # doctor, nurse, volcano, a rare hanzi, doctor
    vectors = vectors_alone(model, words, language_for("zh"))
    _, nurse, volcano, unknown, traditional = cosine(vectors, vectors[0])
    assert nurse > 0.3 > 0.15 > volcano
    assert np.isnan(unknown)
    assert traditional == pytest.approx(1, abs=1e-4)
    np.testing.assert_allclose(
        vectors_alone(model, ["护士"], language_for("zh"))[0], vectors[1], atol=1e-4
    )


@pytest.mark.parametrize(("save", "load"), [(save_causal, load_causal), (save_masked, MaskedModel)])
def test_a_language_without_reference_text_is_standardised_on_the_vocabulary(tmp_path, save, load):
    vectors = vectors_alone(load(save(tmp_path), "cpu"), ["haus", "baum"], language_for("de"))
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
