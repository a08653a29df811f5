//! Closing the traps of one iteration.

use std::collections::BTreeSet;

use canju::{Move, Position, Square};
use foldhash::{HashMap, HashSet};

use super::Rule;
use super::graph::{Edge, Graph};

/// A position with the loser to move, and the square of the winner's piece that it is after.
type Member = (usize, Square);

/// A loser's move that does not lose yet, and the winner's replies that keep the foul going.
struct Stay {
    mv: Move,
    replies: Vec<(Move, Member)>,
}

type Trap = HashMap<Member, Vec<Stay>>;

/// Whether a move checks the king on `target`, or chases the other piece there.
fn fouls(position: &Position, mv: Move, target: Square) -> bool {
    if target == position.king(!position.turn()) {
        position.after(mv).in_check()
    } else {
        position.chases(mv, target)
    }
}

/// Whether a reply keeps up the foul on `target`. Any reply to a check does.
fn keeps_up(position: &Position, mv: Move, target: Square) -> bool {
    target == position.king(position.turn()) || position.answers(mv, target)
}

/// The loser's positions among `resisting` that are trapped, given the wins `decided` so far.
pub fn close(graph: &Graph, resisting: &[usize], decided: &[bool], rule: Rule) -> BTreeSet<usize> {
    let mut trap = Trap::default();
    for &node in resisting {
        let staying = || graph.nodes[node].quiet.iter().filter(|edge| !decided[edge.to()]);
        let is_foul = |edge: &Edge| {
            *edge.is_foul.get_or_init(|| {
                let position = graph.position(node);
                position.side(!position.turn()).any(|target| fouls(&position, edge.mv, target))
            })
        };
        if !staying().all(is_foul) {
            continue;
        }
        let position = graph.position(node);
        for target in position.side(!position.turn()) {
            let counts = rule != Rule::ChecksOnly || target == position.king(!position.turn());
            if counts && staying().all(|edge| fouls(&position, edge.mv, target)) {
                let stays = staying().map(|edge| stay(graph, &position, edge, target));
                trap.insert((node, target), stays.collect());
            }
        }
    }
    loop {
        let before = trap.len();
        drop_escapes(&mut trap);
        if trap.len() == before && rule != Rule::IgnoreWinnersFouls {
            drop_winners_fouls(graph, &mut trap, rule);
        }
        if trap.len() == before {
            return trap.into_keys().map(|(node, _)| node).collect();
        }
    }
}

fn stay(graph: &Graph, position: &Position, edge: &Edge, target: Square) -> Stay {
    let next = position.after(edge.mv);
    let replies = graph.nodes[edge.to()].quiet.iter().filter(|e| keeps_up(&next, e.mv, target));
    Stay { mv: edge.mv, replies: replies.map(|e| (e.mv, (e.to(), e.mv.follow(target)))).collect() }
}

/// Drops the members with a move from which the winner cannot return to the trap.
fn drop_escapes(trap: &mut Trap) {
    let members: HashSet<Member> = trap.keys().copied().collect();
    trap.retain(|_, stays| {
        stays.iter_mut().for_each(|stay| stay.replies.retain(|(_, to)| members.contains(to)));
        stays.iter().all(|stay| !stay.replies.is_empty())
    });
}

/// Drops the members from which the loser can force the winner to check for ever or, in a chase
/// trap, to chase one piece for ever.
fn drop_winners_fouls(graph: &Graph, trap: &mut Trap, rule: Rule) {
    // The loser's pieces on which a foul by the winner would weigh as much as the loser's own.
    let victims = |&(node, target): &Member| -> Vec<Square> {
        let position = graph.position(node);
        let loser = position.turn();
        if target == position.king(!loser) || rule == Rule::ChecksOnly {
            vec![position.king(loser)]
        } else {
            position.side(loser).collect()
        }
    };
    // A pair is freed once the winner can force its foul on that piece to be interrupted.
    let mut bound: HashSet<(Member, Square)> =
        trap.keys().flat_map(|&key| victims(&key).into_iter().map(move |v| (key, v))).collect();
    loop {
        let is_freed = |&(member, victim): &(Member, Square)| {
            let position = graph.position(member.0);
            trap[&member].iter().all(|stay| {
                let next = position.after(stay.mv);
                let moved = stay.mv.follow(victim);
                let frees = |&(mv, to): &(Move, Member)| {
                    !fouls(&next, mv, moved) || !bound.contains(&(to, moved))
                };
                !keeps_up(&position, stay.mv, victim) || stay.replies.iter().any(frees)
            })
        };
        let freed: Vec<_> = bound.iter().copied().filter(is_freed).collect();
        if freed.is_empty() {
            break;
        }
        for pair in &freed {
            bound.remove(pair);
        }
    }
    for (member, _) in bound {
        trap.remove(&member);
    }
}
