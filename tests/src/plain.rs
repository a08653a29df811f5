//! Every position of a material, counted out with no index.

use canju::{Color, Material, Piece, Position, Square};

/// Visits the entries of a material's plain form in order: a position, or `None` where the
/// pieces make none. The last piece changes fastest, and Red is to move in the first half.
pub fn for_each_entry(material: Material, mut visit: impl FnMut(Option<Position>)) {
    let pieces: Vec<Piece> = material.pieces().collect();
    for turn in Color::ALL {
        place(&pieces, &mut Vec::new(), turn, &mut visit);
    }
}

fn place(
    pieces: &[Piece],
    placed: &mut Vec<(Square, Piece)>,
    turn: Color,
    visit: &mut impl FnMut(Option<Position>),
) {
    let Some((&piece, rest)) = pieces.split_first() else {
        let ascending = placed.windows(2).all(|two| two[0].1 != two[1].1 || two[0].0 < two[1].0);
        return visit(
            ascending.then(|| Position::new(placed.iter().copied(), turn).ok()).flatten(),
        );
    };
    for square in piece.domain() {
        placed.push((square, piece));
        place(rest, placed, turn, visit);
        placed.pop();
    }
}

/// Visits each legal position of a material once.
pub fn for_each_position(material: Material, mut visit: impl FnMut(Position)) {
    for_each_entry(material, |entry| entry.into_iter().for_each(&mut visit));
}

/// A legal position of a material, chosen uniformly.
pub fn random_position(material: Material, rng: &mut fastrand::Rng) -> Position {
    loop {
        let turn = Color::ALL[rng.usize(..2)];
        let pieces = material.pieces().map(|piece| {
            let mut domain = piece.domain();
            (domain.nth(rng.usize(..domain.len() as usize)).unwrap(), piece)
        });
        if let Ok(position) = Position::new(pieces, turn) {
            return position;
        }
    }
}
