//! Rids streams of the bytes of what was deleted, by copying what is left into new files.
//!
//! The data folder's server must be stopped. Its files are only read until a whole copy takes their
//! place in one step, so a crash at any moment loses nothing.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::ensure;
use rustix::fs::{CWD, RenameFlags, renameat_with, syncfs};
use serde_json::json;
use smartfarm_client::drafts::write_secret;
use smartfarm_jetstream::{Bus, SERVER_CONFIG};
use smartfarm_state::new_secret;
use tokio::io::AsyncSeekExt;

use super::accounts::{ACCOUNT, OWN_USER};
use super::supervisor::Supervised;

const SCRATCH: &str = "scrub";

/// A server that syncs each message gives up on a restore of many. Sync the disk once it has stopped.
pub fn unsynced_config() -> String {
    SERVER_CONFIG.replace("sync_interval: always", "")
}

pub async fn scrub(program: &Path, root: &Path, streams: &[String]) -> anyhow::Result<()> {
    let scratch = root.join(SCRATCH);
    fs::remove_dir_all(&scratch).ok();
    fs::create_dir(&scratch)?;
    let replace = async {
        copy(program, root, &scratch, streams).await?;
        syncfs(File::open(&scratch)?)?;
        for name in streams {
            let [old, new] = [root, &scratch]
                .map(|own| own.join(format!("nats/jetstream/{ACCOUNT}/streams/{name}")));
            renameat_with(CWD, old, CWD, new, RenameFlags::EXCHANGE)?;
        }
        anyhow::Ok(syncfs(File::open(root)?)?)
    };
    let result = replace.await;
    fs::remove_dir_all(scratch)?;
    result
}

async fn copy(
    program: &Path,
    root: &Path,
    scratch: &Path,
    streams: &[String],
) -> anyhow::Result<()> {
    let (from, _source) = private_server(program, root, &scratch.join("from")).await?;
    let (to, _target) = private_server(program, scratch, &scratch.join("to")).await?;
    from.watch_disk(root.to_owned());
    for name in streams {
        let mut snapshot = tokio::fs::File::from_std(tempfile::tempfile_in(scratch)?);
        let (messages, last, bytes) = from.extent(name).await?;
        from.require_room(2 * bytes)?;
        let label = from.snapshot(name, &mut snapshot).await?;
        snapshot.rewind().await?;
        to.restore(label, 1, snapshot).await?;
        let (copied, last_copied, _) = to.extent(name).await?;
        ensure!((copied, last_copied) == (messages, last), "the copy of {name} is not whole");
    }
    Ok(())
}

/// On the store below `folder`, where no caller or worker finds it. `files` names its own.
async fn private_server(
    program: &Path,
    folder: &Path,
    files: &Path,
) -> anyhow::Result<(Bus, Supervised)> {
    let (address, password) = (TcpListener::bind("127.0.0.1:0")?.local_addr()?, new_secret());
    let accounts = json!({ACCOUNT: {"jetstream": "enabled", "users": [{"user": OWN_USER, "password": password}]}});
    let config = format!("{}\nlisten: \"{address}\"\naccounts: {accounts:#}\n", unsynced_config());
    write_secret(&files.with_extension("conf"), config.as_bytes())?;
    let mut command = Command::new(program);
    command.current_dir(folder).arg("--config").arg(files.with_extension("conf"));
    let server =
        Supervised::start("nats-server", command, Stdio::null(), files.with_extension("log"))?;
    let url = format!("nats://{OWN_USER}:{password}@{address}");
    Ok((server.wait_until(|| Bus::connect(&url, None)).await?, server))
}
