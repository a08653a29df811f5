//! SGF, as GNU Backgammon saves a match: a tree for each game, of nodes with properties. Only the
//! first line of play is read.

use canju_core::bearoff::contact::BAR;
use canju_core::bearoff::game::Terms;
use canju_core::bearoff::{Roll, Side};
use canju_text::notation::text::quote;

use super::transcript::{Action, Event, Fault, Transcript};

/// The values of one property that are kept. A side has fifteen chequers.
const MOST_VALUES: usize = 32;

enum Token<'a> {
    Open,
    Close,
    Property(&'a str, Vec<&'a str>),
}

pub struct Games<'a> {
    rest: &'a str,
    line: usize,
}

/// A player's own point, from a letter that counts White's.
fn point(player: usize, letter: u8) -> Option<u8> {
    match letter {
        b'y' => Some(BAR),
        b'z' => Some(0),
        b'a'..=b'x' => Some(if player == 0 { letter - b'a' + 1 } else { b'x' - letter + 1 }),
        _ => None,
    }
}

fn action(player: usize, value: &str) -> Option<Action> {
    Some(match value {
        "double" => Action::Double,
        "take" => Action::Take,
        "drop" => Action::Pass,
        _ => {
            let (dice, points) =
                value.split_at_checked(2).filter(|(_, points)| points.len() <= 8)?;
            let step = |pair: &[u8]| point(player, pair[0]).zip(point(player, *pair.get(1)?));
            Action::Play(
                dice.parse::<Roll>().ok()?,
                points.as_bytes().chunks(2).map(step).collect::<Option<_>>()?,
            )
        }
    })
}

fn side(player: usize, values: &[&str]) -> Option<Side> {
    let mut counts = [0; 25];
    for value in values {
        let (&[first @ last] | &[first, b':', last]) = value.as_bytes() else { return None };
        for letter in first..=last {
            if let Some(place) = point(player, letter)?.checked_sub(1) {
                counts[usize::from(place)] += 1;
            }
        }
    }
    Side::new(&counts).ok()
}

fn unescaped(value: &str) -> String {
    value.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\")
}

/// A game that is being read.
struct Draft {
    game: Transcript,
    is_backgammon: bool,
    row: usize,
}

impl Draft {
    fn push(&mut self, line: usize, player: usize, action: Action) -> Result<(), Fault> {
        self.game.push(Event { line, row: self.row.max(1), player, action })
    }

    fn set_rules(&mut self, rules: &str) -> Result<(), &'static str> {
        for rule in rules.split(':') {
            match rule {
                "CrawfordGame" => self.game.terms.crawford = true,
                "Jacoby" => self.game.terms.jacoby = true,
                "NoCube" => self.game.terms.cube_limit = Some(1),
                variant => self.game.set_variant(variant)?,
            }
        }
        Ok(())
    }

    fn set_match(&mut self, values: &[&str]) -> Option<()> {
        let terms = &mut self.game.terms;
        for (name, value) in values.iter().filter_map(|value| value.split_once(':')) {
            let field = match name {
                "length" => &mut terms.length,
                "ws" => &mut terms.points[0],
                "bs" => &mut terms.points[1],
                _ => continue,
            };
            *field = value.trim().parse().ok()?;
        }
        Some(())
    }

    fn take(&mut self, line: usize, name: &str, values: &[&str]) -> Result<(), Fault> {
        let value = values[0].trim();
        let bad = || Fault::new(line, format!("{} is no value for {name}", quote(value)));
        let player = usize::from(name.ends_with('B'));
        match name {
            "GM" => self.is_backgammon = value == "6",
            "PW" | "PB" => self.game.players[player] = unescaped(value),
            _ if !self.is_backgammon => {}
            "MI" => self.set_match(values).ok_or_else(bad)?,
            "RU" => self.set_rules(value).map_err(|reason| Fault::new(line, reason))?,
            "W" | "B" => {
                // White's entry starts a row, as in a `.mat` file.
                self.row += usize::from(player == 0 || self.row == 0);
                self.push(line, player, action(player, value).ok_or_else(bad)?)?;
            }
            "AE" if value == "a:y" => (0..2).try_for_each(|player| {
                self.push(line, player, Action::Chequers(Side::default()))
            })?,
            "AW" | "AB" if self.is_setting_up() => {
                self.push(line, player, Action::Chequers(side(player, values).ok_or_else(bad)?))?
            }
            "AE" | "AW" | "AB" => {
                return Err(Fault::new(
                    line,
                    "a position is set only in part: it must start with AE[a:y]",
                ));
            }
            "CV" => self.push(
                line,
                0,
                Action::CubeValue(
                    value.parse().ok().filter(|it: &u16| it.is_power_of_two()).ok_or_else(bad)?,
                ),
            )?,
            "CP" => match value {
                "w" | "b" => self.push(line, usize::from(value == "b"), Action::CubeOwner)?,
                "c" => self.push(line, 0, Action::CubeCentred)?,
                "n" => self.game.terms.cube_limit = Some(1),
                _ => return Err(bad()),
            },
            _ => {}
        }
        Ok(())
    }

    /// Whether the board has just been cleared, or the game has not begun.
    fn is_setting_up(&self) -> bool {
        self.game.events.last().is_none_or(|last| matches!(last.action, Action::Chequers(_)))
    }
}

