//! Ruling out nearly every position that is in no trap.
//!
//! Pretend that the winner has won as soon as the loser fouls, and then take that back where the
//! winner cannot keep the foul going. Each position gets a *bound* for either foul: a level that
//! must be won before any trap that holds the position can close. Bounds start at 1 and only rise,
//! and they are right after every sweep, so the sweeps can stop whenever they no longer pay.
//!
//! The sieve takes any move to a position that may have a threat for a chase, and any move for
//! its answer. A position whose bounds have reached its limit is dropped. The winner's stay for
//! one more sweep, in which their levels raise the bounds of the positions before them.

use super::attacks::hunted;
use super::findings::{Finding, Findings};
use super::grids::Values;
use super::levels::{Levels, for_each_cell};
use super::marks::{Mark, MarkReader, MarkWriter, NewMarks};
use super::pull::{Aim, Pulled, pull};
use super::quiet::{Movers, QuietRoom, Successors, best_quiet};
use super::run::{Chosen, RUN, Run};
use super::sheets::Slots;
use super::shelves::{FOULED, LOSERS_MARKS, WINNERS_MARKS};
use crate::xiangqi::index::{Row, Slot};
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Shelf, Stop, Tally, tuned};
use crate::xiangqi::{Color, Squares};

pub const ROOM: usize =
    Pulled::ROOM + MarkWriter::ROOM + QuietRoom::ROOM + Room::size::<Levels>(RUN);

/// Another round pays only if the last one left less than one suspect in so many.
const WORTHWHILE: u64 = 3;

/// The shelves of the marks that the sieve leaves.
#[derive(Clone, Copy)]
pub struct Suspects {
    pub losers: Shelf,
    pub winners: Shelf,
}

/// Sifts the `count` suspects that the check of losses left. Returns `None` if all are ruled out.
pub fn sift(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    winner: Color,
    wins: Values,
    mut count: u64,
    findings: &mut Findings,
) -> Result<Option<Suspects>, Stop> {
    let mut old = Suspects { losers: LOSERS_MARKS[0], winners: FOULED };
    let mut round = 0;
    while count > 0 {
        round += 1;
        let new = Suspects { losers: LOSERS_MARKS[round % 2], winners: WINNERS_MARKS[round % 2] };
        let wins = (round == 1).then_some(wins);
        let sweep = Sweep {
            blocks,
            turn: winner,
            own: old.winners,
            next: old.losers,
            into: new.winners,
            wins,
        };
        sweep.run(host, "verify: sieve, winner", sweep_winner)?;
        let sweep = Sweep {
            blocks,
            turn: !winner,
            own: old.losers,
            next: new.winners,
            into: new.losers,
            wins,
        };
        let tally = sweep.run(host, "verify: sieve, loser", sweep_loser)?;
        findings.collect(host, tally)?;
        if tally.count > count / WORTHWHILE {
            return Ok(Some(new));
        }
        old = new;
        count = tally.count;
    }
    Ok(None)
}

/// One side's marks, made anew from those of the other.
struct Sweep<'a> {
    blocks: Blocks<'a>,
    turn: Color,
    own: Shelf,
    next: Shelf,
    into: Shelf,
    /// The wins, in the first round only: later the marks hold all that is needed.
    wins: Option<Values>,
}

type SweepBlock = fn(&mut dyn Desk, &mut [u8], &Sweep<'_>, usize) -> Result<Tally, Stop>;

impl Sweep<'_> {
    fn run(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        sweep: SweepBlock,
    ) -> Result<Tally, Stop> {
        host.clear(self.into);
        let tally = host.pass(name, self.blocks.count(), ROOM, &|place, desk, room| {
            sweep(desk, room, self, self.blocks.in_order(self.turn, place))
        })?;
        host.clear(self.own);
        Ok(tally)
    }
}

tuned! {
    /// Raises the winner's bounds to the least of their successors', but not beyond their wins.
    fn sweep_winner(
        desk: &mut dyn Desk,
        room: &mut [u8],
        sweep: &Sweep<'_>,
        block: usize,
    ) -> Result<Tally, Stop> {
        let blocks = sweep.blocks;
        let mut slots = Slots::default();
        let mut own = MarkReader::new(blocks, sweep.own, &mut slots);
        let mut next = MarkReader::new(blocks, sweep.next, &mut slots);
        let mut wins = sweep.wins.map(|wins| wins.reader(blocks, &mut slots));
        let mut room = Room::new(room);
        let mut pulled = Pulled::new(Aim::Least, &mut room)?;
        let mut writer = MarkWriter::new(blocks, sweep.into, block, &mut room)?;
        let mut kept = NewMarks::NONE;

        let mut run = Run::before(blocks, block);
        while run.advance() {
            let cells = own.cells(desk, &run)?;
            let rows = Chosen::with(&cells[..run.len]);
            if rows.is_empty() {
                continue;
            }
            let movers = Movers { run: &run, turn: sweep.turn, cells: &cells };
            pull(desk, movers, &rows, &mut next, &mut pulled)?;
            for index in rows.iter() {
                let number = run.first + index as u64;
                match &mut wins {
                    Some(_) if pulled.reached[index].is_empty() => continue,
                    Some(wins) => {
                        let levels = wins.row(desk, number)?;
                        first_winners_marks(&run.row(index), sweep.turn, &levels, &pulled, index, &mut kept);
                    }
                    None => own.row(desk, number)?.for_each(|cell, mut mark| {
                        if mark.is_suspect() {
                            let [check, chase] = pulled.get(index, cell);
                            mark.raise([check.min(mark.level), chase.min(mark.level)]);
                            kept.push(cell, mark);
                        }
                    }),
                }
                kept.write(desk, &mut writer, number)?;
            }
        }
        writer.flush(desk)?;
        Ok(Tally::NONE)
    }
}

