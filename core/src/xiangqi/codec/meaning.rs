//! Which cells of a row a look-up can land on.
//!
//! This is [`Row::stored`](crate::xiangqi::index::Row::stored) and
//! [`Row::legal`](crate::xiangqi::index::Row::legal) again, several times as fast: it starts from a
//! row's coordinates, and works on whole sets of pieces.

use super::tiles::Coordinates;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Layout;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// The most placements of a palace, and the most pieces of a group.
const PALACES: usize = 70;
const GROUP_PIECES: usize = 5;

#[inline(always)]
fn pieces_of(group: &Group, digit: u32) -> Squares {
    let (mut one, mut two) = ([Square(0)], [Square(0); 2]);
    if group.count == 1 {
        group.place(digit, &mut one);
        Squares::of(one[0])
    } else if group.count == 2 {
        group.place(digit, &mut two);
        Squares::of(two[0]) | Squares::of(two[1])
    } else {
        many_pieces(group, digit).iter().copied().collect()
    }
}

#[inline(always)]
fn mirrored_digit(group: &Group, digit: u32) -> u32 {
    let (mut one, mut two) = ([Square(0)], [Square(0); 2]);
    if group.count == 1 {
        group.place(digit, &mut one);
        group.digit(&one, true)
    } else if group.count == 2 {
        group.place(digit, &mut two);
        group.digit(&two, true)
    } else {
        group.digit(&many_pieces(group, digit), true)
    }
}

fn many_pieces(group: &Group, digit: u32) -> heapless::Vec<Square, GROUP_PIECES> {
    let mut squares: heapless::Vec<_, _> = (0..group.count).map(Square).collect();
    group.place(digit, &mut squares);
    squares
}

/// In a frame that is its own mirror image: how many rows after this one its image comes. There is
/// none where the inner piece has twins, since both images are then stored.
#[inline(always)]
pub fn image_distance(layout: &Layout, coordinates: &Coordinates) -> Option<i64> {
    if !layout.frames.is_symmetric(coordinates.palaces()) || !layout.twin_places().is_empty() {
        return None;
    }
    let mut distance = 0;
    for (group, &digit) in layout.groups.iter().zip(coordinates.digits()) {
        let image = mirrored_digit(group, digit);
        distance += (i64::from(image) - i64::from(digit)) * group.stride as i64;
    }
    Some(distance)
}

/// The cells of a row that a file stores.
#[inline(always)]
pub fn stored(layout: &Layout, coordinates: &Coordinates) -> Squares {
    if layout.twin_places().is_empty() {
        let repeats = image_distance(layout, coordinates).is_some_and(|distance| distance < 0);
        return if repeats { Squares::EMPTY } else { Squares::ALL };
    }
    let mut cells = Squares::ALL;
    for (group, &digit) in layout.groups.iter().zip(coordinates.digits()) {
        if group.piece == layout.inner() {
            let twins = pieces_of(group, digit).bits();
            cells = Squares::from_bits(!twins & twins.wrapping_sub(1));
        }
    }
    cells
}

/// From where a king on one square can be attacked.
#[derive(Clone, Copy, Default)]
struct Approaches {
    file: Squares,
    rank: Squares,
    pawns: Squares,
    horses: Squares,
    /// Each leg, and the horses that pass it.
    legs: [[Squares; 2]; 4],
}

impl Approaches {
    fn new(king: Square, attacker: Color) -> Self {
        let from = |kind| geometry::steps(Piece::new(attacker, kind), king, Way::Backward);
        let mut legs = [[Squares::EMPTY; 2]; 4];
        for step in from(Kind::Horse) {
            let above = usize::from(step.via.rank() > king.rank());
            let [leg, horses] = &mut legs[2 * above + usize::from(step.via.file() > king.file())];
            *leg = Squares::of(step.via);
            *horses |= Squares::of(step.square);
        }
        Self {
            file: geometry::file_of(king),
            rank: geometry::rank_of(king),
            pawns: from(Kind::Pawn).iter().map(|step| step.square).collect(),
            horses: from(Kind::Horse).iter().map(|step| step.square).collect(),
            legs,
        }
    }
}

