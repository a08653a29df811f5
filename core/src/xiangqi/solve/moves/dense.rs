//! Moves for every row of a block, in loops that compile to vector instructions.
//!
//! Each routine adds to `reached` the cells that one kind of move joins to `source`. `empty` has
//! each row's empty squares, and none if two of its pieces share one.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::u64x2;

use super::atlas::Atlas;
use super::inner::{self, Halves, PawnSteps};
use super::neighbours::Neighbours;
use super::steps::group_moves;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::solve::items::place::Place;
use crate::xiangqi::work::tuned;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// A row, as the compiler likes it.
type Words = [u64; 2];

/// Adds `joined(source, other)` to each row.
#[inline(always)]
fn add_rows(
    reached: &mut [u128],
    source: &[u128],
    other: &[u128],
    joined: impl Fn(Halves, Halves) -> Halves,
) {
    let inputs = cast_slice::<_, Words>(source).iter().zip(cast_slice::<_, Words>(other));
    for (row, (&source, &other)) in cast_slice_mut::<_, Words>(reached).iter_mut().zip(inputs) {
        *row = (Halves::load(*row) | joined(Halves::load(source), Halves::load(other))).store();
    }
}

#[inline(always)]
fn add_all(reached: &mut [u128], source: &[u128]) {
    let words = cast_slice_mut::<_, u64>(reached).iter_mut();
    words.zip(cast_slice::<_, u64>(source)).for_each(|(word, more)| *word |= more);
}

#[inline(always)]
fn add_unless_blocked(reached: &mut [u128], source: &[u128], empty: &[u128], path: Squares) {
    let path = Halves::new(path.0);
    add_rows(reached, source, empty, |cells, empty| {
        cells.without(path).only_if(path.without(empty).is_empty())
    });
}

tuned! {
    /// Finds each row's empty squares.
    pub fn find_empty(empty: &mut [u128], loose: &[u128], fixed: Squares) {
        let free = Halves::new((!fixed).0);
        let fixed = Halves::new(fixed.0);
        for (row, &loose) in cast_slice_mut::<_, Words>(empty).iter_mut().zip(cast_slice(loose)) {
            let loose = Halves::load(loose);
            *row = free.without(loose).only_if((loose & fixed).is_empty()).store();
        }
    }
}

tuned! {
    /// Makes `rest` the cells of `source` that are not in `except`.
    pub fn subtract(rest: &mut [u128], source: &[u128], except: &[u128]) {
        let inputs = cast_slice::<_, u64>(source).iter().zip(cast_slice::<_, u64>(except));
        for (word, (source, except)) in cast_slice_mut::<_, u64>(rest).iter_mut().zip(inputs) {
            *word = source & !except;
        }
    }
}

tuned! {
    /// Takes the cells of `except` from a plane. The former may have no rows.
    pub fn without(plane: &mut [u128], except: &[u128]) {
        let words = cast_slice_mut::<_, u64>(plane).iter_mut();
        words.zip(cast_slice::<_, u64>(except)).for_each(|(word, except)| *word &= !except);
    }
}

tuned! {
    /// A step that nothing can block, to the cells of `source` that are not in `except`, if that
    /// has any rows.
    pub fn add_step(reached: &mut [u128], source: &[u128], except: &[u128]) {
        if except.is_empty() {
            return add_all(reached, source);
        }
        let inputs = cast_slice::<_, u64>(source).iter().zip(cast_slice::<_, u64>(except));
        for (word, (source, except)) in cast_slice_mut::<_, u64>(reached).iter_mut().zip(inputs) {
            *word |= source & !except;
        }
    }
}

tuned! {
    /// A fixed piece's move over `path`.
    pub fn add_path(reached: &mut [u128], source: &[u128], empty: &[u128], path: Squares) {
        add_unless_blocked(reached, source, empty, path);
    }
}

tuned! {
    /// Adds the mirror image of `images`, which is used up.
    pub fn add_mirrored(reached: &mut [u128], images: &mut [u128], places: &[Place]) {
        for row in cast_slice_mut::<_, Words>(images) {
            *row = Halves::load(*row).mirrored().store();
        }
        for (row, place) in reached.iter_mut().zip(places) {
            *row |= images[place.image as usize];
        }
    }
}

tuned! {
    /// The inner piece's moves.
    pub fn add_inner(reached: &mut [u128], source: &[u128], empty: &[u128], piece: Piece, way: Way) {
        match (piece.kind, way) {
            (Kind::Horse, Way::Forward) => add_rows(reached, source, empty, inner::horse_origins),
            (Kind::Horse, Way::Backward) => add_rows(reached, source, empty, inner::horse_targets),
            (Kind::Pawn, _) => {
                let steps = PawnSteps::new(piece, way);
                add_rows(reached, source, empty, |cells, empty| steps.joined(cells, empty));
            }
            // Without the closure, this would not be inlined into the vector loop.
            #[allow(clippy::redundant_closure)]
            _ => add_rows(
                reached,
                source,
                empty,
                #[inline(always)]
                |cells, empty| inner::slides(cells, empty),
            ),
        }
    }
}

