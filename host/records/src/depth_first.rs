//! Trees that are stored depth first, as those of XQF and CCBridge are.

use canju_core::xiangqi::Move;
use canju_text::language::words;
use canju_text::notation::ParseError;
use canju_text::record::{MOST_MOVES, Record, too_many_moves};

/// A move as such a file has it.
pub struct StoredMove {
    /// `None` if a square is off the board.
    pub mv: Option<Move>,
    pub comment: String,
    /// Whether its line goes on. The rest of that comes next in the file.
    pub has_next: bool,
    /// Whether another move could be played in its place. That comes after all that follows this.
    pub has_alternative: bool,
}

/// Reads moves from `next` until the tree is whole. Whatever follows a move that is not legal is
/// left out, and so is the rest if `next` fails; both are among the record's problems.
pub fn read_tree(
    record: &mut Record,
    mut next: impl FnMut() -> Result<StoredMove, ParseError>,
) -> Result<(), ParseError> {
    // The nodes that await a move. `None` stands for one that was left out.
    let mut waiting = vec![Some(0)];
    let mut count = 0;
    let mut left_out = 0;
    while let Some(parent) = waiting.pop() {
        count += 1;
        if count > MOST_MOVES {
            return Err(too_many_moves());
        }
        let stored = match next() {
            Ok(stored) => stored,
            Err(error) => {
                match parent {
                    Some(parent) => record.cut_after(parent, None, error.words()),
                    None => record.add_doubt(None, error.words()),
                }
                break;
            }
        };
        let node = match (parent, stored.mv) {
            (Some(parent), Some(mv)) => record.add_move(parent, mv)?,
            _ => None,
        };
        match (parent, node) {
            (_, Some(node)) => record.add_comment(node, &stored.comment),
            (Some(parent), None) => record.cut_by_move(parent, None, stored.mv),
            (None, None) => left_out += 1,
        }
        waiting.extend(stored.has_alternative.then_some(parent));
        waiting.extend(stored.has_next.then_some(node));
    }
    if left_out > 0 {
        record.add_doubt(
            None,
            words!(
                "{left_out} more of its moves are left out, which follow an illegal one",
                "不合法的着法之后还有 {left_out} 着，已略去"
            ),
        );
    }
    Ok(())
}
