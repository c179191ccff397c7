import gzip
import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm import PsynormError
from psynorm.core.provenance import Card
from psynorm.lexicon.embeddings import load_embeddings, save_embeddings
from psynorm.lexicon.vector_files import read_vector_file

WORDS = ["顾客", "老闆", "Paris", "apple", "Apple", "null"]
MATRIX = np.arange(1, 19, dtype=np.float32).reshape(6, 3) / 4
BODY = "".join(f"{w} {' '.join(map(str, row))}\n" for w, row in zip(WORDS, MATRIX, strict=True))
TEXT = "6 3\n" + BODY
BINARY = b"6 3\n" + b"".join(
    w.encode() + b" " + row.tobytes() + b"\n" for w, row in zip(WORDS, MATRIX, strict=True)
)


def zipped(name, text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return buffer.getvalue()


@pytest.fixture
def load(tmp_path):
    def written(content, name="vectors.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_embeddings(tmp_path / name)

    return written


FORMS = {
    "word2vec.txt": TEXT,
    "glove.txt": BODY,
    "fasttext.vec": TEXT.replace("\n", " \n"),
    "notepad.txt": "\ufeff" + TEXT.replace("\n", "\r\n") + "\r\n",
    "tabs.tsv": BODY.replace(" ", "\t"),
    "words.vec.gz": gzip.compress(TEXT.encode(), mtime=0),
    "word2vec.bin": BINARY,
    "word2vec.bin.gz": gzip.compress(BINARY, mtime=0),
    "text named as binary.bin": TEXT,
    "binary named as text.txt": BINARY,
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_vectors(load, name):
    vectors = load(FORMS[name], name)
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.look_up(WORDS), MATRIX)
    assert vectors.card.revision == load(TEXT).card.revision


def test_fasttext_binary_gives_known_words_and_invents_none(tmp_path):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([["rain", "wind", "snow"]] * 5, vector_size=4, min_count=1, bucket=50)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    found = load_embeddings(tmp_path / "model.bin").look_up(["rain", "rainy"])
    np.testing.assert_allclose(found[0], model.wv["rain"], atol=1e-6)
    assert np.isnan(found[1]).all()


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("顧客", "顾客"),  # customer
        ("老板", "老闆"),  # boss
        ("paris", "Paris"),
        ("ＰＡＲＩＳ", "Paris"),
        ("Apple", "Apple"),
        ("APPLE", "apple"),
    ],
)
def test_look_up_crosses_script_and_case_but_prefers_the_typed_form(load, typed, listed):
    np.testing.assert_array_equal(load(TEXT).look_up([typed])[0], MATRIX[WORDS.index(listed)])


def test_unknown_and_zero_vectors_are_empty_and_a_repeat_keeps_the_first(load):
    vectors = load("a 1 2\nzero 0 0\nbad nan 1\na 3 4\nNew York 5 6\n  7 8\n")
    found = vectors.look_up(["a", "New York", "zero", "bad", "absent", ""])
    np.testing.assert_array_equal(found[:2], [[1, 2], [5, 6]])
    assert np.isnan(found[2:]).all()
    assert vectors.look_up([]).shape == (0, 2)


def test_an_edited_file_is_read_again(load):
    load("a 1 2\n")
    assert load("a 1 2.5\n").look_up(["a"]).tolist() == [[1, 2.5]]


