//! Options that several subcommands share.

use std::path::{Path, PathBuf};

use canju_tables::generate::product;
use canju_tables::store::Content;
use canju_tables::work::Budget;
use canju_tables::{Counts, Error, Generator, Material, Metric, Rules, Tablebase};
use canju_text::notation::{Notation, ParseError, Ranks, parse_materials};
use clap::{Args, ValueEnum};

#[derive(Clone, Copy, ValueEnum)]
enum MetricName {
    /// Plies to mate
    Dtm,
    /// Plies to mate or to the next capture
    Dtc,
    /// Win, draw or loss alone, which is far quicker to build
    Wdl,
}

/// The `--metric` option.
#[derive(Args)]
pub struct MetricArg {
    /// What distances count, or wdl for none [default: dtm, or to read, the most that there is]
    #[arg(long, value_enum, ignore_case = true)]
    metric: Option<MetricName>,
}

impl MetricArg {
    /// What the user has asked for, if anything.
    pub fn chosen(&self) -> Option<Content> {
        self.metric.map(|name| match name {
            MetricName::Dtm => Content::Distances(Metric::Dtm),
            MetricName::Dtc => Content::Distances(Metric::Dtc),
            MetricName::Wdl => Content::Results,
        })
    }

    /// The distances to build, which are none for results alone.
    pub fn or_dtm(&self) -> Option<Metric> {
        self.chosen().map_or(Some(Metric::Dtm), Content::metric)
    }

    /// The distances to read a material in: those asked for, or else the most that it has.
    pub fn or_most(&self, tables: &Tablebase, material: Material) -> Option<Metric> {
        self.chosen().map_or_else(|| product::most_in(tables, material), Content::metric)
    }
}

/// The `--metric` and `--only` options of the commands that plan or build tables.
#[derive(Args)]
pub struct ProductArgs {
    #[command(flatten)]
    metric: MetricArg,
    /// With --metric dtc: distances for these materials alone, and results for those under them
    #[arg(long)]
    only: bool,
}

impl ProductArgs {
    /// The distances of the materials that are named, which are none for results alone.
    pub fn metric(&self) -> Option<Metric> {
        self.metric.or_dtm()
    }

