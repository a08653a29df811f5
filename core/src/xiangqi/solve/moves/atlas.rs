//! Where the loose pieces stand in each row of a block, which is the same in all blocks.

use super::steps::group_moves;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::solve::items::place::{MOST_LOOSE, Place};
use crate::xiangqi::solve::memory::{ATLAS_OCCUPIED, ATLAS_PLACES, slot};
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Stop, view};
use crate::xiangqi::{Color, Square, Squares};

/// The rows of a block, without their fixed pieces.
#[derive(Clone, Copy)]
pub struct Atlas<'a> {
    /// The squares of each row's loose pieces; all squares if two share one.
    pub occupied: &'a [u128],
    pub places: &'a [Place],
    /// The groups of loose pieces.
    pub groups: &'a [Group],
}

/// Puts a table's atlas on its shelf.
pub fn draw_atlas(host: &mut dyn Host, blocks: Blocks<'_>) -> Result<(), Stop> {
    let groups = &blocks.layout().groups[blocks.fixed_groups()..];
    let pieces: usize = groups.iter().map(|group| usize::from(group.count)).sum();
    if pieces > MOST_LOOSE || u32::try_from(blocks.rows() * Square::COUNT).is_err() {
        return Err(Stop::Memory);
    }
    host.alone("atlas", 2 * Room::size::<u128>(blocks.rows()), &mut |desk, room| {
        let mut room = Room::new(room);
        let occupied = room.take::<u128>(blocks.rows())?;
        let places = room.take::<Place>(blocks.rows())?;
        for (number, (occupied, place)) in (0..).zip(occupied.iter_mut().zip(&mut *places)) {
            let mut squares = [Square(0); MOST_LOOSE];
            let mut next = 0;
            place.image = 0;
            for group in groups {
                let own = &mut squares[next..next + usize::from(group.count)];
                group.place(number / group.stride as u32 % group.radix, own);
                place.image += group.digit(own, true) * group.stride as u32;
                next += own.len();
            }
            place.squares = squares.map(|square| square.0);
            let set: Squares = squares[..pieces].iter().copied().collect();
            *occupied = if set.len() as usize == pieces { set.0 } else { Squares::ALL.0 };
        }
        desk.write(ATLAS_OCCUPIED.key(0), bytemuck::cast_slice(occupied))?;
        desk.write(ATLAS_PLACES.key(0), bytemuck::cast_slice(places))
    })
}

impl<'a> Atlas<'a> {
    /// Opens the atlas on a desk.
    pub fn open(desk: &mut dyn Desk) -> Result<(), Stop> {
        desk.open(slot::ATLAS[0], ATLAS_OCCUPIED.key(0))?;
        desk.open(slot::ATLAS[1], ATLAS_PLACES.key(0))
    }

    /// The atlas that is open on a desk.
    pub fn on(desk: &'a dyn Desk, blocks: &Blocks<'a>) -> Result<Self, Stop> {
        Ok(Self {
            occupied: view(desk.bytes(slot::ATLAS[0]))?,
            places: view(desk.bytes(slot::ATLAS[1]))?,
            groups: &blocks.layout().groups[blocks.fixed_groups()..],
        })
    }

    /// Whether a side has any loose piece.
    pub fn has_pieces_of(&self, color: Color) -> bool {
        self.groups.iter().any(|group| group.piece.color == color)
    }

    /// Visits the rows that a side's loose pieces join a row to, each with the cells in which the
    /// inner piece is in the way. `occupied` has the squares of all the row's outer pieces.
    #[inline(always)]
    pub fn loose_moves(
        &self,
        place: usize,
        occupied: Squares,
        mover: Color,
        way: Way,
        mut visit: impl FnMut(usize, u128),
    ) {
        let all = self.places[place].squares.map(Square);
        let mut next = 0;
        for group in self.groups {
            let squares = &all[next..next + usize::from(group.count)];
            next += squares.len();
            if group.piece.color == mover {
                let stride = group.stride as usize;
                let base = place - group.digit(squares, false) as usize * stride;
                group_moves(
                    group,
                    squares,
                    occupied,
                    way,
                    #[inline(always)]
                    |found| visit(base + found.digit * stride, found.path.0),
                );
            }
        }
    }
}
