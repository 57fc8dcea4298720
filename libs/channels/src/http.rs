//! One client for every address that a user gives.

use std::net::SocketAddr;
use std::sync::LazyLock;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, StatusCode};
use smartfarm_schemas::recipients::is_link_local;

use crate::{PATIENCE, Undelivered};

const MOST_REPLY_BYTES: usize = 1 << 20;

/// It follows no redirect, which would carry a secret to an address that nobody chose.
pub static CLIENT: LazyLock<Client> = LazyLock::new(|| {
    let client =
        Client::builder().timeout(PATIENCE).redirect(Policy::none()).dns_resolver(Resolver);
    client.user_agent("smartfarm").build().expect("the settings are valid")
});

struct Resolver;

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let usable = Vec::<SocketAddr>::from_iter(found.filter(|own| !is_link_local(own.ip())));
            Ok(Box::new(usable.into_iter()) as Addrs)
        })
    }
}

fn unreachable(error: reqwest::Error) -> Undelivered {
    Undelivered::for_now(match format!("{:?}", error.without_url()) {
        told if told.contains("TimedOut") => "the server did not answer in time",
        told if told.contains("Certificate") => "the server's certificate is not trusted",
        told if told.contains("dns error") => "the server's name is not found",
        _ => "the server cannot be reached",
    })
}

/// The status and the start of the body.
pub async fn exchange(request: RequestBuilder) -> Result<(StatusCode, Vec<u8>), Undelivered> {
    let (mut response, mut body) = (request.send().await.map_err(unreachable)?, Vec::new());
    while body.len() < MOST_REPLY_BYTES
        && let Some(chunk) = response.chunk().await.map_err(unreachable)?
    {
        body.extend(chunk);
    }
    Ok((response.status(), body))
}

pub fn refusal(status: StatusCode) -> Undelivered {
    let passes = status.is_server_error()
        || [StatusCode::REQUEST_TIMEOUT, StatusCode::TOO_MANY_REQUESTS].contains(&status);
    Undelivered { cause: format!("the server answered {status}"), is_lasting: !passes }
}

pub async fn fetch(request: RequestBuilder) -> Result<Vec<u8>, Undelivered> {
    match exchange(request).await? {
        (status, body) if status.is_success() => Ok(body),
        (status, _) => Err(refusal(status)),
    }
}
