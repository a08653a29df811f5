//! From what the files hold to grids in which every copy of a position has its value.

use super::Flaw;
use super::findings::{Finding, Findings};
use super::grids::{GridWriter, Scale, ValueReader, Values};
use super::levels::Levels;
use super::run::Run;
use super::sheets::{Slots, has_copies};
use super::shelves::{GridShelves, SMALLER_RESULTS};
use crate::xiangqi::codec::{self, Copies};
use crate::xiangqi::index::{Row, Slot};
use crate::xiangqi::work::{Blocks, Desk, Grid, Host, Room, Shelf, Stop, Tally, tuned, view};
use crate::xiangqi::{Color, Metric, Squares};

pub const ROOM: usize = GridWriter::ROOM;

/// A row's cells in the block of a plane.
#[inline(always)]
pub fn plane_row(plane: &[u128], place: usize) -> Squares {
    Squares::from_bits(plane.get(place).copied().unwrap_or(0))
}

/// One side's stored losses. Without a metric, each is taken to be at level 1.
pub fn losses(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Option<Metric>,
    loser: Color,
    into: GridShelves,
    findings: &mut Findings,
) -> Result<Values, Stop> {
    match metric {
        Some(metric) => {
            codec::decode_losses(host, blocks, metric, loser, Copies::Stored, into.plain)?;
        }
        None => from_results(host, blocks, loser, Wanted::Lost, into.plain)?,
    }
    fill_copies(host, blocks, loser, into, findings)
}

/// What a table is worth to a loser that captures into it, where the count ends with the capture:
/// nothing, unless it saves the game.
pub fn escapes(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    winner: Color,
    into: GridShelves,
) -> Result<Values, Stop> {
    // On the scale of losses, a 1 is worth `NEVER`.
    from_results(host, blocks, winner, Wanted::NotWon, into.plain)?;
    fill_copies(host, blocks, winner, into, &mut Findings::default())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Lost,
    NotWon,
}

/// Writes a grid that has 1 in the stored cells with some results.
fn from_results(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    turn: Color,
    wanted: Wanted,
    into: Shelf,
) -> Result<(), Stop> {
    codec::decode_results(host, blocks, turn, Copies::Stored, SMALLER_RESULTS)?;
    host.clear(into);
    host.pass("verify: results", blocks.count(), ROOM, &|block, desk, room| {
        spread_block(desk, room, Grid { blocks, shelf: into }, block, turn, wanted)
    })?;
    host.clear(SMALLER_RESULTS.won);
    host.clear(SMALLER_RESULTS.lost);
    Ok(())
}

tuned! {
    fn spread_block(
        desk: &mut dyn Desk,
        room: &mut [u8],
        grid: Grid<'_>,
        block: usize,
        turn: Color,
        wanted: Wanted,
    ) -> Result<Tally, Stop> {
        let shelf = if wanted == Wanted::Lost { SMALLER_RESULTS.lost } else { SMALLER_RESULTS.won };
        desk.open(0, shelf.key(block))?;
        let plane = view(desk.bytes(0))?;
        if plane.is_empty() && wanted == Wanted::Lost {
            return Ok(Tally::NONE);
        }
        let mut writer = GridWriter::new(grid, block, &mut Room::new(room))?;
        let first = grid.blocks.rows_of(block).start;
        let mut run = Run::before(grid.blocks, block);
        while run.advance() {
            for index in 0..run.len {
                let mut cells = plane_row(plane, (run.first - first) as usize + index);
                if wanted == Wanted::NotWon {
                    // The copies that are not stored will be overwritten.
                    cells = run.row(index).legal(turn).without(cells);
                }
                writer.push(desk, &Levels::splat(1).only(cells))?;
            }
        }
        Ok(Tally::NONE)
    }
}

/// Gives every copy of a position the value of the slot that a probe reads.
fn fill_copies(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    turn: Color,
    shelves: GridShelves,
    findings: &mut Findings,
) -> Result<Values, Stop> {
    host.clear(shelves.filled);
    let sheets = Grid { blocks, shelf: shelves.plain }.sheets();
    let blocks_in_use = host.pass("verify: empty", blocks.count(), 0, &|block, desk, _| {
        for sheet in 0..sheets {
            desk.open(0, shelves.plain.part(block, sheet))?;
            if !desk.bytes(0).is_empty() {
                return Ok(Tally::of(1));
            }
        }
        Ok(Tally::NONE)
    })?;
    let is_worthless = blocks_in_use.count == 0;
    if !is_worthless {
        let tally =
            host.pass(
                "verify: copies",
                blocks.count(),
                ROOM,
                &|block, desk, room| match has_copies(&blocks, block) {
                    true => fill_block(desk, room, blocks, block, turn, shelves),
                    false => Ok(Tally::NONE),
                },
            )?;
        findings.collect(host, tally)?;
    }
    if !blocks.layout().twin_places().is_empty() {
        host.clear(shelves.plain);
    }
    Ok(Values { shelves, scale: Scale::LOSSES, is_worthless })
}

tuned! {
    fn fill_block(
        desk: &mut dyn Desk,
        room: &mut [u8],
        blocks: Blocks<'_>,
        block: usize,
        turn: Color,
        shelves: GridShelves,
    ) -> Result<Tally, Stop> {
        let mut reader = Values::on(shelves.plain, Scale::PLAIN).reader(blocks, &mut Slots::default());
        let grid = Grid { blocks, shelf: shelves.filled };
        let mut writer = GridWriter::new(grid, block, &mut Room::new(room))?;
        let mut findings = Findings::default();
        let mut run = Run::before(blocks, block);
        while run.advance() {
            for index in 0..run.len {
                let row = filled_row(desk, &mut reader, &run.row(index), turn, &mut findings)?;
                writer.push(desk, &row)?;
            }
        }
        findings.report(desk, block, 0)
    }
}

/// A row of a block that has copies. Where the file stores a position twice, both must agree.
#[inline(always)]
fn filled_row(
    desk: &mut dyn Desk,
    reader: &mut ValueReader<'_>,
    row: &Row<'_>,
    turn: Color,
    findings: &mut Findings,
) -> Result<Levels, Stop> {
    let layout = row.layout;
    if layout.twin_places().is_empty() {
        let image = row.number - row.rest + row.mirrored_rest();
        if image < row.number {
            return Ok(reader.row(desk, image)?.mirrored());
        } else if image > row.number {
            return reader.row(desk, row.number);
        }
    }
    let mut levels = reader.row(desk, row.number)?;
    let legal = row.legal(turn);
    let stored = row.stored();
    let mut placement = row.placement;
    for cell in if row.is_symmetric() { legal } else { legal.without(stored) } {
        placement[layout.inner] = cell;
        let home = layout.locate_placement(&placement);
        let level = reader.cell(desk, home.row, home.square)?;
        if stored.contains(cell) && level != levels[cell] {
            let slot = Slot::new(row.number, cell);
            findings.add(Finding {
                level: 0,
                winner_to_move: false,
                slot,
                flaw: Flaw::CopiesDiffer,
            });
        }
        levels[cell] = level;
    }
    Ok(levels)
}
