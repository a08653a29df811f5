//! The two halves of a table, which are swept apart since each has its own best plays.

use super::record::left_to_mover;
use super::vector::{Vector, choose};
use super::{NoMove, Record};

/// One half, which has `N` values for each position.
pub trait Half<const N: usize> {
    /// The first so many of them are kept from one sweep to the next.
    const TABLED: usize = N;

    /// The share of its change that each value is moved further by, which saves sweeps.
    const OVERSHOOT: [f32; N];

    /// Its values in a record.
    fn of(record: &Record) -> [f32; N];

    /// Puts its values into one.
    fn put(values: [f32; N], record: &mut Record);

    /// What the side that has just moved has, from the values of the side that is to roll.
    fn for_mover(values: [f32; N], height: f32) -> [f32; N];

    /// The same for a side that could not move.
    fn for_stuck(values: [f32; N], rule: NoMove) -> [f32; N];

    /// The better of two plays against each opponent.
    fn better<V: Vector>(first: [V; N], second: [V; N], is_double: bool) -> [V; N];
}

/// The four equities with a cube. Each has its own best play.
#[derive(Clone, Copy, Debug)]
pub struct Cubeful;

/// The equity without a cube, and under its best play the chances of the gammons and backgammons.
///
/// Plays of equal equity may differ in their chances. gnubg's tables have those of the play that moves
/// the lowest chequer with the higher die, and for a double those of the play that leaves a chequer
/// furthest back. So a sixth value goes with each play: the [height](super::sides::Roller) of its side.
#[derive(Clone, Copy, Debug)]
pub struct Cubeless;

impl Half<4> for Cubeful {
    const OVERSHOOT: [f32; 4] = [0.1; 4];

    fn of(record: &Record) -> [f32; 4] {
        record.equities
    }

    fn put(values: [f32; 4], record: &mut Record) {
        record.equities = values;
    }

    #[inline(always)]
    fn for_mover(values: [f32; 4], _: f32) -> [f32; 4] {
        left_to_mover(values)
    }

    #[inline(always)]
    fn for_stuck(values: [f32; 4], rule: NoMove) -> [f32; 4] {
        rule.left_to_stuck(values)
    }

    #[inline(always)]
    fn better<V: Vector>(mut first: [V; 4], second: [V; 4], _: bool) -> [V; 4] {
        for field in 0..4 {
            first[field] = first[field].larger(second[field]);
        }
        first
    }
}

impl Half<6> for Cubeless {
    const TABLED: usize = 5;
    // The equities of equal plays must stay equal to the last bit. From about 0.25 the others swing.
    const OVERSHOOT: [f32; 6] = [0.0, 0.15, 0.15, 0.15, 0.15, 0.0];

    fn of(record: &Record) -> [f32; 6] {
        let [_, gammon, backgammon, lose_gammon, lose_backgammon] = record.chances;
        [record.cubeless(), gammon, backgammon, lose_gammon, lose_backgammon, 0.0]
    }

    fn put(
        [equity, gammon, backgammon, lose_gammon, lose_backgammon, _]: [f32; 6],
        record: &mut Record,
    ) {
        let win = (equity + 1.0 - gammon - backgammon + lose_gammon + lose_backgammon) / 2.0;
        record.chances = [win, gammon, backgammon, lose_gammon, lose_backgammon];
    }

    #[inline(always)]
    fn for_mover(
        [equity, gammon, backgammon, lose_gammon, lose_backgammon, _]: [f32; 6],
        height: f32,
    ) -> [f32; 6] {
        [-equity, lose_gammon, lose_backgammon, gammon, backgammon, height]
    }

    #[inline(always)]
    fn for_stuck(values: [f32; 6], _: NoMove) -> [f32; 6] {
        Self::for_mover(values, 0.0)
    }

    #[inline(always)]
    fn better<V: Vector>(first: [V; 6], second: [V; 6], is_double: bool) -> [V; 6] {
        let mut is_better = second[0].exceeds(first[0]);
        if is_double {
            is_better = second[0].equals(first[0]).choose(second[5].exceeds(first[5]), is_better);
        }
        choose(is_better, second, first)
    }
}
