//! Which handler answers a request.

use std::sync::Arc;

use hyper::body::Incoming;
use hyper::{Method, Request, StatusCode, header};
use tokio::sync::Semaphore;
use tokio::task;

use super::reply::{self, Refusal, Response};
use super::request::Parameters;
use super::{chessdb, view};
use crate::Tablebase;
use crate::xiangqi::limit::Limit;
use crate::xiangqi::notation::{Notation, parse_game};
use crate::xiangqi::report::{ProbeJson, Probed};

type Handler = fn(&Tablebase, &Parameters) -> Result<Response, Refusal>;

enum Route {
    File(&'static str, &'static str),
    Query(Handler),
}

fn route(path: &str) -> Option<Route> {
    const CSS: &str = "text/css; charset=utf-8";
    const SCRIPT: &str = "text/javascript; charset=utf-8";
    Some(match path {
        "/chessdb.php" => Route::Query(chessdb::answer),
        "/api/probe" => Route::Query(probe),
        "/page/position" => Route::Query(view::position),
        "/page/tables" => Route::Query(view::tables),
        "/page/longest" => Route::Query(view::longest),
        "/" => Route::File("text/html; charset=utf-8", include_str!("page/index.html")),
        "/icon.svg" => Route::File("image/svg+xml", include_str!("page/icon.svg")),
        "/layout.css" => Route::File(CSS, include_str!("page/layout.css")),
        "/board.css" => Route::File(CSS, include_str!("page/board.css")),
        "/app.js" => Route::File(SCRIPT, include_str!("page/app.js")),
        "/board.js" => Route::File(SCRIPT, include_str!("page/board.js")),
        "/dom.js" => Route::File(SCRIPT, include_str!("page/dom.js")),
        "/editor.js" => Route::File(SCRIPT, include_str!("page/editor.js")),
        "/fen.js" => Route::File(SCRIPT, include_str!("page/fen.js")),
        "/panel.js" => Route::File(SCRIPT, include_str!("page/panel.js")),
        "/text.js" => Route::File(SCRIPT, include_str!("page/text.js")),
        _ => return None,
    })
}

/// What `canju probe --json` prints.
fn probe(tablebase: &Tablebase, parameters: &Parameters) -> Result<Response, Refusal> {
    let game = parse_game(parameters.require("fen")?)?;
    let metric = parameters.metric("metric")?;
    let limit = parameters.plies("limit")?.map(|plies| Limit { plies, clock: game.clock() });
    let with_line = parameters.is_set("line");
    let probed = Probed::look_up(tablebase, game.position(), metric, limit, with_line)?;
    Ok(reply::json(&ProbeJson::of(&probed, with_line, Notation::Iccs)))
}

pub(super) struct Server {
    tablebase: Tablebase,
    /// Requests wait here, where they end with their connections, and not in the pool's queue.
    turns: Arc<Semaphore>,
}

impl Server {
    /// A server whose pool has this many threads.
    pub(super) fn new(tablebase: Tablebase, threads: usize) -> Self {
        // A few jobs for each thread, so that none waits for the I/O thread to hand it the next.
        Self { tablebase, turns: Arc::new(Semaphore::new(4 * threads)) }
    }
}

async fn query(
    server: &Arc<Server>,
    handler: Handler,
    request: Request<Incoming>,
) -> Result<Response, Refusal> {
    let parameters = Parameters::read(request).await?;
    let turn = server.turns.clone().acquire_owned().await;
    let server = server.clone();
    let job = task::spawn_blocking(move || {
        let _turn = turn;
        handler(&server.tablebase, &parameters)
    });
    job.await
        .map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the server has a bug"))?
}

pub(super) async fn respond(server: &Arc<Server>, request: Request<Incoming>) -> Response {
    if ![Method::GET, Method::HEAD, Method::POST].contains(request.method()) {
        let refusal = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "use GET or POST");
        return reply::with(refusal.into(), header::ALLOW, "GET, HEAD, POST");
    }
    match route(request.uri().path()) {
        None => {
            let reason = "there is nothing here: try /, /api/probe or /chessdb.php";
            Refusal::new(StatusCode::NOT_FOUND, reason).into()
        }
        Some(Route::File(content_type, text)) => reply::file(content_type, text),
        // The answers are facts about the game, so any page may have them.
        Some(Route::Query(handler)) => {
            let response = query(server, handler, request).await.unwrap_or_else(Response::from);
            reply::with(response, header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")
        }
    }
}
