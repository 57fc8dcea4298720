"""Keeps each system's memory apart, and measures it."""

import multiprocessing
import os
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

T = TypeVar("T")


def peak_megabytes(pid: int) -> float:
    """The kernel's high-water marks of a process and its descendants: no sampler takes CPU."""
    kilobytes = 0
    for each in [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]:
        with suppress(OSError):
            status = Path(f"/proc/{each}/status").read_text()
            kilobytes += sum(map(int, re.findall(r"VmHWM:\s+(\d+)", status)))
    return kilobytes * 1024 / 1e6


def apart(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """Runs `work` in a new process, and returns its result and its peak in megabytes."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(_measured, work, *arguments).result()
        except (KeyboardInterrupt, SystemExit):
            for child in multiprocessing.active_children():
                child.terminate()
            raise


def _measured(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    return work(*arguments), peak_megabytes(os.getpid())