/// Marks those of a row's fouled cells from which the winner can come back to a suspect.
#[inline(always)]
fn first_winners_marks(
    row: &Row<'_>,
    winner: Color,
    levels: &Levels,
    pulled: &Pulled<'_>,
    index: usize,
    kept: &mut NewMarks,
) {
    let cells = pulled.reached[index];
    let checked = row.checked(winner);
    // A fouled position that is not in check has already been found to be hunted.
    let chased = if (cells & checked).is_empty() { cells } else { hunted(row, winner) };
    for_each_cell(cells, |cell| {
        let level = levels[cell];
        let [check, chase] = pulled.get(index, cell);
        let bound = |fouled: Squares, least: u16| {
            if fouled.contains(cell) { least.min(level) } else { level }
        };
        let mark =
            Mark { level, limit: level, bounds: [bound(checked, check), bound(chased, chase)] };
        if mark.is_suspect() {
            kept.push(cell, mark);
        }
    });
}

tuned! {
    /// Raises the loser's bounds to the greatest of their successors', and counts the suspects.
    fn sweep_loser(
        desk: &mut dyn Desk,
        room: &mut [u8],
        sweep: &Sweep<'_>,
        block: usize,
    ) -> Result<Tally, Stop> {
        let blocks = sweep.blocks;
        let mut slots = Slots::default();
        let mut own = MarkReader::new(blocks, sweep.own, &mut slots);
        let mut next = MarkReader::new(blocks, sweep.next, &mut slots);
        let mut wins = sweep.wins.map(|wins| wins.reader(blocks, &mut slots));
        let mut room = Room::new(room);
        let mut pulled = Pulled::new(Aim::Greatest, &mut room)?;
        let mut writer = MarkWriter::new(blocks, sweep.into, block, &mut room)?;
        let mut quiet_room = QuietRoom::new(&mut room)?;
        let unmarked: &mut [Levels] = room.take(RUN)?;
        let mut kept = NewMarks::NONE;
        let mut count = 0;
        let mut findings = Findings::default();

        let mut run = Run::before(blocks, block);
        while run.advance() {
            let mut cells = own.cells(desk, &run)?;
            let rows = Chosen::with(&cells[..run.len]);
            if rows.is_empty() {
                continue;
            }
            if let Some(wins) = &mut wins {
                // Most fouled positions never got a mark, so their levels come from the grid.
                let movers = Movers { run: &run, turn: sweep.turn, cells: &cells };
                let successors = Successors { values: wins, hidden: Some(&mut next) };
                best_quiet(desk, &mut quiet_room, movers, successors, unmarked)?;
                for index in rows.iter() {
                    own.row(desk, run.first + index as u64)?.for_each(|cell, mark| {
                        if unmarked[index][cell] >= mark.limit {
                            cells[index] = cells[index].without(Squares::of(cell));
                        }
                    });
                }
            }
            let left = Chosen::with(&cells[..run.len]);
            if !left.is_empty() {
                let movers = Movers { run: &run, turn: sweep.turn, cells: &cells };
                pull(desk, movers, &left, &mut next, &mut pulled)?;
            }
            for index in rows.iter() {
                let number = run.first + index as u64;
                own.row(desk, number)?.for_each(|cell, mut mark| {
                    if wins.is_some() {
                        mark.raise([unmarked[index][cell]; 2]);
                    }
                    if cells[index].contains(cell) {
                        mark.raise(pulled.get(index, cell));
                    }
                    if mark.is_suspect() {
                        kept.push(cell, mark.closed());
                    } else if mark.is_trapped() {
                        findings.add(Finding::not_trapped(mark.level, Slot::new(number, cell)));
                    }
                });
                count += kept.write(desk, &mut writer, number)?;
            }
        }
        writer.flush(desk)?;
        findings.report(desk, block, count)
    }
}
