//! What to do about an error. Every command that canju suggests for one is put together here.

use std::path::{Path, PathBuf};

use crate::shell::quoted_path;
use crate::store::{self, Content};
use crate::units::at_least;
use crate::xiangqi::generate::{Cost, Under, product};
use crate::{Error, Material, Metric, Rules, Tablebase, bearoff};

/// A `canju generate` for one material.
pub(crate) struct Build<'a> {
    pub material: Material,
    /// `None` for results alone.
    pub metric: Option<Metric>,
    pub rules: Rules,
    /// The folder or pack that lacks the table. `None` keeps the machine's paths out of the advice.
    pub tables: Option<&'a Path>,
}

/// The `--dir` to build in. For a pack it is a folder beside that.
fn dir_option(tables: &Path) -> String {
    let dir = if tables.is_file() { tables.with_extension("tables") } else { tables.to_owned() };
    format!(" --dir {}", quoted_path(&dir))
}

/// The options that choose a kind of table, where it is not the usual one.
pub(crate) fn table_options(metric: Option<Metric>, rules: Rules) -> String {
    let name = product::last_file(metric).extension();
    let metric = (metric != Some(Metric::Dtm)).then(|| format!(" --metric {name}"));
    let rules = (rules != Rules::Axf1).then(|| format!(" --rules {rules}"));
    metric.into_iter().chain(rules).collect()
}

/// How to get the tables that some files of games need.
pub(crate) fn tables_for_files(
    paths: &[PathBuf],
    metric: impl Into<Option<Metric>>,
    tables: &Tablebase,
) -> String {
    let paths: Vec<_> = paths.iter().map(|path| quoted_path(path)).collect();
    format!(
        "build those that take under a minute each with `canju generate --for {} --needed-only{}{}`",
        paths.join(" "),
        table_options(metric.into(), tables.rules()),
        dir_option(tables.path())
    )
}

impl Build<'_> {
    /// What the table would take, unless it is beyond any machine.
    pub fn cost(&self) -> Option<Cost> {
        Cost::of(self.material, self.metric)
    }

    /// The command. For a pack it builds into a folder beside that.
    pub fn command(&self) -> String {
        self.command_with("")
    }

    fn command_with(&self, options: &str) -> String {
        let mut command = format!("canju generate {}{options}", self.material);
        command += &table_options(self.metric, self.rules);
        if Under::Needed.one_capture(self.material) != Under::All.one_capture(self.material) {
            command += " --needed-only";
        }
        command + &self.tables.map_or(String::new(), dir_option)
    }

    /// How to get a table that is missing.
    pub fn advice(&self) -> String {
        let Self { material, tables, .. } = self;
        let Some(cost) = self.cost() else {
            return format!(
                "{material}, of {} pieces, is far too large to build; canju answers endgames of a \
                 few attackers",
                material.men()
            );
        };
        let command = self.command();
        let advice = if tables.is_some_and(Path::is_file) {
            format!(
                "a pack cannot be added to, so build it in a folder with `{command}`, and then use \
                 that folder or pack it"
            )
        } else {
            format!("build it with `{command}`")
        };
        if cost.is_notable() { format!("{advice}; {cost}") } else { advice }
    }

    /// How to replace a table that is there.
    fn advice_to_rebuild(&self) -> Option<String> {
        let cost = self.cost()?;
        let advice = format!("rebuild it with `{}`", self.command_with(" --rebuild"));
        Some(if cost.is_notable() { format!("{advice}; {cost}") } else { advice })
    }
}

/// What to say of a folder that has no tables at all.
pub(crate) fn first_table(tables: &Tablebase, metric: impl Into<Option<Metric>>) -> String {
    let metric = metric.into();
    let material = "KRKN".parse().expect("this is a material");
    let command =
        Build { material, metric, rules: tables.rules(), tables: Some(tables.path()) }.command();
    format!("build some, as with `{command}`")
}

const REPACK: &str = "copy the pack again, or make it again from sound tables";

fn rebuild(dir: &Path, material: Material, metric: Option<Metric>, rules: Rules) -> Option<String> {
    if dir.is_file() {
        return Some(REPACK.to_owned());
    }
    // Distances that lie beside wrong results are as suspect as those.
    let has = |metric| store::path(dir, material, Content::Distances(metric), rules).exists();
    let metric = metric.or([Metric::Dtm, Metric::Dtc].into_iter().find(|&metric| has(metric)));
    Build { material, metric, rules, tables: Some(dir) }.advice_to_rebuild()
}

fn replace(path: &Path) -> Option<String> {
    if let Some((material, content, rules)) = store::table_named(path) {
        rebuild(store::folder_of(path), material, content.metric(), rules)
    } else if store::is_pack(path) {
        Some(REPACK.to_owned())
    } else {
        let command = bearoff::generate_command(bearoff::shape_named(path)?);
        Some(format!("rebuild it with `{command} --force --out {}`", quoted_path(path)))
    }
}

impl Error {
    /// What a user of the `canju` command can do about this, if anything. A command in it stands
    /// between backticks, and can be pasted and run in any folder. If it would take long, the
    /// remedy says how long.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// let position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
    /// let remedy = canju::Tablebase::open(&dir)?.wdl(&position).unwrap_err().remedy().unwrap();
    /// assert!(remedy.starts_with("build it with `canju generate KNKB --metric wdl --dir "));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remedy(&self) -> Option<String> {
        match self {
            Self::MissingTable { .. } => self.missing_build().map(|build| build.advice()),
            Self::Damaged { path, .. } => replace(path),
            Self::Wrong { material, metric, dir, rules, .. } => {
                rebuild(dir, *material, *metric, *rules)
            }
            Self::OtherRules { held, .. } => Some(format!("give --rules {held}")),
            Self::TooLarge { needed, asked: true, .. } => {
                Some(format!("give a --memory of {} or more", at_least(*needed)))
            }
            _ => None,
        }
    }

    /// The error and its [remedy](Self::remedy), in one sentence.
    pub fn with_remedy(&self) -> String {
        match self.remedy() {
            Some(remedy) => format!("{self}: {remedy}"),
            None => self.to_string(),
        }
    }

    /// Notes what a missing table was needed for: these distances of a material, or its results.
    pub(crate) fn wanted_for(self, material: Material, metric: Option<Metric>) -> Self {
        match metric {
            Some(metric) => self.needed_for(material, metric),
            None => self,
        }
    }

    /// The job that brings a missing table, and all else that the question needs.
    pub(crate) fn missing_build(&self) -> Option<Build<'_>> {
        let Self::MissingTable { material, metric, dir, needed_for, rules } = self else {
            return None;
        };
        let (material, metric) =
            needed_for.map_or((*material, *metric), |(it, metric)| (it, metric.into()));
        Some(Build { material, metric, rules: *rules, tables: Some(dir) })
    }
}
