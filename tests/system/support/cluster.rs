//! Three NATS nodes, the stores as servers, and each stage in processes of its own.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::time::timeout;

use super::{
    Network, PATIENCE, Process, SmallDisk, System, eventually, free_port, http_client, installed,
    smartfarm,
};

const FORMING: Duration = Duration::from_secs(40);

pub struct Service {
    pub name: String,
    pub process: Process,
    command: Command,
}

impl Service {
    fn start(name: &str, mut command: Command) -> Self {
        Self { name: name.into(), process: Process::spawn(&mut command), command }
    }

    pub fn kill(&mut self) {
        assert!(!self.process.has_exited(), "{} ended by itself", self.name);
        self.process.end(Signal::KILL);
    }

    pub fn start_again(&mut self) {
        self.process = Process::spawn(&mut self.command);
    }
}

pub struct Cluster {
    pub door: System,
    pub workers: Vec<Service>,
    pub stores: Vec<Service>,
    pub nodes: Vec<Service>,
    /// One for each node, or none if we may not mount.
    pub disks: Vec<SmallDisk>,
    pub falkordb_url: String,
    pub network: Option<Network>,
    monitors: [String; 3],
    folder: TempDir,
}

impl Cluster {
    /// With no `qdrant` on PATH, an `up` with its embedded Qdrant is the one `index` and `retrieve`.
    pub async fn start(flags: &[&str]) -> Self {
        Self::start_on(None, flags).await
    }

    /// With a network, each NATS node is one of its three hosts.
    pub async fn start_on(network: Option<Network>, flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let host = |at| network.as_ref().map_or("127.0.0.1".into(), |own| own.address(at));
        let [clients, routes, monitors] =
            [(); 3].map(|()| [0, 1, 2].map(|at| format!("{}:{}", host(at), free_port())));
        let urls =
            |addresses: &[String; 3]| addresses.each_ref().map(|own| format!("nats://{own}"));
        let (mut nodes, mut disks) = (Vec::new(), Vec::new());
        for at in 0..3 {
            let name = format!("nats-{at}");
            let store = folder.path().join(&name);
            disks.extend(SmallDisk::mount(&store, 1024));
            let config = json!({
                "server_name": name,
                "listen": clients[at],
                "http": monitors[at],
                "max_payload": 8 << 20,
                "jetstream": {"store_dir": store, "sync_interval": "always"},
                "cluster": {
                    "name": "smartfarm",
                    "listen": routes[at],
                    "routes": urls(&routes),
                },
            });
            fs::write(store.with_extension("conf"), format!("{config:#}")).unwrap();
            let program = installed("nats_server");
            let mut command =
                network.as_ref().map_or(Command::new(&program), |own| own.command(at, &program));
            command.arg("--config").arg(store.with_extension("conf"));
            nodes.push(Service::start(&name, command));
        }
        let nats = urls(&clients).join(",");
        let (falkordb, falkordb_url) = falkordb(folder.path());
        let (mut stores, qdrant) = (vec![falkordb], qdrant(folder.path()));

        let command = |arguments: &[&str]| {
            let mut command = smartfarm();
            command
                .args(arguments)
                .args(["--models", "small", "--image-model", "none"])
                .args(flags);
            command.env("NATS_URL", &nats).env("FALKORDB_URL", &falkordb_url);
            command.envs(qdrant.iter().map(|(_, url)| ("QDRANT_URL", url)));
            command
        };
        let mut stages = vec![
            "partition",
            "embed",
            "extract",
            "enrich",
            "measure",
            "advise",
            "notify",
            "generate",
        ];
        if qdrant.is_some() {
            stages = [&stages[..], &["index", "retrieve"]].concat().repeat(2);
        } else {
            let mut up = command(&["up", "--listen", "127.0.0.1:0"]);
            up.arg("--data-dir").arg(folder.path().join("up"));
            stores.push(Service::start("up", up));
        }
        let workers =
            stages.iter().map(|stage| Service::start(stage, command(&["worker", stage]))).collect();
        stores.extend(qdrant.map(|(service, _)| service));

        let door = System::door_to(&nats);
        let mut cluster =
            Self { door, workers, stores, nodes, disks, falkordb_url, network, monitors, folder };
        cluster.form().await;
        cluster.door_is_ready().await;
        cluster
    }

