//! What this machine has room for.

use std::fs;
use std::path::Path;

#[cfg(any(unix, windows))]
use fs4::available_space;
use sysinfo::System;

/// The bytes of memory that this process can take now, or `None` if the system does not say.
/// A limit that a container, Slurm or systemd has set counts too.
pub(crate) fn memory_at_hand() -> Option<u64> {
    let limits = cgroup_limits(Path::new("/"));
    let room = limits.iter().map(|limit| limit.most.saturating_sub(limit.used));
    room.chain(system_memory(unused_memory)).min()
}

/// As [`memory_at_hand`], if nothing else were running.
pub(crate) fn installed_memory() -> Option<u64> {
    let limits = cgroup_limits(Path::new("/"));
    limits.iter().map(|limit| limit.most).chain(system_memory(System::total_memory)).min()
}

/// The bytes that can be written in a folder, which need not exist yet, or `None` if the system
/// does not say.
pub(crate) fn free_disk(path: &Path) -> Option<u64> {
    let path = std::path::absolute(path).ok()?;
    let nearest = path.ancestors().find(|folder| folder.exists())?;
    available_space(nearest).ok()
}

#[cfg(not(any(unix, windows)))]
fn available_space(_: &Path) -> std::io::Result<u64> {
    Err(std::io::ErrorKind::Unsupported.into())
}

/// Returns freed memory to the system. Of the usual allocators, only glibc's may keep it for good.
pub(crate) fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is its signature in malloc.h, and it may be called at any time.
        #[allow(unsafe_code)]
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

/// On Linux and Windows this is sysinfo's available memory. On macOS that figure takes the
/// compressed pages off the free ones, which they are not among, so a busy Mac seems to have none.
fn unused_memory(system: &System) -> u64 {
    system.total_memory().saturating_sub(system.used_memory())
}

fn system_memory(figure: fn(&System) -> u64) -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    Some(figure(&system)).filter(|&bytes| bytes > 0)
}

/// A limit on the memory of one of Linux's control groups, in bytes.
#[derive(Debug, PartialEq, Eq)]
struct CgroupLimit {
    most: u64,
    /// What the group holds, less the cached files that the system would drop to make room.
    used: u64,
}

/// Where one version of control groups keeps its figures.
struct CgroupVersion {
    /// How `/proc/self/cgroup` names it.
    controller: &'static str,
    mount: &'static str,
    limit_files: &'static [&'static str],
    /// The lines of `memory.stat` that add up to [`CgroupLimit::used`].
    used_lines: [&'static str; 2],
}

const CGROUP_VERSIONS: [CgroupVersion; 2] = [
    CgroupVersion {
        controller: "memory",
        mount: "sys/fs/cgroup/memory",
        limit_files: &["memory.limit_in_bytes"],
        used_lines: ["total_rss", "total_shmem"],
    },
    CgroupVersion {
        controller: "",
        mount: "sys/fs/cgroup",
        // Above the first a process is killed, and above the second it is slowed to a crawl.
        limit_files: &["memory.max", "memory.high"],
        used_lines: ["anon", "shmem"],
    },
];

impl CgroupVersion {
    /// The limit of the group in this folder, if it has one.
    fn limit(&self, group: &Path) -> Option<CgroupLimit> {
        let read = |name: &str| fs::read_to_string(group.join(name)).unwrap_or_default();
        let limits = self.limit_files.iter().filter_map(|name| read(name).trim().parse().ok());
        let most = limits.min()?;
        let statistics = read("memory.stat");
        let lines = statistics.lines().filter_map(|line| line.split_once(' '));
        let counted = lines.filter(|(name, _)| self.used_lines.contains(name));
        let used = counted.filter_map(|(_, bytes)| bytes.parse().ok()).fold(0, u64::saturating_add);
        Some(CgroupLimit { most, used })
    }
}

/// The limits of this process's control group and of those above it, in the file system at `root`.
/// sysinfo reads only the topmost group, and panics at that where there is no `/proc`.
fn cgroup_limits(root: &Path) -> Vec<CgroupLimit> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let mut limits = Vec::new();
    for version in &CGROUP_VERSIONS {
        // A line is `number:controllers:/group`.
        let own_group = memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == version.controller).then_some(group)
        });
        // A container may show its own group as the topmost, and none of the folders below that.
        for group in Path::new(own_group.unwrap_or_default()).ancestors() {
            limits.extend(version.limit(&root.join(version.mount).join(group)));
        }
    }
    limits
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limits in a file system that has only these files, each as `[most, used]`.
    fn limits(files: &[(&str, &str)]) -> Vec<[u64; 2]> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        cgroup_limits(root.path()).iter().map(|limit| [limit.most, limit.used]).collect()
    }

    #[test]
    fn version_2_limits_are_found_in_every_group_above_the_process() {
        let found = limits(&[
            ("proc/self/cgroup", "0::/slurm/job/step\n"),
            ("sys/fs/cgroup/slurm/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/slurm/job/memory.max", "1000\n"),
            ("sys/fs/cgroup/slurm/job/memory.high", "900\n"),
            ("sys/fs/cgroup/slurm/job/memory.stat", "anon 100\nfile 700\nshmem 20\nanon_thp 5\n"),
            ("sys/fs/cgroup/slurm/memory.max", "5000\n"),
            ("sys/fs/cgroup/other/memory.max", "1\n"),
        ]);
        assert_eq!(found, [[900, 120], [5000, 0]]);
    }

    #[test]
    fn version_1_limits_are_found_by_the_memory_controller() {
        let found = limits(&[
            ("proc/self/cgroup", "5:cpu:/other\n4:hugetlb,memory:/job\n0::/\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000\n"),
            ("sys/fs/cgroup/memory/job/memory.stat", "rss 7\ntotal_cache 500\ntotal_rss 300\n"),
            ("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n"),
        ]);
        assert_eq!(found, [[1000, 300]]);
    }

    #[test]
    fn a_containers_limit_is_found_with_or_without_proc() {
        let limit = ("sys/fs/cgroup/memory.max", "1000\n");
        assert_eq!(limits(&[("proc/self/cgroup", "0::/docker/hidden\n"), limit]), [[1000, 0]]);
        assert_eq!(limits(&[limit]), [[1000, 0]]);
        assert!(limits(&[]).is_empty());
    }

    #[test]
    fn this_machine_has_memory_and_disk() {
        assert!((1..=installed_memory().unwrap()).contains(&memory_at_hand().unwrap()));
        let dir = tempfile::tempdir().unwrap();
        assert!(free_disk(&dir.path().join("not/there/yet")).unwrap() > 0);
        assert!(free_disk(Path::new("a-relative-folder-that-is-not-there")).is_some());
    }
}
