//! Whole sections as plain vectors, through the codec. The bytes stay in memory, so this is for
//! small tables.

use std::fs;
use std::path::Path;

use canju::{Color, Metric, Rules, Tablebase};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::codec::{self, Copies, GuideRecord, ResultPlanes};
use canju_core::xiangqi::index::{Guide, Layout};
use canju_core::xiangqi::work::{Blocks, Cells, Desk, Grid, GridReader, Host, Shelf, Stop, view};
use canju_tables::store::{self, Content, Summary};
use canju_tables::work::{Budget, Workshop};

const PLANES: ResultPlanes = ResultPlanes { won: Shelf::warm(200), lost: Shelf::warm(201) };
/// Any other input or output.
const OTHER: Shelf = Shelf::warm(202);

/// The codec at work on one table.
pub struct Whole<'a> {
    /// Where the encoded sections lie.
    pub workshop: Workshop<'a>,
    blocks: Blocks<'a>,
}

impl<'a> Whole<'a> {
    /// It reads from `tables`.
    pub fn new(tables: &'a Tablebase, layout: &'a Layout) -> Self {
        Self::on(Workshop::new(tables, Budget::default()), layout)
    }

    /// The same on a given workshop.
    pub fn on(workshop: Workshop<'a>, layout: &'a Layout) -> Self {
        Self { workshop, blocks: Blocks::new(layout) }
    }

    fn for_each_block(&mut self, mut step: impl FnMut(&mut dyn Desk, usize) -> Result<(), Stop>) {
        let mut blocks = 0..self.blocks.count();
        let mut all =
            |desk: &mut dyn Desk, _: &mut [u8]| blocks.try_for_each(|block| step(desk, block));
        self.workshop.alone("test", 0, &mut all).unwrap();
    }

    /// Each row's won and lost cells.
    pub fn results(&mut self, turn: Color, copies: Copies) -> Result<Vec<[Squares; 2]>, Stop> {
        codec::decode_results(&mut self.workshop, self.blocks, turn, copies, PLANES)?;
        let mut rows = Vec::new();
        let count = self.blocks.rows();
        self.for_each_block(|desk, block| {
            desk.open(0, PLANES.won.key(block))?;
            desk.open(1, PLANES.lost.key(block))?;
            let planes = [view::<u128>(desk.bytes(0))?, view::<u128>(desk.bytes(1))?];
            let cells = |plane: &[u128], place: usize| plane.get(place).copied().unwrap_or(0);
            rows.extend(
                (0..count).map(|place| planes.map(|plane| Squares::from_bits(cells(plane, place)))),
            );
            Ok(())
        });
        Ok(rows)
    }

    fn take_grid(&mut self) -> Vec<Cells> {
        let blocks = self.blocks;
        let mut rows = Vec::new();
        let mut reader = GridReader::new(Grid { blocks, shelf: OTHER }, 0);
        self.for_each_block(|desk, block| {
            blocks
                .rows_of(block)
                .try_for_each(|row| reader.row(desk, row).map(|cells| rows.push(cells)))
        });
        rows
    }

    /// Each row's distances with the loser to move.
    pub fn losses(
        &mut self,
        metric: Metric,
        loser: Color,
        copies: Copies,
    ) -> Result<Vec<Cells>, Stop> {
        codec::decode_losses(&mut self.workshop, self.blocks, metric, loser, copies, OTHER)?;
        Ok(self.take_grid())
    }

    /// Each row's distances with the winner to move, if the file has them.
    pub fn wins(&mut self, metric: Metric, winner: Color) -> Result<Option<Vec<Cells>>, Stop> {
        let workshop = &mut self.workshop;
        let blocks = self.blocks;
        let is_stored =
            codec::decode_wins(workshop, blocks, metric, winner, Copies::Stored, OTHER)?;
        Ok(is_stored.then(|| self.take_grid()))
    }

    /// A winner's guides.
    pub fn guides(&mut self, metric: Metric, winner: Color) -> Result<Vec<Guide>, Stop> {
        codec::read_guides(&mut self.workshop, self.blocks, metric, winner, OTHER)?;
        let mut guides = Vec::new();
        self.for_each_block(|desk, block| {
            desk.open(0, OTHER.key(block))?;
            let records = view::<GuideRecord>(desk.bytes(0))?;
            guides.extend(records.iter().map(|record| record.guide().unwrap()));
            Ok(())
        });
        Ok(guides)
    }

