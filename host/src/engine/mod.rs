//! A UCI and UCCI engine that plays from the tables. docs/engine.md describes what it speaks.

mod answer;
mod dialect;
mod fallback;
mod request;

use std::io::{self};
use std::path::{Path, PathBuf};

use dialect::{Dialect, Protocol, Score, say};
use fallback::Fallback;
use request::{Request, read_moves};

use crate::xiangqi::notation::{Lines, Ranks, parse_game_with};
use crate::{Error, Game, Move, Tablebase};

/// What UCI writes for an empty string. Some GUIs drop an option that has no default at all.
const EMPTY: &str = "<empty>";

/// A final move that waits for `stop`, or if it is only pondering also for `ponderhit`.
struct Held {
    best: Option<Move>,
    infinite: bool,
}

struct Engine {
    gui: Dialect,
    default_dir: PathBuf,
    folders: Vec<Tablebase>,
    program: Option<PathBuf>,
    fallback: Option<Fallback>,
    multi_pv: u32,
    threads: Option<u32>,
    hash: Option<u32>,
    /// `None` after a `position` that could not be read, lest an earlier one be answered.
    game: Option<Game>,
    /// The FEN's count of plies without a capture, which only the other engine uses.
    quiet_plies: u32,
    banned: Vec<Move>,
    held: Option<Held>,
}

