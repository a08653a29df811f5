//! What `canju annotate` says of all its files together.

use std::collections::{BTreeMap, BTreeSet};

use indicatif::HumanCount;
use serde::Serialize;

use crate::xiangqi::generate::Cost;
use crate::xiangqi::study::{Annotation, Mark};
use crate::{Material, Value};

/// The most missing tables that are listed for people.
const MOST_LISTED: usize = 15;

#[derive(Clone, Default, Serialize)]
pub struct Counts {
    pub files: usize,
    pub games: usize,
    /// Those whose main line could not be read to its end, or not at all.
    pub unreadable: usize,
    /// Those whose main line enters the tables.
    pub covered: usize,
    blunders: usize,
    games_with_blunders: usize,
    wrong_results: usize,
}

#[derive(Default)]
pub struct Summary {
    pub counts: Counts,
    /// For each missing table, how many files need it.
    missing: BTreeMap<Material, usize>,
    /// The file that is being read, and what it has been counted for.
    file: String,
    missing_in_file: BTreeSet<Material>,
}

#[derive(Serialize)]
struct MissingJson {
    material: String,
    files: usize,
    positions: u64,
}

#[derive(Serialize)]
struct TotalsJson {
    #[serde(flatten)]
    counts: Counts,
    missing: Vec<MissingJson>,
}

#[derive(Serialize)]
pub struct SummaryJson {
    summary: TotalsJson,
}

impl Summary {
    pub fn add(&mut self, file: &str, annotation: &Annotation<Value>) {
        let blunders = annotation.notes.iter().filter(|note| note.mark == Mark::Blunder).count();
        self.counts.covered += usize::from(annotation.enters.is_some());
        self.counts.blunders += blunders;
        self.counts.games_with_blunders += usize::from(blunders > 0);
        self.counts.wrong_results += usize::from(annotation.wrong_result.is_some());
        if self.file != file {
            file.clone_into(&mut self.file);
            self.missing_in_file.clear();
        }
        for &material in &annotation.missing {
            *self.missing.entry(material).or_default() +=
                usize::from(self.missing_in_file.insert(material));
        }
    }

    pub fn lacks_tables(&self) -> bool {
        !self.missing.is_empty()
    }

    /// The smallest table that is missing, after its size.
    pub fn smallest_missing(&self) -> Option<(u64, Material)> {
        self.missing.keys().filter_map(|&it| Some((Cost::positions_of(it)?, it))).min()
    }

    /// The most needed first, and among those the smallest.
    fn ranked(&self) -> Vec<MissingJson> {
        let entry = |(&material, &files): (&Material, &usize)| {
            Some(MissingJson {
                material: material.to_string(),
                files,
                positions: Cost::positions_of(material)?,
            })
        };
        let mut ranked: Vec<_> = self.missing.iter().filter_map(entry).collect();
        ranked.sort_by_key(|table| (std::cmp::Reverse(table.files), table.positions));
        ranked
    }

    pub fn json(&self) -> SummaryJson {
        SummaryJson { summary: TotalsJson { counts: self.counts.clone(), missing: self.ranked() } }
    }

    pub fn text(&self) -> String {
        let Counts {
            files,
            games,
            unreadable,
            covered,
            blunders,
            games_with_blunders,
            wrong_results,
        } = self.counts;
        let rows = [
            ("files", files),
            ("games", games),
            ("not read to their end", unreadable),
            ("that enter the tables", covered),
            ("with a wrong stated result", wrong_results),
            ("with blunders", games_with_blunders),
            ("blunders in all", blunders),
        ];
        let mut text = "\nSummary\n".to_owned();
        text.extend(
            rows.map(|(name, count)| {
                format!("{:>9}  {name}\n", HumanCount(count as u64).to_string())
            }),
        );
        let ranked = self.ranked();
        if !ranked.is_empty() {
            text += &format!("\n{:<20}{:>7}{:>22}\n", "missing table", "files", "positions");
        }
        for MissingJson { material, files, positions } in ranked.iter().take(MOST_LISTED) {
            text +=
                &format!("{material:<20}{files:>7}{:>22}\n", HumanCount(*positions).to_string());
        }
        if ranked.len() > MOST_LISTED {
            text += &format!("and {} more, which --json lists\n", ranked.len() - MOST_LISTED);
        }
        text
    }
}
