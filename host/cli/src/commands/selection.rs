//! The options that choose the tables of `generate`, `plan` and `pack`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use canju_records::Pace;
use canju_tables::generate::{Cost, Scope, Under};
use canju_tables::{Generator, Material};
use canju_text::notation;
use clap::{ArgGroup, Args, ValueEnum};
use indicatif::HumanCount;

use super::common::Failure;
use super::inputs::Inputs;
use super::output::{remark, warn};

/// A collection of materials that has a name.
#[derive(Clone, Copy, ValueEnum)]
pub enum Set {
    /// The named endings of two classic manuals, by Tu Jingming and by Liu Dianzhong
    Textbook,
}

impl Set {
    pub fn materials(self) -> Vec<Material> {
        match self {
            Self::Textbook => Generator::textbook(),
        }
    }
}

/// The largest table that is built for files of games, unless the user says otherwise. A whole game
/// passes through materials of any size.
pub const USUAL_MAX_POSITIONS: u64 = 300_000_000;

/// The materials of all positions in some files, as far as their tables are small enough.
pub fn materials_in(inputs: &Inputs, narrowing: &Narrowing) -> Result<Vec<Material>, Failure> {
    let mut materials = BTreeSet::new();
    let mut has_any = false;
    inputs.for_each(None, Pace::Whole, |origin, record| {
        match record {
            Ok(record) => {
                origin.warn(record.problems());
                has_any = true;
                materials.extend(
                    record.nodes().iter().map(|node| node.position().material().canonical()),
                );
            }
            Err(error) => warn(origin.about(&error.words())),
        }
        Ok(())
    })?;
    if !has_any {
        return Err("the files of --for have no position that can be read".into());
    }
    materials.retain(|&material| Cost::positions_of(material).is_some());
    let max_positions = narrowing.max_positions.or(Some(USUAL_MAX_POSITIONS));
    Ok(Narrowing { max_positions, ..*narrowing }.keep(&Vec::from_iter(materials)))
}

/// The options that each stand for many materials.
#[derive(Args)]
#[group(skip)]
pub struct Collections {
    /// Every material of at most this many pieces
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=32))]
    men: Option<u8>,
    /// Every material of a set. Give --max-positions too: the largest are beyond any machine
    #[arg(long, value_enum, ignore_case = true)]
    set: Option<Set>,
    /// The materials in these files and folders of games, up to --max-positions or else 300M
    #[arg(long = "for", value_name = "PATH", num_args = 1..)]
    pub files: Vec<PathBuf>,
}

impl Collections {
    pub fn is_empty(&self) -> bool {
        self.men.is_none() && self.set.is_none() && self.files.is_empty()
    }

    /// The materials of `--men` and `--set`. [`materials_in`] gives those of the files.
    pub fn listed(&self) -> impl Iterator<Item = Material> {
        let by_men = self.men.into_iter().flat_map(|men| Material::up_to(men.into()));
        by_men.chain(self.set.into_iter().flat_map(Set::materials))
    }
}

/// The materials that a command is to cover.
#[derive(Args)]
#[group(skip)]
#[command(group = ArgGroup::new("selection").required(true).multiple(true).args(["materials", "men", "set", "files"]))]
pub struct Selection {
    /// Materials such as KRCKR, 车炮对车 or "KR*K*"
    #[arg(value_name = "MATERIAL")]
    materials: Vec<String>,
    #[command(flatten)]
    collections: Collections,
}

impl Selection {
    pub fn get(&self, narrowing: &Narrowing) -> Result<Vec<Material>, Failure> {
        let mut materials = Vec::from_iter(self.collections.listed());
        for name in &self.materials {
            let named = notation::parse_materials(name)?;
            if let [material] = named[..]
                && material.is_dead_draw()
            {
                remark(format_args!(
                    "{material} has no attacker, so it is always a draw and needs no table"
                ));
            }
            materials.extend(named);
        }
        let mut materials = narrowing.keep(&materials);
        let files = &self.collections.files;
        if !files.is_empty() {
            materials.extend(materials_in(&Inputs::gather(files)?, narrowing)?);
        }
        Ok(materials)
    }
}

/// The options that leave tables out.
#[derive(Args)]
pub struct Narrowing {
    /// Leave out the smaller tables that no game from these materials can reach
    #[arg(long)]
    pub needed_only: bool,
    /// Leave out the materials that need a table of more positions than this, such as 300M
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_positions: Option<u64>,
}

impl Narrowing {
    pub fn under(&self) -> Under {
        if self.needed_only { Under::Needed } else { Under::All }
    }

    /// The materials that are within `--max-positions`. The user is told of the others.
    pub fn keep(&self, materials: &[Material]) -> Vec<Material> {
        let scope = Scope { under: self.under(), max_positions: self.max_positions };
        let kept = scope.keep(materials);
        let most = HumanCount(self.max_positions.unwrap_or_default());
        let subject = match materials.len() - kept.len() {
            0 => return kept,
            1 => "1 material is left out: it needs".to_owned(),
            count => format!("{count} materials are left out: each needs"),
        };
        remark(format_args!(
            "{subject} a table of more than {most} positions (see --max-positions)"
        ));
        kept
    }
}

/// Reads a count such as `300M`, `1.5G`, `2e9` or `300,000`. Every unit is a power of 1000.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let plain = text.trim().to_ascii_lowercase().replace([',', '_'], "");
    let units = [('k', 1e3), ('m', 1e6), ('g', 1e9), ('b', 1e9), ('t', 1e12)];
    let with_unit =
        units.iter().find_map(|&(letter, unit)| Some((plain.strip_suffix(letter)?, unit)));
    let (number, unit) = with_unit.unwrap_or((&plain, 1.0));
    match number.trim().parse::<f64>().map(|number| (number * unit).round()) {
        Ok(count) if count >= 1.0 && count.is_finite() => Ok(count as u64),
        _ => Err(format!("{text:?} is not a number of positions: write it as 50000, 300M or 2G")),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_count;

    #[test]
    fn counts_are_decimal_and_nonsense_is_refused() {
        for text in ["300M", "300 m", "0.3G", "3e8", "300,000,000", "300000k"] {
            assert_eq!(parse_count(text), Ok(300_000_000), "{text}");
        }
        for bad in ["", "M", "0", "-1", "4X", "nan", "inf", "1MiB", "3亿"] {
            assert!(parse_count(bad).is_err(), "{bad}");
        }
    }
}
