//! The wins that follow from the stored losses and the winner's captures.

use super::attacks::hunted;
use super::captures::{Captures, SmallerTables, best_captures};
use super::grids::{GridWriter, Scale, Values};
use super::levels::{Levels, loss_level};
use super::marks::MarkWriter;
use super::quiet::{Movers, QuietRoom, Successors, best_quiet};
use super::run::{RUN, Run};
use super::sheets::Slots;
use crate::xiangqi::work::{Blocks, Desk, Grid, Host, Room, Shelf, Stop, Tally, tuned};

pub const ROOM: usize =
    QuietRoom::ROOM + Room::size::<Levels>(RUN) + GridWriter::ROOM + MarkWriter::ROOM;

/// The pass that finds one side's wins.
pub struct Wins<'a> {
    pub blocks: Blocks<'a>,
    /// The other side's losses.
    pub losses: Values,
    /// The winner's captures.
    pub gains: &'a SmallerTables,
    pub into: Shelf,
    /// Where to list the positions that a foul may have led to, unless they are won at once.
    pub fouled: Option<Shelf>,
}

impl Wins<'_> {
    pub fn derive(&self, host: &mut dyn Host) -> Result<Values, Stop> {
        host.clear(self.into);
        self.fouled.inspect(|&shelf| host.clear(shelf));
        host.pass("verify: wins", self.blocks.count(), ROOM, &|place, desk, room| {
            derive_block(desk, room, self, self.blocks.in_order(self.gains.by, place))
        })?;
        Ok(Values::on(self.into, Scale::WINS))
    }
}

tuned! {
    fn derive_block(
        desk: &mut dyn Desk,
        room: &mut [u8],
        pass: &Wins<'_>,
        block: usize,
    ) -> Result<Tally, Stop> {
        let blocks = pass.blocks;
        let winner = pass.gains.by;
        let mut slots = Slots::default();
        let mut losses = pass.losses.reader(blocks, &mut slots);
        let mut captures = Captures::new(pass.gains, &mut slots);
        let mut room = Room::new(room);
        let mut quiet_room = QuietRoom::new(&mut room)?;
        let best: &mut [Levels] = room.take(RUN)?;
        let mut writer = GridWriter::new(Grid { blocks, shelf: pass.into }, block, &mut room)?;
        let fouled = pass.fouled.map(|shelf| MarkWriter::new(blocks, shelf, block, &mut room));
        let mut fouled = fouled.transpose()?;

        let mut run = Run::before(blocks, block);
        while run.advance() {
            let legal = run.legal(winner);
            let movers = Movers { run: &run, turn: winner, cells: &legal };
            if pass.losses.is_worthless {
                best[..run.len].fill(Levels::ZERO);
            } else {
                let next = Successors { values: &mut losses, hidden: None };
                best_quiet(desk, &mut quiet_room, movers, next, best)?;
            }
            best_captures(desk, &mut captures, movers, best)?;
            for index in 0..run.len {
                let wins = best[index].map(loss_level).only(legal[index]);
                writer.push(desk, &wins.map(|level| level.wrapping_add(1)))?;
                let Some(fouled) = &mut fouled else { continue };
                let open = wins.cells_where(|level| level > 1);
                if !open.is_empty() {
                    let row = run.row(index);
                    let cells = open & (row.checked(winner) | hunted(&row, winner));
                    fouled.push(desk, row.number, cells, &[])?;
                }
            }
        }
        fouled.map_or(Ok(()), |mut fouled| fouled.flush(desk))?;
        Ok(Tally::NONE)
    }
}
