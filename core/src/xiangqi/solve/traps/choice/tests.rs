//! The guides of made-up traps, before a judge that tries everything.

extern crate std;

use std::vec::Vec;

use bytemuck::Zeroable;

use super::game::{self, Game, Guides, KING, PIECE, Stand, Step};
use super::*;

const STAY: [u8; 3] = [0, 1, 2];
const SWAP: [u8; 3] = [1, 0, 2];
const ORDERS: [[u8; 3]; 6] = [STAY, SWAP, [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];

/// What the solver makes of a game.
struct Solved {
    trapped: Vec<bool>,
    /// The guides of chase traps before their proof.
    first: Guides,
    guides: Result<Guides, Stop>,
}

fn guides_of(game: &Game, proposals: impl Iterator<Item = Proposal>) -> Guides {
    let mut guides = std::vec![None; game.0.len()];
    for proposal in proposals {
        let number = game::number_of(proposal.mv);
        let earlier = guides[proposal.slot as usize].replace(number);
        assert!(earlier.is_none_or(|earlier| earlier == number), "two guides in {game:?}");
    }
    guides
}

fn solve(game: &Game, trap: Trap) -> Solved {
    let mut trapped = std::vec![false; game.0.len()];
    let first = game.with_graph(|graph| {
        graph.settle();
        for node in &graph.nodes[graph.suspects.clone()] {
            trapped[node.key.slot().0 as usize] |= node.is(State::ALIVE);
        }
        guide_by_earliest_traps(graph);
        guides_of(game, graph.replies.clone().filter_map(|id| through_chases(graph, id)))
    });
    let guides = game.with_graph(|graph| {
        graph.settle();
        let mut room = std::vec![Proposal::zeroed(); graph.nodes.len()];
        choose(graph, trap, &mut room).map(|chosen| guides_of(game, chosen.iter().copied()))
    });
    Solved { trapped, first, guides }
}

fn stand(winner_to_move: bool, steps: &[Step]) -> Stand {
    Stand { winner_to_move, is_decided: false, steps: steps.to_vec() }
}

/// The loser has one move, which chases two pieces, and the winner has some replies.
fn two_positions(replies: &[Step]) -> Game {
    let chase = Step { to: 1, places: STAY, targets: 0b11, fouls: KING | PIECE };
    Game(std::vec![stand(false, &[chase]), stand(true, replies)])
}

/// Each answers the chase of one piece, which then stands where the other did.
const EXCHANGES: [Step; 2] = [
    Step { to: 0, places: SWAP, targets: 0b01, fouls: 0 },
    Step { to: 0, places: SWAP, targets: 0b10, fouls: 0 },
];

const FOR_BOTH: Step = Step { to: 0, places: SWAP, targets: 0b11, fouls: 0 };

#[test]
fn pieces_that_change_places_get_the_move_that_serves_both() {
    let game = two_positions(&[EXCHANGES[0], EXCHANGES[1], FOR_BOTH]);
    let Solved { trapped, first, guides } = solve(&game, Trap::Chase);
    assert!(!game.is_won_by(&trapped, &first));
    assert_eq!(guides, Ok(std::vec![None, Some(2)]));
}

#[test]
fn a_trap_whose_winner_must_remember_the_hunted_piece_is_refused() {
    let solved = solve(&two_positions(&EXCHANGES), Trap::Chase);
    assert_eq!((solved.trapped[0], solved.guides), (true, Err(Stop::Unguided)));
}

#[test]
fn a_trap_whose_winner_must_check_and_chase_in_turn_is_refused() {
    let replies = [KING, PIECE].map(|fouls| Step { fouls, ..FOR_BOTH });
    let solved = solve(&two_positions(&replies), Trap::Chase);
    assert_eq!((solved.trapped[0], solved.guides), (true, Err(Stop::Unguided)));
}

#[test]
fn the_search_gives_up_after_its_last_try() {
    let mend_within = |tries: u32| {
        two_positions(&[EXCHANGES[0], EXCHANGES[1], FOR_BOTH]).with_graph(|graph| {
            graph.settle();
            guide_by_earliest_traps(graph);
            mend::make_guides_win(graph, &mut [mend::Pin::zeroed()], tries)
        })
    };
    // One try without a pin, and one for each of the first node's two moves.
    assert_eq!([2, 3].map(mend_within), [Err(Stop::Unguided), Ok(())]);
}

/// A linear congruential generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    /// Some of a mask's bits, each in so many cases of four.
    fn some_of(&mut self, mask: u8, quarters: usize) -> u8 {
        (0..3).map(|bit| u8::from(self.below(4) < quarters) << bit).sum::<u8>() & mask
    }
}

