//! Finding the files of games in a folder.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use canju_text::language::{Translate, words};
use walkdir::{DirEntry, WalkDir};

use super::binary;

const EXTENSIONS: [&str; 24] = [
    "xqf", "cbr", "cbl", "cbf", "pgn", "pgns", "wxf", "ubb", "dpxq", "html", "htm", "xml", "txt",
    "fen", "epd", "csv", "tsv", "json", "jsonl", "ndjson", "pfc", "dhj", "zip", "gz",
];

/// What [`list_files`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The files to read, in the order of their names.
    pub files: Vec<PathBuf>,
    /// The files that are of no format of games.
    pub others: Vec<PathBuf>,
    /// Why some parts of the folder could not be listed.
    pub failures: Vec<Unlisted>,
}

/// A part of a folder that could not be listed.
#[derive(Debug, thiserror::Error)]
#[error("cannot list {}: {source}", path.display())]
#[non_exhaustive]
pub struct Unlisted {
    /// The file or folder.
    pub path: PathBuf,
    /// The system's reason.
    pub source: io::Error,
}

impl Translate for Unlisted {
    fn chinese(&self) -> String {
        format!("无法读取 {}：{}", self.path.display(), self.source.chinese())
    }
}

/// Whether a name is that of a file or a folder which a system has made for itself.
pub(super) fn is_hidden(name: &[u8]) -> bool {
    name.starts_with(b".") || name == b"__MACOSX"
}

/// Whether a file has the extension of a format of games, or starts as a binary one does.
pub(super) fn may_hold_games<R: Read>(path: &Path, open: impl Fn() -> io::Result<R>) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_binary = || {
        let mut start = Vec::new();
        let read = open().and_then(|file| file.take(32).read_to_end(&mut start));
        read.is_ok() && binary::format_of(&start).is_some()
    };
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) || is_binary()
}

/// The files of games in a folder and in those within it, told by their extensions. Hidden files
/// and folders are left out.
pub fn list_files(folder: impl AsRef<Path>) -> Listing {
    list_files_where(folder.as_ref(), |path| may_hold_games(path, || File::open(path)))
}

pub(super) fn list_files_where(folder: &Path, holds_games: impl Fn(&Path) -> bool) -> Listing {
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.file_name().as_encoded_bytes());
    let mut listing = Listing::default();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() && holds_games(entry.path()) => {
                listing.files.push(entry.into_path())
            }
            Ok(entry) => listing.others.push(entry.into_path()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let source = error.into_io_error().unwrap_or_else(|| {
                    io::Error::other(words!(
                        "it links to a folder above it",
                        "它链接到上层的文件夹"
                    ))
                });
                listing.failures.push(Unlisted { path, source });
            }
        }
    }
    listing
}
