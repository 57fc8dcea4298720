//! A data folder's bus, for the commands that run no stage.

use std::fs;
use std::path::Path;

use anyhow::Context;
use smartfarm_state::FarmState;

use super::accounts::OWN_USER;
use super::folder::{DataFolder, ENDPOINTS, Endpoints};
use super::listeners::Listeners;
use super::nats::{Nats, PASSWORD_FILE, TLS_FILE};
use crate::setup::Cache;
use crate::tls::{Encryption, Tls};

/// Its NATS server alone, on a free port.
pub struct BareBus {
    nats: Nats,
    /// With the password.
    pub url: String,
    pub folder: DataFolder,
}

impl BareBus {
    pub async fn start(cache: &Cache, folder: DataFolder) -> anyhow::Result<Self> {
        Self::listening(cache, folder, Listeners::private(true)?).await
    }

    /// What it takes is safely on the disk only after `close`.
    pub async fn for_restore(cache: &Cache, folder: DataFolder) -> anyhow::Result<Self> {
        Self::listening(cache, folder, Listeners::private(false)?).await
    }

    pub fn close(self) -> anyhow::Result<()> {
        drop(self.nats);
        Ok(rustix::fs::syncfs(fs::File::open(self.folder.path(""))?)?)
    }

    async fn listening(
        cache: &Cache,
        folder: DataFolder,
        listeners: Listeners,
    ) -> anyhow::Result<Self> {
        let mut endpoints = Endpoints::default();
        let mut nats =
            Nats::start(cache, &folder, listeners, &Encryption::default(), &mut endpoints).await?;
        // A restore brings tokens, which would have the server restarted under it.
        nats.following.take();
        Ok(Self { nats, url: signed_in(&folder.path(""), &endpoints)?, folder })
    }

    pub fn state(&self) -> FarmState {
        self.nats.state.clone()
    }
}

/// That of the `smartfarm up` which has the folder now.
pub async fn running_state(root: &Path) -> anyhow::Result<FarmState> {
    let announced = fs::read(root.join(ENDPOINTS)).context("the system is starting or stopping")?;
    let endpoints: Endpoints = serde_json::from_slice(&announced)?;
    let pem = endpoints.nats.starts_with("tls:").then(|| root.join(TLS_FILE));
    let tls = pem.map(|pem| Tls::load(&pem, &pem)).transpose()?;
    Ok(FarmState::connect_with(&signed_in(root, &endpoints)?, tls.map(|tls| tls.own_client))
        .await?)
}

fn signed_in(root: &Path, endpoints: &Endpoints) -> anyhow::Result<String> {
    let password = fs::read_to_string(root.join(PASSWORD_FILE))
        .context("this data folder has no NATS server of its own: give --nats-url")?;
    Ok(endpoints.nats.replacen("://", &format!("://{OWN_USER}:{}@", password.trim()), 1))
}
