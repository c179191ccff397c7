"""Train the starter GPT-2: a 14M-parameter character model of Chinese.

The corpus is too small to train even this model well. So bert-base-chinese, which has read
the whole of Chinese Wikipedia, is first tuned on it into a left-to-right teacher. The
student learns the teacher's next-token distributions, on the corpus and on text sampled
from the teacher. Takes about 15 minutes on one H100.

    python lm_models/recipes/train_gpt2.py CORPUS_DIR OUT_DIR

CORPUS_DIR holds *-train.txt.xz and *-heldout.txt.xz: simplified Chinese, one paragraph a line.
"""

import argparse
import lzma
import math
import string
from collections import Counter
from functools import partial
from pathlib import Path

import torch
import torch.nn.functional as F
from transformers import BertLMHeadModel, BertTokenizer, GPT2Config, GPT2LMHeadModel

from psynorm.models.manifest import Manifest
from psynorm.text.preparation import Preparation

TEACHER = "google-bert/bert-base-chinese"
VOCAB_SIZE, WINDOW = 8192, 128
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
CLS, SEP = 2, 3
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def read(folder, split):
    files = sorted(folder.glob(f"*-{split}.txt.xz"))
    return [
        line for file in files for line in lzma.decompress(file.read_bytes()).decode().splitlines()
    ]


def build_tokenizer(paragraphs, bert_tokenizer):
    """Keep ASCII, every GB2312 hanzi, then the commonest other characters and BERT pieces."""
    alphanumeric = string.ascii_lowercase + string.digits
    codes = [bytes([row, cell]) for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF)]
    hanzi = [code.decode("gb2312") for code in codes if not b"\xd7\xfa" <= code <= b"\xd7\xfe"]
    counts = Counter(c for c in "".join(paragraphs).lower() if not c.isspace())
    for encoding in bert_tokenizer.backend_tokenizer.encode_batch(paragraphs):
        counts.update(token for token in encoding.tokens if len(token) > 1)
    tokens = [*SPECIAL, *string.punctuation, *alphanumeric, *("##" + c for c in alphanumeric)]
    tokens += [*hanzi, *(token for token, _ in counts.most_common())]
    vocab = {token: i for i, token in enumerate(list(dict.fromkeys(tokens))[:VOCAB_SIZE])}
    return BertTokenizer(vocab=vocab, do_lower_case=True, model_max_length=WINDOW)


class Corpus:
    """Windows of running text, each opening with [CLS] at the start of a sentence."""

    def __init__(self, paragraphs, tokenizer):
        encodings = tokenizer.backend_tokenizer.encode_batch(paragraphs)
        self.ids = torch.tensor([i for e in encodings for i in e.ids], device=DEVICE)
        openers = torch.tensor([CLS, *tokenizer.convert_tokens_to_ids(list("。！？"))])
        is_start = torch.isin(self.ids[:-WINDOW], openers.to(DEVICE))
        self.starts = (is_start & (self.ids[1 : 1 - WINDOW] != SEP)).nonzero()[:, 0]

    def windows(self, starts):
        rows = self.ids[starts[:, None] + torch.arange(WINDOW + 1, device=DEVICE)]
        rows[:, 0] = CLS
        return rows

    def sample(self, count):
        return self.windows(self.starts[torch.randint(len(self.starts), (count,), device=DEVICE)])


def load_teacher(bert, bert_tokenizer, tokenizer):
    """BERT with causal attention, cut down to the student's vocabulary."""
    teacher = BertLMHeadModel.from_pretrained(bert, is_decoder=True, dtype=torch.float32)
    rows = bert_tokenizer.convert_tokens_to_ids(tokenizer.convert_ids_to_tokens(range(VOCAB_SIZE)))
    embeddings = teacher.get_input_embeddings().weight.data[rows]
    bias = teacher.get_output_embeddings().bias.data[rows]
    teacher.resize_token_embeddings(VOCAB_SIZE)
    teacher.get_input_embeddings().weight.data.copy_(embeddings)
    teacher.get_output_embeddings().bias.data.copy_(bias)
    return teacher.to(DEVICE)


def logits(model, rows):
    with torch.autocast(DEVICE, torch.bfloat16):
        return model(rows[:, :-1], use_cache=False).logits.flatten(0, 1).float()


