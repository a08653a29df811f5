//! Passes that take positions out of a set. All that follows the [agreement](super::agree) is made
//! of these.

use super::cells::{Cells, Strip, indexes};
use super::moves::{Mover, Reach, strike};
use super::run::{Run, Shape};
use super::sets::{SetBlock, SetWriter};
use super::within::Moving;
use crate::xiangqi::Color;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Shelf, Stop, Tally, tuned};

pub fn room(shape: Shape) -> usize {
    Run::room(shape).saturating_add(SetWriter::room(shape).saturating_mul(2))
}

/// Some positions with one side to move.
#[derive(Clone, Copy)]
pub struct Set {
    pub shelf: Shelf,
    pub turn: Color,
}

/// Which positions stay in a set. Only reversible moves count.
#[derive(Clone, Copy)]
pub enum Keep {
    /// Those with a move into this set.
    Reaching(Shelf),
    /// The same, where each had such a move before the second set left the first.
    StillReaching(Shelf, Shelf),
    /// Those with no move into this set.
    Avoiding(Shelf),
    /// Those that are not in this set.
    Outside(Shelf),
    /// Those in which the side to move is in check.
    Checked,
    /// Those in which one of its pieces may be under a threat.
    Hunted,
}

/// One pass.
pub struct Narrowing<'a> {
    pub name: &'static str,
    pub blocks: Blocks<'a>,
    pub set: Set,
    pub keep: Keep,
    /// Where the positions that stay go: the set's own shelf, or another.
    pub kept: Shelf,
    /// Where the others go, if they are wanted.
    pub dropped: Option<Shelf>,
}

impl Narrowing<'_> {
    /// Returns about how many rows lost a position, and 0 only if none did.
    pub fn run(&self, host: &mut dyn Host) -> Result<u64, Stop> {
        self.dropped.inspect(|&shelf| host.clear(shelf));
        if self.kept != self.set.shelf {
            host.clear(self.kept);
        }
        let room = room(Shape::new(self.blocks));
        let tally = host.pass(self.name, self.blocks.count(), room, &|place, desk, room| {
            narrow_block(desk, room, self, self.blocks.in_order(self.set.turn, place))
        })?;
        Ok(tally.count)
    }
}

const OWN_SLOT: usize = 0;
/// The first slots of the set that the test is about, and of the news that bears on it.
const TESTED: usize = 1;
const NEWS: usize = TESTED + Mover::SLOTS;

tuned! {
    fn narrow_block(
        desk: &mut dyn Desk,
        room: &mut [u8],
        pass: &Narrowing<'_>,
        block: usize,
    ) -> Result<Tally, Stop> {
        let Narrowing { blocks, set, keep, .. } = *pass;
        let is_in_place = pass.kept == set.shelf;
        let mover = Mover::new(blocks, block, set.turn)?;
        match keep {
            Keep::StillReaching(_, news) | Keep::Avoiding(news) => mover.open(desk, news, NEWS)?,
            Keep::Outside(news) => desk.open(NEWS, news.key(block))?,
            _ => {}
        }
        let needs_news = !matches!(keep, Keep::Reaching(_) | Keep::Checked | Keep::Hunted);
        if is_in_place && needs_news && mover.targets(desk, NEWS)?.is_empty() {
            return Ok(Tally::NONE);
        }
        desk.open(OWN_SLOT, set.shelf.key(block))?;
        if desk.bytes(OWN_SLOT).is_empty() {
            return Ok(Tally::NONE);
        }
        if let Keep::Reaching(tested) | Keep::StillReaching(tested, _) = keep {
            mover.open(desk, tested, TESTED)?;
        }

        let room = &mut Room::new(room);
        let mut run = Run::new(blocks, block, room)?;
        let own = SetBlock::in_slot(desk, OWN_SLOT, run.shape)?;
        let others = SetBlock::in_slot(desk, NEWS, run.shape)?;
        let [tested, news] = [mover.targets(desk, TESTED)?, mover.targets(desk, NEWS)?];
        let [tested, news] = [&tested, &news]
            .map(|targets| Reach { mover: &mover, moving: Moving::Reversibly, targets });
        let mut kept = SetWriter::new(run.shape, room)?;
        let mut dropped = SetWriter::new(run.shape, room)?;
        let mut whole = Strip::EMPTY;
        for number in 0..run.shape.runs {
            let listed = own.run(number);
            let rows = listed.listed;
            if rows == 0 {
                continue;
            }
            run.seek(number);
            listed.spread(&mut whole);
            let mut leaving = whole;
            match keep {
                Keep::Reaching(_) => strike(tested, &run, rows, &mut leaving),
                Keep::StillReaching(..) | Keep::Avoiding(_) => {
                    strike(news, &run, rows, &mut leaving);
                    leaving.invert_within(&whole);
                    if let Keep::StillReaching(..) = keep {
                        strike(tested, &run, leaving.rows(), &mut leaving);
                    }
                }
                Keep::Outside(_) => {
                    others.run(number).spread(&mut leaving);
                    leaving.keep(&whole);
                }
                Keep::Checked => {
                    run.checked(set.turn, rows, &mut leaving);
                    leaving.invert_within(&whole);
                }
                Keep::Hunted => {
                    leaving = Strip::EMPTY;
                    run.add_hunted(set.turn, whole.rows(), &mut leaving);
                    leaving.invert_within(&whole);
                }
            }
            let before = dropped.rows();
            dropped.push(number, run.len, &leaving);
            if dropped.rows() == before {
                kept.copy(number, listed);
            } else {
                whole.remove(&leaving);
                kept.push(number, run.len, &whole);
            }
        }
        if dropped.rows() > 0 || !is_in_place {
            kept.write(desk, pass.kept.key(block))?;
        }
        pass.dropped.map_or(Ok(()), |shelf| dropped.write(desk, shelf.key(block)))?;
        Ok(Tally::of(dropped.rows()))
    }
}

/// How much a set holds.
#[derive(Clone, Copy)]
pub struct Size {
    /// About how many rows.
    pub rows: u64,
    /// Its first position, if it has any.
    pub first: Option<Slot>,
}

pub fn measure(host: &mut dyn Host, blocks: Blocks<'_>, shelf: Shelf) -> Result<Size, Stop> {
    let shape = Shape::new(blocks);
    let tally = host.pass("prove: measure", blocks.count(), 0, &|block, desk, _| {
        desk.open(0, shelf.key(block))?;
        let set = SetBlock::in_slot(desk, 0, shape)?;
        if set.is_empty() {
            return Ok(Tally::NONE);
        }
        let least = (0..shape.runs).find_map(|number| {
            let run = set.run(number);
            let first_row = blocks.rows_of(block).start + shape.extent(number).0 as u64;
            indexes(run.listed).find_map(|index| {
                Some(Slot::new(first_row + index as u64, run.row(index).squares().first()?).0)
            })
        });
        Ok(Tally { count: (desk.bytes(0).len() / size_of::<Cells>() - shape.runs) as u64, least })
    })?;
    Ok(Size { rows: tally.count, first: tally.least.map(Slot) })
}
