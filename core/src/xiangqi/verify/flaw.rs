//! What can be wrong with a table.

use core::fmt;

use crate::xiangqi::Move;

/// What is wrong with one position. It prints as the rest of a sentence that names the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Flaw {
    /// The index holds it twice, and the two values differ.
    CopiesDiffer,
    /// It is lost but has no distance, or has one but is not lost.
    FilesDiffer,
    /// It is stored as a win, but no move wins.
    FalseWin,
    /// It is not stored as a win, but a move wins.
    MissedWin,
    /// It is stored as a loss, but a move does not lose.
    FalseLoss,
    /// It is not stored as a loss, but every move loses.
    MissedLoss,
    /// It is stored as lost in the first number of plies, and its moves give the second.
    Distance(u32, u32),
    /// It is stored as won in the first number of plies, and its moves give the second.
    WinDistance(u32, u32),
    /// Its distance, in plies, is that of a trap, but it is in none.
    NotTrapped(u32),
    /// It is not stored as a loss, but it is in a trap.
    TrapAmongDraws,
    /// It is in a trap that closes within the first number of plies, but stored with the second.
    TrapClosesEarlier(u32, u32),
    /// The winner's best moves allow endless play in which the loser commits no foul.
    LawfulCycle,
    /// The winner's best moves allow endless play in which its own foul is as heavy as the loser's.
    WinnersFoul,
    /// Its guide is not one of its quickest wins.
    BadGuide(Move),
    /// It is stored as a loss, and agrees with its successors, but the win cannot be forced.
    Unforced,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::CopiesDiffer => "is stored twice, with different values",
            Self::FilesDiffer => "is a loss in only one of the results and the distances",
            Self::FalseWin => "is stored as a win, but no move wins",
            Self::MissedWin => "is not stored as a win, but a move wins",
            Self::FalseLoss => "is stored as a loss, but a move does not lose",
            Self::MissedLoss => "is not stored as a loss, but every move loses",
            Self::TrapAmongDraws => {
                "is not stored as a loss, but holds out only by perpetual check or chase"
            }
            Self::LawfulCycle => {
                "is stored as a loss, but the best moves against it allow a repetition with no foul"
            }
            Self::WinnersFoul => {
                "is stored as a loss, but the best moves against it repeat with a foul of their own"
            }
            Self::Unforced => {
                "is stored as a loss, but can repeat for ever, with no worse foul than the other side's"
            }
            Self::Distance(stored, found) => {
                return write!(f, "is stored as lost in {stored} plies, but its moves give {found}");
            }
            Self::WinDistance(stored, found) => {
                return write!(f, "is stored as won in {stored} plies, but its moves give {found}");
            }
            Self::NotTrapped(plies) => {
                return write!(
                    f,
                    "is stored as lost in {plies} plies, as if by repetition, but is in no trap"
                );
            }
            Self::TrapClosesEarlier(found, stored) => {
                return write!(
                    f,
                    "is stored as lost in {stored} plies, but is in a trap that closes within {found}"
                );
            }
            Self::BadGuide(mv) => {
                return write!(f, "prefers {mv}, which is not one of its quickest wins");
            }
        })
    }
}
