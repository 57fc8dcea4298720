use std::fs;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

const FIRST_PORT: u16 = 20_000;
const PORTS: u32 = 12_000;

/// Cargo puts it in the folder above this test's own.
fn binary() -> PathBuf {
    let binary = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("smartfarm");
    assert!(binary.exists(), "{} is not built: run the tests with `make test`", binary.display());
    binary
}

/// The binary, with none of the settings of whoever runs the tests.
pub fn smartfarm() -> Command {
    let mut command = Command::new(binary());
    let prefixes = [
        "SMARTFARM_",
        "NATS_",
        "QDRANT_",
        "FALKORDB_",
        "LLM_",
        "LLAMA_",
        "OPENAI_",
        "OTEL_",
        "AWS_",
        "RUST_LOG",
    ];
    let kept = ["SMARTFARM_CACHE_DIR", "SMARTFARM_FALKORDB_MODULE"];
    for (name, _) in std::env::vars().filter(|(name, _)| {
        prefixes.iter().any(|prefix| name.starts_with(prefix)) && !kept.contains(&name.as_str())
    }) {
        command.env_remove(name);
    }
    command.env("TZ", "UTC").stdin(Stdio::null());
    command
}

/// Never the same twice, and below those that the kernel gives to whoever asks for any port.
pub fn free_port() -> u16 {
    static DRAWN: AtomicU32 = AtomicU32::new(0);
    // Two runs on one machine start far apart.
    let start = std::process::id() % PORTS * 997;
    let draw = || FIRST_PORT + ((start + DRAWN.fetch_add(1, Ordering::Relaxed)) % PORTS) as u16;
    let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
    std::iter::repeat_with(draw).take(PORTS as usize).find(is_free).unwrap()
}

/// Is killed when it is dropped, and shows its output if the test is failing.
pub struct Process {
    child: Child,
    output: NamedTempFile,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let (out, err) =
            (output.as_file().try_clone().unwrap(), output.as_file().try_clone().unwrap());
        Self { child: command.stdout(out).stderr(err).process_group(0).spawn().unwrap(), output }
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path()).unwrap()).into_owned()
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn end(&mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        self.child.wait().unwrap()
    }

    /// Its child whose command line holds this text.
    pub fn child(&self, text: &str) -> Option<Pid> {
        let found = Command::new("pgrep")
            .args(["--parent", &self.child.id().to_string(), "--full", text])
            .output()
            .unwrap();
        Pid::from_raw(String::from_utf8_lossy(&found.stdout).lines().next()?.parse().ok()?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        let (id, end) = (self.child.id(), self.child.wait().map(|status| status.to_string()));
        if std::thread::panicking() {
            eprintln!("--- output of process {id}, which ended by {end:?} ---\n{}", self.output());
        }
    }
}
