"""smartfarm's whole quoted answer beside LightRAG's retrieval alone, and their ingests."""

from collections.abc import Iterator
from pathlib import Path
from statistics import quantiles

from peers import encoder, light_rag
from peers.local_api import serve
from peers.processes import apart
from peers.system import up
from peers.trial import HITS
from peers.triples import InstantLlm

from .guides import WARM_UP, Guides


def measure(guides: Guides, folder: Path) -> Iterator[str]:
    asked, sections, store = WARM_UP + guides.questions(), guides.sections(), folder / "lightrag"
    with up(guides.binary, folder) as system:
        ingest = system.ingest([guides.folder])
        system.settle()
        times = [system.post("ask", question=own, mode="quoted")[1] for own in asked]
        yield _row("smartfarm", ingest, times, system.peak_megabytes())
    llm = InstantLlm(sections)
    with serve(llm.chat) as url:
        ingest, _ = apart(light_rag.ingest, store, encoder.embed, url, sections, True)
    found, peak = apart(light_rag.search, store, encoder.embed, asked, HITS)
    yield _row("LightRAG", ingest, [took for _, took in found], peak)
    yield f"{len(sections)} sections and {len(asked) - len(WARM_UP)} questions; {llm.account()}"


def _row(name: str, ingest: float, times: list[float], megabytes: float) -> str:
    steps = quantiles(times[len(WARM_UP) :], n=20)
    return (
        f"{name}: ingest {ingest:.1f} s, p50 {steps[9]:.0f} ms, p95 {steps[18]:.0f} ms, "
        f"peak {megabytes:.0f} MB"
    )
