//! The quiet moves that stay within a run: those of the inner piece, and of a lone last piece.
//!
//! Each function *strikes* from `cells` those that have a move to one of the `targets`. No move is
//! tested for legality, since only legal positions are targets.

use super::cells::{Cells, Rows, Strip, for_each_row};
use super::run::Run;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::group::Group;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// With more rows than this, it is quicker to do a whole strip with vectors.
const FEW_ROWS: u32 = 14;

/// The two kinds of quiet move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moving {
    /// A pawn's step forwards. Like a capture, it is never undone.
    Advances,
    /// Any other. Endless play has only these, from some point on.
    Reversibly,
}

impl Moving {
    /// The kind of a piece's move.
    #[inline(always)]
    pub fn of(piece: Piece, from: Square, to: Square) -> Self {
        match piece.kind == Kind::Pawn && from.0.abs_diff(to.0) > 1 {
            true => Self::Advances,
            false => Self::Reversibly,
        }
    }
}

/// The cells from which a step of so many files stays on the board.
const fn may_step(files: i32) -> Cells {
    let rank = if files < 0 { 0x1ff << -files & 0x1ff } else { 0x1ff >> files };
    Cells::of(Squares(Squares::FILE_A * rank))
}

/// The cells from which a slide in one direction ends on a target. Each round doubles its length.
#[inline(always)]
fn slides<const FILES: i32, const RANKS: i32>(targets: Cells, free: Cells) -> Cells {
    let delta = FILES + 9 * RANKS;
    let one = free & may_step(FILES);
    let two = one & one.before(delta);
    let four = two & two.before(2 * delta);
    let mut cells = one & targets.before(delta);
    cells = cells | one & cells.before(delta);
    cells = cells | two & cells.before(2 * delta);
    cells = cells | four & cells.before(4 * delta);
    // A file has nine squares beyond its first, and a rank only eight.
    if RANKS == 0 { cells } else { cells | one & cells.before(delta) }
}

/// The cells from which one of the two leaps over a leg ends on a target.
#[inline(always)]
fn leaps<const FILES: i32, const RANKS: i32>(targets: Cells, free: Cells) -> Cells {
    let leg = FILES + 9 * RANKS;
    let aside = RANKS + 9 * FILES;
    let one_way = may_step(2 * FILES + RANKS) & targets.before(2 * leg + aside);
    let other_way = may_step(2 * FILES - RANKS) & targets.before(2 * leg - aside);
    (one_way | other_way) & free.before(leg)
}

/// Strikes by the inner piece's moves. Only some `rows` have both cells and targets.
#[inline(always)]
pub fn inner(run: &Run<'_>, moving: Moving, rows: Rows, targets: &Strip, cells: &mut Strip) {
    let piece = run.base.layout.inner();
    let mut each = Each { run, rows, targets, cells };
    match (piece.kind, moving) {
        (Kind::Pawn, Moving::Advances) if piece.color == Color::Red => {
            each.strike(|targets, _| targets.before(9));
        }
        (Kind::Pawn, Moving::Advances) => each.strike(|targets, _| targets.before(-9)),
        (_, Moving::Advances) => {}
        (Kind::Pawn, _) => {
            // No pawn stands beside another's square in its own half, so no such step has a target.
            each.strike(|to, _| to.before(1) & may_step(1) | to.before(-1) & may_step(-1));
        }
        (Kind::Horse, _) => each.strike(
            #[inline(always)]
            |to, free| {
                leaps::<1, 0>(to, free)
                    | leaps::<-1, 0>(to, free)
                    | leaps::<0, 1>(to, free)
                    | leaps::<0, -1>(to, free)
            },
        ),
        _ => each.strike(
            #[inline(always)]
            |to, free| {
                slides::<1, 0>(to, free)
                    | slides::<-1, 0>(to, free)
                    | slides::<0, 1>(to, free)
                    | slides::<0, -1>(to, free)
            },
        ),
    }
}

/// The rows that [`inner`] goes over.
struct Each<'s, 'a> {
    run: &'s Run<'a>,
    rows: Rows,
    targets: &'s Strip,
    cells: &'s mut Strip,
}

impl Each<'_, '_> {
    /// `origins` is given a row's targets and its free squares.
    #[inline(always)]
    fn strike(&mut self, origins: impl Fn(Cells, Cells) -> Cells) {
        let free = Cells::of(!self.run.base.occupied);
        let last = self.run.last_squares();
        if self.rows.count_ones() > FEW_ROWS {
            for ((cells, &targets), &last) in self.cells.0.iter_mut().zip(&self.targets.0).zip(last)
            {
                *cells = cells.without(origins(targets, free.without(last)));
            }
        } else {
            for_each_row(
                self.rows,
                #[inline(always)]
                |index| {
                    let origins = origins(self.targets.0[index], free.without(last[index]));
                    self.cells.0[index] = self.cells.0[index].without(origins);
                },
            );
        }
    }
}

/// For each square, the cells in which the inner piece is not on it.
static ELSEWHERE: [Cells; Square::COUNT] = {
    let mut cells = [Cells::ALL; Square::COUNT];
    let mut i = 0;
    while i < Square::COUNT {
        cells[i] = Cells::ALL.without(Cells::of(Squares::of(Square(i as u8))));
        i += 1;
    }
    cells
};

/// Strikes by the moves of a rook or a cannon that is the last group: its square is a row's index.
#[inline(always)]
pub fn last_slider(run: &Run<'_>, targets: &Strip, cells: &mut Strip) {
    let mut passable = ELSEWHERE;
    for_each_row(run.base.occupied.bits(), |index| passable[index] = Cells::NONE);
    // Walking along a line, `seen` has the cells in which a target lies behind, in plain sight.
    let mut step = |seen: &mut Cells, index: usize| {
        cells.0[index] = cells.0[index].without(*seen);
        *seen = *seen & passable[index] | targets.0[index];
    };
    let [mut upwards, mut downwards] = [[Cells::NONE; 9]; 2];
    for rank in 0..10 {
        for (file, seen) in upwards.iter_mut().enumerate() {
            step(seen, 9 * rank + file);
        }
        for (file, seen) in downwards.iter_mut().enumerate() {
            step(seen, 9 * (9 - rank) + file);
        }
    }
    for rank in 0..10 {
        let mut seen = [Cells::NONE; 2];
        for file in 0..9 {
            step(&mut seen[0], 9 * rank + file);
            step(&mut seen[1], 9 * rank + 8 - file);
        }
    }
}

/// Strikes from some `rows` by the moves of any other piece that is the last group.
#[inline(always)]
pub fn last_stepper(
    run: &Run<'_>,
    last: &Group,
    moving: Moving,
    rows: Rows,
    targets: &Strip,
    cells: &mut Strip,
) {
    for_each_row(
        rows,
        #[inline(always)]
        |index| {
            let mut from = [Square(0)];
            last.place(index as u32, &mut from);
            let mut reached = Cells::NONE;
            for step in geometry::steps(last.piece, from[0], Way::Forward) {
                if Moving::of(last.piece, from[0], step.square) == moving
                    && !run.base.occupied.contains(step.via)
                {
                    let target = targets.0[last.ordinal(step.square) as usize];
                    reached = reached | target & ELSEWHERE[step.via.index()];
                }
            }
            cells.0[index] = cells.0[index].without(reached);
        },
    );
}
