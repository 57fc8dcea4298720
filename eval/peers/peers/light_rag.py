"""The real LightRAG with its default stores. Where a setting differs, it spares LightRAG work."""

import asyncio
import logging
import time
from array import array
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx

from peers.corpus import Passage
from peers.encoder import DIMENSIONS, Embed
from peers.keywords import keywords


class FourBytes:
    """Tokens of about tiktoken's size at next to no cost, and with no vocabulary to download."""

    def encode(self, content: str) -> list[int]:
        data = content.encode()
        return array("I", data + bytes(-len(data) % 4)).tolist()

    def decode(self, tokens: list[int]) -> str:
        return array("I", tokens).tobytes().rstrip(b"\0").decode(errors="ignore")


@asynccontextmanager
async def _opened(folder: Path, embed: Embed, llm_url: str = "") -> AsyncIterator[Any]:
    from lightrag import LightRAG
    from lightrag.kg.shared_storage import finalize_share_data
    from lightrag.utils import EmbeddingFunc, Tokenizer

    logging.getLogger("lightrag").setLevel(logging.ERROR)
    logging.getLogger("nano-vectordb").setLevel(logging.ERROR)
    # One thread, since the embedder spreads over the cores by itself.
    thread = ThreadPoolExecutor(1)
    # One client, since LightRAG's own OpenAI function builds a new one for each call.
    http = httpx.AsyncClient(base_url=llm_url, timeout=600, trust_env=False)

    async def vectors(texts: list[str], **_: Any) -> Any:
        return await asyncio.get_running_loop().run_in_executor(thread, embed, texts)

    async def complete(prompt: str, **_: Any) -> Any:
        request = {"model": "triples", "messages": [{"role": "user", "content": prompt}]}
        reply = (await http.post("chat/completions", json=request)).raise_for_status()
        return reply.json()["choices"][0]["message"]["content"]

    await vectors(["Loading the model is not timed."])
    rag = LightRAG(
        working_dir=str(folder),
        llm_model_func=complete,
        embedding_func=EmbeddingFunc(embedding_dim=DIMENSIONS, func=vectors),
        tokenizer=Tokenizer("four-bytes", FourBytes()),
        # Large calls let sentence-transformers sort by length, and so pad less.
        embedding_batch_num=256,
        default_embedding_timeout=3600,
        # A second pass would find no more triples, and an instant reply is not worth storing.
        entity_extract_max_gleaning=0,
        enable_llm_cache=False,
        enable_llm_cache_for_entity_extract=False,
    )
    await rag.initialize_storages()
    try:
        yield rag
    finally:
        await rag.finalize_storages()
        finalize_share_data()
        await http.aclose()
        thread.shutdown()


def ingest(
    folder: Path, embed: Embed, llm_url: str, passages: list[Passage], saves_once: bool
) -> float:
    """The seconds until every passage is processed.

    As shipped, LightRAG writes all its files anew after each document, so its time grows with the
    square of their number. `saves_once` puts that off to the end, and builds the same stores.
    """

    async def skip_saving(*_: Any) -> None:
        pass

    async def insert() -> float:
        ids = [passage.id for passage in passages]
        async with _opened(folder, embed, llm_url) as rag:
            save = rag._insert_done
            if saves_once:
                rag._insert_done = skip_saving
            started = time.perf_counter()
            await rag.ainsert([passage.whole for passage in passages], ids=ids, file_paths=ids)
            if saves_once:
                await save()
            took = time.perf_counter() - started
            if (counts := await rag.get_processing_status())["processed"] != len(passages):
                raise RuntimeError(f"LightRAG did not take all {len(passages)} passages: {counts}")
            return took

    return asyncio.run(insert())


def search(
    folder: Path, embed: Embed, questions: list[str], hits: int
) -> list[tuple[list[str], float]]:
    """Mix mode's passages for each question, and its milliseconds. No LLM is called."""
    from lightrag import QueryParam

    async def retrieve() -> list[tuple[list[str], float]]:
        found = []
        async with _opened(folder, embed) as rag:
            for question in questions:
                low, high = keywords(question)
                settings = QueryParam(
                    "mix", chunk_top_k=hits, ll_keywords=low, hl_keywords=high, enable_rerank=False
                )
                started = time.perf_counter()
                reply = await rag.aquery_data(question, settings)
                took = (time.perf_counter() - started) * 1000
                chunks = reply["data"].get("chunks", [])
                found.append(([chunk["file_path"] for chunk in chunks], took))
        return found

    return asyncio.run(retrieve())
