//! What a [`Generator`](super::Generator) has been told, as its parts read it.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::scope::Scope;
use crate::Metric;
use crate::xiangqi::work::Budget;

pub(super) struct Settings<'a> {
    pub dir: PathBuf,
    pub metric: Metric,
    pub scope: Scope,
    pub rebuild: bool,
    pub threads: usize,
    pub budget: Budget,
    pub checkpoint_every: Duration,
    pub cancelled: Option<&'a AtomicBool>,
}
