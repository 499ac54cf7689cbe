//! Running the program, away from the user's own folders.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_halfblock");

/// A file of the samples and references that lie beside the checkout.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

/// A home folder that is also the working folder, deleted when dropped.
pub struct Home(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// The variables that keep the program's data, cache and settings in this folder.
    pub fn variables(&self) -> [(&'static str, PathBuf); 4] {
        [("HOME", ""), ("XDG_DATA_HOME", "data"), ("XDG_CACHE_HOME", "cache"), ("XDG_CONFIG_HOME", "config")]
            .map(|(name, folder)| (name, self.path().join(folder)))
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.path()).envs(self.variables());
        command
    }

    /// Runs the program to its end with `input` on standard input.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>], input: &str) -> Outcome {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        stdin.rewind().unwrap();
        let output = self.command().args(arguments).stdin(stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}
