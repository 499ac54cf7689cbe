//! Where world files go when the user names no place.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use itertools::Itertools;

use super::EXTENSION;

/// For how long opening a world reminds of the edits that were recovered from it.
const REMINDING: Duration = Duration::from_hours(7 * 24);

/// The folder of this name among the user's data, which may not exist yet.
pub fn data_folder(name: &str) -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join("halfblock").join(name))
}

/// Where the generated world of this seed is kept, unless the user has no home.
pub fn generated_world_path(seed: i64) -> Option<PathBuf> {
    Some(data_folder("worlds")?.join(format!("seed_{seed}.{EXTENSION}")))
}

/// An unused name for the unsaved edits to the world called `title`. Names sort by their time.
pub fn new_recovery_path(title: &str) -> PathBuf {
    let folder = data_folder("recovery").filter(|folder| fs::create_dir_all(folder).is_ok());
    let folder = folder.unwrap_or_else(std::env::temp_dir);
    let time = jiff::Timestamp::now().strftime("%Y%m%d_%H%M%S");
    folder.join(format!("{time}_{}_{}.{EXTENSION}", plain(title), std::process::id()))
}

/// Files with the name of `failed` in other folders, for when its disk is full. Only folders with some room count.
pub fn spare_paths(failed: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    const PROBE_BYTES: usize = 256 << 10;
    let has_room = |folder: &PathBuf| {
        tempfile::tempfile_in(folder).and_then(|mut probe| probe.write_all(&vec![0; PROBE_BYTES])).is_ok()
    };
    let shared = [std::env::temp_dir(), "/var/tmp".into(), "/dev/shm".into()];
    let (failed, name) = (failed.to_owned(), failed.file_name().unwrap_or_default().to_owned());
    let paths = shared.into_iter().chain(std::env::home_dir()).filter(has_room).map(move |folder| folder.join(&name));
    paths.filter(move |path| *path != failed)
}

/// A name to offer for the world called `title`, that no file in the working folder has.
pub fn file_name_for(title: &str) -> String {
    let stem = plain(&Path::new(title).file_stem().unwrap_or_default().to_string_lossy());
    let names = (1..100).map(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") });
    names.map(|name| format!("{name}.{EXTENSION}")).find(|name| !Path::new(name).exists()).unwrap_or_default()
}

fn plain(title: &str) -> String {
    title.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect()
}

/// The recovery files that the start of the world called `title` should name, newest first: those that no start has
/// named, which count as named from now on, and its own recent ones.
pub fn recovery_files_to_name(title: &str) -> Vec<PathBuf> {
    data_folder("recovery").map(|folder| files_to_name(&folder, title)).unwrap_or_default()
}

fn files_to_name(folder: &Path, title: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let names = names.filter(|name| name.ends_with(&format!(".{EXTENSION}"))).sorted().rev().collect_vec();
    let list = folder.join(".named");
    let told = fs::read_to_string(&list).unwrap_or_default();
    let is_new = |name: &String| !told.lines().contains(name.as_str());
    if names.iter().any(is_new) {
        // If this fails, they are only named again.
        let _ = fs::write(list, names.join("\n"));
    }
    let is_own = |name: &str| {
        let after_time = name.splitn(3, '_').nth(2).and_then(|rest| rest.rsplit_once('_'));
        let age = || folder.join(name).metadata().ok()?.modified().ok()?.elapsed().ok();
        after_time.is_some_and(|(world, _)| world == plain(title)) && age().is_some_and(|age| age < REMINDING)
    };
    names.iter().filter(|name| is_new(name) || is_own(name)).map(|name| folder.join(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recovery_file_is_named_once_and_then_only_to_its_own_world_for_a_week() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] =
            ["20260101_120000_my_srv_7.hbw", "20260102_120000_srv_8.hbw"].map(|name| folder.path().join(name));
        let named = |title| files_to_name(folder.path(), title);
        let file = fs::File::create(&old).unwrap();
        assert_eq!(named("other"), [&*old]);
        fs::write(&new, "").unwrap();
        assert_eq!(named("my srv"), [&*new, &old]);
        assert_eq!((named("other"), named("srv")), (vec![], vec![new]));
        file.set_modified(std::time::SystemTime::now() - 2 * REMINDING).unwrap();
        assert!(named("my srv").is_empty());
    }
}