BAD = {
    "empty": ("", "does not start with a word"),
    "prose": ("These are just some words.\n", "Line 1 .* is not a word and 4 numbers"),
    "short line": (TEXT.replace(" 1.5\n", "\n"), "Line 3 .* is not a word and 3 numbers"),
    "long line": (TEXT.replace(" 1.5\n", " 1.5 9.5\n"), "Line 3 .* is not a word and 3 numbers"),
    "cut text": (TEXT.replace("6 3", "9 3", 1), "holds 6 words, but its first line says 9"),
    "cut binary": (BINARY[:-20], "Download"),
    "GBK": (TEXT.encode("gbk"), "not in UTF-8"),
    "UTF-16": (TEXT.encode("utf-16"), "neither UTF-8"),
    "archive": (zipped("v.txt", TEXT), "Unpack it"),
    "pickle": (b"\x80\x04\x95\x00\x00gensim", "neither UTF-8"),
    "only zeros": ("a 0 0\n", "no word vectors"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_files_are_refused_every_time(load, case, tmp_path):
    content, message = BAD[case]
    with pytest.raises(PsynormError, match=message):
        load(content)
    with pytest.raises(PsynormError, match=message):
        load_embeddings(tmp_path / "vectors.txt")


def test_wrong_places_are_refused(tmp_path):
    with pytest.raises(PsynormError, match="no file or folder"):
        load_embeddings(tmp_path / "absent.vec")
    with pytest.raises(PsynormError, match="not made by train-vectors"):
        load_embeddings(tmp_path)


def test_a_folder_that_is_cut_short_or_too_new_is_refused(tmp_path):
    save_embeddings(tmp_path, [(WORDS, MATRIX)], Card("mine", ""))
    (tmp_path / "vectors.float32").write_bytes(MATRIX[:3].tobytes())
    with pytest.raises(PsynormError, match="damaged"):
        load_embeddings(tmp_path)
    (tmp_path / "vectors.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(PsynormError, match="Upgrade"):
        load_embeddings(tmp_path)


def test_a_failed_write_leaves_the_earlier_folder_whole(tmp_path):
    def blocks():
        yield ["new"], MATRIX[:1]
        raise OSError(28, "No space left on device")

    save_embeddings(tmp_path, [(WORDS, MATRIX)], Card("mine", ""))
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(PsynormError, match="No space"):
        save_embeddings(tmp_path, blocks(), Card("mine", ""))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_file_that_is_open_elsewhere_leaves_the_earlier_folder_whole(tmp_path, monkeypatch):
    def rename_unless_locked(path, target):
        if path == tmp_path / "words.json":
            raise PermissionError(13, "Access is denied")
        os.rename(path, target)  # noqa: PTH104

    save_embeddings(tmp_path, [(WORDS, MATRIX)], Card("mine", ""))
    monkeypatch.setattr("pathlib.Path.rename", rename_unless_locked)
    with pytest.raises(PsynormError, match="Close any"):
        save_embeddings(tmp_path, [(["new"], MATRIX[:1])], Card("mine", ""))
    np.testing.assert_array_equal(load_embeddings(tmp_path).look_up(WORDS), MATRIX)


@given(
    st.dictionaries(
        st.text(st.characters(categories=["L", "N", "P", "Sm"]), min_size=1, max_size=5),
        st.lists(st.floats(width=32, allow_nan=False), min_size=2, max_size=2),
        min_size=1,
    ),
    st.booleans(),
)
def test_text_files_round_trip(tmp_path_factory, table, with_header):
    path = tmp_path_factory.mktemp("vectors") / "v.txt"
    lines = [f"{word} {a!r} {b!r}\n" for word, (a, b) in table.items()]
    path.write_text("".join([f"{len(table)} 2\n"] * with_header + lines), "utf-8")
    ((words, matrix),) = read_vector_file(path)
    assert dict(zip(words, matrix.tolist(), strict=True)) == table


def test_a_hanlp_name_is_fetched_from_the_mirror(tmp_path):
    # A name on HanLP's own site: HANLP_URL does not move those that live elsewhere.
    (tmp_path / "embeddings").mkdir()
    (tmp_path / "embeddings" / "ctb.fasttext.300.txt.zip").write_bytes(zipped("v.txt", TEXT))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    script = (
        "from psynorm.lexicon.embeddings import load_embeddings;"
        "load_embeddings('CTB5_FASTTEXT_300_CN');"
        "print(load_embeddings('CTB5_FASTTEXT_300_CN').look_up(['apple']).tolist())"
    )
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # HanLP reads these when it is imported, so this takes a process of its own.
        mirror = {"HANLP_URL": f"http://127.0.0.1:{server.server_port}/"}
        environment = os.environ | mirror | {"HANLP_HOME": str(tmp_path / "home")}
        run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
        server.shutdown()
    assert run.stdout.decode().strip() == str(MATRIX[3:4].tolist()), run.stderr.decode()


@pytest.mark.parametrize("name", ["vectors.float32", "words.json", "vectors.json"])
def test_a_damaged_copy_in_the_cache_is_converted_again(tmp_path, name):
    (tmp_path / "mine.vec").write_text(TEXT, "utf-8")
    damaged = load_embeddings(tmp_path / "mine.vec").folder / name
    content = damaged.read_bytes()
    damaged.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))
    np.testing.assert_array_equal(load_embeddings(tmp_path / "mine.vec").look_up(WORDS), MATRIX)
