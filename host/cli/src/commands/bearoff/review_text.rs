//! The review of some matches, for people.

use std::collections::BTreeMap;

use canju_text::notation::text::printable;

use super::grades::{GameReview, Note, PlayerTotal};

/// The least error that shows in four decimals.
const LEAST: f64 = 0.00005;

fn note(note: &Note) -> String {
    let played =
        note.roll.as_ref().map_or(note.played.clone(), |roll| format!("{roll}: {}", note.played));
    let best = note.action.as_ref().unwrap_or(&note.best);
    let verdict = match note.error >= LEAST {
        true => format!("gives up {:.4}; best: {best}", note.error),
        false => "right".to_owned(),
    };
    let estimate = if note.exact { "" } else { " (estimate)" };
    format!(
        "{:>4}) {:<12} {}  {played:<26} {verdict}{estimate}\n",
        note.r#move,
        printable(&note.player),
        note.position_id
    )
}

fn total(total: &PlayerTotal) -> String {
    format!(
        "  {}: total error {:.4} in {} decisions\n",
        printable(&total.player),
        total.error,
        total.decisions
    )
}

/// A game's errors, its doubles and their answers, and each player's total.
pub(super) fn game(review: &GameReview<'_>) -> String {
    let title = format!("{}, game {}", printable(review.file), review.game);
    if review.notes.is_empty() {
        return format!("{title}: no race\n\n");
    }
    let is_shown =
        |note: &&Note| note.error >= LEAST || note.kind == "take" || note.played == "double";
    let notes: String = review.notes.iter().filter(is_shown).map(note).collect();
    format!("{title}\n{notes}{}\n", review.players.iter().map(total).collect::<String>())
}

/// Each player's errors in all the games.
#[derive(Default)]
pub(super) struct Totals {
    games: usize,
    players: BTreeMap<String, PlayerTotal>,
}

impl Totals {
    pub(super) fn add(&mut self, review: &GameReview<'_>) {
        self.games += 1;
        for own in &review.players {
            let sum = self.players.entry(own.player.clone()).or_insert(PlayerTotal {
                decisions: 0,
                error: 0.0,
                ..own.clone()
            });
            sum.decisions += own.decisions;
            sum.error += own.error;
        }
    }

    /// Nothing for a single game, which has its own.
    pub(super) fn text(&self) -> String {
        let totals: String = self.players.values().map(total).collect();
        if self.games > 1 {
            format!("In all {} games\n{totals}", self.games)
        } else {
            String::new()
        }
    }
}
