//! Tables that are changed, or come from the oracle, and are written with valid checksums.

use std::fs;
use std::path::Path;

use canju::{Color, Material, Metric, Outcome, Position, Rules, Tablebase, Wdl};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::codec::Copies;
use canju_core::xiangqi::index::{Guide, Layout, Slot};
use canju_tables::store::{self, Content, Summary};

use crate::oracle::Solution;
use crate::whole::Whole;

/// The contents of a table's files.
pub struct Forgery {
    /// The table's index.
    pub layout: Layout,
    metric: Metric,
    /// The wins and the losses, for each side to move.
    pub results: [Vec<[Squares; 2]>; 2],
    /// The iteration of each loss, for each side to move.
    pub losses: [Vec<[u16; 90]>; 2],
    /// The guides of each winner.
    pub guides: [Vec<Guide>; 2],
    /// The summary of each winner.
    pub summaries: [Summary; 2],
}

impl Forgery {
    /// A table of draws.
    fn new(material: Material, metric: Metric) -> Self {
        let layout = Layout::new(material).unwrap();
        let rows = layout.rows() as usize;
        Self {
            layout,
            metric,
            results: Color::ALL.map(|_| vec![Default::default(); rows]),
            losses: Color::ALL.map(|_| vec![[0; 90]; rows]),
            guides: Default::default(),
            summaries: Default::default(),
        }
    }

