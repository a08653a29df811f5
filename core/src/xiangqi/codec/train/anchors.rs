//! The cells around which a section is sampled.

use super::excerpt::Excerpt;
use super::excerpt::WINDOWS;
use super::fetch::fetch;
use crate::xiangqi::codec::source::Source;
use crate::xiangqi::work::{Host, Room, Stop};
use crate::xiangqi::{Square, Squares};

pub const MOST_ANCHORS: usize = 128;
/// The rows that have been drawn for each anchor after each go. Mostly the first is enough, and
/// after the last a section counts as sparse.
const DRAWS: [usize; 3] = [3, 24, 256];

/// A row, and some of its cells that matter.
pub struct Anchor {
    pub row: u64,
    pub squares: [usize; WINDOWS],
}

pub type Anchors = heapless::Vec<Anchor, MOST_ANCHORS>;

/// Steps by the golden ratio spread the draws more evenly than chance would.
const fn fraction(draw: usize) -> u64 {
    (draw as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Up to `wanted` anchors, drawn so that all cells that matter are equally likely.
pub fn draw<S: Source>(host: &mut dyn Host, source: &S, wanted: usize) -> Result<Anchors, Stop> {
    let rows = source.blocks().layout().rows();
    let row = |draw| ((u128::from(fraction(draw)) * u128::from(rows)) >> 64) as u64;
    let mut anchors = Anchors::new();
    let mut state = 0_u64;
    let mut draws = 0..0;
    for each in DRAWS {
        draws = draws.end..rows.div_ceil(8).min((each * wanted) as u64) as usize;
        if draws.is_empty() || anchors.len() == wanted {
            break;
        }
        let replies = fetch(host, source, 1, |_, requests| {
            draws.clone().try_for_each(|draw| {
                requests.ask(
                    row(draw),
                    (draw - draws.start) as u32,
                    Excerpt::WHOLE_ROW,
                    [0; WINDOWS],
                )
            })
        })?;
        host.alone("train: anchors", Room::size::<u128>(draws.len()), &mut |desk, room| {
            // A row that has come has the bit past the board.
            let sets = Room::new(room).take::<u128>(draws.len())?;
            sets.fill(0);
            Excerpt::WHOLE_ROW.read(desk, replies.collect(0, 0), |address, cells| {
                let matters = |square: usize| u128::from(cells[square].into() != 0) << square;
                let set = sets.get_mut(address).ok_or(Stop::Memory)?;
                *set =
                    (0..Square::COUNT).map(matters).fold(1 << Square::COUNT, |set, bit| set | bit);
                Ok(())
            })?;
            for (draw, &set) in draws.clone().zip(&*sets).filter(|&(_, &set)| set != 0) {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(fraction(draw));
                let set = Squares::from_bits(set);
                let count = set.len() as usize;
                let pick = (state >> 32) as usize % Square::COUNT;
                if pick < count && anchors.len() < wanted {
                    let square =
                        |window| set.into_iter().nth((pick + window * count / WINDOWS) % count);
                    let squares =
                        core::array::from_fn(|window| square(window).map_or(0, Square::index));
                    anchors.extend([Anchor { row: row(draw), squares }]);
                }
            }
            Ok(())
        })?;
    }
    Ok(anchors)
}
