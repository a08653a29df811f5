//! Choosing a section's order, offsets and code by trying them on samples.
//!
//! Every trial looks at windows around the same seeded cells, so that its luck is shared by its
//! rivals. The effort is a fixed share of what encoding the section takes.

use canju_core::tuned;
use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::table::codec::OFFSETS;
use canju_core::xiangqi::table::order::{self, MAX_TILE};
use rayon::prelude::*;

use super::code::{Code, Weighted};
use super::lz::Parser;
use super::row::{Cells, SQUARES};
use super::tiles::{Source, Tiles};

/// The cells of a window when orders are compared, and when offsets and the code are chosen.
const TRIAL_WINDOW: usize = 2000;
const SAMPLE_WINDOW: usize = 4000;
/// The rows that earn a table one more anchor in the first round of trials, and in its sample.
const ROWS_PER_TRIAL: u64 = 150_000;
const ROWS_PER_SAMPLE: u64 = 10_000;
/// A table with fewer rows is not worth a search for its order.
const ROWS_FOR_SEARCH: u64 = 50_000;
/// The windows that are taken from one fetch of rows, where it holds several.
const WINDOWS: usize = 4;
/// The weight of a token in a window in which a single cell matters.
const UNIT: usize = 1 << 24;

/// How a section is to be encoded.
pub struct Plan {
    /// Fastest first.
    pub axes: Vec<u8>,
    pub offsets: Vec<u32>,
    pub code: Code,
    /// Whether the sample found next to nothing.
    pub sparse: bool,
}

/// A row, and some of its cells that matter.
struct Anchor {
    row: u64,
    squares: [usize; WINDOWS],
}

/// Up to `wanted` anchors, drawn so that all cells that matter are equally likely.
fn anchors(layout: &Layout, source: Source<'_>, wanted: usize) -> Vec<Anchor> {
    let (mut state, mut cells) = (0_u64, [Cells::ZERO]);
    // Steps by the golden ratio spread the draws more evenly than chance would.
    let draws = (1..=layout.rows().div_ceil(8).min(256 * wanted as u64)).filter_map(|draw| {
        let fraction = draw.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let row = ((u128::from(fraction) * u128::from(layout.rows())) >> 64) as u64;
        let set = (source(&[row], &mut cells) != 0).then(|| !cells[0].having(0))?;
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(fraction);
        let (count, pick) = (set.len() as usize, (state >> 32) as usize % SQUARES);
        let square = |i| set.into_iter().nth((pick + i * count / WINDOWS) % count);
        let squares = || std::array::from_fn(|i| square(i).map_or(0, |square| square.index()));
        (pick < count).then(|| Anchor { row, squares: squares() })
    });
    draws.take(wanted).collect()
}

struct Trainer<'a> {
    layout: &'a Layout,
    source: Source<'a>,
    radices: order::PerAxis<u32>,
    /// About how many tokens a lane holds.
    lane_tokens: usize,
}

