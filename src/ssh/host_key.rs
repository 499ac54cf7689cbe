//! The server's own key, made on first use and kept.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use russh::keys::ssh_key::LineEnding;
use russh::keys::{self, Algorithm, PrivateKey};
use tempfile::NamedTempFile;

use super::algorithms;
use crate::text;

pub fn load_or_make(path: &Path) -> anyhow::Result<PrivateKey> {
    if !path.exists() {
        make(path).with_context(|| format!("cannot write the host key {}", path.display()))?;
    }
    let key = keys::decode_secret_key(&text::read(path)?, None)
        .with_context(|| format!("{} is not a private key without a passphrase", path.display()))?;
    let is_on_device = matches!(key.algorithm(), Algorithm::SkEd25519 | Algorithm::SkEcdsaSha2NistP256);
    ensure!(!is_on_device, "{} needs a security key to sign, which a host key cannot", path.display());
    algorithms::check_key(key.public_key()).map_err(|reason| anyhow!("{}: {reason}", path.display()))?;
    Ok(key)
}

fn make(path: &Path) -> anyhow::Result<()> {
    let key = PrivateKey::random(&mut keys::key::safe_rng(), Algorithm::Ed25519)?;
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("it has no folder")?;
    std::fs::create_dir_all(folder)?;
    // A temporary file is readable by its owner alone from the start, and appears whole or not at all.
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(key.to_openssh(LineEnding::LF)?.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_is_made_once_and_a_bad_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/host_key");
        let key = load_or_make(&path).unwrap();
        assert_eq!(key.algorithm(), Algorithm::Ed25519);
        assert_eq!(load_or_make(&path).unwrap().public_key(), key.public_key());

        std::fs::write(&path, "not a key").unwrap();
        assert!(load_or_make(&path).unwrap_err().to_string().contains("is not a private key"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "not a key");
    }
}
