//! Showing that one side can force its stored wins, and has none among the stored draws.

use super::chases::Chases;
use super::narrow::{Keep, Narrowing, Set, measure};
use super::shelves::{self, CHECKING, CLOSED, NEWS, TRAP};
use crate::xiangqi::Color;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Blocks, Host, Shelf, Stop};

/// News is looked at first if it has less than one row in so many of the set that it bears on.
const LITTLE_NEWS: u64 = 4;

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
            self.settle(host, Pair { name: "prove: sift draws", needy: winners, wary: losers })?;
            if let Some(trapped) = self.any_traps(host, losers, winners)? {
                found = measure(host, self.blocks, trapped)?.first;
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
        self.settle(host, pair)?;
        loop {
            let left = measure(host, self.blocks, losers.shelf)?.first;
            if left.is_none() || !self.has_fouls {
                return Ok(left);
            }
            let Some(trapped) = self.any_traps(host, losers, winners)? else { return Ok(left) };
            self.narrow(host, pair.name, losers, Keep::Outside(trapped), Some(NEWS[0]))?;
            self.settle_after_news(host, pair)?;
        }
    }

    /// Finds traps among two sets, and gives the shelf that has the loser's positions in them. The
    /// loser must lose by any move that leads out of `winners`.
    ///
    /// Check traps are far more common and need no graph, so the others wait until none is left.
    fn any_traps(
        &self,
        host: &mut dyn Host,
        losers: Set,
        winners: Set,
    ) -> Result<Option<Shelf>, Stop> {
        if self.sieve(host, "prove: checks", losers, winners, Keep::Checked)? {
            return Ok(Some(TRAP[0]));
        }
        if !self.sieve(host, "prove: chases", losers, winners, Keep::Hunted)? {
            return Ok(None);
        }
        let Self { blocks, winner, graph_nodes, .. } = *self;
        let has_any = Chases { blocks, winner, graph_nodes }.close(host)?;
        Ok(has_any.then_some(CLOSED))
    }

    fn trap(&self, name: &'static str) -> Pair {
        Pair { name, needy: self.winners(TRAP[1]), wary: self.losers(TRAP[0]) }
    }

    /// Leaves on [`TRAP`] the most in which the winner can hold the loser to moves that lead to
    /// `fouled` positions, without checking for ever itself. Says whether that is anything.
    fn sieve(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        losers: Set,
        winners: Set,
        fouled: Keep,
    ) -> Result<bool, Stop> {
        self.select(host, name, winners, fouled, TRAP[1], Some(NEWS[0]))?;
        self.select(host, name, losers, Keep::Avoiding(NEWS[0]), TRAP[0], None)?;
        self.settle(host, self.trap(name))?;
        Ok(self.holds_any(host, TRAP[0])? && self.drop_winners_checks(host)?)
    }

    /// Takes out of [`TRAP`] all that the winner can hold only by checking for ever itself, and
    /// says whether anything is left.
    fn drop_winners_checks(&self, host: &mut dyn Host) -> Result<bool, Stop> {
        let name = "prove: checks in reply";
        let trap = self.trap(name);
        let checking =
            Pair { name, needy: self.losers(CHECKING[0]), wary: self.winners(CHECKING[1]) };
        loop {
            self.select(host, name, trap.wary, Keep::Checked, CHECKING[0], Some(NEWS[0]))?;
            if self.holds_any(host, CHECKING[0])? {
                self.select(host, name, trap.needy, Keep::Avoiding(NEWS[0]), CHECKING[1], None)?;
                self.settle(host, checking)?;
            }
            if self.narrow(host, name, trap.wary, Keep::Outside(CHECKING[0]), None)? == 0 {
                return self.holds_any(host, TRAP[0]);
            }
            self.settle(host, trap)?;
        }
    }

    /// Takes out of both sets until they hold each other up.
    fn settle(&self, host: &mut dyn Host, pair: Pair) -> Result<(), Stop> {
        let keep = Keep::Reaching(pair.wary.shelf);
        match self.narrow(host, pair.name, pair.needy, keep, Some(NEWS[0]))? {
            0 => Ok(()),
            _ => self.settle_after_news(host, pair),
        }
    }

    /// The same, where they did until the first [`NEWS`] left the needy.
    fn settle_after_news(&self, host: &mut dyn Host, pair: Pair) -> Result<(), Stop> {
        let Pair { name, needy, wary } = pair;
        loop {
            let news = self.narrow(host, name, wary, Keep::Avoiding(NEWS[0]), Some(NEWS[1]))?;
            if news == 0 {
                return Ok(());
            }
            let keep = match news < measure(host, self.blocks, needy.shelf)?.rows / LITTLE_NEWS {
                true => Keep::StillReaching(wary.shelf, NEWS[1]),
                false => Keep::Reaching(wary.shelf),
            };
            if self.narrow(host, name, needy, keep, Some(NEWS[0]))? == 0 {
                return Ok(());
            }
        }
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
