//! The `--sheet` option: exercises to print.

use std::collections::HashSet;
use std::path::PathBuf;

use canju_report::{Depth, Probed, Sheet};
use canju_tables::study::Fortress;
use canju_tables::{Detail, Position, Query, Tablebase};
use canju_text::Game;
use canju_text::language::{Words, words};
use canju_text::notation::Notation;

use super::common::Failure;
use super::language::language;
use super::output::warn;
use super::target::{Guard, Target};

const MOST_DIAGRAMS: usize = 1000;

#[derive(clap::Args)]
pub struct SheetArgs {
    /// Write a web page of diagrams to print, with the solutions apart
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// The heading of the sheet
    #[arg(long, value_name = "TEXT", requires = "sheet")]
    title: Option<String>,
}

impl SheetArgs {
    pub fn is_given(&self) -> bool {
        self.sheet.is_some()
    }

    /// An empty sheet, if one is wanted and its file may be written.
    pub fn start(
        &self,
        guard: &mut Guard,
        notation: Notation,
    ) -> Result<Option<Worksheet>, Failure> {
        Ok(guard.optional(self.sheet.as_deref())?.map(|target| Worksheet {
            target,
            title: self.title.clone(),
            sheet: Sheet::new(notation, language()),
            positions: HashSet::new(),
            left_out: 0,
        }))
    }
}

pub struct Worksheet {
    target: Target,
    title: Option<String>,
    sheet: Sheet,
    positions: HashSet<Position>,
    /// The exercises that came when it was full.
    left_out: u64,
}

impl Worksheet {
    /// Whether it takes the place of the command's usual output.
    pub fn is_standard(&self) -> bool {
        self.target.is_standard()
    }

    fn is_full(&self) -> bool {
        self.sheet.diagrams() == MOST_DIAGRAMS
    }

    /// Refuses a further diagram that would not fit, for a command that can be asked for fewer.
    pub fn require_room(&self) -> Result<(), Words> {
        match self.is_full() {
            true => Err(words!(
                "a sheet holds at most {MOST_DIAGRAMS} diagrams: give a --count",
                "一份习题最多 {MOST_DIAGRAMS} 个图：请加 --count"
            )),
            false => Ok(()),
        }
    }

    /// Adds a position, unless it has that already. A diagram shows no clock and no earlier moves,
    /// so the solution is the table's own.
    pub fn add(
        &mut self,
        tables: &Tablebase,
        position: &Position,
        detail: Detail,
    ) -> Result<(), Failure> {
        if self.positions.contains(position) {
            return Ok(());
        } else if self.is_full() {
            self.left_out += 1;
            return Ok(());
        }
        let game = Game::new(*position);
        let query = Query::new(&game).detail(detail).limit(0);
        self.sheet.add(&Probed::look_up(tables, &query, Depth::Line)?);
        self.positions.insert(*position);
        Ok(())
    }

    pub fn add_fortress(&mut self, fortress: &Fortress) {
        self.sheet.add_fortress(fortress);
    }

    /// Writes the file, under the user's title or else this one.
    pub fn finish(self, title: Words) -> Result<(), Failure> {
        self.target.write_text(&self.sheet.html(self.title.map_or(title, Words::same)))?;
        if self.left_out > 0 {
            warn(words!(
                "a sheet holds at most {MOST_DIAGRAMS} diagrams, so {} more are left out",
                "一份习题最多 {MOST_DIAGRAMS} 个图，另有 {} 个没有列入",
                self.left_out
            ));
        }
        Ok(())
    }
}

/// The title of a sheet whose positions may be of any material.
pub fn mixed_title() -> Words {
    words!("Endgame exercises", "残局习题")
}
