//! Who may come in: the keys of `authorized_keys` files, and perhaps guests.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::Timestamp;
use russh::keys::PublicKey;
use russh::keys::ssh_key::Fingerprint;
use russh::{MethodKind, MethodSet};

use super::algorithms;
use super::key_options::{KeyOptions, split_unquoted};
use crate::text::{self, Diagnostic};

const LONGEST_NAME: usize = 16;
pub const GUEST: &str = "guest";

pub struct Access {
    /// Read again for each connection, so that keys can be added and revoked while the server runs.
    pub key_files: Vec<PathBuf>,
    pub guests: bool,
}

/// The keys that can be admitted, and a warning for each line that cannot.
#[derive(Default)]
pub struct Keys {
    entries: Vec<(PublicKey, KeyOptions)>,
    pub warnings: Vec<Diagnostic>,
}

/// A client that has been admitted.
#[derive(Clone, Debug)]
pub struct Login {
    pub name: String,
    /// The key whose signature was checked. Guests have none.
    pub key: Option<Fingerprint>,
}

impl Access {
    /// The keys that reach this account already, or else the account's own public keys.
    pub fn default_key_files(home: &Path) -> Vec<PathBuf> {
        let existing = |names: &[&str]| {
            names.iter().map(|name| home.join(".ssh").join(name)).filter(|path| path.exists()).collect_vec()
        };
        let authorized = existing(&["authorized_keys"]);
        if authorized.is_empty() { existing(&["id_ed25519.pub", "id_ecdsa.pub", "id_rsa.pub"]) } else { authorized }
    }

    pub fn keys(&self) -> Result<Keys, Diagnostic> {
        let mut keys = Keys::default();
        for path in &self.key_files {
            keys.add(&text::read(path)?, path);
        }
        Ok(keys)
    }

    /// Guests come in by a keyboard-interactive round with no questions, which clients try after their keys.
    pub(super) fn methods(&self) -> MethodSet {
        let methods = [MethodKind::PublicKey, MethodKind::KeyboardInteractive];
        MethodSet::from(&methods[..=usize::from(self.guests)])
    }
}

impl Keys {
    // russh's own reader takes `restrict KEY` for a bad key, and cannot read a quoted option with a space in it.
    fn add(&mut self, file: &str, path: &Path) {
        for (number, line) in (1..).zip(file.lines().map(str::trim)) {
            match entry(line) {
                _ if line.is_empty() || line.starts_with('#') => {}
                Ok(entry) => self.entries.push(entry),
                Err(reason) => {
                    let place = format!("{}:{number}", path.display());
                    self.warnings.push(Diagnostic::warning(format!("{place}: not admitted: {reason}")));
                }
            }
        }
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The error says why the key is not admitted.
    pub(super) fn check(&self, key: &PublicKey, address: IpAddr) -> Result<(), &'static str> {
        let listed = self.entries.iter().filter(|(listed, _)| listed.key_data() == key.key_data());
        let verdicts = listed.map(|(_, options)| options.check(address, Timestamp::now()));
        verdicts.reduce(Result::or).unwrap_or(Err("it is not among the admitted keys"))
    }
}

fn entry(line: &str) -> Result<(PublicKey, KeyOptions), String> {
    let key = |text: &str| PublicKey::from_openssh(&text.split_whitespace().take(2).join(" ")).ok();
    let (options, rest) = if key(line).is_some() { ("", line) } else { split_unquoted(line, char::is_whitespace) };
    let key = key(rest).ok_or("this is not a public key like `ssh-ed25519 AAAA...`")?;
    algorithms::check_key(&key)?;
    Ok((key, KeyOptions::parse(options)?))
}

