//! Cutting the blocks into *shifts*, so that no move joins two blocks of one shift.

use crate::xiangqi::work::Blocks;
use crate::xiangqi::{Color, Kind, Square};

/// A rook or a cannon moves by fewer squares than this.
const SLIDES: usize = 10;

/// The shifts of a table.
#[derive(Clone, Copy)]
pub struct Shifts<'a>(Blocks<'a>);

impl<'a> Shifts<'a> {
    pub fn new(blocks: Blocks<'a>) -> Self {
        Self(blocks)
    }

    /// Two, unless a rook or a cannon is among the fixed pieces.
    pub fn count(&self) -> usize {
        let mut fixed = self.0.layout().groups[..self.0.fixed_groups()].iter();
        if fixed.any(|group| matches!(group.piece.kind, Kind::Rook | Kind::Cannon)) {
            2 * SLIDES
        } else {
            2
        }
    }

    /// A block's shift. Each step of a fixed piece changes whether it is odd, which the mirror does
    /// not, and each slide changes the rest.
    pub fn of(&self, block: usize) -> usize {
        let layout = self.0.layout();
        let row = layout.row(self.0.rows_of(block).start);
        let (mut steps, mut slides) = (0, 0);
        let mut count = |place: usize| {
            let square: Square = row.placement[place % 32];
            let (file, rank) = (usize::from(square.file()), usize::from(square.rank()));
            match layout.pieces[place].kind {
                Kind::Advisor => steps += rank,
                Kind::Elephant => steps += rank / 2,
                Kind::King | Kind::Horse | Kind::Pawn => steps += file + rank,
                Kind::Rook | Kind::Cannon => slides += file + rank,
            }
        };
        Color::ALL.into_iter().for_each(|color| layout.palace_places(color).for_each(&mut count));
        layout.groups[..self.0.fixed_groups()]
            .iter()
            .for_each(|group| group.places().for_each(&mut count));
        steps % 2 + 2 * (slides % SLIDES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::xiangqi::geometry::Way;
    use crate::xiangqi::index::Layout;
    use crate::xiangqi::solve::moves::Neighbours;

    #[test]
    fn no_block_is_in_a_neighbours_shift() {
        let mut counts = [0; 2 * SLIDES + 1];
        for name in ["KRKN", "KAABBRKAABBN", "KABRPKABR", "KRPKRN", "KRNKRC", "KRCKRC", "KARNCKBRC"]
        {
            let layout = Layout::new(name.parse().unwrap()).unwrap();
            let blocks = Blocks::new(&layout);
            let shifts = Shifts::new(blocks);
            counts[shifts.count()] += 1;
            for block in (0..blocks.count()).step_by(1 + blocks.count() / 500) {
                assert!(shifts.of(block) < shifts.count(), "{name} {block}");
                for mover in Color::ALL {
                    let around = Neighbours::of(&blocks, block, mover, Way::Forward);
                    for (number, _) in around.others() {
                        assert_ne!(
                            shifts.of(around.block(number).0),
                            shifts.of(block),
                            "{name} {block}"
                        );
                    }
                }
            }
        }
        assert!(counts[2] > 0 && counts[2 * SLIDES] > 0);
    }
}
