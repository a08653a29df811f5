//! A question for the tables.

use canju_core::xiangqi::probe::MOVE_LIMIT;

use crate::store::Content;
use crate::{Game, Metric};

/// How much an answer is to say beside the results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The most that the tables have: DTM, else DTC, else results alone.
    #[default]
    Most,
    /// Results alone.
    Results,
    /// These distances. Their lack is an error.
    Distances(Metric),
}

impl From<Metric> for Detail {
    fn from(metric: Metric) -> Self {
        Self::Distances(metric)
    }
}

/// No metric stands for results alone, as it does in an answer.
impl From<Option<Metric>> for Detail {
    fn from(metric: Option<Metric>) -> Self {
        metric.map_or(Self::Results, Self::Distances)
    }
}

impl Detail {
    /// What one kind of file gives, or with none the most that there is.
    pub(crate) fn of(content: Option<Content>) -> Self {
        content.map_or(Self::Most, |content| content.metric().into())
    }
}

/// What an answer's metric is called: `dtm`, `dtc`, or for none `wdl`.
pub(crate) fn metric_name(metric: Option<Metric>) -> &'static str {
    metric.map_or(Content::Results, Content::Distances).extension()
}

/// A question about a [`Game`], for [`ask`](crate::Tablebase::ask), or about each move of a
/// [`Record`](crate::records::Record), for [`review`](crate::Tablebase::review).
///
/// ```
/// # let dir = tempfile::tempdir()?;
/// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
/// # let tables = canju::Tablebase::open(&dir)?;
/// use canju::{Detail, Query, Wdl, notation::parse_game};
///
/// let game = parse_game("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w")?;
/// assert_eq!(tables.ask(&Query::new(&game))?.value().plies(), Some(9));
///
/// let advice = tables.ask(&Query::new(&game).detail(Detail::Results))?;
/// assert_eq!((advice.value().wdl(), advice.value().plies()), (Wdl::Win, None));
/// assert_eq!(advice.best().unwrap().mv.to_string(), "f7d6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Query<'a, G = Game> {
    pub(crate) subject: &'a G,
    pub(crate) detail: Detail,
    pub(crate) limit: Option<u32>,
    /// Whether someone's clock may be running, so that the answer must come at once.
    pub(crate) is_urgent: bool,
}

impl<'a, G> Query<'a, G> {
    /// Asks for the most that the tables have, under a move limit of 120 plies.
    pub fn new(subject: &'a G) -> Self {
        Self { subject, detail: Detail::Most, limit: Some(MOVE_LIMIT), is_urgent: false }
    }

    /// Sets how much the answer is to say. It takes a [`Metric`] too.
    #[must_use]
    pub fn detail(self, detail: impl Into<Detail>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Sets the plies without a capture that draw the game. With 0, none do.
    #[must_use]
    pub fn limit(self, plies: u32) -> Self {
        Self { limit: (plies > 0).then_some(plies), ..self }
    }

    pub(crate) fn urgent(self) -> Self {
        Self { is_urgent: true, ..self }
    }
}
