//! Match equity tables, and GNU Backgammon's XML files of them.

use std::path::Path;

use canju_core::bearoff::met::{self, MatchEquities};
use serde::Deserialize;

use crate::Error;

/// The chance of winning a match from each score. The default is Kazaross-XG2, up to 25 points.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchEquityTable {
    name: String,
    length: usize,
    before: Vec<f64>,
    after: [Vec<f64>; 2],
}

impl Default for MatchEquityTable {
    fn default() -> Self {
        let MatchEquities { length, before, after } = MatchEquities::KAZAROSS_XG2;
        let name = "Kazaross-XG2".to_owned();
        Self { name, length, before: before.to_vec(), after: after.map(<[f64]>::to_vec) }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct MetXml {
    info: Option<InfoXml>,
    pre_crawford_table: TableXml,
    post_crawford_table: Vec<TableXml>,
}

#[derive(Deserialize)]
struct InfoXml {
    name: Option<String>,
}

#[derive(Deserialize)]
struct TableXml {
    #[serde(rename = "@type")]
    kind: Option<String>,
    #[serde(rename = "@player")]
    player: Option<String>,
    #[serde(default)]
    row: Vec<RowXml>,
}

#[derive(Deserialize)]
struct RowXml {
    #[serde(default)]
    me: Vec<String>,
}

impl TableXml {
    fn rows(&self) -> Result<Vec<Vec<f64>>, String> {
        if let Some(kind) = self.kind.as_ref().filter(|&kind| kind != "explicit") {
            return Err(format!("it holds the formula {kind:?}, where canju needs the values"));
        }
        let chance = |text: &String| {
            let chance = text.trim().parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
            chance.ok_or_else(|| format!("{text:?} is not a chance from 0 to 1"))
        };
        self.row.iter().map(|row| row.me.iter().map(chance).collect()).collect()
    }
}

impl MatchEquityTable {
    /// The terms on which the built-in table may be copied.
    pub const NOTICE: &str = met::NOTICE;

    /// Reads one of GNU Backgammon's XML files. It must list its values, and not give a formula.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(Error::io("read", path))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let unnamed = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::from_xml(&text, &unnamed)
            .map_err(|reason| Error::Damaged { path: path.to_owned(), reason })
    }

    fn from_xml(text: &str, unnamed: &str) -> Result<Self, String> {
        let xml: MetXml = quick_xml::de::from_str(text)
            .map_err(|error| format!("it is not a match equity table in gnubg's XML: {error}"))?;
        let rows = xml.pre_crawford_table.rows()?;
        let length = rows.len();
        if let Some(place) = rows.iter().position(|row| row.len() != length) {
            let values = rows[place].len();
            return Err(format!("it has {length} rows, but {values} values in row {}", place + 1));
        }
        let after = |player: &str| {
            let is_for = |table: &&TableXml| {
                table.player.as_deref().is_none_or(|named| named == player || named == "both")
            };
            let tables = xml.post_crawford_table.iter().filter(is_for);
            let rows = tables.map(TableXml::rows).collect::<Result<Vec<_>, _>>()?.concat();
            let [row] = rows.try_into().map_err(|rows: Vec<_>| {
                format!("it has {} post-Crawford rows for player {player}, not one", rows.len())
            })?;
            Ok::<_, String>(row)
        };
        let after = [after("0")?, after("1")?];
        let name = xml.info.and_then(|info| info.name).unwrap_or_else(|| unnamed.to_owned());
        // The name is printed in one line, where control characters would act on the terminal.
        let words = name.split(|c: char| c.is_whitespace() || c.is_control());
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        Ok(Self { name, length, before: rows.concat(), after })
    }

    /// What the table is called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The longest match that it covers.
    pub fn length(&self) -> usize {
        self.length
    }

    pub(super) fn values(&self) -> MatchEquities<'_> {
        let after = self.after.each_ref().map(Vec::as_slice);
        MatchEquities { length: self.length, before: &self.before, after }
    }
}
