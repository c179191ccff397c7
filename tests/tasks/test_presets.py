"""The default preset, with look-alikes served on loopback, and with nothing to be had."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import psynorm
from tests.default_models import CHARACTER_TABLE, ENCODER, GPT2, TOKENIZER
from tests.mirror import COMMIT, serving
from tests.network_guard import CLOSED_PORT

GUARDED_COMMAND = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests import network_guard
network_guard.install()
from psynorm.cli import main
try:
    main()
finally:
    assert not network_guard.reached_for
"""


@pytest.fixture
def items(tmp_path):
    (tmp_path / "items.csv").write_text("sentence\n妹妹昨天买了【西瓜】。\n", encoding="utf-8")
    return tmp_path / "items.csv"


def run_psynorm(folder, url, *arguments):
    """Run in a new process, which reads the addresses as it does for a user."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
    environment |= {"HANLP_URL": f"{url}/hanlp", "HF_ENDPOINT": url, "PYTHONUTF8": "1"}
    environment |= {"HANLP_HOME": str(folder / "hanlp"), "HF_HOME": str(folder / "hub")}
    command = [sys.executable, "-c", GUARDED_COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )


def test_models_download_from_a_mirror_and_then_score_offline(default_site, items, tmp_path):
    with serving(default_site) as mirror:
        mirror.faults[f"{Path(TOKENIZER).name}.zip"] = ["cut"]
        mirror.faults["pytorch_model.bin"] = ["cut"]
        run = run_psynorm(tmp_path, mirror.url, "models", "--download", "--preset", "chinese")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count("on this machine") == 5
    assert "tf_model.h5" not in dict(mirror.sent)

    run = run_psynorm(tmp_path, CLOSED_PORT, "score", items)
    assert (run.returncode, run.stderr) == (0, "")
    result = psynorm.load(tmp_path / "items.normed.xlsx")
    row = result.sentences.iloc[0]
    assert (row["words"], row["pos"]) == ("妹妹 昨天 买 了 西瓜 。", "NN NT VV AS NN PU")
    assert row["target_gpt2_surprisal_bits"] > 0
    assert result.about["value"].str.contains("CC BY-NC-SA").any()


@pytest.mark.parametrize("part", [CHARACTER_TABLE, f"{TOKENIZER}/model.pt", ENCODER])
def test_a_model_that_lacks_a_part_is_not_listed_as_present(default_site, mirror, tmp_path, part):
    shutil.copytree(default_site, mirror.root, dirs_exist_ok=True)
    assert psynorm.list_models("chinese", download=True)["present"].all()
    (tmp_path / "hanlp" / part).rename(tmp_path / "lost")
    assert not psynorm.list_models("chinese")["present"].all()
    mirror.sent.clear()
    assert psynorm.list_models("chinese", download=True)["present"].all()
    assert len(mirror.sent) == 1


def test_about_records_a_pinned_revision(default_site, mirror, items):
    shutil.copytree(default_site / GPT2, mirror.root / GPT2)
    mirror.branches = {"v1": COMMIT}
    about = psynorm.score(items, preset="starter", lm=f"zh={GPT2}@v1", ngram="none").about
    values = about.set_index(["section", "name"])["value"]
    assert values["zh", "revision"] == COMMIT
    assert f"{GPT2}@v1" in values["settings", "lm"]


@pytest.mark.parametrize("fault", [404, "silent"])
@pytest.mark.parametrize(
    ("options", "missing"), [([], GPT2), (["--lm", "none"], "COARSE_ELECTRA_SMALL_ZH")]
)
def test_a_model_that_cannot_be_had_ends_the_run_in_one_line(
    fault, options, missing, mirror, items, run_command
):
    for file in (Path(GPT2).name, f"{Path(TOKENIZER).name}.zip"):
        mirror.faults[file] = [fault, fault]
    status, output, error = run_command("score", items, *options)
    assert (status, output) == (2, "")
    [message] = error.splitlines()
    assert all(
        part in message for part in (missing, "HF_ENDPOINT", "HANLP_URL", "--preset starter")
    )
    assert not list(items.parent.glob("*normed*"))


def test_the_starter_needs_no_network(items, tmp_path):
    run = run_psynorm(tmp_path, CLOSED_PORT, "score", items, "--preset", "starter")
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize("preset", ["starter", "english", "chinese"])
def test_published_values_are_reproduced(preset, hub_model):
    if preset == "english":
        hub_model("openai-community/gpt2")
    absent = psynorm.list_models(preset).query("not present")["model"]
    if len(absent):
        pytest.skip(f"not on this machine: {', '.join(absent)}; run psynorm models --download")
    checks = psynorm.verify_models(preset)
    assert set(checks["status"]) == {"ok"}, checks.to_string()


def test_verify_fails_on_a_wrong_model(run_command, monkeypatch):
    from psynorm.tasks.models import run as models

    reference = next(each for each in models.REFERENCES if each.preset == "starter")
    monkeypatch.setattr(models, "REFERENCES", [reference._replace(values=(7.0,))])
    status, output, _ = run_command("models", "--preset", "starter", "--verify")
    assert status == 2
    assert "FAILED" in output
