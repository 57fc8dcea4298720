import pytest

from peers import intervals
from peers.manuals import Labelled
from peers.metrics import answer_scores, ranking_scores


def test_a_ranking_gets_the_figures_of_pytrec_eval_however_often_a_document_comes():
    scores = ranking_scores(list("aaabcbdefghijkl"), {"b": 1, "e": 2, "l": 1, "z": 1})
    wanted = {"nDCG@10": 0.394383, "Recall@2": 0.25, "Recall@5": 0.5}
    assert scores == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        ("The lake Ombra. [1]", (1, 1, 1)),
        ("It crosses Lake Ombra [2].", (0, 2 / 3, 1)),
        ("Lake Ombrage", (0, 0.5, 0)),
        ("", (0, 0, 0)),
    ],
)
def test_an_answer_is_scored_by_its_best_reference(answer, wanted):
    scores = answer_scores(answer, ["Vesk", "Lake Ombra", "the"])
    assert (scores["EM"], scores["F1"], scores["Contained"]) == pytest.approx(wanted)


def test_a_manuals_passage_needs_the_document_the_page_and_all_the_words():
    labelled = Labelled("?", [{"document": "a.pdf", "page": 2, "words": ["grey mould", "vent"]}])
    right = {"document": "a.pdf", "page": 2, "text": "Vent against Grey\nmould."}
    wrong = [right | {"page": 3}, right | {"document": "b.pdf"}, right | {"text": "Vent."}]
    assert labelled.scores(wrong) == {"In the top 2": 0, "In the top 5": 0}
    assert labelled.scores([*wrong, right]) == {"In the top 2": 0, "In the top 5": 1}


def test_an_interval_is_that_of_the_normal_approximation_and_the_same_each_time():
    tosses = [0.0, 1.0] * 200
    margin = 1.96 * 0.5 / 400**0.5
    wanted = {"value": 0.5, "low": 0.5 - margin, "high": 0.5 + margin}
    assert intervals.mean(tosses) == pytest.approx(wanted, abs=0.004)
    roots = [at**0.5 for at in range(50)]
    assert intervals.mean(roots) == intervals.mean(roots)


def test_pairing_sees_a_small_steady_difference_among_questions_that_vary_widely():
    base = [float(at) for at in range(1, 51)]
    gain = intervals.difference([each + 0.5 for each in base], base)
    assert gain == pytest.approx({"value": 0.5, "low": 0.5, "high": 0.5})
    ratio = intervals.median_ratio(base, [each * 4 for each in base])
    assert ratio == pytest.approx({"value": 0.25, "low": 0.25, "high": 0.25})
