//! The routes under `/page/`, which change with the page and are no part of the API.

use std::io;
use std::sync::Arc;

use canju_page::Question;
use canju_tables::Tablebase;
use canju_text::notation::parse_material;
use hyper::body::Incoming;
use hyper::{Request, StatusCode};
use serde_json::json;
use tokio::sync::Semaphore;

use super::builder::Builder;
use super::door::Door;
use super::lane::Lane;
use super::reply::{self, Refusal, Response};
use super::request::Parameters;
use super::trouble::log;

/// The long questions that are taken in at a time. Each may bring a file.
const LONG_QUESTIONS: usize = 4;

/// Whether a route's body is a file, and not a form.
fn takes_a_file(route: &str) -> bool {
    matches!(route, "games" | "study" | "pgn")
}

/// What answers the page. It has threads of its own, so that no probe waits for it.
pub(super) struct ForPage {
    door: Door,
    builder: Option<Arc<Builder>>,
    quick: Lane,
    /// For work on a whole file or table. It does one job at a time, and leaves a core free.
    long: Lane,
}

impl ForPage {
    pub fn new(door: Door, builder: Option<Builder>, cores: usize) -> io::Result<Self> {
        Ok(Self {
            door,
            builder: builder.map(Arc::new),
            quick: Lane::new(cores, cores, Semaphore::MAX_PERMITS)?,
            long: Lane::new((cores - 1).max(1), 1, LONG_QUESTIONS)?,
        })
    }

    pub async fn respond(
        &self,
        tables: Arc<Tablebase>,
        route: String,
        request: Request<Incoming>,
    ) -> Result<Response, Refusal> {
        self.door.admit(request.headers())?;
        let is_long = takes_a_file(&route) || route == "exercise";
        let place = if is_long { &self.long } else { &self.quick }.enter()?;
        let parameters = Parameters::read(request, takes_a_file(&route)).await?;
        let builder = self.builder.clone();
        place.run(move || answer(&tables, builder.as_ref(), &route, &parameters)).await
    }
}

fn build(
    tables: &Tablebase,
    builder: &Arc<Builder>,
    parameters: &Parameters,
) -> Result<Response, Refusal> {
    let material = parse_material(parameters.require("material")?)?;
    Ok(match builder.start(tables, material, parameters.metric("metric")?) {
        Ok(()) => reply::json(&builder.state()),
        Err(phrase) => reply::json(&json!({"error": phrase, "phrase": phrase})),
    })
}

fn answer(
    tables: &Tablebase,
    builder: Option<&Arc<Builder>>,
    route: &str,
    parameters: &Parameters,
) -> Result<Response, Refusal> {
    match (route, builder) {
        ("most", builder) => {
            Ok(reply::json(&json!({"most": builder.map_or(0, |it| it.max_positions)})))
        }
        ("build", Some(builder)) => build(tables, builder, parameters),
        ("progress", Some(builder)) => Ok(reply::json(&builder.state())),
        ("cancel", Some(builder)) => {
            builder.cancel();
            Ok(reply::json(&builder.state()))
        }
        ("build" | "progress" | "cancel", None) => {
            Err(Refusal::new(StatusCode::FORBIDDEN, "tables are built only with --generate"))
        }
        _ => {
            let question = Question {
                tables,
                parameters: parameters.all(),
                file: parameters.file(),
                may_name_paths: parameters.is_from_operator(),
                report: &log,
            };
            let answer = question.answer(route);
            Ok(reply::json_text(
                answer.ok_or(Refusal::new(StatusCode::NOT_FOUND, "there is nothing here"))?,
            ))
        }
    }
}
