//! An SSH agent that stands in for FIDO security keys, so that OpenSSH's client can log in with `sk-` keys.
//!
//! The messages are those of the agent protocol (draft-ietf-sshm-ssh-agent) and of OpenSSH's `PROTOCOL.u2f`.

use std::io::{self, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::thread;

use russh::keys::key::safe_rng;
use russh::keys::signature::Signer;
use russh::keys::ssh_key::Signature;
use russh::keys::{Algorithm, HashAlg, PrivateKey, PublicKey};

const APPLICATION: &[u8] = b"ssh:";
/// The flag that says that the key was touched, and the count of signatures.
const TOUCHED_ONCE: [u8; 5] = [1, 0, 0, 0, 1];

const FAILURE: u8 = 5;
const LIST_KEYS: u8 = 11;
const KEYS: u8 = 12;
const SIGN: u8 = 13;
const SIGNATURE: u8 = 14;

pub struct SecurityKey {
    name: String,
    public: Vec<u8>,
    private: PrivateKey,
}

impl SecurityKey {
    /// `inner` is Ed25519 or ECDSA on P-256.
    pub fn new(inner: Algorithm) -> Self {
        let name = format!("sk-{inner}@openssh.com");
        let private = PrivateKey::random(&mut safe_rng(), inner).unwrap();
        let plain = private.public_key().to_bytes().unwrap();
        let public = [&string(name.as_bytes()), split_string(&plain).1, &string(APPLICATION)].concat();
        Self { name, public, private }
    }

    /// A key that claims to be this one, and signs with another.
    pub fn faulty(self) -> Self {
        Self { private: PrivateKey::random(&mut safe_rng(), self.private.algorithm()).unwrap(), ..self }
    }

    pub fn public_line(&self) -> String {
        PublicKey::from_bytes(&self.public).unwrap().to_openssh().unwrap() + "\n"
    }

    /// Answers one client at `socket`.
    pub fn serve(self, socket: &Path) {
        let listener = UnixListener::bind(socket).unwrap();
        thread::spawn(move || self.answer(listener.accept()?.0));
    }

    fn answer(&self, mut client: UnixStream) -> io::Result<()> {
        loop {
            let mut length = [0; 4];
            client.read_exact(&mut length)?;
            let mut request = vec![0; u32::from_be_bytes(length) as usize];
            client.read_exact(&mut request)?;
            let reply = match request[0] {
                LIST_KEYS => [vec![KEYS, 0, 0, 0, 1], string(&self.public), string(b"")].concat(),
                SIGN => [vec![SIGNATURE], string(&self.sign(split_string(split_string(&request[1..]).1).0))].concat(),
                _ => vec![FAILURE],
            };
            client.write_all(&string(&reply))?;
        }
    }

    fn sign(&self, data: &[u8]) -> Vec<u8> {
        let signed = [HashAlg::Sha256.digest(APPLICATION), TOUCHED_ONCE.into(), HashAlg::Sha256.digest(data)].concat();
        let signature: Signature = Signer::try_sign(&self.private, &signed).unwrap();
        [string(self.name.as_bytes()), string(signature.as_bytes()), TOUCHED_ONCE.into()].concat()
    }
}

fn string(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

/// The string at the start, and what follows it.
fn split_string(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (length, rest) = bytes.split_first_chunk().unwrap();
    rest.split_at(u32::from_be_bytes(*length) as usize)
}
