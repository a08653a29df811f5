//! Tables of invented values, which try the format without the solver.

use std::path::Path;

use canju::{Color, Metric, Move, Position, Square, Tablebase, Wdl};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::index::{Guide, Layout, Slot};
use canju_tables::store::{Content, Summary};

use crate::whole::Whole;

/// A table whose values are a function of the slot.
pub struct MadeUp {
    /// The table's index.
    pub layout: Layout,
    /// One cell in this many has a random value; 0 for none.
    pub noise: u64,
    /// The distances lie between 1 and this.
    pub longest: u16,
}

fn mix(number: u64) -> u64 {
    let x = (number ^ number >> 31).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 16
}

impl MadeUp {
    /// A table for a material in the stored colour order.
    pub fn new(material: &str, noise: u64, longest: u16) -> Self {
        let layout = Layout::new(material.parse().unwrap()).unwrap();
        assert_eq!(layout.material(), layout.material().canonical());
        Self { layout, noise, longest }
    }

    /// The sides to move that have stored results and losses.
    pub fn turns(&self) -> &'static [Color] {
        &Color::ALL[usize::from(self.layout.material().is_symmetric())..]
    }

    /// A cell's result, and its distance as the store counts them.
    pub fn value(&self, slot: Slot, turn: Color) -> (Wdl, u16) {
        let own = mix(slot.0 * 2 + turn as u64);
        let patch = mix((slot.row() / 23 * 10 + u64::from(slot.square().rank())) * 2 + turn as u64);
        let random =
            if self.noise > 0 && own.is_multiple_of(self.noise) { mix(own) } else { patch };
        let wdl = [Wdl::Loss, Wdl::Draw, Wdl::Win][(random % 3) as usize];
        (wdl, (random / 3 % u64::from(self.longest)) as u16 + 1)
    }

    /// The cells of a row that have this result, legal or not.
    pub fn cells(&self, row: u64, turn: Color, wdl: Wdl) -> Squares {
        Squares::ALL.filter(|&at| self.value(Slot::new(row, at), turn).0 == wdl).collect()
    }

    /// The distances of the cells of a row that have this result, and 0 elsewhere.
    pub fn distances(&self, row: u64, turn: Color, wdl: Wdl) -> [u16; 90] {
        std::array::from_fn(|at| {
            let (result, distance) =
                self.value(Slot::new(row, Square::from_index(at).unwrap()), turn);
            if result == wdl { distance } else { 0 }
        })
    }

    /// The same, in the cells that a file keeps.
    pub fn kept_distances(&self, row: u64, turn: Color, wdl: Wdl) -> [u16; 90] {
        let kept = self.layout.row(row).legal(turn) & self.layout.stored(row);
        let mut distances = self.distances(row, turn, wdl);
        (!kept).for_each(|at| distances[at.index()] = 0);
        distances
    }

    /// The guide of a slot, if it has one.
    pub fn guide(&self, slot: Slot) -> Option<Guide> {
        let square = |number| Square::from_index((number % 90) as usize).unwrap();
        let random = mix(!slot.0);
        let mv = Move { from: square(random >> 8), to: square(random >> 24) };
        let mv_mirrored =
            if random >> 62 == 0 { Move { to: square(random >> 40), ..mv } } else { mv };
        random.is_multiple_of(37).then_some(Guide { slot, mv, mv_mirrored })
    }

    /// The guides of either winner.
    pub fn guides(&self) -> Vec<Guide> {
        let slots = (0..self.layout.slots()).map(Slot);
        slots.filter_map(|slot| self.guide(slot)).collect()
    }

    /// The summary of a winner.
    pub fn summary(&self, winner: Color) -> Summary {
        let by_plies = (0..u64::from(self.longest.min(900))).map(|n| mix(n) >> (n % 48)).collect();
        Summary { by_plies, longest: (winner == Color::Red).then_some(Slot(0)) }
    }

    /// Encodes the results and the distances.
    pub fn encode(&self, whole: &mut Whole<'_>) {
        whole.encode_results(|row, turn| {
            [Wdl::Win, Wdl::Loss].map(|wdl| self.cells(row, turn, wdl))
        });
        for &loser in self.turns() {
            let losses = |row| self.distances(row, loser, Wdl::Loss);
            whole.encode_run(!loser, losses, &self.guides(), &self.summary(!loser));
        }
    }

    /// Writes the results and the distances to mate.
    pub fn write(&self, dir: &Path) {
        let tables = Tablebase::open(dir).unwrap();
        let mut whole = Whole::new(&tables, &self.layout);
        self.encode(&mut whole);
        whole.write(dir, Content::Results);
        whole.write(dir, Content::Distances(Metric::Dtm));
    }

    /// Seeded legal positions with a side to move that is stored, each with its value.
    pub fn samples(&self, count: usize) -> Vec<(Position, Wdl, u16)> {
        let mut rng = fastrand::Rng::with_seed(3);
        let sample = || {
            let turn = *rng.choice(self.turns())?;
            let position = self.layout.position(Slot(rng.u64(..self.layout.slots())), turn)?;
            let (wdl, distance) = self.value(self.layout.locate(&position).slot(), turn);
            Some((position, wdl, distance))
        };
        std::iter::repeat_with(sample).flatten().take(count).collect()
    }
}
