//! Match equity tables, and their files: GNU Backgammon's XML and eXtreme Gammon's `.met`.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use canju_core::bearoff::met::{self, MatchEquities};
use canju_text::notation::text::quote;
use serde::Deserialize;

use crate::Error;

/// The bytes of a file. The largest real one has a fiftieth of this.
const MOST_BYTES: u64 = 4 << 20;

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
        self.row.iter().map(|row| row.me.iter().map(|text| chance(text)).collect()).collect()
    }
}

fn chance(text: &str) -> Result<f64, String> {
    let chance = text.trim().parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
    chance.ok_or_else(|| format!("{} is not a chance from 0 to 1", quote(text)))
}

/// The values of an INI file by their sections and keys, in lower case.
fn ini_values(text: &str) -> Result<HashMap<(String, String), &str>, String> {
    let (mut values, mut section) = (HashMap::new(), String::new());
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with(';')) {
        if let Some(name) = line.strip_prefix('[') {
            section = name.trim_end_matches(']').trim().to_lowercase().chars().take(40).collect();
        } else if let Some((key, value)) = line.split_once('=')
            && values.insert((section.clone(), key.trim().to_lowercase()), value.trim()).is_some()
        {
            return Err(format!("it has {} twice in one section", quote(key.trim())));
        }
    }
    Ok(values)
}

impl MatchEquityTable {
    /// The terms on which the built-in table may be copied.
    pub const NOTICE: &str = met::NOTICE;

    /// Reads one of eXtreme Gammon's `.met` files, or of GNU Backgammon's XML files. That must list its
    /// values, and not give a formula.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        read.map_err(Error::io("read", path))?;
        let unnamed = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::from_bytes(&bytes, &unnamed)
            .map_err(|reason| Error::Damaged { path: path.to_owned(), reason })
    }

    /// Reads the contents of such a file, or says why not. `unnamed` is the name of a table that has
    /// none of its own.
    pub fn from_bytes(bytes: &[u8], unnamed: &str) -> Result<Self, String> {
        if bytes.len() as u64 > MOST_BYTES {
            return Err(format!(
                "it is over {} MiB, which no match equity table is",
                MOST_BYTES >> 20
            ));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.trim_start().starts_with('<') {
            Self::from_xml(&text, unnamed)
        } else if text.to_lowercase().contains("[precrawford]") {
            Self::from_ini(&encoding_rs::WINDOWS_1252.decode(bytes).0, unnamed)
        } else {
            Err("it is not a match equity table in gnubg's XML or in XG's .met".to_owned())
        }
    }

    fn from_xml(text: &str, unnamed: &str) -> Result<Self, String> {
        let xml: MetXml = quick_xml::de::from_str(text).map_err(|error| {
            format!("it is not a match equity table in gnubg's XML: {:.100}", error.to_string())
        })?;
        let rows = xml.pre_crawford_table.rows()?;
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
        Self::new(xml.info.and_then(|info| info.name).as_deref().unwrap_or(unnamed), &rows, after)
    }

    fn from_ini(text: &str, unnamed: &str) -> Result<Self, String> {
        let values = ini_values(text)?;
        let get = |section: &str, key: &str| {
            values.get(&(section.to_lowercase(), key.to_lowercase())).copied()
        };
        let need = |section: &str, key: &str| {
            get(section, key).ok_or_else(|| format!("its [{section}] has no {key}"))
        };
        let size = |section: &str| {
            need(section, "Size")?
                .parse::<usize>()
                .map_err(|_| format!("the Size of its [{section}] is no number"))
        };
        // A spreadsheet may have written commas for the points.
        let row = |text: &str| {
            text.split_whitespace()
                .map(|it| chance(&it.replace(',', ".")))
                .collect::<Result<Vec<_>, _>>()
        };
        let rows =
            (1..=size("PreCrawford")?).map(|number| row(need("PreCrawford", &number.to_string())?));
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let after = row(need("PostCrawford", "Data")?)?;
        if after.len() != size("PostCrawford")? {
            return Err(format!(
                "its [PostCrawford] has {} values, which is not its Size",
                after.len()
            ));
        }
        Self::new(
            get("Current", "Name").filter(|name| !name.is_empty()).unwrap_or(unnamed),
            &rows,
            [after.clone(), after],
        )
    }

    fn new(name: &str, rows: &[Vec<f64>], after: [Vec<f64>; 2]) -> Result<Self, String> {
        let length = rows.len();
        if let Some(place) = rows.iter().position(|row| row.len() != length) {
            let values = rows[place].len();
            return Err(format!("it has {length} rows, but {values} values in row {}", place + 1));
        }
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
