//! Measures a running pipeline through its bus: ingest beside the embedder alone, then searches and answers.

use std::time::{Duration, Instant};

use anyhow::ensure;
use futures::{StreamExt, TryStreamExt, stream};
use smartfarm_models::Embedder;
use smartfarm_schemas::StageName;
use smartfarm_schemas::api::{AskRequest, Channel, Filters, Mode, SearchRequest};
use smartfarm_schemas::log::Passages;
use smartfarm_schemas::replay::FarmReplay;
use smartfarm_schemas::steps::Step;

use crate::farm::Documents;
use crate::latency::Latencies;
use crate::memory::PeakMemory;
use crate::queries::Queries;
use crate::{Farm, Report};

const WARM_UP_SEARCHES: usize = 5;
const ASKERS_AT_ONCE: usize = 8;
/// Slow kinds of request are timed once for so many searches.
const SEARCHES_A_RERANKED_ONE: usize = 4;
const SEARCHES_AN_LLM_ANSWER: usize = 20;
const POLL: Duration = Duration::from_millis(50);
pub(crate) const SEARCH: &str = "search";

pub struct Benchmark {
    /// The one that the pipeline uses.
    pub embedder: Embedder,
    /// Must be empty.
    pub farm: Farm,
    pub searches: usize,
}

impl Benchmark {
    pub async fn run(
        &self,
        documents: Documents,
        announce: impl Fn(&str),
    ) -> anyhow::Result<Report> {
        let (memory, mut latencies) = (PeakMemory::watch(), Latencies::default());
        announce("ingesting");
        let ingest = seconds(self.farm.load(documents.clone())).await?;
        self.farm.settle().await?;
        let ((inputs, mut openings), mut queries) =
            (self.logged_passages().await?, Queries::of_growers()?);

        announce("embedding the same passages with nothing else running");
        let alone = seconds(async { Ok(self.embedder.embed_passages(&inputs).await?) }).await?;
        announce("searching");
        time_searches(&self.farm, &mut queries, self.searches, &mut latencies).await?;
        announce("asking");
        self.time_answers(&mut queries, &mut latencies).await?;
        let questions = stream::iter(queries.take(self.searches));
        let answers = questions.map(|question| self.farm.ask(quoted(question)));
        let asking =
            seconds(answers.buffer_unordered(ASKERS_AT_ONCE).try_collect::<Vec<_>>()).await?;
        announce("rebuilding the stores from the log");
        let rebuild = seconds(self.rebuild()).await?;
        let peak_memory_mb = memory.megabytes();

        announce("searching while another farm ingests the same");
        let count = documents.len();
        let keywords = openings.take(10).join(" ");
        let first_hit =
            self.ingest_beside(documents, keywords, &mut queries, &mut latencies).await?;
        let passages = inputs.len() as f64;
        Ok(Report {
            embedder: self.embedder.id().model.clone(),
            cores: smartfarm_models::cores(),
            documents: count,
            passages: inputs.len(),
            ingest_passages_per_second: passages / ingest,
            embedder_passages_per_second: passages / alone,
            rebuild_passages_per_second: passages / rebuild,
            ingest_seconds: ingest,
            first_keyword_hit_seconds: first_hit,
            searches: self.searches,
            search_p50_ms: latencies.percentile(SEARCH, 50).unwrap_or_default(),
            search_p95_ms: latencies.percentile(SEARCH, 95).unwrap_or_default(),
            latencies: latencies.table(),
            questions_per_second: self.searches as f64 / asking,
            peak_memory_mb,
        })
    }

    /// Each passage as the embedder read it, and queries made of their words.
    async fn logged_passages(&self) -> anyhow::Result<(Vec<String>, Queries)> {
        let (mut found, mut after) = (Vec::new(), 0);
        while let Some((sequence, batch)) =
            self.farm.state.log.next::<Passages>(&self.farm.id, after).await?
        {
            let with_text = batch.event.iter().filter(|(_, passage)| !passage.span.is_empty());
            found.extend(
                with_text.map(|(section, passage)| {
                    (section.in_context(passage), section.text_of(passage))
                }),
            );
            after = sequence;
        }
        found.sort();
        let queries = Queries::of(found.iter().map(|(_, text)| text.as_str()))?;
        Ok((found.into_iter().map(|(input, _)| input).collect(), queries))
    }

