//! Who may use the routes under `/page/`: the server's own page, under a name that is its own.
//!
//! Another site's page can make a browser send a request here, but not with the page's header, which
//! needs a leave that the server never gives. It can have that header sent only by pointing its own
//! name at this machine, and then the request carries that name.

use std::net::IpAddr;

use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode, Uri};

use super::reply::Refusal;

/// The header that the page sends with each question.
const PAGE_HEADER: &str = "x-canju-page";

/// The names that the operator has given the server, beside its addresses and `localhost`.
pub(crate) struct Door(pub Vec<String>);

impl Door {
    fn is_named(&self, host: &str) -> bool {
        self.0.iter().any(|name| name.eq_ignore_ascii_case(host))
    }

    /// No other site can take an address for its name, nor `localhost`.
    fn is_own(&self, host: &str) -> bool {
        let is_address = host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        is_address || host.eq_ignore_ascii_case("localhost") || self.is_named(host)
    }

    /// Refuses a request unless its headers show it to be from the server's own page.
    pub(super) fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let refusal = |reason| Refusal::new(StatusCode::FORBIDDEN, reason);
        let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header("host").and_then(|host| host.parse::<Authority>().ok());
        let Some(host) = host.filter(|host| self.is_own(host.host())) else {
            return Err(refusal(
                "this name is not the server's own: give it to `canju serve --name`",
            ));
        };
        // A proxy may have put the server's address in place of the name that the browser used.
        let is_own_origin = |origin: &str| {
            let site = origin.parse::<Uri>().ok().and_then(|uri| uri.into_parts().authority);
            site.is_some_and(|site| site == host || self.is_named(site.host()))
        };
        let is_own_page = headers.contains_key(PAGE_HEADER)
            && header("origin").is_none_or(is_own_origin)
            && header("sec-fetch-site").is_none_or(|site| site == "same-origin");
        let reason = "only the server's own page may ask this; behind a proxy, give the page's \
                      name to `canju serve --name`";
        if is_own_page { Ok(()) } else { Err(refusal(reason)) }
    }
}