    /// A winner's summary.
    pub fn summary(&mut self, metric: Metric, winner: Color) -> Result<Summary, Stop> {
        let material = self.blocks.layout().material();
        codec::read_summary(&mut self.workshop, material, metric, winner, OTHER)?;
        let mut numbers = Vec::new();
        self.for_each_block(|desk, block| {
            desk.open(0, OTHER.key(block))?;
            numbers.extend_from_slice(view::<u64>(desk.bytes(0))?);
            Ok(())
        });
        let longest = numbers.remove(0).checked_sub(1).map(canju_core::xiangqi::index::Slot);
        Ok(Summary { by_plies: numbers, longest })
    }

    /// Encodes the results of all stored sides to move, from each row's won and lost cells.
    pub fn encode_results(&mut self, rows: impl Fn(u64, Color) -> [Squares; 2]) {
        let blocks = self.blocks;
        for &turn in &Color::ALL[usize::from(blocks.layout().material().is_symmetric())..] {
            self.for_each_block(|desk, block| {
                let rows: Vec<_> = blocks.rows_of(block).map(|row| rows(row, turn)).collect();
                let plane = |which: usize| -> Vec<u8> {
                    rows.iter().flat_map(|row| row[which].bits().to_ne_bytes()).collect()
                };
                desk.write(PLANES.won.key(block), &plane(0))?;
                desk.write(PLANES.lost.key(block), &plane(1))
            });
            codec::encode_results(&mut self.workshop, blocks, turn, PLANES).unwrap();
        }
    }

    fn put_grid(&mut self, rows: impl Fn(u64) -> Cells) {
        let grid = Grid { blocks: self.blocks, shelf: OTHER };
        let mut spare = vec![0; Grid::SHEET_BYTES];
        self.for_each_block(|desk, block| {
            let rows: Vec<_> = grid.blocks.rows_of(block).map(&rows).collect();
            let mut sheets = rows.chunks(Grid::SHEET_ROWS).enumerate();
            sheets.try_for_each(|(sheet, rows)| grid.write(desk, block, sheet, rows, &mut spare))
        });
    }

    /// Encodes all that a file of distances must have for one winner.
    pub fn encode_run(
        &mut self,
        winner: Color,
        losses: impl Fn(u64) -> Cells,
        mut guides: &[Guide],
        summary: &Summary,
    ) {
        let blocks = self.blocks;
        self.put_grid(losses);
        codec::encode_losses(&mut self.workshop, blocks, !winner, Some(OTHER)).unwrap();

        self.for_each_block(|desk, block| {
            let count =
                guides.partition_point(|guide| guide.slot.row() < blocks.rows_of(block).end);
            let mut bytes = Vec::new();
            for record in guides.split_off(..count).unwrap().iter().copied().map(GuideRecord::new) {
                bytes.extend(record.slot.to_ne_bytes());
                bytes.extend([record.squares, record.unused].as_flattened());
            }
            desk.write(OTHER.key(block), &bytes)
        });
        codec::encode_guides(&mut self.workshop, blocks, winner, OTHER).unwrap();

        let longest = summary.longest.map_or(0, |slot| slot.0 + 1);
        let numbers = [longest].into_iter().chain(summary.by_plies.iter().copied());
        let bytes: Vec<u8> = numbers.flat_map(u64::to_ne_bytes).collect();
        self.workshop.alone("test", 0, &mut |desk, _| desk.write(OTHER.key(0), &bytes)).unwrap();
        codec::encode_summary(&mut self.workshop, winner, OTHER).unwrap();
    }

    /// Encodes the optional distances of a winner's wins.
    pub fn encode_wins(&mut self, winner: Color, wins: impl Fn(u64) -> Cells) {
        self.put_grid(wins);
        codec::encode_wins(&mut self.workshop, self.blocks, winner, OTHER).unwrap();
    }

    /// The file of the sections that have been encoded.
    pub fn file(&mut self, content: Content) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut sink = |piece: &[u8]| {
            bytes.extend_from_slice(piece);
            Ok(())
        };
        let material = self.blocks.layout().material();
        codec::write_file(&mut self.workshop, material, content, &mut sink).unwrap();
        bytes
    }

    /// Writes that file into a folder, in place of any that is there.
    pub fn write(&mut self, dir: &Path, content: Content) {
        let path = store::path(dir, self.blocks.layout().material(), content, Rules::Axf1);
        // The old file may be a link to one that other tests share.
        let _ = fs::remove_file(&path);
        fs::create_dir_all(dir).unwrap();
        fs::write(path, self.file(content)).unwrap();
    }
}

/// Writes a file of results, from each row's won and lost cells for a side to move.
pub fn write_results(dir: &Path, layout: &Layout, rows: impl Fn(u64, Color) -> [Squares; 2]) {
    let tables = Tablebase::open(dir).unwrap();
    let mut whole = Whole::new(&tables, layout);
    whole.encode_results(rows);
    whole.write(dir, Content::Results);
}
