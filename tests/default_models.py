"""Look-alikes of the five downloads of the default preset, laid out as a mirror holds them.

The names of the files, and the keys of the configs, are those of the real archives. The weights
are those of tiny models.
"""

import json
import logging
import shutil

import torch
import transformers

from tests.mirror import COMMIT
from tests.tiny_models import SIZES, TAGGED, wordpiece_tokenizer

GPT2 = "uer/gpt2-chinese-cluecorpussmall"
TOKENIZER = "tok/coarse_electra_small_20220616_012050"
TAGGER = "pos/pos_ctb_electra_small_20220215_111944"
PARSER = "dep/ctb9_dep_electra_small_20220216_100306"
ENCODER = "transformers/electra_zh_small_20210706_125427"
CHARACTER_TABLE = "utils/char_table_20210602_202632.json"

# Each word's head (from 1) and relation, for the first two sentences of `TAGGED`.
TREES = [
    [(2, "nsubj"), (0, "root"), (2, "asp"), (2, "dobj"), (2, "punct")],
    [(3, "nsubj"), (3, "tmod"), (0, "root"), (3, "asp"), (3, "dobj"), (3, "punct")],
]

_SPECIAL_TOKENS = {f"{n}_token": f"[{n.upper()}]" for n in ("unk", "sep", "pad", "cls", "mask")}


def build_site(site, tiny_hanlp):
    """Fill `site` for HANLP_URL=SITE/hanlp/ and HF_ENDPOINT=SITE."""
    hanlp, ids = site / "hanlp", wordpiece_tokenizer().get_vocab()
    vocabulary = "\n".join(sorted(ids, key=ids.get))
    for name, fitted in {TOKENIZER: tiny_hanlp.tok, TAGGER: tiny_hanlp.pos}.items():
        config = json.loads((shutil.copytree(fitted, hanlp / name) / "config.json").read_bytes())
        config["transformer"] = "hfl/chinese-electra-180g-small-discriminator"
        config["transform"] = {
            "classpath": "hanlp.common.transform.NormalizeCharacter",
            "mapper": f"https://file.hankcs.com/hanlp/{CHARACTER_TABLE}.zip",
            "src": "token",
            "dst": "token",
        }
        config["sampler_builder"] = {
            "classpath": "hanlp.common.dataset.SortingSamplerBuilder",
            "batch_size": 32,
        }
        _write(hanlp / name / "config.json", config)
    _write(hanlp / CHARACTER_TABLE, {"買": "买", "傘": "伞"})
    _write(hanlp / ENCODER / "vocab.txt", vocabulary)
    _write(hanlp / ENCODER / "tokenizer_config.json", {"do_lower_case": True, **_SPECIAL_TOKENS})
    shutil.copy(tiny_hanlp.encoder / "config.json", hanlp / ENCODER)
    for name in (TOKENIZER, TAGGER, ENCODER, CHARACTER_TABLE):
        shutil.make_archive(hanlp / name, "zip", (hanlp / name).parent, (hanlp / name).name)
    _build_gpt2(site / GPT2 / COMMIT, vocabulary, len(ids))
    return site


def _build_gpt2(folder, vocabulary, size):
    """Like the real one, it has no safetensors and no tokenizer.json."""
    config = transformers.GPT2Config(vocab_size=size, tokenizer_class="BertTokenizer", **SIZES)
    _write(folder / "config.json", config.to_diff_dict())
    _write(folder / "vocab.txt", vocabulary)
    _write(folder / "special_tokens_map.json", _SPECIAL_TOKENS)
    _write(folder / "tokenizer_config.json", {"do_lower_case": False, **_SPECIAL_TOKENS})
    _write(folder / "tf_model.h5", "weights for another framework")
    torch.manual_seed(0)
    torch.save(transformers.GPT2LMHeadModel(config).state_dict(), folder / "pytorch_model.bin")


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


def build_parser(site, tiny_hanlp):
    """Fit a tiny parser on `TREES`, and add it to `site` under the default parser's name."""
    from hanlp.components.parsers.biaffine.biaffine_dep import BiaffineDependencyParser

    folder, corpus = site / "hanlp" / PARSER, site / "trees.conllx"
    rows = [
        "".join(
            f"{i}\t{word}\t_\t{tag}\t{tag}\t_\t{head}\t{relation}\t_\t_\n"
            for i, ((word, tag), (head, relation)) in enumerate(zip(words, tree, strict=True), 1)
        )
        for words, tree in zip(TAGGED, TREES, strict=False)
    ]
    _write(corpus, "".join(each + "\n" for each in rows) * 8)
    parser = BiaffineDependencyParser()

    # HanLP's own optimizer needs a class that transformers no longer has.
    def build_optimizer(**_):
        optimizer = torch.optim.AdamW(parser.model.parameters(), lr=5e-3)
        return optimizer, torch.optim.lr_scheduler.ConstantLR(optimizer, 1.0), None, None

    parser.build_optimizer = build_optimizer
    parser.fit(
        *map(str, [corpus, corpus, folder]),
        transformer=str(tiny_hanlp.encoder),
        n_embed=0,
        n_lstm_layers=0,
        n_mlp_arc=32,
        n_mlp_rel=32,
        **dict.fromkeys(["word_dropout", "embed_dropout", "hidden_dropout", "mlp_dropout"], 0.0),
        epochs=25,
        batch_size=8,
        tree=True,
        punct=True,
        devices=-1,
        seed=1,
        logger=logging.Logger("quiet", logging.CRITICAL),
    )
    shutil.make_archive(folder, "zip", folder.parent, folder.name)
    return folder
