//! From a file of results to the shelves, with a value in every copy of a position.

use super::super::Flaw;
use super::super::findings::{Finding, Findings};
use super::super::links::share_of;
use super::super::sheets::has_copies;
use super::cells::{Cells, Strip};
use super::lookup::{Lookup, NOBODY, RowReader, Unwon};
use super::run::{Run, Shape};
use super::sets::{OpenBlocks, SetWriter};
use super::shelves::{self, DECODED, OWN};
use crate::xiangqi::codec::{self, Copies};
use crate::xiangqi::index::{Row, Slot};
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Shelf, Stop, Tally, tuned, view};
use crate::xiangqi::{Color, Square, Squares};

pub fn room(shape: Shape) -> usize {
    let writers = SetWriter::room(shape).saturating_mul(3);
    (Run::room(shape) + Room::size::<Unwon>(shape.rows)).saturating_add(writers)
}

/// The loading of a table's results with one side to move.
#[derive(Clone, Copy)]
pub struct Load<'a> {
    pub blocks: Blocks<'a>,
    pub turn: Color,
    /// Where to put them for a [`Lookup`], if anywhere.
    pub for_lookups: Option<Shelf>,
    /// Whether to make the sets of losses and of draws.
    pub as_sets: bool,
    /// Whether any draw is to be called tense.
    pub has_fouls: bool,
}

impl Load<'_> {
    /// Reads them from the file. The finding is a position that it has twice, with two values.
    pub fn stored(&self, host: &mut dyn Host) -> Result<Findings, Stop> {
        codec::decode_results(host, self.blocks, self.turn, Copies::Stored, DECODED)?;
        let tally = self.pass(host, false)?;
        host.clear(DECODED.won);
        host.clear(DECODED.lost);
        let mut findings = Findings::default();
        findings.collect(host, tally).map(|()| findings)
    }

    /// For a symmetric material: finds them from the other side's, which lie on [`OWN`].
    pub fn swapped(&self, host: &mut dyn Host) -> Result<(), Stop> {
        self.pass(host, true).map(drop)
    }

    fn pass(&self, host: &mut dyn Host, swapped: bool) -> Result<Tally, Stop> {
        let name = if self.as_sets { "prove: load" } else { "prove: load smaller" };
        let room = room(Shape::new(self.blocks));
        host.pass(name, self.blocks.count(), room, &|block, desk, room| {
            load_block(desk, room, self, block, swapped)
        })
    }
}

tuned! {
    fn load_block(
        desk: &mut dyn Desk,
        room: &mut [u8],
        load: &Load<'_>,
        block: usize,
        swapped: bool,
    ) -> Result<Tally, Stop> {
        let Load { blocks, turn, .. } = *load;
        let room = &mut Room::new(room);
        let mut run = Run::new(blocks, block, room)?;
        let unwon: &mut [Unwon] = room.take(blocks.rows())?;
        let mut findings = Findings::default();
        if swapped {
            swap_block(desk, &mut run, turn, unwon)?;
        } else {
            read_block(desk, blocks, &mut run, turn, unwon, &mut findings)?;
        }
        if let Some(shelf) = load.for_lookups
            && unwon.iter().any(|&[lost, drawn]| !(lost | drawn).is_empty())
        {
            desk.write(shelf.key(block), bytemuck::cast_slice(unwon))?;
        }
        if load.as_sets {
            write_sets(desk, room, load, &mut run, unwon)?;
        }
        findings.report(desk, block, 0)
    }
}

#[inline(always)]
fn read_block(
    desk: &mut dyn Desk,
    blocks: Blocks<'_>,
    run: &mut Run<'_>,
    turn: Color,
    unwon: &mut [Unwon],
    findings: &mut Findings,
) -> Result<(), Stop> {
    let block = blocks.find(run.fixed.number).0;
    desk.open(0, DECODED.won.key(block))?;
    desk.open(1, DECODED.lost.key(block))?;
    let mut decoded = has_copies(&blocks, block).then(|| Decoded {
        won: RowReader::new(blocks, DECODED.won, 2),
        lost: RowReader::new(blocks, DECODED.lost, 2 + OpenBlocks::SLOTS),
    });
    let mut legal = Strip::EMPTY;
    for number in 0..run.shape.runs {
        run.seek(number);
        run.legal(turn, &mut legal);
        let rows = unwon[run.place..][..run.len].iter_mut().zip(&legal.0).enumerate();
        let split = |[won, lost]: [Squares; 2], legal: Cells| {
            [Cells::of(lost) & legal, legal.without(Cells::of(won | lost))]
        };
        if let Some(decoded) = &mut decoded {
            let mut row = run.base.clone();
            for (index, (unwon, &legal)) in rows {
                run.shift(&mut row, index);
                *unwon = split(decoded.filled(desk, &row, legal.squares(), findings)?, legal);
            }
        } else {
            let planes: [&[u128]; 2] = [view(desk.bytes(0))?, view(desk.bytes(1))?];
            for (index, (unwon, &legal)) in rows {
                let of =
                    |plane: &[u128]| Squares(plane.get(run.place + index).copied().unwrap_or(0));
                *unwon = split([of(planes[0]), of(planes[1])], legal);
            }
        }
    }
    Ok(())
}

