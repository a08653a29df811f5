//! From stored values to answers: distances of wins, ranked moves, the best move and the winning
//! line.

mod ending;
mod line;
mod results;
mod search;
mod visited;

pub use ending::{Ending, MOVE_LIMIT, run_past_move_limit};
pub use line::{LineError, Step, line, line_to_capture};
pub use results::best_by;
pub(crate) use results::order_by_result;
pub(crate) use search::outcome_of_move;
pub use search::{Answer, RankedMove, Tables, answer, best, outcome, wdl};
pub use visited::Visit;
