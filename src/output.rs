//! Writes a file whole or not at all: beside its name first, and then moved into place.
//!
//! A full disk or a crash then leaves the old file as it was, and a reader never sees half of the new one.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// Why a file was not written. Any file of that name is as it was.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {reason}", path.display())]
pub struct WriteError {
    pub path: PathBuf,
    pub reason: io::Error,
}

/// Writes a file, in place of any that has its name.
pub fn write(path: &Path, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
    replace(path, produce).map_err(|reason| WriteError { path: path.to_owned(), reason })
}

/// Writes a file, unless one has its name.
pub fn create(path: &Path, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
    let created = draft_beside(path).and_then(|mut draft| {
        fill_and_flush(draft.as_file_mut(), produce)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist_noclobber(path).map(drop)?)
    });
    created.map_err(|reason| WriteError { path: path.to_owned(), reason })
}

fn replace(path: &Path, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A pipe or a device, such as /dev/stdout, must stay what it is.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill_and_flush(&mut File::create(path)?, produce);
    }
    // Moving a file into place would get round the old one's being read-only.
    let writable = old.as_ref().map(|_| File::options().write(true).open(path)).transpose()?;
    let target = link_target(path);
    let mut draft = match (draft_beside(&target), writable) {
        (Err(error), Some(file)) if error.kind() == io::ErrorKind::PermissionDenied => return overwrite(file, produce),
        (draft, _) => draft?,
    };
    if let Some(old) = &old {
        keep_access(draft.as_file(), old);
    }
    fill_and_flush(draft.as_file_mut(), produce)?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(target).map(drop)?)
}

/// For a file that we may write in a folder that we may not. It is touched only once its new content is complete.
fn overwrite(mut file: File, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut draft = tempfile::tempfile()?;
    fill_and_flush(&mut draft, produce)?;
    draft.rewind()?;
    let length = io::copy(&mut draft, &mut file)?;
    file.set_len(length)
}

fn fill_and_flush(file: &mut File, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    produce(&mut writer)?;
    writer.flush()
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
    // Opened by us, since a temporary file would be private to its owner.
    tempfile::Builder::new().prefix(".halfblock-").make_in(folder, |path| File::create_new(path))
}

/// Where a symbolic link leads, whether or not a file is there yet.
fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// Whoever could read the old file, such as a web server, can read the new one. Not every file system allows this.
fn keep_access(new: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
    }
    let _ = new.set_permissions(old.permissions());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.png");
        write(&path, |out| out.write_all(b"good")).unwrap();
        let cut = write(&path, |out| out.write_all(&vec![0; 100_000]).and(Err(io::ErrorKind::StorageFull.into())));
        assert!(cut.unwrap_err().to_string().contains("map.png"));
        assert_eq!(create(&path, |_| Ok(())).unwrap_err().reason.kind(), io::ErrorKind::AlreadyExists);
        assert_eq!((fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"good".to_vec(), 1));
    }

    #[test]
    #[cfg(unix)]
    fn links_modes_and_devices_stay_what_they_are() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [link, file, sink] = ["link", "file", "sink"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        symlink("/dev/null", &sink).unwrap();
        write(&link, |out| out.write_all(b"one")).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        write(&link, |out| out.write_all(b"two")).unwrap();
        write(&sink, |out| out.write_all(b"three")).unwrap();
        assert!(link.is_symlink() && !sink.is_file());
        assert_eq!(fs::read(&file).unwrap(), b"two");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
