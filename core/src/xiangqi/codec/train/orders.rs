//! The orders of the axes that are worth a trial, and the offsets that may serve each.

use crate::xiangqi::index::Layout;
use crate::xiangqi::table::order::{self, MAX_AXES, MAX_TILE, PerAxis};

/// An order of the axes, fastest first.
pub type Axes = PerAxis<u8>;

/// Each axis gives up to six offsets alone, and eight with the axis before it.
pub const MOST_OFFSETS: usize = 14 * MAX_AXES;
pub type Offsets = heapless::Vec<u32, MOST_OFFSETS>;

/// There is an order for each pair of axes.
pub const MOST_ORDERS: usize = MAX_AXES * (MAX_AXES - 1);

/// Which steps of the pieces give offsets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Steps {
    OfOnePiece,
    AlsoOfTwo,
}

/// The axes of a table.
pub struct Orders {
    radices: PerAxis<u32>,
    inner: u8,
}

impl Orders {
    pub fn new(layout: &Layout) -> Self {
        let radices = order::radices(layout);
        Self { inner: radices.len() as u8 - 1, radices }
    }

    /// The order that starts with these axes and goes on with the palaces, the elephants and the
    /// attackers. The inner piece comes sooner if a tile would otherwise be too large.
    fn starting_with(&self, first: &[u8]) -> Axes {
        let rest = (0..=self.inner).filter(|axis| !first.contains(axis));
        let all: Axes = first.iter().copied().chain(rest).collect();
        let widths = all.iter().scan(1, |width: &mut u64, &axis| {
            *width *= u64::from(self.radices[usize::from(axis)]);
            (axis != self.inner && *width <= MAX_TILE).then_some(())
        });
        let (faster, slower) = all.split_at(widths.count());
        let slower = slower.iter().filter(|&&axis| axis != self.inner);
        faster.iter().chain([&self.inner]).chain(slower).copied().collect()
    }

    /// The order in which a tile is a single row.
    pub fn plain(&self) -> Axes {
        self.starting_with(&[self.inner])
    }

    /// An order for each pair of axes that can come first.
    pub fn candidates(&self) -> impl Iterator<Item = Axes> {
        let pairs = (0..=self.inner).flat_map(|a| (0..=self.inner).map(move |b| [a, b]));
        let order =
            |pair: [u8; 2]| Some(self.starting_with(&pair)).filter(|axes| axes.starts_with(&pair));
        pairs.filter(|[a, b]| a != b).filter_map(order)
    }

    /// The offsets below `limit` that small steps give in an order, ascending. The first is 1.
    pub fn offsets(&self, axes: &[u8], limit: usize, kind: Steps) -> Offsets {
        let mut offsets = Offsets::new();
        let mut add = |offset: u32| {
            if (1..limit).contains(&(offset as usize)) && !offsets.contains(&offset) {
                offsets.extend([offset]);
            }
        };
        let (mut stride, mut faster) = (1, None::<[u32; 2]>);
        for &axis in axes {
            let radix = self.radices[usize::from(axis)];
            // Nine squares make a rank, and a horse changes the colour of its square.
            let steps: &[u32] = if radix >= 55 { &[1, 9, 2, 18, 8, 10] } else { &[1, 2, 3, 4, 6] };
            steps.iter().filter(|&&step| step < radix).for_each(|step| add(step * stride));
            let shortest = [steps[0] * stride, steps[1] * stride];
            for fast in faster.filter(|_| kind == Steps::AlsoOfTwo).into_iter().flatten() {
                for slow in shortest {
                    add(slow + fast);
                    add(slow.abs_diff(fast));
                }
            }
            faster = Some(shortest);
            stride = stride.saturating_mul(radix);
            if stride as usize >= limit {
                break;
            }
        }
        offsets.sort_unstable();
        offsets
    }
}
