//! The order of the passes.

use super::findings::Findings;
use super::guides::Guides;
use super::losses::Losses;
use super::stored::Stored;
use super::traps::Traps;
use super::wins::Wins;
use super::{Flaw, load, needs, shelves, sieve, smaller, summary};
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
    /// With no metric the results are only checked. They are shown to agree with their successors
    /// and to hide no win among the draws, but a drawn cycle marked as won would pass.
    pub fn new(layout: &'a Layout, metric: Option<Metric>) -> Self {
        Self { blocks: Blocks::new(layout), metric, graph_nodes: GRAPH_NODES }
    }

    /// For tests: keeps only about so many positions of a graph in a task's room.
    #[doc(hidden)]
    #[must_use]
    pub fn with_graph_nodes(self, nodes: usize) -> Self {
        Self { graph_nodes: nodes.next_power_of_two(), ..self }
    }

    /// What [`run`](Self::run) takes of its host.
    pub fn needs(&self) -> Needs {
        let may_have_fouls = Rules::Axf1.has_fouls(self.blocks.layout().material());
        needs::estimate(self.blocks, self.metric, may_have_fouls.then_some(self.graph_nodes))
    }

    /// Goes over the whole table. The verdict does not depend on the host's threads or memory.
    ///
    /// It uses the shelves 64 to 191, and leaves its own, from 128 on, empty.
    pub fn run(&self, host: &mut dyn Host) -> Result<Verdict, Stop> {
        shelves::clear_all(host);
        let verdict = self.prove_both_sides(host);
        shelves::clear_all(host);
        verdict
    }

    fn prove_both_sides(&self, host: &mut dyn Host) -> Result<Verdict, Stop> {
        let winners = Orientation::winners(self.blocks.layout().material());
        for &winner in winners {
            let planes = shelves::results(!winner);
            codec::decode_results(host, self.blocks, !winner, Copies::Stored, planes)?;
        }
        for &winner in winners {
            match self.prove_wins(host, winner)? {
                Verdict::Sound => {}
                verdict => return Ok(verdict),
            }
        }
        Ok(Verdict::Sound)
    }

    /// Proves one side's wins and the other's losses. Each grid is freed after its last use.
    fn prove_wins(&self, host: &mut dyn Host, winner: Color) -> Result<Verdict, Stop> {
        let Self { blocks, metric, graph_nodes } = *self;
        let material = blocks.layout().material();
        let has_fouls = host.rules().has_fouls(material);
        let mut findings = Findings::default();

        let escapes = smaller::escapes(host, material, metric, winner)?;
        let losses = load::losses(host, blocks, metric, !winner, shelves::LOSSES, &mut findings)?;
        let gains = smaller::gains(host, material, metric, winner)?;
        let fouled = has_fouls.then_some(shelves::FOULED);
        let wins =
            Wins { blocks, losses, gains: &gains, into: shelves::WINS, fouled }.derive(host)?;
        if let Some(metric) = metric {
            codec::read_guides(host, blocks, metric, winner, shelves::GUIDES)?;
            let file = TableFile { material, content: Content::Distances(metric) };
            if !(Guides { blocks, file, losses, wins, gains: &gains }).check(host, &mut findings)? {
                return Ok(Verdict::RepeatedGuide);
            }
        }
        gains.clear(host);

        let timed = metric.is_some();
        let pass = Losses { blocks, losses, wins, escapes: &escapes, timed, has_fouls };
        let suspects = pass.check(host, &mut findings)?;
        escapes.clear(host);

        let mut pass =
            Stored { blocks, winner, losses, wins, has_win_distances: false, counted_plies: None };
        if let Some(metric) = metric {
            pass.has_win_distances = codec::decode_wins(
                host,
                blocks,
                metric,
                winner,
                Copies::Stored,
                shelves::STORED_WINS,
            )?;
            codec::read_summary(host, material, metric, winner, shelves::SUMMARY)?;
            pass.counted_plies = Some(summary::counted_plies(host)?);
        }
        pass.check(host, &mut findings)?;
        shelves::LOSSES.clear(host);
        host.clear(shelves::STORED_WINS);

        let suspects = sieve::sift(host, blocks, winner, wins, suspects, &mut findings)?;
        host.clear(shelves::WINS);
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
        match pass.counted_plies {
            Some(plies) if !summary::agrees(host, blocks, plies)? => {
                Ok(Verdict::WrongSummary(winner))
            }
            _ => Ok(Verdict::Sound),
        }
    }
}
