"""One running system for all of these tests. Each test keeps to a zone or topic of its own."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from peers.system import System, up


@pytest.fixture(scope="package")
def system(tmp_path_factory: pytest.TempPathFactory) -> Iterator[System]:
    binary = os.environ.get("SMARTFARM_BINARY")
    if not binary:
        pytest.skip("needs SMARTFARM_BINARY")
    with up(Path(binary).resolve(), tmp_path_factory.mktemp("neighbours")) as running:
        yield running


@pytest.fixture(scope="package")
def broker(system: System) -> tuple[str, int]:
    """The embedded broker's host and port."""
    address = urlsplit(json.loads((system.folder / "data/endpoints.json").read_text())["mqtt"])
    assert address.hostname and address.port
    return address.hostname, address.port
