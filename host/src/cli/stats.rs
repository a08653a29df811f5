//! `canju stats`.

use std::process::ExitCode;

use super::args::{self, MetricArg};
use super::output::print;
use super::{Common, Status};
use crate::Tablebase;
use crate::report::{stats_json, stats_text};

#[derive(clap::Args)]
pub struct Args {
    /// Names such as KRCKR or 车炮对车, or patterns such as 'KR*K*'. Red is the side written first
    #[arg(required = true, value_name = "MATERIAL")]
    materials: Vec<String>,
    #[command(flatten)]
    metric: MetricArg,
}

pub fn run(common: &Common, args: Args) -> Status {
    let materials = args::materials(&args.materials)?;
    let tablebase = Tablebase::open(common.dir()?)?;
    for (at, material) in materials.into_iter().enumerate() {
        let stats = tablebase.stats(material, args.metric.get())?;
        print(match at {
            _ if common.json => format!("{}\n", stats_json(&stats)),
            0 => stats_text(&stats),
            _ => format!("\n{}", stats_text(&stats)),
        })?;
    }
    Ok(ExitCode::SUCCESS)
}
