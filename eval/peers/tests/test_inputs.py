"""What the systems are fed: the corpus, the triples and the keywords."""

import json

import httpx
import pytest

from peers import corpus
from peers.corpus import Passage
from peers.keywords import keywords
from peers.local_api import serve
from peers.triples import InstantLlm

TEXT = "It was built by Oda Brenn. " + "The wheel turns. " * 9 + "It stands in Tarnwick."
TRIPLES = [
    ["Quill Mill", "is painted", "red"],
    ["Oda Brenn", "lived in", "Tarnwick"],
    ["Quill Mill", "is located in", "Tarnwick"],
    ["Quill Mill", "built by", "Oda Brenn"],
    ["Quill Mill", "has", "wheel"],
]
PASSAGES = [
    Passage("ferry", "Vesk Ferry", "It crosses.", [["Vesk Ferry", "does", "crosses"]]),
    Passage("mill", "Quill Mill", TEXT, TRIPLES),
]


def ask(llm, prompt, **more):
    request = {"model": "any", "messages": [{"role": "user", "content": prompt}], **more}
    with serve(llm.chat) as url:
        reply = httpx.post(f"{url}/chat/completions", json=request, trust_env=False)
    return reply.json()["choices"][0]["message"]["content"]


def test_a_subset_keeps_every_passage_that_its_questions_need(data):
    whole = corpus.load(data)
    assert (len(whole.passages), len(whole.questions)) == (6, 2)
    part = whole.limited(4)
    assert (len(part.passages), part.questions) == (4, whole.questions[:1])
    assert {"mill", "oda"} < {passage.id for passage in part.passages}
    with pytest.raises(ValueError, match="too few"):
        whole.limited(3)


def test_enrich_gets_the_first_triples_that_have_evidence_within_its_schema():
    fields = {"evidence": {"maxLength": 60}, "subject": {"maxLength": 40}}
    relations = {"maxItems": 2, "items": {"properties": fields}}
    form = {"json_schema": {"schema": {"properties": {"relations": relations}}}}
    reply = ask(InstantLlm(PASSAGES), f"Quill Mill\n\n{TEXT}", response_format=form)
    claims = json.loads(reply)["relations"]
    wanted = [("PART_OF", "Tarnwick"), ("AFFECTS", "Oda Brenn")]
    assert [(claim["predicate"], claim["object"]) for claim in claims] == wanted
    for claim in claims:
        assert claim["object"] in claim["evidence"] in TEXT and len(claim["evidence"]) <= 60


def test_lightrags_own_prompt_for_a_summary_gets_the_descriptions_joined():
    from lightrag.prompt import PROMPTS

    lines = "\n".join(json.dumps({"Description": each}) for each in ['A "mill".', "Old."])
    prompt = PROMPTS["summarize_entity_descriptions"].replace("{description_list}", lines)
    assert ask(InstantLlm(PASSAGES), prompt) == 'A "mill". Old.'


def test_prompts_that_match_no_passage_fail_the_row_rather_than_starve_its_graph():
    llm = InstantLlm(PASSAGES)
    reply = ask(llm, f"---Input Text---\n```\n{PASSAGES[1].whole}\n```")
    assert "relation<|#|>Quill Mill<|#|>Oda Brenn<|#|>built by<|#|>" in reply
    assert llm.account().startswith("5 of 6 triples")
    assert "relation" not in ask(llm, "---Input Text---\n```\nSomething else\n```")
    with pytest.raises(RuntimeError, match="1 prompts matched no passage"):
        llm.account()


@pytest.mark.parametrize(
    ("question", "low", "high"),
    [
        ("Who is the head miller of Oda Brenn's town?", ["Oda Brenn"], ["head miller", "town"]),
        ("When did the Duke of Vesk sail in 1850?", ["Duke of Vesk", "1850"], ["sail"]),
        ("Quill Mill is where?", ["Quill Mill"], ["Quill Mill"]),
        ("what do goats eat", ["goats eat"], ["goats eat"]),
    ],
)
def test_keywords_are_the_questions_names_and_its_other_phrases(question, low, high):
    assert keywords(question) == (low, high)
