//! The move limit, which draws a game after so many plies without a capture.
//!
//! ```
//! # let dir = tempfile::tempdir()?;
//! # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
//! # let tables = canju::Tablebase::open(&dir)?;
//! use canju::limit::Verdict;
//! use canju::{Query, notation::parse_game};
//!
//! let game = parse_game("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w - - 98 60")?;
//! let (limit, reason) = tables.ask(&Query::new(&game).limit(100))?.limit().unwrap();
//! assert_eq!((limit.left(), reason.verdict()), (2, Verdict::Drawn));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use canju_core::xiangqi::limit::{Limit, Reason, Verdict};
