//! The tables that are at hand, and getting more.

use serde::Serialize;

use super::basic::Metric;

/// The tables that are at hand.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Tables {
    /// Those with fewest pieces first.
    pub tables: Vec<Table>,
}

/// A material that has its results.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Table {
    /// The material.
    pub material: String,
    /// The distances that it has.
    pub metrics: Vec<Metric>,
    /// The tables that a capture can lead to.
    pub needs: Vec<String>,
}

/// The position of a table's longest win.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Longest {
    /// The position.
    pub fen: String,
}

/// The tables' files within a file.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Members {
    /// In the order in which they lie.
    pub files: Vec<Member>,
}

/// A table's file within a pack, or all of a file of its own.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Member {
    /// Its proper name.
    pub name: String,
    /// Its first byte.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
}

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    /// It is under way.
    Working,
    /// Its tables are there.
    Done,
    /// It was cancelled.
    Cancelled,
    /// It has failed, and the server's log says why.
    Failed,
}

/// A server's job.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Building {
    /// The table that it is for.
    pub material: String,
    /// How far it has come.
    pub stage: Stage,
    /// The share of it that is done, from 0 to 1.
    pub done: f64,
}

/// What a server builds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Builder {
    /// The most positions of a table. It is 0 if it builds none.
    pub most: u64,
    /// Its latest job.
    pub job: Option<Building>,
}
