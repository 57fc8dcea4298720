"""Speaks English questions over fan noise, and compares each answer with the typed question's."""

import argparse
import calendar
import io
import re
import statistics
import time
import wave
from datetime import datetime
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperVoice

from . import farm, logs, spec
from .build import build
from .server import running

QUESTIONS = 50
SPEECH_OVER_NOISE_DB = 10
BLADES_HERTZ = 120
# A running mean over so many samples leaves a fan's rush, which is loudest below 1 kHz.
RUSH_SAMPLES = 12
SAID_AS = {name[:3]: name for name in calendar.month_name[1:]} | {
    "avg": "average",
    "wk": "week",
    "hrs": "hours",
    "kg": "kilograms",
    "kg/ha": "kilograms per hectare",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="farm_questions.spoken", description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="the smartfarm program")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds sensors/")
    parser.add_argument("--voice", type=Path, required=True, help="a Piper voice's .onnx file")
    parser.add_argument("--skip", type=int, default=0, help="1 or 2 picks other questions")
    parser.add_argument("questions", type=Path)
    args = parser.parse_args()

    english = [own for own in spec.read(args.questions) if own.language == "en"]
    questions = english[args.skip :: max(len(english) // QUESTIONS, 1)][:QUESTIONS]
    # The voice samples its own variation.
    onnxruntime.set_seed(1)
    now, voice, random = (
        datetime.now(farm.SEOUL),
        PiperVoice.load(args.voice),
        np.random.default_rng(1),
    )
    same, seconds = 0, []
    with running(args.binary) as api:
        build(api, logs.load(args.data, now), farm.journal(now), now)
        for question in questions:
            text, place = question.text(now), {"zone": question.zone} if question.zone else {}
            clip = _clip(voice, text, random)
            started = time.perf_counter()
            heard = api.call("POST", "transcribe", clip)["text"]
            spoken = heard and api.call("POST", "ask", {"question": heard} | place)["answer"]
            seconds.append(time.perf_counter() - started)
            if spoken == api.call("POST", "ask", {"question": text} | place)["answer"]:
                same += 1
            else:
                print(f"{text}\n  heard: {heard}\n  answer: {spoken[:100]!r}", flush=True)
    print(f"{same} of {len(questions)} get the typed question's answer.")
    median, longest = statistics.median(seconds[1:]), max(seconds[1:])
    print(f"Clip to answer: {median:.1f} s, at most {longest:.1f} s; the first {seconds[0]:.1f} s.")


def _as_said(text: str) -> str:
    """The voice would read "Dec" as "deck" and spell "avg", which nobody does."""
    text = re.sub(
        r"\d{4}-\d\d-\d\d", lambda day: f"{datetime.fromisoformat(day[0]):%B %-d, %Y}", text
    )
    return re.sub(r"[A-Za-z/]+", lambda word: SAID_AS.get(word[0], word[0]), text)


def _clip(voice: PiperVoice, text: str, random: np.random.Generator) -> bytes:
    rate = voice.config.sample_rate
    speech = np.concatenate([part.audio_float_array for part in voice.synthesize(_as_said(text))])
    rush = np.convolve(random.normal(size=len(speech) + rate), np.ones(RUSH_SAMPLES), "same")
    fan = rush / rush.std() + np.sin(2 * np.pi * BLADES_HERTZ * np.arange(len(rush)) / rate)
    sound = fan / fan.std() * speech.std() / 10 ** (SPEECH_OVER_NOISE_DB / 20)
    sound[rate // 2 :][: len(speech)] += speech
    file = io.BytesIO()
    with wave.open(file, "wb") as clip:
        clip.setparams((1, 2, rate, 0, "NONE", ""))
        clip.writeframes((sound / np.abs(sound).max() * 30_000).astype("<i2").tobytes())
    return file.getvalue()


if __name__ == "__main__":
    main()
