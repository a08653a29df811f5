//! Choosing an exercise from a sample of a table. docs/board.md gives the method.

use canju_core::xiangqi::index::{Layout, Slot};
use canju_core::xiangqi::study::is_quiet;

use crate::{Color, Error, Material, Metric, Position, Tablebase, Wdl};

/// The most positions that are drawn, and the most of them that are kept.
const DRAWN: usize = 200_000;
const KEPT: usize = 600;
/// The positions whose lines are played out, to choose one of them.
const COMPARED: usize = 7;

/// How hard an exercise is among those of its ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Short, with many right moves.
    Easy,
    /// In the middle.
    Medium,
    /// Long, with few.
    Hard,
}

impl Level {
    /// Where it lies in a list that begins with the easiest, in hundredths.
    fn share(self) -> std::ops::Range<usize> {
        match self {
            Self::Easy => 0..20,
            Self::Medium => 45..75,
            Self::Hard => 95..100,
        }
    }
}

/// What an exercise is to be.
#[derive(Clone, Copy, Debug)]
pub struct Drill {
    /// The ending, with the stronger side as Red.
    pub material: Material,
    /// What the pupil is to get: a win with Red, or a draw with Black.
    pub result: Wdl,
    /// How hard it is.
    pub level: Level,
    /// The same seed gives the same exercise.
    pub seed: u64,
}

impl Tablebase {
    /// A quick guess at how hard a position is, unless it is no exercise: a win's length, or the share
    /// of a draw's moves that lose.
    fn rough_difficulty(&self, position: &Position, result: Wdl) -> Result<Option<u32>, Error> {
        if !is_quiet(position) || self.wdl(position)? != result {
            return Ok(None);
        } else if result == Wdl::Win {
            return Ok(self.outcome(position, Metric::Dtm)?.plies().filter(|&plies| plies > 1));
        }
        let (moves, mut losing) = (position.moves(), 0);
        for &mv in moves.iter() {
            losing += u32::from(self.wdl(&position.after(mv))? == Wdl::Win);
        }
        Ok((losing > 0).then(|| 1000 * losing / moves.len() as u32))
    }

    /// A quiet position for the pupil to move in, which passes `is_new`. It is `None` if a large sample
    /// of the table has none.
    pub fn exercise(
        &self,
        drill: &Drill,
        is_new: impl Fn(&Position) -> bool,
    ) -> Result<Option<Position>, Error> {
        let layout = Layout::new(drill.material)?;
        let pupil = if drill.result == Wdl::Win { Color::Red } else { Color::Black };
        let mut random = fastrand::Rng::with_seed(drill.seed);
        let mut sample = Vec::new();
        for _ in 0..DRAWN {
            let Some(position) = layout.position(Slot(random.u64(..layout.slots())), pupil) else {
                continue;
            };
            let position = if random.bool() { position.mirrored() } else { position };
            let rough = self.rough_difficulty(&position, drill.result)?;
            sample.extend(rough.filter(|_| is_new(&position)).map(|rough| (rough, position)));
            if sample.len() == KEPT {
                break;
            }
        }
        sample.sort_by_key(|&(rough, _)| rough);
        let share = drill.level.share();
        let band = sample.len() * share.start / 100..(sample.len() * share.end).div_ceil(100);
        let band = &mut sample[band];
        random.shuffle(band);

        let mut compared = Vec::new();
        for &(_, position) in band.iter().take(COMPARED) {
            compared
                .extend(self.difficulty(&position, Metric::Dtm)?.map(|it| (it.points, position)));
        }
        compared.sort_by_key(|&(points, _)| points);
        Ok(compared.get(compared.len() * share.start / 100).map(|&(_, position)| position))
    }
}
