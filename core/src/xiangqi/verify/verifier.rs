//! The order of the passes.

use core::ops::Range;

use super::findings::Findings;
use super::guides::Guides;
use super::losses::Losses;
use super::meter::Meter;
use super::stored::Stored;
use super::traps::Traps;
use super::wins::Wins;
use super::{Flaw, load, needs, results, shelves, sieve, smaller, summary};
use crate::xiangqi::codec::{self, Copies};
use crate::xiangqi::index::Layout;
use crate::xiangqi::index::Orientation;
use crate::xiangqi::table::Content;
use crate::xiangqi::work::{Blocks, Host, Needs, Stop, TableFile};
use crate::xiangqi::{Color, Metric, Position, Rules};

/// The positions of a graph that a task keeps in its room.
const GRAPH_NODES: usize = 1 << 14;

/// What a [`Verifier`] says of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing is wrong.
    Sound,
    /// A value does not follow from the rules.
    #[non_exhaustive]
    Wrong {
        /// A wrong position of least distance, or `None` for a guide that belongs to none.
        position: Option<Position>,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// The file of distances has two guides for one position.
    RepeatedGuide,
    /// The values are right, but the summary of this side's wins disagrees with them.
    WrongSummary(Color),
}

/// Proves one table from its host's [rules](Host::rules), taking the tables under it to be right.
///
/// It reads the files through [`Desk::page`](crate::xiangqi::work::Desk::page): the table's own,
/// and those that up to two captures lead to. Only [`victims`](crate::xiangqi::Material::victims)
/// count as captures.
///
/// ```
/// use canju_core::xiangqi::Metric;
/// use canju_core::xiangqi::verify::{Verdict, Verifier};
/// use canju_core::xiangqi::work::{Host, Layout, Stop};
///
/// fn is_proved(host: &mut dyn Host, layout: &Layout) -> Result<bool, Stop> {
///     Ok(Verifier::new(layout, Some(Metric::Dtm)).run(host)? == Verdict::Sound)
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Verifier<'a> {
    blocks: Blocks<'a>,
    metric: Option<Metric>,
    graph_nodes: usize,
}

impl<'a> Verifier<'a> {
    /// A verifier of a table in the stored colour order: of its results, and of its distances in
    /// one metric.
    ///
    /// With no metric it proves the results alone, and reads only the results of the smaller tables.
    pub fn new(layout: &'a Layout, metric: Option<Metric>) -> Self {
        Self { blocks: Blocks::new(layout), metric, graph_nodes: GRAPH_NODES }
    }

    /// For tests: keeps only about so many positions of a graph in a task's room.
    #[must_use]
    pub fn with_graph_nodes(self, nodes: usize) -> Self {
        Self { graph_nodes: nodes.next_power_of_two(), ..self }
    }

    /// What [`run`](Self::run) takes of its host.
    pub fn needs(&self) -> Needs {
        let may_have_fouls = Rules::Axf1.has_fouls(self.blocks.layout().material());
        let graph_nodes = may_have_fouls.then_some(self.graph_nodes);
        match self.metric {
            Some(metric) => needs::estimate(self.blocks, metric, graph_nodes),
            None => results::estimate(self.blocks, graph_nodes),
        }
    }

    /// Goes over the whole table. The verdict does not depend on the host's threads or memory.
    ///
    /// It uses the shelves 64 to 191, and leaves its own, from 128 on, empty.
    pub fn run(&self, host: &mut dyn Host) -> Result<Verdict, Stop> {
        self.run_with_progress(host, &|_| {})
    }

    /// The same, and tells `observer` what share of the work is done, from 0 to 1. That is an
    /// estimate, and as the host's threads tell it, it may now and then step back.
    pub fn run_with_progress(
        &self,
        host: &mut dyn Host,
        observer: &(dyn Fn(f64) + Sync),
    ) -> Result<Verdict, Stop> {
        let host = &mut Meter::new(host, observer);
        shelves::clear_all(host);
        let verdict = match self.metric {
            Some(metric) => self.prove_distances(host, metric),
            None => self.prove_results(host),
        };
        shelves::clear_all(host);
        verdict
    }

