//! A request's parameters, from its URL and its body.

use std::collections::HashMap;
use std::time::Duration;

use canju_tables::{Detail, Metric};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{Request, StatusCode};

use super::reply::Refusal;

/// The most that a request's head may take, and its body too.
pub(super) const MAX_BYTES: usize = 64 << 10;
/// The most of a file of games that the page may send.
const MAX_FILE_BYTES: usize = 16 << 20;
/// The time in which a request's head must arrive, and then its body.
pub(super) const RECEIVE_TIME: Duration = Duration::from_secs(10);

pub(super) struct Parameters {
    values: HashMap<String, String>,
    file: Bytes,
    is_from_operator: bool,
}

/// Marks a request that came over the loopback interface.
#[derive(Clone, Copy)]
pub(super) struct FromThisMachine;

/// Whether a request is from the server's own page, in a browser on its own machine. A page of
/// another site, or one behind a proxy, fails on its `Host` or on what the browser says of its site.
fn is_from_operator(head: &Parts) -> bool {
    let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
    let authority = header("host").and_then(|host| host.parse::<Authority>().ok());
    let is_local = |host: &Authority| matches!(host.host(), "localhost" | "127.0.0.1" | "[::1]");
    head.extensions.get::<FromThisMachine>().is_some()
        && authority.is_some_and(|authority| is_local(&authority))
        && header("sec-fetch-site") == Some("same-origin")
}

impl Parameters {
    /// Reads the query string, and then the body: as a form, or else as a file.
    pub(super) async fn read(
        request: Request<Incoming>,
        takes_a_file: bool,
    ) -> Result<Self, Refusal> {
        let (head, body) = request.into_parts();
        let (most, reason) = match takes_a_file {
            true => {
                (MAX_FILE_BYTES, "the file is over 16 MiB: split it up, or use `canju annotate`")
            }
            false => (MAX_BYTES, "the body is over 64 KiB"),
        };
        let too_large = || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, reason);
        if body.size_hint().lower() > most as u64 {
            return Err(too_large());
        }
        let body = tokio::time::timeout(RECEIVE_TIME, Limited::new(body, most).collect())
            .await
            .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly"))?
            .map_err(|error| match error.is::<LengthLimitError>() {
                true => too_large(),
                false => Refusal::bad_request("the body is cut short or badly framed"),
            })?
            .to_bytes();
        let query = form_urlencoded::parse(head.uri.query().unwrap_or("").as_bytes());
        let (form, file) = if takes_a_file { (Bytes::new(), body) } else { (body, Bytes::new()) };
        let values = query.into_owned().chain(form_urlencoded::parse(&form).into_owned()).collect();
        Ok(Self { values, file, is_from_operator: is_from_operator(&head) })
    }

    pub(super) fn all(&self) -> &HashMap<String, String> {
        &self.values
    }

    pub(super) fn file(&self) -> &[u8] {
        &self.file
    }

    /// Whether the reply may name this machine's paths.
    pub(super) fn is_from_operator(&self) -> bool {
        self.is_from_operator
    }

    /// The last value given for a name, as in PHP. An empty value counts as none.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn require(&self, name: &str) -> Result<&str, Refusal> {
        self.get(name).ok_or_else(|| Refusal::bad_request(format!("no {name} was given")))
    }

    pub(super) fn is_set(&self, name: &str) -> bool {
        let is_yes = |value: &str| {
            ["1", "true", "yes", "on"].iter().any(|yes| value.eq_ignore_ascii_case(yes))
        };
        self.get(name).is_some_and(is_yes)
    }

    pub(super) fn plies(&self, name: &str) -> Result<Option<u32>, Refusal> {
        let refusal = || Refusal::bad_request(format!("{name} must be a number of plies"));
        let read = |text: &str| text.parse().map_err(|_| refusal());
        self.get(name).map(read).transpose()
    }

    /// The metric of a table to build.
    pub(super) fn metric(&self, name: &str) -> Result<Metric, Refusal> {
        match self.detail(name)? {
            Detail::Distances(metric) => Ok(metric),
            Detail::Most => Ok(Metric::Dtm),
            _ => Err(Refusal::bad_request(format!("{name} must be dtm or dtc"))),
        }
    }

    pub(super) fn detail(&self, name: &str) -> Result<Detail, Refusal> {
        match self.get(name).map(str::to_ascii_lowercase).as_deref() {
            None => Ok(Detail::Most),
            Some("dtm") => Ok(Metric::Dtm.into()),
            Some("dtc") => Ok(Metric::Dtc.into()),
            Some("wdl") => Ok(Detail::Results),
            Some(_) => Err(Refusal::bad_request(format!(
                "{name} must be dtm or dtc, or wdl for results alone"
            ))),
        }
    }
}
