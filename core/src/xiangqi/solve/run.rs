//! One colour's run over a table.

use super::memory;
use super::visit::Visit;
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::{Blocks, Host, Stop, Tally};
use crate::xiangqi::{Color, Metric};

/// What all passes of a run know. Whatever changes is on the shelves.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub blocks: Blocks<'a>,
    pub winner: Color,
    pub metric: Metric,
}

/// A pass's work on one block.
pub type Work<'a> = dyn Fn(&mut Visit<'_>) -> Result<Tally, Stop> + Sync + 'a;

impl<'a> Run<'a> {
    pub fn layout(&self) -> &'a Layout {
        self.blocks.layout()
    }

    pub fn loser(&self) -> Color {
        !self.winner
    }

    pub fn has_fouls(&self) -> bool {
        memory::has_fouls(self.layout().material())
    }

    /// Makes a pass that follows one side's moves between sets of positions.
    pub fn pass(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        mover: Color,
        work: &Work<'_>,
    ) -> Result<Tally, Stop> {
        self.pass_in(memory::room_for_sets(&self.blocks), host, name, mover, work)
    }

    /// Makes a pass whose tasks have a given room.
    pub fn pass_in(
        &self,
        room: usize,
        host: &mut dyn Host,
        name: &'static str,
        mover: Color,
        work: &Work<'_>,
    ) -> Result<Tally, Stop> {
        host.pass(name, self.blocks.count(), room, &|task, desk, room| {
            work(&mut Visit::new(*self, self.blocks.in_order(mover, task), desk, room))
        })
    }
}
