import os

import pytest
from hypothesis import HealthCheck, settings

# No test may reach HanLP's host. This is read when HanLP is imported; nothing listens on port 9.
os.environ["HANLP_URL"] = "http://127.0.0.1:9/"
os.environ["HANLP_VERBOSE"] = "0"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if "PSYNORM_CACHE" not in os.environ:
            patch.setenv("PSYNORM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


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
    """Fetch a public model, or skip where the hub cannot be reached."""
    from psynorm import PsynormError
    from psynorm.models import hub

    def fetch(name):
        try:
            hub.locate(name)
        except PsynormError as error:
            pytest.skip(str(error))
        return name

    return fetch


@pytest.fixture
def chinese_font():
    """Skip on a machine, such as a bare Linux server, where plots cannot show Chinese."""
    from psynorm.reporting.fonts import families_for

    if families_for("雨伞")[1]:
        pytest.skip("no font for Chinese is installed")


@pytest.fixture
def run_command(capsys):
    """Run a psynorm command in this process, and return (status, output, error output)."""
    from psynorm.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run
