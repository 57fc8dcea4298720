use std::sync::atomic::Ordering;

use eventsource_stream::Eventsource;
use futures::{Stream, StreamExt, TryFutureExt, TryStreamExt, stream};
use reqwest::Response;
use serde_json::{Value, json};

use super::Endpoint;
use crate::prompt::{Piece, Prompt};
use crate::{ModelError, failed};

impl Endpoint {
    pub(crate) fn chat(
        self,
        prompt: Prompt,
    ) -> impl Stream<Item = Result<Piece, ModelError>> + Send + use<> {
        async move {
            let user = match prompt.picture {
                None => json!(prompt.user),
                Some(jpeg) => json!([
                    {"type": "image_url", "image_url": {"url": format!("data:image/jpeg;base64,{}", String::from(jpeg))}},
                    {"type": "text", "text": prompt.user},
                ]),
            };
            let mut request = json!({
                "model": self.model,
                "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": user}],
                "stream": true,
            });
            if let Some(schema) = prompt.schema {
                request["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": schema}});
            }
            let response = self.post_without_thinking(&request, prompt.max_tokens).await?;
            let events = response.bytes_stream().eventsource().map_ok(|event| event.data);
            Ok(pieces(events.map_err(|_| ModelError::Unavailable("the stream broke off".into()))))
        }
        .try_flatten_stream()
    }

    /// A model that thinks spends all of a short reply on it. Each server has its own switch, and a
    /// strict one refuses the others', so fewer are sent until it takes the request.
    async fn post_without_thinking(
        &self,
        request: &Value,
        tokens: usize,
    ) -> Result<Response, ModelError> {
        let (effort, template) = (
            ("reasoning_effort", json!("none")),
            ("chat_template_kwargs", json!({"enable_thinking": false})),
        );
        let switches: [&[_]; 4] = [&[&effort, &template], &[&template], &[&effort], &[]];
        let mut at = self.switches.load(Ordering::Relaxed);
        loop {
            let mut request = request.clone();
            switches[at].iter().for_each(|(name, value)| request[name] = value.clone());
            match self.post_chat(request, tokens).await {
                Err(ModelError::Failed(cause))
                    if cause.starts_with('4') && at + 1 < switches.len() =>
                {
                    at += 1
                }
                result => return result.inspect(|_| self.switches.store(at, Ordering::Relaxed)),
            }
        }
    }

    async fn post_chat(&self, mut request: Value, tokens: usize) -> Result<Response, ModelError> {
        let mut usual = request.clone();
        (usual["max_tokens"], usual["temperature"]) = (tokens.into(), 0.into());
        match self.post("chat/completions", &usual).await {
            // Some reasoning models refuse both fields, and spend much of the budget before they write.
            Err(ModelError::Failed(cause))
                if cause.contains("max_tokens") || cause.contains("temperature") =>
            {
                request["max_completion_tokens"] = (tokens * 8).into();
                self.post("chat/completions", &request).await
            }
            result => result,
        }
    }
}

/// A stream counts as whole only if it gives a reason for its end.
fn pieces(
    events: impl Stream<Item = Result<String, ModelError>> + Send + 'static,
) -> impl Stream<Item = Result<Piece, ModelError>> + Send {
    let chunks = stream::try_unfold(Some(events.boxed()), async |events| {
        let Some(mut events) = events else { return Ok(None) };
        let data = events.try_next().await?.filter(|data| data != "[DONE]");
        let data = data.ok_or_else(|| {
            ModelError::Unavailable("the stream ended before the answer did".into())
        })?;
        let chunk: Value =
            serde_json::from_str(&data).map_err(|_| failed("it sent a chunk that is not JSON"))?;
        if !chunk["error"].is_null() {
            return Err(failed(&chunk["error"]));
        }
        let choice = &chunk["choices"][0];
        let finish = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty());
        let text = choice["delta"]["content"].as_str().map(|text| Piece::Text(text.to_owned()));
        let truncated = finish
            .filter(|reason| ["length", "content_filter"].contains(reason))
            .map(|_| Piece::Truncated);
        let pieces = stream::iter(text.into_iter().chain(truncated).map(Ok));
        Ok(Some((pieces, finish.is_none().then_some(events))))
    });
    chunks.try_flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn read(events: &[&str]) -> Result<Vec<Piece>, ModelError> {
        let events: Vec<_> = events.iter().map(|data| Ok(data.to_string())).collect();
        pieces(stream::iter(events)).try_collect().await
    }

    const HELLO: &str = r#"{"choices":[{"delta":{"content":"Hello"},"finish_reason":null}]}"#;

    #[tokio::test]
    async fn reads_past_chunks_with_no_choice_and_reports_truncation() {
        let events = [
            r#"{"choices":[]}"#,
            HELLO,
            r#"{"choices":[{"delta":{},"finish_reason":"length"}]}"#,
            "[DONE]",
        ];
        assert_eq!(read(&events).await.unwrap(), [Piece::Text("Hello".into()), Piece::Truncated]);
    }

    #[tokio::test]
    async fn an_error_or_an_early_end_is_a_failure() {
        assert!(read(&[HELLO]).await.is_err());
        assert!(read(&[HELLO, "[DONE]"]).await.is_err());
        let error = read(&[HELLO, r#"{"error":{"message":"overloaded"}}"#]).await.unwrap_err();
        assert!(error.to_string().contains("overloaded"));
    }
}
