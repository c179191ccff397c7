"""Real models, small enough to be made in a test."""

import logging
import string
from types import SimpleNamespace

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

TAGGED = [
    [tuple(word.split("/")) for word in sentence.split()]
    for sentence in [
        "哥哥/NN 买/VV 了/AS 雨伞/NN 。/PU",
        "妹妹/NN 昨天/NT 买/VV 了/AS 西瓜/NN 。/PU",
        "外面/NN 下雨/VV 了/SP ，/PU 哥哥/NN 回家/VV 了/SP 。/PU",
        "她/PN 慢慢/AD 地/DEV 吃/VV 西瓜/NN 。/PU",
        "妹妹/NN 在/P 厨房/NN 洗/VV 碗/NN 。/PU",
    ]
]
TEXTS = [
    "The boy didn't eat the cake, so I did.",
    'She said, "The old man the boats."',
    "小王买了一把雨伞。",
    "小王买了一把椅子，妹妹买了一把雨伞。",
]

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
GATED = {**SIZES, "intermediate_size": 48, "num_key_value_heads": 2}
ARCHITECTURES = {
    "gpt2": ("gpt2", SIZES),
    "llama": ("llama", GATED),
    "qwen2": ("qwen2", GATED),
    "qwen3": ("qwen3", {**GATED, "head_dim": 8}),
    "mistral": ("mistral", {**GATED, "sliding_window": None}),
    "gpt_neox": ("gpt_neox", {**SIZES, "intermediate_size": 48}),
    "bloom": ("bloom", SIZES),
    "sliding_mistral": ("mistral", {**GATED, "sliding_window": 4}),
    "softcapped_gemma2": ("gemma2", {**GATED, "head_dim": 8, "final_logit_softcapping": 2.0}),
}


def byte_tokenizer():
    """Byte-level BPE whose merges cross word boundaries, and cut hanzi in two."""
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=300,
        special_tokens=["<|endoftext|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator(TEXTS, trainer)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<|endoftext|>", eos_token="<|endoftext|>"
    )


def save_causal(folder, architecture="gpt2", tokenizer=None, positions=256):
    tokenizer = tokenizer or byte_tokenizer()
    model_type, sizes = ARCHITECTURES[architecture]
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        max_position_embeddings=positions,
        initializer_range=0.3,  # large weights, so that a wrong mask or position shows
        bos_token_id=0,
        eos_token_id=0,
        pad_token_id=None,
        **sizes,
    )
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def wordpiece_tokenizer():
    hanzi = sorted({*"".join(word for sentence in TAGGED for word, _ in sentence), *TEXTS[3]})
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *hanzi, *letters]
    tokens += [f"##{letter}" for letter in letters]
    return transformers.BertTokenizer(vocab={token: i for i, token in enumerate(tokens)})


def save_masked(folder, positions=64):
    tokenizer = wordpiece_tokenizer()
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        intermediate_size=48,
        max_position_embeddings=positions,
        initializer_range=0.3,
        **SIZES,
    )
    torch.manual_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def fit_hanlp(folder):
    from hanlp.components.taggers.transformers.transformer_tagger import TransformerTagger
    from hanlp.components.tokenizers.transformer import TransformerTaggingTokenizer

    encoder = folder / "encoder"
    tokenizer = wordpiece_tokenizer()
    tokenizer.save_pretrained(encoder)
    torch.manual_seed(0)
    config = transformers.ElectraConfig(
        vocab_size=len(tokenizer), embedding_size=32, intermediate_size=48, **SIZES
    )
    transformers.ElectraModel(config).save_pretrained(encoder)
    corpora = {
        "tok.txt": "".join(" ".join(word for word, _ in each) + "\n" for each in TAGGED),
        "pos.tsv": "".join("".join(f"{w}\t{t}\n" for w, t in each) + "\n" for each in TAGGED),
    }
    quiet = logging.Logger("quiet", logging.CRITICAL)
    for component, (name, text) in zip(
        [TransformerTaggingTokenizer(), TransformerTagger()], corpora.items(), strict=True
    ):
        corpus = folder / name
        corpus.write_text(text * 8, encoding="utf-8")

        # HanLP's own optimizer needs a class that transformers no longer has.
        def build_optimizer(component=component, **_):
            optimizer = torch.optim.AdamW(component.model.parameters(), lr=5e-3)
            return optimizer, torch.optim.lr_scheduler.ConstantLR(optimizer, 1.0)

        component.build_optimizer = build_optimizer
        component.fit(
            *map(str, [corpus, corpus, folder / corpus.stem]),
            transformer=str(encoder),
            token_key="token",
            epochs=14,
            patience=14,
            batch_size=8,
            word_dropout=0.0,
            devices=-1,
            seed=1,
            logger=quiet,
        )
    return SimpleNamespace(tok=folder / "tok", pos=folder / "pos", encoder=encoder)
