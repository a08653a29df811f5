//! Holding a budget against the machine.

use std::path::{Path, PathBuf};

use super::estimate::{Estimate, PROGRAM};
use super::grant::{Grant, ScratchFolder};
use crate::xiangqi::budget::Budget;
use crate::{Error, Material, machine};

/// A budget, held against what this machine has now.
pub struct Limits {
    asked: Option<u64>,
    free_memory: u64,
    free_scratch: u64,
    tables: PathBuf,
    scratch: ScratchFolder,
}

impl Limits {
    /// The limits of work on the tables in a folder or a pack.
    pub fn new(budget: &Budget, tables: &Path) -> Self {
        let beside_tables =
            if tables.is_file() { tables.with_file_name(".") } else { tables.into() };
        let scratch = ScratchFolder {
            path: budget.scratch.clone().unwrap_or(beside_tables),
            is_chosen: budget.scratch.is_some(),
        };
        // A system that does not say gets the benefit of the doubt.
        Self {
            asked: budget.memory,
            free_memory: machine::memory_at_hand().unwrap_or(u64::MAX),
            free_scratch: machine::free_disk(&scratch.path).unwrap_or(u64::MAX),
            tables: tables.to_owned(),
            scratch,
        }
    }

    /// The most bytes for the whole process: what the user has asked for, who may know better than
    /// the system. Otherwise an eighth of what is free is left to the system, which needs it to write
    /// the scratch file.
    pub fn memory(&self) -> u64 {
        self.asked.unwrap_or(self.free_memory - self.free_memory / 8)
    }

    /// The most bytes for all workshops together.
    pub fn workshop_memory(&self) -> u64 {
        self.memory().saturating_sub(PROGRAM)
    }

    /// Refuses work that cannot fit. It is to leave `files` bytes in the tables' folder.
    pub fn admit(&self, material: Material, estimate: &Estimate, files: u64) -> Result<(), Error> {
        if estimate.least_memory() > self.memory() {
            return Err(Error::TooLarge {
                material,
                needed: estimate.least_memory(),
                scratch: estimate.scratch(Some(estimate.least_memory())),
                limit: self.memory(),
                asked: self.asked.is_some(),
            });
        }
        let beside_scratch = if self.scratch.is_chosen { 0 } else { files };
        let needed = estimate.scratch(Some(self.memory())).saturating_add(beside_scratch);
        if needed > self.free_scratch {
            let dir = self.scratch.path.clone();
            return Err(Error::NoSpace { material, dir, needed, free: self.free_scratch });
        }
        Ok(())
    }

    /// Refuses tables whose `files` have no room in their folder. `material` is the last of them.
    pub fn admit_files(&self, material: Material, files: u64) -> Result<(), Error> {
        match machine::free_disk(&self.tables) {
            Some(free) if free < files => {
                Err(Error::NoSpace { material, dir: self.tables.clone(), needed: files, free })
            }
            _ => Ok(()),
        }
    }

    /// Fails now, rather than hours into the work, if a folder named for scratch takes no files.
    pub fn try_scratch(&self) -> Result<(), Error> {
        if self.scratch.is_chosen { self.scratch.create_file().map(drop) } else { Ok(()) }
    }

    /// Gives some of the [memory](Self::workshop_memory) to one piece of work.
    pub fn grant(&self, memory: u64, estimate: &Estimate) -> Grant {
        Grant {
            memory,
            is_thrifty: self.asked.is_none() && estimate.scratch(None) <= self.free_scratch,
            system_cache: self.free_memory.saturating_sub(self.memory()),
            scratch: self.scratch.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_is_believed_however_little_seems_free() {
        let on_a_busy_machine = |memory| {
            let budget = Budget { memory, ..Budget::default() };
            Limits { free_memory: 8 << 20, ..Limits::new(&budget, Path::new(".")) }.memory()
        };
        assert_eq!([Some(2 << 30), None].map(on_a_busy_machine), [2 << 30, 7 << 20]);
    }
}