/// One placement of a palace.
#[derive(Clone, Copy)]
struct Palace {
    pieces: Squares,
    king: Square,
    /// The king's square, counted within the palace.
    point: u8,
}

/// What holds for all rows that differ only in their last group.
#[derive(Clone, Copy)]
pub struct Run {
    /// The cells that would be legal without that group.
    legal: Squares,
    /// The squares of the other pieces.
    taken: Squares,
    /// The squares on which its pieces do more than take up a cell.
    telling: Squares,
}

/// Finds the cells that are stored, and legal with one side to move.
pub struct Meaning<'a> {
    layout: &'a Layout,
    turn: Color,
    palaces: [[Palace; PALACES]; 2],
    /// For each point of the king that is not to move.
    approaches: [Approaches; 9],
}

impl<'a> Meaning<'a> {
    pub fn new(layout: &'a Layout, turn: Color) -> Self {
        let mut approaches = [Approaches::default(); 9];
        let point = |king: Square| king.rank() % 3 * 3 + king.file() % 3;
        for king in Piece::new(!turn, Kind::King).domain() {
            approaches[usize::from(point(king))] = Approaches::new(king, turn);
        }
        let palace = |color: Color, number: usize| {
            let squares = layout.frames.palaces[color as usize].squares(color, number as u32);
            let pieces = squares[..layout.palace_places(color).len()].iter().copied().collect();
            Palace { pieces, king: squares[0], point: point(squares[0]) }
        };
        let palaces = Color::ALL.map(|color| core::array::from_fn(|number| palace(color, number)));
        Self { layout, turn, palaces, approaches }
    }

    #[inline(always)]
    pub fn cells(&self, coordinates: &Coordinates) -> Squares {
        let stored = stored(self.layout, coordinates);
        if stored.is_empty() {
            return stored;
        }
        stored & self.legal(coordinates, self.layout.groups.len())
    }

    /// What the rows of a run have in common.
    #[inline(always)]
    pub fn run(&self, coordinates: &Coordinates) -> Run {
        let layout = self.layout;
        let Some((last, others)) = layout.groups.split_last() else {
            return Run { legal: Squares::EMPTY, taken: Squares::EMPTY, telling: Squares::ALL };
        };
        let palace = |color: usize| &self.palaces[color][coordinates.palaces()[color] as usize];
        let mut taken = palace(0).pieces | palace(1).pieces;
        for (group, &digit) in others.iter().zip(coordinates.digits()) {
            taken |= pieces_of(group, digit);
        }
        let near = &self.approaches[usize::from(palace(!self.turn as usize).point)];
        let has = |kind| layout.material().count(Piece::new(self.turn, kind)) > 0;
        let mut telling = near.file;
        if has(Kind::Rook) || has(Kind::Cannon) {
            telling |= near.rank;
        }
        if has(Kind::Horse) {
            near.legs.iter().for_each(|&[leg, _]| telling |= leg);
        }
        match last.piece.kind {
            Kind::Pawn if layout.material().count(last.piece) > 1 => telling = Squares::ALL,
            Kind::Pawn if last.piece.color == self.turn => telling |= near.pawns,
            Kind::Horse if last.piece.color == self.turn => telling |= near.horses,
            _ => {}
        }
        Run { legal: self.legal(coordinates, others.len()), taken, telling }
    }

    /// [`cells`](Self::cells), for a row of a run.
    #[inline(always)]
    pub fn cells_in_run(&self, run: &Run, coordinates: &Coordinates) -> Squares {
        let groups = &self.layout.groups;
        let pieces = match groups.last() {
            Some(last) => pieces_of(last, coordinates.digits()[groups.len() - 1]),
            None => Squares::ALL,
        };
        if !(pieces & run.taken).is_empty() {
            Squares::EMPTY
        } else if (pieces & run.telling).is_empty() {
            run.legal.without(pieces) & stored(self.layout, coordinates)
        } else {
            self.cells(coordinates)
        }
    }

