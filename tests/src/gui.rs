//! Speaking to an engine as a GUI does.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use canju::Move;

use crate::tables::command;

/// A running engine. It ends when this is dropped.
pub struct Gui {
    engine: Child,
    lines: Receiver<String>,
    /// What it said in the handshake.
    pub options: Vec<String>,
}

impl Gui {
    /// Starts an engine and shakes hands.
    pub fn start(command: &mut Command, protocol: &str) -> Self {
        let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (give, lines)) = (BufReader::new(engine.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| give.send(line.ok()?).ok()));
        let mut gui = Self { engine, lines, options: Vec::new() };
        gui.options = gui.ask(protocol, &format!("{protocol}ok"));
        gui
    }

    /// Starts `canju engine` on these tables.
    pub fn new(dir: &Path, protocol: &str) -> Self {
        Self::start(command(dir).arg("engine"), protocol)
    }

    /// Sends lines, and waits for nothing.
    pub fn send(&mut self, commands: &str) {
        write!(self.engine.stdin.as_ref().unwrap(), "{commands}\r\n").unwrap();
    }

    /// The lines up to the first whose first word ends in `last`.
    pub fn ask(&mut self, commands: &str, last: &str) -> Vec<String> {
        self.send(commands);
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.split(' ').next().unwrap().ends_with(last)) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            lines.push(line.unwrap_or_else(|_| panic!("no {last} after {commands}: {lines:?}")));
        }
        lines
    }

    /// The lines up to the final move.
    pub fn search(&mut self, commands: &str) -> Vec<String> {
        self.ask(commands, "bestmove")
    }

    /// The final move.
    pub fn best(&mut self, commands: &str) -> Move {
        let lines = self.search(commands);
        let word = lines.last().unwrap().split(' ').nth(1);
        word.and_then(Move::from_iccs).unwrap_or_else(|| panic!("{commands}: {lines:?}"))
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        drop(self.engine.stdin.take());
        let _ = self.engine.wait();
    }
}
