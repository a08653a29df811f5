//! The positions ahead of one player, of either kind.

use super::super::Side;
use super::super::race::Graph;
use super::sides::{Choices, MOST_CHOICES, Sides};

pub(super) enum Ahead<'m> {
    /// Every position of a side at home. Their choices are worked out as they are needed.
    Home(Sides<'m>),
    Listed(Graph<'m>),
}

impl<'m> Ahead<'m> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Home(sides) => sides.len(),
            Self::Listed(graph) => graph.positions(),
        }
    }

    pub(super) fn number_of(&self, side: &Side) -> Option<usize> {
        match self {
            Self::Home(sides) => sides.number_of(side),
            Self::Listed(graph) => graph.number_of(side),
        }
    }

    pub(super) fn pips(&self, number: usize) -> usize {
        match self {
            Self::Home(sides) => sides.pips(number),
            Self::Listed(graph) => graph.pips(number),
        }
    }

    /// What losing in a position is: 0 for a plain loss, 1 for a gammon and 2 for a backgammon.
    pub(super) fn loss(&self, number: usize) -> usize {
        match self {
            Self::Home(sides) => sides.can_lose_gammon(number).into(),
            Self::Listed(graph) => graph.loss(number),
        }
    }

    /// A position's choices, which may be put in `room`.
    pub(super) fn choices<'c>(
        &mut self,
        number: usize,
        room: &'c mut [u16; MOST_CHOICES],
    ) -> &'c Choices
    where
        'm: 'c,
    {
        match self {
            Self::Home(sides) => {
                let length = sides.choices(number, room);
                &room[..length]
            }
            Self::Listed(graph) => graph.choices_of(number),
        }
    }
}
