//! Streaming the plain form: one thread fills a buffer while the caller takes the one before.

use std::sync::mpsc;
use std::thread;

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::plain::Plain;
use canju_core::xiangqi::work::{Blocks, Host, Stop};

use super::rows::{self, Reader};
use crate::xiangqi::work::Workshop;
use crate::{Color, Counts, Error, Material, Tablebase};

/// Two buffers of this size stay in a core's cache.
const USUAL_BUFFER: u64 = 512 << 10;

/// A buffer smaller than a block makes the rows be read again, so it may grow to this size.
const LARGE_BUFFER: u64 = 16 << 20;

fn buffer_length(plain: &Plain) -> u64 {
    let unit = if plain.block() <= LARGE_BUFFER { plain.block() } else { plain.stripe() };
    let length = (plain.block().clamp(USUAL_BUFFER, LARGE_BUFFER) / unit).max(1) * unit;
    length.min(plain.bytes())
}

/// Fills a buffer with the bytes from `offset` on, and counts them.
fn fill(
    plain: &Plain,
    reader: &mut Reader<'_>,
    offset: u64,
    buffer: &mut Vec<u8>,
) -> Result<Counts, Stop> {
    buffer.resize(buffer_length(plain).min(plain.bytes() - offset) as usize, 0);
    let mut failure = None;
    let mut row = |number| match failure {
        None => reader.row(number).inspect_err(|&stop| failure = Some(stop)).unwrap_or_default(),
        Some(_) => Default::default(),
    };
    let counts = plain.fill(&mut row, offset, buffer);
    failure.map_or(Ok(counts), Err)
}

/// Streams half of the form, from the rows that have been decoded on a workshop.
fn stream<E: From<Error>>(
    plain: &Plain,
    blocks: Blocks<'_>,
    workshop: &mut Workshop<'_>,
    sink: &mut impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<Counts, E> {
    thread::scope(|scope| {
        let (give_full, full) = mpsc::channel::<Result<(Vec<u8>, Counts), Error>>();
        let (give_spare, spare) = mpsc::channel();
        scope.spawn(move || {
            let filled = workshop.alone("plain form", 0, &mut |desk, _| {
                let mut reader = Reader::new(blocks, desk);
                let offsets = (0..plain.bytes()).step_by(buffer_length(plain) as usize);
                let buffers = [Vec::new(), Vec::new()].into_iter().chain(&spare);
                for (offset, mut buffer) in offsets.zip(buffers) {
                    let counts = fill(plain, &mut reader, offset, &mut buffer)?;
                    if give_full.send(Ok((buffer, counts))).is_err() {
                        break;
                    }
                }
                Ok(())
            });
            // The caller has left if its sink failed.
            let _ = filled.map_err(|stop| give_full.send(Err(workshop.error(stop))).is_ok());
        });
        let mut total = Counts::default();
        for filled in full {
            let (buffer, counts) = filled?;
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
    ///
    /// It keeps within the [`memory`](Self::memory) that was set.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// let mut plain = Vec::new();
    /// tables.export("KNK".parse()?, |bytes| {
    ///     plain.extend_from_slice(bytes);
    ///     Ok::<_, canju::Error>(())
    /// })?;
    /// // Two sides to move, a king, a horse and a king.
    /// assert_eq!(plain.len(), 2 * 9 * 90 * 9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export<E: From<Error>>(
        &self,
        material: Material,
        mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<[Counts; 2], E> {
        let [red, black] = Color::ALL.map(|turn| Plain::new(material, turn).map_err(Error::from));
        let halves = [red?, black?];
        let layout = Layout::new(material.canonical()).map_err(Error::from)?;
        self.results(layout.material())?;
        let blocks = Blocks::new(&layout);
        let buffers = 2 * buffer_length(&halves[0]);
        let mut workshop =
            Workshop::admit(self, self.budget(), layout.material(), rows::needs(blocks), buffers)?;

        let mut counts = [Counts::default(); 2];
        for (turn, plain) in Color::ALL.into_iter().zip(&halves) {
            // A symmetric material's two halves come from the same rows.
            if turn == Color::Red || !material.is_symmetric() {
                let decoded = rows::decode(&mut workshop, blocks, plain.stored_turn());
                decoded.map_err(|stop| workshop.error(stop))?;
            }
            counts[turn as usize] = stream(plain, blocks, &mut workshop, &mut sink)?;
        }
        Ok(counts)
    }
}
