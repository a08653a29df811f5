//! All that is looked up for one answer, whatever form that takes.

use canju_core::xiangqi::probe::{MOVE_LIMIT, run_past_move_limit};
use canju_tables::{Color, Ending, Error, Line, Move, Position, Query, Ranking, Tablebase, Wdl};
use canju_text::language::{Words, words};

/// What to tell someone who might play this line under a move limit.
pub(super) fn move_limit_warning(start: &Position, line: &[Move]) -> Option<Words> {
    run_past_move_limit(start, line).map(|run| {
        words!(
            "the winning line runs {run} plies without a capture, so a game under the usual move \
             limit of {MOVE_LIMIT} plies may be drawn first",
            "胜法中有 {run} 个半回合不吃子，按通常 {MOVE_LIMIT} 个半回合的自然限着，可能先被判和"
        )
    })
}

/// Everything that was looked up for one position.
pub struct Probed {
    /// The game's last position.
    pub position: Position,
    /// The plies since the last capture.
    pub clock: u32,
    /// Whether the game is a position alone, which is a question of theory.
    pub is_bare: bool,
    /// Whether the asker has named the move limit.
    pub is_limit_named: bool,
    /// The result, and every move.
    pub ranking: Ranking,
    /// The best line, if it was asked for.
    pub line: Option<Line>,
    /// Whether the loser can make the game longer by repeating, if that is known.
    pub can_delay: Option<bool>,
    /// Whether the result would be a draw if no repetition lost, if that is known.
    pub needs_repetition_rule: Option<bool>,
}

/// How far beyond a position's own moves to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// No further, for one position among many.
    Moves,
    /// Far enough to know whether the loser can delay.
    Delay,
    /// Along the whole line, which is kept.
    Line,
}

impl Probed {
    /// Asks the tables.
    pub fn look_up(tables: &Tablebase, query: &Query<'_>, depth: Depth) -> Result<Self, Error> {
        let (game, advice) = (query.subject(), tables.ask(query)?);
        let position = *game.position();
        let line = (depth == Depth::Line).then(|| advice.line()).transpose()?;
        let mut steps = line.iter().flat_map(|line| &line.steps);
        let is_won = advice.value().wdl() != Wdl::Draw;
        let can_delay =
            if is_won && advice.moves().iter().any(|it| it.repeats) || steps.any(|it| it.repeats) {
                Some(true)
            } else if is_won
                && tables.rules().has_fouls(position.material())
                && (depth == Depth::Moves || advice.metric().is_none())
            {
                None
            } else {
                match advice.can_delay() {
                    Err(Error::MissingTable { .. }) => None,
                    can_delay => Some(can_delay?),
                }
            };
        Ok(Self {
            position,
            clock: game.clock(),
            is_bare: game.is_bare(),
            is_limit_named: query.is_limit_named(),
            ranking: advice.clone(),
            line,
            can_delay,
            needs_repetition_rule: tables.needs_repetition_rule(&position)?.filter(|_| is_won),
        })
    }

    /// The warning about a long line, if there is no limit.
    pub fn warning(&self, line: &[Move]) -> Option<Words> {
        move_limit_warning(&self.position, line).filter(|_| self.ranking.limit().is_none())
    }

    /// The moves of the best line.
    pub fn line(&self) -> Option<Vec<Move>> {
        self.line.as_ref().map(Line::moves)
    }

    /// How the best line ends.
    pub fn ending(&self) -> Option<Ending> {
        self.line.as_ref()?.ending
    }

    /// The best move, unless the game is over.
    pub fn best(&self) -> Option<Move> {
        self.ranking.best().map(|best| best.mv)
    }

    /// Who wins with best play.
    pub fn winner(&self) -> Option<Color> {
        match self.ranking.value().wdl() {
            Wdl::Win => Some(self.position.turn()),
            Wdl::Draw => None,
            Wdl::Loss => Some(!self.position.turn()),
        }
    }
}
