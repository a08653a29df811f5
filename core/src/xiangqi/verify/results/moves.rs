//! The one question that every pass asks: which cells of a run have a quiet move into a set?

use super::super::links::{Link, destinations, group_links, palace_links};
use super::cells::{Cells, Rows, Strip, first_rows, for_each_row};
use super::run::{RUN, Run, Shape, fixed_row};
use super::sets::{SetBlock, SetRun};
use super::within::{self, Moving};
use crate::xiangqi::index::group::Group;
use crate::xiangqi::work::{Blocks, Desk, Shelf, Stop, tuned};
use crate::xiangqi::{Color, Kind, Squares};

/// The most neighbours of a block. Only a table beyond any machine could have more.
const MOST_NEIGHBOURS: usize = 80;

/// A move of a fixed piece, which leads to another block.
#[derive(Clone, Copy)]
struct Neighbour {
    block: usize,
    /// The squares that the piece passes on its way.
    path: Squares,
    /// Whether that block holds the mirror images.
    mirrored: bool,
    moving: Moving,
}

/// One side's moves in one block.
pub struct Mover {
    turn: Color,
    block: usize,
    shape: Shape,
    neighbours: heapless::Vec<Neighbour, MOST_NEIGHBOURS>,
}

/// The blocks of a set that a [`Mover`] can get to.
pub struct Targets<'d> {
    own: SetBlock<'d>,
    neighbours: heapless::Vec<(Neighbour, SetBlock<'d>), MOST_NEIGHBOURS>,
}

impl Targets<'_> {
    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.neighbours.is_empty()
    }
}

impl Mover {
    /// The slots that one set takes.
    pub const SLOTS: usize = MOST_NEIGHBOURS + 1;

    /// The most blocks of one set that are open at once.
    pub fn most_open(blocks: Blocks<'_>) -> usize {
        let layout = blocks.layout();
        let moves = |group: &Group| match group.piece.kind {
            Kind::Rook | Kind::Cannon => 17,
            Kind::Horse => 8,
            _ => 4,
        } * usize::from(group.count);
        let of_side = |color: Color| {
            let fixed = layout.groups[..blocks.fixed_groups()].iter();
            let palace = if layout.palace_places(color).len() > 1 { 6 } else { 4 };
            palace + fixed.filter(|group| group.piece.color == color).map(moves).sum::<usize>()
        };
        blocks.count().min(1 + of_side(Color::Red).max(of_side(Color::Black)))
    }

    pub fn new(blocks: Blocks<'_>, block: usize, turn: Color) -> Result<Self, Stop> {
        let row = fixed_row(blocks, block);
        let mut neighbours = heapless::Vec::new();
        let mut has_all = true;
        let mut add = |link: Link, moving: Moving| {
            let block = blocks.find(link.row).0;
            let path = link.path.without(Squares::of(link.mv.to));
            let neighbour = Neighbour { block, path, mirrored: link.mirrored, moving };
            has_all &= neighbours.push(neighbour).is_ok();
        };
        palace_links(&row, turn, |link| add(link, Moving::Reversibly));
        let fixed = &blocks.layout().groups[..blocks.fixed_groups()];
        for group in fixed.iter().filter(|group| group.piece.color == turn) {
            group_links(&row, group, |link| {
                add(link, Moving::of(group.piece, link.mv.from, link.mv.to));
            });
        }
        // Mirror images are slow to read, so they come when the fewest cells are left.
        neighbours.sort_unstable_by_key(|neighbour: &Neighbour| neighbour.mirrored);
        let shape = Shape::new(blocks);
        has_all.then_some(Self { turn, block, shape, neighbours }).ok_or(Stop::Memory)
    }

    /// Opens a set in the slots from `first_slot` on.
    pub fn open(&self, desk: &mut dyn Desk, shelf: Shelf, first_slot: usize) -> Result<(), Stop> {
        desk.open(first_slot, shelf.key(self.block))?;
        for (neighbour, slot) in self.neighbours.iter().zip(first_slot + 1..) {
            desk.open(slot, shelf.key(neighbour.block))?;
        }
        Ok(())
    }

