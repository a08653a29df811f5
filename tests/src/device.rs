//! The firmware, as its logic on the host and as the real image under QEMU.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use canju::{Material, Metric, Outcome, Position, Tablebase};
use canju_core::file::Page;
use canju_core::xiangqi::follow::{Game, Terms};
use canju_firmware::{Fat, Fault, Medium, Memory};
use tempfile::TempDir;

use crate::plain::random_position;
use crate::tables;

/// The materials of [`large_pack`].
pub const LARGE: [&str; 2] = ["KRCKR", "KRKAABB"];

/// The bytes that `canju pack` writes for these arguments.
pub fn pack(dir: &Path, arguments: &[&str]) -> Vec<u8> {
    let output =
        tables::command(dir).args(["pack", "--out", "-"]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Seeded positions, in both colour orders: two in three from the named materials, and the rest
/// from those under them. The material changes from one to the next.
pub fn positions(names: &[&str], count: usize, seed: u64) -> Vec<Position> {
    let named: Vec<Material> = names.iter().map(|name| name.parse().unwrap()).collect();
    let mut under = BTreeSet::new();
    let mut pending = named.clone();
    while let Some(material) = pending.pop() {
        pending.extend(material.successors().filter(|&smaller| under.insert(smaller)));
    }
    let under = Vec::from_iter(under);
    let mut rng = fastrand::Rng::with_seed(seed);
    let position = |number: usize| {
        let list = if number % 3 == 2 && !under.is_empty() { &under } else { &named };
        let position = random_position(list[rng.u32(..list.len() as u32) as usize], &mut rng);
        if rng.bool() { position.swapped() } else { position }
    };
    (0..count).map(position).collect()
}

/// The line that answers a position, from the host's full ranking of its moves. A draw's move is
/// the one that a device's own choice makes from the host's files.
pub fn expected(tables: &Tablebase, position: &Position, metric: Metric) -> String {
    let answer = tables.probe(position, metric).unwrap();
    let plies = answer.outcome().plies().map_or("-".into(), |plies| plies.to_string());
    let best = if answer.outcome() == Outcome::Draw {
        let terms = Terms { metric: Some(metric), rules: tables.rules(), limit: None };
        let best = Game::new(*position).best(&mut tables.tables(), terms).unwrap().mv;
        let mut draws = answer.moves().iter().filter(|it| it.outcome == Outcome::Draw);
        assert!(best == answer.best() || draws.any(|it| Some(it.mv) == best), "{position}");
        best
    } else {
        answer.best()
    };
    let best = best.map_or("-".into(), |mv| mv.to_string());
    format!("{} {plies} {best}", answer.outcome().wdl())
}

/// The reads, instructions and stack of a reply to `cost`; 0 for what is not measured.
pub fn cost(reply: &str) -> [u64; 3] {
    let words: Vec<_> = reply.split(' ').collect();
    let ["cost", "reads", reads, "instructions", instructions, "stack", stack] = words[..] else {
        panic!("{reply:?} is not a cost");
    };
    [reads, instructions, stack].map(|word| if word == "-" { 0 } else { word.parse().unwrap() })
}

/// A slot, with the image of a card or without.
pub struct Disk<'a> {
    /// What is in the slot.
    pub card: Option<&'a [u8]>,
    /// The sectors read so far.
    pub reads: u32,
}

impl Medium for Disk<'_> {
    fn open(&mut self) -> Result<(), Fault> {
        self.card.map(drop).ok_or(Fault::NoCard)
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        self.reads += 1;
        let found = self.card.and_then(|card| card.as_chunks().0.get(sector as usize));
        *into = *found.ok_or(Fault::Unreadable(sector))?;
        Ok(())
    }

    fn reads(&self) -> u32 {
        self.reads
    }
}

/// A serial port whose input comes from a function.
struct Port<F> {
    input: F,
    output: Vec<u8>,
}

impl<F> embedded_io::ErrorType for Port<F> {
    type Error = embedded_io::ErrorKind;
}

