//! Unfinished files and folders, and the sweeping of those that dead runs have left.
//!
//! Each is named `.canju.MACHINE.RANDOM.partial`, and has a `.lease` beside it that is locked for
//! as long as its writer lives. On the writer's machine a free lease proves that it is dead. Some
//! shared folders keep locks for each machine apart, or none, so the writer also touches its lease
//! every minute, and other machines wait until it has lain still for ten.
//!
//! A *refuge* is a folder named `.canju.MACHINE.RANDOM.aside`, for a file that is being replaced. If
//! nothing has taken that file's place when the refuge goes, the file is put back.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::lock::{self, Attempt, Lock};
use crate::Error;

const PREFIX: &str = ".canju.";
const PARTIAL: &str = "partial";
const REFUGE: &str = "aside";
const LEASE: &str = "lease";

const HEARTBEAT: Duration = Duration::from_secs(60);
const GRACE: Duration = Duration::from_secs(600);

/// How the names that this machine gives begin.
static OWN_PREFIX: LazyLock<String> = LazyLock::new(|| {
    let name = sysinfo::System::host_name().unwrap_or_default();
    format!("{PREFIX}{:08x}.", crc32fast::hash(name.as_bytes()))
});

/// A name for a file or folder that must not outlive this process. Whatever has the name when
/// this is dropped is removed.
#[derive(Debug)]
pub struct Partial {
    path: PathBuf,
    /// Dropping it ends the thread that touches the lease.
    _heartbeat: mpsc::Sender<()>,
    _lease: Lock,
}

impl Partial {
    /// Reserves a name in a folder, and now and then sweeps that.
    pub(super) fn reserve(dir: &Path) -> io::Result<Self> {
        sweep_now_and_then(dir);
        let (lease, path) = loop {
            let random = RandomState::new().hash_one(std::process::id());
            let path = dir.join(format!("{}{random:016x}.{PARTIAL}", *OWN_PREFIX));
            // A sweep that comes between creating and locking takes the lease away.
            if let Some(lease) = Lock::try_take(&path.with_extension(LEASE))? {
                break (lease, path);
            }
        };
        let file = lease.file().try_clone()?;
        let (heartbeat, stopped) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(HEARTBEAT) == Err(mpsc::RecvTimeoutError::Timeout) {
                let _ = file.set_modified(SystemTime::now());
            }
        })?;
        Ok(Self { path, _heartbeat: heartbeat, _lease: lease })
    }

    /// A new refuge in the folder of a file.
    pub(super) fn refuge_beside(file: &Path) -> io::Result<Self> {
        let mut refuge = Self::reserve(&file.with_file_name("."))?;
        refuge.path.set_extension(REFUGE);
        fs::create_dir(&refuge.path).map(|()| refuge)
    }

    /// A new folder among the system's temporary files.
    pub fn folder() -> Result<Self, Error> {
        let dir = std::env::temp_dir();
        let created = Self::reserve(&dir).and_then(|it| fs::create_dir(&it.path).map(|()| it));
        created.map_err(Error::io("write in", &dir))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn remove(path: &Path) {
    if !is_refuge(path) || put_back(path).is_ok() {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
}

fn is_refuge(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == REFUGE)
}

/// Puts a refuge's file back, unless another has taken its place.
fn put_back(refuge: &Path) -> io::Result<()> {
    // A link of that name could lead to anybody's files.
    if !refuge.symlink_metadata()?.is_dir() {
        return Ok(());
    }
    for entry in fs::read_dir(refuge)? {
        let entry = entry?;
        let home = refuge.with_file_name(entry.file_name());
        if !home.try_exists()? {
            fs::rename(entry.path(), home)?;
        }
    }
    Ok(())
}

/// Puts back what a run that was killed has left aside: in this folder, or beside this file if it
/// is missing.
pub fn recover(path: &Path) {
    let dir = match path.metadata() {
        Ok(found) if found.is_dir() => path,
        Ok(_) => return,
        Err(_) => &path.with_file_name("."),
    };
    if fs::read_dir(dir).into_iter().flatten().flatten().any(|entry| is_refuge(&entry.path())) {
        sweep(dir);
    }
}

/// Sweeps unless this process has just done so there: a folder may hold thousands of files.
fn sweep_now_and_then(dir: &Path) {
    static LAST: Mutex<Option<(PathBuf, Instant)>> = Mutex::new(None);
    let Ok(mut last) = LAST.try_lock() else { return };
    if !last.as_ref().is_some_and(|(swept, when)| swept == dir && when.elapsed() < HEARTBEAT) {
        *last = Some((dir.to_owned(), Instant::now()));
        sweep(dir);
    }
}

/// Removes what writers that were killed have left in a folder. What cannot be removed stays.
pub fn sweep(dir: &Path) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let path = entry.path();
        let Ok(name) = entry.file_name().into_string() else { continue };
        let is_plain_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        match path.extension().and_then(|extension| extension.to_str()) {
            Some(LEASE) if is_plain_file && is_leased_name(&name) => {
                let is_own = name.starts_with(&*OWN_PREFIX);
                if let Some(_held) = take_from_the_dead(&path, is_own) {
                    remove(&path.with_extension(REFUGE));
                    remove(&path.with_extension(PARTIAL));
                    remove(&path);
                }
            }
            // A lease comes before its file and goes after it.
            Some(PARTIAL | REFUGE) if is_leased_name(&name) => {
                let is_orphan = path.with_extension(LEASE).try_exists().is_ok_and(|exists| !exists);
                if is_orphan {
                    remove(&path);
                }
            }
            _ => {}
        }
    }
}

fn is_leased_name(name: &str) -> bool {
    let is_number = |text: &str| text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let parts: Vec<_> = name.strip_prefix(PREFIX).unwrap_or_default().split('.').collect();
    matches!(parts[..], [machine, random, _]
        if machine.len() == 8 && random.len() == 16 && is_number(machine) && is_number(random))
}

/// Opens and locks a file whose holder has died. `lock_is_proof` says that a live holder's lock
/// would be seen from here.
fn take_from_the_dead(path: &Path, lock_is_proof: bool) -> Option<File> {
    match lock::attempt(path, false).ok()? {
        Attempt::HeldByAnother => None,
        Attempt::Got(file) if lock_is_proof => Some(file),
        Attempt::Got(file) | Attempt::Unsupported(file) => {
            let still_for = file.metadata().ok()?.modified().ok()?.elapsed().ok()?;
            (still_for > GRACE).then_some(file)
        }
    }
}
