//! A question for the tables.

use canju_core::xiangqi::probe::MOVE_LIMIT;
use canju_text::Game;

use crate::store::Content;
use crate::{Metric, Repetition, Rulebook};

/// How many of the loser's positions one search may look into. That takes up to about a second.
const USUAL_EFFORT: u32 = 10_000;
const HURRIED_EFFORT: u32 = 2_000;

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
    pub fn of(content: Option<Content>) -> Self {
        content.map_or(Self::Most, |content| content.metric().into())
    }
}

/// What an answer's metric is called: `dtm`, `dtc`, or for none `wdl`.
pub fn metric_name(metric: Option<Metric>) -> &'static str {
    metric.map_or(Content::Results, Content::Distances).extension()
}

/// A question: a game with its start, its clock and its moves, a rule book and a move limit.
///
/// It is about the last position of a [`Game`], for [`ask`](crate::Tablebase::ask), or about each move of a
/// [`Record`](canju_text::record::Record), for [`review`](crate::Tablebase::review).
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
///
/// // The horse needs three plies to take the elephant.
/// let late = game.clone().with_clock(98);
/// assert_eq!(tables.ask(&Query::new(&late))?.value().wdl(), Wdl::Win);
/// assert_eq!(tables.ask(&Query::new(&late).limit(100))?.value().wdl(), Wdl::Draw);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Query<'a, G = Game> {
    pub(crate) subject: &'a G,
    pub(crate) detail: Detail,
    pub(crate) limit: Option<u32>,
    /// Whether the limit has been named, so that even a bare position's verdict is searched for.
    pub(crate) is_limit_named: bool,
    pub(crate) book: Rulebook,
    pub(crate) effort: u32,
}

impl<'a, G> Query<'a, G> {
    /// Asks for the most that the tables have, under `axf-1` and a move limit of 120 plies.
    pub fn new(subject: &'a G) -> Self {
        Self {
            subject,
            detail: Detail::Most,
            limit: Some(MOVE_LIMIT),
            is_limit_named: false,
            book: Rulebook::Axf1,
            effort: USUAL_EFFORT,
        }
    }

    /// Sets how much the answer is to say. It takes a [`Metric`] too.
    #[must_use]
    pub fn detail(self, detail: impl Into<Detail>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Sets the plies without a capture that draw the game. With 0, none do.
    #[must_use]
    pub fn limit(self, plies: u32) -> Self {
        Self { limit: (plies > 0).then_some(plies), is_limit_named: true, ..self }
    }

    /// Sets the rule book that judges the game's repetitions. The tables' own are always `axf-1`'s.
    #[must_use]
    pub fn rulebook(self, book: Rulebook) -> Self {
        Self { book, ..self }
    }

    /// Searches a fifth as far, for a player whose clock is running. More results stay unproved.
    #[must_use]
    pub fn hurry(self) -> Self {
        let is_limit_named = self.limit != Some(MOVE_LIMIT);
        Self { effort: HURRIED_EFFORT, is_limit_named, ..self }
    }

    /// What is asked about.
    pub fn subject(&self) -> &'a G {
        self.subject
    }

    /// Whether the asker has named the limit.
    pub fn is_limit_named(&self) -> bool {
        self.is_limit_named
    }

    /// Sets the limit, if one is given.
    pub fn limit_if_any(self, plies: Option<u32>) -> Self {
        plies.into_iter().fold(self, Self::limit)
    }

    /// The same question about something else.
    pub(crate) fn about<'b, H>(&self, subject: &'b H) -> Query<'b, H> {
        let Self { detail, limit, is_limit_named, book, effort, .. } = *self;
        Query { subject, detail, limit, is_limit_named, book, effort }
    }
}

impl Query<'_> {
    /// What the rule book says of the moves since the last position previously occurred; `None` if it
    /// is new. It needs no tables.
    pub fn repetition(&self) -> Option<Repetition> {
        Repetition::find_under(
            self.subject.start(),
            self.subject.moves().iter().copied(),
            self.book,
        )
    }
}