    /// The set that was [opened](Self::open) there.
    pub fn targets<'d>(&self, desk: &'d dyn Desk, first_slot: usize) -> Result<Targets<'d>, Stop> {
        let mut neighbours = heapless::Vec::new();
        for (&neighbour, slot) in self.neighbours.iter().zip(first_slot + 1..) {
            let block = SetBlock::in_slot(desk, slot, self.shape)?;
            if !block.is_empty() {
                _ = neighbours.push((neighbour, block));
            }
        }
        Ok(Targets { own: SetBlock::in_slot(desk, first_slot, self.shape)?, neighbours })
    }
}

/// The moves of one kind, into one set.
#[derive(Clone, Copy)]
pub struct Reach<'s> {
    pub mover: &'s Mover,
    pub moving: Moving,
    pub targets: &'s Targets<'s>,
}

tuned! {
    /// Takes out of `cells` all that have such a move. They lie in `rows`, and must be legal.
    pub fn strike(reach: Reach<'_>, run: &Run<'_>, rows: Rows, cells: &mut Strip) {
        let mut rows = rows;
        if rows == 0 {
            return;
        }
        if within_run(reach, run, rows, cells) {
            rows = cells.rows();
            if rows == 0 {
                return;
            }
        }
        middle_groups(reach, run, rows, cells);
        let mut image = None;
        for (neighbour, block) in &reach.targets.neighbours {
            if neighbour.moving != reach.moving {
                continue;
            } else if neighbour.mirrored {
                let image = *image.get_or_insert_with(|| mirrored_run(run));
                from_image(run, block, image, rows, cells);
            } else if (neighbour.path & run.base.occupied).is_empty() {
                along(run, block.run(run.number), neighbour.path, rows, cells);
            }
        }
        if let Some(last) = run.last.filter(|last| last.count > 1 && last.piece.color == reach.mover.turn) {
            last_like_pieces(reach, run, last, cells);
        }
    }
}

/// Strikes by the moves that stay within the run, and says whether there may have been any.
#[inline(always)]
fn within_run(reach: Reach<'_>, run: &Run<'_>, rows: Rows, cells: &mut Strip) -> bool {
    let Reach { mover, moving, targets } = reach;
    let may_move = |piece: crate::xiangqi::Piece| {
        piece.color == mover.turn && (moving == Moving::Reversibly || piece.kind == Kind::Pawn)
    };
    let own = targets.own.run(run.number);
    let inner_moves = may_move(run.base.layout.inner()) && own.listed & rows != 0;
    let last = run.last.filter(|last| last.count == 1 && may_move(last.piece) && own.listed != 0);
    if !inner_moves && last.is_none() {
        return false;
    }
    let mut targets = Strip::EMPTY;
    own.spread(&mut targets);
    if inner_moves {
        within::inner(run, moving, own.listed & rows, &targets, cells);
    }
    match last {
        Some(last) if matches!(last.piece.kind, Kind::Rook | Kind::Cannon) => {
            within::last_slider(run, &targets, cells);
        }
        Some(last) => within::last_stepper(run, last, moving, rows, &targets, cells),
        None => {}
    }
    true
}

/// The runs between one value of a middle group's digit and the next.
#[inline(always)]
fn stride(run: &Run<'_>, group: &Group) -> usize {
    (group.stride as u32 / run.shape.radix as u32) as usize * run.shape.chunks
}

/// Strikes by the moves that lead to other runs of the block, with the last group where it is.
#[inline(always)]
fn middle_groups(reach: Reach<'_>, run: &Run<'_>, rows: Rows, cells: &mut Strip) {
    if reach.targets.own.is_empty() {
        return;
    }
    for group in run.middle {
        let can_move = reach.moving == Moving::Reversibly || group.piece.kind == Kind::Pawn;
        if group.piece.color != reach.mover.turn || !can_move {
            continue;
        }
        let stride = stride(run, group);
        let mut placement = run.base.placement;
        let first = run.number - group.digit(&placement[group.places()], false) as usize * stride;
        for place in group.places() {
            let from = placement[place];
            destinations(
                group.piece,
                from,
                run.base.occupied,
                #[inline(always)]
                |to, path| {
                    if Moving::of(group.piece, from, to) == reach.moving {
                        placement[place] = to;
                        let digit = group.digit(&placement[group.places()], false) as usize;
                        let targets = reach.targets.own.run(first + digit * stride);
                        along(run, targets, path.without(Squares::of(to)), rows, cells);
                    }
                },
            );
            placement[place] = from;
        }
    }
}

