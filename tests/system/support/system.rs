use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use async_nats::jetstream;
use reqwest::{Body, Method, RequestBuilder};
use rustix::process::Signal;
use serde_json::{Value, json};
use smartfarm_schemas::ids::DocumentName;
use tempfile::TempDir;

use super::{PATIENCE, Process, http_client, smartfarm, until};

/// A running `smartfarm up`, and the farm `default` of it.
pub struct System {
    pub process: Process,
    pub http: String,
    pub nats: String,
    /// Is sent with each request.
    pub token: Option<String>,
    flags: Vec<String>,
    folder: TempDir,
}

impl System {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// So that NATS clients find it again after a restart.
    pub fn start_on_fixed_port() -> Self {
        Self::start_with(&["--nats-listen", &format!("127.0.0.1:{}", super::free_port())])
    }

    pub fn start_with(flags: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), flags)
    }

    /// On a data folder that `fill` makes.
    pub fn start_after(fill: impl FnOnce(&Path)) -> Self {
        let folder = TempDir::new().unwrap();
        fill(&data_dir(&folder));
        Self::start_in(folder, &[])
    }

    /// By the command that `change` makes of the usual one.
    pub fn start_through(change: impl FnOnce(Command) -> Command) -> Self {
        let folder = TempDir::new().unwrap();
        let (process, http, nats) = launch(&folder, &mut change(up_command(&folder)));
        Self { process, http, nats, token: None, flags: vec![], folder }
    }

    /// The HTTP door alone, on servers that something else runs.
    pub fn door_to(nats: &str) -> Self {
        let address = format!("127.0.0.1:{}", super::free_port());
        let process = Process::spawn(
            smartfarm().env("NATS_URL", nats).args(["worker", "http", "--listen", &address]),
        );
        let (http, folder) = (format!("http://{address}"), TempDir::new().unwrap());
        Self { process, http, nats: nats.into(), token: None, flags: vec![], folder }
    }

    pub fn start_in(folder: TempDir, flags: &[&str]) -> Self {
        let flags: Vec<String> = flags.iter().map(|flag| flag.to_string()).collect();
        let (process, http, nats) = launch(&folder, up_command(&folder).args(&flags));
        Self { process, http, nats, token: None, flags, folder }
    }

    /// On the same folder. The process must have ended.
    pub fn restart(&mut self) {
        fs::remove_file(self.data_dir().join("endpoints.json")).ok();
        (self.process, self.http, self.nats) =
            launch(&self.folder, self.up_command().args(&self.flags));
    }

    /// Stops the system, and starts it on the same folder with other flags.
    pub fn restart_with(&mut self, flags: &[&str]) {
        assert!(self.process.end(Signal::TERM).success());
        self.flags = flags.iter().map(|flag| flag.to_string()).collect();
        self.restart();
    }

    /// A second system, with nothing left to do.
    pub async fn restored_from_backup(&self) -> Self {
        let file = self.data_dir().with_file_name("backup.tar");
        let run = |command: &str, folder: &Path| {
            let output = smartfarm().arg(command).arg(&file).arg("--data-dir").arg(folder).output();
            assert!(output.as_ref().unwrap().status.success(), "{output:?}");
        };
        run("backup", &self.data_dir());
        let restored = Self::start_after(|folder| run("restore", folder));
        restored.idle().await;
        restored
    }

    pub fn data_dir(&self) -> PathBuf {
        data_dir(&self.folder)
    }

    pub fn up_command(&self) -> Command {
        up_command(&self.folder)
    }

    pub fn cli(&self, arguments: &[&str]) -> Output {
        smartfarm().env("SMARTFARM_URL", &self.http).args(arguments).output().unwrap()
    }

    /// What a command that succeeds prints.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Value {
        let output = self.cli(arguments);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().into()
    }

    /// All that a command that fails prints.
    #[track_caller]
    pub fn refusal(&self, arguments: &[&str]) -> Value {
        let output = self.cli(arguments);
        assert!(!output.status.success(), "{output:?}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap().into()
    }

    pub async fn metric(&self, series: &str) -> f64 {
        super::metric(&self.http, series).await
    }

    /// How many tries of this process's stage ended so.
    pub async fn tries(&self, stage: impl ToString, outcome: &str) -> u64 {
        self.metric(&super::tries(stage, outcome)).await as u64
    }

    pub fn endpoint(&self, name: &str) -> String {
        let json = fs::read(self.data_dir().join("endpoints.json")).unwrap();
        serde_json::from_slice::<Value>(&json).unwrap()[name].as_str().unwrap().to_owned()
    }

    /// As its owner makes one. Its name is its role's.
    pub fn new_token(&self, farm: &str, role: &str) -> String {
        let output = self.cli(&["token", "create", "--farm", farm, "--role", role, "--name", role]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub async fn jetstream(&self) -> jetstream::Context {
        jetstream::new(async_nats::connect(&self.nats).await.unwrap())
    }

    /// A route that does not start with `/` lies below the farm.
    pub fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let farm = if route.starts_with('/') { "" } else { "/v1/farms/default/" };
        let request = http_client().request(method, format!("{}{farm}{route}", self.http));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub async fn call(&self, method: Method, route: &str, body: impl Into<Body>) -> (u16, Value) {
        let response = self.request(method, route).body(body).send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    }

    pub async fn get(&self, route: &str) -> Value {
        self.call(Method::GET, route, "").await.1
    }

    pub async fn post(&self, route: &str, body: Value) -> Value {
        let (status, reply) = self.call(Method::POST, route, body.to_string()).await;
        assert_eq!(status, 200, "{reply}");
        reply
    }

    /// Returns the version.
    pub async fn put(&self, name: &str, bytes: impl Into<Body>) -> u64 {
        let (status, reply) = self.call(Method::PUT, &document_route(name), bytes).await;
        assert_eq!((status, reply["name"].as_str()), (202, Some(name)), "{reply}");
        reply["version"].as_u64().unwrap()
    }

    pub async fn delete(&self, name: &str) {
        assert_eq!(self.call(Method::DELETE, &document_route(name), "").await.0, 202);
    }

    pub async fn document(&self, name: &str) -> Value {
        self.get(&document_route(name)).await
    }

    /// The document's status once it is searchable or has failed.
    pub async fn settled(&self, name: &str) -> Value {
        until(
            async || self.document(name).await,
            |status| status["state"] == "searchable" || status["state"] == "failed",
        )
        .await
    }

    pub async fn ingest(&self, name: &str, bytes: impl Into<Body>) -> Value {
        self.put(name, bytes).await;
        let status = self.settled(name).await;
        assert_eq!(status["state"], "searchable", "{status}");
        status
    }

    /// The farm's status once no stage has work left.
    pub async fn idle(&self) -> Value {
        self.idle_but_for(&[]).await
    }

    /// `absent` are stages that nobody runs.
    pub async fn idle_but_for(&self, absent: &[&str]) -> Value {
        let is_done = |stage: &Value| {
            stage["backlog"] == 0 || absent.iter().any(|own| stage["stage"] == *own)
        };
        let is_idle = |status: &Value| {
            status["stages"].as_array().is_some_and(|stages| stages.iter().all(is_done))
        };
        // One look goes through the stages in turn, and so can miss a message on its way back to an earlier one.
        until(async || self.get("status").await, is_idle).await;
        until(async || self.get("status").await, is_idle).await
    }

    pub async fn hits(&self, query: &str) -> Value {
        self.post("search", json!({"query": query, "k": 200})).await["hits"].take()
    }

    pub async fn ask(&self, question: &str) -> Value {
        self.post("ask", json!({"question": question})).await
    }

    /// The name and data of each server-sent event.
    pub async fn ask_streaming(&self, mut request: Value) -> Vec<(String, Value)> {
        request["stream"] = true.into();
        let body = self
            .request(Method::POST, "ask")
            .json(&request)
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap();
        let events = body
            .split("\n\n")
            .filter_map(|event| event.strip_prefix("event: ")?.split_once("\ndata: "));
        events.map(|(name, data)| (name.to_owned(), serde_json::from_str(data).unwrap())).collect()
    }
}

fn document_route(name: &str) -> String {
    format!("documents/{}", name.parse::<DocumentName>().unwrap().percent_encoded())
}

// As awkward as a real one may be.
fn data_dir(folder: &TempDir) -> PathBuf {
    folder.path().join("우리 농장")
}

fn up_command(folder: &TempDir) -> Command {
    let mut command = smartfarm();
    command
        .env("SMARTFARM_LISTEN", "127.0.0.1:0")
        .env("SMARTFARM_NATS_LISTEN", "127.0.0.1:0")
        .env("SMARTFARM_MQTT_LISTEN", "127.0.0.1:0");
    command.args(["up", "--models", "small", "--data-dir"]).arg(data_dir(folder));
    command
}

fn launch(folder: &TempDir, command: &mut Command) -> (Process, String, String) {
    let (mut process, started) = (Process::spawn(command), Instant::now());
    loop {
        if let Ok(json) = fs::read(data_dir(folder).join("endpoints.json")) {
            let endpoints: Value = serde_json::from_slice(&json).unwrap();
            let address = |name: &str| endpoints[name].as_str().unwrap().to_owned();
            return (process, address("http"), address("nats"));
        }
        assert!(!process.has_exited() && started.elapsed() < PATIENCE, "the system did not start");
        std::thread::sleep(Duration::from_millis(50));
    }
}
