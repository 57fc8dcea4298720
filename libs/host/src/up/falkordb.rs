//! How FalkorDB is started.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use super::folder::DataFolder;
use super::supervisor::Supervised;
use crate::setup::Redis;

pub fn start_falkordb(
    redis: &Redis,
    module: &Path,
    data: &Path,
    socket: &Path,
    folder: &DataFolder,
) -> anyhow::Result<Supervised> {
    fs::create_dir_all(data)?;
    let mut command = redis.command();
    command
        .current_dir(data)
        .args(["--port", "0", "--unixsocketperm", "700", "--unixsocket"])
        .arg(socket);
    // The log since the last snapshot is run again at each start, and would grow to 64 MB.
    command.args(["--auto-aof-rewrite-min-size", "1mb"]);
    command
        .args(["--appendonly", "yes", "--appendfsync", "always", "--save", "", "--loadmodule"])
        .arg(module);
    // CMD_INFO would keep recent queries, with what they wrote, after that is deleted.
    command.args(["CMD_INFO", "no", "OMP_THREAD_COUNT", "1", "NODE_CREATION_BUFFER", "1024"]);
    command.args(smartfarm_stores::LOG_QUERIES_ONLY);
    Ok(Supervised::start("falkordb", command, Stdio::null(), folder.path("logs/falkordb.log"))?)
}