    /// The cells that would be legal with only the first few groups on the board.
    #[inline(always)]
    fn legal(&self, coordinates: &Coordinates, groups: usize) -> Squares {
        let layout = self.layout;
        let inner = self.layout.inner();
        let mut cells = inner.domain();
        let palace = |color: Color| {
            &self.palaces[color as usize][coordinates.palaces()[color as usize] as usize]
        };
        let mover = palace(self.turn);
        let target = palace(!self.turn);
        let near = &self.approaches[usize::from(target.point)];

        // The pieces that attack the king unless something is in their way. Kings do so as rooks.
        let mut occupied = mover.pieces | target.pieces;
        let mut rooks = Squares::of(mover.king) & near.file;
        let mut cannons = Squares::EMPTY;
        let mut horses = Squares::EMPTY;
        for (group, &digit) in layout.groups[..groups].iter().zip(coordinates.digits()) {
            let pieces = pieces_of(group, digit);
            if !(occupied & pieces).is_empty() {
                return Squares::EMPTY;
            }
            occupied |= pieces;
            if group.piece.kind == Kind::Pawn && (group.count > 1 || group.piece == inner) {
                let doubled = geometry::doubled_squares(group.piece.color, pieces);
                if !(doubled & pieces).is_empty() {
                    return Squares::EMPTY;
                } else if group.piece == inner {
                    cells = cells.without(doubled);
                }
            }
            match group.piece.kind {
                _ if group.piece.color != self.turn => {}
                Kind::Rook => rooks |= pieces & (near.file | near.rank),
                Kind::Cannon => cannons = pieces & (near.file | near.rank),
                Kind::Horse => horses = pieces & near.horses,
                Kind::Pawn if !(pieces & near.pawns).is_empty() => return Squares::EMPTY,
                _ => {}
            }
        }
        cells = cells.without(occupied);

        // Where an outer piece gives check, the inner piece has to stop that.
        for slider in rooks | cannons {
            let line = if near.file.contains(slider) { near.file } else { near.rank };
            let [low, high] = [slider.min(target.king), slider.max(target.king)].map(Squares::of);
            let between = line & Squares(high.0 - 2 * low.0);
            match ((between & occupied).len(), cannons.contains(slider)) {
                (0, false) | (1, true) => cells &= between,
                (0, true) => cells = cells.without(between),
                _ => {}
            }
        }
        if !horses.is_empty() {
            for [leg, passing] in near.legs {
                if !(horses & passing).is_empty() && (occupied & leg).is_empty() {
                    cells &= leg;
                }
            }
        }
        if inner.color != self.turn {
            return cells;
        }
        cells.without(match inner.kind {
            Kind::Pawn => near.pawns,
            Kind::Horse => near.legs.iter().fold(Squares::EMPTY, |checks, &[leg, passing]| {
                checks | if (occupied & leg).is_empty() { passing } else { Squares::EMPTY }
            }),
            kind => geometry::slides(kind, target.king, occupied),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_index() {
        let materials = [
            "KRK",
            "KPK",
            "KRKN",
            "KCKC",
            "KNNK",
            "KRRKA",
            "KCCKR",
            "KPPPKP",
            "KPPKPP",
            "KNPKAABB",
            "KABCKABN",
            "KRCKR",
            "KNCKNP",
            "KAABBRKAABBN",
            "KRNCPKRC",
        ];
        for material in materials {
            let layout = Layout::new(material.parse().unwrap()).unwrap();
            for turn in Color::ALL {
                let meaning = Meaning::new(&layout, turn);
                for draw in 0..layout.rows().min(20_000) {
                    let number = draw * 1_000_000_007 % layout.rows();
                    let row = layout.row(number);
                    let coordinates = Coordinates::of(&layout, number);
                    assert_eq!(stored(&layout, &coordinates), row.stored(), "{material} {number}");
                    let expected = row.stored() & row.legal(turn);
                    let in_run = meaning.cells_in_run(&meaning.run(&coordinates), &coordinates);
                    assert_eq!(in_run, expected, "{material} {turn} {number}");
                    assert_eq!(meaning.cells(&coordinates), expected, "{material} {turn} {number}");
                }
            }
        }
    }
}
