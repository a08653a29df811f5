//! `canju export`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use canju_text::notation::parse_material;
use serde::Serialize;

use super::args::{BudgetArgs, MetricArg, RulesArg};
use super::common::{Common, Failure, Status};
use super::output::print_json;
use super::target::Guard;

#[derive(clap::Args)]
pub struct Args {
    /// A name such as KRCKR or 车炮对车. Red is the side written first
    material: String,
    /// Write the plain form, one byte a position, to this file (- for standard output)
    #[arg(long, value_name = "FILE")]
    plain: PathBuf,
    // The plain form holds only results, so it is the same for each.
    #[command(flatten)]
    metric: MetricArg,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    rules: RulesArg,
}

#[derive(Serialize)]
struct ExportJson {
    material: String,
    file: String,
    bytes: u64,
}

pub fn run(common: &Common, args: Args) -> Status {
    let material = parse_material(&args.material)?;
    let tablebase = args.budget.limit(common.tables(&args.rules)?);
    let target = Guard::new(common).tables(tablebase.path()).target(&args.plain)?;
    if target.is_standard() && io::stdout().is_terminal() {
        return Err("the plain form is binary: name a file, or pipe it into another program".into());
    }
    let mut bytes = 0;
    target.write(|out| {
        let sink = |part: &[u8]| {
            bytes += part.len() as u64;
            out.write_all(part).map_err(Failure::from)
        };
        tablebase.export(material, sink).map(drop)
    })?;
    if common.json && !target.is_standard() {
        let file = args.plain.display().to_string();
        print_json(&ExportJson { material: material.to_string(), file, bytes })?;
    }
    Ok(ExitCode::SUCCESS)
}
