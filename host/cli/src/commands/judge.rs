//! `canju judge`.

use std::path::Path;
use std::process::ExitCode;

use canju_records::{Content, Pace, Reader, unknown_format};
use canju_report::{VerdictJson, verdict_text};
use canju_tables::{Position, Rulebook};
use canju_text::Game;
use canju_text::language::{Words, words};
use canju_text::notation::position::resembles_position;
use canju_text::notation::text::fold;
use canju_text::notation::{ParseError, parse_game_with};
use canju_text::record::Record;

use super::args::{NotationArg, RanksArg};
use super::common::{Common, Failure, Status, status};
use super::inputs::{Inputs, Origin, RefusalJson, for_each_in};
use super::language::spoken;
use super::output::{complain, is_standard, print, print_json};

#[derive(Clone, Copy, clap::ValueEnum)]
enum BookName {
    /// The rules of the tables
    #[value(name = "axf-1")]
    Axf1,
    /// The World Xiangqi Federation's, as its diagrams rule
    Wxf,
}

#[derive(clap::Args)]
pub struct Args {
    /// A position and the moves from it, as "FEN moves h2e2 h9g7 ...", or files and folders of
    /// games (- for standard input)
    #[arg(required = true, value_name = "GAME|PATH")]
    game: Vec<String>,
    /// The rule book
    #[arg(long, value_enum, ignore_case = true, default_value = "axf-1")]
    rules: BookName,
    #[command(flatten)]
    ranks: RanksArg,
    #[command(flatten)]
    pub notation: NotationArg,
}

/// Whether the arguments name files. A FEN has a `-` among its words too, but not as its first.
fn are_paths(arguments: &[String]) -> bool {
    let first = Path::new(&arguments[0]);
    let is_file_name = || {
        let has_extension = first.extension().is_some_and(|it| {
            it.len() > 2 && it.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic)
        });
        has_extension && !resembles_position(&fold(&arguments[0]))
    };
    is_standard(first) || first.exists() || is_file_name()
}

struct Judge {
    book: Rulebook,
    json: bool,
    all_good: bool,
}

impl Judge {
    /// The verdict on a game that was typed, and so has no file to name.
    fn typed(&self, game: &Game) -> Status {
        match self.json {
            true => print_json(&VerdictJson::new(game, self.book))?,
            false => print(spoken(verdict_text(game, self.book)))?,
        }
        Ok(ExitCode::SUCCESS)
    }

    fn found(
        &mut self,
        origin: Origin<'_>,
        record: Result<Record, ParseError>,
    ) -> Result<(), Failure> {
        let record = match record {
            Ok(record) => record,
            Err(error) => {
                return self.refuse(origin, &error.words(), None);
            }
        };
        origin.warn(record.problems().iter().filter(|problem| !problem.cuts_main_line));
        if let Some(cut) = record.cut() {
            return self.refuse(origin.at(cut), &cut.words, Some(record.start()));
        }
        let game = record.main_line();
        Ok(match self.json {
            true => print_json(&origin.of(VerdictJson::new(&game, self.book))),
            false => print(spoken(words!(
                "{}: {}",
                "{:#}：{:#}",
                origin.words(),
                verdict_text(&game, self.book)
            ))),
        }?)
    }

    fn refuse(
        &mut self,
        origin: Origin<'_>,
        error: &Words,
        position: Option<&Position>,
    ) -> Result<(), Failure> {
        self.all_good = false;
        complain(origin.about(error));
        let refusal = RefusalJson::new(error, position);
        Ok(if self.json { print_json(&origin.of(refusal)) } else { Ok(()) }?)
    }
}

pub fn run(common: &Common, args: Args) -> Status {
    let ranks = args.ranks.get();
    let book = match args.rules {
        BookName::Axf1 => Rulebook::Axf1,
        BookName::Wxf => Rulebook::Wxf,
    };
    let mut judge = Judge { book, json: common.json, all_good: true };
    if are_paths(&args.game) {
        let inputs = Inputs::gather(&args.game)?;
        inputs.for_each(ranks, Pace::Whole, |origin, record| judge.found(origin, record))?;
        return status(judge.all_good && inputs.is_whole);
    }
    // What was typed may be a whole file's text.
    let text = args.game.join(" ");
    let read = || Reader::new(text.as_bytes(), ranks);
    let contents: Vec<_> = read().map(|entry| entry.content).collect();
    match &contents[..] {
        [] => judge.typed(&parse_game_with(&text, ranks)?),
        // One line was meant as a position, and not as a file.
        [Content::Unreadable(error)] if *error == unknown_format() && !text.contains('\n') => {
            judge.typed(&parse_game_with(&text, ranks)?)
        }
        [Content::Unreadable(error)] => Err(error.clone().into()),
        [Content::Record(record)] if record.problems().is_empty() => {
            judge.typed(&record.main_line())
        }
        _ => {
            for_each_in(read(), "the game", |origin, record| judge.found(origin, record))?;
            status(judge.all_good)
        }
    }
}