    /// A generator of what was chosen.
    pub fn generator<'a>(&self, dir: &Path) -> Result<Generator<'a>, &'static str> {
        if self.only && self.metric() == Some(Metric::Dtm) {
            return Err("--only needs --metric dtc: a distance to mate goes on through captures, \
                        so the smaller tables must have theirs too");
        }
        Ok(Generator::new(dir).distances(self.metric()).only(self.only))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum RulesName {
    /// Perpetual check and chase lose
    #[value(name = "axf-1")]
    Axf1,
    /// Every repetition draws
    NoFouls,
}

/// The `--rules` option of the commands that build or read tables.
#[derive(Args)]
pub struct RulesArg {
    /// The rules that the tables are solved by
    #[arg(long, value_enum, ignore_case = true, default_value = "axf-1")]
    rules: RulesName,
}

impl RulesArg {
    /// The rules that were chosen.
    pub fn get(&self) -> Rules {
        match self.rules {
            RulesName::Axf1 => Rules::Axf1,
            RulesName::NoFouls => Rules::NoFouls,
        }
    }
}

/// The `--limit` option.
#[derive(Args)]
pub struct LimitArg {
    /// Take the game for drawn after so many plies without a capture; 0 for never [default: 120]
    #[arg(long, value_name = "PLIES")]
    limit: Option<u32>,
}

impl LimitArg {
    /// The plies of the limit, if any are given. 0 is no limit.
    pub fn get(&self) -> Option<u32> {
        self.limit
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum NotationName {
    /// h2e2
    Iccs,
    /// C2=5
    Wxf,
    /// 炮二平五
    Chinese,
    /// P2-5
    Vietnamese,
}

/// The `--notation` option.
#[derive(Args)]
pub struct NotationArg {
    /// How to write moves; with chinese, the words are Chinese too
    #[arg(long, value_enum, ignore_case = true, default_value = "iccs")]
    notation: NotationName,
}

impl NotationArg {
    /// The notation that was chosen.
    pub fn get(&self) -> Notation {
        match self.notation {
            NotationName::Iccs => Notation::Iccs,
            NotationName::Wxf => Notation::Wxf,
            NotationName::Chinese => Notation::Chinese,
            NotationName::Vietnamese => Notation::Vietnamese,
        }
    }
}

/// The `--ranks` option.
#[derive(Args)]
pub struct RanksArg {
    /// How the given moves number the ranks [default: 0-9, unless one names rank 10]
    #[arg(long, value_parser = ["0-9", "1-10"])]
    ranks: Option<String>,
}

impl RanksArg {
    /// The numbering that was chosen, if any.
    pub fn get(&self) -> Option<Ranks> {
        self.ranks.as_ref().map(|name| if name == "0-9" { Ranks::FromZero } else { Ranks::FromOne })
    }
}

/// The `--no-fingerprint` option.
#[derive(Args)]
pub struct FingerprintArg {
    /// Leave out the SHA-256 of the plain form, which takes hours on the largest tables
    #[arg(long)]
    no_fingerprint: bool,
}

impl FingerprintArg {
    /// Whether the fingerprint is wanted.
    pub fn is_wanted(&self) -> bool {
        !self.no_fingerprint
    }

    /// A material's counts with Red and with Black to move, and its SHA-256 if that is wanted.
    /// Otherwise the counts come from the distances in `metric`, or with none from the results.
    pub fn count(
        &self,
        tables: &Tablebase,
        material: Material,
        metric: Option<Metric>,
    ) -> Result<([Counts; 2], Option<String>), Error> {
        if self.no_fingerprint {
            let counts = match metric {
                Some(metric) => tables.counts(material, metric)?,
                None => tables.census(material).map(|census| [census.red, census.black])?,
            };
            return Ok((counts, None));
        }
        let fingerprint = tables.fingerprint(material)?;
        Ok(([fingerprint.red, fingerprint.black], Some(fingerprint.sha256)))
    }
}

/// The `--memory` and `--scratch` options.
#[derive(Args)]
pub struct BudgetArgs {
    /// The most memory that the whole process takes, such as 4G [default: fits the machine]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// The folder for what does not fit in memory [default: the tables' folder]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
}

const CACHE_SHARES: u64 = 8;

/// The share of `--memory` that is for the pages which have been probed.
pub fn cache_within(memory: u64) -> u64 {
    memory / CACHE_SHARES
}

impl BudgetArgs {
    /// As [`limit`](Self::limit), for work that probes the tables meanwhile. It sets two shares
    /// aside, which its errors must be [restated](Self::restate) for.
    pub fn limit_with_cache(&self, tables: Tablebase) -> Tablebase {
        let Some(memory) = self.memory else { return self.limit(tables) };
        Tablebase::set_cache_limit(cache_within(memory));
        self.limit(tables).memory(memory - 2 * cache_within(memory))
    }

    /// Restates a refusal of work that was given `--memory` less so many shares for the cache, so
    /// that it names the whole `--memory` and the one that would do.
    pub fn restate(&self, mut error: Error, shares: u64) -> Error {
        if let Some(memory) = self.memory
            && let Error::TooLarge { needed, limit, asked: true, .. } = &mut error
        {
            let whole = needed.div_ceil(CACHE_SHARES - shares).saturating_mul(CACHE_SHARES);
            (*needed, *limit) = (whole.next_multiple_of(1 << 20), memory);
        }
        error
    }

    /// The budget that was given.
    pub fn get(&self) -> Budget {
        Budget { memory: self.memory, scratch: self.scratch.clone() }
    }

    /// These tables, with their whole-table work kept within the budget.
    pub fn limit(&self, mut tables: Tablebase) -> Tablebase {
        if let Some(bytes) = self.memory {
            tables = tables.memory(bytes);
        }
        if let Some(dir) = &self.scratch {
            tables = tables.scratch(dir);
        }
        tables
    }
}

/// The materials of some arguments, each once, with patterns expanded. An unquoted `车炮 vs 车`
/// is one name.
pub fn materials(arguments: &[String]) -> Result<Vec<Material>, ParseError> {
    let is_versus = |word: &String| word.eq_ignore_ascii_case("vs") || word == "v" || word == "对";
    let mut seen = std::collections::HashSet::new();
    let mut materials = Vec::new();
    for name in arguments.chunk_by(|a, b| is_versus(a) || is_versus(b)) {
        materials.extend(parse_materials(&name.join(" "))?.into_iter().filter(|&m| seen.insert(m)));
    }
    Ok(materials)
}

/// Reads a number of bytes such as `4G`, `2.5GiB` or `512 MB`. Every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim());
    let refusal = || format!("{text:?} is not a size: write it as 512M, 4G or 2.5GiB");
    bytes.ok().filter(|&bytes| bytes > 0).ok_or_else(refusal)
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_are_binary_and_nonsense_is_refused() {
        assert_eq!(parse_size("4G"), Ok(4 << 30));
        assert_eq!(parse_size("2.5GiB"), Ok(5 << 29));
        assert_eq!(parse_size("512 mb"), Ok(512 << 20));
        assert_eq!(parse_size("1000"), Ok(1000));
        for bad in ["", "G", "0", "-1G", "4X", "nan", "99999999999T", "4千"] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }
}
