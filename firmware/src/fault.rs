//! What can be wrong with a card or its pack.

use core::fmt;

/// The most pieces that a pack may lie in.
pub const MAX_PIECES: usize = 128;

/// Why a medium cannot hand over a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// No card answers.
    NoCard,
    /// The card failed to read this sector.
    Unreadable(u32),
    /// The card has no FAT16 or FAT32 file system.
    NoFileSystem,
    /// The card has an exFAT file system.
    ExFat,
    /// No pack was found.
    NoPack,
    /// The pack lies in more pieces than can be remembered.
    Fragmented,
    /// The file system's record of where a file or folder lies makes no sense.
    BrokenChain,
    /// A sector past the end of the pack was asked for.
    PastEnd,
    /// This sector keeps failing the card's own checksum, even on the slowest bus.
    Checksum(u32),
    /// A card answers, but does not start.
    NoStart,
    /// The pack that comes first is damaged or was not copied to its end.
    Incomplete,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCard => f.write_str("no card"),
            Self::Unreadable(sector) => write!(f, "the card cannot read sector {sector}"),
            Self::NoFileSystem => f.write_str("no FAT16 or FAT32 file system on the card"),
            Self::ExFat => f.write_str("the card is exFAT: format it as FAT32"),
            Self::NoPack => f.write_str("no pack in the card's top folder"),
            Self::Fragmented => write!(
                f,
                "the pack is fragmented into more than {MAX_PIECES} pieces: format the card and copy it again"
            ),
            Self::BrokenChain => f.write_str("the card's file system is damaged"),
            Self::PastEnd => f.write_str("the pack is cut short, or a part of it is missing"),
            Self::Checksum(sector) => {
                write!(f, "the card sends sector {sector} with a bad checksum: check its wires")
            }
            Self::NoStart => f.write_str("the card does not start: check its supply"),
            Self::Incomplete => f.write_str("the card's first pack is damaged or half copied"),
        }
    }
}

impl core::error::Error for Fault {}