impl<'a> Games<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn skip(&mut self, is_skipped: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.len() - self.rest.trim_start_matches(is_skipped).len())
    }

    /// The text up to the next `]` that is not escaped.
    fn value(&mut self) -> Option<&'a str> {
        let mut is_escaped = false;
        let end = self.rest.bytes().position(|byte| {
            let was_escaped = std::mem::take(&mut is_escaped);
            is_escaped = byte == b'\\' && !was_escaped;
            byte == b']' && !was_escaped
        })?;
        Some(&self.advance(end + 1)[1..end])
    }

    /// `None` if what comes next is not SGF.
    fn token(&mut self) -> Option<Token<'a>> {
        self.skip(|letter| letter.is_whitespace() || letter == ';');
        if self.rest.starts_with(['(', ')']) {
            return Some(if self.advance(1) == "(" { Token::Open } else { Token::Close });
        }
        let name = self.skip(|letter| letter.is_ascii_alphabetic());
        let mut values = Vec::new();
        while self.rest.trim_start().starts_with('[') {
            self.skip(char::is_whitespace);
            let value = self.value()?;
            values.extend((values.len() < MOST_VALUES).then_some(value));
        }
        (!values.is_empty()).then_some(Token::Property(name, values))
    }

    fn tree(&mut self) -> Result<Transcript, Fault> {
        let first_line = self.line;
        let mut draft =
            Draft { game: Transcript::new(Terms::default()), is_backgammon: false, row: 0 };
        // The first line of play ends where the first bracket closes.
        let (mut depth, mut is_main, mut outcome) = (0_usize, true, Ok(()));
        loop {
            match self.token() {
                Some(Token::Open) => depth += 1,
                Some(Token::Close) => (depth, is_main) = (depth.saturating_sub(1), false),
                Some(Token::Property(name, values)) if is_main && depth > 0 => {
                    outcome = outcome.and_then(|()| draft.take(self.line, name, &values));
                }
                Some(Token::Property(..)) if depth > 0 => {}
                _ => {
                    self.rest = "";
                    return Err(Fault::new(
                        self.line,
                        "the file is cut short, or is no SGF from here on",
                    ));
                }
            }
            if depth == 0 {
                break;
            }
        }
        match draft.is_backgammon {
            true => outcome.map(|()| draft.game),
            false => Err(Fault::new(first_line, "it is no game of backgammon, which has GM[6]")),
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Transcript, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        self.skip(|letter| letter.is_whitespace() || letter == '\u{feff}' || letter == '\u{1a}');
        (!self.rest.is_empty()).then(|| self.tree())
    }
}
