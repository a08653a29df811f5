//! Which handler answers a request.

use std::sync::Arc;

use canju_page::site;
use canju_report::{Depth, ProbeJson, Probed};
use canju_tables::Tablebase;
use canju_text::notation::{Notation, parse_game};
use hyper::body::Incoming;
use hyper::{Method, Request, StatusCode, header};
use tokio::sync::Semaphore;
use tokio::task;

use super::chessdb;
use super::for_page::ForPage;
use super::reply::{self, Refusal, Response};
use super::request::Parameters;

/// A route that asks the tables.
enum Query {
    Chessdb,
    Probe,
}

impl Query {
    fn at(path: &str) -> Option<Self> {
        match path {
            "/chessdb.php" => Some(Self::Chessdb),
            "/api/probe" => Some(Self::Probe),
            _ => None,
        }
    }
}

/// What `canju probe --json` prints.
fn probe(tablebase: &Tablebase, parameters: &Parameters) -> Result<Response, Refusal> {
    let game = parse_game(parameters.require("fen")?)?;
    let detail = parameters.detail("metric")?;
    let query =
        canju_tables::Query::new(&game).detail(detail).limit_if_any(parameters.plies("limit")?);
    let with_line = parameters.is_set("line");
    let probed =
        Probed::look_up(tablebase, &query, if with_line { Depth::Line } else { Depth::Delay })?;
    Ok(reply::json(&ProbeJson::of(&probed, with_line, Notation::Iccs)))
}

pub(super) struct Server {
    tablebase: Arc<Tablebase>,
    page: ForPage,
    /// Requests wait here, where they end with their connections, and not in the pool's queue.
    turns: Arc<Semaphore>,
}

impl Server {
    /// A server whose pool has this many threads.
    pub(super) fn new(tablebase: Tablebase, page: ForPage, threads: usize) -> Self {
        // A few jobs for each thread, so that none waits for the I/O thread to hand it the next.
        Self { tablebase: Arc::new(tablebase), page, turns: Arc::new(Semaphore::new(4 * threads)) }
    }
}

async fn answer(
    server: &Arc<Server>,
    query: Query,
    request: Request<Incoming>,
) -> Result<Response, Refusal> {
    let parameters = Parameters::read(request, false).await?;
    let turn = server.turns.clone().acquire_owned().await;
    let server = server.clone();
    let job = task::spawn_blocking(move || {
        let _turn = turn;
        let tablebase = &*server.tablebase;
        match query {
            Query::Chessdb => chessdb::answer(tablebase, &parameters),
            Query::Probe => probe(tablebase, &parameters),
        }
    });
    job.await.map_err(|_| Refusal::bug())?
}

pub(super) async fn respond(server: &Arc<Server>, request: Request<Incoming>) -> Response {
    if ![Method::GET, Method::HEAD, Method::POST].contains(request.method()) {
        let refusal = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "use GET or POST");
        return reply::with(refusal.into(), header::ALLOW, "GET, HEAD, POST");
    }
    let path = request.uri().path();
    if let Some((content_type, bytes)) = site::file(path) {
        return reply::file(&content_type, bytes);
    }
    if let Some(route) = path.strip_prefix("/page/").map(str::to_owned) {
        let response = server.page.respond(server.tablebase.clone(), route, request).await;
        return response.unwrap_or_else(Response::from);
    }
    let Some(query) = Query::at(path) else {
        let reason = "there is nothing here: try /, /api/probe or /chessdb.php";
        return Refusal::new(StatusCode::NOT_FOUND, reason).into();
    };
    let response = answer(server, query, request).await.unwrap_or_else(Response::from);
    // The answers are facts about the game, so any page may have them.
    reply::with(response, header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")
}
