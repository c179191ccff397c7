"""The default preset, with stand-ins served on loopback, and with nothing to be had."""

import http.server
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial

import pytest
from hanlp.pretrained import ALL

import psynorm
from psynorm.files import BUNDLED

# The run fails the test if it so much as looks up any other host, PyPI included.
ONLY_LOOPBACK = """
import os, sys
def guard(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        print("reached for", arguments[0], flush=True)
        os._exit(99)
sys.addaudithook(guard)
from psynorm.cli import main
main()
"""


def run_psynorm(folder, url, *arguments):
    (folder / "items.csv").write_text("sentence\n妹妹昨天买了【西瓜】。\n", encoding="utf-8")
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    environment |= {"HANLP_URL": url, "HF_ENDPOINT": url.rstrip("/"), "PYTHONUTF8": "1"}
    environment |= {"HANLP_HOME": str(folder / "hanlp"), "HF_HUB_CACHE": str(folder / "hub")}
    command = [sys.executable, "-c", ONLY_LOOPBACK, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )


@contextmanager
def serving(folder):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_the_default_preset_runs_through_hanlps_own_code(tiny_hanlp, tmp_path):
    names = {"COARSE_ELECTRA_SMALL_ZH": tiny_hanlp.tok, "CTB9_POS_ELECTRA_SMALL": tiny_hanlp.pos}
    for name, folder in names.items():
        archive = tmp_path / "site" / ALL[name].removeprefix(os.environ["HANLP_URL"])
        shutil.make_archive(archive.with_suffix(""), "zip", folder)
    # The starter has the real model's architecture and kind of tokenizer, so it stands in for it.
    cached = tmp_path / "hub" / "models--uer--gpt2-chinese-cluecorpussmall"
    shutil.copytree(BUNDLED / "starter_gpt2", cached / "snapshots" / ("0" * 40))
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("0" * 40)
    with serving(tmp_path / "site") as url:
        run = run_psynorm(tmp_path, url, "score", "items.csv")
    assert run.returncode == 0, run.stdout + run.stderr
    result = psynorm.load(tmp_path / "items.normed.xlsx")
    row = result.sentences.iloc[0]
    assert (row["words"], row["pos"]) == ("妹妹 昨天 买 了 西瓜 。", "NN NT VV AS NN PU")
    assert row["target_gpt2_surprisal_bits"] > 0
    assert result.about["value"].str.contains("CC BY-NC-SA").any()


@pytest.mark.parametrize("host", ["has no such file", "never answers"])
@pytest.mark.parametrize(
    ("options", "missing"),
    [([], "uer/gpt2-chinese-cluecorpussmall"), (["--lm", "none"], "COARSE_ELECTRA_SMALL_ZH")],
)
def test_a_model_that_cannot_be_had_ends_the_run_in_one_line(host, options, missing, tmp_path):
    with serving(tmp_path) as url, socket.create_server(("127.0.0.1", 0)) as silent:
        if host == "never answers":
            url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        run = run_psynorm(tmp_path, url, "score", "items.csv", *options)
    assert (run.returncode, run.stdout) == (2, "")
    [message] = run.stderr.splitlines()
    assert all(
        part in message for part in (missing, "HF_ENDPOINT", "HANLP_URL", "--preset starter")
    )
    assert not list(tmp_path.glob("*normed*"))


def test_the_starter_needs_no_network(tmp_path):
    run = run_psynorm(tmp_path, "http://127.0.0.1:9/", "score", "items.csv", "--preset", "starter")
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
    from psynorm.api import models

    reference = next(each for each in models.REFERENCES if each.preset == "starter")
    monkeypatch.setattr(models, "REFERENCES", [reference._replace(values=(7.0,))])
    status, output, _ = run_command("models", "--preset", "starter", "--verify")
    assert status == 2
    assert "FAILED" in output
