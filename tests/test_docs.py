"""The docs' commands run, and print what the docs say that they print."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import psynorm

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[ls]*/**/*.md")]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(
        ROOT / "stimuli", tmp_path / "stimuli", ignore=shutil.ignore_patterns("*.normed.*")
    )
    monkeypatch.chdir(tmp_path)


def follow(page, run_command):
    """Run a page's commands and Python as a reader would, and check the output that it shows."""
    output, ran = None, 0
    for language, code in blocks(page):
        if language == "python":
            exec(code, {})
        elif language == "text" and output:
            assert set(code.splitlines()) <= set(output.splitlines())
        elif language == "sh":
            commands = re.findall(r"(psynorm|python(?= stimuli/)) (.*)", code.replace("\\\n", ""))
            for program, command in commands:
                if program == "python":
                    subprocess.run([sys.executable, *shlex.split(command)], check=True)
                # The reader's own file, with the default models, is covered by test_presets.
                elif "my_stimuli" in command:
                    output = None
                else:
                    status, output, error = run_command(*shlex.split(command))
                    assert (status, error) == (0, "")
                    ran += 1
    assert ran >= 3


@pytest.mark.usefixtures("in_a_clone")
@pytest.mark.parametrize("page", ["README.md", "docs/design.md", "docs/experiments.md"])
def test_commands_run_and_print_what_is_shown(page, run_command):
    follow(page, run_command)


@pytest.mark.usefixtures("in_a_clone", "chinese_font")
def test_the_walkthrough_ends_with_the_effects_that_were_simulated(run_command):
    follow("docs/walkthrough.md", run_command)
    simulated = runpy.run_path("stimuli/simulate.py")
    targets = pd.read_csv("times.csv").query("role == 'experimental' and target_offset == 0")
    conditions = targets.groupby(targets["constraint"] + "/" + targets["expectancy"])
    cloze, times = simulated["CLOZE"], simulated["TARGET_MS"]
    assert conditions["cloze"].mean()[list(cloze)].to_dict() == pytest.approx(cloze, abs=0.06)
    assert conditions["rt"].median()[list(times)].to_dict() == pytest.approx(times, rel=0.1)


@pytest.mark.usefixtures("in_a_clone")
def test_the_readmes_english_example_shows_a_garden_path(hub_model, run_command):
    hub_model("openai-community/gpt2")
    [code] = [code for language, code in blocks("README.md") if language == "console"]
    for command in code.splitlines():
        status, output, _ = run_command(*shlex.split(command)[1:])
        assert status == 0
    assert "\nMet: target_gpt2_surprisal_bits: ambiguous > comma." in output


def test_the_readmes_rows_are_real_output(starter):
    sentences = starter.score(ROOT / "stimuli" / "chinese_2x2.xlsx").sentences
    for page in ("README.md", "README.zh.md"):
        table = re.search(r"^\| sentence \|.*?\n\n", text_of(page), re.MULTILINE | re.DOTALL)[0]
        names, _, *rows = (line.strip("| ").split(" | ") for line in table.strip().splitlines())
        for (text, *values), (_, row) in zip(rows, sentences.head(2).iterrows(), strict=True):
            assert text == row["sentence"]
            assert row[names[1:]].tolist() == pytest.approx(list(map(float, values)), abs=0.006)


def test_both_readmes_show_the_same_code():
    assert blocks("README.md") == blocks("README.zh.md")


@pytest.mark.usefixtures("in_a_clone")
def test_the_python_of_the_batches_page_runs():
    [code] = [code for language, code in blocks("docs/batches.md") if language == "python"]
    exec(code, {})
    assert len(psynorm.load("normed/chinese_2x2.normed.xlsx").sentences) == 120


@pytest.mark.usefixtures("in_a_clone")
@pytest.mark.skipif(
    not (shutil.which("Rscript") and shutil.which("psynorm")), reason="needs R and psynorm on PATH"
)
def test_the_r_of_the_batches_page_runs():
    [code] = [code for language, code in blocks("docs/batches.md") if language == "r"]
    Path("page.R").write_text(code, encoding="utf-8")
    utf8 = os.environ | {"LC_ALL": "C.UTF-8"}
    run = subprocess.run(
        ["Rscript", "page.R"], env=utf8, capture_output=True, text=True, check=True
    )
    assert re.search(r"high +unexpected +11\.5", run.stdout)


@pytest.mark.parametrize("name", ["columns.md", "commands.md"])
def test_generated_pages_are_current(name):
    page = runpy.run_path(str(ROOT / "docs" / "generate.py"))["PAGES"][name]
    assert text_of(f"docs/{name}") == page(), "run python docs/generate.py"


def anchors(page):
    """The names that GitHub gives a page's headings: "How it's read" becomes how-its-read."""
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page",
    [*PAGES, *ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("psynorm/**/*.md")],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        assert not anchor or anchor in anchors(linked), f"{path}#{anchor}"


def test_pages_named_in_the_source_exist():
    sources = [*ROOT.glob("psynorm/**/*.py"), *ROOT.glob("benchmarks/*.py")]
    named = {page for path in sources for page in re.findall(r"docs/\w+\.md", text_of(path))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


@pytest.mark.usefixtures("in_a_clone")
@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
@pytest.mark.usefixtures("chinese_font")
def test_notebooks_run(path):
    notebook = nbformat.read(path, as_version=4)
    Path("notebooks").mkdir()
    NotebookClient(notebook, resources={"metadata": {"path": "notebooks"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
