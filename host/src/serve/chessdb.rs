//! chessdb.cn's `chessdb.php`, as far as it concerns endgame tables and the repetition rule.

use super::chessdb_reply::{RankedJson, Reply, RuledJson, SearchJson};
use super::reply::{Refusal, Response};
use super::request::Parameters;
use super::trouble::Trouble;
use crate::json::strings;
use crate::xiangqi::notation::parse_position;
use crate::{Error, Game, Metric, Move, Outcome, Position, RankedMove, Tablebase, Wdl};

const MATE: i64 = 30_000;
/// chessdb's own limit, which also bounds the work of one request.
const MAX_MOVELIST: usize = 2046;

fn score(outcome: Outcome) -> i64 {
    match outcome {
        Outcome::Win(plies) => MATE - i64::from(plies),
        Outcome::Draw => 0,
        Outcome::Loss(plies) => i64::from(plies) - MATE,
    }
}

/// A position with its moves that are not banned, best first. There is at least one.
struct Ranking<'a> {
    tablebase: &'a Tablebase,
    position: Position,
    metric: Metric,
    moves: Vec<RankedMove>,
}

impl Ranking<'_> {
    fn entry(&self, ranked: &RankedMove) -> RankedJson {
        let (best, RankedMove { mv, outcome, .. }) = (self.moves[0], *ranked);
        let (rank, mark) = if (outcome, ranked.repeats) == (best.outcome, best.repeats) {
            (2, '!')
        } else if outcome.wdl() == best.outcome.wdl() {
            (1, '*')
        } else {
            (0, '?')
        };
        let letter = match outcome.wdl() {
            Wdl::Win => 'W',
            Wdl::Draw => 'D',
            Wdl::Loss => 'L',
        };
        let score = score(outcome);
        let plies = outcome.plies().unwrap_or(0);
        let note = match self.metric {
            Metric::Dtm => format!("{mark} ({letter}-M-{plies:04})"),
            Metric::Dtc => format!("{mark} ({letter}-00-{plies:03})"),
        };
        RankedJson { uci: mv.to_string(), score, rank, note }
    }

    fn all(&self) -> Result<Reply, Error> {
        Ok(Reply::Ranked { moves: self.moves.iter().map(|ranked| self.entry(ranked)).collect() })
    }

    /// A side that could still profit from a mistake is given all its drawing moves to search.
    fn best(&self) -> Result<Reply, Error> {
        let RankedMove { mv, outcome, .. } = self.moves[0];
        if outcome != Outcome::Draw || !self.position.material().has_attacker(self.position.turn())
        {
            return Ok(Reply::Best { egtb: mv.to_string() });
        }
        let drawing = self.moves.iter().filter(|ranked| ranked.outcome == Outcome::Draw);
        let entries = drawing.map(|ranked| SearchJson { uci: ranked.mv.to_string() });
        Ok(Reply::Search { search_moves: entries.collect() })
    }

    fn eval(&self) -> Result<Reply, Error> {
        Ok(Reply::Eval { eval: score(self.moves[0].outcome) })
    }

    fn pv(&self) -> Result<Reply, Error> {
        let RankedMove { mv, outcome, .. } = self.moves[0];
        let mut pv = vec![mv.to_string()];
        if outcome != Outcome::Draw {
            let rest = self.tablebase.line(&self.position.after(mv), self.metric)?;
            pv.extend(strings(rest));
        }
        let score = score(outcome);
        let depth = outcome.plies().unwrap_or(0);
        Ok(Reply::Line { score, depth, pv })
    }
}

