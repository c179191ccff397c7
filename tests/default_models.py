"""Look-alikes of the five downloads of the default preset, laid out as a mirror holds them.

The names of the files, and the keys of the configs, are those of the real archives. The weights
are those of tiny models.
"""

import json
import shutil

import torch
import transformers

from tests.mirror import COMMIT
from tests.tiny_models import SIZES, wordpiece_tokenizer

GPT2 = "uer/gpt2-chinese-cluecorpussmall"
TOKENIZER = "tok/coarse_electra_small_20220616_012050"
TAGGER = "pos/pos_ctb_electra_small_20220215_111944"
ENCODER = "transformers/electra_zh_small_20210706_125427"
CHARACTER_TABLE = "utils/char_table_20210602_202632.json"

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
