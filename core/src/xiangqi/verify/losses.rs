//! Each stored loss against its longest defence. The same pass starts the [sieve](super::sieve).

use super::captures::{Captures, SmallerTables, best_captures};
use super::findings::{Finding, Findings};
use super::grids::Values;
use super::levels::{Levels, NEVER, for_each_cell, loss_level, loss_plies};
use super::marks::{Mark, MarkReader, MarkWriter, NewMarks};
use super::quiet::{Movers, QuietRoom, Successors, best_quiet};
use super::run::{RUN, Run};
use super::sheets::Slots;
use super::{Flaw, shelves};
use crate::xiangqi::Squares;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Stop, Tally, tuned};

pub const ROOM: usize = QuietRoom::ROOM + 3 * Room::size::<Levels>(RUN) + MarkWriter::ROOM;

/// The pass that checks one side's losses.
pub struct Losses<'a> {
    pub blocks: Blocks<'a>,
    pub losses: Values,
    /// The other side's wins.
    pub wins: Values,
    /// The loser's captures.
    pub escapes: &'a SmallerTables,
    /// Whether the repetition rule applies. If so, the fouled positions have been listed.
    pub has_fouls: bool,
}

impl Losses<'_> {
    /// Returns the number of suspects, whose marks it leaves on the first of the loser's shelves.
    pub fn check(&self, host: &mut dyn Host, findings: &mut Findings) -> Result<u64, Stop> {
        host.clear(shelves::LOSERS_MARKS[0]);
        let tally =
            host.pass("verify: losses", self.blocks.count(), ROOM, &|place, desk, room| {
                check_block(desk, room, self, self.blocks.in_order(self.escapes.by, place))
            })?;
        findings.collect(host, tally)?;
        Ok(tally.count)
    }
}

tuned! {
    fn check_block(
        desk: &mut dyn Desk,
        room: &mut [u8],
        pass: &Losses<'_>,
        block: usize,
    ) -> Result<Tally, Stop> {
        let blocks = pass.blocks;
        let loser = pass.escapes.by;
        let mut slots = Slots::default();
        let mut losses = pass.losses.reader(blocks, &mut slots);
        let mut wins = pass.wins.reader(blocks, &mut slots);
        let mut fouled = MarkReader::new(blocks, shelves::FOULED, &mut slots);
        let mut captures = Captures::new(pass.escapes, &mut slots);
        let mut room = Room::new(room);
        let mut quiet_room = QuietRoom::new(&mut room)?;
        let quiet: &mut [Levels] = room.take(RUN)?;
        let lawful: &mut [Levels] = room.take(RUN)?;
        let capture: &mut [Levels] = room.take(RUN)?;
        let mut suspects = MarkWriter::new(blocks, shelves::LOSERS_MARKS[0], block, &mut room)?;
        let mut marks = NewMarks::NONE;
        let mut count = 0;
        let mut findings = Findings::default();

        let mut run = Run::before(blocks, block);
        while run.advance() {
            let legal = run.legal(loser);
            let mut open = legal;
            let next = Successors { values: &mut wins, hidden: pass.has_fouls.then_some(&mut fouled) };
            let movers = Movers { run: &run, turn: loser, cells: &open };
            best_quiet(desk, &mut quiet_room, movers, next, lawful)?;
            // A position with a safe and lawful quiet move needs no other look.
            for index in 0..run.len {
                open[index] &= lawful[index].cells_where(|level| level != NEVER);
            }
            let movers = Movers { run: &run, turn: loser, cells: &open };
            capture[..run.len].fill(Levels::ZERO);
            best_captures(desk, &mut captures, movers, capture)?;
            if pass.has_fouls {
                let next = Successors { values: &mut wins, hidden: None };
                best_quiet(desk, &mut quiet_room, movers, next, quiet)?;
            }

            for index in (0..run.len).filter(|&index| !legal[index].is_empty()) {
                let number = run.first + index as u64;
                let mut defences = Defences {
                    number,
                    legal: legal[index],
                    stored: losses.row(desk, number)?.map(loss_level),
                    quiet: lawful[index],
                    capture: capture[index],
                };
                let may_be_trapped = pass.has_fouls && !open[index].is_empty();
                if may_be_trapped {
                    defences.quiet.raise(&quiet[index], open[index]);
                }
                let trapped = defences.check(may_be_trapped, &mut findings);
                if may_be_trapped {
                    defences.mark(&lawful[index], trapped, &mut marks, &mut findings);
                    count += marks.write(desk, &mut suspects, number)?;
                }
            }
        }
        suspects.flush(desk)?;
        findings.report(desk, block, count)
    }
}

/// What the loser can do in one row.
struct Defences {
    number: u64,
    legal: Squares,
    /// The level of each stored loss.
    stored: Levels,
    /// The worth of the best quiet move, and of the best capture.
    quiet: Levels,
    capture: Levels,
}

impl Defences {
    /// The cells whose longest defences are all quiet moves. No other can be in a trap.
    #[inline(always)]
    fn only_quiet(&self) -> Squares {
        self.legal & self.quiet.cells(&self.capture, |quiet, capture| quiet > capture.max(1))
    }

    /// Compares the stored losses with the longest defences. Returns the cells that are stored as
    /// lost no later than a successor is won, which only a trap explains.
    #[inline(always)]
    fn check(&self, may_be_trapped: bool, findings: &mut Findings) -> Squares {
        let longest = self.quiet.max(&self.capture);
        let expected = longest.map(|level| level.saturating_add(1));
        let differing = self.legal & self.stored.cells(&expected, |a, b| a != b);
        if differing.is_empty() {
            return differing;
        }
        let mut trapped = Squares::EMPTY;
        if may_be_trapped {
            trapped = differing & self.only_quiet() & self.stored.cells(&longest, |a, b| a == b);
        }
        for cell in differing.without(trapped) {
            findings.add(Finding {
                level: self.stored[cell].min(expected[cell]),
                winner_to_move: false,
                slot: Slot::new(self.number, cell),
                flaw: match (self.stored[cell], expected[cell]) {
                    (NEVER, _) => Flaw::MissedLoss,
                    (_, NEVER) => Flaw::FalseLoss,
                    (stored, found) => Flaw::Distance(loss_plies(stored), loss_plies(found)),
                },
            });
        }
        trapped
    }

    /// Marks the cells whose longest defences may all be fouls. `lawful` is the worth of the best
    /// quiet move that surely is none.
    #[inline(always)]
    fn mark(
        &self,
        lawful: &Levels,
        trapped: Squares,
        marks: &mut NewMarks,
        findings: &mut Findings,
    ) {
        let bounds = lawful.zip(&self.capture, |lawful, capture| lawful.max(capture).max(1));
        let mut limits = self.stored.map(|level| level - u16::from(level != NEVER));
        limits.raise(&self.stored, trapped);
        let cells = self.only_quiet() & bounds.cells(&limits, |bound, limit| bound < limit);
        for_each_cell(cells, |cell| {
            let bounds = [bounds[cell]; 2];
            marks.push(cell, Mark { level: self.stored[cell], limit: limits[cell], bounds });
        });
        for cell in trapped.without(cells) {
            findings.add(Finding::not_trapped(self.stored[cell], Slot::new(self.number, cell)));
        }
    }
}
