"""Fetching hub models from a mirror: incomplete caches, gated models and pinned revisions."""

import json
import shutil

import pytest
from huggingface_hub import constants, file_download

from psynorm import PsynormError
from psynorm.models import hub
from tests.mirror import COMMIT

NAME, OLDER = "lab/model", "0123456789ab" + "d" * 28
FILES = {
    "config.json": json.dumps({"auto_map": {"AutoModel": "modeling_x.XModel"}}),
    "tokenizer_config.json": "{}",
    "vocab.json": '{"a": 0}',
    "merges.txt": "a b",
    "modeling_x.py": "import torch",
    "model.safetensors": "weights",
    "pytorch_model.bin": "the same weights",
}


@pytest.fixture(autouse=True)
def published(mirror):
    for commit in (COMMIT, OLDER):
        (mirror.root / NAME / commit).mkdir(parents=True)
        for file, text in FILES.items():
            (mirror.root / NAME / commit / file).write_text(text)


def lose(folder, file, filled_by):
    (folder / file).resolve().unlink()
    (folder / file).unlink(missing_ok=True)
    if filled_by == "transformers":
        shutil.rmtree(folder.parents[1] / "psynorm")


def test_only_one_form_of_the_weights_is_fetched_and_no_code(mirror):
    folder = hub.locate(NAME)
    assert set(FILES) - {file.name for file in folder.iterdir()} == {
        "modeling_x.py",
        "pytorch_model.bin",
    }
    shutil.rmtree(mirror.root / NAME)
    assert hub.locate(NAME) == folder


@pytest.mark.parametrize("filled_by", ["psynorm", "transformers"])
@pytest.mark.parametrize("file", [file for file in FILES if file != "pytorch_model.bin"])
def test_a_missing_file_is_fetched_at_the_same_commit(mirror, file, filled_by):
    folder = hub.locate(NAME, with_code=True)
    lose(folder, file, filled_by)
    assert hub.on_disk(NAME, with_code=True) is None
    mirror.branches["main"] = OLDER
    mirror.sent.clear()
    assert hub.locate(NAME, with_code=True) == folder
    assert mirror.sent == [(file, 0)]


def test_a_whole_model_that_transformers_fetched_needs_no_network():
    folder = hub.locate(NAME)
    shutil.rmtree(folder.parents[1] / "psynorm")
    assert hub.on_disk(NAME) == folder


def test_code_is_fetched_once_it_is_trusted():
    assert not (hub.locate(NAME) / "modeling_x.py").exists()
    assert (hub.locate(NAME, with_code=True) / "modeling_x.py").exists()


def test_a_model_with_no_tokenizer_config_is_complete_without_one(mirror):
    (mirror.root / NAME / COMMIT / "tokenizer_config.json").unlink()
    assert hub.locate(NAME) == hub.on_disk(NAME)


def test_a_first_question_that_gets_no_answer_is_asked_again(mirror):
    mirror.faults["model"] = ["silent"]
    assert hub.locate(NAME).name == COMMIT


def test_cut_weights_are_resumed(mirror):
    weights = bytes(range(256)) * 4096
    (mirror.root / NAME / COMMIT / "model.safetensors").write_bytes(weights)
    mirror.faults["model.safetensors"] = ["cut"]
    assert (hub.locate(NAME) / "model.safetensors").read_bytes() == weights
    assert mirror.sent[-1] == ("model.safetensors", len(weights) // 2)


def test_a_cache_that_cannot_be_written_is_not_blamed_on_the_connection(tmp_path):
    (tmp_path / "hub").write_text("a file, where the cache's folder should be")
    with pytest.raises(PsynormError, match="HF_HOME"):
        hub.locate(NAME)


def test_a_gated_model_names_the_token_and_the_licence_page(mirror):
    mirror.gated = True
    with pytest.raises(PsynormError, match=f"which is gated.*huggingface.co/{NAME}.*HF_TOKEN"):
        hub.locate(NAME)


def test_files_in_xet_storage_come_from_the_mirror_too(mirror, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setattr(file_download, "xet_get", lambda **_: pytest.fail("Xet was used"))
    mirror.file_headers = {"X-Xet-Hash": "a" * 64, "X-Xet-Refresh-Route": f"{mirror.url}/xet"}
    assert (hub.locate(NAME) / "model.safetensors").read_text() == "weights"


@pytest.mark.parametrize("revision", [OLDER, OLDER[:12], "v1.0", "refs/pr/1"])
def test_a_revision_is_pinned_and_recorded(mirror, revision):
    mirror.branches |= {"v1.0": OLDER, "refs/pr/1": OLDER}
    latest, pinned = hub.locate(NAME), hub.locate(f"{NAME}@{revision}")
    assert hub.model_card(f"{NAME}@{revision}", pinned).revision == OLDER
    assert (hub.on_disk(NAME), hub.on_disk(f"{NAME}@{revision}")) == (latest, pinned)
    assert latest.name == COMMIT


def test_another_revision_is_never_used_in_place_of_the_pinned_one(mirror):
    hub.locate(NAME)
    with pytest.raises(PsynormError, match="no such revision"):
        hub.locate(f"{NAME}@v2")
    mirror.branches[OLDER] = COMMIT  # a mirror that keeps only the latest files
    with pytest.raises(PsynormError, match="in its place"):
        hub.locate(f"{NAME}@{OLDER}")
