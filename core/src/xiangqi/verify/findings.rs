//! How tasks report what they find wrong.

use super::levels::loss_plies;
use super::{Flaw, shelves};
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Desk, Host, Stop, Tally, view};
use crate::xiangqi::{Move, Square};

/// A flaw and its place. A wrong value upsets those of longer distance, so findings are ordered
/// by distance: the least is the likeliest cause of the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// The lesser of the stored level and the right one.
    pub level: u16,
    /// Whether it is the winner's position. Within a level the loser's come first.
    pub winner_to_move: bool,
    pub slot: Slot,
    pub flaw: Flaw,
}

impl Finding {
    /// For a result with no distance. The pass that finds it knows the side to move.
    pub fn of_result(slot: Slot, flaw: Flaw) -> Self {
        Self { level: 0, winner_to_move: false, slot, flaw }
    }

    /// For a position that is stored as trapped on some level, and is in no trap.
    pub fn not_trapped(level: u16, slot: Slot) -> Self {
        Self { level, winner_to_move: false, slot, flaw: Flaw::NotTrapped(loss_plies(level)) }
    }
}

/// The least finding so far.
#[derive(Clone, Copy, Default)]
pub struct Findings(pub Option<Finding>);

impl Findings {
    #[cold]
    pub fn add(&mut self, finding: Finding) {
        self.0 = Some(self.0.map_or(finding, |least| least.min(finding)));
    }

    /// Ends a task: leaves its finding on a shelf under `task`, and says so in its tally.
    pub fn report(self, desk: &dyn Desk, task: usize, count: u64) -> Result<Tally, Stop> {
        let Some(Finding { level, winner_to_move, slot, flaw }) = self.0 else {
            return Ok(Tally::of(count));
        };
        let [kind, first, second] = flaw.to_numbers().map(u64::from);
        desk.write(
            shelves::FINDINGS.key(task),
            bytemuck::bytes_of(&[slot.0, kind, first, second]),
        )?;
        let order = u64::from(level) << 33 | u64::from(winner_to_move) << 32 | task as u64;
        Ok(Tally { count, least: Some(order) })
    }

    /// Adds the least finding that the tasks of a pass [reported](Self::report).
    pub fn collect(&mut self, host: &mut dyn Host, tally: Tally) -> Result<(), Stop> {
        let Some(order) = tally.least else { return Ok(()) };
        host.alone("verify: finding", 0, &mut |desk, _| {
            desk.open(0, shelves::FINDINGS.key(order as u32 as usize))?;
            let &[slot, kind, first, second] = view::<u64>(desk.bytes(0))? else {
                return Err(Stop::Memory);
            };
            let flaw = Flaw::from_numbers([kind, first, second].map(|number| number as u32));
            self.add(Finding {
                level: (order >> 33) as u16,
                winner_to_move: order >> 32 & 1 == 1,
                slot: Slot(slot),
                flaw: flaw.ok_or(Stop::Memory)?,
            });
            Ok(())
        })
    }
}

impl Flaw {
    /// Every kind of flaw, with these numbers if it has any.
    fn every_kind(first: u32, second: u32) -> [Self; 15] {
        [
            Self::CopiesDiffer,
            Self::FilesDiffer,
            Self::FalseWin,
            Self::MissedWin,
            Self::FalseLoss,
            Self::MissedLoss,
            Self::Distance(first, second),
            Self::WinDistance(first, second),
            Self::NotTrapped(first),
            Self::TrapAmongDraws,
            Self::TrapClosesEarlier(first, second),
            Self::LawfulCycle,
            Self::WinnersFoul,
            Self::Unforced,
            Self::BadGuide(Move { from: Square(first as u8), to: Square(second as u8) }),
        ]
    }

    fn to_numbers(self) -> [u32; 3] {
        let (first, second) = match self {
            Self::Distance(first, second)
            | Self::WinDistance(first, second)
            | Self::TrapClosesEarlier(first, second) => (first, second),
            Self::NotTrapped(plies) => (plies, 0),
            Self::BadGuide(mv) => (mv.from.0.into(), mv.to.0.into()),
            _ => (0, 0),
        };
        let kind = Self::every_kind(first, second).iter().position(|&flaw| flaw == self);
        [kind.map_or(u32::MAX, |kind| kind as u32), first, second]
    }

    fn from_numbers([kind, first, second]: [u32; 3]) -> Option<Self> {
        Self::every_kind(first, second).get(kind as usize).copied()
    }
}
