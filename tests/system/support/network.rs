//! A network namespace for each host, joined by a bridge, until it is dropped. Only root can make one.

use std::ffi::OsStr;
use std::process::Command;

use super::free_port;

pub struct Network {
    /// In its names and addresses, so that two runs do not meet.
    number: u16,
    hosts: usize,
}

fn ip(line: &str) -> bool {
    Command::new("ip").args(line.split(' ')).status().is_ok_and(|status| status.success())
}

impl Network {
    pub fn new(hosts: usize) -> Self {
        let network = Self { number: free_port() % 256, hosts };
        let bridge = network.name("b", 0);
        let mut lines = vec![
            format!("link add {bridge} up type bridge"),
            format!("address add {}/24 dev {bridge}", network.address(hosts)),
        ];
        for host in 0..hosts {
            let (space, cable) = (network.name("n", host), network.name("c", host));
            lines.extend([
                format!("netns add {space}"),
                format!(
                    "link add {cable} up master {bridge} type veth peer name eth0 netns {space}"
                ),
                format!("-netns {space} address add {}/24 dev eth0", network.address(host)),
                format!("-netns {space} link set eth0 up"),
                format!("-netns {space} link set lo up"),
            ]);
        }
        lines.iter().for_each(|line| assert!(ip(line), "partitions need root: ip {line}"));
        network
    }

    /// From the range that is kept for testing networks.
    pub fn address(&self, host: usize) -> String {
        format!("198.18.{}.{}", self.number, host + 1)
    }

    pub fn command(&self, host: usize, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("ip");
        command.args(["netns", "exec", &self.name("n", host)]).arg(program);
        command
    }

    /// Its link stays up, so that nobody is told and packets only vanish.
    pub fn cut_off(&self, host: usize) {
        assert!(ip(&format!("link set {} nomaster", self.name("c", host))));
    }

    pub fn join(&self, host: usize) {
        assert!(ip(&format!("link set {} master {}", self.name("c", host), self.name("b", 0))));
    }

    fn name(&self, sort: &str, host: usize) -> String {
        format!("farm{}{sort}{host}", self.number)
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        (0..self.hosts).for_each(|host| _ = ip(&format!("netns delete {}", self.name("n", host))));
        ip(&format!("link delete {}", self.name("b", 0)));
    }
}
