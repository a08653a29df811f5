//! What a [`Generator`](super::Generator) has been told, as its parts read it.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::scope::Scope;
use crate::store::{self, Content};
use crate::xiangqi::work::Budget;
use crate::{Error, Material, Metric, Rules, Tablebase};

pub(super) struct Settings<'a> {
    pub dir: PathBuf,
    /// Folders and packs that are only read.
    pub others: Vec<PathBuf>,
    /// `None` for results alone.
    pub metric: Option<Metric>,
    /// Whether the tables that are not named get distances only if the named ones need them.
    pub only: bool,
    pub rules: Rules,
    pub scope: Scope,
    pub rebuild: bool,
    pub threads: usize,
    pub budget: Budget,
    pub checkpoint_every: Duration,
    pub cancelled: Option<&'a AtomicBool>,
}

impl Settings<'_> {
    /// The distances that a table of the plan gets.
    pub fn metric_of(&self, is_named: bool) -> Option<Metric> {
        // A capture ends the count of DTC, so only the result after it matters.
        self.metric.filter(|&metric| is_named || !self.only || metric != Metric::Dtc)
    }

    /// Where one of a table's files goes.
    pub fn path(&self, material: Material, content: Content) -> PathBuf {
        store::path(&self.dir, material, content, self.rules)
    }

    pub fn tables(&self) -> Result<Tablebase, Error> {
        Ok(Tablebase::open(&self.dir)?.and(&self.others)?.under(self.rules))
    }
}
