//! Showing that one side can force its stored wins, and has none among the stored draws.

use super::chases::Chases;
use super::narrow::{Keep, Narrowing, Set, measure};
use super::shelves::{self, CHECKING, CLOSED, NEWS, TRAP};
use crate::xiangqi::Color;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Blocks, Host, Shelf, Stop};

/// Less than one row in so many of a set is little. This changes the time, and never the verdict.
const LITTLE: u64 = 8;

/// How long to go on narrowing. A pass costs much the same however little it finds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    /// Until nothing changes.
    Stable,
    /// Until little does. It is for sets that will be narrowed again.
    Slow,
}

/// Positions of the two sides that hold each other up.
#[derive(Clone, Copy)]
struct Pair {
    name: &'static str,
    /// Each of these needs a move to one of the others.
    needy: Set,
    /// None of these may have a move to a position that has left the needy.
    wary: Set,
}

/// The passes over one side's wins.
#[derive(Clone, Copy)]
pub struct Grounding<'a> {
    pub blocks: Blocks<'a>,
    pub winner: Color,
    pub has_fouls: bool,
    pub graph_nodes: usize,
}

impl Grounding<'_> {
    fn losers(&self, shelf: Shelf) -> Set {
        Set { shelf, turn: !self.winner }
    }

    fn winners(&self, shelf: Shelf) -> Set {
        Set { shelf, turn: self.winner }
    }

    /// A stored draw of the loser's that is in a trap, if there is one.
    pub fn trapped_draw(&self, host: &mut dyn Host) -> Result<Option<Slot>, Stop> {
        let losers = self.losers(shelves::cornered(!self.winner));
        let winners = self.winners(shelves::tense(self.winner));
        let mut found = None;
        if self.has_fouls {
            self.settle(
                host,
                Pair { name: "prove: sift draws", needy: winners, wary: losers },
                Until::Slow,
            )?;
            if self.has_check_traps(host, losers, winners)? {
                found = measure(host, self.blocks, TRAP[0])?.first;
            } else if self.has_chase_traps(host, losers, winners)? {
                found = measure(host, self.blocks, CLOSED)?.first;
            }
        }
        host.clear(losers.shelf);
        host.clear(winners.shelf);
        Ok(found)
    }

    /// A stored loss that the winner cannot force, if there is one.
    ///
    /// A win is *grounded* once it has a move to a grounded loss. A loss is once it has no move to
    /// an ungrounded win, or is in a trap whose ways out are all grounded.
    pub fn unforced_loss(&self, host: &mut dyn Host) -> Result<Option<Slot>, Stop> {
        let losers = self.losers(shelves::lost(!self.winner));
        let winners = self.winners(shelves::won(self.winner));
        let pair = Pair { name: "prove: ground", needy: losers, wary: winners };
        // The stragglers of one round of traps are left to run alongside the next.
        let until = if self.has_fouls { Until::Slow } else { Until::Stable };
        let mut has_stalled = self.settle(host, pair, until)?;
        loop {
            let left = measure(host, self.blocks, losers.shelf)?;
            if left.first.is_none() || !self.has_fouls {
                return Ok(left.first);
            }
            let mut trapped = 0;
            if self.has_check_traps(host, losers, winners)? {
                trapped += self.ground_traps(host, pair, TRAP[0])?;
            }
            // Chase traps are rare and take a graph, so they wait until the others run low.
            if trapped <= left.rows / LITTLE && self.has_chase_traps(host, losers, winners)? {
                trapped += self.ground_traps(host, pair, CLOSED)?;
            }
            if trapped == 0 && has_stalled {
                return Ok(left.first);
            }
            has_stalled =
                self.settle(host, pair, if trapped == 0 { Until::Stable } else { until })?;
        }
    }

    /// Grounds the losses on a shelf, and the wins before them. Returns about how many rows that is.
    fn ground_traps(&self, host: &mut dyn Host, pair: Pair, trapped: Shelf) -> Result<u64, Stop> {
        let rows = self.narrow(host, pair.name, pair.needy, Keep::Outside(trapped), None)?;
        self.narrow(host, pair.name, pair.wary, Keep::Avoiding(trapped), None)?;
        Ok(rows)
    }

    /// Leaves on [`TRAP`] the check traps among two sets, and says whether there are any. The loser
    /// must lose by any move that leads out of `winners`.
    fn has_check_traps(
        &self,
        host: &mut dyn Host,
        losers: Set,
        winners: Set,
    ) -> Result<bool, Stop> {
        self.sieve(host, "prove: checks", losers, winners, Keep::Checked, Until::Stable)
    }

    /// The same for chase traps, whose positions with the loser to move it leaves on [`CLOSED`].
    fn has_chase_traps(
        &self,
        host: &mut dyn Host,
        losers: Set,
        winners: Set,
    ) -> Result<bool, Stop> {
        let Self { blocks, winner, graph_nodes, .. } = *self;
        Ok(self.sieve(host, "prove: chases", losers, winners, Keep::Hunted, Until::Slow)?
            && Chases { blocks, winner, graph_nodes }.close(host)?)
    }

    fn trap(&self, name: &'static str) -> Pair {
        Pair { name, needy: self.winners(TRAP[1]), wary: self.losers(TRAP[0]) }
    }

    /// Narrows [`TRAP`] towards the most in which the winner can hold the loser to moves that lead to
    /// `fouled` positions, without checking for ever itself. Says whether that is anything.
    fn sieve(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        losers: Set,
        winners: Set,
        fouled: Keep,
        until: Until,
    ) -> Result<bool, Stop> {
        self.select(host, name, winners, fouled, TRAP[1], Some(NEWS[0]))?;
        self.select(host, name, losers, Keep::Avoiding(NEWS[0]), TRAP[0], None)?;
        self.settle(host, self.trap(name), until)?;
        Ok(self.holds_any(host, TRAP[0])? && self.drop_winners_checks(host, until)?)
    }

    /// Takes out of [`TRAP`] all that the winner can hold only by checking for ever itself, and
    /// says whether anything is left.
    fn drop_winners_checks(&self, host: &mut dyn Host, until: Until) -> Result<bool, Stop> {
        let name = "prove: checks in reply";
        let trap = self.trap(name);
        let checking =
            Pair { name, needy: self.losers(CHECKING[0]), wary: self.winners(CHECKING[1]) };
        loop {
            self.select(host, name, trap.wary, Keep::Checked, CHECKING[0], Some(NEWS[0]))?;
            if self.holds_any(host, CHECKING[0])? {
                let reaching = Keep::Reaching(CHECKING[0]);
                self.select(host, name, trap.needy, reaching, CHECKING[1], None)?;
                self.narrow(host, name, checking.wary, Keep::Avoiding(NEWS[0]), None)?;
                self.settle(host, checking, Until::Stable)?;
            }
            let dropped = self.narrow(host, name, trap.wary, Keep::Outside(CHECKING[0]), None)?;
            let left = measure(host, self.blocks, TRAP[0])?;
            if dropped == 0 || until == Until::Slow && dropped < left.rows / LITTLE {
                return Ok(left.first.is_some());
            }
            self.settle(host, trap, until)?;
        }
    }

    /// Takes positions out of both sets, and says whether they now hold each other up. Even if
    /// not, none of the wary has a move to a position that has left the needy.
    fn settle(&self, host: &mut dyn Host, pair: Pair, until: Until) -> Result<bool, Stop> {
        let Pair { name, needy, wary } = pair;
        let mut keep = Keep::Reaching(wary.shelf);
        while self.narrow(host, name, needy, keep, Some(NEWS[0]))? > 0 {
            let news = self.narrow(host, name, wary, Keep::Avoiding(NEWS[0]), Some(NEWS[1]))?;
            if news == 0 {
                break;
            }
            if news >= measure(host, self.blocks, needy.shelf)?.rows / LITTLE {
                keep = Keep::Reaching(wary.shelf);
            } else if until == Until::Stable {
                keep = Keep::StillReaching(wary.shelf, NEWS[1]);
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn holds_any(&self, host: &mut dyn Host, shelf: Shelf) -> Result<bool, Stop> {
        Ok(measure(host, self.blocks, shelf)?.first.is_some())
    }

    /// Narrows a set where it lies.
    fn narrow(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        set: Set,
        keep: Keep,
        dropped: Option<Shelf>,
    ) -> Result<u64, Stop> {
        self.select(host, name, set, keep, set.shelf, dropped)
    }

    /// Copies a part of a set to the shelf `kept`.
    fn select(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        set: Set,
        keep: Keep,
        kept: Shelf,
        dropped: Option<Shelf>,
    ) -> Result<u64, Stop> {
        Narrowing { name, blocks: self.blocks, set, keep, kept, dropped }.run(host)
    }
}
