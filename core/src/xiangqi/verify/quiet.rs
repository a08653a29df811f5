//! The best quiet move of every cell of a run.

use super::grids::ValueReader;
use super::inner::{InnerMoves, Padded};
use super::levels::{Levels, NEVER};
use super::links::{Link, Links, group_links};
use super::marks::{MarkReader, MarkSheet};
use super::run::{Chosen, RUN, Run};
use crate::xiangqi::index::Row;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::work::{Desk, Room, Stop, tuned};
use crate::xiangqi::{Color, Squares};

/// What the positions after a move are worth.
pub struct Successors<'s, 'a> {
    /// Their values, which must be filled in for every copy of a position.
    pub values: &'s mut ValueReader<'a>,
    /// Positions that are to count as 0.
    pub hidden: Option<&'s mut MarkReader<'a>>,
}

impl Successors<'_, '_> {
    #[inline(always)]
    fn row(&mut self, desk: &mut dyn Desk, row: u64) -> Result<Levels, Stop> {
        let hidden = match &mut self.hidden {
            Some(marks) => marks.row(desk, row)?.cells,
            None => Squares::EMPTY,
        };
        Ok(self.values.row(desk, row)?.only(!hidden))
    }

    /// Raises the chosen rows of `best` by one of a run's shared moves. If the move leads to a
    /// mirror image, then so is `best`.
    #[inline(always)]
    fn follow(
        &mut self,
        desk: &mut dyn Desk,
        run: &Run<'_>,
        rows: &Chosen,
        link: &Link,
        best: &mut [Levels],
    ) -> Result<(), Stop> {
        let free = !link.path.mirrored_if(link.mirrored);
        let mut steps = rows.along(run, link);
        let mut pending = steps.next();
        while let Some((_, first_row)) = pending {
            let sheet = self.values.sheets.open(desk, first_row)?;
            let hidden = match &mut self.hidden {
                Some(marks) => Some(marks.open(desk, first_row)?),
                None => None,
            };
            // Both have the same sheets, as they are of one table.
            let values = self.values.view(desk, sheet);
            let hidden = match hidden {
                Some(sheet) => MarkReader::view(desk, sheet)?,
                None => MarkSheet::default(),
            };
            while let Some((index, row)) = pending
                && let Some(place) = sheet.place(row)
            {
                if !values.is_worthless() {
                    best[index].raise(&values.row(place), free.without(hidden.cells(place)));
                }
                pending = steps.next();
            }
        }
        Ok(())
    }
}

/// Room for finding quiet moves.
pub struct QuietRoom<'a> {
    /// The successors in the run's own rows.
    own: Padded<'a>,
    spare: Padded<'a>,
    /// The best of the moves that lead to mirror images, itself mirrored.
    images: &'a mut [Levels],
    links: Links,
}

impl<'a> QuietRoom<'a> {
    pub const ROOM: usize = 2 * Padded::ROOM + Room::size::<Levels>(RUN);

    pub fn new(room: &mut Room<'a>) -> Result<Self, Stop> {
        Ok(Self {
            own: Padded::new(room)?,
            spare: Padded::new(room)?,
            images: room.take(RUN)?,
            links: Links::new(),
        })
    }
}

/// The cells of a run whose moves are asked for.
#[derive(Clone, Copy)]
pub struct Movers<'a> {
    pub run: &'a Run<'a>,
    pub turn: Color,
    /// For each row, some cells that are legal with that side to move.
    pub cells: &'a [Squares],
}

tuned! {
    /// Sets each of the movers' cells in `best` to the worth of its best quiet move, or to 0 if it
    /// has none. The other cells mean nothing.
    pub fn best_quiet(
        desk: &mut dyn Desk,
        room: &mut QuietRoom<'_>,
        movers: Movers<'_>,
        next: Successors<'_, '_>,
        best: &mut [Levels],
    ) -> Result<(), Stop> {
        let mut next = next;
        let run = movers.run;
        let rows = Chosen::with(&movers.cells[..run.len]);
        if rows.is_empty() {
            return Ok(());
        }
        best[..run.len].fill(Levels::ZERO);
        moves_within_run(desk, room, movers, &rows, &mut next, best)?;

        // Most positions are not lost, and have found a move that shows it by now.
        let mut unsettled = [Squares::EMPTY; RUN];
        for index in rows.iter() {
            unsettled[index] = movers.cells[index] & best[index].cells_where(|best| best != NEVER);
        }
        let rows = Chosen::with(&unsettled[..run.len]);
        if rows.is_empty() {
            return Ok(());
        }

        run.shared_links(movers.turn, &mut room.links);
        let has_images = room.links.iter().any(|link| link.mirrored);
        if has_images {
            room.images[..run.len].fill(Levels::ZERO);
        }
        for link in &room.links {
            let best = if link.mirrored { &mut *room.images } else { &mut *best };
            next.follow(desk, run, &rows, link, best)?;
        }
        if has_images {
            for index in rows.iter() {
                best[index] = best[index].max(&room.images[index].mirrored());
            }
        }
        Ok(())
    }
}

/// The moves of the inner piece and of the last group.
#[inline(always)]
fn moves_within_run(
    desk: &mut dyn Desk,
    room: &mut QuietRoom<'_>,
    movers: Movers<'_>,
    rows: &Chosen,
    next: &mut Successors<'_, '_>,
    best: &mut [Levels],
) -> Result<(), Stop> {
    let run = movers.run;
    let inner = run.row(0).layout.inner();
    let last = run.last_group_of(movers.turn);
    if inner.color != movers.turn && last.is_none() {
        return Ok(());
    }
    let mut any = Levels::ZERO;
    let hidden = match &mut next.hidden {
        Some(marks) => marks.cells(desk, run)?,
        None => [Squares::EMPTY; RUN],
    };
    for (index, &hidden) in hidden[..run.len].iter().enumerate() {
        let row = next.values.row(desk, run.first + index as u64)?.only(!hidden);
        any = any.max(&row);
        room.own.set(index, row);
    }
    let is_worthless = any.greatest() == 0;
    if inner.color == movers.turn && !is_worthless {
        InnerMoves { run, rows, next: &room.own, best }.raise(inner, &mut room.spare);
    }
    // A group with more placements than a run has rows also moves to other runs.
    let Some(last) = last.filter(|last| !is_worthless || last.radix as usize > RUN) else {
        return Ok(());
    };
    for index in rows.iter() {
        let mut row = best[index];
        let mut to_other_runs = false;
        group_links(
            &run.row(index),
            last,
            #[inline(always)]
            |link| match link.row.wrapping_sub(run.first) {
                target if target < run.len as u64 => {
                    row.raise(room.own.row(target as usize), !link.path)
                }
                _ => to_other_runs = true,
            },
        );
        best[index] = row;
        if to_other_runs {
            moves_to_other_runs(desk, &run.row(index), last, next, &mut best[index])?;
        }
    }
    Ok(())
}

tuned! {
    /// All moves of the last group in one row, each read by itself.
    fn moves_to_other_runs(
        desk: &mut dyn Desk,
        row: &Row<'_>,
        last: &Group,
        next: &mut Successors<'_, '_>,
        best: &mut Levels,
    ) -> Result<(), Stop> {
        let mut links = Links::new();
        group_links(row, last, |link| _ = links.push(link));
        for link in &links {
            best.raise(&next.row(desk, link.row)?, !link.path);
        }
        Ok(())
    }
}