    fn prove_results(&self, host: &mut Meter<'_>) -> Result<Verdict, Stop> {
        let wrong = results::prove(host, self.blocks, self.graph_nodes)?;
        Ok(wrong.map_or(Verdict::Sound, |(slot, turn, flaw)| Verdict::Wrong {
            position: self.blocks.layout().position(slot, turn),
            flaw,
        }))
    }

    fn prove_distances(&self, host: &mut Meter<'_>, metric: Metric) -> Result<Verdict, Stop> {
        let winners = Orientation::winners(self.blocks.layout().material());
        host.stage(0.04, 4);
        for &winner in winners {
            let planes = shelves::results(!winner);
            codec::decode_results(host, self.blocks, !winner, Copies::Stored, planes)?;
        }
        // Red is the stronger side, and most of the work lies in its wins.
        let shares = if winners.len() == 1 { [0.04..1.0, 1.0..1.0] } else { [0.04..0.7, 0.7..1.0] };
        for (&winner, share) in winners.iter().zip(shares) {
            match self.prove_wins(host, metric, winner, share)? {
                Verdict::Sound => {}
                verdict => return Ok(verdict),
            }
        }
        Ok(Verdict::Sound)
    }

    /// Proves one side's wins and the other's losses, which is some `share` of the work. Each grid
    /// is freed after its last use.
    fn prove_wins(
        &self,
        host: &mut Meter<'_>,
        metric: Metric,
        winner: Color,
        share: Range<f64>,
    ) -> Result<Verdict, Stop> {
        let Self { blocks, graph_nodes, .. } = *self;
        let material = blocks.layout().material();
        let has_fouls = host.rules().has_fouls(material);
        let mut findings = Findings::default();
        let until = |part: f64| share.start + part * (share.end - share.start);

        host.stage(until(0.2), 20);
        let escapes = smaller::escapes(host, material, metric, winner)?;
        let losses =
            load::losses(host, blocks, Some(metric), !winner, shelves::LOSSES, &mut findings)?;
        let gains = smaller::gains(host, material, metric, winner)?;
        host.stage(until(0.4), 1);
        let fouled = has_fouls.then_some(shelves::FOULED);
        let wins =
            Wins { blocks, losses, gains: &gains, into: shelves::WINS, fouled }.derive(host)?;
        codec::read_guides(host, blocks, metric, winner, shelves::GUIDES)?;
        let file = TableFile { material, content: Content::Distances(metric) };
        if !(Guides { blocks, file, losses, wins, gains: &gains }).check(host, &mut findings)? {
            return Ok(Verdict::RepeatedGuide);
        }
        gains.clear(host);

        host.stage(until(0.6), 1);
        let pass = Losses { blocks, losses, wins, escapes: &escapes, has_fouls };
        let suspects = pass.check(host, &mut findings)?;
        escapes.clear(host);

        host.stage(until(0.65), 2);
        let into = shelves::STORED_WINS;
        let has_win_distances =
            codec::decode_wins(host, blocks, metric, winner, Copies::Stored, into)?;
        codec::read_summary(host, material, metric, winner, shelves::SUMMARY)?;
        let counted_plies = summary::counted_plies(host)?;
        Stored { blocks, winner, losses, wins, has_win_distances, counted_plies }
            .check(host, &mut findings)?;
        shelves::LOSSES.clear(host);
        host.clear(shelves::STORED_WINS);

        host.stage(until(0.85), 3);
        let suspects = sieve::sift(host, blocks, winner, wins, suspects, &mut findings)?;
        host.clear(shelves::WINS);
        host.stage(until(1.0), 1);
        if let Some(suspects) = suspects {
            // A loss stored too early looks like a trap, and may be the cause of what was found.
            let last_level = findings.0.map_or(u16::MAX, |finding| finding.level);
            Traps { blocks, winner, suspects, last_level, graph_nodes }
                .check(host, &mut findings)?;
        }
        shelves::clear_traps(host);

        if let Some(finding) = findings.0 {
            let turn = if finding.winner_to_move { winner } else { !winner };
            let position = blocks.layout().position(finding.slot, turn);
            return Ok(Verdict::Wrong { position, flaw: finding.flaw });
        }
        match summary::agrees(host, blocks, counted_plies)? {
            true => Ok(Verdict::Sound),
            false => Ok(Verdict::WrongSummary(winner)),
        }
    }
}