impl Login {
    /// The name is the SSH user name, cut down to what can be typed in a command. A guest's says that it is one.
    pub(super) fn new(user: &str, key: Option<Fingerprint>) -> Self {
        let is_plain = |character: &char| character.is_alphanumeric() || "-_.".contains(*character);
        let name: String = user.chars().filter(is_plain).take(LONGEST_NAME).collect();
        let name = match (name.as_str(), key) {
            ("", Some(_)) => "viewer".into(),
            (_, Some(_)) => name,
            ("" | GUEST, None) => GUEST.into(),
            (_, None) => format!("{name}-{GUEST}"),
        };
        Self { name, key }
    }

    pub fn is_guest(&self) -> bool {
        self.key.is_none()
    }
}

#[cfg(test)]
mod tests {
    use russh::keys::ssh_key::Mpint;
    use russh::keys::ssh_key::private::Ed25519Keypair;
    use russh::keys::ssh_key::public::{DsaPublicKey, KeyData, RsaPublicKey};

    use super::*;

    fn key(seed: u8) -> PublicKey {
        Ed25519Keypair::from_seed(&[seed; 32]).public.into()
    }

    #[test]
    fn each_line_stands_or_falls_alone() {
        let [plain, command, tabbed, restricted, twice] = [1, 2, 3, 4, 5].map(|seed| key(seed).to_openssh().unwrap());
        let file = format!(
            "# keys\r\n\r\n  {plain} Ann's #1 laptop\r\nrubbish\ncommand=\"a b\" {command}\nno-user-rc\t{}\n\
             restrict {restricted}\nfrom=\"192.0.2.1\" {twice}\nfrom=\"::1\" {twice} again\n",
            tabbed.replace(' ', " \t")
        );
        let mut keys = Keys::default();
        keys.add(&file, Path::new("keys"));
        let admitted = [1, 2, 3, 4, 5, 6].map(|seed| keys.check(&key(seed), "::1".parse().unwrap()).is_ok());
        assert_eq!(admitted, [true, false, true, false, true, false]);
        assert_eq!(
            keys.warnings.iter().map(Diagnostic::message).collect_vec(),
            [
                "keys:4: not admitted: this is not a public key like `ssh-ed25519 AAAA...`",
                "keys:5: not admitted: halfblock cannot honour `command`",
                "keys:7: not admitted: `restrict` forbids the terminal that the explorer needs",
            ]
        );
    }

    #[test]
    fn a_key_that_could_never_log_in_is_not_counted() {
        let number = |bytes: usize| Mpint::from_bytes(&[vec![0], vec![0xff; bytes]].concat()).unwrap();
        let rsa = |bytes| KeyData::Rsa(RsaPublicKey::new(number(1), number(bytes)).unwrap());
        let dsa = KeyData::Dsa(DsaPublicKey::new(number(128), number(20), number(127), number(126)).unwrap());
        let lines = [rsa(64), rsa(256), rsa(2048), dsa].map(|key| PublicKey::from(key).to_openssh().unwrap());
        let mut keys = Keys::default();
        keys.add(&lines.join("\n"), Path::new("keys"));
        assert_eq!(keys.count(), 1);
        assert_eq!(
            keys.warnings.iter().map(Diagnostic::message).collect_vec(),
            [
                "keys:1: not admitted: an RSA key needs 1024 to 8192 bits, and this has 512",
                "keys:3: not admitted: an RSA key needs 1024 to 8192 bits, and this has 16384",
                "keys:4: not admitted: `ssh-dss` keys are not supported; use Ed25519, ECDSA or RSA",
            ]
        );
    }

    #[test]
    fn names_are_plain_and_guests_are_marked() {
        let fingerprint = Some(key(1).fingerprint(russh::keys::HashAlg::Sha256));
        assert_eq!(Login::new("ann\x1b[2J smith", fingerprint).name, "ann2Jsmith");
        assert_eq!(Login::new(&"x".repeat(999), fingerprint).name.len(), LONGEST_NAME);
        assert_eq!(Login::new("ann", None).name, "ann-guest");
        assert_eq!(Login::new("\n", None).name, "guest");
    }
}