    fn winners(&self) -> &'static [Color] {
        &Color::ALL[..if self.layout.material().is_symmetric() { 1 } else { 2 }]
    }

    /// A table as a folder has it. The material is in the stored colour order.
    pub fn read(dir: &Path, material: &str, metric: Metric) -> Self {
        Self::read_under(dir, material, metric, Rules::Axf1)
    }

    /// The same for the table of some rules.
    pub fn read_under(dir: &Path, material: &str, metric: Metric, rules: Rules) -> Self {
        let tables = Tablebase::open(dir).unwrap().under(rules);
        let material = material.parse().unwrap();
        let mut table = Self::new(material, metric);
        let layout = table.layout.clone();
        let mut whole = Whole::new(&tables, &layout);
        for &winner in table.winners() {
            table.results[!winner as usize] = whole.results(!winner, Copies::Stored).unwrap();
            table.losses[!winner as usize] = whole.losses(metric, !winner, Copies::Stored).unwrap();
            table.guides[winner as usize] = whole.guides(metric, winner).unwrap();
            table.summaries[winner as usize] = whole.summary(metric, winner).unwrap();
        }
        table
    }

    /// A table as the oracle solved it, with no guides.
    pub fn solved(material: Material, metric: Metric, solution: &Solution) -> Self {
        let mut table = Self::new(material, metric);
        table.set(solution.iter());
        let mut longest = [None; 2];
        for (position, outcome) in solution.iter() {
            let Some(plies) = outcome.plies() else { continue };
            let won = outcome.wdl() == Wdl::Win;
            let winner = if won { position.turn() } else { !position.turn() } as usize;
            let counts = &mut table.summaries[winner].by_plies;
            counts.resize(counts.len().max(plies as usize + 1), 0);
            counts[plies as usize] += 1;
            if won {
                let key = (!plies, table.layout.locate(&position).slot());
                longest[winner] = Some(longest[winner].unwrap_or(key).min(key));
            }
        }
        for (summary, longest) in table.summaries.iter_mut().zip(longest) {
            summary.longest = longest.map(|(_, slot)| slot);
        }
        table
    }

    /// Changes the values of positions and their mirror images. A win's distance is not stored.
    pub fn set(&mut self, changes: impl IntoIterator<Item = (Position, Outcome)>) {
        for (position, outcome) in changes {
            let results = [Wdl::Win, Wdl::Loss].map(|wdl| outcome.wdl() == wdl);
            let loss = match outcome {
                Outcome::Loss(plies) => (plies / 2 + 1).try_into().unwrap(),
                _ => 0,
            };
            self.store(self.layout.locate(&position).slot(), position.turn(), results, loss);
        }
        Color::ALL.into_iter().for_each(|turn| self.fill_copies(turn));
    }

    fn store(&mut self, slot: Slot, turn: Color, results: [bool; 2], loss: u16) {
        let row = slot.row() as usize;
        let cell = Squares::of(slot.square());
        for (cells, set) in self.results[turn as usize][row].iter_mut().zip(results) {
            *cells = if set { *cells | cell } else { cells.without(cell) };
        }
        self.losses[turn as usize][row][slot.square().index()] = loss;
    }

    /// Where the palaces are symmetric, the index can hold a position a second time. This gives
    /// each such copy the value of the slot that a probe reads.
    fn fill_copies(&mut self, turn: Color) {
        let mut copies = Vec::new();
        for number in 0..self.layout.rows() {
            let row = self.layout.row(number);
            if row.is_symmetric() {
                let pairs = (row.stored() & row.legal(turn))
                    .map(|cell| (Slot::new(number, cell), row.slot(cell)));
                copies.extend(pairs.filter(|(copy, home)| copy != home));
            }
        }
        for (copy, home) in copies {
            let row = home.row() as usize;
            let cell = home.square();
            let results = self.results[turn as usize][row].map(|cells| cells.contains(cell));
            self.store(copy, turn, results, self.losses[turn as usize][row][cell.index()]);
        }
    }

    /// The result that is stored for a position of this table, with the colours as they are.
    pub fn wdl(&self, position: &Position) -> Wdl {
        let slot = self.layout.locate(position).slot();
        let results = self.results[position.turn() as usize][slot.row() as usize];
        match results.map(|cells| cells.contains(slot.square())) {
            [true, _] => Wdl::Win,
            [_, true] => Wdl::Loss,
            _ => Wdl::Draw,
        }
    }

    /// Changes results, and then all before them, until each agrees with its successors again.
    /// `tables` has the smaller tables. The material is not symmetric.
    pub fn set_and_agree(&mut self, changes: Vec<(Position, Wdl)>, tables: &Tablebase) {
        let mut pending = Vec::new();
        for (position, wdl) in changes {
            self.change_result(&position, wdl, &mut pending);
        }
        while let Some(position) = pending.pop() {
            let after = |mv| match position.is_capture(mv) {
                true => tables.wdl(&position.after(mv)).unwrap(),
                false => self.wdl(&position.after(mv)),
            };
            let wdl = match position.moves().into_iter().map(after).min() {
                Some(Wdl::Loss) => Wdl::Win,
                Some(Wdl::Draw) => Wdl::Draw,
                _ => Wdl::Loss,
            };
            self.change_result(&position, wdl, &mut pending);
        }
        Color::ALL.into_iter().for_each(|turn| self.fill_copies(turn));
    }

    /// Stores a result. If it is a new one, the positions before it are added to `pending`.
    fn change_result(&mut self, position: &Position, wdl: Wdl, pending: &mut Vec<Position>) {
        if self.wdl(position) != wdl {
            let results = [Wdl::Win, Wdl::Loss].map(|result| wdl == result);
            self.store(self.layout.locate(position).slot(), position.turn(), results, 0);
            pending.extend(position.unmoves(None).into_iter().map(|mv| position.before(mv, None)));
        }
    }

    /// Writes the results alone, as those of some rules, over whatever is there.
    pub fn write_results(&self, dir: &Path, rules: Rules) {
        let tables = Tablebase::open(dir).unwrap().under(rules);
        let mut whole = Whole::new(&tables, &self.layout);
        whole.encode_results(|row, turn| self.results[turn as usize][row as usize]);
        let path = |content| store::path(dir, self.layout.material(), content, rules);
        _ = fs::remove_file(path(Content::Distances(self.metric)));
        fs::write(path(Content::Results), whole.file(Content::Results)).unwrap();
    }

    /// Writes the results and the distances, over whatever is there.
    pub fn write(&self, dir: &Path) {
        let tables = Tablebase::open(dir).unwrap();
        let mut whole = Whole::new(&tables, &self.layout);
        whole.encode_results(|row, turn| self.results[turn as usize][row as usize]);
        for &winner in self.winners() {
            let losses = |row: u64| self.losses[!winner as usize][row as usize];
            let own = winner as usize;
            whole.encode_run(winner, losses, &self.guides[own], &self.summaries[own]);
        }
        whole.write(dir, Content::Results);
        whole.write(dir, Content::Distances(self.metric));
    }
}
