//! One colour's run over one table: the threads and the growing memory that the solver asks for.

use std::ops::Range;
use std::path::Path;

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::old_solve::{
    self as solve, Advice, Cells, GraphSpace, Host, Iteration, Link, Node, Pass, Smaller, Solver, Tally,
};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::memory::Memory;
use super::smaller::{self, Unpacked};
use super::spool::{Batch, Spool};
use crate::store::{self, Summary};
use crate::{Color, Error, Metric, Tablebase};

/// The blocks that a thread takes at a time in a pass over every row.
pub(super) const TASK_BLOCKS: usize = 32;

/// A pass with fewer rows to visit is done before a second thread would wake.
const ROWS_WORTH_SHARING: u64 = 128;

fn split(blocks: usize, size: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    (0..blocks.div_ceil(size))
        .into_par_iter()
        .map(move |task| task * size..blocks.min((task + 1) * size))
}

pub(super) fn tasks(blocks: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    split(blocks, TASK_BLOCKS)
}

/// What a run has found, apart from what is in the solver's memory.
#[derive(Default)]
pub(super) struct Findings {
    pub iterations: Iteration,
    pub summary: Summary,
    pub advice: Vec<Advice>,
}

struct Services<'a> {
    winning_captures: Spool,
    losing_captures: Spool,
    findings: Findings,
    nodes: Vec<Node>,
    links: Vec<Link>,
    table: Vec<u32>,
    stopwatch: Option<Box<dyn FnMut(Pass, std::time::Duration) + Send + 'a>>,
}

impl Host for Services<'_> {
    type Error = Error;

    fn share(&mut self, solver: &Solver<'_>, pass: Pass, rows: u64) -> Tally {
        let (threads, start) = (rayon::current_num_threads(), std::time::Instant::now());
        let tally = if threads == 1 || rows < ROWS_WORTH_SHARING {
            solver.run(pass, 0..solver.blocks())
        } else {
            let count = (rows / ROWS_WORTH_SHARING * 2).min(64 * threads as u64) as usize;
            let ranges = split(solver.blocks(), solver.blocks().div_ceil(count)).with_max_len(1);
            ranges.map(|blocks| solver.run(pass, blocks)).reduce(Tally::default, Tally::merge)
        };
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch(pass, start.elapsed());
        }
        tally
    }

    fn enter_losing_captures(
        &mut self,
        solver: &Solver<'_>,
        iteration: Iteration,
    ) -> Result<(), Error> {
        self.losing_captures.drain(iteration, |entries| solver.enter_losing_captures(entries))
    }

    fn enter_wins(&mut self, solver: &Solver<'_>, iteration: Iteration) -> Result<(), Error> {
        self.winning_captures.drain(iteration, |entries| solver.enter_wins(entries))
    }

    fn graph(&mut self, nodes: usize) -> (GraphSpace<'_>, impl FnMut(Advice)) {
        let nodes = nodes.max(self.nodes.len());
        self.nodes.resize(nodes, Node::BLANK);
        self.links.resize(2 * nodes, Link::BLANK);
        self.table.clear();
        self.table.resize(2 * nodes, 0);
        let space =
            GraphSpace { nodes: &mut self.nodes, links: &mut self.links, table: &mut self.table };
        (space, |advice| self.findings.advice.push(advice))
    }
}

/// The search for one colour's wins. It works on the current thread pool.
pub struct Run<'a> {
    layout: &'a Layout,
    winner: Color,
    metric: Metric,
    memory: Memory,
    services: Services<'a>,
}

