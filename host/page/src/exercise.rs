//! An exercise that the pupil has not had.

use std::cell::Cell;
use std::collections::HashSet;

use canju_tables::study::{Drill, Level};
use canju_tables::{Metric, Position, Wdl};

use crate::messages::{Exercise, Problem};
use crate::question::{Failure, Question};

/// The page stores these numbers, so they must never change.
fn key(position: &Position) -> u32 {
    let fen = position.to_string().min(position.mirrored().to_string());
    crc32fast::hash(fen.as_bytes())
}

pub fn exercise(question: &Question<'_>) -> Result<Exercise, Failure> {
    let drill = Drill {
        material: question.material()?.canonical(),
        result: if question.text("task") == "draw" { Wdl::Draw } else { Wdl::Win },
        level: match question.text("level") {
            "3" => Level::Hard,
            "2" => Level::Medium,
            _ => Level::Easy,
        },
        seed: question.number("seed").unwrap_or(0),
    };
    let seen: HashSet<u32> = question.text("seen").split(',').flat_map(str::parse).collect();
    let has_met_one = Cell::new(false);
    let is_new = |position: &Position| {
        let is_seen = seen.contains(&key(position));
        has_met_one.set(has_met_one.get() || is_seen);
        !is_seen
    };
    let found = question.tables.exercise(&drill, is_new);
    let found = found.map_err(|error| error.needed_for(drill.material, Metric::Dtm))?;
    let none = if has_met_one.get() { Problem::NoMoreExercises } else { Problem::NoExercise };
    let position = found.ok_or(none)?;
    Ok(Exercise { fen: position.to_string(), key: key(&position) })
}
