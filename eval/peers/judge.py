"""Scores answers with ragas and an OpenAI-compatible judge: judge.py ANSWERS.jsonl JUDGED.jsonl

`smartfarm eval answers` embeds this text and runs it with `python3 -c`, so it imports nothing of
this folder. Standard output is one JSON object, and an error is one line on standard error.
"""

import asyncio
import contextlib
import hashlib
import json
import logging
import math
import os
import statistics
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

METRICS = ("faithfulness", "context_precision", "context_recall", "answer_relevancy")
FIELDS = {"id": str, "question": str, "answer": str, "declined": bool}
LISTS = ("contexts", "references")
# Later releases of langchain-community lack a module that this ragas imports.
INSTALL = "pip install ragas==0.4.3 langchain-community==0.4.1"
TIMEOUT_SECONDS = 600
# The usual 1,024 cuts off the verdicts on a long answer.
REPLY_TOKENS = 4096


class JudgeError(Exception):
    """Something that no further judgement would get past."""


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    api_key: str


@dataclass(frozen=True)
class Judgement:
    answer_id: str
    metric: str
    inputs: dict[str, Any]
    key: str


def endpoints() -> tuple[Endpoint, Endpoint | None]:
    """The judge, and the embedder if there is one."""
    setting = os.environ.get
    url, model, key = setting("RAGAS_BASE_URL"), setting("RAGAS_MODEL"), setting("RAGAS_API_KEY")
    if not url or not model:
        raise JudgeError("set RAGAS_BASE_URL and RAGAS_MODEL to name the judge")
    judge = Endpoint(url, model, key or "none")
    embed_model, embed_url = setting("RAGAS_EMBED_MODEL"), setting("RAGAS_EMBED_BASE_URL") or url
    if not embed_model:
        return judge, None
    # The judge's key is not shown to another server.
    embed_key = setting("RAGAS_EMBED_API_KEY") or (key if embed_url == url else None)
    return judge, Endpoint(embed_url, embed_model, embed_key or "none")


def read_answers(path: Path) -> list[dict[str, Any]]:
    answers = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            answer = json.loads(line)
            is_whole = all(isinstance(answer[name], kind) for name, kind in FIELDS.items())
            is_whole &= all(isinstance(answer[name], list) for name in LISTS)
        except (ValueError, KeyError, TypeError):
            is_whole = False
        if not is_whole:
            fields = ", ".join([*FIELDS, *LISTS])
            raise JudgeError(f"{path}, line {number}: expected JSON with {fields}")
        answers.append(answer)
    return answers


def judgements_of(
    answer: dict[str, Any], judge: Endpoint, embedder: Endpoint | None
) -> list[Judgement]:
    """Those that apply: a decline states nothing, and the context is judged by a reference."""
    question = {"user_input": answer["question"]}
    response, contexts = {"response": answer["answer"]}, {"retrieved_contexts": answer["contexts"]}
    wanted = {}
    if not answer["declined"] and answer["answer"].strip():
        if answer["contexts"]:
            wanted["faithfulness"] = question | response | contexts
        if embedder:
            wanted["answer_relevancy"] = question | response
    if answer["references"]:
        # ragas takes one reference, and the others are its aliases.
        wanted["context_recall"] = question | contexts | {"reference": answer["references"][0]}
        if answer["contexts"]:
            wanted["context_precision"] = wanted["context_recall"]

    def key(metric: str) -> str:
        asked = [judge, embedder] if embedder and metric == "answer_relevancy" else [judge]
        parts = [metric, wanted[metric], [(each.url, each.model) for each in asked]]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    return [Judgement(answer["id"], metric, wanted[metric], key(metric)) for metric in wanted]


def resume(path: Path) -> dict[str, float]:
    """The scores so far, by key. A torn last line is ended, so that it spoils no later one."""
    text, scores = path.read_bytes() if path.exists() else b"", {}
    for line in text.splitlines():
        with contextlib.suppress(ValueError, KeyError, TypeError):
            row = json.loads(line)
            scores[row["key"]] = float(row["score"])
    if text and not text.endswith(b"\n"):
        with path.open("ab") as file:
            file.write(b"\n")
    return scores


