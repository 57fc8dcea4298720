//! `smartfarm bench`.

use anyhow::Context;
use smartfarm_eval::{Benchmark, Farm, ReadingsBenchmark};

use crate::args::BenchArgs;
use crate::terminal::{print, print_json};
use crate::trial::{read_documents, with_bytes, with_system};

pub async fn run(args: BenchArgs) -> anyhow::Result<()> {
    if args.readings {
        let table = with_system(None, args.models, args.cache, async |system| {
            let (endpoints, farm) =
                (&system.endpoints, Farm { bus: system.bus.clone(), id: "bench".parse()? });
            farm.load(with_bytes(crate::sample::items())?).await?;
            let mqtt = endpoints.mqtt.as_deref().context("there is no MQTT broker")?;
            ReadingsBenchmark::connect(farm, &endpoints.nats, mqtt)
                .await?
                .run(|step| eprintln!("{step}"))
                .await
        })
        .await?;
        return if args.json { print_json(&table) } else { print(table) };
    }
    let documents = if args.paths.is_empty() {
        with_bytes(crate::sample::items())
    } else {
        read_documents(&args.paths)
    }?;
    if args.workers {
        let table = crate::scaling::measure(&documents, &args).await?;
        return if args.json { print_json(&table) } else { print(table) };
    }
    let report = with_system(None, args.models, args.cache, async |system| {
        let farm = Farm { bus: system.bus.clone(), id: "bench".parse()? };
        let benchmark =
            Benchmark { embedder: system.embedder.clone(), farm, searches: args.searches as usize };
        benchmark.run(documents, |step| eprintln!("{step}")).await
    })
    .await?;
    if args.json { print_json(&report) } else { print(report) }
}
