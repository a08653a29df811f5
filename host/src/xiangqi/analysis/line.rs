//! The memory for core's search of the winning line.

use canju_core::xiangqi::probe::{self, LineError, Step, Visit};

use crate::{Error, Metric, Move, Position, Tablebase};

/// The plies that a line has room for at first. Few are longer.
const USUAL_PLIES: usize = 256;

impl Tablebase {
    /// Best play from a won or lost position to the end of the game, through captures in either
    /// metric. A draw has no line.
    ///
    /// The winner always plays [`best`](Self::best). So does the loser, until a position comes
    /// round again; then it takes the shortest way out of the trap. The line can therefore be
    /// longer than the distance. If the trap has no way out the line ends with the cycle, in a
    /// position that still has legal moves.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// let position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
    /// let line = tables.line(&position, canju::Metric::Dtm)?;
    /// let end = line.iter().fold(position, |position, &mv| position.after(mv));
    /// assert!(line.len() == 9 && end.moves().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn line(&self, position: &Position, metric: Metric) -> Result<Vec<Move>, Error> {
        Ok(self.steps(position, metric)?.iter().map(|step| step.mv).collect())
    }

    /// [`line`](Self::line), with the moves that repeat marked.
    pub(crate) fn steps(&self, start: &Position, metric: Metric) -> Result<Vec<Step>, Error> {
        let mut plies = USUAL_PLIES;
        loop {
            let mut steps = vec![Step::EMPTY; plies];
            let mut visits = vec![Visit::EMPTY; 2 * plies];
            match probe::line(&mut self.tables(), start, metric, &mut steps, &mut visits) {
                Ok(line) => return Ok(line.to_vec()),
                Err(LineError::Tables(error)) => {
                    return Err(error.needed_for(start.material(), metric));
                }
                Err(LineError::NoRoom) => plies *= 4,
                Err(other) => unreachable!("canju-core has a new error: {other}"),
            }
        }
    }
}
