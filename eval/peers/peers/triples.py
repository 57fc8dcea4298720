"""An LLM that answers at once, with the triples that a real one once found in each passage."""

import bisect
import itertools
import json
import re
import threading
from collections import Counter, defaultdict

from peers.corpus import Passage
from peers.local_api import Json

END = "<|COMPLETE|>"
# About the 600 tokens that LightRAG asks of a summary.
SUMMARY_CHARACTERS = 2400
PART_OF = re.compile(r"\b(part of|member of|located|belongs|capital of|is in)\b")


class InstantLlm:
    """Knows LightRAG's prompts for extraction and summary, and the prompt of `enrich`."""

    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages
        texts = [_squeezed(passage.whole) + " " for passage in passages]
        self._text, self._ends = "".join(texts), list(itertools.accumulate(map(len, texts)))
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()

    def chat(self, request: Json) -> str:
        prompt: str = request["messages"][-1]["content"]
        if schema := request.get("response_format", {}).get("json_schema"):
            above, _, text = prompt.partition("\n\n")
            limits = schema["schema"]["properties"]["relations"]
            claims = _claims(self._triples_of(prompt, text), above, text, limits)
            self._count("served", len(claims))
            return json.dumps({"relations": claims})
        if "---Input Text---\n```" in prompt:
            triples = self._triples_of(_fenced(prompt))
            self._count("served", len(triples))
            return _records(triples)
        if "Description List:" in prompt:
            descriptions = re.findall(r'"Description": (".*")', _fenced(prompt))
            return " ".join(map(json.loads, descriptions))[:SUMMARY_CHARACTERS]
        self._count("unknown")
        return END

    def account(self) -> str:
        """What was served. Raises if prompts went unanswered, which would starve a graph."""
        served, unknown, known = (self._counts[name] for name in ("served", "unknown", "known"))
        if not served or unknown > known / 100:
            raise RuntimeError(f"{unknown} prompts matched no passage; {served} triples served")
        total = sum(len(passage.triples) for passage in self._passages)
        return f"{served} of {total} triples were served, and {unknown} prompts matched no passage"

    def _triples_of(self, *quotations: str) -> list[list[str]]:
        for quotation in filter(None, map(_squeezed, quotations)):
            if (start := self._text.find(quotation)) >= 0:
                self._count("known")
                return self._passages[bisect.bisect_right(self._ends, start)].triples
        self._count("unknown")
        return []

    def _count(self, name: str, amount: int = 1) -> None:
        with self._lock:
            self._counts[name] += amount


def _squeezed(text: str) -> str:
    """Both systems tidy spaces and marks before they prompt."""
    return re.sub(r"[\W_]", "", text.lower())


def _fenced(prompt: str) -> str:
    return prompt.partition("```\n")[2].rpartition("\n```")[0]


def _records(triples: list[list[str]]) -> str:
    """LightRAG wants descriptions, which triples lack: an entity's is the facts it is part of."""
    facts, relations = defaultdict(list), []
    for subject, predicate, object_ in triples:
        fact = f"{subject} {predicate} {object_}."
        facts[subject].append(fact)
        facts[object_].append(fact)
        relations.append(["relation", subject, object_, predicate, fact])
    entities = [["entity", name, "Other", " ".join(known)] for name, known in facts.items()]
    return "\n".join([*("<|#|>".join(record) for record in entities + relations), END])


def _claims(triples: list[list[str]], above: str, text: str, limits: Json) -> list[Json]:
    """The first triples that fit the schema and have evidence, as a bound model would give."""
    fields, claims = limits["items"]["properties"], []
    for subject, predicate, object_ in triples:
        evidence = _evidence([subject, object_], above, text, fields["evidence"]["maxLength"])
        if evidence and max(len(subject), len(object_)) <= fields["subject"]["maxLength"]:
            claims.append(
                {
                    "evidence": evidence,
                    "subject": subject,
                    "subject_type": "Concept",
                    "predicate": "PART_OF" if PART_OF.search(predicate) else "AFFECTS",
                    "object": object_,
                    "object_type": "Concept",
                    "confidence": 10,
                }
            )
    return claims[: limits["maxItems"]]


def _evidence(names: list[str], above: str, text: str, longest: int) -> str | None:
    """The shortest stretch that holds every name which the heading lacks, with words to spare."""
    needed = [name for name in names if name.lower() not in above.lower()] or names[-1:]
    places = [[at.span() for at in re.finditer(re.escape(name), text, re.I)] for name in needed]
    spans = [(min(ones)[0], max(end for _, end in ones)) for ones in itertools.product(*places)]
    start, end = min(spans, key=lambda span: span[1] - span[0], default=(0, longest + 1))
    if (spare := (longest - (end - start)) // 2) < 0:
        return None
    return text[max(0, start - spare) : end + spare].strip()
