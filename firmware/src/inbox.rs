//! What a serial port receives while a request is being answered.

use crate::line::{Received, ends_line};

/// Stands for [`Received::Damage`] in the queue. It is in no good line.
const DAMAGE: u8 = 0xff;

/// A queue of `N` bytes, to be filled from an interrupt.
///
/// When it overflows it loses whole lines or their ends, but counts them. So each line still gets its
/// one reply, in its turn, and no good line is joined to a broken one.
pub struct Inbox<const N: usize> {
    bytes: heapless::Deque<u8, N>,
    /// The lines after `bytes` that have been lost.
    lost_lines: u32,
    /// Whether the line that is coming in has more than blanks.
    has_text: bool,
    /// Whether that line has lost a byte.
    is_losing: bool,
}

impl<const N: usize> Inbox<N> {
    /// An inbox that holds nothing yet.
    pub const EMPTY: Self =
        Self { bytes: heapless::Deque::new(), lost_lines: 0, has_text: false, is_losing: false };

    /// Adds what has come from the port.
    pub fn push(&mut self, received: Received) {
        let byte = match received {
            Received::Byte(byte) => byte.min(DAMAGE - 1),
            Received::Damage => DAMAGE,
        };
        let is_kept = !self.is_losing && self.lost_lines == 0 && self.bytes.push_back(byte).is_ok();
        if ends_line(byte) {
            self.lost_lines = self.lost_lines.saturating_add((!is_kept && self.has_text).into());
            self.has_text = false;
            self.is_losing = false;
        } else {
            self.has_text |= !matches!(byte, b' ' | b'\t');
            self.is_losing = !is_kept;
        }
    }

    /// Takes what came first.
    pub fn pop(&mut self) -> Option<Received> {
        match self.bytes.pop_front() {
            Some(DAMAGE) => Some(Received::Damage),
            Some(byte) => Some(Received::Byte(byte)),
            None => {
                self.lost_lines = self.lost_lines.checked_sub(1)?;
                // The queue is empty, so it has room.
                let _ = self.bytes.push_back(b'\n');
                Some(Received::Damage)
            }
        }
    }
}
