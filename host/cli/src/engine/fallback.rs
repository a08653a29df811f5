//! The real engine that takes over outside the tables.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use canju_text::Game;
use canju_text::notation::{Lines, Ranks};

use super::dialect::{Dialect, Protocol, say};
use super::request::Request;

/// How long an engine may take to introduce itself in one protocol.
const HANDSHAKE: Duration = Duration::from_secs(5);
/// How long it may take to obey `stop` or `quit`.
const GRACE: Duration = Duration::from_secs(2);

/// A search in progress. Its thread passes the engine's lines on to the GUI, and gives their
/// source back if the engine is still alive.
struct Search {
    relay: JoinHandle<Option<Receiver<String>>>,
    endless: bool,
    pondering: bool,
}

/// A running engine. Dropping it ends the process.
pub struct Fallback {
    child: Child,
    dialect: Dialect,
    /// The options that it offers, and the values that it has been given.
    options: Vec<(String, Option<u32>)>,
    /// Its output, between searches.
    lines: Option<Receiver<String>>,
    search: Option<Search>,
}

fn wait_for(mut done: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + GRACE;
    while !done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(2));
    }
    done()
}

impl Fallback {
    /// Starts a program and finds out which protocol it speaks. It is started afresh for the
    /// second, since some UCCI engines accept no other first line.
    pub fn start(program: &Path) -> io::Result<Self> {
        for protocol in [Protocol::Uci, Protocol::Ucci] {
            let mut engine = Self::spawn(program, protocol)?;
            if engine.greet().is_some() {
                return Ok(engine);
            }
        }
        Err(io::Error::other("it answers neither `uci` nor `ucci`"))
    }

    fn spawn(program: &Path, protocol: Protocol) -> io::Result<Self> {
        // Engines look for their networks and books in their own folder.
        let has_folder = program.parent().is_some_and(|dir| !dir.as_os_str().is_empty());
        let program =
            if has_folder { std::path::absolute(program)? } else { PathBuf::from(program) };
        let mut command = Command::new(&program);
        if let Some(dir) = program.parent().filter(|_| has_folder) {
            command.current_dir(dir);
        }
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (output, (give, lines)) = (child.stdout.take(), mpsc::sync_channel(1024));
        thread::spawn(move || {
            let mut lines = Lines::new(output?).ok()?;
            while let Some(line) = lines.next_line().ok()? {
                give.send(line.unwrap_or_default()).ok()?;
            }
            Some(())
        });
        let dialect = Dialect::new(protocol);
        Ok(Self { child, dialect, options: Vec::new(), lines: Some(lines), search: None })
    }

    /// An engine that has died is noticed by the end of its output.
    fn send(&mut self, command: &str) {
        if let Some(input) = &mut self.child.stdin {
            let _ = input.write_all(format!("{command}\n").as_bytes());
        }
    }

    fn offers(&self, option: &str) -> bool {
        self.options.iter().any(|(name, _)| name == option)
    }

    fn greet(&mut self) -> Option<()> {
        let hello = if self.dialect.protocol == Protocol::Uci { "uci" } else { "ucci" };
        self.send(hello);
        let deadline = Instant::now() + HANDSHAKE;
        loop {
            let left = deadline.checked_duration_since(Instant::now())?;
            let line = self.lines.as_ref()?.recv_timeout(left).ok()?;
            let mut words = line.split_whitespace().filter(|&word| word != "name");
            match (words.next(), words.next()) {
                (Some("option"), Some(name)) => self.options.push((name.to_owned(), None)),
                (Some(word), _) if word.strip_suffix("ok") == Some(hello) => break,
                _ => {}
            }
        }
        match self.dialect.protocol {
            // Fairy-Stockfish plays chess until told otherwise, and counts its ranks from 1.
            // Another canju has the option too, but counts from 0 until `Ranks` is set.
            Protocol::Uci if self.offers("UCI_Variant") && !self.offers("Ranks") => {
                self.send("setoption name UCI_Variant value xiangqi");
                self.dialect.ranks = Ranks::FromOne;
            }
            Protocol::Uci => {}
            Protocol::Ucci if self.offers("usemillisec") => self.send("setoption usemillisec true"),
            Protocol::Ucci => self.dialect.tick = 1000,
        }
        Some(())
    }

    /// Passes on an option under whichever of its names the engine knows, if it has changed.
    pub fn set(&mut self, names: &[&str], value: u32) {
        let known = |name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let Some((name, given)) = self.options.iter_mut().find(|(name, _)| known(name)) else {
            return;
        };
        if given.replace(value) != Some(value) {
            let command = match self.dialect.protocol {
                Protocol::Uci => format!("setoption name {name} value {value}"),
                Protocol::Ucci => format!("setoption {name} {value}"),
            };
            self.send(&command);
        }
    }

    pub fn new_game(&mut self) {
        let is_uci = self.dialect.protocol == Protocol::Uci;
        self.send(if is_uci { "ucinewgame" } else { "setoption newgame" });
    }

    /// Starts a search. The GUI gets exactly one final move for it, even if the engine dies.
    pub fn go(&mut self, game: &Game, request: &Request, gui: Dialect) {
        let Some(lines) = self.lines.take() else { return };
        // Whatever it has said since its last search is not about this position.
        lines.try_iter().take(1024).for_each(drop);
        for command in request.commands(game, &self.dialect) {
            self.send(&command);
        }
        let engine = self.dialect;
        let relay = thread::spawn(move || {
            while let Ok(line) = lines.recv() {
                let word = line.split_whitespace().next().unwrap_or_default();
                if matches!(word, "info" | "bestmove" | "nobestmove") {
                    say(gui.translate(&engine, &line));
                }
                if matches!(word, "bestmove" | "nobestmove") {
                    return Some(lines);
                }
            }
            say(gui.message("no answer: the fallback engine ended during its search"));
            say(gui.best_move(None));
            None
        });
        self.search =
            Some(Search { relay, endless: request.is_endless(), pondering: request.ponder });
    }

    /// Passes on `stop` or `ponderhit` if a search is running, and says whether one is.
    pub fn interrupt(&mut self, command: &str) -> bool {
        let Some(search) = self.search.as_mut().filter(|search| !search.relay.is_finished()) else {
            return false;
        };
        search.pondering = false;
        self.send(command);
        true
    }

    /// Sees the running search out, stopping it if it has no limit or `now` is set. Returns
    /// whether the engine can take another.
    pub fn settle(&mut self, now: bool) -> bool {
        if let Some(search) = self.search.take() {
            if (now || search.endless || search.pondering) && !search.relay.is_finished() {
                self.send("stop");
                if !wait_for(|| search.relay.is_finished()) {
                    let _ = self.child.kill();
                    wait_for(|| search.relay.is_finished());
                    return false;
                }
            }
            self.lines = search.relay.join().ok().flatten();
        }
        let is_open = |lines: &Receiver<String>| {
            lines.recv_timeout(Duration::ZERO) != Err(RecvTimeoutError::Disconnected)
        };
        self.lines.as_ref().is_some_and(is_open)
    }
}

impl Drop for Fallback {
    fn drop(&mut self) {
        self.settle(true);
        self.send("quit");
        drop(self.child.stdin.take());
        if !wait_for(|| !matches!(self.child.try_wait(), Ok(None))) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
