//! The cube and the rules of a bearoff answer, for scripts.

use canju_tables::bearoff::{Ban, CubeAction, CubeAdvice, CubeOwner, Offer, Reply, Setup, Worth};
use serde::Serialize;

use super::decision::{Decision, usual_error};

fn owner(setup: &Setup) -> &'static str {
    match setup.cube {
        CubeOwner::Centred => "centred",
        CubeOwner::Roller => "roller",
        CubeOwner::Opponent => "opponent",
    }
}

/// What the position's notation said, besides the chequers and the dice.
#[derive(Serialize)]
pub(super) struct StateJson {
    cube: u16,
    owner: &'static str,
    limit: Option<u16>,
    doubled: bool,
    score: Option<ScoreJson>,
    crawford: bool,
    jacoby: bool,
    beavers: bool,
    cannot_double: Option<&'static str>,
}

#[derive(Serialize)]
struct ScoreJson {
    length: u16,
    roller: u16,
    opponent: u16,
}

impl StateJson {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            cube: setup.cube_value,
            owner: owner(setup),
            limit: setup.cube_limit,
            doubled: setup.doubled,
            score: setup.score.map(|score| ScoreJson {
                length: score.length,
                roller: score.roller,
                opponent: score.opponent,
            }),
            crawford: setup.is_crawford(),
            jacoby: setup.jacoby,
            beavers: setup.beavers,
            cannot_double: setup.ban().map(|ban| match ban {
                Ban::Crawford => "crawford",
                Ban::Owned => "owned",
                Ban::Dead => "dead",
                _ => "limit",
            }),
        }
    }
}

/// Up to `double_pass`, the fields repeat the advice if there is any. The next four are a two-sided
/// table's: for money, without gammons.
#[derive(Serialize)]
pub(super) struct CubeJson {
    play: &'static str,
    owner: &'static str,
    action: String,
    equity: f64,
    no_double: f64,
    double_take: Option<f64>,
    double_pass: Option<f64>,
    cubeless: Option<f64>,
    owned: Option<f64>,
    centred: Option<f64>,
    opponent_owns: Option<f64>,
    exact: bool,
    usual_error: Option<f64>,
    advice: Option<AdviceJson>,
    r#match: Option<MatchJson>,
}

impl CubeJson {
    /// `win` is the chance of winning, and `table` the name of the match equity table.
    pub(super) fn new(decision: &Decision, win: Option<f64>, table: &str) -> Option<Self> {
        let Decision { setup, advice, money, .. } = decision;
        let (action, equity, no_double, double_take) = match advice.as_ref().map(AdviceJson::new) {
            Some(advice) => (advice.action, advice.equity, advice.no_double, advice.double_take),
            None => match (money.as_ref()?.decision(setup.cube)?, setup.ban()) {
                (it, None) => {
                    (it.action.to_string(), it.equity, it.no_double, Some(it.double_take))
                }
                (it, Some(_)) => {
                    (CubeAction::Unavailable.to_string(), it.no_double, it.no_double, None)
                }
            },
        };
        let cubeful = |owner| money.and_then(|money| money.cubeful(owner));
        Some(Self {
            play: if advice.is_some() && setup.score.is_some() { "match" } else { "money" },
            owner: owner(setup),
            action,
            equity,
            no_double,
            double_take,
            double_pass: double_take.map(|_| 1.0),
            cubeless: money.map(|money| money.cubeless()).or(win.map(|win| 2.0 * win - 1.0)),
            owned: cubeful(CubeOwner::Roller),
            centred: cubeful(CubeOwner::Centred),
            opponent_owns: cubeful(CubeOwner::Opponent),
            exact: decision.is_exact(),
            usual_error: usual_error(decision.accuracy),
            advice: advice.as_ref().map(AdviceJson::new),
            r#match: advice.as_ref().and_then(|advice| MatchJson::new(advice, table)),
        })
    }
}

/// The same words for a first double and a redouble, so that a script has fewer to know.
pub(super) fn action(advice: &CubeAdvice) -> String {
    let offer = match advice.offer() {
        Offer::Double => "double",
        Offer::Optional => "optional double",
        Offer::TooGood => "too good",
        _ => "no double",
    };
    advice.reply().map_or_else(|| "cannot double".to_owned(), |reply| format!("{offer}, {reply}"))
}

#[derive(Serialize)]
struct AdviceJson {
    action: String,
    redouble: bool,
    equity: f64,
    no_double: f64,
    double_take: Option<f64>,
    double_pass: Option<f64>,
    double_beaver: Option<f64>,
    errors: ErrorsJson,
}

#[derive(Serialize)]
struct ErrorsJson {
    no_double: Option<f64>,
    double: Option<f64>,
    take: Option<f64>,
    pass: Option<f64>,
    beaver: Option<f64>,
}

impl AdviceJson {
    fn new(advice: &CubeAdvice) -> Self {
        let equity = |worth: Worth| worth.equity;
        Self {
            action: action(advice),
            redouble: advice.redouble,
            equity: advice.worth().equity,
            no_double: advice.no_double.equity,
            double_take: advice.double_take.map(equity),
            double_pass: advice.double_pass.map(equity),
            double_beaver: advice.double_beaver.map(equity),
            errors: ErrorsJson {
                no_double: advice.offer_error(false),
                double: advice.offer_error(true),
                take: advice.reply_error(Reply::Take),
                pass: advice.reply_error(Reply::Pass),
                beaver: advice.reply_error(Reply::Beaver),
            },
        }
    }
}

#[derive(Serialize)]
struct MatchJson {
    no_double: f64,
    double_take: Option<f64>,
    double_pass: Option<f64>,
    action: String,
    table: String,
}

impl MatchJson {
    fn new(advice: &CubeAdvice, table: &str) -> Option<Self> {
        Some(Self {
            no_double: advice.no_double.match_chance?,
            double_take: advice.double_take.and_then(|worth| worth.match_chance),
            double_pass: advice.double_pass.and_then(|worth| worth.match_chance),
            action: action(advice),
            table: table.to_owned(),
        })
    }
}
