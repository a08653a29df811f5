//! The stored guides: each must be one of its position's quickest wins.

use super::captures::{Captures, SmallerTables};
use super::findings::{Finding, Findings};
use super::grids::Values;
use super::levels::{NEVER, loss_level};
use super::sheets::Slots;
use super::{Flaw, shelves};
use crate::file::Damage;
use crate::xiangqi::codec::GuideRecord;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Blocks, Desk, Host, Stop, TableFile, Tally, view};
use crate::xiangqi::{Move, Square};

/// A guide's move for its position as it is stored, and for the mirror image.
fn moves_of(guide: &GuideRecord) -> Option<[Move; 2]> {
    let [from, to, mirrored_from, mirrored_to] =
        guide.squares.map(|square| Square::from_index(square.into()));
    Some([Move { from: from?, to: to? }, Move { from: mirrored_from?, to: mirrored_to? }])
}

/// The moves of a position's guide, if it has one.
pub fn find(
    desk: &mut dyn Desk,
    desk_slot: usize,
    blocks: Blocks<'_>,
    slot: Slot,
) -> Result<Option<[Move; 2]>, Stop> {
    desk.open(desk_slot, shelves::GUIDES.key(blocks.find(slot.row()).0))?;
    let guides: &[GuideRecord] = view(desk.bytes(desk_slot))?;
    let place = guides.binary_search_by_key(&slot.0, |guide| guide.slot);
    Ok(place.ok().and_then(|place| moves_of(&guides[place])))
}

/// The pass that checks one winner's guides.
pub struct Guides<'a> {
    pub blocks: Blocks<'a>,
    /// The file that they are from.
    pub file: TableFile,
    pub losses: Values,
    pub wins: Values,
    pub gains: &'a SmallerTables,
}

impl Guides<'_> {
    /// Returns whether no position has two. If one has, the proof and a probe could pick differently.
    pub fn check(&self, host: &mut dyn Host, findings: &mut Findings) -> Result<bool, Stop> {
        let tally = host.pass("verify: guides", self.blocks.count(), 0, &|place, desk, _| {
            self.check_block(desk, self.blocks.in_order(self.gains.by, place))
        })?;
        findings.collect(host, tally)?;
        Ok(tally.count == 0)
    }

    fn check_block(&self, desk: &mut dyn Desk, block: usize) -> Result<Tally, Stop> {
        let layout = self.blocks.layout();
        let mut slots = Slots::default();
        let list = slots.take(1);
        desk.open(list, shelves::GUIDES.key(block))?;
        let guides: &[GuideRecord] = view(desk.bytes(list))?;
        let count = guides.len();
        if count == 0 {
            return Ok(Tally::NONE);
        } else if !guides.is_sorted_by(|a, b| a.slot < b.slot) {
            return Ok(Tally::of(1));
        }
        let mut losses = self.losses.reader(self.blocks, &mut slots);
        let mut wins = self.wins.reader(self.blocks, &mut slots);
        let mut captures = Captures::new(self.gains, &mut slots);
        let mut findings = Findings::default();
        for number in 0..count {
            let guide = view::<GuideRecord>(desk.bytes(list))?[number];
            let malformed = Stop::Damaged(self.file, Damage::Malformed("list of guides"));
            let moves = moves_of(&guide).ok_or(malformed)?;
            let slot = Slot(guide.slot);
            let bad =
                |level, mv| Finding { level, winner_to_move: true, slot, flaw: Flaw::BadGuide(mv) };
            let Some(position) = layout.position(slot, self.gains.by) else {
                findings.add(bad(NEVER, moves[0]));
                continue;
            };
            let level = wins.cell(desk, slot.row(), slot.square())?;
            let placement = layout.placement(&position, false);
            let men = &placement[..layout.pieces.len()];
            let place_of = |square| men.iter().position(|&other| other == square);
            let legal_moves = position.moves();
            for mv in moves {
                let worth = match (place_of(mv.from), place_of(mv.to)) {
                    _ if !legal_moves.contains(&mv) => 0,
                    (Some(taker), Some(victim)) => {
                        captures.worth(desk, layout, placement, [taker, victim])?
                    }
                    _ => {
                        let to =
                            layout.locate_placement(&placement.map(|square| mv.follow(square)));
                        losses.cell(desk, to.row, to.square)?
                    }
                };
                if level == NEVER || loss_level(worth) != level {
                    findings.add(bad(level, mv));
                    break;
                }
            }
        }
        findings.report(desk, block, 0)
    }
}
