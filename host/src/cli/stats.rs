//! `canju stats`.

use std::process::ExitCode;

use super::args::{self, BudgetArgs, FingerprintArg, MetricArg, RulesArg};
use super::common::{Common, Status};
use super::output::print;
use crate::Color;
use crate::json::to_json;
use crate::xiangqi::report::{Figures, StatsJson, stats_text};

#[derive(clap::Args)]
pub struct Args {
    /// Names such as KRCKR or 车炮对车, or patterns such as 'KR*K*'. Red is the side written first
    #[arg(required = true, value_name = "MATERIAL")]
    materials: Vec<String>,
    #[command(flatten)]
    metric: MetricArg,
    #[command(flatten)]
    fingerprint: FingerprintArg,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    rules: RulesArg,
}

pub fn run(common: &Common, args: Args) -> Status {
    let materials = args::materials(&args.materials)?;
    let tablebase = args.budget.limit(common.tables(&args.rules)?);
    let metric = args.metric.get();
    for (at, material) in materials.into_iter().enumerate() {
        let [red, black] = Color::ALL.map(|winner| tablebase.wins(material, metric, winner));
        let wins = [red?, black?];
        let (counts, sha256) = args.fingerprint.count(&tablebase, material, metric)?;
        let stats = Figures { material, metric, counts, wins, sha256 };
        print(match at {
            _ if common.json => to_json(&StatsJson::new(&stats)) + "\n",
            0 => stats_text(&stats),
            _ => format!("\n{}", stats_text(&stats)),
        })?;
    }
    Ok(ExitCode::SUCCESS)
}
