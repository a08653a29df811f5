//! What a table holds for one position, and what follows from that.

use super::Variant;
use crate::bearoff::contact::for_each_turn;
use crate::bearoff::{Board, Chance, Chances, CubeAdvice, CubeOwner, Roll, Setup, Side, Worth};

/// The largest value of a field, which has 24 bits.
const WHOLE: f64 = 16_777_215.0;

/// How far a value may be from what its successors give. GNU Backgammon's tables and canju's are swept
/// until none moves by 1e-5, and a double makes twice as much of that.
const TOLERANCE: f32 = 5e-5;

/// The roller's chances and equities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    /// Without a cube: of a win, a gammon and a backgammon, and of losing a gammon and a backgammon.
    pub chances: [f32; 5],
    /// If it does not double now, with a cube that is its own, centred, centred under the Jacoby rule,
    /// or the opponent's.
    pub equities: [f32; 4],
}

/// What the side that has just moved has, from the equities of the side that is to roll.
#[inline(always)]
pub(super) fn left_to_mover([owned, centred, jacoby, unavailable]: [f32; 4]) -> [f32; 4] {
    let doubled = if unavailable < 0.5 { 2.0 * unavailable } else { 1.0 };
    let with_cube = |waiting: f32| if doubled > waiting { doubled } else { waiting };
    [-unavailable, -with_cube(centred), -with_cube(jacoby), -with_cube(owned)]
}

/// How a table values a roll that cannot be played, with the cube. Only a side with two or more
/// chequers can block one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoMove {
    /// By the rules: the other side's turn begins, and it may double.
    ByTheRules,
    /// As GNU Backgammon's tables have it: each equity is the negative of the other side's in the same
    /// field. So the cube changes hands, and no double is made in that turn.
    AsGnubg,
}

impl NoMove {
    /// What the side that could not move has, from the equities of the side that is to roll.
    #[inline(always)]
    pub(super) fn left_to_stuck(self, equities @ [a, b, c, d]: [f32; 4]) -> [f32; 4] {
        if self == Self::AsGnubg { [-a, -b, -c, -d] } else { left_to_mover(equities) }
    }
}

impl Record {
    /// The bytes of one in a file: nine fields and a zero.
    pub const BYTES: usize = 28;