/// What `tell` makes of the ranking; `None` if the tables have no move to offer.
fn consult<'a>(
    tablebase: &'a Tablebase,
    position: Position,
    parameters: &Parameters,
    tell: fn(&Ranking<'a>) -> Result<Reply, Error>,
) -> Option<Reply> {
    // chessdb takes any other word to mean DTM.
    let metric = parameters.metric("egtbmetric").unwrap_or(Metric::Dtm);
    let bans = parameters.get("ban").unwrap_or_default().split('|');
    let bans: Vec<_> = bans.filter_map(|ban| Move::from_iccs(ban.rsplit(':').next()?)).collect();
    let mut moves = tablebase.probe(&position, metric).map_err(Trouble::of).ok()?.moves().to_vec();
    moves.retain(|ranked| !bans.contains(&ranked.mv));
    if moves.is_empty() {
        return None;
    }
    tell(&Ranking { tablebase, position, metric, moves }).map_err(Trouble::of).ok()
}

/// The game of `movelist`, if all its moves are legal.
fn game(start: Position, parameters: &Parameters) -> Option<Game> {
    let mut game = Game::new(start);
    for text in parameters.get("movelist")?.split('|') {
        game.play(Move::from_iccs(text).filter(|_| game.moves().len() < MAX_MOVELIST)?).ok()?;
    }
    Some(game)
}

/// What the rule says of the repetition that `movelist` ends in.
fn rule_check(start: Position, parameters: &Parameters) -> Option<Reply> {
    let game = game(start, parameters)?;
    let rule = match game.repetition().map(|cycle| cycle.winner()) {
        None => 0,
        Some(None) => 1,
        Some(Some(winner)) if winner != game.position().turn() => 2,
        Some(Some(_)) => 3,
    };
    Some(Reply::Checked { rule })
}

/// chessdb would learn the move. Tables have nothing to learn, so it is only checked.
fn store(position: &Position, parameters: &Parameters) -> Option<Reply> {
    let mv = Move::from_iccs(parameters.get("move")?.rsplit(':').next()?)?;
    position.play(mv).map(|_| Reply::Status("ok"))
}

/// For each legal move after `movelist`, what the rule says of the repetition that it would make.
fn rule(start: Position, parameters: &Parameters) -> Option<Reply> {
    let game = game(start, parameters)?;
    let times = parameters.get("reptimes").and_then(|times| times.parse().ok());
    let times = times.filter(|times| (1..=10).contains(times)).unwrap_or(1);
    let position = game.position();
    let entry = |mv: Move| {
        let repetition = game.repetition_after(&[mv]).filter(|cycle| cycle.occurrences() > times);
        let rule = match repetition.map(|cycle| cycle.winner()) {
            Some(None) => "draw",
            Some(Some(winner)) if winner != position.turn() => "ban",
            _ => "none",
        };
        RuledJson { uci: mv.to_string(), rule }
    };
    let entries = || Reply::Ruled { moves: position.moves().into_iter().map(entry).collect() };
    Some(Reply::game_over(position).unwrap_or_else(entries))
}

fn act(tablebase: &Tablebase, parameters: &Parameters) -> Reply {
    let (Some(action), Some(board)) = (parameters.get("action"), parameters.get("board")) else {
        return Reply::Status("invalid parameters");
    };
    let Ok(position) = parse_position(board) else { return Reply::Status("invalid board") };
    let ask = |tell| consult(tablebase, position, parameters, tell);
    let value = |tell| Reply::game_over(&position).or_else(|| ask(tell));
    let (reply, otherwise) = match action {
        "queryall" => (value(Ranking::all), "unknown"),
        "queryscore" => (value(Ranking::eval), "unknown"),
        "querypv" => (value(Ranking::pv), "unknown"),
        "query" | "querybest" | "querysearch" | "querylearn" => (ask(Ranking::best), "nobestmove"),
        "queryrule" => (rule(position, parameters), "invalid movelist"),
        "rulecheck" => (rule_check(position, parameters), "invalid movelist"),
        "queue" => (None, "ok"),
        "store" => (store(&position, parameters), "invalid parameters"),
        _ => (None, "invalid parameters"),
    };
    reply.unwrap_or(Reply::Status(otherwise))
}

pub(super) fn answer(tablebase: &Tablebase, parameters: &Parameters) -> Result<Response, Refusal> {
    let reply = act(tablebase, parameters);
    Ok(if parameters.is_set("json") { reply.as_json() } else { reply.as_text() })
}
