//! `backup` and `restore`. They cover all farms, so they go to NATS and not through a farm's door.

use std::fs::File;

use anyhow::{Context, ensure};
use serde_json::json;
use smartfarm_client::args::given;
use smartfarm_client::drafts::Draft;
use smartfarm_client::terminal::{print, spinner};
use smartfarm_state::FarmState;
use smartfarm_state::transfer::Backup;

use crate::args::{BackupArgs, Profile};
use crate::setup::{Cache, embedders};
use crate::up::{BareBus, DataFolder, running_state};

pub async fn back_up(args: BackupArgs) -> anyhow::Result<()> {
    let (draft, root) = (Draft::of(&args.file)?, DataFolder::root(args.data_dir.as_deref())?);
    let (mut profile, mut _stopped) = (None, None);
    let state = if let Some(url) = given(&args.nats_url) {
        FarmState::connect(url).await?
    } else {
        profile = DataFolder::profile_in(&root)?;
        ensure!(profile.is_some(), "{} is no data folder: give --data-dir", root.display());
        match DataFolder::try_lock(&root)? {
            Some(folder) => {
                _stopped.insert(BareBus::start(&Cache::new(&args.cache)?, folder).await?).state()
            }
            None => running_state(&root).await?,
        }
    };
    let profile = profile.or(embedders::stored(&state).await?.1);
    let progress = spinner("backing up");
    smartfarm_state::transfer::back_up(&state.bus, json!(profile), draft.file()).await?;
    let bytes = draft.keep()?;
    drop(progress);
    print(format_args!("{}: {bytes} bytes", args.file.display()))
}

pub async fn restore(args: BackupArgs) -> anyhow::Result<()> {
    let open = || anyhow::Ok(Backup::open(File::open(&args.file)?)?);
    let backup = open().with_context(|| args.file.display().to_string())?;
    let mut own = None;
    let state = match given(&args.nats_url) {
        Some(url) => FarmState::connect(url).await?,
        None => {
            let folder = DataFolder::lock(args.data_dir.as_deref()).await?;
            own.insert(BareBus::for_restore(&Cache::new(&args.cache)?, folder).await?).state()
        }
    };
    ensure!(
        state.farms().await?.is_empty() && state.tokens.all().await?.is_empty(),
        "this system holds farms or tokens, which a restore would overwrite: restore into a new data folder or server"
    );
    let (profile, progress) = (backup.profile().clone(), spinner("restoring"));
    backup.restore(&state.bus).await.context(match own {
        Some(_) => "the restore failed: delete the new data folder before you try again",
        None => "the restore failed: empty the servers, and try again while they run without `sync_interval: always`",
    })?;
    if let Some(BareBus { folder, .. }) = &own {
        std::fs::remove_dir_all(folder.path("views")).ok();
        let profile: Option<Profile> = serde_json::from_value(profile)?;
        profile.map(|profile| folder.remember_profile(profile)).transpose()?;
    }
    let farms = state.farms().await?.len();
    own.map(BareBus::close).transpose()?;
    drop(progress);
    print(format_args!("restored: farms {farms}"))
}