/// Strikes by one move that leads from each row to the same one of another run, over a `path`.
#[inline(always)]
fn along(run: &Run<'_>, targets: SetRun<'_>, path: Squares, rows: Rows, cells: &mut Strip) {
    let mut rows = rows & targets.listed;
    if rows == 0 {
        return;
    }
    let blocked = if path.is_empty() { 0 } else { run.rows_on(path) };
    rows &= !blocked;
    let path = Cells::of(path);
    if targets.listed == first_rows(run.len) && rows.count_ones() > 8 {
        let mut start = 0;
        for_each_row(
            blocked | 1 << run.len,
            #[inline(always)]
            |end| {
                for (cells, target) in cells.0[start..end].iter_mut().zip(&targets.cells[start..]) {
                    *cells = cells.without(target.without(path));
                }
                start = end + 1;
            },
        );
    } else {
        for_each_row(
            rows,
            #[inline(always)]
            |index| {
                cells.0[index] = cells.0[index].without(targets.listed_row(index).without(path))
            },
        );
    }
}

/// The first of the runs that hold this one's mirror images.
#[inline(always)]
fn mirrored_run(run: &Run<'_>) -> usize {
    let mut number = 0;
    for group in run.middle {
        number +=
            group.digit(&run.base.placement[group.places()], true) as usize * stride(run, group);
    }
    number
}

/// Strikes by a move in the palace, after which the mirror image is stored.
#[inline(always)]
fn from_image(run: &Run<'_>, block: &SetBlock<'_>, image: usize, rows: Rows, cells: &mut Strip) {
    let targets = block.run(image);
    if run.shape.chunks == 1 && targets.listed.count_ones() <= 2 * rows.count_ones() {
        // The image of a row's image is the row itself.
        return targets.for_each(
            #[inline(always)]
            |index, target| {
                let cells = &mut cells.0[run.mirrored_digit(index)];
                *cells = cells.without(target.mirrored());
            },
        );
    }
    for_each_row(
        rows,
        #[inline(always)]
        |index| {
            let digit = run.mirrored_digit(index);
            let target = block.run(image + digit / RUN).row(digit % RUN);
            if !target.is_empty() {
                cells.0[index] = cells.0[index].without(target.mirrored());
            }
        },
    );
}

/// Strikes by the moves of a last group of several pieces, one row at a time.
#[inline(always)]
fn last_like_pieces(reach: Reach<'_>, run: &Run<'_>, last: &Group, cells: &mut Strip) {
    let can_move = reach.moving == Moving::Reversibly || last.piece.kind == Kind::Pawn;
    let first_run = run.number - run.digit / RUN;
    let own = &reach.targets.own;
    if !can_move || (0..run.shape.chunks).all(|chunk| own.run(first_run + chunk).listed == 0) {
        return;
    }
    let first_row = run.base.number - run.digit as u64;
    let mut row = run.base.clone();
    for_each_row(
        cells.rows(),
        #[inline(always)]
        |index| {
            run.shift(&mut row, index);
            let mut reached = Cells::NONE;
            group_links(
                &row,
                last,
                #[inline(always)]
                |link| {
                    if Moving::of(last.piece, link.mv.from, link.mv.to) == reach.moving {
                        let digit = (link.row - first_row) as usize;
                        let target = own.run(first_run + digit / RUN).row(digit % RUN);
                        reached = reached | target.without(Cells::of(link.path));
                    }
                },
            );
            cells.0[index] = cells.0[index].without(reached);
        },
    );
}
