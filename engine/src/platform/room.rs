//! How much memory may still be taken. Linux promises memory that it does not have, and later kills the process.

use std::path::{Path, PathBuf};

use procfs::process::Process;
use procfs::{Current, Meminfo};

/// In a group's folder: the file with its limit, and the line of `memory.stat` with what cannot be reclaimed.
type Accounts = (&'static str, &'static str);
const VERSION_1: Accounts = ("memory.limit_in_bytes", "total_rss ");
const VERSION_2: Accounts = ("memory.max", "anon ");

/// The least that the machine and the process's control groups have left, such as a container's or a systemd unit's.
pub(super) fn bytes_left() -> Option<u64> {
    let in_machine = Meminfo::current().ok().and_then(|memory| memory.mem_available);
    let in_groups = own_groups()
        .into_iter()
        .flatten()
        .filter_map(|(mount, group, accounts)| left_in(&mount, &group, accounts));
    in_groups.chain(in_machine).min()
}

/// Each as the mount of its hierarchy, and its own folder.
fn own_groups() -> Option<Vec<(PathBuf, PathBuf, Accounts)>> {
    let process = Process::myself().ok()?;
    let groups = process.cgroups().ok()?.0;
    let in_mount = |mount: procfs::process::MountInfo| {
        let (group, accounts) = match mount.fs_type.as_str() {
            "cgroup2" => (groups.iter().find(|group| group.hierarchy == 0)?, VERSION_2),
            "cgroup" if mount.super_options.contains_key("memory") => (
                groups.iter().find(|group| group.controllers.iter().any(|name| name == "memory"))?,
                VERSION_1,
            ),
            _ => return None,
        };
        let folder = mount
            .mount_point
            .join(Path::new(&group.pathname).strip_prefix(&mount.root).unwrap_or(Path::new("")));
        Some((mount.mount_point, folder, accounts))
    };
    Some(process.mountinfo().ok()?.into_iter().filter_map(in_mount).collect())
}

/// A limit on any group above counts too.
fn left_in(mount: &Path, group: &Path, (limit_file, used_line): Accounts) -> Option<u64> {
    let number = |file: PathBuf, start: &str| -> Option<u64> {
        std::fs::read_to_string(file)
            .ok()?
            .lines()
            .find_map(|line| line.strip_prefix(start))?
            .trim()
            .parse()
            .ok()
    };
    let left = |folder: &Path| {
        let used = || number(folder.join("memory.stat"), used_line).unwrap_or(0);
        number(folder.join(limit_file), "").map(|limit| limit.saturating_sub(used()))
    };
    group.ancestors().take_while(|folder| folder.starts_with(mount)).filter_map(left).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_above_the_process_counts_in_either_version() {
        for (accounts, no_limit) in [(VERSION_1, "9223372036854771712"), (VERSION_2, "max")] {
            let mount = tempfile::tempdir().unwrap();
            let unit = mount.path().join("user.slice/engine.service");
            std::fs::create_dir_all(&unit).unwrap();
            std::fs::write(unit.join(accounts.0), no_limit).unwrap();
            std::fs::write(unit.join("..").join(accounts.0), "5000\n").unwrap();
            std::fs::write(unit.join("../memory.stat"), format!("file 7\n{}1200\n", accounts.1)).unwrap();
            assert_eq!(left_in(mount.path(), &unit, accounts), Some(3800));
        }
    }
}
