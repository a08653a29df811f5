//! One sweep of a hypergammon table, a *strip* at a time: every roller against a few opponents, which
//! lie in the lanes of a vector.
//!
//! For each roller, a window keeps the best value after one, two and three steps of each die. A roll's
//! value then needs one look for each chequer that can move, at a roller with up to six pips fewer. A
//! step may land on a chequer of the opponent. Such a pair of sides is no position, so its lane is
//! free, and is given the value after the hit, or [`BLOCKED`] if there are two. So the vectors need to
//! know nothing of hits.

use super::NoMove;
use super::halves::Half;
use super::sides::{Opponent, Roller};
pub use super::vector::LANES;
use super::vector::{Vector, choose};

/// The value of steps that cannot be played. It is below every equity.
pub const BLOCKED: f32 = -100.0;

/// What is kept for a pair of sides: the value with no step to make, and then for one, two and three
/// steps that of each die.
const SLOTS: usize = 19;

/// `N` values against each opponent of a strip.
pub type Block<const N: usize> = [[f32; LANES]; N];
/// What is kept for one roller against a strip.
pub type Steps<const N: usize> = [Block<N>; SLOTS];
/// The same against one opponent.
pub type LaneSteps<const N: usize> = [[f32; N]; SLOTS];

const fn slot(steps: usize, die: usize) -> usize {
    if steps == 0 { 0 } else { 6 * steps - 5 + die }
}

/// The work on some opponents.
pub struct Strip<'a, const N: usize> {
    /// At most [`LANES`] of them.
    pub opponents: &'a [Opponent],
    /// Every side, with those first that have fewer pips.
    pub rollers: &'a [Roller],
    /// The values of the side to roll: a row for each, and in it a column for each opponent.
    pub table: &'a [[f32; N]],
    /// What a roll that cannot be played leaves.
    pub no_move: NoMove,
    /// What the earlier strips with chequers on the bar have kept: for each strip, each roller and
    /// each lane.
    pub earlier: &'a [LaneSteps<N>],
    /// Where this strip keeps the same. It is empty unless hits lead to these opponents.
    pub kept: &'a mut [LaneSteps<N>],
    /// Room for the rollers' places.
    pub window: &'a mut [Steps<N>],
    /// The new values of each roller.
    pub values: &'a mut [Block<N>],
}

/// Fills a strip's `values` and `kept`.
#[inline(always)]
pub(super) fn solve_strip<const N: usize, H: Half<N>, V: Vector>(strip: Strip<'_, N>) {
    let Strip { opponents, rollers, table, no_move, earlier, kept, window, values } = strip;
    let can_block = opponents.iter().any(|opponent| opponent.held != 0);
    for (number, (roller, values)) in rollers.iter().zip(values).enumerate() {
        let [mut moved, mut stuck] = [[[0.0; LANES]; N]; 2];
        for (lane, opponent) in opponents.iter().enumerate().take(LANES) {
            let reply = table[opponent.row * rollers.len() + roller.row];
            set_lane(&mut moved, lane, &H::for_mover(reply, roller.height));
            if can_block {
                set_lane(&mut stuck, lane, &H::for_stuck(reply, no_move));
            }
        }
        window[roller.place][0] = moved;
        if roller.next[0].is_empty() {
            // The last chequer is off, and the other steps are not needed.
            window[roller.place] = [moved; SLOTS];
        } else if can_block {
            *values = roll::<N, H, V>(roller, window, Some(&stuck));
        } else {
            *values = roll::<N, H, V>(roller, window, None);
        }

        let steps = &mut window[roller.place];
        for (lane, opponent) in opponents.iter().enumerate().take(LANES) {
            let met = opponent.points & roller.points;
            if met & opponent.held != 0 {
                steps.iter_mut().for_each(|block| set_lane(block, lane, &[BLOCKED; N]));
            } else if met != 0 {
                let hit = usize::from(opponent.after_hit[met.trailing_zeros() as usize]);
                let after = &earlier[(hit / LANES * rollers.len() + number) * LANES + hit % LANES];
                steps
                    .iter_mut()
                    .zip(after)
                    .for_each(|(block, values)| set_lane(block, lane, values));
            }
        }
        for (lane, kept) in kept.iter_mut().skip(number * LANES).take(LANES).enumerate() {
            for (value, field) in kept.as_flattened_mut().iter_mut().zip(steps.as_flattened()) {
                *value = field[lane];
            }
        }
    }
}

#[inline(always)]
fn set_lane<const N: usize>(block: &mut Block<N>, lane: usize, values: &[f32; N]) {
    for field in 0..N {
        block[field][lane] = values[field];
    }
}

#[inline(always)]
fn load<const N: usize, V: Vector>(block: &Block<N>) -> [V; N] {
    let mut vectors = [V::zeroed(); N];
    for field in 0..N {
        vectors[field] = V::new(block[field]);
    }
    vectors
}

/// Takes the next best thing against each opponent that blocks the steps.
#[inline(always)]
fn or_else<const N: usize, V: Vector>(values: [V; N], others: &Block<N>) -> [V; N] {
    choose(V::new([BLOCKED / 2.0; LANES]).exceeds(values[0]), load(others), values)
}

/// The best of one slot over the rollers that a die leads to.
#[inline(always)]
fn best<const N: usize, H: Half<N>, V: Vector>(
    window: &[Steps<N>],
    next: &[u16],
    slot: usize,
    is_double: bool,
) -> [V; N] {
    let mut best = load(&window[usize::from(next[0])][slot]);
    for &other in &next[1..] {
        best = H::better(best, load(&window[usize::from(other)][slot]), is_double);
    }
    best
}

/// Fills a roller's steps but the first, and gives the mean over the rolls. `stuck` is what it has if
/// it cannot move, where any opponent can block it.
#[inline(always)]
fn roll<const N: usize, H: Half<N>, V: Vector>(
    roller: &Roller,
    window: &mut [Steps<N>],
    stuck: Option<&Block<N>>,
) -> Block<N> {
    for (die, next) in roller.next.iter().enumerate() {
        for count in 1..4 {
            // Of single steps, the first leaves a chequer furthest back anyway.
            let best = best::<N, H, V>(window, next, slot(count - 1, die), count > 1);
            for (field, best) in window[roller.place][slot(count, die)].iter_mut().zip(best) {
                *field = best.lanes();
            }
        }
    }
    let own = &window[roller.place];
    let mut sum = [V::zeroed(); N];
    for high in 0..6 {
        for low in 0..=high {
            let mut played;
            if low == high {
                played = best::<N, H, V>(window, &roller.next[high], slot(3, low), true);
            } else {
                played = best::<N, H, V>(window, &roller.next[high], slot(1, low), false);
                played = H::better(
                    played,
                    best::<N, H, V>(window, &roller.next[low], slot(1, high), false),
                    false,
                );
            }
            if let Some(stuck) = stuck {
                // As many steps as can be played must be, and of two dice the higher.
                let fewer =
                    if low == high { [slot(3, low), slot(2, low)] } else { [slot(1, high); 2] };
                for slot in [fewer[0], fewer[1], slot(1, low)] {
                    played = or_else(played, &own[slot]);
                }
                played = or_else(played, stuck);
            }
            for field in 0..H::TABLED {
                sum[field] = sum[field].plus(if low == high {
                    played[field]
                } else {
                    played[field].plus(played[field])
                });
            }
        }
    }
    let mut mean = [[0.0; LANES]; N];
    for field in 0..H::TABLED {
        mean[field] = (wide::f32x8::new(sum[field].lanes()) / 36.0).to_array();
    }
    mean
}