def load_metrics(judge: Endpoint, embedder: Endpoint | None) -> dict[str, Any]:
    os.environ.update(RAGAS_DO_NOT_TRACK="true", LANGSMITH_TRACING="false")
    try:
        from openai import AsyncOpenAI
        from ragas.embeddings import OpenAIEmbeddings
        from ragas.llms import llm_factory
        from ragas.metrics import collections
    except ImportError as error:
        raise JudgeError(f"ragas cannot be imported ({error}). Run: {INSTALL}") from error

    def client(endpoint: Endpoint) -> AsyncOpenAI:
        return AsyncOpenAI(base_url=endpoint.url, api_key=endpoint.api_key, timeout=TIMEOUT_SECONDS)

    llm = llm_factory(judge.model, client=client(judge), max_tokens=REPLY_TOKENS)
    metrics: dict[str, Any] = {
        "faithfulness": collections.Faithfulness(llm),
        "context_precision": collections.ContextPrecision(llm),
        "context_recall": collections.ContextRecall(llm),
    }
    if embedder:
        embeddings = OpenAIEmbeddings(client(embedder), embedder.model)
        metrics["answer_relevancy"] = collections.AnswerRelevancy(llm, embeddings)
    return metrics


def one_line(error: BaseException) -> str:
    return " ".join(str(error).split())[:300] or type(error).__name__


def stop_if_hopeless(error: BaseException) -> None:
    """ragas wraps the client's errors, so the whole chain of causes is looked at."""
    import openai

    refusals = (openai.AuthenticationError, openai.PermissionDeniedError, openai.NotFoundError)
    cause: BaseException | None = error
    while cause and not isinstance(cause, openai.APITimeoutError):
        if isinstance(cause, openai.APIConnectionError):
            raise JudgeError(f"the judge at {cause.request.url} cannot be reached")
        if isinstance(cause, refusals):
            raise JudgeError(f"the judge at {cause.request.url} refused: {one_line(cause)}")
        cause = cause.__cause__ or cause.__context__


async def score(judgement: Judgement, metrics: dict[str, Any]) -> float:
    # ragas refuses an empty context, but leaving it out would reward finding nothing.
    if judgement.inputs.get("retrieved_contexts") == []:
        return 0.0
    value = float((await metrics[judgement.metric].ascore(**judgement.inputs)).value)
    if not math.isfinite(value):
        raise ValueError("the judge found nothing to score")
    return value


async def judge_all(
    pending: list[Judgement], metrics: dict[str, Any], scores: dict[str, float], log: TextIO
) -> list[str]:
    """Adds to `scores` and `log`, and returns why the others failed."""
    failures = []
    for judgement in pending:
        if judgement.key in scores:
            continue
        try:
            scores[judgement.key] = value = await score(judgement, metrics)
        except Exception as error:
            stop_if_hopeless(error)
            failures.append(f"{judgement.metric} of {judgement.answer_id}: {one_line(error)}")
            continue
        row = {"id": judgement.answer_id, "metric": judgement.metric, "score": value}
        print(json.dumps(row | {"key": judgement.key}), file=log, flush=True)
    return failures


def run(answers: Path, judged: Path) -> dict[str, Any]:
    judge, embedder = endpoints()
    wanted = [each for row in read_answers(answers) for each in judgements_of(row, judge, embedder)]
    scores = resume(judged)
    if pending := [each for each in wanted if each.key not in scores]:
        metrics = load_metrics(judge, embedder)
        with judged.open("a", encoding="utf-8") as log:
            failures = asyncio.run(judge_all(pending, metrics, scores, log))
        if len(failures) == len(wanted):
            raise JudgeError(f"the judge gave no usable verdict, as on {failures[0]}")
        if failures:
            count = f"{len(failures)} of {len(wanted)} judgements failed"
            print(f"{count} and are left for the next run, such as {failures[0]}", file=sys.stderr)
    summary = {}
    for metric in METRICS:
        found = [
            scores[each.key] for each in wanted if each.metric == metric and each.key in scores
        ]
        summary[metric] = {"mean": statistics.fmean(found) if found else None, "judged": len(found)}
    return summary


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: judge.py ANSWERS.jsonl JUDGED.jsonl")
    # The libraries log each retry with its whole prompt.
    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    try:
        with contextlib.redirect_stdout(sys.stderr):
            summary = run(Path(sys.argv[1]), Path(sys.argv[2]))
    except (JudgeError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
