//! Keeps a server running for as long as this process lives, and no longer.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::bail;
use rustix::process::{Pid, Signal, kill_process};

const WATCH_INTERVAL: Duration = Duration::from_millis(50);
const STOP_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_RESTART_DELAY: Duration = Duration::from_secs(5);
/// A server that has died this often before it was ever ready is not going to be.
const FAILED_STARTS: u32 = 3;
const LONGEST_LOG_BYTES: u64 = 8 << 20;

/// Dropping it stops the server and waits for that.
pub struct Supervised {
    name: &'static str,
    log: PathBuf,
    shared: Arc<Shared>,
    watcher: Option<(Sender<()>, JoinHandle<()>)>,
}

#[derive(Default)]
struct Shared {
    deaths: AtomicU32,
    must_restart: AtomicBool,
    is_paused: AtomicBool,
}

pub struct Restarter(Arc<Shared>);

/// The server starts again when this is dropped.
pub struct Pause<'a>(&'a Shared);

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.0.is_paused.store(false, Ordering::SeqCst);
    }
}

impl Restarter {
    /// Returns once the server has stopped.
    pub async fn pause(&self) -> Pause<'_> {
        self.0.is_paused.store(true, Ordering::SeqCst);
        let pause = Pause(&self.0);
        self.restart().await;
        pause
    }

    /// Returns once the server has stopped. The next one reads its configuration anew.
    pub async fn restart(&self) {
        self.0.must_restart.store(true, Ordering::SeqCst);
        while self.0.must_restart.load(Ordering::SeqCst) {
            tokio::time::sleep(WATCH_INTERVAL).await;
        }
    }
}

impl Supervised {
    pub fn restarter(&self) -> Restarter {
        Restarter(self.shared.clone())
    }

    pub fn start(
        name: &'static str,
        mut command: Command,
        input: Stdio,
        log: PathBuf,
    ) -> io::Result<Self> {
        // In a group of its own, it is spared the terminal's Ctrl-C and serves us while we drain.
        command.stdin(input).process_group(0);
        die_with_parent(&mut command);
        let (stop, stopped) = mpsc::channel();
        let shared = Arc::new(Shared::default());
        let watch = {
            let (log, shared) = (log.clone(), shared.clone());
            move || watch(name, command, &log, &shared, &stopped)
        };
        Ok(Self {
            name,
            log,
            shared,
            watcher: Some((stop, thread::Builder::new().name(name.into()).spawn(watch)?)),
        })
    }

    /// Tries `probe` until it works. Loading a large store may take minutes, so only dying counts as failure.
    pub async fn wait_until<T, E: std::fmt::Display, F: Future<Output = Result<T, E>>>(
        &self,
        probe: impl Fn() -> F,
    ) -> anyhow::Result<T> {
        let mut last_notice = Instant::now();
        loop {
            let error = match probe().await {
                Ok(ready) => return Ok(ready),
                Err(error) => error,
            };
            if self.shared.deaths.load(Ordering::Relaxed) >= FAILED_STARTS {
                let log = fs::read_to_string(&self.log).unwrap_or_default();
                let lines: Vec<&str> = log.lines().collect();
                bail!(
                    "{} does not start. The end of {}:\n{}",
                    self.name,
                    self.log.display(),
                    lines[lines.len().saturating_sub(6)..].join("\n")
                );
            }
            if last_notice.elapsed() > Duration::from_secs(10) {
                tracing::warn!(server = self.name, %error, log = %self.log.display(), "still waiting");
                last_notice = Instant::now();
            }
            tokio::time::sleep(WATCH_INTERVAL).await;
        }
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.watcher.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

/// The signal comes when the thread that started the child ends, which is why each child has a
/// thread of its own. Both servers fsync before they answer, so being killed loses nothing.
#[cfg(target_os = "linux")]
fn die_with_parent(command: &mut Command) {
    let parent = rustix::process::getpid();
    let arm = move || {
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        // The parent may have died just before that.
        if rustix::process::getppid() == Some(parent) {
            Ok(())
        } else {
            Err(io::ErrorKind::Interrupted.into())
        }
    };
    #[expect(unsafe_code)]
    // SAFETY: between fork and exec, `arm` makes two system calls and neither allocates nor locks.
    unsafe {
        command.pre_exec(arm);
    }
}

#[cfg(not(target_os = "linux"))]
fn die_with_parent(_: &mut Command) {}

fn watch(name: &str, mut command: Command, log: &Path, shared: &Shared, stopped: &Receiver<()>) {
    let is_stopped_within = |wait| stopped.recv_timeout(wait) != Err(RecvTimeoutError::Timeout);
    let mut delay = WATCH_INTERVAL;
    'serving: loop {
        let started = Instant::now();
        let cause = match open_log(log)
            .and_then(|log| command.stdout(log.try_clone()?).stderr(log).spawn())
        {
            Err(error) => error.to_string(),
            Ok(mut child) => loop {
                if is_stopped_within(WATCH_INTERVAL) {
                    return stop(&mut child);
                }
                if let Ok(Some(status)) = child.try_wait() {
                    break status.to_string();
                }
                if shared.must_restart.load(Ordering::SeqCst) {
                    stop(&mut child);
                    shared.must_restart.store(false, Ordering::SeqCst);
                    while shared.is_paused.load(Ordering::SeqCst) {
                        if is_stopped_within(WATCH_INTERVAL) {
                            return;
                        }
                    }
                    continue 'serving;
                }
            },
        };
        shared.deaths.fetch_add(1, Ordering::Relaxed);
        tracing::warn!(server = name, cause, "restarting a server that stopped");
        delay = if started.elapsed() > LONGEST_RESTART_DELAY {
            WATCH_INTERVAL
        } else {
            (delay * 2).min(LONGEST_RESTART_DELAY)
        };
        if is_stopped_within(delay) {
            return;
        }
    }
}

fn open_log(path: &Path) -> io::Result<File> {
    if path.metadata().is_ok_and(|log| log.len() > LONGEST_LOG_BYTES) {
        fs::rename(path, path.with_added_extension("old"))?;
    }
    OpenOptions::new().create(true).append(true).open(path)
}

fn stop(child: &mut Child) {
    kill_process(Pid::from_child(child), Signal::TERM).ok();
    let asked = Instant::now();
    while matches!(child.try_wait(), Ok(None)) {
        if asked.elapsed() > STOP_TIMEOUT {
            child.kill().ok();
        }
        thread::sleep(Duration::from_millis(10));
    }
}
