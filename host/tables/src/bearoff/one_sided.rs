//! Memory and threads for the one-sided passes.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use canju_core::bearoff::pass::{self, Block, Layer, Steps, Value, Wave, order};
use canju_core::bearoff::rank;
use rayon::prelude::*;

use super::work::{Meter, filled};
use super::{Family, Goal, Shape, Side};

/// A smaller wave is not worth waking another thread for.
const SHARED_WAVE: usize = 8192;

/// The solved values of a run of a table's indexes.
pub(super) struct Stage<V> {
    shape: Shape,
    pub(super) indexes: Range<u32>,
    values: Values<V>,
}

enum Values<V> {
    Home(Vec<V>),
    /// Layers with consecutive numbers of chequers, starting with this one.
    Layers(u8, Vec<SolvedLayer<V>>),
}

struct SolvedLayer<V> {
    layer: Layer,
    starts: Vec<u32>,
    values: Vec<V>,
}

impl<V> Stage<V> {
    /// The value of a side whose index is among the stage's.
    #[inline]
    pub(super) fn value(&self, side: &Side) -> &V {
        match &self.values {
            Values::Home(values) => {
                let rank = self.shape.index(Goal::Bearoff, side).expect("a side of this table");
                &values[rank as usize]
            }
            Values::Layers(fewest, layers) => {
                let solved = &layers[usize::from(side.chequers() - fewest)];
                &solved.values[solved.layer.place(&solved.starts, side)]
            }
        }
    }
}

/// About the most bytes that solving and writing a table take.
pub(super) fn memory(shape: &Shape) -> u64 {
    let top = u64::from(shape.positions(Goal::Gammon));
    let held = |&goal: &Goal| match shape.family() {
        Family::Stragglers => shape.positions(goal).into(),
        _ => top,
    };
    // The seven waves that keep their steps are at most about a third of a layer.
    64 * shape.goals().iter().map(held).sum::<u64>() + top * size_of::<Steps>() as u64 / 3
}

/// Solves a goal, and hands its stages to `each` in the order of their indexes. The gammon has one.
pub(super) fn solve<V: Value>(
    shape: &Shape,
    goal: Goal,
    progress: &Meter<'_>,
    mut each: impl FnMut(Stage<V>) -> io::Result<()>,
) -> io::Result<()> {
    let points = usize::from(shape.points());
    let positions = rank::at_most(points.min(6), 15) as usize;
    let mut home = filled(V::DONE, positions)?;
    let mut steps = filled(Steps::BLANK, positions)?;
    pass::home(goal, points.min(6), &mut home, &mut steps);

    let mut stage = |indexes, values| each(Stage { shape: *shape, indexes, values });
    let all = 0..shape.positions(goal);
    if points <= 6 {
        progress.add(all.len());
        return stage(all, Values::Home(home));
    }
    let mut solver = Solver { shape, home, steps, waves: VecDeque::new(), progress };
    let mut stages = order::stages(shape, goal).peekable();
    while let Some(order::Stage { indexes, layers }) = stages.next() {
        let fewest = *layers.start();
        let layers = layers.map(|chequers| solver.layer(chequers)).collect::<io::Result<_>>()?;
        if stages.peek().is_none() {
            // Writing may have the memory of the steps.
            solver.waves.clear();
        }
        stage(indexes, Values::Layers(fewest, layers))?;
    }
    Ok(())
}

struct Solver<'a, V> {
    shape: &'a Shape,
    home: Vec<V>,
    steps: Vec<Steps>,
    /// The start and the steps of recent waves, the latest first. The oldest's room is reused.
    waves: VecDeque<(u32, Vec<Steps>)>,
    progress: &'a Meter<'a>,
}

impl<V: Value> Solver<'_, V> {
    fn layer(&mut self, chequers: u8) -> io::Result<SolvedLayer<V>> {
        let layer = Layer::new(self.shape, chequers);
        let mut blocks = filled(Block::default(), layer.blocks())?;
        let mut starts = filled(0, layer.blocks())?;
        let mut values = filled(V::DONE, layer.arrange(&mut blocks, &mut starts))?;
        let at_home = Layer::span(&blocks[..1]).end;
        values[..at_home].copy_from_slice(&self.home[..at_home]);
        self.progress.add(blocks[0].length as usize);

        // Every count of pips up to the highest occurs, so the waves are numbered 1, 2, 3 and so on.
        for wave in blocks[1..].chunk_by(|a, b| a.wave == b.wave) {
            let span = Layer::span(wave);
            let oldest = (self.waves.len() > 6).then(|| self.waves.pop_back()).flatten();
            let mut steps = oldest.unwrap_or_default().1;
            if steps.len() < span.len() {
                if steps.capacity() < span.len() {
                    // Growing in place would copy steps that nobody needs.
                    steps = Vec::new();
                    steps.try_reserve_exact(2 * span.len())?;
                }
                steps.resize(span.len(), Steps::BLANK);
            }
            let earlier = std::array::from_fn(|back| match self.waves.get(back) {
                Some((start, steps)) if back + 1 < wave[0].wave.into() => {
                    Wave { start: *start, steps }
                }
                _ => Wave { start: 0, steps: &self.steps },
            });
            let (solved, mut values_left) = values.split_at_mut(span.start);
            let mut steps_left = &mut steps[..];
            let jobs = wave.iter().filter_map(|block| {
                let length = ..block.length as usize;
                Some((block, values_left.split_off_mut(length)?, steps_left.split_off_mut(length)?))
            });
            let solve = |(block, values, steps): (&Block, &mut [V], &mut [Steps])| {
                layer.solve(block, &starts, &earlier, solved, values, steps);
            };
            if span.len() < SHARED_WAVE {
                jobs.for_each(solve);
            } else {
                jobs.collect::<Vec<_>>().into_par_iter().with_max_len(4).for_each(solve);
            }
            self.waves.push_front((span.start as u32, steps));
            self.progress.add(span.len());
        }
        Ok(SolvedLayer { layer, starts, values })
    }
}
