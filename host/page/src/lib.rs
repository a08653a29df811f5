//! The board page: its files in `site`, and the answers to all that it asks.
//!
//! The page knows no rules, so all that it shows comes from here: through `canju serve`, or through
//! `host/web` in the browser itself. The questions and the [`messages`] change with the page, and are no
//! part of the API.

mod endings;
mod exercise;
mod files;
mod look_ahead;
pub mod messages;
mod position;
mod question;
mod search;
#[cfg(feature = "site")]
pub mod site;
mod tables;

use canju_report::to_json;
pub use question::Question;

/// The answer at a route, or else its [`Problem`](messages::Problem), as JSON. It is `None` if there is no
/// such route.
pub fn answer(question: &Question<'_>, route: &str) -> Option<String> {
    fn text(answer: impl serde::Serialize) -> String {
        to_json(&answer)
    }
    let answer = match route {
        "position" => position::position(question).map(text),
        "diagram" => position::diagram(question).map(text),
        "tables" => tables::tables(question).map(text),
        "longest" => tables::longest(question).map(text),
        "endings" => Ok(text(endings::list())),
        "search" => Ok(text(endings::search(question))),
        "exercise" => exercise::exercise(question).map(text),
        "games" => files::games(question).map(text),
        "study" => files::study(question).map(text),
        "pgn" => files::pgn(question).map(text),
        _ => return None,
    };
    Some(answer.unwrap_or_else(|failure| text(question.problem(failure))))
}