    /// NATS 2.10 may leave out a node that joins during its first election, until it is restarted.
    async fn form(&mut self) {
        for _ in 0..5 {
            if timeout(FORMING, self.door_is_ready()).await.is_ok()
                || timeout(FORMING / 4, self.leader_knows_every_node()).await.is_ok()
            {
                return;
            }
            eprintln!("restarting the NATS nodes, which have not formed a cluster of three");
            self.nodes.iter_mut().for_each(Service::kill);
            self.nodes.iter_mut().for_each(Service::start_again);
        }
        panic!("the NATS nodes do not form a cluster");
    }

    async fn door_is_ready(&self) {
        let url = format!("{}/readyz", self.door.http);
        eventually(async || http_client().get(&url).send().await?.error_for_status()).await;
    }

    async fn leader_knows_every_node(&self) {
        eventually(async || {
            for monitor in &self.monitors {
                let page = http_client().get(format!("http://{monitor}/jsz")).send().await?;
                // Only the leader lists its followers.
                let followers = page.json::<Value>().await?["meta_cluster"]["replicas"].take();
                if followers.as_array().is_some_and(|followers| followers.len() == 2) {
                    return Ok(());
                }
            }
            anyhow::bail!("no node leads both others")
        })
        .await
    }

    /// Returns once every node is current with every stream and consumer.
    pub async fn nats_is_whole(&self) {
        for node in 0..self.nodes.len() {
            self.node_is_current(node).await;
        }
    }

    /// What the manual tells an operator to do after a full disk. Returns whether the node had to be emptied.
    pub async fn bring_back(&mut self, node: usize) -> bool {
        for other in (0..self.nodes.len()).filter(|other| *other != node) {
            self.node_is_current(other).await;
        }
        let is_stuck = timeout(PATIENCE / 4, self.node_is_current(node)).await.is_err();
        if is_stuck {
            self.nodes[node].kill();
            fs::remove_dir_all(self.folder.path().join(&self.nodes[node].name).join("jetstream"))
                .unwrap();
            self.nodes[node].start_again();
        }
        is_stuck
    }

    async fn node_is_current(&self, node: usize) {
        let url = format!("http://{}/healthz", self.monitors[node]);
        eventually(async || http_client().get(&url).send().await?.error_for_status()).await;
    }

    /// The place in `nodes` of a stream's leader.
    pub async fn leader_of(&self, stream: &str) -> usize {
        eventually(async || {
            let client = async_nats::connect(Vec::from_iter(self.door.nats.split(','))).await?;
            let stream = async_nats::jetstream::new(client).get_stream(stream).await?;
            let leader = stream.cached_info().cluster.clone().and_then(|cluster| cluster.leader);
            assert_eq!(stream.cached_info().config.num_replicas, 3);
            let place = self.nodes.iter().position(|node| Some(&node.name) == leader.as_ref());
            place.ok_or(anyhow::anyhow!("there is no leader"))
        })
        .await
    }
}

pub fn falkordb(folder: &Path) -> (Service, String) {
    let (program, port) = (installed("redis_server"), free_port().to_string());
    let mut command = Command::new(&program);
    command.current_dir(folder).env("LD_LIBRARY_PATH", program.with_file_name("lib"));
    command.args([
        "--bind",
        "127.0.0.1",
        "--port",
        &port,
        "--appendonly",
        "yes",
        "--appendfsync",
        "always",
    ]);
    command.args(["--save", "", "--loadmodule"]).arg(installed("falkordb_module"));
    (Service::start("falkordb", command), format!("redis://127.0.0.1:{port}"))
}

fn qdrant(folder: &Path) -> Option<(Service, String)> {
    let (mut command, port) = (Command::new(which::which("qdrant").ok()?), free_port());
    command
        .current_dir(folder)
        .arg("--disable-telemetry")
        .env("QDRANT__SERVICE__HOST", "127.0.0.1");
    command.env("QDRANT__SERVICE__HTTP_PORT", free_port().to_string());
    command.env("QDRANT__SERVICE__GRPC_PORT", port.to_string());
    Some((Service::start("qdrant", command), format!("http://127.0.0.1:{port}")))
}
