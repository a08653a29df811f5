//! A UCI and UCCI engine that plays from the tables. docs/engine.md describes what it speaks.

mod answer;
mod dialect;
mod fallback;
mod request;
mod steer;

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use canju_core::xiangqi::probe::MOVE_LIMIT;
use canju_tables::{Error, Move, Position, Rules, Tablebase};
use canju_text::Game;
use canju_text::notation::{Lines, Ranks, parse_game_with};
use dialect::{Dialect, Protocol, Score, gui_has_gone, say};
use fallback::Fallback;
use request::{Request, read_moves};
use steer::Captures;

/// What UCI writes for an empty string. Some GUIs drop an option that has no default at all.
const EMPTY: &str = "<empty>";

/// A path as an option's default, if it would come back from a GUI whole. TCHESS cuts a default at a
/// space and at UCI's keywords, and GUIs differ on the encoding of all that is not ASCII.
fn as_default(path: &Path) -> Option<&str> {
    let text = path.to_str()?;
    let has_keyword = ["name", "type", "default"].iter().any(|keyword| text.contains(keyword));
    (text.bytes().all(|byte| byte.is_ascii_graphic()) && !has_keyword).then_some(text)
}

/// A final move that waits for `stop`, or if it is only pondering also for `ponderhit`.
struct Held {
    best: Option<Move>,
    infinite: bool,
}

struct Engine {
    gui: Dialect,
    default_dirs: Vec<PathBuf>,
    rules: Rules,
    /// `None` if no folder of the last `TablePath` could be opened.
    tables: Option<Rc<Tablebase>>,
    default_program: Option<PathBuf>,
    program: Option<PathBuf>,
    fallback: Option<Fallback>,
    multi_pv: u32,
    threads: Option<u32>,
    hash: Option<u32>,
    /// `None` after a `position` that could not be read, lest an earlier one be answered.
    game: Option<Game>,
    /// The plies without a capture that draw a game.
    move_limit: Option<u32>,
    banned: Vec<Move>,
    held: Option<Held>,
}

