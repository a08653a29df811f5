//! The best quiet move of some cells, among the few that lead to marked positions.

use super::levels::for_each_cell;
use super::links::{Link, Links, group_links, inner_destinations};
use super::marks::{MarkReader, MarkRow};
use super::quiet::Movers;
use super::run::{Chosen, RUN, RunCells};
use crate::xiangqi::work::{Desk, Room, Stop, tuned};
use crate::xiangqi::{Square, Squares};

/// What the side to move wants of its successors' bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Least,
    Greatest,
}

/// The best bounds among the marked successors of each cell of a run.
pub struct Pulled<'a> {
    aim: Aim,
    /// The cells that have such a successor.
    pub reached: RunCells,
    bounds: &'a mut [[[u16; 2]; Square::COUNT]],
}

impl<'a> Pulled<'a> {
    pub const ROOM: usize = Room::size::<[[u16; 2]; Square::COUNT]>(RUN);

    pub fn new(aim: Aim, room: &mut Room<'a>) -> Result<Self, Stop> {
        Ok(Self { aim, reached: [Squares::EMPTY; RUN], bounds: room.take(RUN)? })
    }

    /// The bounds that stand for no successor at all.
    #[inline(always)]
    fn worst(&self) -> [u16; 2] {
        [if self.aim == Aim::Least { u16::MAX } else { 0 }; 2]
    }

    /// A cell's best bound for each foul.
    #[inline(always)]
    pub fn get(&self, index: usize, cell: Square) -> [u16; 2] {
        self.bounds[index][cell.index()]
    }

    #[inline(always)]
    fn add(&mut self, index: usize, cell: Square, successors: &MarkRow<'_>, to: Square) {
        let Some(mark) = successors.get(to) else { return };
        let best = &mut self.bounds[index][cell.index()];
        *best = match self.aim {
            Aim::Least => [best[0].min(mark.bounds[0]), best[1].min(mark.bounds[1])],
            Aim::Greatest => [best[0].max(mark.bounds[0]), best[1].max(mark.bounds[1])],
        };
    }

    /// Takes in one move of an outer piece, from some of a row's cells.
    #[inline(always)]
    fn add_link(&mut self, index: usize, cells: Squares, link: &Link, successors: &MarkRow<'_>) {
        let cells = cells.without(link.path) & successors.cells.mirrored_if(link.mirrored);
        self.reached[index] |= cells;
        for_each_cell(
            cells,
            #[inline(always)]
            |cell| {
                let to = if link.mirrored { cell.mirrored() } else { cell };
                self.add(index, cell, successors, to);
            },
        );
    }

    /// The moves that a run's rows share.
    #[inline(always)]
    fn pull_shared(
        &mut self,
        desk: &mut dyn Desk,
        movers: Movers<'_>,
        rows: &Chosen,
        next: &mut MarkReader<'_>,
    ) -> Result<(), Stop> {
        let run = movers.run;
        let mut links = Links::new();
        run.shared_links(movers.turn, &mut links);
        for link in &links {
            let mut steps = rows.along(run, link);
            let mut pending = steps.next();
            while let Some((_, first_row)) = pending {
                let sheet = next.open(desk, first_row)?;
                let marks = MarkReader::view(desk, sheet)?;
                marks.prefetch((first_row - sheet.first) as usize, run.len);
                while let Some((index, row)) = pending
                    && let Some(place) = sheet.place(row)
                {
                    if !marks.cells(place).is_empty() {
                        self.add_link(index, movers.cells[index], link, &marks.row(place));
                    }
                    pending = steps.next();
                }
            }
        }
        Ok(())
    }

    /// The moves of the inner piece and of the last group.
    #[inline(always)]
    fn pull_within_run(
        &mut self,
        desk: &mut dyn Desk,
        movers: Movers<'_>,
        rows: &Chosen,
        next: &mut MarkReader<'_>,
    ) -> Result<(), Stop> {
        let run = movers.run;
        let marked = next.cells(desk, run)?;
        let mut any = Squares::EMPTY;
        for &cells in &marked {
            any |= cells;
        }
        let last = run.last_group_of(movers.turn);
        let mut links = Links::new();
        for index in rows.iter() {
            let row = run.row(index);
            let cells = movers.cells[index];
            if row.layout.inner().color == movers.turn && !marked[index].is_empty() {
                let successors = next.row(desk, row.number)?;
                for cell in cells {
                    for to in inner_destinations(&row, cell) & successors.cells {
                        self.reached[index] |= Squares::of(cell);
                        self.add(index, cell, &successors, to);
                    }
                }
            }
            // A group with more placements than a run has rows also moves to other runs.
            let may_hit = |radix: u32| !(any & cells).is_empty() || radix as usize > RUN;
            let Some(last) = last.filter(|last| may_hit(last.radix)) else { continue };
            links.clear();
            group_links(
                &row,
                last,
                #[inline(always)]
                |link| {
                    let target = link.row.wrapping_sub(run.first);
                    if target >= run.len as u64 || !(marked[target as usize] & cells).is_empty() {
                        _ = links.push(link);
                    }
                },
            );
            for link in &links {
                self.add_link(index, cells, link, &next.row(desk, link.row)?);
            }
        }
        Ok(())
    }
}

tuned! {
    /// Finds the best bounds of the movers' cells, which lie in `rows`.
    pub fn pull(
        desk: &mut dyn Desk,
        movers: Movers<'_>,
        rows: &Chosen,
        next: &mut MarkReader<'_>,
        pulled: &mut Pulled<'_>,
    ) -> Result<(), Stop> {
        for index in rows.iter() {
            pulled.reached[index] = Squares::EMPTY;
            pulled.bounds[index] = [pulled.worst(); Square::COUNT];
        }
        pulled.pull_shared(desk, movers, rows, next)?;
        pulled.pull_within_run(desk, movers, rows, next)
    }
}
