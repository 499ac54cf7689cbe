//! Where world files go when the user names no place.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use itertools::Itertools;

use super::{EXTENSION, Origin, WorldFile};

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

/// The recovery files that the start of a world should name, newest first. They are its own, and either recent or not
/// named before. Nearly every server calls its save `world`, so the title alone does not tell.
pub fn recovery_files_to_name(title: &str, origin: &Origin) -> Vec<PathBuf> {
    // One that cannot be read may still be this world's.
    let is_own =
        |path: &Path| WorldFile::at(path).read().ok().flatten().is_none_or(|saved| saved.header.origin == *origin);
    data_folder("recovery").map(|folder| files_to_name(&folder, title, is_own)).unwrap_or_default()
}

fn files_to_name(folder: &Path, title: &str, is_own: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let list = folder.join(".named");
    let told = fs::read_to_string(&list).unwrap_or_default();
    let is_new = |name: &str| !told.lines().contains(name);
    let is_recent = |name: &str| {
        let age = || folder.join(name).metadata().ok()?.modified().ok()?.elapsed().ok();
        age().is_some_and(|age| age < REMINDING)
    };
    let has_title = |name: &str| {
        let after_time = name.splitn(3, '_').nth(2).and_then(|rest| rest.rsplit_once('_'));
        after_time.is_some_and(|(world, rest)| world == plain(title) && rest.ends_with(&format!(".{EXTENSION}")))
    };
    let names =
        folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let names = names.filter(|name| has_title(name) && (is_new(name) || is_recent(name)) && is_own(&folder.join(name)));
    let names = names.sorted().rev().collect_vec();
    if names.iter().any(|name| is_new(name)) {
        // If this fails, they are only named again.
        let _ = fs::write(list, told.lines().chain(names.iter().map(String::as_str)).unique().join("\n"));
    }
    names.iter().map(|name| folder.join(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recovery_file_is_named_only_to_its_own_world_for_a_week_and_at_least_once() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, namesakes] = ["20260101_120000_my_srv_7", "20260102_120000_srv_8", "20260103_120000_srv_9"]
            .map(|name| folder.path().join(name).with_extension(EXTENSION));
        let named = |title| files_to_name(folder.path(), title, |path| path != namesakes);
        let [file, ..] = [&old, &new, &namesakes].map(|path| fs::File::create(path).unwrap());
        file.set_modified(std::time::SystemTime::now() - 2 * REMINDING).unwrap();
        assert!(named("other").is_empty());
        assert_eq!([named("srv"), named("my srv"), named("srv")], [[&*new], [&old], [&new]]);
        assert!(named("my srv").is_empty());
    }
}
