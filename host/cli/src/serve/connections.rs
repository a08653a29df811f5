//! Accepting connections, and ending those that stall.
//!
//! Every connection has one deadline, which moves as it goes from waiting to receiving to being
//! answered. One sweep enforces them all. When the server is full, the connection that has gone
//! longest without moving on makes room, so that clients that stall cannot lock out the rest.

use std::cell::Cell;
use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{self, JoinHandle};
use tokio::time;

use super::request::{FromThisMachine, MAX_BYTES, RECEIVE_TIME};
use super::routes::{Server, respond};

/// Half the usual limit on open files, which leaves the rest to the tables.
const MAX_CONNECTIONS: usize = 512;
/// For answering a request, sending the reply, and waiting for the next request to begin.
const IDLE_TIME: Duration = Duration::from_secs(60);
const LINGER_TIME: Duration = Duration::from_secs(2);
const SWEEP_INTERVAL: Duration = Duration::from_millis(500);

struct Deadline {
    since: Cell<Instant>,
    allowed: Cell<Duration>,
    /// Whether the next byte to arrive begins a request.
    idle: Cell<bool>,
}

impl Deadline {
    fn allow(&self, time: Duration, idle: bool) {
        self.since.set(Instant::now());
        self.allowed.set(time);
        self.idle.set(idle);
    }

    fn has_passed(&self, now: Instant) -> bool {
        now > self.since.get() + self.allowed.get()
    }
}

/// A socket that starts the clock at the first byte of each request.
struct Timed<'a> {
    stream: Pin<&'a mut TcpStream>,
    deadline: &'a Deadline,
}

impl AsyncRead for Timed<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let poll = self.stream.as_mut().poll_read(cx, buffer);
        if poll.is_ready() && self.deadline.idle.get() {
            self.deadline.allow(RECEIVE_TIME, false);
        }
        poll
    }
}

impl AsyncWrite for Timed<'_> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.stream.as_mut().poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_shutdown(cx)
    }
}

async fn converse(mut stream: TcpStream, deadline: Rc<Deadline>, server: Arc<Server>) {
    let deadline = &*deadline;
    let server = &server;
    let is_local = stream.peer_addr().is_ok_and(|peer| peer.ip().to_canonical().is_loopback());
    let service = service_fn(|mut request: hyper::Request<_>| async move {
        if is_local {
            request.extensions_mut().insert(FromThisMachine);
        }
        deadline.allow(IDLE_TIME, false);
        let response = respond(server, request).await;
        deadline.allow(IDLE_TIME, true);
        Ok::<_, Infallible>(response)
    });
    // Errors here are the client's, and hyper has already told it whatever can be told.
    let _ = stream.set_nodelay(true);
    let socket = TokioIo::new(Timed { stream: Pin::new(&mut stream), deadline });
    let mut http = http1::Builder::new();
    let _ = http.half_close(true).max_buf_size(MAX_BYTES).serve_connection(socket, service).await;

    // Closing with input unread resets the connection, which can destroy a refusal on its way.
    deadline.allow(LINGER_TIME, false);
    let _ = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await;
}

struct Connection {
    task: JoinHandle<()>,
    deadline: Rc<Deadline>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.task.abort();
    }
}

fn make_room(open: &mut Vec<Connection>) {
    if let Some(stalest) = (0..open.len()).min_by_key(|&i| open[i].deadline.since.get()) {
        open.swap_remove(stalest);
    }
}

/// Serves for ever. It must run inside a `LocalSet`.
pub(super) async fn accept(listener: TcpListener, server: Arc<Server>) -> Infallible {
    let mut open = Vec::<Connection>::new();
    loop {
        let accepted = time::timeout(SWEEP_INTERVAL, listener.accept()).await;
        let now = Instant::now();
        open.retain(|other| !other.task.is_finished() && !other.deadline.has_passed(now));
        match accepted {
            Ok(Ok((stream, _))) => {
                if open.len() >= MAX_CONNECTIONS {
                    make_room(&mut open);
                }
                let deadline = Rc::new(Deadline {
                    since: now.into(),
                    allowed: RECEIVE_TIME.into(),
                    idle: false.into(),
                });
                let task = task::spawn_local(converse(stream, deadline.clone(), server.clone()));
                open.push(Connection { task, deadline });
                task::yield_now().await;
            }
            Ok(Err(error)) if gave_up(&error) => {}
            // The system is out of file descriptors or of memory.
            Ok(Err(_)) => {
                make_room(&mut open);
                time::sleep(Duration::from_millis(1)).await;
            }
            Err(_nobody_came) => {}
        }
    }
}

fn gave_up(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::ConnectionAborted | io::ErrorKind::ConnectionReset)
}
