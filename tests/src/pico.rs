//! A conversation with the Pico's image under `firmware/emulate`, with the emulator's controls.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::NamedTempFile;

/// A Pico that is running. It starts with an empty slot.
pub struct Pico {
    emulator: Child,
    lines: Lines<BufReader<ChildStdout>>,
    files: Vec<NamedTempFile>,
}

/// What the emulator has measured.
#[derive(Clone, Copy, Debug)]
pub struct Measures {
    /// From the end of the last request to the start of its reply.
    pub microseconds: u64,
    /// The image's bytes.
    pub flash: u64,
    /// The bytes of RAM beside the stack.
    pub fixed: u64,
    /// The deepest stack so far, with the deepest interrupt on top.
    pub stack: u64,
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::with_prefix("canju, test ").unwrap();
    file.write_all(bytes).unwrap();
    file
}

impl Pico {
    /// Boots a board, with a pack in flash if one is given, and waits for `ready`.
    pub fn start(board: &str, flash: Option<&[u8]>, options: &[&str]) -> Self {
        let mut command = Command::new("timeout");
        command.arg("900").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../firmware/emulate"));
        command.args(["--board", board, "--controls", "--no-card"]).args(options);
        let files = Vec::from_iter(flash.map(file_of));
        for file in &files {
            command.arg("--flash").arg(file.path());
        }
        let mut emulator = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(emulator.stdout.take().unwrap()).lines();
        let mut pico = Self { emulator, lines, files };
        assert_eq!(pico.line(), "ready");
        pico
    }

    fn line(&mut self) -> String {
        self.lines.next().expect("the emulator has stopped").unwrap()
    }

    /// Sends a request, and gives its reply.
    pub fn ask(&mut self, request: &str) -> String {
        writeln!(self.emulator.stdin.as_mut().unwrap(), "{request}").unwrap();
        self.line()
    }

    /// Works a control, such as `lift b2`. Gives what the firmware said meanwhile, and the control's own words.
    fn control_fully(&mut self, control: &str) -> (Vec<String>, Vec<String>) {
        let mut said = vec![self.ask(&format!("!{control}"))];
        while !said[said.len() - 1].starts_with('!') {
            said.push(self.line());
        }
        let words = said.pop().unwrap().split(' ').skip(1).map(str::to_owned).collect();
        (said, words)
    }

    /// Works a control, and gives what the firmware said meanwhile.
    pub fn control(&mut self, control: &str) -> Vec<String> {
        self.control_fully(control).0
    }

    /// Puts a card with this image in the slot.
    pub fn insert(&mut self, card: &[u8]) {
        let file = file_of(card);
        self.control(&format!("insert {}", file.path().display()));
        self.files.push(file);
    }

    /// Each light that is on, as `a0:00ff00`, in alphabetical order.
    pub fn lights(&mut self) -> Vec<String> {
        self.control_fully("lights").1
    }

    /// What has been measured so far.
    pub fn measures(&mut self) -> Measures {
        let words = self.control_fully("measure").1;
        let [microseconds, flash, fixed, stack] = [1, 3, 5, 7].map(|at| words[at].parse().unwrap());
        Measures { microseconds, flash, fixed, stack }
    }
}

impl Drop for Pico {
    fn drop(&mut self) {
        drop(self.emulator.stdin.take());
        let ended_well = self.emulator.wait().unwrap().success();
        assert!(ended_well || std::thread::panicking());
    }
}
