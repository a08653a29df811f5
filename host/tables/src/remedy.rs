//! What to do about an error. Every command that canju suggests for one is put together here.

use std::path::{Path, PathBuf};

use canju_text::language::{Translate, Words, words};

use crate::shell::{quoted_path, unquotable};
use crate::store::{self, Content};
use crate::units::at_least;
use crate::xiangqi::generate::{Cost, Under, product};
use crate::{Error, Material, Metric, Rules, Tablebase, bearoff};

/// A `canju generate` for one material.
pub struct Build<'a> {
    /// The table.
    pub material: Material,
    /// `None` for results alone.
    pub metric: Option<Metric>,
    /// The rules that it is to be solved by.
    pub rules: Rules,
    /// The folder or pack that lacks the table. `None` keeps the machine's paths out of the advice.
    pub tables: Option<&'a Path>,
}

/// The `--dir` to build in. For a pack it is a folder beside that.
fn dir_option(tables: &Path) -> Option<String> {
    let dir = if tables.is_file() { tables.with_extension("tables") } else { tables.to_owned() };
    Some(format!(" --dir {}", quoted_path(&dir)?))
}

/// The options that choose a kind of table, where it is not the usual one.
pub(crate) fn table_options(metric: Option<Metric>, rules: Rules) -> String {
    let name = product::last_file(metric).extension();
    let metric = (metric != Some(Metric::Dtm)).then(|| format!(" --metric {name}"));
    let rules = (rules != Rules::Axf1).then(|| format!(" --rules {rules}"));
    metric.into_iter().chain(rules).collect()
}

/// How to get the tables that some files of games need.
pub fn tables_for_files(paths: &[PathBuf], metric: Option<Metric>, tables: &Tablebase) -> Words {
    let paths: Option<Vec<_>> = paths.iter().map(|path| quoted_path(path)).collect();
    let Some((paths, dir)) = paths.zip(dir_option(tables.path())) else {
        return words!("add --generate to build them", "加 --generate 即可生成");
    };
    words!(
        "build those that take under a minute each with `canju generate --for {} --needed-only{}{}`",
        "用 `canju generate --for {} --needed-only{}{}` 可以生成其中一分钟以内的",
        paths.join(" "),
        table_options(metric, tables.rules()),
        dir
    )
}

/// Adds what a job would take, if anyone would notice the wait.
fn with_cost(advice: Words, cost: &Cost) -> Words {
    if cost.is_notable() {
        words!("{advice}; {}", "{advice:#}；{:#}", cost.words())
    } else {
        advice
    }
}

impl Build<'_> {
    /// What the table would take, unless it is beyond any machine.
    pub fn cost(&self) -> Option<Cost> {
        Cost::of(self.material, self.metric)
    }

    /// The command. For a pack it builds into a folder beside that. `None` if the folder's name
    /// cannot be put into a command.
    pub fn command(&self) -> Option<String> {
        self.command_with("")
    }

    fn command_with(&self, options: &str) -> Option<String> {
        let mut command = format!("canju generate {}{options}", self.material);
        command += &table_options(self.metric, self.rules);
        if Under::Needed.one_capture(self.material) != Under::All.one_capture(self.material) {
            command += " --needed-only";
        }
        Some(command + &self.tables.map_or(Some(String::new()), dir_option)?)
    }

    /// How to get a table that is missing.
    pub fn advice(&self) -> Words {
        let Self { material, tables, .. } = self;
        let Some(cost) = self.cost() else {
            return words!(
                "{material}, of {} pieces, is far too large to build; canju answers endgames of a \
                 few attackers",
                "{material} 有 {} 个棋子，太大，无法生成；canju 只解进攻子很少的残局",
                material.men()
            );
        };
        let Some(command) = self.command() else { return with_cost(unquotable("generate"), &cost) };
        let advice = if tables.is_some_and(Path::is_file) {
            words!(
                "a pack cannot be added to, so build it in a folder with `{command}`, and then use \
                 that folder or pack it",
                "库包不能添加内容，请用 `{command}` 在文件夹里生成，再使用那个文件夹或把它打包"
            )
        } else {
            words!("build it with `{command}`", "可用 `{command}` 生成")
        };
        with_cost(advice, &cost)
    }

    /// How to replace a table that is there.
    fn advice_to_rebuild(&self) -> Option<Words> {
        let cost = self.cost()?;
        let advice = match self.command_with(" --rebuild") {
            Some(command) => words!("rebuild it with `{command}`", "可用 `{command}` 重新生成"),
            None => unquotable("generate --rebuild"),
        };
        Some(with_cost(advice, &cost))
    }
}

