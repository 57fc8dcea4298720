"""A smartfarm of our own, driven as a user would: `up`, `ingest` and HTTP."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from peers.processes import peak_megabytes

PATIENCE_SECONDS = 900
FLAGS = ["--models", "small", "--image-model", "none", "--rerank", "cross-encoder"]
LISTENERS = ("--listen", "--nats-listen", "--mqtt-listen")
# These would point a measurement at the user's own servers, or change its models.
SETTINGS = ("SMARTFARM_", "NATS_", "QDRANT_", "FALKORDB_", "LLM_", "OPENAI_COMPAT_", "OTEL_")
KEPT_SETTINGS = ("SMARTFARM_CACHE_DIR", "SMARTFARM_FALKORDB_MODULE", "OPENAI_COMPAT_API_KEY")


@dataclass
class System:
    binary: Path
    folder: Path
    url: str
    pid: int
    http: httpx.Client

    def ingest(self, paths: Sequence[Path]) -> float:
        """The seconds from the command's start until every document is searchable."""
        command = [str(self.binary), "ingest", "--wait", "--url", self.url, *map(str, paths)]
        started = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, env=_environment(), capture_output=True)
        if done.returncode:
            raise RuntimeError(f"ingest failed: {_last_line(done.stderr)}")
        return time.perf_counter() - started

    def settle(self) -> None:
        """Waits for the work behind a searchable document, which would disturb a measurement."""
        idle, last, deadline = 0, None, 0.0
        # The stages are not read at one instant, so one idle reading proves nothing.
        while idle < 3:
            status = self.status()
            if status["dead_letters"]:
                raise RuntimeError(f"the farm in {self.folder} has dead letters")
            backlogs = {stage["stage"]: stage["backlog"] for stage in status["stages"]}
            if backlogs != last:
                last, deadline = backlogs, time.monotonic() + PATIENCE_SECONDS
            if time.monotonic() > deadline:
                raise RuntimeError(f"the stages are stuck at {backlogs}")
            idle = 0 if any(backlogs.values()) else idle + 1
            time.sleep(0.2)

    def status(self) -> Any:
        return self.http.get("status").raise_for_status().json()

    def post(self, route: str, **request: Any) -> tuple[Any, float]:
        """The reply and its milliseconds. An LLM may fall back on a quote, but no channel fail."""
        started = time.perf_counter()
        response = self.http.post(route, json=request)
        took = (time.perf_counter() - started) * 1000
        if response.is_error or set(response.json()["degraded"]) - {"llm"}:
            raise RuntimeError(f"/{route} did not run in full: {response.text[-300:]}")
        return response.json(), took

    def peak_megabytes(self) -> float:
        return peak_megabytes(self.pid)


@contextmanager
def up(binary: Path, folder: Path, flags: Sequence[str] = ()) -> Iterator[System]:
    """Runs in `folder`, where there is no smartfarm.toml."""
    endpoints, log = folder / "data/endpoints.json", folder / "up.log"
    endpoints.unlink(missing_ok=True)
    command = [str(binary), "up", "--data-dir", str(endpoints.parent), *FLAGS, *flags]
    command += [f"{listener}=127.0.0.1:0" for listener in LISTENERS]
    with log.open("wb") as out:
        process = subprocess.Popen(command, cwd=folder, env=_environment(), stdout=out, stderr=out)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (url := _address(endpoints)):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"`up` did not start: {_last_line(log.read_bytes())}")
            time.sleep(0.1)
        farm = f"{url}/v1/farms/default/"
        with httpx.Client(base_url=farm, timeout=PATIENCE_SECONDS, trust_env=False) as http:
            yield System(binary, folder, url, process.pid, http)
    finally:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _address(endpoints: Path) -> str | None:
    try:
        return str(json.loads(endpoints.read_text())["http"])
    except (OSError, ValueError):
        return None


def _environment() -> dict[str, str]:
    settings = os.environ.items()
    return {k: v for k, v in settings if k in KEPT_SETTINGS or not k.startswith(SETTINGS)}


def _last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2]
