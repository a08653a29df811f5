//! The `.mat` format of Jellyfish: for each game a line of names and scores, and then numbered rows
//! with a column for each player.

use std::iter::{Peekable, Zip};
use std::ops::RangeFrom;
use std::str::Lines;

use canju_core::bearoff::Roll;
use canju_core::bearoff::contact::BAR;
use canju_core::bearoff::game::Terms;
use canju_text::notation::text::{fold, quote, strip_word};

use super::transcript::{Action, Event, Fault, Transcript};

/// An entry that stands alone and further right than this is the second player's.
const MIDDLE: usize = 20;
/// The characters of a line. A row has about 70.
const LONGEST: usize = 4096;

pub struct Games<'a> {
    lines: Peekable<Zip<RangeFrom<usize>, Lines<'a>>>,
    /// What the lines above the games have said. The length is `None` before its own line.
    terms: Terms,
    length: Option<u16>,
    variant: String,
    has_crawford_rule: bool,
    /// Whether a player needed one point in the game before.
    was_match_point: bool,
}

/// The length in `7 point match`.
fn match_length(line: &str) -> Option<u16> {
    let (length, rest) = line.trim().split_once(' ')?;
    strip_word(rest.trim_start(), "point match").and(length.parse().ok())
}

fn is_game(line: &str) -> bool {
    strip_word(line.trim(), "Game ").is_some_and(|number| number.trim().parse::<u32>().is_ok())
}

/// A line such as `; [Jacoby "On"]`.
fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) =
        line.trim().strip_prefix(';')?.trim_start().strip_prefix('[')?.split_once('"')?;
    Some((name.trim(), value.trim_end_matches([']', '"', ' '])))
}

/// The two names and scores of `Left : 0    Right : 2`. A name may hold colons.
fn players(line: &str) -> Option<[(&str, u16); 2]> {
    let (rest, second_points) = line.rsplit_once(':')?;
    let split = |(at, _): (usize, &str)| {
        let (points, second) = rest[at + 1..].trim_start().split_once(char::is_whitespace)?;
        Some([
            (rest[..at].trim(), points.parse().ok()?),
            (second.trim(), second_points.trim().parse().ok()?),
        ])
    };
    rest.match_indices(" :")
        .map(|(at, mark)| (at + 1, mark))
        .chain(rest.match_indices(':'))
        .find_map(split)
}

fn point(text: &str) -> Option<u8> {
    match text.trim_end_matches('*').to_ascii_lowercase().as_str() {
        "bar" => Some(BAR),
        "off" => Some(0),
        number => number.parse().ok().filter(|&point| point <= BAR),
    }
}

/// Adds the steps of a word such as `24/18*/13` or `6/off(2)`.
fn add_steps(word: &str, steps: &mut Vec<(u8, u8)>) -> Option<()> {
    let (path, times) =
        match word.trim_end_matches('*').strip_suffix(')').and_then(|it| it.split_once('(')) {
            Some((path, times)) => {
                (path, times.parse().ok().filter(|times| (1..=4).contains(times))?)
            }
            None => (word, 1),
        };
    let points: Vec<_> =
        path.split('/').map(point).collect::<Option<_>>().filter(|it: &Vec<u8>| it.len() > 1)?;
    (0..times).for_each(|_| steps.extend(points.windows(2).map(|pair| (pair[0], pair[1]))));
    Some(())
}

/// The entries of a row, each with its column. `None` stands for one that tells how the game ended.
fn entries(row: &str, mut column: usize) -> Result<Vec<(usize, Option<Action>)>, String> {
    let mut entries: Vec<(usize, Option<Action>)> = Vec::new();
    for spaced in row.split_inclusive([' ', '\t']) {
        let (word, here) = (spaced.trim(), column);
        column += spaced.len() + 7 * usize::from(spaced.ends_with('\t'));
        let (roll, word) = match word
            .split_once(':')
            .and_then(|(dice, rest)| Some((dice.parse::<Roll>().ok()?, rest)))
        {
            Some((roll, rest)) => (Some(roll), rest),
            None => (None, word),
        };
        entries.extend(roll.map(|roll| (here, Some(Action::Play(roll, Vec::new())))));
        match (word.to_ascii_lowercase().as_str(), entries.last_mut().map(|(_, action)| action)) {
            ("doubles", _) => entries.push((here, Some(Action::Double))),
            ("takes" | "accepts", _) => entries.push((here, Some(Action::Take))),
            ("drops" | "passes" | "rejects", _) => entries.push((here, Some(Action::Pass))),
            ("beavers" | "raccoons", _) => entries.push((here, Some(Action::Beaver))),
            ("wins" | "losses" | "loses" | "resigns", _) => entries.push((here, None)),
            ("", _) | (_, Some(None)) => {}
            ("cannot" | "can't" | "move" | "???" | "????", Some(Some(Action::Play(..)))) => {}
            (_, Some(Some(Action::Play(_, steps)))) if word.contains('/') => {
                add_steps(word, steps)
                    .ok_or_else(|| format!("{} is not a move such as 13/7", quote(word)))?;
            }
            (_, Some(Some(Action::Double | Action::Beaver)))
                if word.trim_start_matches("=>").bytes().all(|it| it.is_ascii_digit()) => {}
            _ => return Err(format!("{} is not a roll, a move or a use of the cube", quote(word))),
        }
    }
    Ok(entries)
}