def text_loss(model, rows):
    return F.cross_entropy(logits(model, rows), rows[:, 1:].flatten())


def train(name, model, loss, batch, steps, rate, heldout):
    groups = [
        {"params": [p for p in model.parameters() if p.dim() > 1], "weight_decay": 0.1},
        {"params": [p for p in model.parameters() if p.dim() == 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 200, 1 - step / steps)
    )
    loss = torch.compile(loss) if DEVICE == "cuda" else loss
    for step in range(1, steps + 1):
        model.train()
        loss(batch()).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % math.ceil(steps / 10) == 0 or step == steps:
            with torch.no_grad():
                perplexity = text_loss(model.eval(), heldout).exp()
            print(f"{name} step {step}: held-out perplexity {perplexity:.2f}", flush=True)


@torch.no_grad()
def sample_text(teacher, count):
    rows, cache = torch.full((count, 1), CLS, device=DEVICE), None
    for _ in range(WINDOW):
        output = teacher(rows[:, -1:], past_key_values=cache, use_cache=True)
        following = torch.multinomial(output.logits[:, -1].float().softmax(-1), 1)
        rows, cache = torch.cat([rows, following], 1), output.past_key_values
    return rows


def scaled(number, scale):
    return max(2, round(number * scale))


def tune_teacher(teacher, corpus, heldout, scale):
    """Four passes over the corpus teach BERT to read from left to right."""
    steps = scaled(4 * len(corpus.ids) / (128 * WINDOW), scale)
    batch = partial(corpus.sample, scaled(128, scale))
    train("teacher", teacher, partial(text_loss, teacher), batch, steps, 2e-4, heldout)
    return teacher.eval().bfloat16().requires_grad_(False)


def new_student():
    config = GPT2Config(
        vocab_size=VOCAB_SIZE,
        n_positions=WINDOW,
        n_embd=320,
        n_layer=9,
        n_head=5,
        activation_function="gelu_pytorch_tanh",
        bos_token_id=CLS,
        eos_token_id=SEP,
        resid_pdrop=0.0,
        embd_pdrop=0.0,
        attn_pdrop=0.0,
    )
    return GPT2LMHeadModel(config).to(DEVICE)


def distil(teacher, corpus, heldout, scale):
    """A quarter of each batch is real text, and the rest is the teacher's own."""
    samples = [sample_text(teacher, scaled(6144, scale)) for _ in range(scaled(80, scale))]
    sampled = torch.cat(samples)
    print(f"{len(corpus.ids)} corpus tokens, {sampled.numel()} sampled", flush=True)
    student = new_student()

    def mixed_batch():
        chosen = torch.randint(len(sampled), (scaled(192, scale),), device=DEVICE)
        return torch.cat([corpus.sample(scaled(64, scale)), sampled[chosen]])

    def loss(rows):
        return F.cross_entropy(logits(student, rows), logits(teacher, rows).softmax(-1))

    train("student", student, loss, mixed_batch, scaled(16000, scale), 3e-3, heldout)
    return student


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--bert", default=TEACHER)
    parser.add_argument("--scale", type=float, default=1.0, help="shrink the run, for a trial")
    args = parser.parse_args()
    torch.manual_seed(0)

    paragraphs = read(args.corpus, "train")
    bert_tokenizer = BertTokenizer.from_pretrained(args.bert, do_lower_case=True)
    tokenizer = build_tokenizer(paragraphs, bert_tokenizer)
    corpus = Corpus(paragraphs, tokenizer)
    heldout = Corpus(read(args.corpus, "heldout"), tokenizer).sample(scaled(1024, args.scale))

    teacher = load_teacher(args.bert, bert_tokenizer, tokenizer)
    teacher = tune_teacher(teacher, corpus, heldout, args.scale)
    distil(teacher, corpus, heldout, args.scale).half().save_pretrained(args.out)
    tokenizer.save_pretrained(args.out)
    Manifest(
        kind="causal",
        name="psynorm starter GPT-2 (14M parameters)",
        tokens="char",
        preparation=Preparation(script="simplified"),
        training={"teacher": args.bert, "single_lines": True},
        licence="CC BY-SA 4.0",
        citation="Chinese Wikipedia and Tatoeba contributors",
    ).write(args.out)


if __name__ == "__main__":
    main()
