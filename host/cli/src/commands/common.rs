//! What every subcommand takes and returns.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use canju_tables::{Error, Tablebase};
use canju_text::language::{Translate, Words};
use canju_text::notation::ParseError;
use clap::Args;

use super::args::RulesArg;

/// Why a subcommand cannot go on.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What a subcommand returns: its exit status, or the error to print before exiting with 1.
pub type Status = Result<ExitCode, Failure>;

/// The options that every subcommand takes.
#[derive(Args)]
pub struct Common {
    /// The tables' folder, or a pack. Give it again for more; new tables go into the first
    /// [default: those in CANJU_DIR, or else canju in the platform's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    dir: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Replace an output file that exists
    #[arg(long, global = true)]
    pub force: bool,
}

/// The tables' folders when none is named. New tables go into the first.
pub fn usual_dirs() -> Vec<PathBuf> {
    usual_dirs_in(dirs::data_local_dir(), dirs::data_dir())
}

/// The two data folders differ only on Windows, where a domain copies the roaming one at each login.
/// Release 0.1.0 put its tables there.
fn usual_dirs_in(local: Option<PathBuf>, roaming: Option<PathBuf>) -> Vec<PathBuf> {
    let [local, roaming] = [local, roaming].map(|dir| Some(dir?.join("canju")));
    let roaming = roaming.filter(|dir| Some(dir) != local.as_ref() && dir.is_dir());
    local.into_iter().chain(roaming).collect()
}

/// The folders and packs in `CANJU_DIR`, which separates them as the system's `PATH` does.
fn dirs_in_environment() -> Vec<PathBuf> {
    let list = std::env::var_os("CANJU_DIR").unwrap_or_default();
    // A name may have the separator in it.
    if Path::new(&list).exists() {
        return vec![list.into()];
    }
    std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}

impl Common {
    fn named_dirs(&self) -> Vec<PathBuf> {
        if self.dir.is_empty() { dirs_in_environment() } else { self.dir.clone() }
    }

    /// Whether no folder has been named, so that the platform's are taken.
    pub fn has_usual_dirs(&self) -> bool {
        self.named_dirs().is_empty()
    }

    /// All the folders and packs, of which there is at least one.
    pub fn dirs(&self) -> Result<Vec<PathBuf>, &'static str> {
        let named = self.named_dirs();
        let dirs = if named.is_empty() { usual_dirs() } else { named };
        if dirs.is_empty() {
            return Err("this system has no data folder: name one with --dir or CANJU_DIR");
        }
        Ok(dirs)
    }

    /// The first folder or pack.
    pub fn dir(&self) -> Result<PathBuf, &'static str> {
        Ok(self.dirs()?.swap_remove(0))
    }

    /// The folders and packs after the first, which are only read.
    pub fn other_dirs(&self) -> Vec<PathBuf> {
        self.dirs().into_iter().flatten().skip(1).collect()
    }

    /// Where the tables are, for a message. The first folder need not exist while others serve.
    pub fn dirs_in_words(&self) -> Result<String, &'static str> {
        let mut dirs = self.dirs()?;
        if dirs.iter().any(|dir| dir.exists()) {
            dirs.retain(|dir| dir.exists());
        }
        Ok(Vec::from_iter(dirs.iter().map(|dir| dir.display().to_string())).join(" and "))
    }

    /// The xiangqi tables that the options name.
    pub fn tables(&self, rules: &RulesArg) -> Result<Tablebase, Failure> {
        Ok(Tablebase::open(self.dir()?)?.and(self.other_dirs())?.under(rules.get()))
    }
}

/// The exit status of a command that has reported its failures as it went.
pub fn status(all_good: bool) -> Status {
    Ok(if all_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A failure in words, with what to do about it.
pub fn describe(failure: &Failure) -> Words {
    if let Some(words) = failure.downcast_ref::<Words>() {
        words.clone()
    } else if let Some(error) = failure.downcast_ref::<ParseError>() {
        error.words()
    } else if let Some(error) = failure.downcast_ref::<Error>() {
        error.explained()
    } else {
        failure.downcast_ref::<io::Error>().map_or_else(|| Words::same(failure), Translate::words)
    }
}

#[cfg(test)]
mod tests {
    use super::usual_dirs_in;

    #[test]
    fn new_tables_stay_out_of_the_roaming_profile_and_old_ones_are_found() {
        let root = tempfile::tempdir().unwrap();
        let [local, roaming] = ["Local", "Roaming"].map(|name| root.path().join(name));
        let usual = || usual_dirs_in(Some(local.clone()), Some(roaming.clone()));
        assert_eq!(usual(), [local.join("canju")]);
        std::fs::create_dir_all(roaming.join("canju")).unwrap();
        assert_eq!(usual(), [local.join("canju"), roaming.join("canju")]);
        assert_eq!(usual_dirs_in(Some(roaming.clone()), Some(roaming.clone())).len(), 1);
    }
}
