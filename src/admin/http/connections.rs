//! Accepts connections up to a limit, and closes those that stall.

use std::io;
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{Sleep, sleep, timeout};

use super::incidents::Incident;
use super::{HttpState, routes};

/// How long a client may be idle, take over a request's head, or leave a response unread.
const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_HEAD_BYTES: usize = 64 << 10;
/// Past the limit on connections, this many at a time get a 503 answer. The rest are just closed.
const MAX_BEING_REFUSED: usize = 64;
const LINGER: Duration = Duration::from_secs(1);

pub(super) async fn accept(
    listener: TcpListener,
    shared: &Arc<HttpState>,
    stopping: &watch::Receiver<bool>,
) {
    let (router, refusals) = (routes::router(shared), Arc::new(Semaphore::new(MAX_BEING_REFUSED)));
    loop {
        let (socket, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            // Most likely the process has run out of file descriptors.
            Err(error) => {
                let text = format!("An HTTP connection could not be accepted: {error}");
                shared.incidents.note(Incident::TooManyConnections, text);
                sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        if let Ok(place) = shared.connections.clone().try_acquire_owned() {
            let served = serve(socket, peer, router.clone(), shared.clone(), stopping.clone());
            tokio::spawn(async move { (served.await, place) });
            continue;
        }
        let limit = shared.options.max_connections;
        shared.incidents.note(
            Incident::TooManyConnections,
            format_args!("Refused the HTTP client {peer}: {limit} are connected. --maxclients raises that limit."),
        );
        if let Ok(place) = refusals.clone().try_acquire_owned() {
            tokio::spawn(async move { (refuse(socket, limit).await, place) });
        }
    }
}

async fn serve(
    socket: TcpStream,
    peer: SocketAddr,
    router: Router,
    shared: Arc<HttpState>,
    mut stopping: watch::Receiver<bool>,
) {
    socket.set_nodelay(true).ok();
    let mut client = Client { socket, is_asking: false, unread: None, has_stalled: false };
    let result = {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(TIMEOUT)
                .max_buf_size(MAX_HEAD_BYTES)
                .serve_connection(TokioIo::new(&mut client), TowerToHyperService::new(router))
        );
        tokio::select! {
            result = &mut connection => result,
            _ = stopping.changed() => {
                connection.as_mut().graceful_shutdown();
                return drop(connection.await);
            }
        }
    };
    let timed_out = result.is_err_and(|error| error.is_timeout());
    if client.has_stalled || timed_out && client.is_asking {
        let text = format!("The HTTP client {peer} stalled for {TIMEOUT:?}, and was disconnected");
        shared.incidents.note(Incident::Stalled, text);
    } else if !timed_out {
        linger(&client.socket).await;
    }
}

async fn refuse(socket: TcpStream, limit: usize) {
    let body = format!(r#"{{"error":"more connections than the limit of {limit}"}}"#);
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\nretry-after: 1\r\n\
         connection: close\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    if socket.writable().await.is_ok() && socket.try_write(response.as_bytes()).is_ok() {
        linger(&socket).await;
    }
}

/// Reads and discards what the client still sends. Closing with data unread would reset the
/// connection, and the client would never see the response.
async fn linger(socket: &TcpStream) {
    let drain = async {
        let mut unwanted = vec![0; 16 << 10];
        while socket.readable().await.is_ok() {
            match socket.try_read(&mut unwanted) {
                Ok(1..) => tokio::task::yield_now().await,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                _ => break,
            }
        }
    };
    timeout(LINGER, drain).await.ok();
}

/// A socket that gives up on a write that makes no progress.
struct Client {
    socket: TcpStream,
    /// It has sent something since it was last answered.
    is_asking: bool,
    /// Runs while a write is blocked because the client does not read.
    unread: Option<Pin<Box<Sleep>>>,
    has_stalled: bool,
}

impl AsyncRead for Client {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let result = Pin::new(&mut self.socket).poll_read(task, buffer);
        self.is_asking |= buffer.filled().len() > before;
        result
    }
}

impl AsyncWrite for Client {
    fn poll_write(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if let Poll::Ready(result) = Pin::new(&mut self.socket).poll_write(task, bytes) {
            self.is_asking = false;
            self.unread = None;
            return Poll::Ready(result);
        }
        let timer = self.unread.get_or_insert_with(|| Box::pin(sleep(TIMEOUT)));
        ready!(timer.as_mut().poll(task));
        self.has_stalled = true;
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(task)
    }
}
