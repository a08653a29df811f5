//! What the driver remembers from one step to the next.

use bytemuck::{Pod, Zeroable};

use super::iteration::Iteration;
use super::memory::{PROGRESS, SUMMARY};
use super::passes::wins::Wins;
use crate::xiangqi::work::{Host, Room, Stop, view};

/// How far the table is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Progress {
    /// Red's run is the first.
    pub finished_runs: u16,
    /// The latest iteration of the run that is under way.
    pub iteration: Iteration,
    /// The last iteration that any of its captures waits for.
    pub last_capture: Iteration,
}

impl Progress {
    pub fn read(host: &mut dyn Host) -> Result<Self, Stop> {
        let mut progress = Self::default();
        host.alone("progress", 0, &mut |desk, _| {
            desk.open(0, PROGRESS.key(0))?;
            progress = view(desk.bytes(0))?.first().copied().unwrap_or_default();
            Ok(())
        })?;
        Ok(progress)
    }

    pub fn write(&self, host: &mut dyn Host) -> Result<(), Stop> {
        host.alone("progress", 0, &mut |desk, _| {
            desk.write(PROGRESS.key(0), bytemuck::bytes_of(self))
        })
    }
}

/// Has `change` edit the summary as it is after an iteration, and say how much of it to keep. It is
/// the longest win's slot plus 1, or 0, and then the number of positions at each distance.
fn edit_summary(
    host: &mut dyn Host,
    iteration: Iteration,
    mut change: impl FnMut(&mut [u64]) -> usize,
) -> Result<(), Stop> {
    let length = 1 + 2 * iteration.part();
    host.alone("progress", Room::size::<u64>(length), &mut |desk, room| {
        let summary = Room::new(room).take::<u64>(length)?;
        desk.open(0, SUMMARY.key(0))?;
        let earlier = view(desk.bytes(0))?.iter().copied().chain(core::iter::repeat(0));
        summary.iter_mut().zip(earlier).for_each(|(number, earlier)| *number = earlier);
        let kept = change(summary);
        desk.write(SUMMARY.key(0), bytemuck::cast_slice(&summary[..kept]))
    })
}

/// Adds an iteration's counts to the run's summary.
pub fn add_to_summary(
    host: &mut dyn Host,
    iteration: Iteration,
    losses: u64,
    wins: &Wins,
) -> Result<(), Stop> {
    edit_summary(host, iteration, |summary| {
        let length = summary.len();
        summary[length - 2..].copy_from_slice(&[losses, wins.positions]);
        summary[0] = wins.first.map_or(summary[0], |slot| slot.0 + 1);
        length
    })
}

/// Drops the zeros at the end of the summary, and says whether any count is left.
pub fn finish_summary(host: &mut dyn Host, last: Iteration) -> Result<bool, Stop> {
    let mut counts = 0;
    edit_summary(host, last, |summary| {
        counts = summary[1..].iter().rposition(|&count| count > 0).map_or(0, |plies| plies + 1);
        1 + counts
    })?;
    Ok(counts > 0)
}
