//! What a table is searched for.

use std::ops::RangeInclusive;

use canju_core::xiangqi::study::{self, Place};

use crate::{Color, Error, Material, Metric, Position, Tablebase, Wdl};

/// Conditions on the positions of one material, for [`Tablebase::find`]. A position must meet all
/// that are set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    /// The material, with its colours as they are wanted.
    pub material: Material,
    /// What [`plies`](Self::plies) counts.
    pub metric: Metric,
    /// The result for the side to move.
    pub result: Option<Wdl>,
    /// The distance, which a draw does not have.
    pub plies: Option<RangeInclusive<u32>>,
    /// The side to move.
    pub turn: Option<Color>,
    /// Whether exactly one move must keep the result.
    pub unique: bool,
    /// Whether nobody may be in check, nor either side have a capture.
    pub quiet: bool,
    /// Whether each side must do worse if it has to move than if the other has.
    pub zugzwang: bool,
    /// Where pieces must stand.
    pub places: Vec<Place>,
    /// How many to choose at random, no two of them mirror images. `None` gives all, with mirror
    /// images apart.
    pub count: Option<usize>,
    /// The same seed gives the same choice, with any number of threads.
    pub seed: u64,
}

impl Search {
    /// A search for every position of a material.
    pub fn new(material: Material) -> Self {
        Self {
            material,
            metric: Metric::Dtm,
            result: None,
            plies: None,
            turn: None,
            unique: false,
            quiet: false,
            zugzwang: false,
            places: Vec::new(),
            count: None,
            seed: 0,
        }
    }

    /// Refuses a search that cannot be meant.
    pub(super) fn check(&self) -> Result<(), Error> {
        match self.places.iter().find(|place| self.material.count(place.piece) == 0) {
            Some(Place { piece, .. }) => Err(Error::NoSuchTable(format!(
                "{} has no {piece}: Red's pieces are in capitals, and Black's in lower case",
                self.material
            ))),
            None => Ok(()),
        }
    }

    /// Whether positions with this result can match at all.
    pub(super) fn allows(&self, result: Wdl) -> bool {
        let is_excluded = match result {
            Wdl::Win => self.zugzwang,
            Wdl::Draw => self.plies.is_some(),
            Wdl::Loss => false,
        };
        !is_excluded && self.result.is_none_or(|wanted| wanted == result)
    }

    pub(super) fn is_placed(&self, position: &Position) -> bool {
        self.places.iter().all(|place| place.holds_in(position))
    }

    /// The conditions that a position shares with its mirror image, the cheapest first.
    pub(super) fn has_traits(
        &self,
        tables: &Tablebase,
        position: &Position,
        result: Wdl,
    ) -> Result<bool, Error> {
        let tables = &mut tables.tables();
        Ok((!self.quiet || study::is_quiet(position))
            && (!self.zugzwang || study::is_zugzwang(tables, position, result)?)
            && (!self.unique || study::has_unique_move(tables, position, result)?))
    }
}
