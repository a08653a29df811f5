//! Putting the smaller tables on shelves.

use super::smaller::{Captures, Smaller};
use crate::xiangqi::codec::{self, Copies, ResultPlanes};
use crate::xiangqi::index::{Layout, Orientation};
use crate::xiangqi::solve::items::gains::Gains;
use crate::xiangqi::solve::line::Lines;
use crate::xiangqi::solve::memory::{
    SMALLER_GAINS, SMALLER_LOSSES, SMALLER_LOST, SMALLER_SUMMARY, SMALLER_WINS, SMALLER_WON,
};
use crate::xiangqi::solve::report::Report;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::Arrays;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Blocks, Host, Room, Shelf, Stop, Tally, tuned, view};
use crate::xiangqi::{Color, Metric};

/// Whether any position that one side's captures may lead to is won for that side, and lost for it.
#[derive(Clone, Copy, Default)]
pub struct Decided {
    pub any_wins: bool,
    pub any_loses: bool,
}

impl Report for Decided {
    fn into_tally(self) -> Tally {
        Tally { count: self.any_wins.into(), least: self.any_loses.then_some(0) }
    }

    fn from_tally(tally: Tally) -> Self {
        Self { any_wins: tally.count > 0, any_loses: tally.least.is_some() }
    }
}

/// Reads the results that one side's captures lead to, into [`SMALLER_GAINS`].
pub fn load_results(
    host: &mut dyn Host,
    run: &Run<'_>,
    taker: Color,
) -> Result<(Captures, Decided), Stop> {
    let mut captures = Captures::new();
    let mut decided = Decided::default();
    for (victim, left) in run.layout().material().victims(!taker) {
        let orientation = Orientation::of_results(left, victim.color);
        let layout = Layout::new(orientation.material).ok();
        let smaller = Smaller { victim, is_losers: false, layout, swap: orientation.is_swapped };
        if let Some(layout) = &smaller.layout {
            let blocks = Blocks::new(layout);
            let turn = orientation.color(victim.color);
            let planes = ResultPlanes { won: SMALLER_WON.untyped(), lost: SMALLER_LOST.untyped() };
            codec::decode_results(host, blocks, turn, Copies::All, planes)?;
            let into = SMALLER_GAINS[smaller.shelf()];
            let found = Run { blocks, ..*run }.pass_in(
                room_for_gains(&blocks),
                host,
                "smaller gains",
                turn,
                |visit| find_gains(visit, turn, into),
            )?;
            decided.any_wins |= found.any_wins;
            decided.any_loses |= found.any_loses;
        }
        captures.extend([smaller]);
    }
    Ok((captures, decided))
}

/// The room for turning a smaller table's results into gains.
pub fn room_for_gains(blocks: &Blocks<'_>) -> usize {
    Room::size::<Gains>(blocks.rows()).saturating_add(Room::size::<u128>(blocks.rows()))
}

tuned! {
    /// Turns a block's results with the victim's side to move into what the taker gains.
    fn find_gains(visit: &mut Visit<'_>, turn: Color, into: Arrays<Gains>) -> Result<Decided, Stop> {
        let legal = visit.new_plane()?;
        for line in Lines::new(&visit.run.blocks, visit.block) {
            line.fill_legal(turn, legal);
        }
        let gains = visit.room.take::<Gains>(legal.len())?;
        let [won, lost] = [visit.open(SMALLER_WON)?, visit.open(SMALLER_LOST)?];
        let decided = Decided { any_wins: !lost.is_empty, any_loses: !won.is_empty };
        let [won, lost] = [visit.read(won)?, visit.read(lost)?];
        for (place, (gains, legal)) in gains.iter_mut().zip(legal).enumerate() {
            let row = |plane: &[u128]| plane.get(place).copied().unwrap_or(0);
            *gains = Gains { wins: row(lost), holds: *legal & !row(won) };
        }
        visit.write(into, gains)?;
        visit.write(SMALLER_WON, &[])?;
        visit.write(SMALLER_LOST, &[]).map(|()| decided)
    }
}

/// The pass that finds a finished table's wins. It loads that table's captures in its turn, so it
/// is handed in.
pub type DeriveWins = fn(&mut dyn Host, Blocks<'_>, Metric, Color, Shelf) -> Result<(), Stop>;

/// Reads the distances that one side's captures lead to: the winner's into [`SMALLER_LOSSES`], and
/// the loser's into [`SMALLER_WINS`]. The latter spoils the former.
pub fn load_distances(
    host: &mut dyn Host,
    run: &Run<'_>,
    taker: Color,
    derive_wins: DeriveWins,
) -> Result<Captures, Stop> {
    let mut captures = Captures::new();
    for (victim, left) in run.layout().material().victims(!taker) {
        let orientation = Orientation::of_wins(left, run.winner);
        let Ok(layout) = Layout::new(orientation.material) else { continue };
        let winner = orientation.color(run.winner);
        let is_losers = taker == run.winner;
        codec::read_summary(
            host,
            layout.material(),
            Metric::Dtm,
            winner,
            SMALLER_SUMMARY.untyped(),
        )?;
        if !counts_any(host, !is_losers)? {
            continue;
        }
        let swap = orientation.is_swapped;
        let smaller = Smaller { victim, is_losers, layout: Some(layout.clone()), swap };
        let blocks = Blocks::new(&layout);
        if is_losers {
            let into = SMALLER_LOSSES[smaller.shelf()].untyped();
            codec::decode_losses(host, blocks, Metric::Dtm, !winner, Copies::All, into)?;
        } else {
            derive_wins(
                host,
                blocks,
                Metric::Dtm,
                winner,
                SMALLER_WINS[smaller.shelf()].untyped(),
            )?;
        }
        captures.extend([smaller]);
    }
    Ok(captures)
}

/// Whether the summary that has just been read counts any wins, or else any losses.
fn counts_any(host: &mut dyn Host, of_wins: bool) -> Result<bool, Stop> {
    let mut any = false;
    host.alone("read a summary", 0, &mut |desk, _| {
        desk.open(0, SMALLER_SUMMARY.key(0))?;
        let by_plies = view::<u64>(desk.bytes(0))?.iter().skip(1);
        any = by_plies.skip(of_wins.into()).step_by(2).any(|&count| count > 0);
        Ok(())
    })?;
    SMALLER_SUMMARY.clear(host);
    Ok(any)
}
