"""The real ragas against a scripted judge. This proves the wiring, and nothing about quality."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import judge
from peers.local_api import serve

FAITHFUL = {
    "id": "vent",
    "question": "When should I vent?",
    "answer": "Vent at dawn. Sing to the plants.",
    "declined": False,
    "contexts": ["Basil likes sun.", "Vent at dawn."],
    "references": ["Vent at dawn"],
}
DECLINED = FAITHFUL | {"id": "prune", "question": "Prune?", "declined": True, "contexts": []}


class ScriptedJudge:
    """Upholds what speaks of dawn, and babbles about any input that holds `confused_by`."""

    def __init__(self):
        self.calls, self.confused_by = 0, None

    def chat(self, request):
        self.calls += 1
        prompt = next(each["content"] for each in request["messages"] if each["role"] == "user")
        given = json.JSONDecoder().raw_decode(prompt.rpartition("input: ")[2])[0]
        if self.confused_by and self.confused_by in json.dumps(given):
            return "I would rather not."

        def verdict(text, field="verdict"):
            return {"statement": text, "reason": "scripted", field: int("dawn" in text)}

        if "response" in given:
            return json.dumps({"question": "Why?", "noncommittal": 0})
        if "statements" in given:
            return json.dumps({"statements": [verdict(each) for each in given["statements"]]})
        if "context" not in given:
            return json.dumps({"statements": given["answer"].split(". ")})
        if "classifications" in prompt:
            return json.dumps({"classifications": [verdict(given["context"], "attributed")]})
        return json.dumps(verdict(given["context"]))

    def embed(self, texts):
        return [[0.6, 0.8] if text == "Why?" else [1.0, 0.0] for text in texts]


@pytest.fixture
def scripted(monkeypatch):
    for name in [name for name in os.environ if name.startswith("RAGAS_")]:
        monkeypatch.delenv(name)
    script = ScriptedJudge()
    with serve(script.chat, script.embed) as url:
        monkeypatch.setenv("RAGAS_BASE_URL", url)
        monkeypatch.setenv("RAGAS_MODEL", "scripted")
        yield script


def files(folder, *answers):
    (folder / "answers.jsonl").write_text("".join(json.dumps(each) + "\n" for each in answers))
    return folder / "answers.jsonl", folder / "judged.jsonl"


def as_embedded(paths, *flags):
    command = [sys.executable, *flags, "-c", Path(judge.__file__).read_text(), *paths]
    return subprocess.run(command, capture_output=True, text=True, cwd=paths[0].parent)


def test_the_embedded_text_prints_the_four_metrics_and_nothing_else(
    scripted, tmp_path, monkeypatch
):
    monkeypatch.setenv("RAGAS_EMBED_MODEL", "scripted")
    done = as_embedded(files(tmp_path, FAITHFUL, DECLINED))
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "faithfulness": {"mean": 0.5, "judged": 1},
        "context_precision": {"mean": pytest.approx(0.5), "judged": 1},
        "context_recall": {"mean": 0.5, "judged": 2},
        "answer_relevancy": {"mean": pytest.approx(0.6), "judged": 1},
    }


def test_only_what_changed_or_was_torn_is_judged_again(scripted, tmp_path, monkeypatch):
    def calls_for(answer):
        scripted.calls = 0
        return judge.run(*files(tmp_path, answer)), scripted.calls

    first, all_calls = calls_for(FAITHFUL)
    assert first["answer_relevancy"] == {"mean": None, "judged": 0}
    assert calls_for(FAITHFUL) == (first, 0)

    log = tmp_path / "judged.jsonl"
    log.write_bytes(log.read_bytes()[:-20])
    assert calls_for(FAITHFUL) == (first, len(FAITHFUL["contexts"]))
    assert calls_for(FAITHFUL) == (first, 0)

    changed, calls = calls_for(FAITHFUL | {"answer": "Vent at dawn."})
    assert (changed["faithfulness"], calls) == ({"mean": 1.0, "judged": 1}, 2)

    monkeypatch.setenv("RAGAS_MODEL", "another")
    assert calls_for(FAITHFUL) == (first, all_calls)


def test_a_failed_judgement_is_no_zero_and_is_tried_again(scripted, tmp_path):
    paths = files(tmp_path, FAITHFUL, FAITHFUL | {"id": "short", "answer": "Vent at dawn."})
    scripted.confused_by = "Sing"
    assert judge.run(*paths)["faithfulness"] == {"mean": 1.0, "judged": 1}
    scripted.confused_by = None
    assert judge.run(*paths)["faithfulness"] == {"mean": 0.75, "judged": 2}


def test_a_judge_that_only_babbles_is_an_error(scripted, tmp_path):
    scripted.confused_by = "Vent"
    with pytest.raises(judge.JudgeError, match="no usable verdict"):
        judge.run(*files(tmp_path, FAITHFUL))


def test_a_judge_that_is_away_is_an_error(scripted, tmp_path, monkeypatch):
    # Bound but not listening, so the port stays ours and refuses.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RAGAS_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        with pytest.raises(judge.JudgeError, match="cannot be reached"):
            judge.run(*files(tmp_path, FAITHFUL))


def test_without_ragas_one_line_says_what_to_install(scripted, tmp_path):
    done = as_embedded(files(tmp_path, FAITHFUL), "-I", "-S")
    assert (done.returncode, done.stdout) == (1, "")
    assert len(done.stderr.splitlines()) == 1 and "pip install ragas" in done.stderr


def test_a_broken_answer_is_named_by_its_line(scripted, tmp_path):
    with pytest.raises(judge.JudgeError, match="line 2"):
        judge.run(*files(tmp_path, FAITHFUL, {"id": "bare"}))
