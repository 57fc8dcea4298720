//! `POST /audio/transcriptions`.

use std::time::Duration;

use reqwest::multipart::{Form, Part};
use serde::Deserialize;

use super::{Endpoint, unavailable};
use crate::{ModelError, failed};

const TIMEOUT: Duration = Duration::from_secs(60);

impl Endpoint {
    /// `extension` is that of the clip's format, which servers go by.
    pub(crate) async fn transcribe(
        &self,
        clip: &[u8],
        extension: &str,
    ) -> Result<String, ModelError> {
        #[derive(Deserialize)]
        struct Reply {
            text: String,
        }

        let file = Part::bytes(clip.to_vec()).file_name(format!("clip.{extension}"));
        let form = Form::new().text("model", self.model.clone()).part("file", file);
        let url = format!("{}/audio/transcriptions", self.base_url);
        let mut request = self.client.post(url).timeout(TIMEOUT).multipart(form);
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key);
        }
        let response = request.send().await.map_err(unavailable)?;
        if !response.status().is_success() {
            return Err(failed(format!("the server answered {}", response.status())));
        }
        Ok(response.json::<Reply>().await.map_err(unavailable)?.text.trim().to_owned())
    }
}
