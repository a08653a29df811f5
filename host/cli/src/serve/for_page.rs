//! The routes under `/page/`, which change with the page and are no part of the API.

use std::io;
use std::sync::Arc;

use canju_page::{Question, messages};
use canju_tables::Tablebase;
use canju_text::notation::parse_material;
use hyper::body::Incoming;
use hyper::{Request, StatusCode};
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

/// What the server builds, and how its latest job stands.
fn state(builder: Option<&Arc<Builder>>) -> Response {
    let most = builder.map_or(0, |it| it.max_positions);
    reply::json(&messages::Builder { most, job: builder.and_then(|it| it.job()) })
}

fn answer(
    tables: &Tablebase,
    builder: Option<&Arc<Builder>>,
    route: &str,
    parameters: &Parameters,
) -> Result<Response, Refusal> {
    match (route, builder) {
        ("builder", _) => Ok(state(builder)),
        ("build", Some(own)) => {
            let material = parse_material(parameters.require("material")?)?;
            let started = own.start(tables, material, parameters.metric("metric")?);
            Ok(started.map_or_else(|problem| reply::json(&problem), |()| state(builder)))
        }
        ("cancel", Some(own)) => {
            own.cancel();
            Ok(state(builder))
        }
        ("build" | "cancel", None) => {
            Err(Refusal::new(StatusCode::FORBIDDEN, "tables are built only with --generate"))
        }
        _ => {
            let question = Question {
                tables,
                parameters: parameters.all(),
                file: parameters.file(),
                may_name_paths: parameters.is_from_operator(),
                is_far: &|_| false,
                report: &log,
            };
            let answer = canju_page::answer(&question, route).map(reply::json_text);
            answer.ok_or(Refusal::new(StatusCode::NOT_FOUND, "there is nothing here"))
        }
    }
}
