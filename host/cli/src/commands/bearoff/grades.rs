//! What a review finds, as its JSON has it.

use serde::Serialize;

/// The grade of one decision.
#[derive(Serialize)]
pub(super) struct Note {
    pub(super) r#move: usize,
    pub(super) player: String,
    /// 0 or 1, since both may have one name.
    #[serde(skip)]
    pub(super) seat: usize,
    pub(super) position_id: String,
    pub(super) kind: &'static str,
    pub(super) roll: Option<String>,
    pub(super) played: String,
    pub(super) best: String,
    /// For the cube, the right action of both sides.
    pub(super) action: Option<String>,
    pub(super) error: f64,
    pub(super) exact: bool,
}

#[derive(Clone, Serialize)]
pub(super) struct PlayerTotal {
    pub(super) player: String,
    pub(super) decisions: usize,
    pub(super) error: f64,
}

#[derive(Serialize)]
pub(super) struct GameReview<'a> {
    pub(super) file: &'a str,
    pub(super) game: usize,
    /// Why it has no notes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    pub(super) notes: Vec<Note>,
    pub(super) players: Vec<PlayerTotal>,
}
