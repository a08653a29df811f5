//! The routes under `/page/`, which change with the page and are no part of the API.

use std::sync::Arc;

use hyper::StatusCode;
use serde_json::json;

use super::builder::Builder;
use super::reply::{self, Refusal, Response};
use super::request::Parameters;
use super::trouble::log;
use crate::Tablebase;
use crate::page::Question;
use crate::xiangqi::notation::parse_material;

/// Whether a route's body is a file, and not a form.
pub(super) fn takes_a_file(route: &str) -> bool {
    matches!(route, "games" | "study" | "pgn")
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

pub(super) fn answer(
    tables: &Tablebase,
    builder: Option<&Arc<Builder>>,
    route: &str,
    parameters: &Parameters,
) -> Result<Response, Refusal> {
    // Another site's page must not set this machine to work.
    match (route, builder.filter(|_| parameters.is_from_own_page())) {
        ("most", builder) => {
            Ok(reply::json(&json!({"most": builder.map_or(0, |it| it.max_positions)})))
        }
        ("build", Some(builder)) => build(tables, builder, parameters),
        ("progress", Some(builder)) => Ok(reply::json(&builder.state())),
        ("cancel", Some(builder)) => {
            builder.cancel();
            Ok(reply::json(&builder.state()))
        }
        ("build" | "progress" | "cancel", None) => Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "tables are built only for the server's own page, and only with --generate",
        )),
        _ => {
            let question = Question {
                tables,
                parameters: parameters.all(),
                file: parameters.file(),
                may_name_paths: parameters.is_from_operator(),
                report: &log,
            };
            let answer = question.answer(route);
            Ok(reply::json(
                &answer.ok_or(Refusal::new(StatusCode::NOT_FOUND, "there is nothing here"))?,
            ))
        }
    }
}
