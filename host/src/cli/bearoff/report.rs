//! A bearoff answer, before it is put into words or JSON.

use crate::Error;
use crate::bearoff::{Answer, Criterion, Ranking, Roll, Setup, Tables};

/// Everything that is printed for one position.
pub(super) struct Report<'t> {
    pub(super) setup: Setup,
    pub(super) answer: Answer<'t>,
    pub(super) ranking: Option<Ranking>,
}

impl<'t> Report<'t> {
    /// The plays are those of `roll`, or else of the position's own dice.
    pub(super) fn new(
        tables: &'t Tables,
        setup: Setup,
        roll: Option<Roll>,
        criterion: Option<Criterion>,
    ) -> Result<Self, Error> {
        let answer = tables.probe(&setup.board)?;
        let plays = |roll| tables.plays(&setup.board, roll, criterion);
        let ranking = match (roll, setup.roll) {
            (Some(roll), _) => Some(plays(roll)?),
            // Dice that merely came with the position are no reason to withhold its chances.
            (_, Some(roll)) => match plays(roll) {
                Err(Error::NoBearoffTable(_)) if criterion.is_none() => None,
                ranking => Some(ranking?),
            },
            _ => None,
        };
        Ok(Self { setup, answer, ranking })
    }

    /// What limits the advice.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(score) = self.setup.score {
            notes.push(format!(
                "The advice is for money play: it ignores the score, {}-{} in a match to {}.",
                score.roller, score.opponent, score.length
            ));
        }
        let board = self.setup.board;
        if self.answer.equities.is_some_and(|equities| equities.decision(self.setup.cube).is_some())
            && (board.roller().can_lose_gammon() || board.opponent().can_lose_gammon())
        {
            notes.push("The cube decision ignores gammons, which are still possible.".to_owned());
        }
        notes
    }
}
