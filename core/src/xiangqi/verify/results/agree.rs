//! Every stored result against those of its successors.
//!
//! The same pass lists what is left to prove: the wins that no capture or advance explains, and the
//! draws that may rest on a foul.

use super::super::Flaw;
use super::super::findings::{Finding, Findings};
use super::captures::{Smaller, Worth, enter_captures};
use super::cells::{Cells, Strip};
use super::moves::{Mover, Reach, Targets, strike};
use super::run::{Run, Shape};
use super::sets::{SetBlock, SetWriter};
use super::shelves;
use super::within::Moving;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Stop, Tally, tuned};
use crate::xiangqi::{Color, Kind, Piece};

pub fn room(shape: Shape) -> usize {
    let each = Room::size::<Cells>(shape.rows).saturating_mul(3);
    (Run::room(shape) + each).saturating_add(SetWriter::room(shape).saturating_mul(2))
}

/// The pass over the positions with one side to move.
pub struct Agreement<'a> {
    pub blocks: Blocks<'a>,
    pub turn: Color,
    pub smaller: &'a [Smaller],
}

impl Agreement<'_> {
    pub fn check(&self, host: &mut dyn Host) -> Result<Findings, Stop> {
        let room = room(Shape::new(self.blocks));
        let tally =
            host.pass("prove: moves", self.blocks.count(), room, &|place, desk, room| {
                check_block(desk, room, self, self.blocks.in_order(self.turn, place))
            })?;
        let mut findings = Findings::default();
        findings.collect(host, tally).map(|()| findings)
    }
}

tuned! {
    fn check_block(
        desk: &mut dyn Desk,
        room: &mut [u8],
        pass: &Agreement<'_>,
        block: usize,
    ) -> Result<Tally, Stop> {
        let Agreement { blocks, turn, smaller } = *pass;
        let room = &mut Room::new(room);
        let mut run = Run::new(blocks, block, room)?;
        let shape = run.shape;
        let legal: &mut [Cells] = room.take(shape.rows)?;
        let unwon: &mut [Cells] = room.take(shape.rows)?;
        let saved: &mut [Cells] = room.take(shape.rows)?;
        let mut strips = Strips::EMPTY;
        for number in 0..shape.runs {
            run.seek(number);
            run.legal(turn, &mut strips.legal);
            legal[run.place..][..run.len].copy_from_slice(&strips.legal.0[..run.len]);
        }
        unwon.copy_from_slice(legal);
        saved.fill(Cells::NONE);
        for smaller in smaller {
            enter_captures(desk, &mut run, turn, smaller, Worth { unwon, saved })?;
        }
        (0..super::sets::OpenBlocks::SLOTS).for_each(|slot| desk.close(slot));

        let mover = Mover::new(blocks, block, turn)?;
        let sets = [shelves::lost, shelves::calm, shelves::tense];
        let first_slot = |set: usize| sets.len() + set * Mover::SLOTS;
        for (number, set) in sets.into_iter().enumerate() {
            desk.open(number, set(turn).key(block))?;
            mover.open(desk, set(!turn), first_slot(number))?;
        }
        let own = |slot: usize| SetBlock::in_slot(desk, slot, shape);
        let [lost, calm, tense] = [own(0)?, own(1)?, own(2)?];
        let next = |set: usize| mover.targets(desk, first_slot(set));
        let has_pawns = blocks.layout().material().count(Piece::new(turn, Kind::Pawn)) > 0;
        let next = Successors { mover: &mover, has_pawns, lost: next(0)?, calm: next(1)?, tense: next(2)? };
        let mut ungrounded = SetWriter::new(shape, room)?;
        let mut cornered = SetWriter::new(shape, room)?;
        let mut findings = Findings::default();

        for number in 0..shape.runs {
            run.seek(number);
            let rows = run.place..run.place + run.len;
            strips.legal.fill_from(&legal[rows.clone()]);
            if strips.legal.rows() == 0 {
                continue;
            }
            strips.open.fill_from(&unwon[rows.clone()]);
            strips.saved.fill_from(&saved[rows]);
            lost.run(number).spread(&mut strips.lost);
            calm.run(number).spread(&mut strips.unwon);
            tense.run(number).spread(&mut strips.spare);
            strips.unwon.add(&strips.spare);
            strips.unwon.add(&strips.lost);
            strips.check_wins(&run, &next, &mut ungrounded, &mut findings);
            strips.check_losses(&run, &next, &mut cornered, &mut findings);
        }
        ungrounded.write(desk, shelves::won(turn).key(block))?;
        cornered.write(desk, shelves::cornered(turn).key(block))?;
        findings.report(desk, block, 0)
    }
}

