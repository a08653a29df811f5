//! Best play for as long as the tables have distances to lead it.

use canju_core::xiangqi::probe::{self, Ending, LineError, Step, Visit};

use crate::store::Content;
use crate::{Detail, Error, Metric, Move, Position, Tablebase, Wdl};

/// The plies that a line has room for at first. Few are longer.
const USUAL_PLIES: usize = 256;

/// Best play from a won or lost position to the end of the game, or to where the tables have
/// results alone. A draw has no moves and no ending.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its moves, with those that repeat marked.
    pub steps: Vec<Step>,
    /// Why it ends where it does.
    pub ending: Option<Ending>,
}

impl Line {
    /// A winning line that runs to the end of the game.
    pub(crate) fn whole(start: &Position, steps: Vec<Step>) -> Self {
        let line = Self { steps, ending: None };
        Self { ending: Some(Ending::of(start, &line.moves())), ..line }
    }

    /// Its moves.
    pub fn moves(&self) -> Vec<Move> {
        self.steps.iter().map(|step| step.mv).collect()
    }
}

/// What a walk of core's finds, once it has been given enough room.
fn with_room(
    mut walk: impl FnMut(&mut [Step], &mut [Visit]) -> Result<usize, LineError<Error>>,
) -> Result<Vec<Step>, Error> {
    let mut plies = USUAL_PLIES;
    loop {
        let mut steps = vec![Step::EMPTY; plies];
        match walk(&mut steps, &mut vec![Visit::EMPTY; 2 * plies]) {
            Ok(length) => return Ok(steps[..length].to_vec()),
            Err(LineError::Tables(error)) => return Err(error),
            Err(LineError::NoRoom) => plies *= 4,
            Err(other) => unreachable!("canju-core has a new error: {other}"),
        }
    }
}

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
        let steps = with_room(|steps, visits| {
            probe::line(&mut self.tables(), position, metric, steps, visits).map(<[_]>::len)
        });
        let steps = steps.map_err(|error| error.needed_for(position.material(), metric))?;
        Ok(steps.iter().map(|step| step.mv).collect())
    }

    /// The line that starts in a metric, and after each capture goes on in that, or else in another
    /// if `detail` allows it.
    pub fn line_in_detail(
        &self,
        start: &Position,
        metric: Option<Metric>,
        detail: Detail,
    ) -> Result<Line, Error> {
        if self.wdl(start)? == Wdl::Draw {
            return Ok(Line::default());
        }
        let others = [Metric::Dtm, Metric::Dtc].into_iter().filter(|_| detail == Detail::Most);
        let (mut line, mut position) = (Vec::new(), *start);
        while !position.moves().is_empty() {
            let material = position.material();
            let mut metrics = metric.into_iter().chain(others.clone());
            let Some(metric) = metrics.find(|&it| self.offers(material, Content::Distances(it)))
            else {
                return Ok(Line { steps: line, ending: Some(Ending::NoDistances) });
            };
            let steps = with_room(|steps, visits| {
                let tables = &mut self.tables();
                probe::line_to_capture(tables, &position, metric, steps, visits).map(<[_]>::len)
            });
            for step in steps.map_err(|error| error.needed_for(start.material(), metric))? {
                position = position.after(step.mv);
                line.push(step);
            }
            if position.material() == material {
                break;
            }
        }
        Ok(Line::whole(start, line))
    }
}
