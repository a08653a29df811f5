//! The states that the cube can reach, and what a game is worth in each.
//!
//! Player 0 is the side that is about to roll in the position asked about, and player 1 the other.

use super::super::met::MatchEquities;
use super::super::{CubeAdvice, CubeOwner, Setup, Worth};

/// A cube of 16 bits can be turned 16 times by either player, from the centre.
pub(super) const MOST_STATES: usize = 34;

/// What tells two states apart. Who owns a cube that cannot be turned does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cube {
    value: u32,
    may_double: [bool; 2],
    gammons: bool,
}

/// Where a double leads: to `scale` times the value of another state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Raise {
    pub(super) state: usize,
    pub(super) scale: f32,
}

/// A double that a player may offer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Double {
    pub(super) taken: Raise,
    pub(super) beavered: Option<Raise>,
}

/// One state of the cube. Its values are [equities](Worth::equity).
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    cube: Cube,
    /// What each player gets for a plain win, which is also what a pass gives, for a gammon and for a
    /// backgammon.
    pub(super) wins: [[f32; 3]; 2],
    pub(super) doubles: [Option<Double>; 2],
}

/// The match equity table does not say what winning or losing this game is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownScore;

/// Every state that a game's cube can reach.
#[derive(Clone, Debug)]
pub struct Stakes {
    pub(super) states: heapless::Vec<State, MOST_STATES>,
    /// The one that it is in.
    pub(super) present: usize,
    /// In a match, player 0's chances after losing and after winning the present cube.
    span: Option<[f64; 2]>,
    redouble: bool,
}

impl Stakes {
    /// The stakes of a game, by all of its rules.
    pub fn new(setup: &Setup, table: &MatchEquities<'_>) -> Result<Self, UnknownScore> {
        let mut rules = Rules { setup, table, span: None };
        let value = u32::from(setup.cube_value.max(1));
        if setup.score.is_some() {
            let [lost, won] = [rules.match_chance(1, value)?, rules.match_chance(0, value)?];
            rules.span = Some([lost, won]).filter(|_| won > lost);
            rules.span.ok_or(UnknownScore)?;
        }
        let owner = match setup.cube {
            CubeOwner::Centred => None,
            CubeOwner::Roller => Some(0),
            CubeOwner::Opponent => Some(1),
        };
        let states = heapless::Vec::new();
        let mut stakes = Self { states, present: 0, span: rules.span, redouble: owner == Some(0) };
        stakes.state(&rules, rules.cube(value, owner))?;
        Ok(stakes)
    }

    /// The stakes of a two-sided table, in the order of its fields: money without gammons, with no
    /// cube, and with one that is the roller's, centred or the opponent's.
    /// Of the setup, only the cube's owner and beavers count.
    pub fn of_tables(setup: &Setup) -> Self {
        let states = [[false; 2], [true, false], [true; 2], [false, true]].map(|may_double| {
            let double = |player: usize, state| {
                let beavered = setup.beavers.then_some(Raise { state, scale: 4.0 });
                may_double[player]
                    .then_some(Double { taken: Raise { state, scale: 2.0 }, beavered })
            };
            let cube = Cube { value: 1, may_double, gammons: false };
            State { cube, wins: [[1.0; 3]; 2], doubles: [double(0, 3), double(1, 1)] }
        });
        let present = match setup.cube {
            CubeOwner::Roller => 1,
            CubeOwner::Centred => 2,
            CubeOwner::Opponent => 3,
        };
        Self { states: states.into_iter().collect(), present, span: None, redouble: present == 1 }
    }

    /// What an equity of player 0 comes to.
    pub(super) fn worth(&self, equity: f64) -> Worth {
        let chance = |[lost, won]: [f64; 2]| lost + (won - lost) * (equity + 1.0) / 2.0;
        Worth { equity, match_chance: self.span.map(|span| chance(span).clamp(0.0, 1.0)) }
    }

    /// What to do with the present cube, given player 0's equity without a double in any state.
    pub(super) fn advice(&self, no_double: impl Fn(usize) -> f64) -> CubeAdvice {
        let double = self.states[self.present].doubles[0];
        let raised = |raise: Raise| self.worth(f64::from(raise.scale) * no_double(raise.state));
        CubeAdvice {
            no_double: self.worth(no_double(self.present)),
            double_take: double.map(|double| raised(double.taken)),
            double_pass: double.map(|_| self.worth(1.0)),
            double_beaver: double.and_then(|double| double.beavered).map(raised),
            redouble: self.redouble,
        }
    }

    /// The number of a cube's state, which is added with all that it leads to if it is new.
    fn state(&mut self, rules: &Rules<'_>, cube: Cube) -> Result<usize, UnknownScore> {
        if let Some(known) = self.states.iter().position(|state| state.cube == cube) {
            return Ok(known);
        }
        let number = self.states.len();
        let gain = |player, times: u32| {
            rules.gain(player, cube.value * if cube.gammons { times } else { 1 })
        };
        let wins = |player| Ok([gain(player, 1)?, gain(player, 2)?, gain(player, 3)?]);
        let state = State { cube, wins: [wins(0)?, wins(1)?], doubles: [None; 2] };
        self.states.push(state).or(Err(UnknownScore))?;
        for player in (0..2).filter(|&player| cube.may_double[player]) {
            let mut raise = |factor: u32| {
                // For money without a limit, a larger cube is the same game at a larger stake.
                let scale = if rules.is_endless() { factor } else { 1 };
                let raised = rules.cube(cube.value * factor / scale, Some(1 - player));
                Ok(Raise { state: self.state(rules, raised)?, scale: scale as f32 })
            };
            let taken = raise(2)?;
            let beavered = rules.setup.may_beaver(cube.value).then(|| raise(4)).transpose()?;
            self.states[number].doubles[player] = Some(Double { taken, beavered });
        }
        Ok(number)
    }
}

/// What the states follow from.
struct Rules<'a> {
    setup: &'a Setup,
    table: &'a MatchEquities<'a>,
    span: Option<[f64; 2]>,
}

impl Rules<'_> {
    fn is_endless(&self) -> bool {
        self.setup.score.is_none() && self.setup.cube_limit.is_none()
    }

    fn cube(&self, value: u32, owner: Option<usize>) -> Cube {
        let may_double = [0, 1].map(|player| {
            self.setup.ban_on(player, owner.is_none_or(|owner| owner == player), value).is_none()
        });
        let jacoby = self.setup.jacoby && self.setup.score.is_none() && owner.is_none();
        Cube { value, may_double, gammons: !jacoby && self.setup.board.has_gammons() }
    }

    /// Player 0's chance in the match once `winner` has won `points`.
    fn match_chance(&self, winner: usize, points: u32) -> Result<f64, UnknownScore> {
        let [ours, theirs] = self.setup.score.ok_or(UnknownScore)?.away();
        match self.setup.roller_is_player_0 {
            true => self.table.after_game([ours, theirs], winner, points),
            false => self.table.after_game([theirs, ours], 1 - winner, points).map(|p| 1.0 - p),
        }
        .ok_or(UnknownScore)
    }

    /// The winner's equity for winning `points`.
    fn gain(&self, winner: usize, points: u32) -> Result<f32, UnknownScore> {
        let Some([lost, won]) = self.span else {
            return Ok(points as f32 / f32::from(self.setup.cube_value.max(1)));
        };
        let equity = 2.0 * (self.match_chance(winner, points)? - lost) / (won - lost) - 1.0;
        Ok(if winner == 0 { equity } else { -equity } as f32)
    }
}
