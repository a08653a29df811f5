//! Ninety switches, read a rank at a time.

use canju_core::xiangqi::Square;
use embedded_hal::digital::{InputPin, OutputPin};

const FILES: usize = 9;
const RANKS: usize = 10;

/// A square whose switch has settled in its other state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The square.
    pub square: Square,
    /// Whether it now has a piece.
    pub is_filled: bool,
}

/// One bit for each file of a rank, set where there is a piece.
#[derive(Clone, Copy, Default)]
struct Rank {
    settled: u16,
    /// The two readings before this one.
    earlier: [u16; 2],
}

/// A matrix of switches with a diode each. A decoder pulls low the rank whose number is on four
/// pins, and a piece then pulls its file's pin low.
pub struct Matrix<Out, In> {
    address: [Out; 4],
    files: [In; FILES],
    /// The rank that is selected.
    rank: usize,
    ranks: [Rank; RANKS],
    changes: heapless::Deque<Change, 32>,
}

impl<Out: OutputPin, In: InputPin<Error = Out::Error>> Matrix<Out, In> {
    /// `address` has the lowest bit first and must start low. `files` has file a first, pulled up.
    pub fn new(address: [Out; 4], files: [In; FILES]) -> Self {
        Self { address, files, rank: 0, ranks: Default::default(), changes: heapless::Deque::new() }
    }

    /// Reads one rank, and selects the next so that its wires can settle. Call it every millisecond:
    /// a switch then counts after three like readings, 10 ms apart.
    pub fn scan(&mut self) -> Result<(), Out::Error> {
        let mut now = 0;
        for (file, pin) in self.files.iter_mut().enumerate() {
            now |= u16::from(pin.is_low()?) << file;
        }
        let rank = &mut self.ranks[self.rank];
        let readings = [now, rank.earlier[0], rank.earlier[1]];
        let changed = readings.iter().fold(!0, |all, reading| all & (reading ^ rank.settled));
        rank.earlier = [now, rank.earlier[0]];
        for file in (0..FILES as u8).filter(|file| changed >> file & 1 == 1) {
            let is_filled = now >> file & 1 == 1;
            let change =
                Square::new(file, self.rank as u8).map(|square| Change { square, is_filled });
            // With the queue full, the change is found again by a later scan.
            if change.is_some_and(|change| self.changes.push_back(change).is_ok()) {
                rank.settled ^= 1 << file;
            }
        }
        self.rank = if self.rank + 1 == RANKS { 0 } else { self.rank + 1 };
        for (bit, pin) in self.address.iter_mut().enumerate() {
            pin.set_state((self.rank >> bit & 1 == 1).into())?;
        }
        Ok(())
    }

    /// Takes the oldest change. At first each piece on the board is one.
    pub fn next_change(&mut self) -> Option<Change> {
        self.changes.pop_front()
    }
}