    async fn time_answers(
        &self,
        queries: &mut Queries,
        latencies: &mut Latencies,
    ) -> anyhow::Result<()> {
        for question in queries.take(self.searches) {
            let started = Instant::now();
            let reply =
                self.farm.ask(AskRequest { explain: Some(true), ..quoted(question) }).await?;
            latencies.add("quoted answer", started.elapsed());
            let timings = reply.explanation.into_iter().flat_map(|own| own.timings_ms);
            for (step, milliseconds) in timings.filter(|(step, _)| step != "total") {
                latencies
                    .add(&format!("its {step}"), Duration::from_secs_f64(milliseconds / 1000.0));
            }
        }
        if self.farm.state.settings.models().await?.contains_key("generate") {
            for question in queries.take(self.searches.div_ceil(SEARCHES_AN_LLM_ANSWER)) {
                let (first_sentence, whole) = self.farm.time_llm_answer(question).await?;
                first_sentence.inspect(|took| latencies.add("LLM's first checked sentence", *took));
                latencies.add("LLM's answer, or its fall back on quotes", whole);
            }
        }
        Ok(())
    }

    async fn rebuild(&self) -> anyhow::Result<()> {
        let order = FarmReplay { farm: self.farm.id.clone(), replay: Default::default() };
        self.farm.state.inbox.replay(&order, &Default::default()).await?;
        while self.farm.state.bus.backlog(StageName::Index).await? > 0 {
            tokio::time::sleep(POLL).await;
        }
        Ok(())
    }

    /// Returns the seconds from the first upload until a keyword finds something in the other farm.
    async fn ingest_beside(
        &self,
        documents: Documents,
        query: String,
        queries: &mut Queries,
        latencies: &mut Latencies,
    ) -> anyhow::Result<f64> {
        let other =
            Farm { state: self.farm.state.clone(), id: format!("{}-2", self.farm.id).parse()? };
        let mut first_hit = None;
        let filters = Filters { channels: Some(vec![Channel::Sparse]), ..reranking(false) };
        let (request, started) =
            (SearchRequest { query, filters, ..Default::default() }, Instant::now());
        let searching = async {
            while other.search(request.clone()).await?.0.is_empty() {
                tokio::time::sleep(POLL).await;
            }
            first_hit = Some(started.elapsed());
            for query in queries.take(self.searches) {
                let took = time_search(&self.farm, query, Filters::default()).await?;
                latencies.add("search during an ingest", took);
            }
            std::future::pending().await
        };
        tokio::select! {
            result = other.load(documents) => result?,
            result = searching => return result,
        }
        // A few passages may be whole before the first look.
        Ok(first_hit.unwrap_or(started.elapsed()).as_secs_f64())
    }
}

/// As usual, and with the reranker left out and forced: whether it runs decides the time.
pub(crate) async fn time_searches(
    farm: &Farm,
    queries: &mut Queries,
    count: usize,
    latencies: &mut Latencies,
) -> anyhow::Result<()> {
    for query in queries.take(WARM_UP_SEARCHES) {
        time_search(farm, query, Filters::default()).await?;
    }
    for (what, filters, count) in [
        (SEARCH, Filters::default(), count),
        ("search, never reranked", reranking(false), count),
        ("search, always reranked", reranking(true), count.div_ceil(SEARCHES_A_RERANKED_ONE)),
    ] {
        for query in queries.take(count) {
            latencies.add(what, time_search(farm, query, filters.clone()).await?);
        }
    }
    Ok(())
}

async fn time_search(farm: &Farm, query: String, filters: Filters) -> anyhow::Result<Duration> {
    let request = SearchRequest { query: query.clone(), filters, ..Default::default() };
    let (hits, took) = farm.search(request).await?;
    ensure!(!hits.is_empty(), "the search for {query:?} found nothing");
    Ok(took)
}

fn reranking(is_taken: bool) -> Filters {
    Filters { steps: Some([(Step::Rerank, is_taken)].into()), ..Default::default() }
}

fn quoted(question: String) -> AskRequest {
    AskRequest { question, mode: Some(Mode::Quoted), ..Default::default() }
}

async fn seconds<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<f64> {
    let started = Instant::now();
    work.await.map(|_| started.elapsed().as_secs_f64())
}