impl<'a> Run<'a> {
    /// Sets the run up, from the smaller tables. Temporary files go to `dir`.
    pub fn new(
        tables: &Tablebase,
        dir: &Path,
        layout: &'a Layout,
        winner: Color,
        metric: Metric,
    ) -> Result<Self, Error> {
        let mut memory = Memory::new(layout)?;
        let solver = memory.solver(layout, winner, metric);
        let (winning_captures, losing_captures) = (Spool::new(dir), Spool::new(dir));
        smaller::for_winning_captures(tables, &solver, |smaller| {
            tasks(solver.blocks()).try_for_each_init(Batch::default, |batch, blocks| {
                solver.winning_captures(smaller, blocks, |iteration, entry| {
                    batch.push(iteration, entry)
                });
                winning_captures.add(batch)
            })
        })?;
        let unpack = |capture| Unpacked::new(tables, capture, winner, metric);
        let unpacked = Smaller::victims(layout.material(), winner)
            .map(unpack)
            .collect::<Result<Vec<_>, _>>()?;
        let views: Vec<_> = unpacked.iter().map(Unpacked::view).collect();
        // A side that cannot mate needs a stalemate, here or after a capture, for any win to
        // start from. If it has none, the planes stay empty.
        let may_win = layout.material().has_attacker(winner)
            || winning_captures.last() > 0
            || !unpacked.iter().all(Unpacked::is_empty)
            || tasks(solver.blocks()).any(|blocks| solver.finds_stalemate(blocks));
        if may_win {
            views.iter().for_each(|view| smaller::value_bare_rows(&solver, view));
            tasks(solver.blocks()).try_for_each_init(Batch::default, |batch, blocks| {
                solver.prepare(&views, blocks, |iteration, entry| batch.push(iteration, entry));
                losing_captures.add(batch)
            })?;
        }
        let services = Services {
            winning_captures,
            losing_captures,
            findings: Findings::default(),
            nodes: Vec::new(),
            links: Vec::new(),
            table: Vec::new(),
            stopwatch: None,
        };
        Ok(Self { layout, winner, metric, memory, services })
    }

    /// Has `stopwatch` told how long each pass takes, for benchmarks.
    pub fn time_passes(&mut self, stopwatch: impl FnMut(Pass, std::time::Duration) + Send + 'a) {
        self.services.stopwatch = Some(Box::new(stopwatch));
    }

    pub(super) fn state(&mut self) -> (&mut Findings, &mut Memory) {
        (&mut self.services.findings, &mut self.memory)
    }

    /// The distance of the newest wins.
    pub(super) fn plies(&self) -> u32 {
        (2 * u32::from(self.services.findings.iterations)).saturating_sub(1)
    }

    /// Makes one iteration, and says whether another is needed.
    pub fn step(&mut self) -> Result<bool, Error> {
        let iteration = self.services.findings.iterations + 1;
        if iteration >= Iteration::MAX - 1 {
            let material = self.layout.material();
            return Err(Error::NoSuchTable(format!(
                "{material} has wins longer than {} plies",
                self.plies()
            )));
        }
        let solver = self.memory.solver(self.layout, self.winner, self.metric);
        let found = solver.iterate(&mut self.services, iteration)?;
        let Services { findings, winning_captures, losing_captures, .. } = &mut self.services;
        findings.iterations = iteration;
        findings.summary.by_plies.extend([found.losses, found.wins.positions]);
        findings.summary.longest = found.wins.first.or(findings.summary.longest);
        let last_entry = winning_captures.last().max(losing_captures.last());
        Ok(found.wins.positions > 0 || usize::from(iteration) < last_entry.max(2))
    }

    /// Encodes the distances, and gives up all memory but the results.
    pub fn finish(mut self) -> (Vec<u8>, MmapMut) {
        let Findings { iterations, mut summary, mut advice } =
            std::mem::take(&mut self.services.findings);
        drop(self.services);
        while summary.by_plies.pop_if(|count| *count == 0).is_some() {}
        // The sort is stable, so each slot's advice stays in the order given.
        advice.sort_by_key(|advice| advice.slot);
        let guides: Vec<_> =
            advice.chunk_by(|a, b| a.slot == b.slot).filter_map(Advice::merge).collect();
        let Memory { sizes, mut results, work } = self.memory;
        if !summary.by_plies.is_empty() {
            let rows = TASK_BLOCKS * solve::BLOCK_ROWS;
            let parts = results[sizes.results as usize / 2..].par_chunks_mut(16 * rows).enumerate();
            parts.for_each(|(task, part)| {
                solve::gather_lost(&work, &sizes, iterations, (task * rows) as u64, part)
            });
        }
        let losses = |row, cells: &mut Cells| solve::losses(&work, &sizes, iterations, row, cells);
        (store::encode_losses(self.layout, !self.winner, &losses, &guides, &summary), results)
    }
}