/// What to say of a folder that has no tables at all.
pub fn first_table(tables: &Tablebase, metric: impl Into<Option<Metric>>) -> String {
    let metric = metric.into();
    let material = "KRKN".parse().expect("this is a material");
    let command =
        Build { material, metric, rules: tables.rules(), tables: Some(tables.path()) }.command();
    command.map_or("build some with canju's generate".to_owned(), |it| {
        format!("build some, as with `{it}`")
    })
}

/// How to get a hypergammon table that a folder lacks.
pub fn hypergammon_table(chequers: u8, dir: &Path) -> Words {
    let Some(dir) = dir_option(dir) else { return unquotable("bearoff generate") };
    words!(
        "build it in a few minutes with `canju bearoff generate hypergammon --chequers {chequers}{dir}`",
        "可用 `canju bearoff generate hypergammon --chequers {chequers}{dir}` 生成，需要几分钟"
    )
}

fn repack() -> Words {
    words!(
        "copy the pack again, or make it again from sound tables",
        "请重新复制库包，或用完好的残局库重新打包"
    )
}

fn rebuild(dir: &Path, material: Material, metric: Option<Metric>, rules: Rules) -> Option<Words> {
    if dir.is_file() {
        return Some(repack());
    }
    // Distances that lie beside wrong results are as suspect as those.
    let has = |metric| store::path(dir, material, Content::Distances(metric), rules).exists();
    let metric = metric.or([Metric::Dtm, Metric::Dtc].into_iter().find(|&metric| has(metric)));
    Build { material, metric, rules, tables: Some(dir) }.advice_to_rebuild()
}

fn replace(path: &Path) -> Option<Words> {
    if let Some((material, content, rules)) = store::table_named(path) {
        rebuild(store::folder_of(path), material, content.metric(), rules)
    } else if store::is_pack(path) {
        Some(repack())
    } else {
        let command = bearoff::generate_command(bearoff::shape_named(path)?);
        let Some(path) = quoted_path(path) else { return Some(unquotable("bearoff generate")) };
        Some(words!(
            "rebuild it with `{command} --force --out {path}`",
            "可用 `{command} --force --out {path}` 重新生成"
        ))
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
        self.advice().map(|advice| advice.to_string())
    }

    fn advice(&self) -> Option<Words> {
        match self {
            Self::MissingTable { .. } => self.missing_build().map(|build| build.advice()),
            Self::Damaged { path, .. } => replace(path),
            Self::Wrong { material, metric, dir, rules, .. } => {
                rebuild(dir, *material, *metric, *rules)
            }
            Self::OtherRules { held, .. } => {
                Some(words!("give --rules {held}", "请加 --rules {held}"))
            }
            Self::TooLarge { needed, asked: true, .. } => Some(words!(
                "give a --memory of {} or more",
                "请把 --memory 设为 {} 或更大",
                at_least(*needed)
            )),
            _ => None,
        }
    }

    /// The error and its [remedy](Self::remedy), in one sentence.
    pub fn with_remedy(&self) -> String {
        self.explained().to_string()
    }

    /// The same, in each language.
    pub fn explained(&self) -> Words {
        let error = self.words();
        match self.advice() {
            Some(remedy) => words!("{error}: {remedy}", "{error:#}：{remedy:#}"),
            None => error,
        }
    }

    /// Notes what a missing table was needed for: these distances of a material, or its results.
    pub fn wanted_for(self, material: Material, metric: Option<Metric>) -> Self {
        match metric {
            Some(metric) => self.needed_for(material, metric),
            None => self,
        }
    }

    /// The job that brings a missing table, and all else that the question needs.
    pub fn missing_build(&self) -> Option<Build<'_>> {
        let Self::MissingTable { material, metric, dir, needed_for, rules } = self else {
            return None;
        };
        let (material, metric) =
            needed_for.map_or((*material, *metric), |(it, metric)| (it, metric.into()));
        Some(Build { material, metric, rules: *rules, tables: Some(dir) })
    }
}
