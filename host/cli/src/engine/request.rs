//! A `go` command, in terms that belong to neither protocol.

use canju_tables::{Color, Move, Position};
use canju_text::Game;
use canju_text::notation::{ParseError, Ranks, parse_move_with};

use super::dialect::{Dialect, Protocol};

/// What the GUI wants searched, and for how long.
#[derive(Default)]
pub struct Request {
    /// The legal moves that are neither banned nor left out of `searchmoves`.
    pub allowed: Vec<Move>,
    pub infinite: bool,
    pub ponder: bool,
    depth: Option<u64>,
    nodes: Option<u64>,
    moves_to_go: Option<u64>,
    /// This and the clocks are in milliseconds.
    move_time: Option<u64>,
    /// The mover's, then the opponent's.
    time: [Option<u64>; 2],
    increment: [Option<u64>; 2],
}

/// Pikafish exits on a FEN with a higher one.
const HIGHEST_CLOCK: u32 = 119;

const KEYWORDS: [&str; 18] = [
    "searchmoves",
    "infinite",
    "ponder",
    "draw",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "movestogo",
    "wtime",
    "btime",
    "winc",
    "binc",
    "time",
    "increment",
    "opptime",
    "oppincrement",
    "oppmovestogo",
];

/// The legal moves among some words. The others go to `complain`.
pub fn read_moves<'a>(
    words: impl Iterator<Item = &'a str>,
    position: &Position,
    ranks: Option<Ranks>,
    mut complain: impl FnMut(ParseError),
) -> Vec<Move> {
    let read = |word| parse_move_with(position, word, ranks).map_err(&mut complain).ok();
    words.filter_map(read).collect()
}

impl Request {
    /// Reads the words after `go`. Either protocol's are understood, and others are passed over.
    pub fn parse(
        text: &str,
        game: Option<&Game>,
        gui: &Dialect,
        mut complain: impl FnMut(ParseError),
    ) -> Self {
        let position = game.map(Game::position);
        let allowed = position.map(|position| position.moves().to_vec()).unwrap_or_default();
        let mut request = Self { allowed, ..Self::default() };
        let red = usize::from(position.is_some_and(|position| position.turn() == Color::Black));
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            if let ("searchmoves", Some(position)) = (word, position) {
                let listed = std::iter::from_fn(|| words.next_if(|word| !KEYWORDS.contains(word)));
                let listed: Vec<&str> = listed.collect();
                let ranks = gui.chosen_ranks();
                let moves = read_moves(listed.iter().copied(), position, ranks, &mut complain);
                request.allowed.retain(|mv| listed.is_empty() || moves.contains(mv));
                continue;
            }
            // A clock that has run out can be negative.
            let number = words.peek().and_then(|number| number.parse::<i64>().ok());
            let number = number.map(|number| number.max(0).unsigned_abs());
            let time = number.map(|ticks| ticks.saturating_mul(gui.tick));
            match word {
                "infinite" => request.infinite = true,
                "ponder" => request.ponder = true,
                "depth" => request.depth = number,
                "mate" => request.depth = number.map(|moves| moves.saturating_mul(2)),
                "nodes" => request.nodes = number,
                "movestogo" => request.moves_to_go = number,
                "movetime" => request.move_time = number,
                "wtime" => request.time[red] = number,
                "btime" => request.time[1 - red] = number,
                "winc" => request.increment[red] = number,
                "binc" => request.increment[1 - red] = number,
                "time" => request.time[0] = time,
                "opptime" => request.time[1] = time,
                "increment" => request.increment[0] = time,
                "oppincrement" => request.increment[1] = time,
                _ => {}
            }
        }
        request
    }

    /// The commands that ask another engine for this search.
    pub fn commands(&self, game: &Game, engine: &Dialect) -> Vec<String> {
        let clock = game.first_clock().min(HIGHEST_CLOCK);
        let mut position = format!("position fen {} - - {clock} 1", game.start());
        if !game.moves().is_empty() {
            position += &format!(" moves {}", engine.write_moves(game.moves()));
        }
        let mut banned = game.position().moves().to_vec();
        banned.retain(|mv| !self.allowed.contains(mv));
        let go = format!("go{}", if self.ponder { " ponder" } else { "" });
        match engine.protocol {
            Protocol::Uci => {
                let mut go = go + &self.uci_limits(game.position().turn());
                if !banned.is_empty() {
                    go += &format!(" searchmoves {}", engine.write_moves(&self.allowed));
                }
                vec![position, go]
            }
            Protocol::Ucci => {
                let ban = format!("banmoves {}", engine.write_moves(&banned));
                let ban = (!banned.is_empty()).then_some(ban);
                [position].into_iter().chain(ban).chain([go + &self.ucci_limits(engine)]).collect()
            }
        }
    }

    /// Whether only `stop` would end the search.
    pub fn is_endless(&self) -> bool {
        self.infinite || [self.depth, self.nodes, self.move_time, self.time[0]] == [None; 4]
    }

    fn uci_limits(&self, turn: Color) -> String {
        if self.is_endless() {
            return " infinite".to_owned();
        }
        let red = usize::from(turn == Color::Black);
        limits(&[
            ("depth", self.depth),
            ("nodes", self.nodes),
            ("movetime", self.move_time),
            ("wtime", self.time[red]),
            ("btime", self.time[1 - red]),
            ("winc", self.increment[red]),
            ("binc", self.increment[1 - red]),
            ("movestogo", self.moves_to_go),
        ])
    }

    /// UCCI takes one kind of limit, and has no `movetime`.
    fn ucci_limits(&self, engine: &Dialect) -> String {
        let ticks = |time: Option<u64>| time.map(|time| time.div_ceil(engine.tick));
        match *self {
            _ if self.is_endless() => " infinite".to_owned(),
            Self { move_time: time @ Some(_), .. } => {
                limits(&[("time", ticks(time)), ("movestogo", Some(1))])
            }
            Self { time: [time @ Some(_), _], moves_to_go: moves @ Some(_), .. } => {
                limits(&[("time", ticks(time)), ("movestogo", moves)])
            }
            Self { time: [time @ Some(_), _], increment: [increment, _], .. } => {
                limits(&[("time", ticks(time)), ("increment", ticks(increment).or(Some(0)))])
            }
            Self { depth: depth @ Some(_), .. } => limits(&[("depth", depth)]),
            _ => limits(&[("nodes", self.nodes)]),
        }
    }
}

fn limits(limits: &[(&str, Option<u64>)]) -> String {
    limits.iter().filter_map(|&(name, value)| Some(format!(" {name} {}", value?))).collect()
}
