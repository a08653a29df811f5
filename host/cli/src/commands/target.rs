//! The files that options name for output. Every command writes them through here, so that none
//! can replace what it reads, none replaces anything else unasked, and each appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use canju_tables::Error;
use canju_tables::store::{self, destination, folder_of, write_atomically};
use canju_text::language::{Words, words};
use same_file::Handle;

use super::common::{Common, Failure};
use super::output::is_standard;

/// What a command reads, and the targets that it has been given so far.
pub struct Guard {
    /// Whether the user lets any other file be replaced.
    force: bool,
    /// Tells the files that may be replaced even without that.
    is_renewable: fn(&Path) -> bool,
    /// `-` is standard input.
    inputs: Vec<PathBuf>,
    table_folders: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

/// A place that a [`Guard`] has found safe to write to.
pub enum Target {
    StandardOutput,
    /// A device or a pipe, which is written to and not replaced.
    Stream(PathBuf),
    /// A file that may be replaced.
    File(PathBuf),
    /// A name that was free, and must still be when the file is whole.
    New(PathBuf),
}

fn exists_already() -> Words {
    words!(
        "it exists already; name another file, or add --force to replace it",
        "文件已存在；请换一个文件名，或者加 --force 覆盖它"
    )
}

/// A plain file's identity. Anything else has none, since opening a pipe would wait for ever.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// A path without links or dots, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let path = destination(path).unwrap_or_else(|_| path.to_owned());
    let mut known = PathBuf::new();
    for part in std::path::absolute(&path).unwrap_or(path).components() {
        match part {
            std::path::Component::ParentDir => drop(known.pop()),
            _ => known.push(part),
        }
        known = known.canonicalize().unwrap_or(known);
    }
    known
}

impl Guard {
    /// It guards the folders and packs after the first, which every command only reads.
    pub fn new(common: &Common) -> Self {
        let (inputs, table_folders, outputs) = Default::default();
        let guard =
            Self { force: common.force, is_renewable: |_| false, inputs, table_folders, outputs };
        common.other_dirs().iter().fold(guard, |guard, path| guard.tables(path))
    }

    /// Lets a file of the command's own kind be replaced unasked. That is only for those which
    /// hold nobody's own work: packs and databases.
    pub fn renewing(self, is_renewable: fn(&Path) -> bool) -> Self {
        Self { is_renewable, ..self }
    }

    /// Adds files that the command reads.
    pub fn reading(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds a pack, or all the tables of a folder, even those that are yet to be built.
    pub fn tables(mut self, path: &Path) -> Self {
        if path.is_file() {
            return self.reading([path]).reading(store::LaterParts::of(path).paths());
        }
        self.table_folders.push(resolved(path));
        let files = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        self.reading(files.filter(|file| store::table_named(file).is_some()))
    }

    /// Refuses a path that is one of the inputs or an earlier target, under whatever name; and
    /// without `--force`, any file that exists.
    pub fn target(&mut self, path: &Path) -> Result<Target, Failure> {
        if is_standard(path) {
            return Ok(Target::StandardOutput);
        }
        store::recover(path);
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Ok(Target::Stream(path.to_owned()));
        }
        let refuse = |reason: Words| {
            Err(words!(
                "cannot write {}: {reason}; name another file",
                "无法写入 {}：{reason:#}；请换一个文件名",
                path.display()
            )
            .into())
        };
        let place = resolved(path);
        let file = identity(&place);
        let is_same = |other: &&PathBuf| match &file {
            Some(_) if is_standard(other) => Handle::stdin().ok() == file,
            Some(_) => identity(other) == file,
            None => resolved(other) == place,
        };
        if let Some(input) = self.inputs.iter().filter(|_| place.exists()).find(is_same) {
            let name = if is_standard(input) { Path::new("standard input") } else { input };
            return refuse(words!(
                "it would overwrite {}, which is being read",
                "这会覆盖正在读取的 {}",
                name.display()
            ));
        }
        if self.table_folders.iter().any(|dir| dir == folder_of(&place))
            && store::table_named(&place).is_some()
        {
            return refuse(words!(
                "that name is for a table of its folder",
                "这是该文件夹里残局库的文件名"
            ));
        }
        if self.outputs.iter().any(|output| is_same(&output)) {
            return refuse(words!("another option writes the same file", "另一个选项也写这个文件"));
        }
        // Such as /dev/stdout, when that has been sent to a file.
        if file.is_some() && Handle::stdout().ok() == file {
            return Ok(Target::StandardOutput);
        }
        let may_replace = self.force || (self.is_renewable)(&place);
        if place.exists() && !may_replace {
            return Err(words!(
                "cannot write {}: {}",
                "无法写入 {}：{:#}",
                path.display(),
                exists_already()
            )
            .into());
        }
        self.outputs.push(place);
        Ok(if may_replace { Target::File(path.to_owned()) } else { Target::New(path.to_owned()) })
    }

    /// As [`target`](Self::target), for an option that may not be given.
    pub fn optional(&mut self, path: Option<&Path>) -> Result<Option<Target>, Failure> {
        path.map(|path| self.target(path)).transpose()
    }
}

impl Target {
    pub fn is_standard(&self) -> bool {
        matches!(self, Self::StandardOutput)
    }

    /// Runs `write` on the target. An [`io::Error`] from it is blamed on the target.
    pub fn write(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (Self::Stream(path) | Self::File(path) | Self::New(path)) = self else {
            let mut out = io::stdout().lock();
            write(&mut out)?;
            return Ok(out.flush()?);
        };
        let mut other = None;
        let fill = |file: &mut File| {
            write(file).map_err(|failure| match failure.downcast::<io::Error>() {
                Ok(error) => *error,
                Err(failure) => io::Error::other(other.insert(failure).to_string()),
            })
        };
        let written = match self {
            Self::File(_) => write_atomically(path, fill),
            // Somebody may have saved a file there while this one was being made.
            Self::New(_) => write_atomically(path, |file| {
                fill(file)?;
                if path.exists() { Err(io::Error::other(exists_already())) } else { Ok(()) }
            }),
            _ => (File::create(path).and_then(|mut file| fill(&mut file)))
                .map_err(Error::io("write", path)),
        };
        other.map_or(written.map_err(Failure::from), Err)
    }

    /// Runs `write` on several targets at once. None appears until all have been filled.
    pub fn write_together(
        targets: &[Self],
        write: impl FnOnce(Vec<&mut dyn Write>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        type Writing<'a> = Box<dyn FnOnce(Vec<&mut dyn Write>) -> Result<(), Failure> + 'a>;
        let mut rest: Writing = Box::new(write);
        for target in targets.iter().rev() {
            rest = Box::new(move |earlier| {
                target.write(|out| {
                    let earlier = earlier.into_iter().map(|it| it as &mut dyn Write);
                    rest(earlier.chain([out as &mut dyn Write]).collect())
                })
            });
        }
        rest(Vec::new())
    }

    pub fn write_text(&self, text: &str) -> Result<(), Failure> {
        self.write(|out| Ok(out.write_all(text.as_bytes())?))
    }
}