impl<'a> Games<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = (1..).zip(text.lines()).peekable();
        Self {
            lines,
            terms: Terms::default(),
            length: None,
            variant: String::new(),
            has_crawford_rule: true,
            was_match_point: false,
        }
    }

    /// Takes what a line says of the games after it, if it is such a line.
    fn take_heading(&mut self, line: &str) -> bool {
        if let Some(length) = match_length(line) {
            (self.length, self.was_match_point) = (Some(length), false);
            return true;
        }
        let Some((name, value)) = tag(line) else {
            return line.trim().is_empty() || line.trim_start().starts_with([';', '#']);
        };
        let is_on = value.eq_ignore_ascii_case("on");
        match name.to_ascii_lowercase().as_str() {
            "jacoby" => self.terms.jacoby = is_on,
            "beaver" | "beavers" => self.terms.beavers = is_on,
            "crawford" => self.has_crawford_rule = !value.eq_ignore_ascii_case("off"),
            // The usual limit stands for none.
            "cubelimit" => {
                self.terms.cube_limit = value.parse().ok().filter(|limit| (1..1024).contains(limit))
            }
            "variation" => self.variant = value.to_owned(),
            _ => {}
        }
        true
    }

    /// The next line of the present game that is no heading.
    fn line(&mut self) -> Option<(usize, &'a str)> {
        loop {
            let (number, line) =
                self.lines.next_if(|(_, line)| !is_game(line) && match_length(line).is_none())?;
            if !self.take_heading(line) {
                return Some((number, line));
            }
        }
    }

    fn game(&mut self, first_line: usize) -> Result<Transcript, Fault> {
        let length = self.length.ok_or_else(|| {
            Fault::new(first_line, "no line such as \"7 point match\" comes before the game")
        })?;
        let mut game = Transcript::new(Terms { length, ..self.terms });
        game.set_variant(&self.variant).map_err(|reason| Fault::new(first_line, reason))?;
        let (number, line) = self.line().unwrap_or((first_line, ""));
        let named = Some(line).filter(|line| line.len() <= LONGEST).and_then(players);
        let named = named.ok_or_else(|| {
            Fault::new(number, "a game starts with its players, as in \"Left : 0  Right : 2\"")
        })?;
        game.players = named.map(|(name, _)| name.to_owned());
        game.terms.points = named.map(|(_, points)| points);
        let is_match_point = game.terms.points.contains(&length.wrapping_sub(1)) && length > 0;
        let is_first_at_match_point =
            !std::mem::replace(&mut self.was_match_point, is_match_point) && is_match_point;
        while let Some((number, line)) = self.line() {
            self.add_row(&mut game, number, line)?;
        }
        // A file may start after the Crawford game, which then only a double shows.
        let has_double = game.events.iter().any(|event| event.action == Action::Double);
        game.terms.crawford = self.has_crawford_rule && is_first_at_match_point && !has_double;
        Ok(game)
    }

    fn add_row(&mut self, game: &mut Transcript, line: usize, text: &str) -> Result<(), Fault> {
        if text.len() > LONGEST {
            return Err(Fault::new(line, "the line is too long for a row of a game"));
        }
        let text = fold(text);
        let numbered =
            text.split_once(')').and_then(|(row, rest)| Some((row.trim().parse().ok()?, rest)));
        let (row, rest) =
            numbered.unwrap_or((game.events.last().map_or(1, |last| last.row), &text));
        let entries =
            entries(rest, text.len() - rest.len()).map_err(|reason| Fault::new(line, reason))?;
        if entries.iter().skip(2).any(|(_, action)| action.is_some()) {
            return Err(Fault::new(line, "the row has more than two entries"));
        }
        let has_more_rows = self.lines.peek().is_some_and(|(_, next)| next.contains(')'));
        let first = match (&entries[..], game.events.last()) {
            // Where the spaces have been lost, a first row with one entry is still the second player's.
            ([(column, _)], None) => usize::from(*column > MIDDLE || has_more_rows),
            ([(column, _)], Some(last)) => usize::from(*column > MIDDLE || last.player == 0),
            _ => 0,
        };
        let actions =
            (first..).zip(entries).filter_map(|(player, (_, action))| Some((player, action?)));
        actions
            .into_iter()
            .try_for_each(|(player, action)| game.push(Event { line, row, player, action }))
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Transcript, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        // Whatever else stands here is a title, or the rest of a game that has been refused.
        loop {
            let (number, line) = self.lines.next()?;
            if is_game(line) {
                return Some(self.game(number));
            }
            self.take_heading(line);
        }
    }
}
