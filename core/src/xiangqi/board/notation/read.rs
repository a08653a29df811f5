//! Reading a move. The text becomes a description, and the legal moves are held against it.

use core::fmt;
use core::str::FromStr;

use super::by_files::{self, ByFiles};
use super::by_squares::{BySquares, Ranks, by_digits, by_squares};
use super::relative::Relative;
use crate::xiangqi::{Kind, Move, Moves, Position};

/// Whose letters a move such as `P5.4` is in: a pawn's step in WXF, or a cannon's in Vietnamese.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Letters {
    /// WXF's.
    Wxf,
    /// Vietnamese.
    Vietnamese,
}

/// Why a text does not name one legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// It is in no known notation.
    Unreadable,
    /// No legal move fits it.
    Illegal,
    /// Both of these legal moves fit it.
    Ambiguous(Move, Move),
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable => f.write_str("is not a move such as h2e2, C2=5 or 炮二平五"),
            Self::Illegal => f.write_str("is not a legal move"),
            Self::Ambiguous(a, b) => write!(f, "is ambiguous: it can be {a} or {b}"),
        }
    }
}

impl core::error::Error for MoveError {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Exact(Move),
    Squares(BySquares),
    Files(ByFiles, Option<Letters>),
    /// It can be read as WXF and as Vietnamese.
    Twofold {
        wxf: ByFiles,
        vietnamese: ByFiles,
    },
}

/// A move in any notation, before it is held against a position.
///
/// ```
/// use canju_core::xiangqi::{Position, Ranks, WrittenMove};
///
/// let position: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
/// for text in ["f7d6", "F7-D6", "H4-6", "傌四退六", "Nd6", "5233"] {
///     let mv = text.parse::<WrittenMove>()?.resolve(&position, Ranks::FromZero)?;
///     assert_eq!(mv.to_string(), "f7d6");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenMove(Form);

fn by_files(text: &[char]) -> Option<Form> {
    Some(match (by_files::wxf_or_chinese(text), by_files::vietnamese(text)) {
        (Some(wxf), Some(vietnamese)) => Form::Twofold { wxf, vietnamese },
        (Some(mv), None) => {
            Form::Files(mv, text.iter().all(char::is_ascii).then_some(Letters::Wxf))
        }
        (None, mv) => Form::Files(mv?, Some(Letters::Vietnamese)),
    })
}

impl FromStr for WrittenMove {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let mut letters = heapless::Vec::<char, 10>::new();
        for letter in text.trim_end_matches(['!', '?']).chars() {
            letters.push(letter).map_err(|_| MoveError::Unreadable)?;
        }
        (by_digits(&letters).map(Form::Exact))
            .or_else(|| by_squares(&letters).map(Form::Squares))
            .or_else(|| by_files(&letters))
            .map(Self)
            .ok_or(MoveError::Unreadable)
    }
}

fn moves_where(position: &Position, fits: impl Fn(Move) -> bool) -> Moves {
    let mut fitting = Moves::default();
    position.moves().into_iter().filter(|&mv| fits(mv)).for_each(|mv| fitting.push(mv));
    fitting
}

impl WrittenMove {
    /// The numbering that the text itself proves, by a rank 0 or 10.
    pub fn ranks(&self) -> Option<Ranks> {
        let Form::Squares(mv) = self.0 else { return None };
        mv.ranks()
    }

    /// The letters that the text itself points to, since in the others it could be no move.
    pub fn letters(&self) -> Option<Letters> {
        match self.0 {
            Form::Files(_, letters) => letters,
            Form::Twofold { wxf, vietnamese } => {
                match (wxf.is_possible(), vietnamese.is_possible()) {
                    (true, false) => Some(Letters::Wxf),
                    (false, true) => Some(Letters::Vietnamese),
                    _ => None,
                }
            }
            Form::Exact(_) | Form::Squares(_) => None,
        }
    }

    /// Whether it is SAN, as `Che2` is, whose ranks have no standard numbering.
    pub fn is_san(&self) -> bool {
        matches!(self.0, Form::Squares(mv) if mv.is_san())
    }

    /// Every legal move that fits. `letters` is what is known of the list that it stands in.
    pub fn readings(&self, position: &Position, ranks: Ranks, letters: Option<Letters>) -> Moves {
        let by_files = |forms: &[ByFiles]| {
            let fits = |mv: Relative| forms.iter().any(|form| form.fits(&mv));
            moves_where(position, |mv| Relative::new(position, mv).is_some_and(fits))
        };
        match self.0 {
            Form::Exact(exact) => moves_where(position, |mv| mv == exact),
            Form::Squares(form) => match moves_where(position, |mv| form.fits(position, mv, ranks))
            {
                strict if !strict.is_empty() => strict,
                _ => moves_where(position, |mv| form.fits_loosely(position, mv, ranks)),
            },
            Form::Files(form, _) => by_files(&[form]),
            Form::Twofold { wxf, vietnamese } => match letters {
                Some(Letters::Wxf) => by_files(&[wxf]),
                Some(Letters::Vietnamese) => by_files(&[vietnamese]),
                // `C` is a rare letter for the Vietnamese pawn, and WXF's only one for the cannon.
                None if wxf.kind() == Some(Kind::Cannon) => by_files(&[wxf]),
                None => by_files(&[wxf, vietnamese]),
            },
        }
    }

    /// The one legal move that fits.
    pub fn resolve(&self, position: &Position, ranks: Ranks) -> Result<Move, MoveError> {
        match *self.readings(position, ranks, None) {
            [] => Err(MoveError::Illegal),
            [mv] => Ok(mv),
            [a, b, ..] => Err(MoveError::Ambiguous(a, b)),
        }
    }
}
