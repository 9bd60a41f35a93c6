import pytest

import wavecred as wc


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "data.txt"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def read(save):
    return lambda content, **options: wc.read(save(content), **options)
