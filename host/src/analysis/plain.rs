//! Streaming the plain form: one thread fills a buffer while the caller takes the one before.

use std::sync::mpsc;
use std::thread;

use canju_core::xiangqi::Squares;
use canju_core::xiangqi::plain::Plain;

use crate::{Color, Counts, Error, Material, Tablebase};

/// Two buffers of this size stay in a core's cache.
const USUAL_BUFFER: u64 = 512 << 10;

/// A buffer smaller than a block makes the rows be read again, so it may grow to this size, or to
/// a quarter of the unpacked rows if that is more.
const LARGE_BUFFER: u64 = 64 << 20;

fn buffer_length(plain: &Plain, rows: &[[Squares; 2]]) -> u64 {
    let most = LARGE_BUFFER.max(size_of_val(rows) as u64 / 4);
    let unit = if plain.block() <= most { plain.block() } else { plain.stripe() };
    (plain.block().clamp(USUAL_BUFFER, most) / unit).max(1) * unit
}

fn stream<E>(
    plain: &Plain,
    rows: &[[Squares; 2]],
    sink: &mut impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<Counts, E> {
    let length = buffer_length(plain, rows);
    thread::scope(|scope| {
        let (give_full, full) = mpsc::channel::<(Vec<u8>, Counts)>();
        let (give_spare, spare) = mpsc::channel();
        scope.spawn(move || {
            let buffers = [Vec::new(), Vec::new()].into_iter().chain(spare);
            for (offset, mut buffer) in (0..plain.bytes()).step_by(length as usize).zip(buffers) {
                buffer.resize(length.min(plain.bytes() - offset) as usize, 0);
                let counts = plain.fill(rows, offset, &mut buffer);
                if give_full.send((buffer, counts)).is_err() {
                    break;
                }
            }
        });
        let mut total = Counts::default();
        for (buffer, counts) in full {
            sink(&buffer)?;
            total += counts;
            // The other thread has left if this was among the last buffers.
            let _ = give_spare.send(buffer);
        }
        Ok(total)
    })
}

impl Tablebase {
    /// Hands a material's plain form to `sink`, piece by piece, and returns the counts with Red
    /// and with Black to move. The colours are as given, whichever way the table is stored.
    ///
    /// The plain form has one byte for every combination of the pieces' squares: 0 for no
    /// position, then 1, 2 and 3 for a loss, a draw and a win. It depends on no index.
    pub fn export<E: From<Error>>(
        &self,
        material: Material,
        mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<[Counts; 2], E> {
        let (mut counts, mut rows) = ([Counts::default(); 2], Vec::new());
        for turn in Color::ALL {
            let plain = Plain::new(material, turn).map_err(Error::from)?;
            // A symmetric material's two halves come from the same rows.
            if turn == Color::Red || !material.is_symmetric() {
                drop(rows);
                rows = self.results(material.canonical())?.unpack(plain.stored_turn())?;
            }
            counts[turn as usize] = stream(&plain, &rows, &mut sink)?;
        }
        Ok(counts)
    }
}
