//! `canju probe --batch`: a line for each position of some files.

use std::io::{self, IsTerminal, Write};

use canju_records::Pace;
use canju_report::{pgn, to_json};
use canju_tables::Position;
use canju_text::Game;
use canju_text::language::Words;
use canju_text::notation::Ranks;
use canju_text::record::Record;

use super::common::{Failure, describe};
use super::inputs::{Inputs, Origin, RefusalJson};
use super::language::{language, spoken};
use super::output::{complain, error_line, print, print_if_read};
use super::prober::Prober;
use super::worksheet::Worksheet;

/// Which positions of a game are wanted.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum At {
    /// The position that it starts from
    Start,
    /// The position after its last move
    End,
    /// The start, and the position after each move
    Every,
}

pub struct Batch<'a> {
    prober: &'a Prober<'a>,
    at: At,
    json: bool,
    /// Whether standard output is taken by the PGN or the sheet.
    only_files: bool,
    pub sheet: Option<Worksheet>,
    /// Whether rows for people name their file, since there are several.
    names_files: bool,
    pub all_good: bool,
}

impl<'a> Batch<'a> {
    pub fn new(prober: &'a Prober<'a>, at: At, json: bool, only_files: bool) -> Self {
        let json = json || !io::stdout().is_terminal();
        Self { prober, at, json, only_files, sheet: None, names_files: false, all_good: true }
    }

    pub fn run(
        &mut self,
        inputs: &Inputs,
        ranks: Option<Ranks>,
        games: &mut dyn Write,
    ) -> Result<(), Failure> {
        self.names_files = inputs.files.len() > 1;
        let pace = if self.at == At::Start { Pace::Prompt } else { Pace::PromptWithMoves };
        inputs.for_each(ranks, pace, |origin, record| match record {
            Ok(record) => self.answer_record(origin, &record, games),
            Err(error) => self.refuse(origin, &error.words(), None),
        })
    }

    fn answer_record(
        &mut self,
        origin: Origin<'_>,
        record: &Record,
        games: &mut dyn Write,
    ) -> Result<(), Failure> {
        // The moves matter unless only the start is asked for.
        let cut = record.cut().filter(|_| self.at != At::Start || record.subject().ply() > 0);
        origin.warn(record.problems().iter().filter(|&problem| Some(problem) != cut));
        if let Some(cut) = cut {
            return self.refuse(origin.at(cut), &cut.words, Some(record.start()));
        }
        let nodes = match self.at {
            At::Start => vec![record.subject()],
            At::End => Vec::from_iter(record.main_nodes().last()),
            At::Every => record.main_nodes().collect(),
        };
        nodes.into_iter().try_for_each(|node| self.answer(origin, &record.game_to(node), games))
    }

    fn answer(
        &mut self,
        origin: Origin<'_>,
        game: &Game,
        games: &mut dyn Write,
    ) -> Result<(), Failure> {
        let probed = match self.prober.probe(game) {
            Ok(probed) => probed,
            Err(failure) => return self.refuse(origin, &describe(&failure), Some(game.position())),
        };
        let (notation, language) = (self.prober.notation(), language());
        if let Some(sheet) = &mut self.sheet
            && let Err(failure) =
                sheet.add(&self.prober.tablebase, game.position(), self.prober.detail())
        {
            return self.refuse(origin, &describe(&failure), Some(game.position()));
        }
        if self.prober.writes_pgn {
            games.write_all(pgn(&probed, notation, language).as_bytes())?;
        }
        if self.only_files {
            Ok(games.flush()?)
        } else if self.json {
            self.say(to_json(&origin.of(self.prober.json(&probed))))
        } else if self.names_files || origin.member.is_some() {
            self.say(format!("{}  {}", probed.row(notation, language), spoken(origin.words())))
        } else {
            self.say(probed.row(notation, language))
        }
    }

    fn refuse(
        &mut self,
        origin: Origin<'_>,
        error: &Words,
        position: Option<&Position>,
    ) -> Result<(), Failure> {
        self.all_good = false;
        if self.only_files {
            complain(origin.about(error));
            Ok(())
        } else if self.json {
            self.say(to_json(&origin.of(RefusalJson::new(error, position))))
        } else {
            self.say(error_line(origin.about(error)))
        }
    }

    /// A file is finished even if nobody reads the answers any more.
    fn say(&self, line: String) -> Result<(), Failure> {
        let writes_file = self.prober.writes_pgn || self.sheet.is_some();
        Ok(if writes_file { print_if_read(line + "\n") } else { print(line + "\n") }?)
    }
}
