//! Playing out a win against every defence, on plain positions and through the public interface.

use canju::{Color, Move, Outcome, Position, Square};
use foldhash::{HashMap, HashSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// A move, in the position that it is played in.
type Ply = (Position, Move);

/// What a walk met.
#[derive(Clone, Copy, Debug, Default)]
pub struct Walk {
    /// The positions that can arise.
    pub positions: usize,
    /// The sets of positions among which the loser can go round by perpetual check.
    pub checks: usize,
    /// The same, by perpetual chase.
    pub chases: usize,
}

/// Follows `best` for the winner, and every move for the loser, from some won or lost positions.
/// Play that never ends must stay within some set of positions that all reach each other, so each
/// such set must hold nothing but the loser's foul. Otherwise its moves are the error.
pub fn walk(
    roots: &[Position],
    winner: Color,
    mut best: impl FnMut(&Position) -> (Outcome, Option<Move>),
) -> Result<Walk, String> {
    let mut seen: HashSet<Position> = roots.iter().copied().collect();
    let mut pending = roots.to_vec();
    let mut plies = Vec::<Ply>::new();
    while let Some(position) = pending.pop() {
        let moves = if position.turn() != winner {
            position.moves().to_vec()
        } else if let (Outcome::Win(_), Some(mv)) = best(&position) {
            assert!(position.play(mv).is_some(), "{mv} is not legal in {position}");
            vec![mv]
        } else {
            return Err(format!("the win is gone in {position}"));
        };
        for mv in moves {
            plies.push((position, mv));
            pending.extend(Some(position.after(mv)).filter(|&next| seen.insert(next)));
        }
    }
    let mut walk = Walk { positions: seen.len(), ..Walk::default() };
    for cycles in loops(&plies, |&(position, mv)| (position, position.after(mv))) {
        let checks = only_checks(&cycles, !winner);
        if !(checks || only_chases(&cycles, !winner)) || winner_can_foul(&cycles, winner) {
            let moves = cycles.iter().map(|(position, mv)| format!("\n{position} {mv}"));
            return Err(format!("these moves can go on for ever:{}", String::from_iter(moves)));
        }
        *if checks { &mut walk.checks } else { &mut walk.chases } += 1;
    }
    Ok(walk)
}

/// The edges within each strongly connected part of a graph that has any.
fn loops<E: Copy, N: Copy + Eq + std::hash::Hash>(
    edges: &[E],
    ends: impl Fn(&E) -> (N, N),
) -> Vec<Vec<E>> {
    let (mut graph, mut numbers) = (DiGraph::<(), ()>::new(), HashMap::default());
    for (from, to) in edges.iter().map(ends) {
        let [from, to] =
            [from, to].map(|n| *numbers.entry(n).or_insert_with(|| graph.add_node(())));
        graph.add_edge(from, to, ());
    }
    let mut part_of = vec![0; graph.node_count()];
    for (part, nodes) in kosaraju_scc(&graph).iter().enumerate() {
        nodes.iter().for_each(|node| part_of[node.index()] = part);
    }
    let mut parts = HashMap::<usize, Vec<E>>::default();
    for (link, &edge) in graph.raw_edges().iter().zip(edges) {
        if part_of[link.source().index()] == part_of[link.target().index()] {
            parts.entry(part_of[link.source().index()]).or_default().push(edge);
        }
    }
    parts.into_values().collect()
}

fn only_checks(plies: &[Ply], side: Color) -> bool {
    plies.iter().all(|(position, mv)| position.turn() != side || position.after(*mv).in_check())
}

/// Whether a move keeps up `side`'s foul on the piece on `victim`.
fn keeps_up(&(position, mv): &Ply, side: Color, victim: Square) -> bool {
    match (position.turn() == side, victim == position.king(!side)) {
        (true, true) => position.after(mv).in_check(),
        (true, false) => position.chases(mv, victim),
        (false, is_king) => is_king || position.answers(mv, victim),
    }
}

/// Whether there is one piece that `side` chases along every path.
fn only_chases(plies: &[Ply], side: Color) -> bool {
    let mut moves = HashMap::<Position, Vec<Move>>::default();
    plies.iter().for_each(|&(position, mv)| moves.entry(position).or_default().push(mv));
    let start = plies[0].0;
    start.side(!side).any(|first| {
        let mut pending = vec![(start, first)];
        let mut seen = HashSet::default();
        while let Some((position, victim)) = pending.pop() {
            for &mv in &moves[&position] {
                if !keeps_up(&(position, mv), side, victim) {
                    return false;
                }
                let next = (position.after(mv), mv.follow(victim));
                pending.extend(seen.insert(next).then_some(next));
            }
        }
        true
    })
}

/// Whether the loser can choose a path on which the winner's foul is as heavy as its own.
fn winner_can_foul(plies: &[Ply], winner: Color) -> bool {
    let with_victims = |&ply: &Ply| ply.0.side(!winner).map(move |victim| (ply, victim));
    let fouling: Vec<(Ply, Square)> = (plies.iter().flat_map(with_victims))
        .filter(|(ply, victim)| keeps_up(ply, winner, *victim))
        .collect();
    let ends = |&((position, mv), victim): &(Ply, Square)| {
        ((position, victim), (position.after(mv), mv.follow(victim)))
    };
    loops(&fouling, ends).iter().any(|cycles| {
        let ((position, _), victim) = cycles[0];
        let plies: Vec<Ply> = cycles.iter().map(|&(ply, _)| ply).collect();
        victim == position.king(!winner) || !only_checks(&plies, !winner)
    })
}
