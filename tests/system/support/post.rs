use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use tokio::net::TcpStream;

use super::{Process, eventually, free_port, http_client, until};

async fn listening(command: &mut Command, address: &str) -> Process {
    let process = Process::spawn(command);
    eventually(async || TcpStream::connect(address).await).await;
    process
}

pub struct Ntfy {
    pub url: String,
    _process: Process,
}

impl Ntfy {
    pub async fn start() -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        let mut command = Command::new("ntfy");
        command.args([
            "serve",
            "--listen-http",
            &address,
            "--visitor-request-limit-exempt-hosts",
            "127.0.0.1",
        ]);
        Self { _process: listening(&mut command, &address).await, url: format!("http://{address}") }
    }

    /// Once there are at least so many.
    pub async fn messages(&self, topic: &str, count: usize) -> Vec<Value> {
        let all = async || {
            let reply = http_client().get(format!("{}/{topic}/json?poll=1", self.url)).send().await;
            let lines = reply.unwrap().text().await.unwrap();
            Vec::from_iter(lines.lines().map(|line| serde_json::from_str(line).unwrap()))
        };
        until(all, |all| all.len() >= count).await
    }
}

/// It has its address from the start, and listens once it is started.
pub struct MailServer {
    address: String,
    folder: TempDir,
    process: Option<Process>,
}

impl MailServer {
    pub fn away() -> Self {
        Self {
            address: format!("127.0.0.1:{}", free_port()),
            folder: TempDir::new().unwrap(),
            process: None,
        }
    }

    pub fn url(&self) -> String {
        format!("smtp://{}", self.address)
    }

    pub async fn start(&mut self) {
        let mut command = Command::new("aiosmtpd");
        command.args([
            "--nosetuid",
            "--listen",
            &self.address,
            "--class",
            "aiosmtpd.handlers.Mailbox",
        ]);
        self.process =
            Some(listening(command.arg(self.folder.path().join("mail")), &self.address).await);
    }

    /// Each as Python's own parser reads it: `to`, `subject`, `text` and the names of its `files`.
    pub async fn mails(&self, count: usize) -> Vec<Value> {
        const READ: &str = "
import email, email.policy, json, sys
mail = email.message_from_binary_file(open(sys.argv[1], 'rb'), policy=email.policy.default)
files = [part.get_filename() for part in mail.iter_attachments()]
print(json.dumps(dict(to=mail['to'], subject=mail['subject'], text=mail.get_body().get_content(), files=files)))";
        let files = async || {
            Vec::from_iter(
                self.folder
                    .path()
                    .join("mail/new")
                    .read_dir()
                    .unwrap()
                    .map(|own| own.unwrap().path()),
            )
        };
        let mut files = until(files, |all| all.len() >= count).await;
        files.sort_by_key(|file| file.metadata().unwrap().modified().unwrap());
        let read =
            |file| Command::new("python3").args(["-c", READ]).arg(file).output().unwrap().stdout;
        files.into_iter().map(|file| serde_json::from_slice(&read(file)).unwrap()).collect()
    }
}
