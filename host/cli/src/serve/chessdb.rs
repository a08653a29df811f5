//! chessdb.cn's `chessdb.php`, as far as it concerns endgame tables and the repetition rule.

use canju_report::strings;
use canju_tables::store::Content;
use canju_tables::{Choice, Detail, Error, Metric, Move, Position, Query, Tablebase, Value, Wdl};
use canju_text::Game;
use canju_text::notation::parse_position;

use super::chessdb_reply::{RankedJson, Reply, RuledJson, SearchJson};
use super::reply::{Refusal, Response};
use super::request::Parameters;
use super::trouble::Trouble;

const MATE: i64 = 30_000;
/// The score of a win that has no distance.
const BARE_WIN: i64 = 15_000;
/// chessdb's own limit, which also bounds the work of one request.
const MAX_MOVELIST: usize = 2046;

fn score(value: Value) -> i64 {
    let win = value.plies().map_or(BARE_WIN, |plies| MATE - i64::from(plies));
    match value.wdl() {
        Wdl::Win => win,
        Wdl::Draw => 0,
        Wdl::Loss => -win,
    }
}

/// A position with its moves that are not banned, best first. There is at least one.
struct Ranking<'a> {
    tablebase: &'a Tablebase,
    position: Position,
    detail: Detail,
    metric: Option<Metric>,
    moves: Vec<Choice>,
}

impl Ranking<'_> {
    fn entry(&self, ranked: &Choice) -> RankedJson {
        let (best, Choice { mv, table: outcome, .. }) = (self.moves[0], *ranked);
        let (rank, mark) = if (outcome, ranked.repeats) == (best.table, best.repeats) {
            (2, '!')
        } else if outcome.wdl() == best.table.wdl() {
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
            Some(Metric::Dtm) => format!("{mark} ({letter}-M-{plies:04})"),
            Some(Metric::Dtc) => format!("{mark} ({letter}-00-{plies:03})"),
            None => format!("{mark} ({letter})"),
        };
        RankedJson { uci: mv.to_string(), score, rank, note }
    }

    fn all(&self) -> Result<Reply, Error> {
        Ok(Reply::Ranked { moves: self.moves.iter().map(|ranked| self.entry(ranked)).collect() })
    }

    /// A side that could still profit from a mistake is given all its drawing moves to search, and
    /// one with no distances to lead it all the moves that keep its win.
    fn best(&self) -> Result<Reply, Error> {
        let Choice { mv, table, .. } = self.moves[0];
        let equals = self.moves.iter().filter(|ranked| ranked.table == table);
        let needs_search = match table.wdl() {
            Wdl::Win => table.plies().is_none() && equals.clone().count() > 1,
            Wdl::Draw => self.position.material().has_attacker(self.position.turn()),
            Wdl::Loss => false,
        };
        if !needs_search {
            return Ok(Reply::Best { egtb: mv.to_string() });
        }
        let entries = equals.map(|ranked| SearchJson { uci: ranked.mv.to_string() });
        Ok(Reply::Search { search_moves: entries.collect() })
    }

    fn eval(&self) -> Result<Reply, Error> {
        Ok(Reply::Eval { eval: score(self.moves[0].table) })
    }

    fn pv(&self) -> Result<Reply, Error> {
        let Choice { mv, table: outcome, .. } = self.moves[0];
        let mut pv = vec![mv.to_string()];
        if outcome.plies().is_some() {
            let next = self.position.after(mv);
            pv.extend(strings(
                self.tablebase.line_in_detail(&next, self.metric, self.detail)?.moves(),
            ));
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
    // Like chessdb, it takes any other word as it does none.
    let mut detail = parameters.detail("egtbmetric").unwrap_or(Detail::Most);
    // Many clients always name a metric, and are better served by results than by nothing.
    let offers = |metric| tablebase.offers(position.material(), Content::Distances(metric));
    if !offers(Metric::Dtm) && !offers(Metric::Dtc) {
        detail = Detail::Results;
    }
    let bans = parameters.get("ban").unwrap_or_default().split('|');
    let bans: Vec<_> = bans.filter_map(|ban| Move::from_iccs(ban.rsplit(':').next()?)).collect();
    let game = Game::new(position);
    let advice =
        tablebase.ask(&Query::new(&game).detail(detail).limit(0)).map_err(Trouble::of).ok()?;
    let (metric, mut moves) = (advice.metric(), advice.moves().to_vec());
    moves.retain(|ranked| !bans.contains(&ranked.mv));
    if moves.is_empty() {
        return None;
    }
    tell(&Ranking { tablebase, position, detail, metric, moves }).map_err(Trouble::of).ok()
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
