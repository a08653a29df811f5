//! The search for traps: the sieve's sweeps over all rows, then a graph for each level.

use std::collections::HashMap;

use canju_core::xiangqi::Squares;
use canju_core::xiangqi::index::Slot;
use canju_core::xiangqi::verify::{
    Defence, Edge, Explorer, Finding, Foul, Graph, Levels, Proof, Sieve,
};
use rayon::prelude::*;

use super::load::rows;
use crate::Color;

/// The least flaw in the traps up to `last_level`.
pub fn check(proof: &Proof, defences: &[Defence], last_level: u16) -> Option<Finding> {
    let (mut bounds, mut fouled) = sift(Sieve { proof, defences, foul: Foul::Check });
    let chases = sift(Sieve { proof, defences, foul: Foul::Chase });
    bounds.par_iter_mut().zip(chases.0).for_each(|(row, chase)| *row = row.max(&chase));
    fouled.iter_mut().zip(chases.1).for_each(|(row, chase)| *row |= chase);
    let explorer = Explorer { proof, defences, bounds: &bounds, fouled: &fouled };
    let seeds = rows(proof.layout).fold(Vec::new, |mut seeds, row| {
        explorer.seeds(row, |level, slot| seeds.push((level, slot)));
        seeds
    });
    let mut seeds: Vec<(u16, Slot)> = seeds.flatten_iter().collect();
    seeds.retain(|&(level, _)| level <= last_level);
    seeds.par_sort_unstable();
    // The levels differ widely in size, so each thread takes the next as it becomes free.
    let levels = seeds.chunk_by(|a, b| a.0 == b.0).par_bridge();
    levels.filter_map(|seeds| check_level(&explorer, seeds)).min()
}

/// The suspects' bounds with the loser to move, and the cells that they need with the winner to.
fn sift(sieve: Sieve) -> (Vec<Levels>, Vec<Squares>) {
    let rows = || rows(sieve.proof.layout);
    let (mut winners, mut fouled): (Vec<Levels>, Vec<Squares>) =
        rows().map(|row| sieve.start_winner(row)).unzip();
    let (mut losers, mut suspects): (Vec<Levels>, Vec<Squares>) =
        rows().map(|row| (Levels::ZERO, sieve.start_loser(row))).unzip();
    if fouled.iter().all(|cells| cells.is_empty()) {
        return (losers, fouled);
    }
    loop {
        let changed: usize = (rows().zip(&mut losers).zip(&mut suspects))
            .map(|((row, bounds), cells)| sieve.sweep_loser(row, &winners, bounds, cells) as usize)
            .sum();
        (rows().zip(&mut winners).zip(&mut fouled))
            .for_each(|((row, bounds), cells)| sieve.sweep_winner(row, &losers, bounds, cells));
        // Sweeping a row costs about as much as following one position in a graph.
        if changed <= suspects.iter().filter(|cells| !cells.is_empty()).count() {
            return (losers, fouled);
        }
    }
}

/// Builds and checks the graph of all that some seeds of one level lead to.
fn check_level(explorer: &Explorer, seeds: &[(u16, Slot)]) -> Option<Finding> {
    let (level, loser) = (seeds.first()?.0, !explorer.proof.winner());
    let mut met: Vec<(Slot, Color)> = seeds.iter().map(|&(_, slot)| (slot, loser)).collect();
    let mut numbers: HashMap<(Slot, Color), u32> = met.iter().copied().zip(0..).collect();
    let (mut nodes, mut edges) = (Vec::new(), Vec::<Edge>::new());
    let number = |count: usize| u32::try_from(count).expect("a graph fits in memory");
    while let Some(&(slot, turn)) = met.get(nodes.len()) {
        let first = number(edges.len());
        let mut node = explorer.expand(level, slot, turn, |slot, mut edge| {
            edge.to = *numbers.entry((slot, !turn)).or_insert_with_key(|&key| {
                met.push(key);
                number(met.len() - 1)
            });
            edges.push(edge);
        });
        node.edges = first..number(edges.len());
        nodes.push(node);
    }
    drop((met, numbers));
    if edges.iter().any(Edge::is_lopsided) {
        let (count, links) = (number(nodes.len()), number(edges.len()));
        let images =
            [false, true].map(|image| edges.iter().map(move |edge| edge.unfolded(image, count)));
        edges = images.into_iter().flatten().collect();
        nodes.extend_from_within(..);
        for node in &mut nodes[count as usize..] {
            node.edges = node.edges.start + links..node.edges.end + links;
        }
    }
    let graph = Graph { level, nodes: &nodes, edges: &edges };
    graph.check(&mut vec![Squares::EMPTY; graph.scratch_len()])
}
