//! A run's counts of the positions at each distance.

use super::iteration::Iteration;
use super::memory::SUMMARY;
use super::passes::wins::Wins;
use crate::xiangqi::work::{Host, Room, Stop, view};

/// Has `change` edit the summary as it is after an iteration, and say how much of it to keep. It is
/// the longest win's slot plus 1, or 0, and then the number of positions at each distance.
fn edit(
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
pub fn add(
    host: &mut dyn Host,
    iteration: Iteration,
    losses: u64,
    wins: &Wins,
) -> Result<(), Stop> {
    edit(host, iteration, |summary| {
        let length = summary.len();
        summary[length - 2..].copy_from_slice(&[losses, wins.positions]);
        summary[0] = wins.first.map_or(summary[0], |slot| slot.0 + 1);
        length
    })
}

/// Drops the zeros at the end of the summary, and says whether any count is left.
pub fn finish(host: &mut dyn Host, last: Iteration) -> Result<bool, Stop> {
    let mut counts = 0;
    edit(host, last, |summary| {
        counts = summary[1..].iter().rposition(|&count| count > 0).map_or(0, |plies| plies + 1);
        1 + counts
    })?;
    Ok(counts > 0)
}
