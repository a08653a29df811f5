//! A bearoff answer, before it is put into words or JSON.

use crate::bearoff::{Answer, Ranking, Setup};

/// Everything that is printed for one position.
pub(super) struct Report<'t> {
    pub(super) setup: Setup,
    pub(super) answer: Answer<'t>,
    pub(super) ranking: Option<Ranking>,
}

impl Report<'_> {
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
