import json

import numpy as np
import pytest
import torch
import transformers

from psynorm import PsynormError
from psynorm.models.classifier import load_classifier
from psynorm.models.classifier.features import ContextualFeatures
from psynorm.models.classifier.network import BiLSTM
from tests.tiny_models import SIZES, byte_tokenizer, save_causal, save_masked, wordpiece_tokenizer

TEXTS = ["哥哥买了雨伞。", "妹妹昨天在厨房洗碗，哥哥回家了。", "她"]
ENGLISH = ["The old man the boats.", "The boy didn't eat the cake, so I did.", "She said"]


def save_classifier(folder, model_type="bert", positions=64, **settings):
    tokenizer = wordpiece_tokenizer() if model_type == "bert" else byte_tokenizer()
    settings = {"id2label": {0: "sad", 1: "calm", 2: "glad"}, **SIZES, **settings}
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        max_position_embeddings=positions,
        initializer_range=0.3,
        **settings,
    )
    torch.manual_seed(0)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def plain_pass(auto_class, folder, text, **options):
    inputs = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    with torch.no_grad():
        return auto_class.from_pretrained(folder).eval()(inputs["input_ids"], **options)


def plain_logits(folder, text):
    return plain_pass(transformers.AutoModelForSequenceClassification, folder, text).logits[0]


@pytest.mark.parametrize(
    ("model_type", "settings", "texts"),
    [("bert", {}, TEXTS), ("gpt2", {}, ENGLISH), ("gpt2", {"pad_token_id": 0}, ENGLISH)],
)
def test_a_batch_equals_plain_passes(tmp_path, model_type, settings, texts):
    folder = save_classifier(tmp_path, model_type, **settings)
    found = load_classifier(folder, "cpu").probabilities(texts * 3)
    assert list(found.columns) == ["sad", "calm", "glad"]
    expected = [plain_logits(folder, text).softmax(-1) for text in texts]
    np.testing.assert_allclose(found, expected * 3, atol=1e-4)


def test_classes_that_can_hold_together_do_not_sum_to_one(tmp_path):
    folder = save_classifier(tmp_path, problem_type="multi_label_classification")
    found = load_classifier(folder, "cpu").probabilities(TEXTS[:1])
    np.testing.assert_allclose(found.iloc[0], plain_logits(folder, TEXTS[0]).sigmoid(), atol=1e-4)


def test_a_long_text_is_read_to_its_end(tmp_path):
    classifier = load_classifier(save_classifier(tmp_path, positions=9), "cpu")
    halves = ["哥哥买了雨伞。", "妹妹在厨房洗碗"]
    found = classifier.probabilities([*halves, "".join(halves)]).to_numpy()
    np.testing.assert_allclose(found[2], found[:2].mean(axis=0), atol=1e-4)


def test_what_a_model_cannot_read_is_empty(tmp_path):
    classifier = load_classifier(save_classifier(tmp_path), "cpu")
    found = classifier.probabilities(["", "。。", "비가 온다", TEXTS[0]])
    assert found.isna().all(axis=1).tolist() == [True, True, True, False]
    assert classifier.probabilities([""]).isna().all(axis=None)
    assert classifier.probabilities([]).shape == (0, 3)


def test_the_sentiment_model_of_the_hub(hub_model):
    name = hub_model("distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    texts = ["What a lovely day!", "The soup was cold and nasty.", "今天的天气真好，我很开心。"]
    positive = load_classifier(name, "cpu").probabilities(texts)["POSITIVE"]
    assert positive[0] > 0.99
    assert positive[1] < 0.01
    assert np.isnan(positive[2])


def test_models_that_are_no_classifiers_are_refused(tmp_path):
    with pytest.raises(PsynormError, match="not a sentence classifier"):
        load_classifier(save_masked(tmp_path / "masked"))
    with pytest.raises(PsynormError, match="not class probabilities"):
        load_classifier(save_classifier(tmp_path / "rater", id2label={0: "score"}))


def test_a_models_own_code_never_runs(tmp_path):
    folder = save_classifier(tmp_path)
    (folder / "own.py").write_text("raise SystemExit('it ran')")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(PsynormError, match="its own code"):
        load_classifier(folder)


def test_features_are_the_hidden_states_of_the_chosen_layer(tmp_path):
    folder = save_masked(tmp_path)
    sequences = ContextualFeatures(folder, 1, "cpu").sequences(TEXTS)
    for text, found in zip(TEXTS, sequences, strict=True):
        plain = plain_pass(transformers.AutoModel, folder, text, output_hidden_states=True)
        np.testing.assert_allclose(found, plain.hidden_states[1][0, 1:-1], atol=1e-4)


@pytest.mark.parametrize("architecture", ["gpt2", "llama", "qwen2"])
def test_a_saved_encoder_gives_the_same_features_for_a_long_text(tmp_path, architecture):
    features = ContextualFeatures(save_causal(tmp_path / "lm", architecture, positions=8), 1, "cpu")
    features.save(tmp_path)
    (before,) = features.sequences(ENGLISH[1:2])
    (after,) = ContextualFeatures(str(tmp_path / "encoder"), -1, "cpu").sequences(ENGLISH[1:2])
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "lm")
    assert len(before) == len(tokenizer.tokenize(ENGLISH[1])) > 8
    np.testing.assert_allclose(before, after, atol=1e-4)


def test_the_network_equals_pytorchs_bidirectional_lstm_on_each_text_alone():
    torch.manual_seed(0)
    network = BiLSTM(width=5, n_classes=3, hidden=4).eval()
    reference = torch.nn.LSTM(8, 4, bidirectional=True)
    backwards = {f"{name}_reverse": each for name, each in network.backwards.state_dict().items()}
    reference.load_state_dict(network.forwards.state_dict() | backwards)
    sequences = [torch.randn(length, 5) for length in (3, 9, 1)]
    found = network.log_probabilities([each.numpy().copy() for each in sequences])
    with torch.no_grad():
        for sequence, row in zip(sequences, found, strict=True):
            states, _ = reference(network.narrow(sequence))
            logits = network.decide(torch.cat([states.mean(0), states.amax(0)]))
            np.testing.assert_allclose(row, logits.log_softmax(-1), atol=1e-4)
