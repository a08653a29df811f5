//! The tables that are there, and what to do about those that are not.

use std::sync::Arc;

use canju_report::strings;
use canju_tables::generate::{Cost, Under, disk};
use canju_tables::remedy::Build;
use canju_tables::store::{self, Vault};
use canju_tables::{Color, Error, Material, Metric, Wins};
use serde_json::{Value, json};

use super::{Failure, Question};

impl Question<'_> {
    /// What keeps the tables from answering, and what would mend it.
    pub(super) fn trouble(&self, error: &Error) -> Value {
        match (error, error.missing_build()) {
            (_, Some(build)) => self.missing(build.material, build.metric.unwrap_or(Metric::Dtm)),
            (Error::NoSuchTable(_), _) => json!({"kind": "noTable"}),
            _ => self.damaged(error),
        }
    }

    /// A table that is not there, with those that must be built for it, each after those it needs.
    pub(super) fn missing(&self, material: Material, metric: Metric) -> Value {
        // A browser's tables have no folder.
        let has_folder = !self.tables.path().as_os_str().is_empty();
        let tables = (self.may_name_paths && has_folder).then(|| self.tables.path());
        let build = Build { material, metric: Some(metric), rules: self.tables.rules(), tables };
        if build.cost().is_none() {
            return json!({"kind": "noTable"});
        }
        let unbuilt =
            Under::Needed.with_smaller(&[material]).filter(|&it| !self.tables.has(it, metric));
        let mut jobs: Vec<_> =
            unbuilt.map(|it| (it, Cost::positions_of(it).unwrap_or(u64::MAX))).collect();
        jobs.sort_by_key(|&(material, positions)| (material.men(), positions));
        let job = |&(material, positions): &(Material, u64)| json!({"material": material.to_string(), "positions": positions, "bytes": disk(positions, Some(metric))});
        json!({
            "kind": "missing",
            "material": material.to_string(),
            "metric": metric.to_string(),
            "command": build.command(),
            "jobs": jobs.iter().map(job).collect::<Value>(),
        })
    }

    fn damaged(&self, error: &Error) -> Value {
        (self.report)(error);
        if !self.may_name_paths {
            return json!({"kind": "damaged"});
        }
        let file = match error {
            Error::Damaged { path, .. } | Error::Io { path, .. } => path.file_name(),
            _ => None,
        };
        let file = file.map(|name| name.to_string_lossy());
        json!({"kind": "damaged", "file": file, "remedy": error.with_remedy()})
    }
}

/// The materials that have tables, those with fewest pieces first.
pub fn tables(question: &Question<'_>) -> Result<Value, Failure> {
    Ok(json!({"tables": strings(question.tables.materials()?)}))
}

/// The position of a table's longest win.
pub fn longest(question: &Question<'_>) -> Result<Value, Failure> {
    let material = question.material()?;
    let wins = |winner| question.tables.wins(material, question.metric(), winner);
    let [red, black] = Color::ALL.map(wins);
    let (_, position) = Wins::longer(&[red?, black?]).ok_or(Failure::phrase("allDrawn"))?;
    Ok(json!({"fen": position.to_string()}))
}

/// Checks a file that a user has chosen, and lists the files of tables in it with their bytes.
pub fn tables_in(vault: &Arc<dyn Vault>, file: &str) -> Value {
    match store::tables_in(vault, file) {
        Ok(tables) => {
            let entry = |(name, bytes): (String, std::ops::Range<u64>)| json!({"name": name, "start": bytes.start, "end": bytes.end});
            json!({"files": tables.into_iter().map(entry).collect::<Value>()})
        }
        Err(error) => json!({"error": error.to_string()}),
    }
}
