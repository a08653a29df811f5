//! What the board page asks. The page knows no rules, so all that it shows comes from here: through
//! `canju serve`, or through `host/web` in the browser itself.
//!
//! The questions change with the page, and are no part of the API. `site/types.d.ts` gives the shape
//! of each answer.

mod files;
mod learn;
mod moves;
mod position;
mod tables;

use std::collections::HashMap;

use canju_tables::store::Content;
use canju_tables::{Detail, Error, Material, Metric, Tablebase};
use canju_text::notation::{ParseError, parse_material};
use serde_json::{Value, json};

pub use tables::tables_in;

/// One question.
pub struct Question<'a> {
    /// The tables that answer it.
    pub tables: &'a Tablebase,
    /// Its parameters by name.
    pub parameters: &'a HashMap<String, String>,
    /// The file that it is about, if any.
    pub file: &'a [u8],
    /// Whether the answer may name this machine's paths.
    pub may_name_paths: bool,
    /// Hears of each error that the owner of the tables has to mend.
    pub report: &'a dyn Fn(&Error),
}

/// Why a question has no answer.
enum Failure {
    /// The question is at fault. This is the reply, with its `error`.
    Refused(Value),
    /// The tables are.
    Tables(Error),
}

impl Failure {
    fn refused(reason: impl ToString) -> Self {
        Self::Refused(json!({"error": reason.to_string()}))
    }

    /// A refusal that the page has words of its own for.
    fn phrase(phrase: &str) -> Self {
        Self::Refused(json!({"error": phrase, "phrase": phrase}))
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        Self::refused(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Tables(error)
    }
}

impl Question<'_> {
    fn text(&self, name: &str) -> Result<&str, Failure> {
        let text = self.parameters.get(name).map(String::as_str).filter(|text| !text.is_empty());
        text.ok_or_else(|| Failure::refused(format!("no {name} was given")))
    }

    /// A number above 0, if one is given.
    fn number<T: TryFrom<u64>>(&self, name: &str) -> Option<T> {
        self.parameters.get(name)?.parse::<u64>().ok().filter(|&number| number > 0)?.try_into().ok()
    }

    fn material(&self) -> Result<Material, Failure> {
        Ok(parse_material(self.text("material")?)?)
    }

    fn metric(&self) -> Metric {
        if self.text("metric").is_ok_and(|name| name == "dtc") { Metric::Dtc } else { Metric::Dtm }
    }

    /// A table that lacks the page's metric still answers with what it has. Only DTC, which is never
    /// the default, is insisted on where there is DTM.
    fn detail(&self, material: Material) -> Detail {
        let has = |metric| self.tables.offers(material, Content::Distances(metric));
        match self.metric() {
            Metric::Dtc if has(Metric::Dtc) || has(Metric::Dtm) => Metric::Dtc.into(),
            Metric::Dtc if !self.tables.offers(material, Content::Results) => Metric::Dtc.into(),
            _ => Detail::Most,
        }
    }

    /// The answer as JSON, or an object with an `error`. It is `None` if there is no such route.
    pub fn answer(&self, route: &str) -> Option<String> {
        let text = |answer: Value| answer.to_string();
        let answer = match route {
            "position" => position::position(self).map(text),
            "diagram" => position::diagram(self).map(text),
            "tables" => tables::tables(self).map(text),
            "longest" => tables::longest(self).map(text),
            "endings" => Ok(text(learn::endings())),
            "exercise" => learn::exercise(self).map(text),
            "games" => files::games(self),
            "study" => files::study(self),
            "pgn" => files::pgn(self),
            _ => return None,
        };
        Some(match answer {
            Ok(answer) => answer,
            Err(Failure::Refused(answer)) => text(answer),
            Err(Failure::Tables(error)) => {
                text(json!({"error": "the tables cannot answer", "trouble": self.trouble(&error)}))
            }
        })
    }
}
