//! Tables that a command builds on the way to something else. A large job never starts unasked.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use canju_tables::generate::{Cost, PlanCost};
use canju_tables::remedy::Build;
use canju_tables::work::Budget;
use canju_tables::{Generator, Material, Metric, Tablebase};
use canju_text::language::{Words, words};
use indicatif::HumanCount;

use super::common::Failure;
use super::language::spoken;
use super::selection::{USUAL_MAX_POSITIONS, parse_count};

/// The `--generate` and `--max-positions` options.
#[derive(clap::Args)]
pub struct GenerateArgs {
    /// First solve the tables that are missing
    #[arg(long)]
    pub generate: bool,
    /// With --generate, build no table of more positions than this [default: 300M]
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "generate")]
    pub max_positions: Option<u64>,
}

/// Whether a question may be put. A batch that has had one refusal is not asked again and again.
static MAY_ASK: AtomicBool = AtomicBool::new(true);

/// Has no question put, since standard input is taken.
pub fn never_ask() {
    MAY_ASK.store(false, Ordering::Relaxed);
}

/// Whether the user is at a terminal, and says yes.
fn is_agreed(question: Words) -> bool {
    let is_there = io::stdin().is_terminal() && io::stderr().is_terminal();
    if !is_there || !MAY_ASK.load(Ordering::Relaxed) {
        return false;
    }
    let mut answer = String::new();
    let _ = write!(io::stderr(), "{} [y/N] ", spoken(question));
    let _ = io::stdin().read_line(&mut answer);
    let is_yes = ["y", "yes", "是"].contains(&answer.trim().to_lowercase().as_str());
    MAY_ASK.store(is_yes, Ordering::Relaxed);
    is_yes
}

/// How the missing tables are to be built.
pub struct SideJob<'a> {
    /// New tables go into its first folder.
    pub tables: &'a Tablebase,
    /// `None` for results alone.
    pub metric: Option<Metric>,
    pub needed_only: bool,
    pub budget: Budget,
    /// The user's own limit, which is not questioned.
    pub max_positions: Option<u64>,
}

impl SideJob<'_> {
    /// Builds what is missing of these materials, unless one of the tables is over the limit.
    pub fn run(&self, materials: &[Material]) -> Result<(), Failure> {
        let (dir, rules) = (self.tables.path(), self.tables.rules());
        let build = |material| Build { material, metric: self.metric, rules, tables: Some(dir) };
        // Such a material can have a million smaller ones, too many to plan.
        let is_hopeless = |it: &&Material| !it.is_dead_draw() && Cost::positions_of(**it).is_none();
        if let Some(&material) = materials.iter().find(is_hopeless) {
            return Err(build(material).advice().into());
        }
        let generator =
            Generator::new(dir).and(self.tables.other_paths()).rules(rules).distances(self.metric);
        let generator = generator.needed_only(self.needed_only).budget(self.budget.clone());
        let mut jobs = generator.plan(materials)?;
        jobs.retain(|job| !job.is_built());
        let most = self.max_positions.unwrap_or(USUAL_MAX_POSITIONS);
        let largest = jobs.iter().max_by_key(|job| job.positions());
        if let Some(largest) = largest.filter(|job| job.positions() > most) {
            let positions = largest.positions();
            let estimate = words!(
                "{} has {} positions, which is over {}: {}",
                "{} 有 {} 个局面，超过了 {}：{:#}",
                largest.material(),
                HumanCount(positions),
                HumanCount(most),
                PlanCost(&jobs).words()
            );
            if self.max_positions.is_some()
                || !is_agreed(words!("{estimate}. Go ahead?", "{estimate:#}。继续吗？"))
            {
                let option = format!("--max-positions {}", rounded_up(positions));
                let command = match materials {
                    &[material] => build(material).command(),
                    _ => None,
                };
                let advice = match command {
                    Some(command) => words!(
                        "run `{command}`, or give {option}",
                        "运行 `{command}`，或者加 {option}"
                    ),
                    None => words!("give {option}", "加 {option}"),
                };
                return Err(words!(
                    "{estimate}. To go ahead, {advice}",
                    "{estimate:#}。如要继续，请{advice:#}"
                )
                .into());
            }
        }
        Ok(super::generate::build(generator, materials)?)
    }
}

/// A count that is no less, as `--max-positions` takes it.
pub fn rounded_up(positions: u64) -> String {
    match positions {
        ..10_000_000 => positions.to_string(),
        10_000_000..10_000_000_000 => format!("{}M", positions.div_ceil(1_000_000)),
        _ => format!("{}G", positions.div_ceil(1_000_000_000)),
    }
}
