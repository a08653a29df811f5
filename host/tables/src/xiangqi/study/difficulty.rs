//! How hard a position is as an exercise.

use canju_core::xiangqi::study::{Difficulty, holding_line};

use crate::{Error, Metric, Position, Tablebase, Wdl};

impl Tablebase {
    /// How hard it is for the side to move to win a won position, along its best line by `metric`;
    /// or to hold a drawn one for [`HOLD_PLIES`](crate::study::HOLD_PLIES) against the moves that
    /// [`ask`](Self::ask) puts first. A draw needs no distances, and a loss has no difficulty.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// let position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
    /// let difficulty = tables.difficulty(&position, canju::Metric::Dtm)?.unwrap();
    /// assert_eq!((difficulty.result, difficulty.turns), (canju::Wdl::Win, 5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn difficulty(
        &self,
        position: &Position,
        metric: Metric,
    ) -> Result<Option<Difficulty>, Error> {
        let line = match self.wdl(position)? {
            Wdl::Win => self.line(position, metric)?,
            Wdl::Draw => holding_line(&mut self.tables(), position, self.rules())?.to_vec(),
            Wdl::Loss => return Ok(None),
        };
        Difficulty::along(&mut self.tables(), position, &line)
    }
}
