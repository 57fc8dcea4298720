//! `smartfarm partition`: shows how a file is read, with no server.

use std::fs::File;

use anyhow::{Context, bail, ensure};
use smartfarm_schemas::limits::oversized;

use crate::args::PartitionArgs;
use crate::pipeline::parser;
use crate::terminal::{print, print_json};

pub async fn partition(args: PartitionArgs) -> anyhow::Result<()> {
    let shown = args.file.display();
    let file = File::open(&args.file).with_context(|| format!("cannot open {shown}"))?;
    ensure!(file.metadata()?.is_file(), "{shown} is not a file");
    if let Some(cause) = oversized(file.metadata()?.len()) {
        bail!("{shown}: {cause}");
    }
    let name = args.file.file_name().unwrap_or_default().to_string_lossy();
    let document = parser()?.parse(&name, file).await?.with_context(|| shown.to_string())?;
    if args.json {
        return print_json(&document);
    }
    let mut page = None;
    for element in document.elements {
        if let Some(number) = element.page.filter(|_| element.page != page) {
            print(format_args!("--- page {number} ---\n"))?;
        }
        page = element.page;
        let marks = if element.is_heading {
            format!("{} ", "#".repeat(element.headings.len() + 1))
        } else {
            String::new()
        };
        print(format_args!("{marks}{}\n", element.text))?;
    }
    document.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}