impl<F: FnMut() -> Option<Result<u8, embedded_io::ErrorKind>>> embedded_io::Read for Port<F> {
    fn read(&mut self, into: &mut [u8]) -> Result<usize, Self::Error> {
        let Some(byte) = (self.input)() else { return Ok(0) };
        into[0] = byte?;
        Ok(1)
    }
}

impl<F> embedded_io::Write for Port<F> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Self::Error> {
        self.output.extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

fn replies(output: Vec<u8>) -> Vec<String> {
    let output = String::from_utf8(output).unwrap();
    let replies = output.strip_prefix("ready\n").expect("the first line is `ready`");
    replies.split_terminator('\n').map(str::to_owned).collect()
}

/// Runs the firmware's logic on the host, with a port that can fail. Gives the lines after `ready`.
pub fn serve(
    medium: &mut dyn Medium,
    mut input: impl Iterator<Item = Result<u8, embedded_io::ErrorKind>>,
) -> Vec<String> {
    let mut port = Port { input: || input.next(), output: Vec::new() };
    canju_firmware::serve(&mut port, medium, &mut Box::new(Memory::new()), &mut ()).unwrap();
    replies(port.output)
}

/// What a script in `firmware` prints when it is run.
pub fn script(name: &str, arguments: &[&str]) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../firmware").join(name);
    let output = Command::new(path).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

/// The median, the 99th percentile and the most.
pub fn spread(values: impl Iterator<Item = u64>) -> [u64; 3] {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    [50, 99, 100].map(|percent| values[(values.len() * percent).div_ceil(100) - 1])
}

/// A pack of KRCKR, KRKAABB and a small bearoff table: what the budgets are measured on.
pub fn large_pack() -> (Tablebase, Vec<u8>) {
    use canju::bearoff::{Generator, Holds, Shape};
    let dir = TempDir::new().unwrap();
    let race = dir.path().join("race.bearoff");
    Generator::new(Shape::one_sided(3, Holds::Both).unwrap()).write(&race).unwrap();
    let tables = tables::large(&LARGE, Metric::Dtm);
    let pack = pack(&tables, &[LARGE[0], LARGE[1], race.to_str().unwrap()]);
    (Tablebase::open(tables).unwrap(), pack)
}

/// `firmware/emulate` with these arguments, under a time limit. `$CANJU_FIRMWARE` names a build to
/// boot in place of the usual one.
pub fn emulator(arguments: &[&OsStr]) -> Command {
    let mut command = Command::new("timeout");
    command.arg("900").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../firmware/emulate"));
    if let Some(elf) = std::env::var_os("CANJU_FIRMWARE") {
        command.arg("--elf").arg(elf);
    }
    command.args(arguments);
    command
}

/// Runs the real image, with `file` named after `option` or else as the pack. Gives the lines
/// after `ready`.
pub fn emulate(option: Option<&str>, file: Option<&[u8]>, input: &[u8]) -> Vec<String> {
    let dir = TempDir::with_prefix("canju, test ").unwrap();
    let [path, input_path] = ["a file, odd", "input"].map(|name| dir.path().join(name));
    fs::write(&input_path, input).unwrap();
    let mut arguments = Vec::from_iter(option.map(OsStr::new));
    if let Some(file) = file {
        fs::write(&path, file).unwrap();
        arguments.push(path.as_os_str());
    }
    let mut command = emulator(&arguments);
    let output = command.current_dir(&dir).stdin(File::open(input_path).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    replies(output.stdout)
}

/// Something that answers the protocol.
#[derive(Clone, Copy, Debug)]
pub enum Device {
    /// The board-free logic.
    Host,
    /// The Cortex-M image.
    Qemu,
}

impl Device {
    /// Starts with this card in the slot, sends `input`, and gives the lines after `ready`.
    pub fn talk(self, card: Option<&[u8]>, input: impl AsRef<[u8]>) -> Vec<String> {
        let input = input.as_ref();
        match self {
            Self::Host => {
                serve(&mut Fat::new(Disk { card, reads: 0 }), input.iter().copied().map(Ok))
            }
            Self::Qemu => {
                emulate(Some(if card.is_some() { "--card" } else { "--no-card" }), card, input)
            }
        }
    }
}
