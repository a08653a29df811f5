//! A bearoff answer for scripts. What no table gives is null.

use canju_tables::bearoff::{
    Accuracy, Chance, Chances, Criterion, RankedPlay, Roll, Rolls, Side, SideAnswer, Table,
};
use serde::Serialize;

use super::cube_json::{CubeJson, StateJson};
use super::decision::usual_error;
use super::hypergammon::{HyperPlay, HyperReport};
use super::notes::notes;
use super::report::{Plays, Report};

#[derive(Serialize)]
pub(super) struct ProbeJson {
    position_id: String,
    #[serde(flatten)]
    chances: ChancesJson,
    roller: SideJson,
    opponent: SideJson,
    source: String,
    exact: bool,
    solved: bool,
    tables: Vec<TableJson>,
    state: StateJson,
    cube: Option<CubeJson>,
    notes: Vec<String>,
    #[serde(flatten)]
    ranking: Option<RankingJson>,
}

impl ProbeJson {
    pub(super) fn new(report: &Report<'_>) -> Self {
        let Report { setup, answer, .. } = report;
        let win = answer.chances.win.map(Chance::to_f64);
        let source = match answer.source {
            _ if report.has_estimated_chances() => "estimate".to_owned(),
            Some(family) => family.to_string(),
            None => "rules".to_owned(),
        };
        Self {
            position_id: setup.board.to_string(),
            chances: ChancesJson::new(&answer.chances),
            roller: SideJson::new(&answer.roller),
            opponent: SideJson::new(&answer.opponent),
            source,
            exact: answer.chances.exact,
            solved: report.solved,
            tables: answer.tables.iter().copied().map(TableJson::new).collect(),
            state: StateJson::new(setup),
            cube: CubeJson::new(&report.cube, win, report.question.solver.table().name()),
            notes: notes(report),
            ranking: report.plays.as_ref().map(RankingJson::new),
        }
    }

    pub(super) fn of_hypergammon(report: &HyperReport<'_>) -> Self {
        let HyperReport { table, cube, chances, .. } = report;
        let board = &cube.setup.board;
        let describe = |ranked: &HyperPlay| PlayJson {
            play: ranked.turn.to_string(),
            notation: ranked.turn.to_string(),
            points: points(&ranked.turn.sides[0]),
            chances: ChancesJson::new(&ranked.chances),
            mean_rolls: None,
            exact: true,
            cubeful: ranked.cubeful.map(|(equity, error)| CubefulJson {
                equity,
                r#match: None,
                error,
                exact: cube.accuracy == Accuracy::Exact,
                usual_error: usual_error(cube.accuracy),
            }),
        };
        let ranking = |roll: Roll| RankingJson {
            roll: roll.to_string(),
            criterion: report.criterion.map_or("cubeful", Criterion::name),
            plays: report.plays.iter().map(describe).collect(),
        };
        Self {
            position_id: board.to_string(),
            chances: ChancesJson::new(chances),
            roller: SideJson::bare(board.roller()),
            opponent: SideJson::bare(board.opponent()),
            source: "hypergammon".to_owned(),
            exact: true,
            solved: false,
            tables: vec![TableJson {
                table: format!("hypergammon-{}", table.chequers()),
                format: table.format().to_string(),
                file: table.path().display().to_string(),
            }],
            state: StateJson::new(&cube.setup),
            cube: CubeJson::new(cube, chances.win.map(Chance::to_f64), ""),
            notes: report.notes(),
            ranking: report.roll.map(ranking),
        }
    }
}

#[derive(Serialize)]
struct TableJson {
    table: String,
    format: String,
    file: String,
}

impl TableJson {
    fn new(table: &Table) -> Self {
        Self {
            table: table.shape().to_string(),
            format: table.format().to_string(),
            file: table.path().display().to_string(),
        }
    }
}