/// Speaks on standard input and output until `quit` or the end of the input.
pub fn run(dir: &Path, program: Option<PathBuf>) -> Result<(), Error> {
    let mut engine = Engine {
        gui: Dialect::new(Protocol::Uci),
        default_dir: dir.to_owned(),
        folders: vec![Tablebase::open(dir)?],
        program,
        fallback: None,
        multi_pv: 1,
        threads: None,
        hash: None,
        game: Some(Game::new(Game::opening())),
        quiet_plies: 0,
        banned: Vec::new(),
        held: None,
    };
    let unreadable = || Error::io("read", Path::new("standard input"));
    let mut lines = Lines::new(io::stdin().lock()).map_err(unreadable())?;
    while let Some(line) = lines.next_line().map_err(unreadable())? {
        match line {
            Ok(line) if engine.obey(&line) => {}
            Ok(_) => return Ok(()),
            Err(error) => {
                engine.game = None;
                engine.tell(error);
            }
        }
    }
    engine.settle(false);
    Ok(())
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

impl Engine {
    fn tell(&self, text: impl std::fmt::Display) {
        say(self.gui.message(text));
    }

    /// Returns whether to go on.
    fn obey(&mut self, line: &str) -> bool {
        match first_word(line) {
            ("uci", _) => self.introduce(Protocol::Uci),
            ("ucci", _) => self.introduce(Protocol::Ucci),
            ("isready", _) => say("readyok".into()),
            ("setoption", rest) => self.set_option(rest),
            ("ucinewgame", _) => self.new_game(),
            ("position", rest) => self.set_position(rest),
            ("banmoves", rest) => {
                let words = rest.split_whitespace();
                let complain = |error| self.tell(error);
                let read = |game: &Game| {
                    read_moves(words, game.position(), self.gui.chosen_ranks(), complain)
                };
                self.banned = self.game.as_ref().map(read).unwrap_or_default();
            }
            ("go", rest) => self.go(rest),
            (command @ ("stop" | "ponderhit"), _) => {
                if let Some(held) = self.held.take_if(|held| command == "stop" || !held.infinite) {
                    say(self.gui.best_move(held.best));
                }
                self.fallback.iter_mut().for_each(|fallback| fallback.interrupt(command));
            }
            ("quit", _) => {
                self.settle(true);
                self.fallback = None;
                if self.gui.protocol == Protocol::Ucci {
                    say("bye".into());
                }
                return false;
            }
            ("" | "debug" | "register", _) => {}
            (other, _) => self.tell(format_args!("unknown command {other:.40}")),
        }
        true
    }

    fn introduce(&mut self, protocol: Protocol) {
        self.gui.protocol = protocol;
        say(format!("id name canju {}", env!("CARGO_PKG_VERSION")));
        say("id author the canju developers".into());
        let text = |path: Option<&PathBuf>| {
            let path = path.map_or(EMPTY.into(), |path| path.to_string_lossy());
            format!("string default {}", path.replace(char::is_control, " "))
        };
        let options = [
            ("", "usemillisec", "check default true".to_owned()),
            ("TablePath", "egtbpaths", text(Some(&self.default_dir))),
            ("FallbackEngine", "fallbackengine", text(self.program.as_ref())),
            ("MultiPV", "multipv", "spin default 1 min 1 max 128".into()),
            ("Threads", "threads", "spin default 1 min 1 max 1024".into()),
            ("Hash", "hashsize", "spin default 16 min 1 max 1048576".into()),
            ("Ponder", "", "check default false".into()),
            ("Ranks", "", "combo default 0-9 var 0-9 var 1-10".into()),
        ];
        for (uci, ucci, kind) in options {
            match protocol {
                Protocol::Uci if !uci.is_empty() => say(format!("option name {uci} type {kind}")),
                Protocol::Ucci if !ucci.is_empty() => say(format!("option {ucci} type {kind}")),
                _ => {}
            }
        }
        say(if protocol == Protocol::Uci { "uciok" } else { "ucciok" }.into());
    }

    /// Takes UCI's `name N value V` and UCCI's `N V`, with either protocol's names.
    fn set_option(&mut self, text: &str) {
        let (name, value) = match first_word(text) {
            ("name", rest) => rest.split_once(" value").unwrap_or((rest, "")),
            pair => pair,
        };
        let value = value.trim().trim_matches('"');
        let value = if value == EMPTY { "" } else { value };
        let number = value.parse::<u32>().ok().filter(|&number| number > 0);
        match (name.trim().to_ascii_lowercase().as_str(), number) {
            ("tablepath" | "egtbpaths", _) => self.set_folders(value),
            ("fallbackengine", _) => {
                let program = (!value.is_empty()).then(|| PathBuf::from(value));
                if program != self.program {
                    (self.program, self.fallback) = (program, None);
                }
            }
            ("multipv", Some(count)) => self.multi_pv = count,
            ("threads", Some(_)) => self.threads = number,
            ("hash" | "hashsize", Some(_)) => self.hash = number,
            ("ranks", _) if value == "0-9" => self.gui.ranks = Ranks::FromZero,
            ("ranks", _) if value == "1-10" => self.gui.ranks = Ranks::FromOne,
            ("multipv" | "ranks", _) => self.tell(format_args!("{name} cannot be {value:.40}")),
            ("usemillisec", _) => {
                self.gui.tick = if matches!(value, "false" | "off") { 1000 } else { 1 };
            }
            ("newgame", _) => self.new_game(),
            // GUIs send the options of other engines unasked.
            _ => {}
        }
    }

    fn set_folders(&mut self, list: &str) {
        let named = list.split(';').map(str::trim).filter(|dir| !dir.is_empty()).map(Path::new);
        let dirs: Vec<&Path> = named.chain(list.is_empty().then_some(&*self.default_dir)).collect();
        let open = |dir: &Path| {
            if !dir.exists() {
                self.tell(format_args!("the folder {} does not exist", dir.display()));
            }
            Tablebase::open(dir).map_err(|error| self.tell(error)).ok()
        };
        self.folders = dirs.into_iter().filter_map(open).collect();
    }

    fn new_game(&mut self) {
        self.settle(true);
        self.fallback.iter_mut().for_each(Fallback::new_game);
    }

    fn set_position(&mut self, text: &str) {
        self.banned.clear();
        self.game =
            parse_game_with(text, self.gui.chosen_ranks()).map_err(|error| self.tell(error)).ok();
        let fields = text.split_whitespace().take_while(|&word| word != "moves");
        self.quiet_plies = fields.filter_map(|field| field.parse().ok()).next().unwrap_or(0);
    }

    /// Brings the last search to its end, so that each `go` gets one final move, in order.
    fn settle(&mut self, now: bool) {
        if let Some(held) = self.held.take() {
            say(self.gui.best_move(held.best));
        }
        self.fallback.take_if(|fallback| !fallback.settle(now));
    }

    fn go(&mut self, text: &str) {
        self.settle(false);
        let mut request = Request::parse(text, self.game.as_ref(), &self.gui, |e| self.tell(e));
        request.allowed.retain(|mv| !self.banned.contains(mv));
        let mut best = None;
        match &self.game {
            None => self.tell("no answer: the last position could not be read"),
            Some(game) if game.position().moves().is_empty() => {
                say(format!("info depth 0 {}", self.gui.score(Score::Mate(0))));
            }
            Some(_) if request.allowed.is_empty() => self.tell("no answer: no move is allowed"),
            Some(game) => match answer::look_up(&self.folders, game) {
                Ok(found) => best = found.report(game, &request.allowed, self.multi_pv, &self.gui),
                Err(error) => {
                    if self.hand_over(&request, error) {
                        return;
                    }
                }
            },
        }
        if request.infinite || request.ponder {
            self.held = Some(Held { best, infinite: request.infinite });
        } else {
            say(self.gui.best_move(best));
        }
    }

    /// Gives the search to the other engine, or says why there will be no answer.
    fn hand_over(&mut self, request: &Request, error: Option<Error>) -> bool {
        let Some(game) = &self.game else { return false };
        let missing = match error {
            Some(Error::MissingTable { material, .. }) => material,
            other => {
                other.iter().for_each(|error| self.tell(error));
                game.position().material()
            }
        };
        let Some(program) = &self.program else {
            self.tell(format_args!(
                "no answer: there is no usable table {missing}; name an engine in the option \
                 FallbackEngine, or for an endgame build it with `canju generate {missing}`"
            ));
            return false;
        };
        let fallback = match self.fallback.take().map_or_else(|| Fallback::start(program), Ok) {
            Ok(fallback) => self.fallback.insert(fallback),
            Err(error) => {
                self.tell(format_args!("no answer: cannot start {}: {error}", program.display()));
                return false;
            }
        };
        fallback.set(&["MultiPV"], self.multi_pv);
        self.threads.into_iter().for_each(|count| fallback.set(&["Threads"], count));
        self.hash.into_iter().for_each(|size| fallback.set(&["Hash", "hashsize"], size));
        fallback.go(game, self.quiet_plies, request, self.gui);
        true
    }
}