/// Speaks on standard input and output until `quit` or the end of the input.
pub fn run(dirs: Vec<PathBuf>, rules: Rules, program: Option<PathBuf>) -> Result<(), Error> {
    let mut engine = Engine {
        gui: Dialect::new(Protocol::Uci),
        tables: open(&dirs, rules)?,
        default_dirs: dirs,
        rules,
        default_program: program.clone(),
        program,
        fallback: None,
        multi_pv: 1,
        threads: None,
        hash: None,
        game: Some(Game::new(Position::opening())),
        move_limit: Some(MOVE_LIMIT),
        banned: Vec::new(),
        held: None,
    };
    let unreadable = || Error::io("read", Path::new("standard input"));
    let mut lines = Lines::new(io::stdin().lock()).map_err(unreadable())?;
    while let Some(line) = lines.next_line().map_err(unreadable())? {
        match line {
            Ok(line) if engine.obey(&line) && !gui_has_gone() => {}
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

/// The tables of all these folders and packs, unless there are none.
fn open(dirs: &[PathBuf], rules: Rules) -> Result<Option<Rc<Tablebase>>, Error> {
    let Some((first, others)) = dirs.split_first() else { return Ok(None) };
    Ok(Some(Rc::new(Tablebase::open(first)?.and(others)?.under(rules))))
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
            // The Cyclone dialect leaves the word `position` out.
            ("fen" | "startpos", _) => self.set_position(line),
            ("banmoves", rest) => {
                let words = rest.split_whitespace();
                let complain = |error| self.tell(error);
                let read = |game: &Game| {
                    read_moves(words, game.position(), self.gui.chosen_ranks(), complain)
                };
                self.banned = self.game.as_ref().map(read).unwrap_or_default();
            }
            ("go", rest) => self.go(rest),
            (command @ ("stop" | "ponderhit"), _) => self.interrupt(command),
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

    /// Obeys `stop` or `ponderhit`.
    fn interrupt(&mut self, command: &str) {
        let is_stop = command == "stop";
        if let Some(held) = self.held.take_if(|held| is_stop || !held.infinite) {
            return say(self.gui.best_move(held.best));
        }
        let is_searching = self.fallback.as_mut().is_some_and(|it| it.interrupt(command));
        // A UCCI GUI waits for a reply to every `stop`. A UCI GUI would take one for a move.
        if is_stop && !is_searching && self.gui.protocol == Protocol::Ucci {
            say(self.gui.best_move(None));
        }
    }

    fn introduce(&mut self, protocol: Protocol) {
        self.gui.protocol = protocol;
        say(format!("id name canju {}", env!("CARGO_PKG_VERSION")));
        say("id author the canju developers".into());
        let text = |path: Option<&Path>| {
            format!("string default {}", path.and_then(as_default).unwrap_or(EMPTY))
        };
        let default_dirs = Vec::from_iter(self.default_dirs.iter().map(|dir| dir.as_os_str()));
        let default_dirs = default_dirs.join(OsStr::new(";"));
        let options = [
            ("", "usemillisec", "check default true".to_owned()),
            ("TablePath", "egtbpaths", text(Some(Path::new(&default_dirs)))),
            ("FallbackEngine", "fallbackengine", text(self.default_program.as_deref())),
            ("MultiPV", "multipv", "spin default 1 min 1 max 128".into()),
            ("MoveLimit", "movelimit", format!("spin default {MOVE_LIMIT} min 0 max 10000")),
            ("Threads", "threads", "spin default 1 min 1 max 1024".into()),
            ("Hash", "hashsize", "spin default 16 min 1 max 1048576".into()),
            ("Ponder", "", "check default false".into()),
            ("Ranks", "", "combo default 0-9 var 0-9 var 1-10".into()),
            ("UCI_Variant", "", "combo default xiangqi var xiangqi".into()),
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
        let is_empty_word = value == EMPTY;
        let value = if is_empty_word { "" } else { value };
        let number = value.parse::<u32>().ok().filter(|&number| number > 0);
        match (name.trim().to_ascii_lowercase().as_str(), number) {
            ("tablepath" | "egtbpaths", _) => self.set_folders(value),
            ("fallbackengine", _) => {
                // A default that could not be shown comes back as the empty word.
                let unshown = |program: &PathBuf| is_empty_word && as_default(program).is_none();
                let named = (!value.is_empty()).then(|| PathBuf::from(value));
                let program = named.or(self.default_program.clone().filter(unshown));
                if program != self.program {
                    (self.program, self.fallback) = (program, None);
                }
            }
            ("multipv", Some(count)) => self.multi_pv = count,
            ("movelimit", _) if number.is_some() || value == "0" => self.move_limit = number,
            ("threads", Some(_)) => self.threads = number,
            ("hash" | "hashsize", Some(_)) => self.hash = number,
            ("ranks", _) if value == "0-9" => self.gui.ranks = Ranks::FromZero,
            ("ranks", _) if value == "1-10" => self.gui.ranks = Ranks::FromOne,
            ("uci_variant", _) if value.eq_ignore_ascii_case("xiangqi") => {}
            ("multipv" | "movelimit" | "ranks" | "uci_variant", _) => {
                self.tell(format_args!("{name} cannot be {value:.40}"))
            }
            ("usemillisec", _) => {
                self.gui.tick = if matches!(value, "false" | "off") { 1000 } else { 1 };
            }
            ("newgame", _) => self.new_game(),
            // GUIs send the options of other engines unasked.
            _ => {}
        }
    }

    fn set_folders(&mut self, list: &str) {
        let named = list.split(';').map(str::trim).filter(|dir| !dir.is_empty()).map(PathBuf::from);
        let mut dirs = if list.is_empty() { self.default_dirs.clone() } else { named.collect() };
        dirs.retain(|dir| {
            if !dir.exists() {
                self.tell(format_args!("the folder {} does not exist", dir.display()));
            }
            Tablebase::open(dir).map_err(|error| self.tell(error)).is_ok()
        });
        self.tables = open(&dirs, self.rules).map_err(|error| self.tell(error)).unwrap_or_default();
    }

    fn new_game(&mut self) {
        self.settle(true);
        self.fallback.iter_mut().for_each(Fallback::new_game);
    }

    fn set_position(&mut self, text: &str) {
        self.banned.clear();
        self.game =
            parse_game_with(text, self.gui.chosen_ranks()).map_err(|error| self.tell(error)).ok();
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
        match self.game.clone() {
            None => self.tell("no answer: the last position could not be read"),
            Some(game) if game.position().moves().is_empty() => {
                say(format!("info depth 0 {}", self.gui.score(Score::Mate(0))));
            }
            Some(_) if request.allowed.is_empty() => self.tell("no answer: no move is allowed"),
            Some(game) => {
                match answer::look_up(self.tables.clone().as_deref(), &game, self.move_limit) {
                    Ok(found) => {
                        if let Some(equals) = found.equals(&request.allowed) {
                            request.allowed = equals;
                            match self.hand_over(&game, &request) {
                                Ok(true) => return,
                                Ok(false) => {}
                                Err(reason) => self.tell(reason),
                            }
                        }
                        best = found.report(&request.allowed, self.multi_pv, &self.gui);
                    }
                    Err(error) => {
                        best = self.steer(&game, &mut request);
                        if best.is_none() && self.play_outside(&game, &request, error) {
                            return;
                        }
                    }
                }
            }
        }
        if request.infinite || request.ponder {
            self.held = Some(Held { best, infinite: request.infinite });
        } else {
            say(self.gui.best_move(best));
        }
    }

    /// Gives a capture into the tables that is proved to win. Failing that it bars those that are
    /// proved to lose, as long as some move is left.
    fn steer(&self, game: &Game, request: &mut Request) -> Option<Move> {
        let captures =
            Captures::of(self.tables.as_deref()?, game, &request.allowed, self.move_limit);
        if let Some((mv, plies)) = captures.win {
            let score =
                plies.map_or(Score::Points(answer::BARE_WIN), |plies| Score::Mate(plies.into()));
            say(format!("info depth 1 {} pv {}", self.gui.score(score), self.gui.write_move(mv)));
            return Some(mv);
        }
        if captures.losses.len() < request.allowed.len() {
            request.allowed.retain(|mv| !captures.losses.contains(mv));
        }
        None
    }

    /// Gives a search that the tables cannot answer to the other engine, or says why there will be
    /// no answer.
    fn play_outside(&mut self, game: &Game, request: &Request, error: Option<Error>) -> bool {
        let is_missing = |error: &&Error| matches!(error, Error::MissingTable { .. });
        if let Some(damage) = error.as_ref().filter(|error| !is_missing(error)) {
            self.tell(damage.with_remedy());
        }
        match self.hand_over(game, request) {
            Ok(true) => return true,
            Ok(false) => {
                let missing = error.as_ref().filter(is_missing).map(Error::with_remedy);
                let cause = missing.unwrap_or_else(|| {
                    format!("there is no usable table {}", game.position().material())
                });
                self.tell(format_args!(
                    "no answer: {cause}. To play outside the tables, name an engine in the option FallbackEngine"
                ));
            }
            Err(reason) => self.tell(format_args!("no answer: {reason}")),
        }
        false
    }

    /// Gives the search to the other engine, and says whether there is one.
    fn hand_over(&mut self, game: &Game, request: &Request) -> Result<bool, String> {
        let Some(program) = &self.program else { return Ok(false) };
        let started = self.fallback.take().map_or_else(|| Fallback::start(program), Ok);
        let started =
            started.map_err(|error| format!("cannot start {}: {error}", program.display()))?;
        let fallback = self.fallback.insert(started);
        fallback.set(&["MultiPV"], self.multi_pv);
        self.threads.into_iter().for_each(|count| fallback.set(&["Threads"], count));
        self.hash.into_iter().for_each(|size| fallback.set(&["Hash", "hashsize"], size));
        fallback.go(game, request, self.gui);
        Ok(true)
    }
}
