"""One config file serves every command, and each takes its own part of it."""

from pathlib import Path

import pytest

import psynorm


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("sentence\n他买了一把【雨伞】。\n", "utf-8")
    Path("run.toml").write_text(
        'preset="starter"\nlm="none"\nunit="nats"\noutput="out.xlsx"\nwatch=true\n'
    )


def test_a_config_can_turn_on_the_commands_watch(run_command, monkeypatch):
    def press_ctrl_c(path, seen):
        raise KeyboardInterrupt

    monkeypatch.setattr("psynorm.tasks.score.watch._wait_for_save", press_ctrl_c)
    status, printed, _ = run_command("score", "a.csv", "--config", "run.toml")
    assert status == 130 and "Watching a.csv" in printed
    assert "ngram_surprisal_nats" in psynorm.load("out.xlsx").sentences


def test_other_functions_leave_the_output_of_score_alone():
    assert "surprisal_nats" in psynorm.predict("a.csv", 1, config="run.toml").words
    assert "ngram_surprisal_bits" in psynorm.score("a.csv", config="run.toml", unit="bits").words
    assert not Path("out.xlsx").exists()
