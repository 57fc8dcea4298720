//! Serves each client of a relay in a task of its own.

use std::io;
use std::sync::Arc;

use axum::serve::Listener;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

/// Until the handle is dropped, which also closes the connections.
pub fn accept<R: Send + Sync + 'static, F: Future<Output = io::Result<()>> + Send + 'static>(
    listener: std::net::TcpListener,
    relay: R,
    serve: fn(Arc<R>, TcpStream) -> F,
) -> io::Result<AbortOnDropHandle<()>> {
    listener.set_nonblocking(true)?;
    let (mut listener, relay) = (TcpListener::from_std(listener)?, Arc::new(relay));
    Ok(AbortOnDropHandle::new(tokio::spawn(async move {
        let mut clients = JoinSet::new();
        loop {
            let (client, _) = Listener::accept(&mut listener).await;
            while clients.try_join_next().is_some() {}
            client.set_nodelay(true).ok();
            clients.spawn(serve(relay.clone(), client));
        }
    })))
}