    /// Reads one.
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let field = |n: usize| {
            f64::from(u32::from_le_bytes([bytes[3 * n], bytes[3 * n + 1], bytes[3 * n + 2], 0]))
                / WHOLE
        };
        Self {
            chances: core::array::from_fn(|n| field(n) as f32),
            equities: core::array::from_fn(|n| ((field(5 + n) - 0.5) * 6.0) as f32),
        }
    }

    /// Writes one.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let equities = self.equities.map(|equity| f64::from(equity) / 6.0 + 0.5);
        let shares = self.chances.map(f64::from).into_iter().chain(equities);
        let mut bytes = [0; Self::BYTES];
        for (field, share) in bytes.chunks_exact_mut(3).zip(shares) {
            field.copy_from_slice(
                &((share.clamp(0.0, 1.0) * WHOLE + 0.5) as u32).to_le_bytes()[..3],
            );
        }
        bytes
    }

    /// The record of a game in which a side has no chequer left.
    pub fn finished(variant: Variant, roller: &Side, opponent: &Side) -> Self {
        let has_won = opponent.chequers() > 0;
        let loss = variant.loss(if has_won { opponent } else { roller });
        let [gammon, backgammon] = [1, 2].map(|least| f32::from(loss >= least));
        let (chances, sign) = match has_won {
            true => ([1.0, gammon, backgammon, 0.0, 0.0], 1.0),
            false => ([0.0, 0.0, 0.0, gammon, backgammon], -1.0),
        };
        let points = sign * (1.0 + gammon + backgammon);
        Self { chances, equities: [points, points, sign, points] }
    }

    /// The equity without a cube.
    pub fn cubeless(&self) -> f32 {
        let [win, gammon, backgammon, lose_gammon, lose_backgammon] = self.chances;
        2.0 * win - 1.0 + gammon + backgammon - lose_gammon - lose_backgammon
    }

    /// The record as the side that has just moved sees it, once the other has used the cube.
    #[must_use]
    pub fn for_mover(&self) -> Self {
        let [win, gammon, backgammon, lose_gammon, lose_backgammon] = self.chances;
        let chances = [1.0 - win, lose_gammon, lose_backgammon, gammon, backgammon];
        Self { chances, equities: left_to_mover(self.equities) }
    }

    /// The chances, as races have them.
    pub fn to_chances(&self) -> Chances {
        let [win, win_gammon, win_backgammon, lose_gammon, lose_backgammon] =
            self.chances.map(|chance| Some(Chance::nearest(chance.into())));
        Chances { win, win_gammon, win_backgammon, lose_gammon, lose_backgammon, exact: true }
    }

    /// The equity for money with the cube where a setup has it.
    pub fn worth(&self, setup: &Setup) -> Worth {
        let field = match setup.cube {
            CubeOwner::Roller => 0,
            CubeOwner::Centred => 1 + usize::from(setup.jacoby),
            CubeOwner::Opponent => 3,
        };
        Worth::money(self.equities[field].into())
    }

    /// The cube decision for money.
    pub fn advice(&self, setup: &Setup) -> CubeAdvice {
        let doubled = |equity: f32| setup.ban().is_none().then_some(Worth::money(equity.into()));
        CubeAdvice {
            no_double: self.worth(setup),
            double_take: doubled(2.0 * self.equities[3]),
            double_pass: doubled(1.0),
            double_beaver: doubled(4.0 * self.equities[3]).filter(|_| setup.beavers),
            redouble: setup.cube == CubeOwner::Roller,
        }
    }

    fn fields(&self) -> [f32; 10] {
        let ([a, b, c, d, e], [f, g, h, i]) = (self.chances, self.equities);
        [a, b, c, d, e, f, g, h, i, self.cubeless()]
    }
}

/// Whether the record of a position is what the rules and its successors' records give. `read` gives
/// the record of a roller against an opponent.
pub fn follows<E>(
    variant: Variant,
    no_move: NoMove,
    board: &Board,
    read: impl Fn(&Side, &Side) -> Result<Record, E>,
) -> Result<bool, E> {
    // The least and the most that each field may be. Plays of equal equity may differ in their chances.
    let mut bounds = [[0.0; 10]; 2];
    if board.is_over() {
        bounds = [Record::finished(variant, board.roller(), board.opponent()).fields(); 2];
    }
    for roll in Roll::ALL.into_iter().filter(|_| !board.is_over()) {
        // Three chequers have at most 18 ways to play two dice, and 15 to play a double.
        let mut plays = heapless::Vec::<[f32; 10], 32>::new();
        let mut failure = None;
        for_each_turn(board, roll, |turn| match read(&turn.sides[1], &turn.sides[0]) {
            Ok(record) if turn.sides[0] == *board.roller() => {
                let equities = no_move.left_to_stuck(record.equities);
                _ = plays.push(Record { equities, ..record.for_mover() }.fields());
            }
            Ok(record) => _ = plays.push(record.for_mover().fields()),
            Err(error) => failure = Some(error),
        });
        failure.map_or(Ok(()), Err)?;
        let best = |field: usize| plays.iter().map(|play| play[field]).fold(f32::MIN, f32::max);
        let least_equity = best(9) - TOLERANCE;
        let share = f32::from(roll.ways()) / 36.0;
        for field in 0..10 {
            let near_best =
                || plays.iter().filter(|play| play[9] >= least_equity).map(|play| play[field]);
            let [least, most] = match field {
                0..5 => {
                    [near_best().fold(f32::MAX, f32::min), near_best().fold(f32::MIN, f32::max)]
                }
                _ => [best(field); 2],
            };
            bounds[0][field] += share * least;
            bounds[1][field] += share * most;
        }
    }
    let own = read(board.roller(), board.opponent())?.fields();
    Ok((0..10).all(|field| {
        (bounds[0][field] - TOLERANCE..=bounds[1][field] + TOLERANCE).contains(&own[field])
    }))
}
