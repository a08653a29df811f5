//! One colour's run over a table.

use crate::xiangqi::index::Layout;
use crate::xiangqi::work::Blocks;
use crate::xiangqi::{Color, Metric, Rules};

/// What all passes of a run know. Whatever changes is on the shelves.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub blocks: Blocks<'a>,
    pub winner: Color,
    /// What its distances count, or `None` for results alone.
    pub metric: Option<Metric>,
    pub rules: Rules,
}

impl<'a> Run<'a> {
    pub fn layout(&self) -> &'a Layout {
        self.blocks.layout()
    }

    pub fn loser(&self) -> Color {
        !self.winner
    }

    /// Whether traps are looked for.
    pub fn has_fouls(&self) -> bool {
        self.rules.has_fouls(self.layout().material())
    }

    /// Whether it keeps counts, a history and guides.
    pub fn finds_distances(&self) -> bool {
        self.metric.is_some()
    }
}
