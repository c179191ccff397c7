import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests import network_guard
from tests.mirror import serving

for address in ("HANLP_URL", "HF_ENDPOINT"):
    os.environ.pop(address, None)  # the developer's own mirrors
network_guard.install()
os.environ["HANLP_VERBOSE"] = "0"
# A test of a model must run the model. The tests of the score store turn it on again.
os.environ["PSYNORM_NO_STORE"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if "PSYNORM_CACHE" not in os.environ:
            patch.setenv("PSYNORM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def no_outside_hosts():
    yield
    hosts = network_guard.reached_for.copy()
    network_guard.reached_for.clear()
    assert not hosts, "tests must stay on this machine"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """An empty mirror that this process downloads from, into empty caches, with short waits."""
    from huggingface_hub import constants, hf_api

    (tmp_path / "site").mkdir()
    with serving(tmp_path / "site") as server:
        monkeypatch.setenv("HANLP_URL", f"{server.url}/hanlp/")
        monkeypatch.setenv("HANLP_HOME", str(tmp_path / "hanlp"))
        # The hub's client has read its variables already.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(hf_api.api, "endpoint", server.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("psynorm.core.downloads.WAIT_SECONDS", (1, 2, 2, 2, 2))
        monkeypatch.setattr("psynorm.core.downloads.PAUSE_SECONDS", 0)
        yield server


@pytest.fixture(scope="session")
def default_site(tmp_path_factory, tiny_hanlp):
    """A folder that holds look-alikes of all that the default preset downloads."""
    from tests.default_models import build_site

    return build_site(tmp_path_factory.mktemp("site"), tiny_hanlp)


@pytest.fixture(scope="session")
def tiny_hanlp(tmp_path_factory):
    """A real HanLP tokenizer and tagger, fitted on a few sentences: `.tok` and `.pos` folders."""
    from tests.tiny_models import fit_hanlp

    return fit_hanlp(tmp_path_factory.mktemp("hanlp"))


@pytest.fixture(scope="session")
def starter():
    """A Scorer with the starter preset."""
    import psynorm

    return psynorm.Scorer(preset="starter")


@pytest.fixture(scope="session")
def hub_model():
    """Give back the name of a real hub model, or skip if it has not been downloaded."""
    from psynorm.models import hub
    from tests.hub_models import NAMES

    def require(name):
        assert name in NAMES, "list it in tests/hub_models.py, so that CI fetches it"
        if not hub.on_disk(name):
            pytest.skip(f"{name} is not on this machine; run python -m tests.hub_models")
        return name

    return require


@pytest.fixture
def chinese_font():
    """Skip on a machine, such as a bare Linux server, where plots cannot show Chinese."""
    from psynorm.reporting.fonts import families_for

    if families_for("雨伞")[1]:
        pytest.skip("no font for Chinese is installed")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("no Chromium, Chrome or Edge is on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def run_command(capsys):
    """Run a psynorm command in this process, and return (status, output, error output)."""
    from psynorm.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run
