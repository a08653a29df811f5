//! What the tables know of a position that lies one capture outside them.

use canju_tables::{Metric, Move, Query, Tablebase, Wdl};
use canju_text::Game;

/// The captures whose results the tables prove, in this game.
#[derive(Default)]
pub struct Captures {
    /// The one that wins soonest, with the plies of that win if it has a distance to mate.
    pub win: Option<(Move, Option<u32>)>,
    pub losses: Vec<Move>,
}

impl Captures {
    /// Looks at each of the allowed moves that captures. One whose table is missing, or cannot be
    /// read, proves nothing.
    pub fn of(tables: &Tablebase, game: &Game, allowed: &[Move], limit: Option<u32>) -> Self {
        let mut found = Self::default();
        for &mv in allowed.iter().filter(|&&mv| game.position().is_capture(mv)) {
            let mut next = game.clone();
            let Ok(()) = next.play(mv) else { continue };
            let Ok(advice) = tables.ask(&Query::new(&next).limit(limit.unwrap_or(0)).hurry())
            else {
                continue;
            };
            // Results alone can prove nothing under a limit, and are the best that there is to go by.
            if !advice.is_proved() && advice.metric().is_some() {
                continue;
            }
            let to_mate = advice.value().plies().filter(|_| advice.metric() == Some(Metric::Dtm));
            let is_sooner = |(_, best): (Move, Option<u32>)| {
                to_mate.is_some_and(|plies| best.is_none_or(|best| plies + 1 < best))
            };
            match advice.value().wdl() {
                Wdl::Loss if found.win.is_none_or(is_sooner) => {
                    found.win = Some((mv, to_mate.map(|plies| plies + 1)));
                }
                Wdl::Win => found.losses.push(mv),
                _ => {}
            }
        }
        found
    }
}
