//! The HTTP server: chessdb's API, the JSON route and the board page.
//!
//! One thread does all the I/O. Whatever reads the tables runs on a pool with a thread for each
//! core, so a slow probe never holds up a socket. The page's questions have other threads. No
//! request takes a path, and only the [`Builder`] writes.

mod builder;
mod chessdb;
mod chessdb_reply;
mod connections;
mod door;
mod for_page;
mod lane;
mod reply;
mod request;
mod routes;
mod trouble;

use std::convert::Infallible;
use std::num::NonZero;
use std::sync::Arc;
use std::{io, net, thread};

use canju_tables::Tablebase;
use for_page::ForPage;
use routes::Server;
use tokio::{runtime, task};

pub(crate) use builder::Builder;
pub(crate) use door::Door;

/// Serves until the process ends.
pub(crate) fn run(
    listener: net::TcpListener,
    tablebase: Tablebase,
    door: Door,
    builder: Option<Builder>,
) -> io::Result<Infallible> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let server = Arc::new(Server::new(tablebase, ForPage::new(door, builder, cores)?, cores));
    let runtime =
        runtime::Builder::new_current_thread().enable_all().max_blocking_threads(cores).build()?;
    listener.set_nonblocking(true)?;
    task::LocalSet::new().block_on(&runtime, async {
        Ok(connections::accept(tokio::net::TcpListener::from_std(listener)?, server).await)
    })
}