/// All moves of one of the loser's positions chase the same pieces. The graph has no nodes for any
/// others, so the judge could find guides by them that the solver cannot.
fn random_game(dice: &mut Dice, trap: Trap) -> Game {
    let (pieces, orders, victims) = match trap {
        Trap::Check => (0b001, 1, KING),
        Trap::Chase => [(0b011, 2, KING | PIECE), (0b111, 6, KING | PIECE)][dice.below(2)],
    };
    let losers = 1 + dice.below(6);
    let winners = 1 + dice.below(6);
    let foul_quarters = dice.below(4);
    let mut stands: Vec<Stand> = Vec::new();
    for number in 0..losers + winners {
        let winner_to_move = number >= losers;
        let chased = dice.some_of(pieces, 3);
        let mut steps = Vec::new();
        for _ in 0..1 + dice.below(2) + 2 * usize::from(winner_to_move) {
            let places = ORDERS[dice.below(orders)];
            steps.push(if winner_to_move {
                let targets = if trap == Trap::Check { pieces } else { dice.some_of(pieces, 2) };
                let fouls = dice.some_of(victims, foul_quarters);
                Step { to: dice.below(losers), places, targets, fouls }
            } else {
                let fouls = KING | dice.some_of(victims, 3);
                Step { to: losers + dice.below(winners), places, targets: chased, fouls }
            });
        }
        let leads_out = winner_to_move && steps.iter().any(|step| stands[step.to].is_decided);
        let is_decided = leads_out || trap == Trap::Chase && dice.below(25) == 0;
        stands.push(Stand { winner_to_move, is_decided, steps });
    }
    Game(stands)
}

#[test]
fn random_chase_traps_are_guided_if_any_guides_win_and_else_refused() {
    let mut dice = Dice(1);
    let [mut kept, mut mended, mut refused] = [0; 3];
    for _ in 0..20_000 {
        let game = random_game(&mut dice, Trap::Chase);
        let Solved { trapped, first, guides } = solve(&game, Trap::Chase);
        if game.is_won_by(&trapped, &first) {
            assert_eq!(guides, Ok(first), "{game:?}");
            kept += usize::from(trapped.contains(&true));
        } else if let Ok(guides) = guides {
            assert!(game.is_won_by(&trapped, &guides), "{guides:?} in {game:?}");
            mended += 1;
        } else {
            assert!(!game.can_be_guided(&trapped), "{game:?}");
            refused += 1;
        }
    }
    assert!(kept > 1000 && mended > 300 && refused > 300, "{kept}, {mended}, {refused}");
}

#[test]
fn the_guides_of_random_check_traps_win() {
    let mut dice = Dice(2);
    let mut needed = 0;
    for _ in 0..5_000 {
        let game = random_game(&mut dice, Trap::Check);
        let Solved { trapped, guides, .. } = solve(&game, Trap::Check);
        assert!(game.is_won_by(&trapped, &guides.unwrap()), "{game:?}");
        needed += usize::from(!game.is_won_by(&trapped, &std::vec![None; game.0.len()]));
    }
    assert!(needed > 300, "{needed}");
}
