//! chessdb.cn's `chessdb.php`, as far as it concerns endgame tables and the repetition rule.

use serde_json::{Value, json};

use super::reply::{self, Refusal, Response};
use super::request::Parameters;
use super::trouble::Trouble;
use crate::xiangqi::notation::parse_position;
use crate::{Error, Game, Metric, Move, Outcome, Position, RankedMove, Tablebase, Wdl};

const MATE: i64 = 30_000;
/// chessdb's own limit, which also bounds the work of one request.
const MAX_MOVELIST: usize = 2046;

enum Reply {
    /// A word such as `unknown`: the whole of a text reply, or a JSON reply's status.
    Status(&'static str),
    /// One answer as text, and as the fields that go beside `"status":"ok"`.
    Ok(String, Value),
}

impl Reply {
    /// Entries joined by bars, or in an array under `field`.
    fn list(field: &str, entries: impl Iterator<Item = (String, Value)>) -> Self {
        let (texts, objects): (Vec<_>, Vec<_>) = entries.unzip();
        Self::Ok(texts.join("|"), json!({field: objects}))
    }

    fn game_over(position: &Position) -> Option<Self> {
        let end = || Self::Status(if position.in_check() { "checkmate" } else { "stalemate" });
        position.moves().is_empty().then(end)
    }
}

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
    fn entry(&self, ranked: &RankedMove) -> (String, Value) {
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
        let text = format!("move:{mv},score:{score},rank:{rank},note:{note}");
        (text, json!({"uci": mv.to_string(), "score": score, "rank": rank, "note": note}))
    }

    fn all(&self) -> Result<Reply, Error> {
        Ok(Reply::list("moves", self.moves.iter().map(|ranked| self.entry(ranked))))
    }

    /// A side that could still profit from a mistake is given all its drawing moves to search.
    fn best(&self) -> Result<Reply, Error> {
        let RankedMove { mv, outcome, .. } = self.moves[0];
        if outcome != Outcome::Draw || !self.position.material().has_attacker(self.position.turn())
        {
            return Ok(Reply::Ok(format!("egtb:{mv}"), json!({"egtb": mv.to_string()})));
        }
        let drawing = self.moves.iter().filter(|ranked| ranked.outcome == Outcome::Draw);
        let entry = |mv: Move| (format!("search:{mv}"), json!({"uci": mv.to_string()}));
        Ok(Reply::list("search_moves", drawing.map(|ranked| entry(ranked.mv))))
    }

    fn eval(&self) -> Result<Reply, Error> {
        let score = score(self.moves[0].outcome);
        Ok(Reply::Ok(format!("eval:{score}"), json!({"eval": score})))
    }

    fn pv(&self) -> Result<Reply, Error> {
        let RankedMove { mv, outcome, .. } = self.moves[0];
        let mut pv = vec![mv.to_string()];
        if outcome != Outcome::Draw {
            let rest = self.tablebase.line(&self.position.after(mv), self.metric)?;
            pv.extend(rest.iter().map(Move::to_string));
        }
        let score = score(outcome);
        let depth = outcome.plies().unwrap_or(0);
        let text = format!("score:{score},depth:{depth},pv:{}", pv.join("|"));
        Ok(Reply::Ok(text, json!({"score": score, "depth": depth, "pv": pv})))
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

/// For each legal move after `movelist`, what the rule says of the repetition that it would make.
fn rule(start: Position, parameters: &Parameters) -> Option<Reply> {
    let mut game = Game::new(start);
    for text in parameters.get("movelist")?.split('|') {
        game.play(Move::from_iccs(text).filter(|_| game.moves().len() < MAX_MOVELIST)?).ok()?;
    }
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
        (format!("move:{mv},rule:{rule}"), json!({"uci": mv.to_string(), "rule": rule}))
    };
    let entries = || Reply::list("moves", position.moves().into_iter().map(entry));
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
        _ => (None, "invalid parameters"),
    };
    reply.unwrap_or(Reply::Status(otherwise))
}

pub(super) fn answer(tablebase: &Tablebase, parameters: &Parameters) -> Result<Response, Refusal> {
    Ok(match (act(tablebase, parameters), parameters.is_set("json")) {
        (Reply::Status(status), true) => reply::json(&json!({"status": status})),
        (Reply::Ok(_, mut fields), true) => {
            if let Some(fields) = fields.as_object_mut() {
                fields.shift_insert(0, "status".to_owned(), "ok".into());
            }
            reply::json(&fields)
        }
        // Some clients cut the last byte off unseen, and fail if it is not this NUL.
        (Reply::Status(status), false) => reply::text(format!("{status}\0")),
        (Reply::Ok(text, _), false) => reply::text(text + "\0"),
    })
}