impl Trainer<'_> {
    fn inner(&self) -> u8 {
        self.radices.len() as u8 - 1
    }

    /// The order that starts with these axes and goes on with the palaces, the elephants and the
    /// attackers, unless a tile would be too large.
    fn order(&self, first: &[u8]) -> Option<Vec<u8>> {
        let rest = (0..=self.inner()).filter(|axis| !first.contains(axis));
        let mut axes: Vec<u8> = first.iter().copied().chain(rest).collect();
        let widths = axes.iter().scan(1, |width: &mut u64, &axis| {
            *width *= u64::from(self.radices[usize::from(axis)]);
            (axis != self.inner() && *width <= MAX_TILE).then_some(())
        });
        let place = widths.count();
        axes.retain(|&axis| axis != self.inner());
        axes.insert(place, self.inner());
        axes.starts_with(first).then_some(axes)
    }

    /// Offsets below `limit` that may serve an order: small steps of each piece, and with
    /// `pairs` of two pieces at once. The first is 1.
    fn offsets(&self, axes: &[u8], limit: usize, pairs: bool) -> Vec<u32> {
        let (mut offsets, mut stride, mut faster) = (Vec::new(), 1, Vec::new());
        for &axis in axes {
            let radix = self.radices[usize::from(axis)];
            // Nine squares make a rank, and a horse changes the colour of its square.
            let steps: &[u32] = if radix >= 55 { &[1, 9, 2, 18, 8, 10] } else { &[1, 2, 3, 4, 6] };
            offsets.extend(steps.iter().filter(|&&step| step < radix).map(|step| step * stride));
            let short = [steps[0] * stride, steps[1] * stride];
            for (slow, fast) in short.iter().flat_map(|a| faster.iter().map(move |b| (a, b))) {
                offsets.extend([slow + fast, slow.abs_diff(*fast)].into_iter().filter(|_| pairs));
            }
            faster = short.to_vec();
            stride = stride.saturating_mul(radix);
            if stride as usize >= limit {
                break;
            }
        }
        offsets.retain(|&offset| (1..limit).contains(&(offset as usize)));
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }

    /// Windows of about `length` cells around an anchor.
    fn windows(&self, axes: &[u8], anchor: &Anchor, length: usize) -> Vec<Vec<u16>> {
        let tiles = Tiles::new(self.layout, axes);
        let (place, width) = (tiles.place(anchor.row), tiles.width as u64);
        // Whole tiles if they are small; otherwise a stretch of one.
        let whole = (length / SQUARES) as u64 / width * width;
        let (span, count) =
            if whole > 0 { (tiles.rows, whole) } else { (width, width.min(length as u64)) };
        let count = count.min(span);
        let first = place - place % span + (place % span / count * count).min(span - count);
        let mut cells = Vec::new();
        tiles.fill(self.source, first, count as usize, &mut cells);
        if whole > 0 {
            return vec![cells];
        }
        let (count, squares) = (count as usize, (length / count as usize).min(SQUARES));
        let window = |square: &usize| {
            let start = (square / squares * squares).min(SQUARES - squares);
            cells[start * count..][..squares * count].to_vec()
        };
        anchor.squares.iter().take(SQUARES / squares).map(window).collect()
    }

    /// The tokens of an anchor's windows. Dense windows are drawn more often, so they weigh less.
    fn parse(&self, windows: &[Vec<u16>], offsets: &[u32], mut take: impl FnMut(Weighted)) {
        let mut parser = Parser::default();
        for window in windows {
            let mattering = window.iter().filter(|&&cell| cell != 0).count();
            let weight = (UNIT / mattering.max(1) / windows.len()) as u32;
            let mut rest = &window[..];
            while !rest.is_empty() {
                let mut at = 0;
                for _ in 0..self.lane_tokens {
                    let token = tuned!(parser.token(rest, at, offsets));
                    take((token, weight));
                    at += token.cells();
                    if at == rest.len() {
                        break;
                    }
                }
                rest = &rest[at..];
            }
        }
    }

    /// The order that needs the fewest tokens, by successive halving: each round gives the better
    /// half of the field more anchors.
    fn best_order(&self, anchors: &[Anchor], first_round: usize) -> Vec<u8> {
        let length = TRIAL_WINDOW;
        let pairs = (0..=self.inner()).flat_map(|a| (0..=self.inner()).map(move |b| [a, b]));
        let orders = pairs.filter(|[a, b]| a != b).filter_map(|pair| self.order(&pair));
        let mut field: Vec<(u64, Vec<u8>)> = orders.map(|axes| (0, axes)).collect();
        let (mut used, mut round) = (0, first_round);
        while field.len() > 1 && used < anchors.len() {
            let anchors = &anchors[used..round.min(anchors.len())];
            field.par_iter_mut().for_each(|(cost, axes)| {
                let offsets = self.offsets(axes, length, false);
                for anchor in anchors {
                    let windows = self.windows(axes, anchor, length);
                    self.parse(&windows, &offsets, |(_, weight)| *cost += u64::from(weight));
                }
            });
            field.sort();
            field.truncate(field.len().div_ceil(2));
            (used, round) = (round, 2 * round);
        }
        field.swap_remove(0).1
    }

    fn sample(&self, windows: &[Vec<Vec<u16>>], offsets: &[u32]) -> Vec<Weighted> {
        let parse = |windows: &Vec<Vec<u16>>| {
            let mut tokens = Vec::new();
            self.parse(windows, offsets, |token| tokens.push(token));
            tokens
        };
        windows.par_iter().flat_map_iter(parse).collect()
    }

    /// Keeps offset 1 and the others that are used most, `count` in all.
    fn prune(&self, windows: &[Vec<Vec<u16>>], offsets: &mut Vec<u32>, count: usize) {
        let mut uses: Vec<_> = offsets.iter().map(|&offset| (0_u64, offset)).collect();
        for (token, weight) in self.sample(windows, offsets) {
            uses[usize::from(token.offset)].0 += u64::from(weight);
        }
        uses[1..].sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
        *offsets = uses.iter().take(count).map(|&(_, offset)| offset).collect();
    }
}

/// Plans a section whose lanes hold about `lane_tokens` tokens.
pub fn plan(layout: &Layout, source: Source<'_>, lane_tokens: usize) -> Plan {
    let trainer = Trainer { layout, source, radices: order::radices(layout), lane_tokens };
    let first_round = (layout.rows() / ROWS_PER_TRIAL).min(8) as usize;
    let samples = (layout.rows() / ROWS_PER_SAMPLE).clamp(4, 64) as usize;
    let anchors = anchors(layout, source, samples.max(16 * first_round.max(1)));

    let axes = if layout.rows() >= ROWS_FOR_SEARCH && !anchors.is_empty() {
        trainer.best_order(&anchors, first_round.max(1))
    } else {
        trainer.order(&[trainer.inner()]).expect("a tile of one row is never too large")
    };
    let length = SAMPLE_WINDOW;
    let windows = anchors.par_iter().take(samples);
    let windows: Vec<_> = windows.map(|anchor| trainer.windows(&axes, anchor, length)).collect();
    let mut offsets = trainer.offsets(&axes, length, true);
    trainer.prune(&windows[..windows.len().div_ceil(2)], &mut offsets, 2 * OFFSETS);
    trainer.prune(&windows, &mut offsets, OFFSETS);
    let code = Code::train(&trainer.sample(&windows, &offsets), offsets.len());
    Plan { axes, offsets, code, sparse: anchors.len() < samples }
}
