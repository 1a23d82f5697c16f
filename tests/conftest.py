import json
import os

import pandas as pd
import pytest
from hypothesis import settings

from helpers.memory import Space, open_space
from helpers.sources import overview
from rolebook.cli import main

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

# Things cut: two foods and two sums of money, which share nothing but being cut.
TRIPLES = """\
bread-n	obj	cut-v	4
cake-n	obj	cut-v	3
cost-n	obj	cut-v	2
tax-n	obj	cut-v	2
bread-n	obj	eat-v	3
cake-n	obj	eat-v	4
pie-n	obj	eat-v	5
cost-n	obj	reduce-v	6
tax-n	obj	reduce-v	1
price-n	obj	reduce-v	2
knife-n	with	cut-v	7
kitchen-n	in	eat-v	1
kitchen-n	at	eat-v	2
table-n	at	eat-v	2.5
null-n	obj	reduce-v	1
"""


@pytest.fixture(scope="session", autouse=True)
def no_network():
    """A download that a test did not set up goes to a closed port on this machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROLEBOOK_GITHUB", "http://127.0.0.1:9")
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, and no mirror."""
    monkeypatch.setenv("ROLEBOOK_CACHE", os.fspath(tmp_path / "cache"))
    monkeypatch.delenv("ROLEBOOK_MIRROR", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def needs():
    def skip_without(*names):
        if "no" in overview(names)["at_hand"].tolist():
            pytest.skip(f"run first: rolebook sources --fetch {' '.join(names)}")

    return skip_without


@pytest.fixture
def toy_file(tmp_path):
    (tmp_path / "toy.tsv").write_text(TRIPLES)
    return tmp_path / "toy.tsv"


@pytest.fixture
def toy(toy_file):
    return open_space(toy_file)


@pytest.fixture(scope="session")
def typedm():
    return open_space("typedm")


@pytest.fixture(scope="session")
def space_of():
    def make(rows):
        return Space(pd.DataFrame(rows, columns=["dependent", "link", "head", "weight"]))

    return make


@pytest.fixture
def rolebook(capsys):
    """Run a command; get its exit status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def json_of(rolebook):
    def run(*arguments):
        status, out, err = rolebook(*arguments, "--format", "json")
        assert status == 0, err
        return json.loads(out)

    return run
