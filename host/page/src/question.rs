//! One question of the page, and why it may have no answer.

use std::collections::HashMap;

use canju_tables::generate::{Cost, Under, disk};
use canju_tables::remedy::Build;
use canju_tables::store::Content;
use canju_tables::{Detail, Error, Material, Metric, Tablebase};
use canju_text::notation::{Notation, ParseError, parse_material};

use crate::messages::{Job, Missing, Problem};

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
    /// Whether a material's table is on a web server, so that each read of it costs a wait.
    pub is_far: &'a dyn Fn(Material) -> bool,
    /// Hears of each error that the owner of the tables has to mend.
    pub report: &'a dyn Fn(&Error),
}

/// Why a question has no answer.
pub(crate) enum Failure {
    /// The question is at fault.
    Refused(Problem),
    /// The tables are.
    Tables(Error),
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        Self::Refused(Problem::from(&error))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Tables(error)
    }
}

impl Question<'_> {
    /// A parameter, which is empty if it is not given.
    pub(crate) fn text(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }

    /// A number above 0, if one is given.
    pub(crate) fn number<T: TryFrom<u64>>(&self, name: &str) -> Option<T> {
        self.text(name).parse::<u64>().ok().filter(|&number| number > 0)?.try_into().ok()
    }

    pub(crate) fn material(&self) -> Result<Material, ParseError> {
        parse_material(self.text("material"))
    }

    /// The metric that is asked for, or else DTM.
    pub fn metric(&self) -> Metric {
        if self.text("metric") == "dtc" { Metric::Dtc } else { Metric::Dtm }
    }

    pub(crate) fn notation(&self) -> Notation {
        match self.text("notation") {
            "chinese" => Notation::Chinese,
            "wxf" => Notation::Wxf,
            "vietnamese" => Notation::Vietnamese,
            _ => Notation::Iccs,
        }
    }

    /// A table that lacks the page's metric still answers with what it has. Only DTC, which is never
    /// the default, is insisted on where there is DTM.
    pub(crate) fn detail(&self, material: Material) -> Detail {
        let has = |metric| self.tables.offers(material, Content::Distances(metric));
        match self.metric() {
            Metric::Dtc if has(Metric::Dtc) || has(Metric::Dtm) => Metric::Dtc.into(),
            Metric::Dtc if !self.tables.offers(material, Content::Results) => Metric::Dtc.into(),
            _ => Detail::Most,
        }
    }

    pub(crate) fn problem(&self, failure: Failure) -> Problem {
        match failure {
            Failure::Refused(problem) => problem,
            Failure::Tables(error) => self.trouble(&error),
        }
    }

    /// What keeps the tables from answering, and what would mend it.
    pub fn trouble(&self, error: &Error) -> Problem {
        if let Some(build) = error.missing_build() {
            return self.missing(build.material, build.metric.unwrap_or(Metric::Dtm));
        }
        let path = match error {
            Error::NoSuchTable(_) => return Problem::NoTable,
            Error::Damaged { path, .. } | Error::Io { path, .. } => path.file_name(),
            _ => None,
        };
        (self.report)(error);
        let file = path.filter(|_| self.may_name_paths).map(|it| it.to_string_lossy().into_owned());
        let remedy = (self.may_name_paths && self.has_folder()).then(|| error.explained().into());
        match error {
            Error::Damaged { .. } => Problem::Damaged { file, remedy },
            _ => Problem::Unreadable { file, remedy },
        }
    }

    /// A browser's tables have none.
    fn has_folder(&self) -> bool {
        !self.tables.path().as_os_str().is_empty()
    }

    /// A table that is not there, with those that must be built for it.
    pub(crate) fn missing(&self, material: Material, metric: Metric) -> Problem {
        let tables = (self.may_name_paths && self.has_folder()).then(|| self.tables.path());
        let build = Build { material, metric: Some(metric), rules: self.tables.rules(), tables };
        if build.cost().is_none() {
            return Problem::NoTable;
        }
        let unbuilt =
            Under::Needed.with_smaller(&[material]).filter(|&it| !self.tables.has(it, metric));
        let mut jobs: Vec<_> =
            unbuilt.map(|it| (it, Cost::positions_of(it).unwrap_or(u64::MAX))).collect();
        jobs.sort_by_key(|&(material, positions)| (material.men(), positions));
        let job = |(material, positions): (Material, u64)| Job {
            material: material.to_string(),
            positions,
            bytes: disk(positions, Some(metric)),
        };
        Problem::Missing(Missing {
            material: material.to_string(),
            metric: metric.into(),
            command: build.command().unwrap_or_default(),
            has_results: self.tables.offers(material, Content::Results),
            jobs: jobs.into_iter().map(job).collect(),
        })
    }
}
