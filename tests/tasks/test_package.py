"""What an editor, a type checker and a newcomer see of the package."""

import doctest
import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import psynorm
from psynorm.cli import COMMANDS, STAGES

ROOT = Path(__file__).parents[2]
PUBLIC = {name: getattr(psynorm, name) for name in psynorm.__all__}
FUNCTIONS = [name for name, each in PUBLIC.items() if inspect.isfunction(each)]
HEAVY = {"numpy", "pandas", "polars", "pyarrow", "scipy", "matplotlib", "openpyxl", "requests"}
HEAVY |= {"torch", "transformers", "hanlp", "huggingface_hub", "wordfreq"}

PROGRAM = """
import psynorm

result = psynorm.score("items.xlsx", preset="starter", regions="D:H", lm={"a": "folder"})
print(result.words, psynorm.__version__)
scorer = psynorm.Scorer(preset="starter", no_bos=True)
again: psynorm.Result = scorer.score(["one", "two"], unit="nats")
print(psynorm.predict("one", 5, scorer=scorer).words, psynorm.compare(result, bound=0.3).notes)
print(psynorm.score_files(["a.csv"], format="xlsx")[0].error, psynorm.check("a.csv").problems)
psynorm.scoer("items.xlsx")  # attr-defined
psynorm.score("items.xlsx", prest="starter")  # call-arg
print(result.wrods)  # attr-defined
psynorm.Scorer(prest="starter")  # call-arg
scorer.score("one", predictions="5")  # arg-type
psynorm.suggest(result)  # call-arg
"""


def test_mypy_passes_right_calls_and_flags_slips(tmp_path):
    pytest.importorskip("mypy")
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", program]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    lines = enumerate(PROGRAM.splitlines(), 1)
    expected = [(str(number), line.split("# ")[1]) for number, line in lines if "# " in line]
    assert re.findall(r"program\.py:(\d+): error: .*\[([\w-]+)\]", printed) == expected, printed
    assert (Path(psynorm.__file__).parent / "py.typed").is_file()


def test_the_import_and_every_help_load_nothing_heavy():
    code = """
import sys
from psynorm.cli import COMMANDS, cli
for name in [[], *([each] for each in COMMANDS)]:
    cli.main([*name, "--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
    ran = subprocess.run([sys.executable, "-X", "utf8", "-c", code], cwd=ROOT, capture_output=True)
    assert ran.stdout.count(b"Usage:") == len(COMMANDS) + 1, ran.stderr
    assert not HEAVY & set(ran.stderr.decode().split())


def test_the_help_lists_every_task_under_a_stage(run_command):
    folders = {path.parent.name for path in ROOT.glob("psynorm/tasks/*/command.py")}
    assert {name.replace("-", "_") for name in COMMANDS} == folders
    printed = str(run_command("--help"))
    assert all(f"{stage}:" in printed for stage in STAGES)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_typed_parameters_an_example_and_a_public_result(name):
    signature = inspect.signature(PUBLIC[name])
    for each in signature.parameters.values():
        assert each.kind != each.VAR_KEYWORD and each.annotation is not each.empty
    assert "Example:" in PUBLIC[name].__doc__
    for returned in re.findall(r"psynorm\.[\w.]*\.(\w+)", str(signature.return_annotation)):
        assert returned in PUBLIC


@pytest.mark.parametrize("name", [name for name in PUBLIC if ">>>" in str(PUBLIC[name].__doc__)])
def test_an_example_prints_what_it_says(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "stimuli", tmp_path / "stimuli")
    monkeypatch.chdir(tmp_path)
    text = PUBLIC[name].__doc__
    example = doctest.DocTestParser().get_doctest(text, {"psynorm": psynorm}, name, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0