/// The planes from the codec, which have only the copies that the file stores.
struct Decoded<'a> {
    won: RowReader<'a>,
    lost: RowReader<'a>,
}

impl Decoded<'_> {
    #[inline(always)]
    fn row(&mut self, desk: &mut dyn Desk, row: u64) -> Result<[Squares; 2], Stop> {
        Ok([Squares(self.won.row(desk, row)?), Squares(self.lost.row(desk, row)?)])
    }

    #[inline(always)]
    fn cell(&mut self, desk: &mut dyn Desk, row: u64, cell: Square) -> Result<[bool; 2], Stop> {
        let [won, lost] = self.row(desk, row)?;
        Ok([won.contains(cell), lost.contains(cell)])
    }

    /// The won and the lost cells of a row in a block that has copies, each as a probe would read
    /// it. Where the file stores a position twice, both must agree.
    #[inline(always)]
    fn filled(
        &mut self,
        desk: &mut dyn Desk,
        row: &Row<'_>,
        legal: Squares,
        findings: &mut Findings,
    ) -> Result<[Squares; 2], Stop> {
        let layout = row.layout;
        let twins = layout.groups.iter().find(|group| group.piece == layout.inner());
        if legal.is_empty() {
            return Ok([legal; 2]);
        } else if twins.is_none() {
            let image = row.number - row.rest + row.mirrored_rest();
            if image < row.number {
                return Ok(self.row(desk, image)?.map(Squares::mirrored));
            } else if image > row.number {
                return self.row(desk, row.number);
            }
        }
        let own = self.row(desk, row.number)?;
        let stored = row.stored();
        let twins = twins.filter(|_| !row.is_symmetric());
        let mut values = own.map(|cells| cells & stored);
        let mut placement = row.placement;
        for cell in if twins.is_some() { legal.without(stored) } else { legal } {
            let value = if let Some(twins) = twins {
                // The inner piece changes places with its lowest twin.
                let lowest = twins.places().start;
                placement[lowest] = cell;
                let others = row.number - share_of(twins, &row.placement, false);
                self.cell(desk, others + share_of(twins, &placement, false), row.placement[lowest])?
            } else {
                placement[layout.inner] = cell;
                let home = layout.locate_placement(&placement);
                self.cell(desk, home.row, home.square)?
            };
            if stored.contains(cell) && value != own.map(|cells| cells.contains(cell)) {
                findings.add(Finding::of_result(Slot::new(row.number, cell), Flaw::CopiesDiffer));
            }
            for (cells, holds) in values.iter_mut().zip(value) {
                *cells |= if holds { Squares::of(cell) } else { Squares::EMPTY };
            }
        }
        Ok(values)
    }
}

#[inline(always)]
fn swap_block(
    desk: &mut dyn Desk,
    run: &mut Run<'_>,
    turn: Color,
    unwon: &mut [Unwon],
) -> Result<(), Stop> {
    let layout = run.base.layout;
    let mut lookup = Lookup::new(layout, true, OWN, 0);
    let mut legal = Strip::EMPTY;
    for number in 0..run.shape.runs {
        run.seek(number);
        run.legal(turn, &mut legal);
        let mut row = run.base.clone();
        lookup.aim(run, &row.placement, NOBODY, layout.inner);
        for (index, unwon) in unwon[run.place..][..run.len].iter_mut().enumerate() {
            run.shift(&mut row, index);
            *unwon = [Cells::NONE; 2];
            if !legal.0[index].is_empty() {
                let cells = legal.0[index].squares();
                *unwon = lookup.over(desk, run, &row.placement, cells)?.map(Cells::of);
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn write_sets(
    desk: &dyn Desk,
    room: &mut Room<'_>,
    load: &Load<'_>,
    run: &mut Run<'_>,
    unwon: &[Unwon],
) -> Result<(), Stop> {
    let turn = load.turn;
    let mut losses = SetWriter::new(run.shape, room)?;
    let mut calm_draws = SetWriter::new(run.shape, room)?;
    let mut tense_draws = SetWriter::new(run.shape, room)?;
    let [mut lost, mut drawn, mut tense] = [Strip::EMPTY; 3];
    for number in 0..run.shape.runs {
        run.seek(number);
        for index in 0..Strip::LEN {
            let is_row = index < run.len;
            [lost.0[index], drawn.0[index]] =
                if is_row { unwon[run.place + index] } else { [Cells::NONE; 2] };
        }
        losses.push(number, run.len, &lost);
        if load.has_fouls {
            let rows = drawn.rows();
            run.checked(turn, rows, &mut tense);
            run.add_hunted(turn, rows, &mut tense);
            tense.keep(&drawn);
            drawn.remove(&tense);
            tense_draws.push(number, run.len, &tense);
        }
        calm_draws.push(number, run.len, &drawn);
    }
    let block = load.blocks.find(run.fixed.number).0;
    losses.write(desk, shelves::lost(turn).key(block))?;
    calm_draws.write(desk, shelves::calm(turn).key(block))?;
    tense_draws.write(desk, shelves::tense(turn).key(block))
}
