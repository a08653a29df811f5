//! The classic endings, and exercises.

use std::ops::RangeInclusive;

use canju_tables::generate::Cost;
use canju_tables::study::Search;
use canju_tables::{Error, Metric, Position, Wdl};
use serde_json::{Value, json};

use super::{Failure, Question};

/// The distances of wins at each level of difficulty.
const PLIES: [RangeInclusive<u32>; 3] = [3..=7, 9..=17, 19..=79];

/// The drawn positions that are compared to find one of the wanted difficulty.
const DRAWS_COMPARED: usize = 9;

/// The largest table that is searched for an exercise. The search reads all of it.
const MOST_POSITIONS: u64 = 1_000_000_000;

/// The named endings, with the books' verdicts and with the true values that are known.
pub fn endings() -> Value {
    let rows = include_str!("endings.tsv").lines().filter(|line| !line.starts_with('#'));
    let ending = |row: &str| {
        let cells: Vec<_> = row.split('\t').collect();
        let material = cells[3].parse::<Position>().expect("endings.tsv is checked").material();
        json!({
            "name": cells[0],
            "book": cells[1],
            "claim": cells[2],
            "fen": cells[3],
            "material": material.to_string(),
            "positions": Cost::positions_of(material),
            "result": cells.get(4),
            "plies": cells.get(5).and_then(|plies| plies.parse::<u32>().ok()),
        })
    };
    json!({"endings": rows.map(ending).collect::<Value>()})
}

/// Some positions from a search. If there are none, it is loosened step by step.
fn find(question: &Question<'_>, mut search: Search) -> Result<Vec<Position>, Error> {
    let loosenings: [fn(&mut Search); 4] =
        [|_| {}, |it| it.quiet = false, |it| it.unique = false, |it| it.plies = None];
    let mut found = Vec::new();
    for loosen in loosenings {
        if found.is_empty() {
            loosen(&mut search);
            question.tables.find(&search, |positions| {
                found.extend_from_slice(positions);
                Ok::<_, Error>(())
            })?;
        }
    }
    Ok(found)
}

/// How long it takes for the best hidden of a drawn position's mistakes to show.
fn deepest_mistake(question: &Question<'_>, position: &Position) -> Result<Option<u32>, Error> {
    let answer = question.tables.probe(position, Metric::Dtm)?;
    Ok(answer.moves().iter().filter_map(|ranked| ranked.outcome.plies()).max())
}

/// A position to win or to hold, in which only one move does so if the table has such.
pub fn exercise(question: &Question<'_>) -> Result<Value, Failure> {
    let material = question.material()?;
    if Cost::positions_of(material).is_some_and(|positions| positions > MOST_POSITIONS) {
        return Err(Failure::phrase("tooLargeToSearch"));
    }
    let level = question.number::<usize>("level").unwrap_or(1).min(PLIES.len()) - 1;
    let mut search = Search::new(material);
    search.seed = question.number("seed").unwrap_or(0);
    search.unique = true;
    search.quiet = true;
    let is_win = question.text("task")? == "win";
    if is_win {
        search.result = Some(Wdl::Win);
        search.plies = Some(PLIES[level].clone());
        search.count = Some(1);
    } else {
        search.result = Some(Wdl::Draw);
        search.count = Some(DRAWS_COMPARED);
    }
    let mut ranked = Vec::new();
    let found = find(question, search).map_err(|error| error.needed_for(material, Metric::Dtm))?;
    for position in found {
        let depth = if is_win { Some(0) } else { deepest_mistake(question, &position)? };
        // A draw that no move can lose is no exercise.
        ranked.extend(depth.map(|depth| (depth, position)));
    }
    ranked.sort_by_key(|&(depth, _)| depth);
    let chosen = ranked.get(ranked.len().saturating_sub(1) * level / (PLIES.len() - 1));
    let (_, position) = chosen.ok_or(Failure::phrase("noExercise"))?;
    Ok(json!({"fen": position.to_string()}))
}
