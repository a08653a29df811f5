//! Exact endgame databases: xiangqi [tablebases](Tablebase) and backgammon [bearoff] databases.
//!
//! This is the one crate that a program names. It gathers what stays the same from release to release,
//! and the crates behind it do the work. A method that takes or gives a type which is not named here
//! serves those crates, and may change.
//!
//! # Features
//!
//! All are on by default. An engine needs none of them, and builds faster with
//! `default-features = false`.
//!
//! - `records`: the readers of files of games, in [`records`].
//! - `cli`: the `canju` command.
//! - `serve`: its HTTP server.

pub use canju_tables::{
    Advice, Answer, Census, Choice, Color, Counts, Detail, Ending, Error, Fingerprint, Foul,
    Generator, Job, Kind, Line, Material, Metric, Move, MoveError, Outcome, Piece, Position,
    Progress, Proof, Query, RankedMove, Ranking, Repetition, Rulebook, Rules, Square, Stats, Step,
    Tablebase, Value, Verified, Wdl, Wins, bearoff, limit, study,
};
pub use canju_text::Game;

/// Positions, materials and moves as people and other programs write them.
///
/// ```
/// use canju::notation::{parse_game, parse_material, parse_position};
///
/// let position = parse_position("https://www.chessdb.cn/query/?3k5/9/5H3/9/2e6/9/9/9/4K4/9_r")?;
/// assert_eq!(position.to_string(), "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w");
/// assert_eq!(parse_material("单马对单象")?, position.material());
/// assert_eq!(parse_game("startpos moves 炮二平五 H8+7")?.moves()[1].to_string(), "h9g7");
/// # Ok::<(), canju::notation::ParseError>(())
/// ```
pub mod notation {
    pub use canju_text::notation::{
        MoveText, Notation, ParseError, Ranks, parse_game, parse_game_with, parse_material,
        parse_materials, parse_move, parse_place, parse_position,
    };
}

/// Games and studies, and the files that people keep them in. docs/records.md describes the formats.
///
/// A `Reader` tells the format by the contents, and gives each game as a [`Record`](records::Record).
/// What it does not understand is an entry of its own, or one of a record's
/// [`problems`](records::Record::problems), and the rest is still read.
///
/// ```
/// # #[cfg(feature = "records")] {
/// use canju::records::{Content, Reader};
///
/// let pgn = "[FEN \"3k5/9/5N3/9/2b6/9/9/9/4K4/9 w\"]\n1. 马四退六 {the only move} (1. e1e0) 1-0";
/// let entry = Reader::new(pgn.as_bytes(), None).next().unwrap();
/// let Content::Record(record) = entry.content else { panic!() };
/// assert_eq!(record.main_line().moves()[0].to_string(), "f7d6");
/// assert_eq!(record.nodes()[0].children().len(), 2);
/// assert_eq!(record.nodes()[1].comments(), ["the only move"]);
/// # }
/// ```
pub mod records {
    #[cfg(feature = "records")]
    pub use canju_records::{Content, Entry, Listing, Pace, Reader, Unlisted, list_files};
    pub use canju_text::record::{Node, Problem, Record};
}
