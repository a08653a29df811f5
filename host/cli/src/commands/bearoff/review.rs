//! `canju bearoff review`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use canju_records::backgammon::{Choice, Decision, Fault, Transcript, list_matches, read_match};
use canju_tables::Error;
use canju_tables::bearoff::{
    Accuracy, MatchEquityTable, Offer, Play, Reply, Setup, Solution, Solver, Worth,
};
use canju_text::language::Words;
use clap::Args;
use rayon::prelude::*;

use super::cube_json::action;
use super::grades::{GameReview, Note, PlayerTotal};
use super::review_text::{self, Totals};
use super::rules::RuleArgs;
use crate::commands::common::{Common, Failure, Status, status};
use crate::commands::inputs::Inputs;
use crate::commands::output::{complain, is_standard, print, print_json, warn};

/// The most turns that are solved at once. Each may take a few hundred MiB.
const MOST_AT_ONCE: usize = 4;

#[derive(Args)]
#[command(after_long_help = MatchEquityTable::NOTICE)]
pub struct Review {
    /// Matches in .mat or .sgf, and folders of them (- for standard input)
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleArgs,
}

/// What was chosen, what was best, and the equity between them. `None` where there was no choice by
/// the rules, as with a double of a dead cube.
fn grade(choice: Choice, solution: &Solution) -> Option<(&'static str, [String; 2], f64)> {
    let cube = solution.cube();
    let offer = |doubles: bool| if doubles { "double" } else { "no double" }.to_owned();
    Some(match choice {
        Choice::Play(roll, after) => {
            let plays = solution.plays(roll);
            let (played, best) =
                (plays.iter().find(|(play, _)| *play.after() == after)?, plays.first()?);
            let best = if played.1.order() == best.1.order() { played } else { best };
            let name = |(play, _): &(Play, Worth)| play.notation().to_string();
            ("play", [name(played), name(best)], (best.1.equity - played.1.equity).max(0.0))
        }
        Choice::Double(doubles) => {
            let best = cube.offer() == Offer::Double || cube.offer() == Offer::Optional && doubles;
            ("double", [offer(doubles), offer(best)], cube.offer_error(doubles)?)
        }
        Choice::Reply(reply) => {
            let error = cube.reply_error(reply)?;
            let best: Reply = if error == 0.0 { reply } else { cube.reply()? };
            ("take", [reply.to_string(), best.to_string()], error)
        }
    })
}

struct Reviewer<'a> {
    args: &'a Review,
    solver: Solver,
    json: bool,
    totals: Totals,
    all_good: bool,
}

impl Reviewer<'_> {
    /// Grades the decisions that were made in one position, by one solve.
    fn notes(&self, game: &Transcript, turn: &[Decision]) -> Result<Vec<Note>, Error> {
        let setup: Setup = self.args.rules.apply(turn[0].setup);
        let roll_of = |decision: &Decision| {
            if let Choice::Play(roll, _) = decision.choice { Some(roll) } else { None }
        };
        let solution = self.solver.advise(&setup, turn.iter().find_map(roll_of))?;
        let note = |decision: &Decision| {
            let (kind, [played, best], error) = grade(decision.choice, &solution)?;
            Some(Note {
                r#move: decision.row,
                player: game.players[decision.player].clone(),
                seat: decision.player,
                position_id: setup.board.to_string(),
                kind,
                roll: roll_of(decision).map(|roll| roll.to_string()),
                played,
                best,
                action: roll_of(decision).is_none().then(|| action(solution.cube())),
                error,
                exact: solution.accuracy() == Accuracy::Exact,
            })
        };
        Ok(turn.iter().filter_map(note).collect())
    }

    fn review(&self, game: &Transcript, review: &mut GameReview<'_>) -> Result<(), String> {
        let replay = game.replay().map_err(|fault| fault.to_string())?;
        for oddity in &replay.oddities {
            warn(Words::same(format_args!("{}, game {}: {oddity}", review.file, review.game)));
        }
        let races: Vec<_> =
            replay.decisions.into_iter().filter(|it| !it.setup.board.has_contact()).collect();
        let turns: Vec<_> = races.chunk_by(|a, b| a.setup == b.setup).collect();
        let shares = turns.par_chunks(turns.len().div_ceil(MOST_AT_ONCE).max(1));
        let notes = shares.flat_map_iter(|turns| turns.iter().map(|turn| self.notes(game, turn)));
        let notes = notes.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        review.notes = notes.into_iter().flatten().collect();
        for (seat, player) in game.players.iter().enumerate() {
            let own = || review.notes.iter().filter(|note| note.seat == seat);
            let error = own().fold(0.0, |sum, note| sum + note.error);
            review.players.push(PlayerTotal {
                player: player.clone(),
                decisions: own().count(),
                error,
            });
        }
        Ok(())
    }

    fn game(
        &mut self,
        file: &str,
        number: usize,
        game: Result<Transcript, Fault>,
    ) -> io::Result<()> {
        let mut review =
            GameReview { file, game: number, error: None, notes: Vec::new(), players: Vec::new() };
        review.error = game
            .map_err(|fault| fault.to_string())
            .and_then(|game| self.review(&game, &mut review))
            .err();
        if let Some(error) = &review.error {
            self.all_good = false;
            complain(Words::same(format_args!("{file}, game {number}: {error}")));
        } else {
            self.totals.add(&review);
        }
        match (self.json, &review.error) {
            (true, _) => print_json(&review),
            (false, None) => print(review_text::game(&review)),
            (false, Some(_)) => Ok(()),
        }
    }

    fn file(&mut self, path: &Path) -> Result<(), Failure> {
        let name = path.to_string_lossy();
        let input: Box<dyn Read> = match (!is_standard(path)).then(|| File::open(path)) {
            None => Box::new(io::stdin().lock()),
            Some(Ok(file)) => Box::new(file),
            Some(Err(error)) => {
                let fault =
                    Fault { line: None, reason: format!("the file cannot be read: {error}") };
                return Ok(self.game(&name, 1, Err(fault))?);
            }
        };
        let mut number = 0;
        Ok(read_match(input, |game| {
            number += 1;
            self.game(&name, number, game)
        })?)
    }
}

impl Review {
    pub fn run(self, common: &Common) -> Status {
        let inputs = Inputs::gather_with(&self.paths, list_matches)?;
        let solver = self.rules.solver()?;
        let mut reviewer = Reviewer {
            args: &self,
            solver,
            json: common.json,
            totals: Totals::default(),
            all_good: inputs.is_whole,
        };
        inputs.files.iter().try_for_each(|path| reviewer.file(path))?;
        if !common.json {
            print(reviewer.totals.text())?;
        }
        status(reviewer.all_good)
    }
}