/// The stored results with the other side to move.
struct Successors<'s> {
    mover: &'s Mover,
    has_pawns: bool,
    lost: Targets<'s>,
    calm: Targets<'s>,
    tense: Targets<'s>,
}

impl Successors<'_> {
    #[inline(always)]
    fn strike(&self, run: &Run<'_>, moving: Moving, targets: &Targets<'_>, cells: &mut Strip) {
        if !targets.is_empty() && (self.has_pawns || moving == Moving::Reversibly) {
            strike(Reach { mover: self.mover, moving, targets }, run, cells.rows(), cells);
        }
    }
}

/// What is known of one run.
struct Strips {
    legal: Strip,
    /// What is stored as lost, and as lost or drawn.
    lost: Strip,
    unwon: Strip,
    /// The cells with a capture that draws.
    saved: Strip,
    /// The cells for which no move good enough has been found yet.
    open: Strip,
    spare: Strip,
}

impl Strips {
    const EMPTY: Self = Self {
        legal: Strip::EMPTY,
        lost: Strip::EMPTY,
        unwon: Strip::EMPTY,
        saved: Strip::EMPTY,
        open: Strip::EMPTY,
        spare: Strip::EMPTY,
    };

    /// Leaves open the cells that have no winning move.
    #[inline(always)]
    fn check_wins(
        &mut self,
        run: &Run<'_>,
        next: &Successors<'_>,
        ungrounded: &mut SetWriter<'_>,
        findings: &mut Findings,
    ) {
        next.strike(run, Moving::Advances, &next.lost, &mut self.open);
        self.spare = self.open;
        self.spare.remove(&self.unwon);
        ungrounded.push(run.number, run.len, &self.spare);
        next.strike(run, Moving::Reversibly, &next.lost, &mut self.open);
        compare(run, &self.open, &self.unwon, [Flaw::FalseWin, Flaw::MissedWin], findings);
    }

    /// Leaves open the cells that have no drawing move either.
    #[inline(always)]
    fn check_losses(
        &mut self,
        run: &Run<'_>,
        next: &Successors<'_>,
        cornered: &mut SetWriter<'_>,
        findings: &mut Findings,
    ) {
        self.open.keep(&self.unwon);
        self.open.remove(&self.saved);
        next.strike(run, Moving::Reversibly, &next.calm, &mut self.open);
        next.strike(run, Moving::Advances, &next.calm, &mut self.open);
        next.strike(run, Moving::Advances, &next.tense, &mut self.open);
        self.spare = self.open;
        self.spare.remove(&self.lost);
        cornered.push(run.number, run.len, &self.spare);
        next.strike(run, Moving::Reversibly, &next.tense, &mut self.open);
        compare(run, &self.open, &self.lost, [Flaw::MissedLoss, Flaw::FalseLoss], findings);
    }
}

/// Reports the first flaw for a cell that is only `found`, and the second for one only `stored`.
#[inline(always)]
fn compare(
    run: &Run<'_>,
    found: &Strip,
    stored: &Strip,
    flaws: [Flaw; 2],
    findings: &mut Findings,
) {
    if bytemuck::bytes_of(&found.0) == bytemuck::bytes_of(&stored.0) {
        return;
    }
    for (index, (&found, &stored)) in found.0.iter().zip(&stored.0).enumerate() {
        for (cells, flaw) in [found.without(stored), stored.without(found)].into_iter().zip(flaws) {
            if let Some(cell) = cells.squares().first() {
                let slot = Slot::new(run.base.number + index as u64, cell);
                findings.add(Finding::of_result(slot, flaw));
            }
        }
    }
}
