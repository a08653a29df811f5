//! What `canju annotate` says of all its files together.

use std::collections::{BTreeMap, BTreeSet};

use canju_tables::generate::Cost;
use canju_tables::study::{Annotation, Mark};
use canju_tables::{Material, Value};
use canju_text::language::words;
use canju_text::record::Record;
use indicatif::HumanCount;
use serde::Serialize;

use super::language::spoken;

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
    /// These two count those of main lines and of variations together.
    blunders: usize,
    games_with_blunders: usize,
    main_line_blunders: usize,
    games_with_main_line_blunders: usize,
    /// A book shows most of these on purpose.
    variation_blunders: usize,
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
    pub fn add(&mut self, file: &str, record: &Record, annotation: &Annotation<Value>) {
        let blunders = || annotation.notes.iter().filter(|note| note.mark == Mark::Blunder);
        let all = blunders().count();
        let on_main_line =
            blunders().filter(|it| record.nodes()[it.node].is_on_main_line()).count();
        self.counts.covered += usize::from(annotation.enters.is_some());
        self.counts.blunders += all;
        self.counts.games_with_blunders += usize::from(all > 0);
        self.counts.main_line_blunders += on_main_line;
        self.counts.games_with_main_line_blunders += usize::from(on_main_line > 0);
        self.counts.variation_blunders += all - on_main_line;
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
        let counts = &self.counts;
        let rows = [
            (counts.files, words!("files", "个文件")),
            (counts.games, words!("games", "局棋")),
            (counts.unreadable, words!("not read to their end", "局没有读完")),
            (counts.covered, words!("that enter the tables", "局进入残局库")),
            (counts.wrong_results, words!("with a wrong stated result", "局所注的结果有误")),
            (
                counts.games_with_main_line_blunders,
                words!("with blunders in the main line", "局的主线有败着"),
            ),
            (counts.main_line_blunders, words!("blunders in main lines", "步败着在主线里")),
            (
                counts.variation_blunders,
                words!(
                    "blunders in variations, which may show them on purpose",
                    "步败着在变着里，可能是有意示错"
                ),
            ),
        ];
        let mut text = spoken(words!("\nSummary\n", "\n汇总\n"));
        text.extend(rows.map(|(count, name)| {
            format!("{:>9}  {}\n", HumanCount(count as u64).to_string(), spoken(name))
        }));
        let ranked = self.ranked();
        if !ranked.is_empty() {
            text += &spoken(words!(
                "\nmissing table         files             positions\n",
                "\n缺少的残局库         文件数                局面数\n"
            ));
        }
        for MissingJson { material, files, positions } in ranked.iter().take(MOST_LISTED) {
            text +=
                &format!("{material:<20}{files:>7}{:>22}\n", HumanCount(*positions).to_string());
        }
        if ranked.len() > MOST_LISTED {
            text += &spoken(words!(
                "and {} more, which --json lists\n",
                "另有 {} 个，--json 会全部列出\n",
                ranked.len() - MOST_LISTED
            ));
        }
        text
    }
}
