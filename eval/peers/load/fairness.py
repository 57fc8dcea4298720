"""Times a quiet farm's alarm, question and upload: alone, and beside each of five loads."""

import itertools
import json
import queue
import socket
import statistics
import struct
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from farm_questions.server import Api, serving

from . import inputs

ROUNDS = 15
ASKERS = 31
# So that a queue has time to build up.
HEAD_START_SECONDS = 5
# So that the rounds meet every phase of a table's ingest.
PAUSE_SECONDS = 0.3
# Without it, the quiet farm's uploads would count as one large import, and take the slower lane.
BURST_PAUSE_SECONDS = 5


class QuietFarm:
    def __init__(self, api: Api, port: int) -> None:
        self._api, self._count = api, itertools.count()
        self._advisories: queue.Queue[object] = queue.Queue()
        self._mqtt = Client(CallbackAPIVersion.VERSION2)
        self._mqtt.on_message = lambda _, __, message: self._advisories.put(message.payload)
        self._mqtt.connect("127.0.0.1", port)
        self._mqtt.subscribe("greenhouse/quiet/+/advisory")
        self._mqtt.loop_start()
        self._questions = inputs.questions()[:ROUNDS]

    def alarm(self) -> None:
        frost = json.dumps({"air_temperature": -1})
        self._mqtt.publish(f"greenhouse/quiet/house-{next(self._count)}/readings/air", frost)
        self._advisories.get(timeout=120)

    def question(self) -> None:
        # The same questions under each load, made new to the reader by a number.
        self._questions.append(self._questions.pop(0))
        self._api.call("POST", "ask", {"question": f"{self._questions[0]} ({next(self._count)})"})

    def upload(self) -> None:
        _upload(self._api, f"note-{next(self._count)}.txt", b"Open the vents early.")


def measure(binary: Path, folder: Path) -> Iterator[str]:
    with serving(binary, folder) as (_, endpoints):
        noisy, api = Api(endpoints["http"], "noisy"), Api(endpoints["http"], "quiet")
        for own, guide in itertools.product([noisy, api], inputs.GUIDES):
            own.call("PUT", f"documents/{guide.name}", guide.read_bytes())
        port = int(endpoints["mqtt"].rsplit(":", 1)[1])
        quiet, nats = QuietFarm(api, port), int(endpoints["nats"].rsplit(":", 1)[1])
        loads: dict[str, AbstractContextManager[None]] = {
            "a gateway in a loop": _looping_gateway(port),
            f"{ASKERS} askers": _askers(noisy),
            "a table of 5,000 columns": _wide_uploads(noisy),
            "readings on NATS in a loop": _looping_publisher(nats, _reading),
            "documents on NATS in a loop": _looping_publisher(nats, _document),
        }
        works = [quiet.alarm, quiet.question, quiet.upload]
        for name, load in loads.items():
            # The quiet farm gains houses and notes as it is timed, so each load has a baseline.
            api.settle()
            time.sleep(BURST_PAUSE_SECONDS)
            alone = _times(works)
            with load:
                beside = _times(works)
            for work, idle, times in zip(works, alone, beside, strict=True):
                median, usual = statistics.median(times), statistics.median(idle)
                yield (
                    f"{name}, {work.__name__}: {median:.0f} ms, at most {max(times):.0f}; "
                    f"alone {usual:.0f} ms, so {median / usual:.1f} times"
                )


def _times(works: list[Callable[[], None]]) -> list[tuple[float, ...]]:
    rounds = [[_milliseconds(work) for work in works] for _ in range(ROUNDS)]
    return list(zip(*rounds, strict=True))


def _milliseconds(work: Callable[[], None]) -> float:
    time.sleep(PAUSE_SECONDS)
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


@contextmanager
def _looping_gateway(port: int) -> Iterator[None]:
    command = ["mosquitto_pub", "-h", "127.0.0.1", "-p", str(port), "-q", "1"]
    command += ["-t", "greenhouse/noisy/house/readings/air", "-m", '{"co2": 500}']
    with subprocess.Popen([*command, "--repeat", "100000000"]) as gateway:
        try:
            time.sleep(HEAD_START_SECONDS)
            yield
        finally:
            gateway.kill()


@contextmanager
def _looping_publisher(port: int, message: Callable[[int], bytes]) -> Iterator[None]:
    """It waits for no acknowledgement."""
    with socket.create_connection(("127.0.0.1", port), timeout=1) as server:
        # What is still held back when it closes is dropped, and does not load the next measure.
        server.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        unsent, count = (
            bytearray(b'CONNECT {"verbose": false, "headers": true}\r\n'),
            itertools.count(),
        )

        def send() -> None:
            while len(unsent) < 1 << 16:
                unsent.extend(message(next(count)))
            with suppress(TimeoutError):
                del unsent[: server.send(unsent)]

        with _repeating(send, 1):
            yield


def _reading(_: int) -> bytes:
    return b'PUB smartfarm.noisy.in.readings.house.air 12\r\n{"co2": 500}\r\n'


def _document(number: int) -> bytes:
    head = f"NATS/1.0\r\nSmartfarm-Name: flood-{number}.txt\r\n\r\n"
    whole = f"{head}Note {number}: open the vents early."
    return f"HPUB smartfarm.noisy.in.document {len(head)} {len(whole)}\r\n{whole}\r\n".encode()


def _askers(api: Api) -> AbstractContextManager[None]:
    questions = iter(inputs.questions()[ROUNDS:])
    return _repeating(lambda: api.call("POST", "ask", {"question": next(questions)}), ASKERS)


def _wide_uploads(api: Api) -> AbstractContextManager[None]:
    table, count = inputs.wide_table(5000), itertools.count()
    return _repeating(lambda: _upload(api, f"wide-{next(count)}.csv", table), 1)


@contextmanager
def _repeating(work: Callable[[], object], at_once: int) -> Iterator[None]:
    is_over = threading.Event()

    def repeat() -> None:
        while not is_over.is_set():
            work()

    with ThreadPoolExecutor(at_once) as pool:
        loops = [pool.submit(repeat) for _ in range(at_once)]
        try:
            time.sleep(HEAD_START_SECONDS)
            yield
        finally:
            is_over.set()
    for loop in loops:
        loop.result()


def _upload(api: Api, name: str, content: bytes) -> None:
    api.call("PUT", f"documents/{name}", content)
    while (state := api.call("GET", f"documents/{name}")["state"]) != "searchable":
        if state == "failed":
            raise RuntimeError(f"{name} was not read")
        time.sleep(0.02)
