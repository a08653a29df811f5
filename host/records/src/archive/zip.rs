//! A zip file, which is read as a folder is.

use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use canju_text::language::words;
use canju_text::notation::Lines;
use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};

use super::{Unpacked, Wrapping, damaged};
use crate::entry::{Entries, Entry, failed, only};
use crate::folders::{is_hidden, may_hold_games};
use crate::unknown::unknown_format;

/// The most files that a note names of those that were passed over.
const MOST_NAMED: usize = 5;
/// What the documents of Microsoft Office and of LibreOffice have, which are zip files too.
const OFFICE_PARTS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// A stretch of the archive.
#[derive(Clone)]
struct Stretch(Rc<Vec<u8>>, Range<usize>);

impl AsRef<[u8]> for Stretch {
    fn as_ref(&self) -> &[u8] {
        self.0.get(self.1.clone()).unwrap_or_default()
    }
}

struct Member {
    name: String,
    packed: Stretch,
    method: CompressionMethod,
    is_encrypted: bool,
    checksum: u32,
}

/// A member's contents, which end in an error if they do not have its checksum.
struct Checked(CrcReader<Box<dyn Read>>, u32);

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() && self.0.crc().sum() != self.1 => Err(damaged("CRC")),
            count => Ok(count),
        }
    }
}

impl Member {
    fn open(&self) -> io::Result<Checked> {
        let packed = Cursor::new(self.packed.clone());
        let contents: Box<dyn Read> = match self.method {
            _ if self.is_encrypted => {
                let reason = words!("it has a password: unpack it first", "它有密码：请先解压");
                return Err(io::Error::other(reason));
            }
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            other => {
                return Err(io::Error::other(words!(
                    "it is packed by the method {other}, and canju reads Deflate: unpack it first",
                    "它的压缩方法是 {other}，而 canju 只读 Deflate：请先解压"
                )));
            }
        };
        Ok(Checked(CrcReader::new(contents), self.checksum))
    }
}

/// Windows writes names in the system's own encoding.
fn decode(name: &[u8]) -> String {
    let line = Lines::new(name).ok().and_then(|mut lines| lines.next_line().ok()??.ok());
    line.unwrap_or_default().replace('\\', "/")
}

/// The files that are not hidden, in the order of their names.
fn members(file: &Rc<Vec<u8>>) -> Result<Vec<Member>, rawzip::Error> {
    let archive = ZipArchive::from_slice(file.as_slice())?;
    let mut members = Vec::new();
    for record in archive.entries() {
        let record = record?;
        let name = decode(record.file_path().as_bytes());
        let mut parts = name.split('/').filter(|part| !matches!(*part, "." | ".."));
        if record.is_dir() || name.ends_with('/') || parts.any(|part| is_hidden(part.as_bytes())) {
            continue;
        }
        let (start, end) = archive.get_entry(record.wayfinder())?.compressed_data_range();
        members.push(Member {
            name,
            packed: Stretch(file.clone(), start as usize..end as usize),
            method: record.compression_method(),
            is_encrypted: record.flags().is_encrypted(),
            checksum: record.crc32(),
        });
    }
    members.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(members)
}

fn passed_over(others: &[Member]) -> Option<Entry> {
    let names: Vec<_> = others.iter().take(MOST_NAMED).map(|member| member.name.as_str()).collect();
    let names = names.join(", ") + if others.len() > MOST_NAMED { ", ..." } else { "" };
    let note =
        words!("not files of games, and passed over: {names}", "不是棋谱文件，已略过：{names}");
    (!others.is_empty()).then(|| Entry::note(None, note))
}

/// Has `read` read each file of games in a zip file.
pub fn zip<'a>(
    file: Vec<u8>,
    wrapping: Wrapping,
    read: impl Fn(Box<dyn Read + 'a>, Wrapping) -> Entries<'a> + 'a,
) -> io::Result<Entries<'a>> {
    let inner = wrapping.deeper()?;
    wrapping.count_packed(file.len());
    let members = members(&Rc::new(file)).map_err(damaged)?;
    if members.iter().any(|member| OFFICE_PARTS.contains(&member.name.as_str())) {
        return Err(io::Error::other(words!(
            "it is a workbook or a document: save it as CSV or as text",
            "它是电子表格或文档：请另存为 CSV 或文本"
        )));
    }
    let (games, others): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|it| may_hold_games(Path::new(&it.name), || it.open()));
    if games.is_empty() {
        return Ok(only(None, Err(unknown_format())));
    }
    // Once too much has been unpacked, one more member says so and the rest are not tried.
    let mut has_said_so = false;
    let entries = games.into_iter().map_while(move |member| {
        (!std::mem::replace(&mut has_said_so, inner.is_spent())).then_some(())?;
        let contents = member.open().map(|contents| Unpacked(contents, inner.clone()));
        let entries = contents.map_or_else(failed, |it| read(Box::new(it), inner.clone()));
        Some(entries.map(move |entry| {
            let within = entry.member.as_ref().map(|within| format!("{}/{within}", member.name));
            Entry { member: within.or_else(|| Some(member.name.clone())), ..entry }
        }))
    });
    Ok(Box::new(passed_over(&others).into_iter().chain(entries.flatten())))
}
