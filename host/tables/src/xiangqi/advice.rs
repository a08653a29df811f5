//! The answer to a [`Query`]: the moves of a game's last position, weighed with its history and its
//! clock. Every front end asks here.

use std::ops::Deref;

use canju_core::xiangqi::Status;
use canju_core::xiangqi::advice::{self, History, Referee, Terms};
use canju_core::xiangqi::limit::Limit;
use canju_text::Game;

use crate::{
    Choice, Ending, Error, Line, Metric, Move, Position, Query, Ranking, Step, Tablebase, Wdl,
};

/// What [`Tablebase::ask`] answers: a [`Ranking`], and the line that follows from it.
pub struct Advice<'a> {
    tables: &'a Tablebase,
    game: Game,
    query: Query<'static, ()>,
    ranking: Ranking,
}

impl Deref for Advice<'_> {
    type Target = Ranking;

    fn deref(&self) -> &Ranking {
        &self.ranking
    }
}

impl std::fmt::Debug for Advice<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.ranking.fmt(f)
    }
}

impl Advice<'_> {
    /// Best play from the position, in this game: it keeps inside the limit, and makes no third
    /// occurrence that would draw.
    pub fn line(&self) -> Result<Line, Error> {
        if self.value().wdl() == Wdl::Draw {
            return Ok(Line::default());
        }
        let (mut game, mut ranking, mut steps) =
            (self.game.clone(), self.ranking.clone(), Vec::new());
        // A search that has failed once is not worth making again at every ply.
        let effort = if self.is_proved() { self.query.effort } else { 0 };
        let ending = loop {
            let best = match ranking.best() {
                None => break Ending::of(game.position(), &[]),
                Some(_) if ranking.value().wdl() == Wdl::Draw => break Ending::Drawn,
                Some(_) if ranking.is_over() => break Ending::Repetition,
                Some(_) if ranking.metric().is_none() => break Ending::NoDistances,
                Some(&best) => best,
            };
            if let Some(rest) = self.tables_line(&game, &ranking)? {
                steps.extend(rest.steps);
                return Ok(Line { steps, ending: rest.ending });
            }
            steps.push(Step::new(best.mv, best.repeats));
            game.play(best.mv).expect("a ranking has only legal moves");
            let query = Query { effort, ..self.query.about(&game) };
            ranking = match self.tables.rank(&query, Some(self.is_study()), false) {
                Err(Error::MissingTable { metric: Some(_), .. }) => break Ending::NoDistances,
                ranking => ranking?,
            };
        };
        Ok(Line { steps, ending: Some(ending) })
    }

    /// The tables' own line after one of the moves, if the game would let it be played out.
    pub fn line_after(&self, choice: &Choice) -> Result<Line, Error> {
        let mut game = self.game.clone();
        if choice.overruled || choice.value.wdl() == Wdl::Draw || game.play(choice.mv).is_err() {
            return Ok(Line::default());
        }
        let line = self.tables.line_in_detail(game.position(), self.metric(), self.query.detail)?;
        Ok(if self.highest_clock(&game, &line).is_some() { line } else { Line::default() })
    }

    /// Whether the loser can make the game longer than its distance, by checks or chases that it may
    /// not keep up for ever. This follows the whole line, and a little of the other longest defences.
    pub fn can_delay(&self) -> Result<bool, Error> {
        let position = self.game.position();
        let is_won = self.value().wdl() != Wdl::Draw && !self.is_over();
        match self.metric().filter(|_| is_won && self.tables.rules().has_fouls(position.material()))
        {
            Some(metric) => advice::can_delay(&mut self.tables.tables(), position, metric),
            None => Ok(false),
        }
    }

    /// Of some moves that keep a win, the one that a search of so many positions finds to force mate
    /// or a capture soonest. A table that cannot be read only ends the search.
    pub fn forcing_move(&self, moves: &[Move], effort: u32) -> Option<Move> {
        let found =
            advice::forcing_move(&mut self.tables.tables(), self.game.position(), moves, effort);
        found.ok().flatten()
    }

    /// The plies without a capture that draw this game.
    fn binding_limit(&self) -> Option<u32> {
        self.query.limit.filter(|_| !self.is_study())
    }

    /// How high the clock goes along a line, unless the game would be over before its last move.
    fn highest_clock(&self, game: &Game, line: &Line) -> Option<u32> {
        let (mut game, mut highest) = (game.clone(), game.clock());
        for step in &line.steps {
            let limit = self.binding_limit().map(|plies| Limit { plies, clock: game.clock() });
            if Status::of(game.start(), game.moves().iter().copied(), limit).is_over() {
                return None;
            }
            game.play(step.mv).ok()?;
            highest = highest.max(game.clock());
        }
        Some(highest)
    }

    /// The tables' own line, if neither the history nor the limit gives either side a better one.
    fn tables_line(&self, game: &Game, ranking: &Ranking) -> Result<Option<Line>, Error> {
        let position = game.position();
        if ranking.is_proved() && self.tables.history(&self.query.about(game)).has_repeated() {
            return Ok(None);
        }
        let line = self.tables.line_in_detail(position, ranking.metric(), self.query.detail)?;
        let starts_well = line.steps.first().map(|step| step.mv) == ranking.best().map(|it| it.mv);
        let Some(highest) = self.highest_clock(game, &line).filter(|_| starts_well) else {
            return Ok(None);
        };
        let is_far_off =
            |plies: u32| highest <= plies / 2 || game.is_bare() && !self.query.is_limit_named;
        let stands = self.binding_limit().is_none_or(is_far_off) || !ranking.is_proved();
        Ok(stands.then_some(line))
    }
}