/// Whether [`add_loose`] reads the empty squares for a side's moves.
pub fn needs_empty(groups: &[Group], mover: Color) -> bool {
    let mut own = groups.iter().filter(|group| group.piece.color == mover);
    own.any(|group| match (group.piece.kind, group.count) {
        (Kind::Pawn, 1) => false,
        (Kind::Elephant, _) => !has_one_attacker(groups),
        _ => true,
    })
}

/// The moves of a side's loose pieces.
pub fn add_loose(
    reached: &mut [u128],
    source: &[u128],
    empty: &[u128],
    atlas: &Atlas<'_>,
    around: &Neighbours,
) {
    let way = around.way;
    for group in atlas.groups.iter().filter(|group| group.piece.color == around.mover) {
        match (group.piece.kind, group.count) {
            (Kind::Rook | Kind::Cannon, 1) => {
                add_slider(reached, source, empty, group.stride as usize)
            }
            (Kind::Pawn, 1) => add_pawn(reached, source, group, way),
            (Kind::Elephant, _) if has_one_attacker(atlas.groups) => {
                add_elephants(reached, source, group, atlas.groups, around.fixed)
            }
            _ => add_group(reached, source, empty, group, way),
        }
    }
}

/// Slides both ways along `SQUARES` squares, whose rows lie `stride` apart, in `WORDS / 2` rows
/// from `first` on. What has been met is carried along, and dropped wherever a piece stands.
#[inline(always)]
fn slide<const SQUARES: usize, const WORDS: usize>(
    reached: &mut [u128],
    source: &[u128],
    empty: &[u128],
    first: usize,
    stride: usize,
) {
    #[inline(always)]
    fn load<const WORDS: usize>(rows: &[u128], at: usize) -> [u64; WORDS] {
        let words = cast_slice::<_, u64>(&rows[at..at + WORDS / 2]);
        core::array::from_fn(|word| words[word])
    }
    for backwards in [false, true] {
        let mut carried = [0; WORDS];
        for step in 0..SQUARES {
            let at = first + stride * if backwards { SQUARES - 1 - step } else { step };
            let here = load::<WORDS>(source, at);
            let possible = load::<WORDS>(empty, at);
            let mut sum = load::<WORDS>(reached, at);
            for word in 0..WORDS {
                sum[word] |= carried[word];
                carried[word] = (carried[word] | here[word]) & possible[word];
            }
            cast_slice_mut::<_, u64>(&mut reached[at..at + WORDS / 2]).copy_from_slice(&sum);
        }
    }
}

/// Slides along every line of `SQUARES` squares whose rows lie `stride` apart.
#[inline(always)]
fn slide_all<const SQUARES: usize>(
    reached: &mut [u128],
    source: &[u128],
    empty: &[u128],
    stride: usize,
) {
    const ROWS: usize = 4;
    for line in (0..reached.len()).step_by(SQUARES * stride) {
        let whole = stride / ROWS * ROWS;
        for first in (line..line + whole).step_by(ROWS) {
            slide::<SQUARES, { 2 * ROWS }>(reached, source, empty, first, stride);
        }
        for first in line + whole..line + stride {
            slide::<SQUARES, 2>(reached, source, empty, first, stride);
        }
    }
}

tuned! {
    /// A lone rook or cannon, whose squares lie `stride` rows apart.
    fn add_slider(reached: &mut [u128], source: &[u128], empty: &[u128], stride: usize) {
        if stride == 1 {
            // With a known stride, the loops unroll and their bounds are checked once.
            let lines = source.as_chunks::<90>().0.iter().zip(empty.as_chunks::<90>().0);
            for (reached, (source, empty)) in reached.as_chunks_mut::<90>().0.iter_mut().zip(lines) {
                slide_all::<9>(reached, source, empty, 1);
                slide_all::<10>(reached, source, empty, 9);
            }
        } else {
            slide_all::<9>(reached, source, empty, stride);
            slide_all::<10>(reached, source, empty, 9 * stride);
        }
    }
}

/// The squares that a pawn can stand on, and those of them that are across the river.
const PAWN_SQUARES: usize = 55;
const PAWN_ACROSS: usize = 45;

