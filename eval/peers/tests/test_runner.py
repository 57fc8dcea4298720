from dataclasses import replace

import pytest

from peers import corpus, encoder, markdown
from peers.rows import ROWS, SYSTEMS, Row
from peers.runner import Outcome, run_rows
from peers.summary import summarise
from peers.trial import Measured, Trial


@pytest.fixture
def trial(data, tmp_path):
    binary = tmp_path / "binary"
    binary.write_text("one build")
    return Trial(binary, tmp_path, corpus.load(data), 4, 1, None, None, tmp_path / "unused")


def test_a_row_is_measured_again_only_if_it_failed_or_its_inputs_changed(trial):
    calls = []

    def row(name, is_ours):
        def measure(_):
            calls.append(name)
            return Measured(1 / (name != "broken"))

        return Row(name, SYSTEMS, name, measure, is_ours)

    def measured(trial, **choice):
        calls.clear()
        run_rows(trial, rows, **choice)
        return calls

    rows = [row("broken", True), row("ours", True), row("peer", False)]
    first = run_rows(trial, rows)
    assert first["broken"].has_failed and "ZeroDivisionError" in first["broken"].reason
    assert run_rows(trial, rows) == first
    assert measured(trial) == ["broken"]
    assert measured(trial, only=["peer"], again=True) == ["peer"]
    trial.binary.write_text("another build")
    assert measured(replace(trial)) == ["broken", "ours"]
    assert measured(replace(trial, corpus=trial.corpus.limited(4))) == ["broken", "ours", "peer"]


def test_a_store_that_was_cut_short_is_not_used(trial):
    with trial.new_store("farm", "a corpus"):
        pass
    assert trial.has_store("farm", "a corpus") and not trial.has_store("farm", "another")
    with pytest.raises(KeyboardInterrupt), trial.new_store("farm", "a corpus"):
        raise KeyboardInterrupt
    assert not trial.has_store("farm", "a corpus")


def test_rows_that_cannot_be_run_say_why(trial, monkeypatch):
    monkeypatch.setattr(encoder, "is_installed", lambda: False)
    outcomes = run_rows(trial, ROWS, only=["lightrag", "ingest-embedder", "llm", "text-only"])
    assert not any(outcome.has_failed for outcome in outcomes.values())
    text = markdown.render(summarise(trial, outcomes), {})
    assert "LightRAG, mix mode: not run, as sentence-transformers is not installed" in text
    assert "Worded by an LLM: not run, as no LLM was given" in text
    assert "Text only: not run, as no folder was given" in text
    assert "Dense only: not run, as it was left out by --only" in text


def test_ratios_divide_ours_by_theirs_and_own_up_to_two_runs(trial):
    outcomes = {row.name: Outcome(reason="untried") for row in ROWS} | {
        "ingest-ours": Outcome(Measured(1, rates=[30, 40, 60]), "today"),
        "ingest-embedder": Outcome(Measured(1, rates=[10, 20, 30]), "today"),
        "ours": Outcome(Measured(1, [{"F1": 1}], [10]), "today"),
        "lightrag": Outcome(Measured(1, [{"F1": 0.25}], [40]), "yesterday"),
    }
    text = markdown.render(summarise(trial, outcomes), {})
    assert "`ingest-ours` / `ingest-embedder` | 2.00 (1.00 to 6.00) |" in text
    assert "`ours` / `lightrag` | 0.25 (0.25 to 0.25), from two runs |" in text
    assert "| LightRAG, mix mode | -0.750 (" in text
