"""Compare `psynorm responses` and `psynorm predict` with published norms, and time `responses`.

    python benchmarks/human_norms.py responses FOLDER
    python benchmarks/human_norms.py predict peelle_cloze_norms.tsv --sample 100
    python benchmarks/human_norms.py speed

docs/validation.md says where the files come from, and what they are to be called.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import wordfreq

import psynorm


def peelle(export: Path, published: Path) -> None:
    theirs = _peelle_norms(published)["Highest_Response_Percent"].astype(float)
    for keep_all in (False, True):
        found = psynorm.responses(export, "cloze", keep_all=keep_all)
        ours = found.items.set_index("text")["constraint"]
        gap = (ours - theirs.reindex(ours.index)).dropna()
        print(
            f"Peelle, keep_all={keep_all}: {len(gap)} frames, {found.norming.participants} people; "
            f"constraint differs by {gap.abs().mean():.4f} (signed {gap.mean():+.4f})"
        )


def de_varda(folder: Path) -> None:
    theirs = pd.read_csv(folder / "devarda_published.csv", keep_default_na=False)
    ratings = psynorm.responses(folder / "devarda_qualtrics_ratings.xlsx", "rating", keep_all=True)
    gap = np.abs(ratings.items["rating_mean"].to_numpy() - theirs["rating_mean"].to_numpy())
    print(f"de Varda: {len(gap)} rating means differ by at most {gap.max():.1e}")

    marked = theirs["sentence"] + " 【" + theirs["word"] + "】"
    items = psynorm.score(marked.tolist(), preset="english", lm="none")
    found = psynorm.responses(folder / "devarda_qualtrics_cloze.xls", "cloze", items=items)
    for name in ("cloze", "cloze_lenient"):
        ours, published = found.result.scores[name], theirs["cloze_p_smoothed"]
        print(
            f"de Varda: {name} of {ours.count()} targets has r = {ours.corr(published):.3f} with "
            f"their smoothed cloze, and differs from it by {(ours - published).abs().mean():.3f}"
        )


def predict(published: Path, sample: int, lm: str) -> None:
    """Compare the model's distribution over whole words with people's, frame by frame."""
    norms = _peelle_norms(published)
    norms = norms[norms.index.str.contains(r"^[^_]+_+\.$")].sample(sample, random_state=0)
    frames = norms.index.str.rstrip("_. ")
    words = psynorm.predict(frames.tolist(), top=100, preset="english", lm=lm).words
    by_frame = words.groupby(["text", words["word"].str.lower()])["probability"].sum()
    rows = []
    for frame, (_, norm) in zip(frames, norms.iterrows(), strict=True):
        answers = norm.filter(regex=r"^Answer_\d").dropna().str.strip().str.lower()
        shares = norm.filter(regex=r"^Percent_of").dropna().astype(float)
        people = pd.Series(shares.to_numpy(), answers.to_numpy()[: len(shares)])
        people = people.groupby(level=0).sum().drop("no response", errors="ignore")
        people /= people.sum()
        model = by_frame[frame].sort_values(ascending=False)
        modal = people.idxmax()
        overlap = np.minimum(people, model.reindex(people.index, fill_value=0)).sum()
        in_top = [modal in model.index[:top] for top in (1, 5, 10)]
        rows.append((*in_top, overlap, people.max(), model.max()))
    table = pd.DataFrame(rows, columns=["top 1", "top 5", "top 10", "overlap", "people", "model"])
    print(f"{lm}, {sample} frames:\n{table.mean().round(3).to_string()}")
    print(f"Spearman of constraint: {table['people'].corr(table['model'], method='spearman'):.2f}")


def speed(people: int = 2_500, each: int = 200, frames: int = 4_000) -> None:
    """Time a long table of simulated answers. One in 20 has a typing slip."""
    random = np.random.default_rng(0)
    words = np.array([word for word in wordfreq.top_n_list("en", 20_000) if word.isalpha()], object)
    texts = np.array([f"The {' '.join(random.choice(words, 5))} of the ___" for _ in range(frames)])
    person = np.arange(people).repeat(each)
    frame = np.arange(people * each) % frames
    answers = words[(frame * 37 + random.zipf(1.5, len(frame)) % 5_000) % len(words)]
    slips = random.random(len(answers)) < 0.05
    answers[slips] = [word[:2] + word[1:] for word in answers[slips]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "answers.csv")
        table = pd.DataFrame({"participant": person, "text": texts[frame], "answer": answers})
        table.to_csv(path, index=False)
        start = time.process_time()
        psynorm.responses(path, "cloze", output=Path(folder, "norms.xlsx"))
        print(f"{len(table):,} answers: {time.process_time() - start:.1f} s of CPU time")


def _peelle_norms(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, na_values=[""])
    return table.drop_duplicates("Question").set_index("Question")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["responses", "predict", "speed"])
    parser.add_argument("path", type=Path, nargs="?")
    parser.add_argument("--peelle-norms", type=Path, help="Default: in FOLDER.")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--lm", default="openai-community/gpt2")
    given = parser.parse_args()
    if given.what == "responses":
        norms = given.peelle_norms or given.path / "peelle_cloze_norms.tsv"
        peelle(given.path / "peelle_mturk_cloze.csv", norms)
        de_varda(given.path)
    elif given.what == "predict":
        predict(given.path, given.sample, given.lm)
    else:
        speed()
