//! Estimates for races that are too large to solve exactly: the memory for their thinned graphs.

use std::sync::OnceLock;

use canju_core::bearoff::race::{Aims, Graph, Guide, Outlook, Thinning};
use canju_core::bearoff::solver::Problem;

use super::solver::{anonymous, refused};
use super::{
    Accuracy, Board, Distribution, Goal, Guesses, Roll, Setup, Side, Solution, Solver, Tables,
};
use crate::Error;

/// About how many positions of each side an estimate is solved on.
const POSITIONS: usize = 2000;
/// The same for the rolls of one side alone, which cost far less for each.
const POSITIONS_FOR_ROLLS: usize = 3000;

/// The usual error of an estimated equity: with both sides home, with chequers outside, and with a
/// gammon to play for. docs/bearoff-advice.md has their measurement.
const USUAL_ERRORS: [f64; 3] = [0.003, 0.005, 0.005];

/// The guide for a side. What it rests on is worked out once, in up to a fifth of a second.
fn guide(side: &Side) -> Guide<'static> {
    static HOME: OnceLock<Vec<Outlook>> = OnceLock::new();
    static WASTE: [OnceLock<Vec<f32>>; 16] = [const { OnceLock::new() }; 16];
    let home = HOME.get_or_init(|| {
        let mut home = vec![Outlook::default(); Guide::HOME_POSITIONS];
        Guide::fill_home(&mut home);
        home
    });
    let fill_waste = || {
        let [length, scratch] = Guide::waste_lengths(side.chequers());
        let mut waste = vec![0.0; length];
        Guide::fill_waste(home, side.chequers(), &mut waste, &mut bytemuck::zeroed_vec(scratch));
        waste
    };
    let waste =
        (side.highest() > 6).then(|| WASTE[usize::from(side.chequers())].get_or_init(fill_waste));
    Guide { home, waste: waste.map_or(&[], Vec::as_slice) }
}

/// Lends a side's thinned graph.
fn with_graph<T>(
    side: &Side,
    thinning: Thinning<'_>,
    borrow: impl FnOnce(Graph<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let bytes = thinning.limits(side).memory() as u64;
    borrow(thinning.build(side, &mut anonymous(bytes)?).map_err(|_| refused(bytes))?)
}

impl Solver {
    /// Estimates the cube decision of any race, and the plays of one roll, in a fraction of a second.
    ///
    /// ```
    /// use canju::bearoff::{Accuracy, Solver};
    ///
    /// let setup = "XGID=-BBBCCC------------dddaaa-:0:0:1:00:0:0:0:0:10".parse()?;
    /// let estimate = Solver::new().approximate(&setup, None)?;
    /// assert_eq!(estimate.cube().to_string(), "double, pass");
    /// assert_ne!(estimate.accuracy(), Accuracy::Exact);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn approximate(&self, setup: &Setup, roll: Option<Roll>) -> Result<Solution, Error> {
        let (board, stakes) = (&setup.board, self.stakes(setup)?);
        let sides = [board.roller(), board.opponent()];
        let guides = sides.map(guide);
        let guesses = [0, 1].map(|player| guides[player].guess(sides[player]));
        let aims = [0, 1].map(|player| Aims::against(guesses[player], guesses[1 - player]));
        let thinning = |player: usize, roll| Thinning {
            guide: guides[player],
            aims: aims[player],
            positions: POSITIONS,
            roll,
        };
        let kind = match sides.iter().any(|side| side.highest() > 6) {
            _ if aims != [Aims::BEAROFF; 2] => 2,
            is_outside => usize::from(is_outside),
        };
        with_graph(sides[0], thinning(0, roll), |ours| {
            with_graph(sides[1], thinning(1, None), |theirs| {
                let problem = Problem::of_graphs(board, stakes, [ours, theirs]);
                let accuracy = Accuracy::Usually(USUAL_ERRORS[kind]);
                self.run_unlimited(&problem, |solved| {
                    Solution::new(board, solved, roll.as_slice(), accuracy)
                })
            })
        })
    }
}

impl Tables {
    /// Estimates for what these tables lack of both sides of a race, and of the roller after each play of
    /// a roll.
    pub fn guesses(&self, board: &Board, roll: Option<Roll>) -> Result<Guesses, Error> {
        let mut guesses = Guesses::default();
        for (side, roll) in [(board.roller(), roll), (board.opponent(), None)] {
            let held = self.side(side)?;
            let lacking = [Goal::Bearoff, Goal::Gammon]
                .into_iter()
                .filter(|&goal| held.rolls(goal).is_none());
            for goal in lacking {
                guesses.add(goal, side, roll)?;
            }
        }
        Ok(guesses)
    }
}

impl Guesses {
    fn add(&mut self, goal: Goal, side: &Side, roll: Option<Roll>) -> Result<(), Error> {
        let (aims, positions) = match goal {
            Goal::Bearoff => (Aims::BEAROFF, POSITIONS_FOR_ROLLS),
            _ => (Aims::GAMMON, POSITIONS / 2),
        };
        let mut sides = vec![*side];
        roll.into_iter()
            .for_each(|roll| side.for_each_play(roll, |play| sides.push(*play.after())));
        with_graph(side, Thinning { guide: guide(side), aims, positions, roll }, |graph| {
            let mut chances = vec![[0.0; 32]; graph.positions()];
            graph.rolls(goal, &mut chances);
            let found = |side: Side| {
                Some((side, Distribution::of_chances(&chances[graph.number_of(&side)?])))
            };
            self.0[usize::from(goal == Goal::Gammon)].extend(sides.into_iter().filter_map(found));
            Ok(())
        })
    }
}
