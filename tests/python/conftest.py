import pytest

import canju


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("残局 tables")
    canju.generate(["KNKB", "单车对单马"], folder)
    return folder


@pytest.fixture
def tables(folder):
    with canju.Tablebase(folder) as tables:
        yield tables