#[derive(Serialize)]
struct ChancesJson {
    win: Option<f64>,
    win_gammon: Option<f64>,
    lose_gammon: Option<f64>,
    win_backgammon: Option<f64>,
    lose_backgammon: Option<f64>,
    equity: Option<f64>,
}

impl ChancesJson {
    fn new(chances: &Chances) -> Self {
        Self {
            win: chances.win.map(Chance::to_f64),
            win_gammon: chances.win_gammon.map(Chance::to_f64),
            lose_gammon: chances.lose_gammon.map(Chance::to_f64),
            win_backgammon: chances.win_backgammon.map(Chance::to_f64),
            lose_backgammon: chances.lose_backgammon.map(Chance::to_f64),
            equity: chances.equity(),
        }
    }
}

/// The chequers on each point up to the highest.
fn points(side: &Side) -> Vec<u8> {
    side.counts()[..side.highest().into()].to_vec()
}

#[derive(Default, Serialize)]
struct SideJson {
    points: Vec<u8>,
    pips: u16,
    mean_rolls: Option<f64>,
    sd_rolls: Option<f64>,
    epc: Option<f64>,
    wastage: Option<f64>,
    distribution: Option<[f64; 32]>,
    mean_gammon_rolls: Option<f64>,
    gammon_distribution: Option<[f64; 32]>,
    mean_escape_rolls: Option<f64>,
    escape_distribution: Option<[f64; 32]>,
}

impl SideJson {
    /// A side whose rolls mean nothing, since it may be hit.
    fn bare(side: &Side) -> Self {
        Self { points: points(side), pips: side.pips(), ..Self::default() }
    }

    fn new(answer: &SideAnswer) -> Self {
        let mean = |rolls: Rolls| rolls.mean;
        let spread = |rolls: Rolls| rolls.distribution.probabilities();
        Self {
            points: points(&answer.side),
            pips: answer.side.pips(),
            mean_rolls: answer.bearoff.map(mean),
            sd_rolls: answer.bearoff.map(|rolls| rolls.deviation),
            epc: answer.epc(),
            wastage: answer.wastage(),
            distribution: answer.bearoff.map(spread),
            mean_gammon_rolls: answer.gammon.map(mean),
            gammon_distribution: answer.gammon.map(spread),
            mean_escape_rolls: answer.escape.map(mean),
            escape_distribution: answer.escape.map(spread),
        }
    }
}

#[derive(Serialize)]
struct RankingJson {
    roll: String,
    criterion: &'static str,
    plays: Vec<PlayJson>,
}

#[derive(Serialize)]
struct PlayJson {
    play: String,
    notation: String,
    points: Vec<u8>,
    #[serde(flatten)]
    chances: ChancesJson,
    mean_rolls: Option<f64>,
    exact: bool,
    cubeful: Option<CubefulJson>,
}

#[derive(Serialize)]
struct CubefulJson {
    equity: f64,
    r#match: Option<f64>,
    error: f64,
    exact: bool,
    usual_error: Option<f64>,
}

impl RankingJson {
    fn new(plays: &Plays) -> Self {
        let ranking = &plays.ranking;
        let describe = |(place, ranked): (usize, &RankedPlay)| PlayJson {
            play: ranked.play.to_string(),
            notation: ranked.play.notation().to_string(),
            points: points(&ranked.after.side),
            chances: ChancesJson::new(&ranked.chances),
            mean_rolls: ranked.after.bearoff.map(|rolls| rolls.mean),
            exact: ranked.chances.exact,
            cubeful: plays.worth(place).map(|(worth, error)| CubefulJson {
                equity: worth.equity,
                r#match: worth.match_chance,
                error,
                exact: plays.accuracy == Accuracy::Exact,
                usual_error: usual_error(plays.accuracy),
            }),
        };
        Self {
            roll: ranking.roll.to_string(),
            criterion: if plays.reordered { "cubeful" } else { ranking.criterion.name() },
            plays: ranking.plays.iter().enumerate().map(describe).collect(),
        }
    }
}
