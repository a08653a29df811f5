//! Responses. No header holds anything that a client sent.

use std::fmt::Display;

use canju_report::to_json;
use canju_tables::Material;
use canju_text::notation::ParseError;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::{StatusCode, header};
use serde::Serialize;

pub(super) type Response = hyper::Response<Full<Bytes>>;

/// The page loads only its own files, and the browser refuses to parse any string as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

fn response(content_type: &str, body: Bytes) -> Response {
    let response = Response::new(Full::new(body));
    let response = with(response, header::CONTENT_TYPE, content_type);
    let response = with(response, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    with(response, header::CACHE_CONTROL, "no-cache")
}

pub(super) fn with(mut reply: Response, name: header::HeaderName, value: &str) -> Response {
    reply.headers_mut().insert(name, value.parse().expect("the server's own headers are ASCII"));
    reply
}

/// One of the page's files.
pub(super) fn file(content_type: &str, bytes: &'static [u8]) -> Response {
    with(response(content_type, bytes.into()), header::CONTENT_SECURITY_POLICY, POLICY)
}

pub(super) fn text(text: String) -> Response {
    response("text/plain; charset=utf-8", text.into())
}

pub(super) fn json(object: &impl Serialize) -> Response {
    json_text(to_json(object))
}

pub(super) fn json_text(text: String) -> Response {
    response("application/json", text.into())
}

/// A status other than 200, with a JSON object whose `error` gives the reason.
#[derive(Serialize)]
pub(super) struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    error: String,
    /// The table that is not there.
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<String>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, reason: impl Display) -> Self {
        Self { status, error: reason.to_string(), missing: None }
    }

    pub(super) fn bad_request(reason: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, reason)
    }

    pub(super) fn bug() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server has a bug")
    }

    pub(super) fn missing(table: Material, reason: impl Display) -> Self {
        Self { missing: Some(table.to_string()), ..Self::new(StatusCode::NOT_FOUND, reason) }
    }
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Self {
        Self::bad_request(error)
    }
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Self {
        let mut response = json(&refusal);
        *response.status_mut() = refusal.status;
        response
    }
}
