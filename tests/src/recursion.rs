//! The value of a bearoff by the slow, obvious recursion, to check the solver against.
//!
//! It shares nothing with the solver: it has its own moves, its own rules of the cube and its own
//! reading of the match equity table, and it works in points or match chances with 64 bits.

use std::collections::BTreeSet;
use std::rc::Rc;

use canju::bearoff::{CubeOwner, Setup, Side};
use canju_core::bearoff::met::MatchEquities;
use foldhash::HashMap;

/// Chequers on the six points.
pub type Home = [u8; 6];

/// The chequers of a side that is home.
pub fn home(side: &Side) -> Home {
    side.counts()[..6].try_into().unwrap()
}

fn after_die(home: Home, die: usize) -> Vec<Home> {
    let Some(highest) = home.iter().rposition(|&count| count > 0) else { return vec![home] };
    let may_move = |&from: &usize| home[from] > 0 && (from + 1 >= die || from == highest);
    let moved = |from: usize| {
        let mut next = home;
        next[from] -= 1;
        if from >= die {
            next[from - die] += 1;
        }
        next
    };
    (0..6).filter(may_move).map(moved).collect()
}

/// The positions that two dice lead to.
pub fn after_roll(home: Home, a: usize, b: usize) -> BTreeSet<Home> {
    let orders = if a == b { vec![vec![a; 4]] } else { vec![vec![a, b], vec![b, a]] };
    let play =
        |homes: BTreeSet<Home>, &die| homes.iter().flat_map(|&at| after_die(at, die)).collect();
    orders.iter().flat_map(|dice| dice.iter().fold(BTreeSet::from([home]), play)).collect()
}

/// A moment before a roll. Player 0 is the setup's roller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    /// Each player's chequers.
    pub homes: [Home; 2],
    /// Who is to roll.
    pub turn: usize,
    /// What the cube shows.
    pub cube: u32,
    /// Who owns it, if anyone.
    pub owner: Option<usize>,
}

/// Each different roll's chance, and the positions that it leads to.
type Rolls = Rc<Vec<(f64, BTreeSet<Home>)>>;

/// Values for player 0: its points for money, or its chance of winning the match.
#[derive(Debug)]
pub struct Recursion {
    setup: Setup,
    known: HashMap<Moment, f64>,
    rolls: HashMap<Home, Rolls>,
}

impl Recursion {
    /// A game by the rules of this setup, under Kazaross-XG2.
    pub fn new(setup: &Setup) -> Self {
        Self { setup: *setup, known: HashMap::default(), rolls: HashMap::default() }
    }

    /// The setup's own moment.
    pub fn start(&self) -> Moment {
        let board = &self.setup.board;
        let owner = match self.setup.cube {
            CubeOwner::Centred => None,
            CubeOwner::Roller => Some(0),
            CubeOwner::Opponent => Some(1),
        };
        let homes = [home(board.roller()), home(board.opponent())];
        Moment { homes, turn: 0, cube: self.setup.cube_value.into(), owner }
    }

    /// The value of a game that `winner` wins for `points`.
    pub fn result(&self, winner: usize, points: u32) -> f64 {
        let Some(score) = self.setup.score else {
            return if winner == 0 { points.into() } else { -f64::from(points) };
        };
        let before = [score.roller, score.opponent].map(|has| usize::from(score.length - has));
        let mut away = before;
        away[winner] = away[winner].saturating_sub(points as usize);
        let table = MatchEquities::KAZAROSS_XG2;
        if away[winner] == 0 {
            if winner == 0 { 1.0 } else { 0.0 }
        } else if before[0] == 1 {
            1.0 - table.after[0][away[1] - 1]
        } else if before[1] == 1 {
            table.after[0][away[0] - 1]
        } else {
            table.before[25 * (away[0] - 1) + away[1] - 1]
        }
    }

    fn is_within_limit(&self, cube: u32) -> bool {
        self.setup.cube_limit.is_none_or(|limit| cube <= limit.into())
    }

    /// Whether the player to roll has a double to consider.
    pub fn may_double(&self, at: Moment) -> bool {
        let is_live = self.setup.score.is_none_or(|score| {
            let has = [score.roller, score.opponent][at.turn];
            !self.setup.crawford && u32::from(has) + at.cube < score.length.into()
        });
        is_live && at.owner != Some(1 - at.turn) && self.is_within_limit(2 * at.cube)
    }

    /// The values after a take, a pass and, if it is allowed, a beaver.
    pub fn replies(&mut self, at: Moment) -> Vec<f64> {
        let raised = |factor| Moment { cube: factor * at.cube, owner: Some(1 - at.turn), ..at };
        let mut replies = vec![self.no_double(raised(2)), self.result(at.turn, at.cube)];
        if self.setup.beavers && self.setup.score.is_none() && self.is_within_limit(4 * at.cube) {
            replies.push(self.no_double(raised(4)));
        }
        replies
    }

    /// The value with the right use of the cube.
    pub fn value(&mut self, at: Moment) -> f64 {
        if at.homes[1 - at.turn] == [0; 6] {
            let gammons_count = !(self.setup.jacoby && at.owner.is_none());
            let gammon = gammons_count && at.homes[at.turn].iter().sum::<u8>() == 15;
            return self.result(1 - at.turn, if gammon { 2 * at.cube } else { at.cube });
        }
        let waiting = self.no_double(at);
        if !self.may_double(at) {
            return waiting;
        }
        let doubled = self.replies(at).into_iter().reduce(better_for(1 - at.turn)).unwrap();
        better_for(at.turn)(waiting, doubled)
    }

    /// The value if the player to roll does not double now.
    pub fn no_double(&mut self, at: Moment) -> f64 {
        if let Some(&known) = self.known.get(&at) {
            return known;
        }
        let mut mean = 0.0;
        for (chance, choices) in self.rolls_of(at.homes[at.turn]).iter() {
            let values = choices.iter().map(|&home| self.after(at, home));
            mean += chance * values.reduce(better_for(at.turn)).unwrap();
        }
        self.known.insert(at, mean);
        mean
    }

    /// The value once the player to roll has moved to `home`.
    pub fn after(&mut self, mut at: Moment, home: Home) -> f64 {
        at.homes[at.turn] = home;
        self.value(Moment { turn: 1 - at.turn, ..at })
    }

    fn rolls_of(&mut self, home: Home) -> Rolls {
        let dice = (1..=6).flat_map(|a| (1..=a).map(move |b| (a, b)));
        let roll = |(a, b)| (if a == b { 1.0 } else { 2.0 } / 36.0, after_roll(home, a, b));
        self.rolls.entry(home).or_insert_with(|| Rc::new(dice.map(roll).collect())).clone()
    }
}

fn better_for(player: usize) -> fn(f64, f64) -> f64 {
    if player == 0 { f64::max } else { f64::min }
}
