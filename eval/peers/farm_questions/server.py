"""Runs smartfarm on free loopback ports, and talks to it."""

import json
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_PATIENCE_SECONDS = 120
_FLAGS = ["--models", "small", "--image-model", "none"]
_LISTENERS = ["--listen", "--nats-listen", "--mqtt-listen"]


class Api:
    def __init__(self, url: str, farm: str = "default") -> None:
        self._farm = f"{url}/v1/farms/{farm}"
        # A proxy from the environment could not reach a loopback port.
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, method: str, path: str, body: bytes | dict[str, Any] | None = None) -> Any:
        """Sends bytes as CSV, and anything else as JSON."""
        kind = "text/csv" if isinstance(body, bytes) else "application/json"
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        url = f"{self._farm}/{urllib.parse.quote(path, safe='/?=')}"
        request = urllib.request.Request(url, data, {"Content-Type": kind}, method=method)
        with self._opener.open(request, timeout=_PATIENCE_SECONDS) as response:
            return json.loads(response.read() or "null")

    def settle(self) -> None:
        # One idle look is not enough: a message may be between two stages.
        idle, deadline = 0, time.monotonic() + _PATIENCE_SECONDS
        while idle < 3:
            if time.monotonic() > deadline:
                raise RuntimeError("the backlog did not clear")
            time.sleep(0.2)
            stages = self.call("GET", "status")["stages"]
            idle = 0 if any(stage["backlog"] for stage in stages) else idle + 1


@contextmanager
def running(binary: Path) -> Iterator[Api]:
    with tempfile.TemporaryDirectory() as name, serving(binary, Path(name)) as (_, endpoints):
        yield Api(endpoints["http"])


@contextmanager
def serving(binary: Path, folder: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Keeps its data below `folder`, and gives its process id and its addresses."""
    data, log = folder / "data", folder / "up.log"
    command = [str(binary.resolve()), "up", *_FLAGS, "--data-dir", str(data)]
    command += [word for flag in _LISTENERS for word in (flag, "127.0.0.1:0")]
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        yield process.pid, _addresses(process, data / "endpoints.json", log)
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _addresses(process: subprocess.Popen[bytes], endpoints: Path, log: Path) -> dict[str, str]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(FileNotFoundError, json.JSONDecodeError):
            return dict(json.loads(endpoints.read_text()))
        time.sleep(0.1)
    raise RuntimeError(f"smartfarm did not start:\n{log.read_text()}")