impl Tablebase {
    /// The value of a game's last position and of every legal move, best first, with the game's
    /// history and its clock. See [`Query`] for an example.
    ///
    /// Of moves that draw, those come first that make it hardest for the other side.
    pub fn ask(&self, query: &Query<'_>) -> Result<Advice<'_>, Error> {
        let mut ranking = self.rank(query, None, false)?;
        ranking.press(&mut self.tables(), &self.history(query));
        Ok(Advice { tables: self, game: query.subject.clone(), query: query.about(&()), ranking })
    }

    fn history<'a>(&self, query: &Query<'a>) -> History<'a> {
        History::new(query.subject.start(), query.subject.moves(), self.rules(), query.book)
    }

    /// Whether a game from this start and clock is under no limit, since its win is longer.
    pub(crate) fn is_study<G>(
        &self,
        start: &Position,
        clock: u32,
        query: &Query<'_, G>,
    ) -> Result<bool, Error> {
        let Some(plies) = query.limit.filter(|_| clock == 0) else { return Ok(false) };
        let is_study = || {
            if self.judge(start, false)?.is_study(start, plies, query.effort)? {
                return Ok(true);
            } else if !self.rules().has_fouls(start.material()) {
                return Ok(false);
            }
            // The loser's checks can make a win longer than its distance.
            let ranking = self.rank(&query.about(&Game::new(*start)), Some(false), false)?;
            Ok(ranking.value().wdl() != ranking.table().wdl())
        };
        match is_study() {
            Err(Error::MissingTable { .. } | Error::NoSuchTable(_)) => Ok(false),
            is_study => is_study,
        }
    }

    /// The ranking that [`ask`](Self::ask) gives, but with equal moves in any order. `is_study` is
    /// for a caller that knows it already. If it `is_lazy`, the values that are the table's may
    /// stay unproved.
    pub(crate) fn rank(
        &self,
        query: &Query<'_>,
        is_study: Option<bool>,
        is_lazy: bool,
    ) -> Result<Ranking, Error> {
        let game = query.subject;
        let (position, material) = (game.position(), game.position().material());
        self.in_detail(material, query.detail, |metric| {
            let mut ranking = Ranking::of(&mut self.tables(), position, metric)?;
            if let Some(plies) = query.limit.filter(|_| game.is_bare() && !query.is_limit_named) {
                let after_capture =
                    if metric == Some(Metric::Dtc) { self.dtc_after_capture(material)? } else { 0 };
                if ranking.fits_from_the_start(
                    plies,
                    self.rules().has_fouls(material),
                    after_capture,
                ) {
                    return Ok(ranking);
                }
            }
            if query.limit.is_some() || !game.moves().is_empty() {
                let is_study = is_study
                    .map_or_else(|| self.is_study(game.start(), game.first_clock(), query), Ok)?;
                let limit = query.limit.map(|plies| Limit { plies, clock: game.clock() });
                let terms = Terms { limit, is_study, effort: query.effort, is_lazy };
                let judge = self.judge(position, limit.is_some() && !is_study)?;
                Referee::new(judge, &self.history(query), terms).weigh(&mut ranking)?;
            }
            Ok(ranking)
        })
    }
}
