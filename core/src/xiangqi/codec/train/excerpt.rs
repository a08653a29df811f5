//! The few cells of a row that a window takes, on their way to the task that lays it out.
//!
//! An excerpt is posted as cells: its address in the first four bytes, and then each run's.

use crate::xiangqi::Square;
use crate::xiangqi::codec::post::{Inbox, Outbox};
use crate::xiangqi::codec::record::Record;
use crate::xiangqi::codec::vector::Cell;
use crate::xiangqi::work::{Desk, Stop};

/// No excerpt takes more cells in the post.
pub const MOST_POSTED: usize = size_of::<u32>() + Square::COUNT;

/// The most windows that are taken around one anchor.
pub const WINDOWS: usize = 4;

/// The first square of each run.
pub type Starts = [u8; WINDOWS];

/// What all excerpts for one task have: some runs of consecutive squares.
#[derive(Clone, Copy)]
pub struct Excerpt {
    pub runs: usize,
    pub squares: usize,
}

impl Excerpt {
    pub const WHOLE_ROW: Self = Self { runs: 1, squares: Square::COUNT };

    #[inline(always)]
    const fn address_cells<C>() -> usize {
        size_of::<u32>() / size_of::<C>()
    }

    #[inline(always)]
    const fn posted<C>(self) -> usize {
        Self::address_cells::<C>() + self.runs * self.squares
    }

    #[inline(always)]
    pub fn write<R: Record>(
        self,
        desk: &dyn Desk,
        outbox: &mut Outbox<'_, R::Cell>,
        receiver: usize,
        address: u32,
        row: &R,
        starts: Starts,
    ) -> Result<(), Stop> {
        let posted = outbox.reserve(desk, receiver, self.posted::<R::Cell>())?;
        let (head, cells) = posted.split_at_mut(Self::address_cells::<R::Cell>());
        bytemuck::cast_slice_mut(head).copy_from_slice(&address.to_ne_bytes());
        for (run, &start) in starts[..self.runs].iter().enumerate() {
            for step in 0..self.squares {
                cells[run * self.squares + step] = row.cell(usize::from(start) + step);
            }
        }
        Ok(())
    }

    /// Visits the address and the cells of each excerpt.
    #[inline(always)]
    pub fn read<C: Cell>(
        self,
        desk: &mut dyn Desk,
        mut inbox: Inbox<C>,
        mut visit: impl FnMut(usize, &[C]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        while inbox.advance(desk)? {
            for posted in inbox.records(desk)?.chunks_exact(self.posted::<C>()) {
                let (head, cells) = posted.split_at(Self::address_cells::<C>());
                visit(
                    bytemuck::pod_read_unaligned::<u32>(bytemuck::cast_slice(head)) as usize,
                    cells,
                )?;
            }
        }
        Ok(())
    }
}
