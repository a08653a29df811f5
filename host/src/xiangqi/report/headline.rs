//! The sentences that say who wins a game, and how it ends.

use super::line::plies;
use crate::xiangqi::limit::{Reason, Verdict};
use crate::{Color, Ending, Line, Metric, Position, Ranking, Value, Wdl};

pub(super) fn ending_sentence(ending: Ending, loser: Color) -> String {
    match ending {
        Ending::Checkmate => format!("{loser} is checkmated."),
        Ending::Stalemate => format!("{loser} is stalemated, which loses."),
        Ending::Repetition => format!(
            "{loser} has kept up a perpetual check or chase, and loses by the repetition rule."
        ),
        Ending::NoDistances => format!(
            "{loser} is lost, but the line stops here: this table has no distances to lead it."
        ),
        Ending::Drawn => "Along this line the game is drawn first.".to_owned(),
        other => format!("{loser} loses by {other}."),
    }
}

pub(super) fn winner(position: &Position, value: Value) -> Option<Color> {
    match value.wdl() {
        Wdl::Win => Some(position.turn()),
        Wdl::Draw => None,
        Wdl::Loss => Some(!position.turn()),
    }
}

/// How soon a win comes, as words to follow "wins". It names a mate only if the line bears it out.
fn how_soon(ranking: &Ranking, line: Option<&Line>, delayer: Option<Color>) -> String {
    let Some((metric, distance)) = ranking.metric().zip(ranking.value().plies()) else {
        return String::new();
    };
    let is_mate = |line: &&Line| matches!(line.ending, Some(Ending::Checkmate | Ending::Stalemate));
    let length = line.filter(is_mate).map(|line| line.steps.len() as u32);
    let mate = |length: u32| format!(" in {} (mate in {})", plies(length), length.div_ceil(2));
    match (metric, length.filter(|&length| length != distance), delayer) {
        (Metric::Dtc, ..) => format!(", {} from mate or a capture", plies(distance)),
        (Metric::Dtm, Some(length), Some(loser)) => {
            format!("{} along the line, where {loser} delays by repeating", mate(length))
        }
        (Metric::Dtm, Some(length), None) => format!("{} along the line", mate(length)),
        (Metric::Dtm, None, Some(loser)) => {
            format!(" in {}, and as many more as {loser} can gain by repeating", plies(distance))
        }
        (Metric::Dtm, None, None) => mate(distance),
    }
}

fn drawn(position: &Position, ranking: &Ranking) -> String {
    let reason =
        ranking.limit().map(|(_, reason)| reason).filter(|it| it.verdict() == Verdict::Drawn);
    match (ranking.is_over(), winner(position, ranking.table())) {
        (true, _) if ranking.best().is_some_and(|best| best.overruled) => {
            "The game is drawn already: the position has occurred three times.".to_owned()
        }
        (true, _) => format!("The game is drawn already: {}.", Reason::Reached),
        (false, None) => "The position is a draw.".to_owned(),
        (false, Some(side)) => format!(
            "The game is a draw, though the table favours {side}: {}.",
            reason.unwrap_or(Reason::DrawnByRepetition)
        ),
    }
}

/// The result of a game in a sentence. `is_bare` says that the game is a position alone.
pub(super) fn headline(
    position: &Position,
    ranking: &Ranking,
    line: Option<&Line>,
    can_delay: bool,
    is_bare: bool,
) -> String {
    let Some(side) = winner(position, ranking.value()) else { return drawn(position, ranking) };
    let Some(best) = ranking.best() else {
        return format!("{side} wins: {}", ending_sentence(Ending::of(position, &[]), !side));
    };
    if ranking.is_over() || best.overruled {
        return format!(
            "{side} wins by the repetition rule, since {} checks or chases perpetually.",
            !side
        );
    }
    let soon = how_soon(ranking, line, can_delay.then_some(!side));
    let limit = ranking.limit().map(|(limit, _)| format!("the limit of {}", plies(limit.plies)));
    match limit {
        Some(limit) if is_bare && !ranking.is_proved() => {
            format!("{side} wins{soon}, in theory: whether that fits {limit} is not known.")
        }
        _ if !ranking.is_proved() => format!(
            "Not proved: the table favours {side}, but the game may be drawn before that tells."
        ),
        Some(limit) if ranking.is_study() => format!(
            "{side} wins{soon}, in theory: the game starts from a win that {limit} would draw, so \
             that is left out."
        ),
        _ => format!("{side} wins{soon}."),
    }
}
