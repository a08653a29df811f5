//! One colour's run over a table.

use crate::xiangqi::index::Layout;
use crate::xiangqi::work::Blocks;
use crate::xiangqi::{Color, Material, Metric};

/// What all passes of a run know. Whatever changes is on the shelves.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub blocks: Blocks<'a>,
    pub winner: Color,
    pub metric: Metric,
}

impl<'a> Run<'a> {
    pub fn layout(&self) -> &'a Layout {
        self.blocks.layout()
    }

    pub fn loser(&self) -> Color {
        !self.winner
    }

    pub fn has_fouls(&self) -> bool {
        has_fouls(self.layout().material())
    }
}

/// Whether traps are looked for. A side with no attacker cannot check, and never needs to chase.
pub fn has_fouls(material: Material) -> bool {
    Color::ALL.into_iter().all(|color| material.has_attacker(color))
}