/// A lone pawn in one stretch of 55 squares, `stride` rows each. Its squares across the river come
/// in whole ranks, so that each kind of step there is one shifted copy.
#[inline(always)]
fn add_pawn_line(reached: &mut [u128], source: &[u128], stride: usize, color: Color, way: Way) {
    let mut join = |from: usize, to: usize, squares: usize| {
        let (here, there) = if way == Way::Forward { (from, to) } else { (to, from) };
        add_all(
            &mut reached[here * stride..(here + squares) * stride],
            &source[there * stride..(there + squares) * stride],
        );
    };
    // Red's squares are its two ranks at home, five each, and then the rest; Black's the reverse.
    let across = if color == Color::Red {
        join(0, 5, 5);
        (0..5).for_each(|file| join(5 + file, 10 + 2 * file, 1));
        join(10, 19, PAWN_ACROSS - 9);
        10
    } else {
        join(50, 45, 5);
        (0..5).for_each(|file| join(45 + file, 36 + 2 * file, 1));
        join(9, 0, PAWN_ACROSS - 9);
        0
    };
    for rank in (across..across + PAWN_ACROSS).step_by(9) {
        join(rank, rank + 1, 8);
        join(rank + 1, rank, 8);
    }
}

tuned! {
    fn add_pawn(reached: &mut [u128], source: &[u128], group: &Group, way: Way) {
        let stride = group.stride as usize;
        let span = group.radix as usize * stride;
        for (reached, source) in reached.chunks_exact_mut(span).zip(source.chunks_exact(span)) {
            if group.radix as usize != PAWN_SQUARES {
                // It is kept to one rank, and can step along that only across the river.
                if group.radix == 9 {
                    add_all(&mut reached[stride..], source);
                    add_all(reached, &source[stride..]);
                }
            } else if stride == 1 {
                add_pawn_line(reached, source, 1, group.piece.color, way);
            } else {
                add_pawn_line(reached, source, stride, group.piece.color, way);
            }
        }
    }
}

/// Whether the loose pieces are elephants and then a single attacker, which alone can be in their way.
fn has_one_attacker(groups: &[Group]) -> bool {
    let mut attackers = groups.iter().filter(|group| group.piece.kind != Kind::Elephant);
    attackers.next().is_some_and(|group| group.count == 1) && attackers.next().is_none()
}

/// Adds some cells of each row.
#[inline(always)]
fn add_masked(reached: &mut [u128], source: &[u128], cells: u128) {
    let mask: u64x2 = bytemuck::cast(cells);
    let rows = cast_slice_mut::<_, u64x2>(reached).iter_mut();
    rows.zip(cast_slice::<_, u64x2>(source)).for_each(|(row, &more)| *row |= more & mask);
}

tuned! {
    /// Elephants, if the loose pieces [have one attacker](has_one_attacker). That blocks a move in
    /// one row of each of its lines, so no row needs to be tested.
    fn add_elephants(
        reached: &mut [u128],
        source: &[u128],
        group: &Group,
        groups: &[Group],
        fixed: Squares,
    ) {
        let Some(attacker) = groups.last() else { return };
        let line = attacker.radix as usize;
        let stride = group.stride as usize;
        let span = group.radix as usize * stride;
        let mut squares = [Square(0); 2];
        let squares = &mut squares[..group.count.into()];
        for digit in 0..group.radix {
            group.place(digit, squares);
            let occupied = squares.iter().copied().collect::<Squares>() | fixed;
            group_moves(
                group,
                squares,
                occupied,
                Way::Forward,
                #[inline(always)]
                |moved| {
                    let eye = moved.path.first().filter(|&eye| attacker.has(eye));
                    let blocked = eye.map(|eye| attacker.ordinal(eye) as usize);
                    for first in (0..reached.len()).step_by(span) {
                        let here = &mut reached[first + digit as usize * stride..][..stride];
                        let there = &source[first + moved.digit * stride..][..stride];
                        for (here, there) in here.chunks_exact_mut(line).zip(there.chunks_exact(line)) {
                            let before = blocked.map(|place| (place, here[place]));
                            add_masked(here, there, !moved.path.0);
                            if let Some((place, cells)) = before {
                                here[place] = cells;
                            }
                        }
                    }
                },
            );
        }
    }
}

tuned! {
    /// Any group, one move of one placement at a time.
    fn add_group(reached: &mut [u128], source: &[u128], empty: &[u128], group: &Group, way: Way) {
        let stride = group.stride as usize;
        let span = group.radix as usize * stride;
        let mut squares = [Square(0); 5];
        let squares = &mut squares[..group.count.into()];
        for digit in 0..group.radix {
            group.place(digit, squares);
            let occupied = squares.iter().copied().collect();
            group_moves(
                group,
                squares,
                occupied,
                way,
                #[inline(always)]
                |moved| {
                    for first in (0..reached.len()).step_by(span) {
                        let here = first + digit as usize * stride;
                        let there = first + moved.digit * stride;
                        if stride == 1 {
                            let open = moved.path.0 & !empty[here] == 0;
                            reached[here] |= if open { source[there] & !moved.path.0 } else { 0 };
                        } else {
                            add_unless_blocked(
                                &mut reached[here..here + stride],
                                &source[there..there + stride],
                                &empty[here..here + stride],
                                moved.path,
                            );
                        }
                    }
                },
            );
        }
    }
}
