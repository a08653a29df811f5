//! A bearoff answer for scripts. What no table gives is null.

use serde_json::{Value, json};

use super::report::Report;
use crate::bearoff::{
    Chance, Chances, Criterion, CubeAction, CubeOwner, Equities, Ranking, Rolls, SideAnswer,
};

pub(super) fn report(report: &Report<'_>) -> Value {
    let Report { setup, answer, ranking } = report;
    let tables = answer.tables.iter().map(|table| {
        json!({
            "table": table.shape().to_string(),
            "format": table.format().to_string(),
            "file": table.path().to_string_lossy(),
        })
    });
    joined([
        json!({"position_id": setup.board.to_string()}),
        chances(&answer.chances),
        json!({
            "roller": side(&answer.roller),
            "opponent": side(&answer.opponent),
            "source": answer.source.map_or_else(|| "rules".to_owned(), |family| family.to_string()),
            "exact": answer.chances.exact,
            "tables": tables.collect::<Value>(),
            "cube": answer.equities.and_then(|equities| cube(&equities, setup.cube)),
            "notes": report.notes(),
        }),
        ranking.as_ref().map_or(Value::Null, plays),
    ])
}

/// The fields of several objects as one.
fn joined<const N: usize>(parts: [Value; N]) -> Value {
    let fields = |part| if let Value::Object(fields) = part { Some(fields) } else { None };
    Value::Object(parts.into_iter().filter_map(fields).flatten().collect())
}

fn chances(chances: &Chances) -> Value {
    let number = |chance: Option<Chance>| chance.map(Chance::to_f64);
    json!({
        "win": number(chances.win),
        "win_gammon": number(chances.win_gammon),
        "lose_gammon": number(chances.lose_gammon),
        "win_backgammon": number(chances.win_backgammon),
        "lose_backgammon": number(chances.lose_backgammon),
        "equity": chances.equity(),
    })
}

fn side(answer: &SideAnswer) -> Value {
    let mean = |rolls: Option<Rolls>| rolls.map(|rolls| rolls.mean);
    let spread = |rolls: Option<Rolls>| rolls.map(|rolls| rolls.distribution.probabilities());
    json!({
        "points": answer.side.counts()[..answer.side.highest().into()],
        "pips": answer.side.pips(),
        "mean_rolls": mean(answer.bearoff),
        "sd_rolls": answer.bearoff.map(|rolls| rolls.deviation),
        "epc": answer.epc(),
        "wastage": answer.wastage(),
        "distribution": spread(answer.bearoff),
        "mean_gammon_rolls": mean(answer.gammon),
        "gammon_distribution": spread(answer.gammon),
        "mean_escape_rolls": mean(answer.escape),
        "escape_distribution": spread(answer.escape),
    })
}

fn cube(equities: &Equities, owner: CubeOwner) -> Option<Value> {
    let decision = equities.decision(owner)?;
    let may_double = decision.action != CubeAction::Unavailable;
    Some(json!({
        "play": "money",
        "owner": match owner {
            CubeOwner::Centred => "centred",
            CubeOwner::Roller => "roller",
            CubeOwner::Opponent => "opponent",
        },
        "action": decision.action.to_string(),
        "equity": decision.equity,
        "no_double": decision.no_double,
        "double_take": may_double.then_some(decision.double_take),
        "double_pass": may_double.then_some(1.0),
        "cubeless": equities.cubeless(),
        "owned": equities.cubeful(CubeOwner::Roller),
        "centred": equities.cubeful(CubeOwner::Centred),
        "opponent_owns": equities.cubeful(CubeOwner::Opponent),
    }))
}

fn plays(ranking: &Ranking) -> Value {
    let plays = ranking.plays.iter().map(|ranked| {
        let after = &ranked.after;
        joined([
            json!({
                "play": ranked.play.to_string(),
                "points": after.side.counts()[..after.side.highest().into()],
            }),
            chances(&ranked.chances),
            json!({"mean_rolls": after.bearoff.map(|rolls| rolls.mean), "exact": ranked.chances.exact}),
        ])
    });
    json!({
        "roll": ranking.roll.to_string(),
        "criterion": match ranking.criterion {
            Criterion::Equity => "equity",
            Criterion::Win => "win",
            Criterion::SaveGammon => "gammon",
            Criterion::SaveBackgammon => "backgammon",
        },
        "plays": plays.collect::<Value>(),
    })
}
