//! `canju stats`.

use std::process::ExitCode;

use canju_report::{Figures, StatsJson, stats_text, to_json};
use canju_tables::{Color, Error, Material, Tablebase};

use super::args::{self, BudgetArgs, FingerprintArg, MetricArg, RulesArg};
use super::common::{Common, Status};
use super::output::print;

#[derive(clap::Args)]
pub struct Args {
    /// Names such as KRCKR or 车炮对车, or patterns such as "KR*K*". Red is the side written first
    #[arg(required = true, value_name = "MATERIAL")]
    materials: Vec<String>,
    #[command(flatten)]
    metric: MetricArg,
    #[command(flatten)]
    fingerprint: FingerprintArg,
    /// Count as the statistics of chessdb.cn do, too
    #[arg(long)]
    chessdb: bool,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    rules: RulesArg,
}

fn figures(tables: &Tablebase, material: Material, args: &Args) -> Result<Figures, Error> {
    let metric = args.metric.or_most(tables, material);
    let wins_in = |metric| {
        let [red, black] = Color::ALL.map(|winner| tables.wins(material, metric, winner));
        Ok::<_, Error>([red?, black?])
    };
    let wins = metric.map(wins_in).transpose()?;
    let (counts, sha256, census) = if args.chessdb && !args.fingerprint.is_wanted() {
        let census = tables.census(material)?;
        ([census.red, census.black], None, Some(census))
    } else {
        // The fingerprint takes the most memory, so it comes first: a refusal then asks for enough.
        let (counts, sha256) = args.fingerprint.count(tables, material, metric)?;
        (counts, sha256, args.chessdb.then(|| tables.census(material)).transpose()?)
    };
    let chessdb = census.map(|census| census.chessdb);
    Ok(Figures { material, metric, counts, wins, chessdb, sha256 })
}

pub fn run(common: &Common, args: Args) -> Status {
    let materials = args::materials(&args.materials)?;
    let tablebase = args.budget.limit(common.tables(&args.rules)?);
    for (at, material) in materials.into_iter().enumerate() {
        let stats = figures(&tablebase, material, &args)?;
        print(match at {
            _ if common.json => to_json(&StatsJson::new(&stats)) + "\n",
            0 => stats_text(&stats),
            _ => format!("\n{}", stats_text(&stats)),
        })?;
    }
    Ok(ExitCode::SUCCESS)
}
