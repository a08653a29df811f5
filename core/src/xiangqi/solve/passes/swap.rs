//! Black's wins in a symmetric material, which are Red's with the colours exchanged.

use crate::xiangqi::index::frame::Fold;
use crate::xiangqi::index::{Layout, Row};
use crate::xiangqi::solve::memory::{WON, slot};
use crate::xiangqi::solve::moves::{Cursor, digit_after};
use crate::xiangqi::solve::reader::Reader;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::form;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Desk, Host, Stop, tuned};
use crate::xiangqi::{Color, Square, Squares};

/// Each square across the river, and then across the middle file too.
static IMAGES: [[Square; Square::COUNT]; 2] = {
    let mut images = [[Square(0); Square::COUNT]; 2];
    let mut square = Square(0);
    while square.index() < Square::COUNT {
        images[0][square.index()] = square.flipped();
        images[1][square.index()] = square.flipped().mirrored();
        square.0 += 1;
    }
    images
};

/// Makes the plane of Black's wins from that of Red's.
pub fn swap_wins(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    run.pass(host, "swap colours", Color::Red, in_block)
}

tuned! {
    fn in_block(visit: &mut Visit<'_>) -> Result<(), Stop> {
        let layout = visit.run.layout();
        let won = visit.new_plane()?;
        let mut red = Reader::new(visit.run.blocks, WON[Color::Red as usize], slot::reader(0));
        let mut cursor = Cursor::new(layout);
        for (place, won) in won.iter_mut().enumerate() {
            cursor.seek(visit.row_number(place));
            *won = swapped_row(visit.desk, layout, &cursor.row, &mut red)?.0;
        }
        visit.write_plane(WON[Color::Black as usize], won)
    }
}

/// With the colours exchanged, the inner piece becomes an outer one. So the row's cells turn into
/// one cell of many rows, which differ in that piece's digit alone.
#[inline(always)]
fn swapped_row(
    desk: &mut dyn Desk,
    layout: &Layout,
    row: &Row<'_>,
    red: &mut Reader<'_, form::Plane>,
) -> Result<Squares, Stop> {
    let valid = row.valid();
    if valid.is_empty() {
        return Ok(valid);
    }
    let men = layout.pieces.len();
    let mut image = row.placement;
    image[..men].iter_mut().for_each(|square| *square = square.flipped());
    image[..men].rotate_left(men / 2);
    let (frame, fold) = layout.frame_of(&image);
    let turned = |square: Square| if fold == Fold::Mirrored { square.mirrored() } else { square };
    image[..men].iter_mut().for_each(|square| *square = turned(*square));

    let moving = (layout.inner + men / 2) % men;
    let mut base = u64::from(frame) * layout.frame_stride;
    let mut moving_group = None;
    for group in &layout.groups {
        if group.places().contains(&moving) {
            moving_group = Some(group);
        } else {
            base += u64::from(group.digit(&image[group.places()], false)) * group.stride;
        }
    }
    let Some(group) = moving_group else { return Ok(Squares::EMPTY) };
    let squares = &image[group.places()];
    let which = moving - group.places().start;
    let cells_there = &IMAGES[usize::from(fold == Fold::Mirrored)];

    let wanted = Squares::of(image[layout.inner]).0;
    let mut won = 0;
    let span = u64::from(group.radix) * group.stride;
    if span <= red.blocks().rows() as u64 {
        let (plane, first) = red.block_of(desk, base)?;
        for cell in if plane.is_empty() { Squares::EMPTY } else { valid } {
            let digit = digit_after(group, squares, which, cells_there[cell.index()]);
            let is_won = plane[first + digit as usize * group.stride as usize] & wanted != 0;
            won |= Squares::of(cell).0 & u128::from(is_won).wrapping_neg();
        }
    } else {
        for cell in valid {
            let digit = digit_after(group, squares, which, cells_there[cell.index()]);
            let is_won = red.in_array(desk, base + u64::from(digit) * group.stride)? & wanted != 0;
            won |= Squares::of(cell).0 & u128::from(is_won).wrapping_neg();
        }
    }
    Ok(Squares(won))
}
