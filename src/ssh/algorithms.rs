//! The cryptography that the server offers, and the keys whose signatures it can check.

use russh::keys::{Algorithm, EcdsaCurve, HashAlg, PublicKey};
use russh::{Preferred, cipher, compression, kex};

/// Smaller keys can be factored, and the library that checks signatures takes no larger ones.
const RSA_BITS: std::ops::RangeInclusive<u32> = 1024..=8192;

/// The post-quantum hybrids, then what older clients and those limited to NIST's curves have. The last two names are
/// not exchanges: they announce extensions.
const KEY_EXCHANGES: &[kex::Name] = &[
    kex::MLKEM768X25519_SHA256,
    kex::SNTRUP761X25519_SHA512,
    kex::SNTRUP761X25519_SHA512_OPENSSH,
    kex::CURVE25519,
    kex::CURVE25519_PRE_RFC_8731,
    kex::ECDH_SHA2_NISTP256,
    kex::ECDH_SHA2_NISTP384,
    kex::ECDH_SHA2_NISTP521,
    kex::EXTENSION_SUPPORT_AS_SERVER,
    kex::EXTENSION_OPENSSH_STRICT_KEX_AS_SERVER,
];

const CIPHERS: &[cipher::Name] = &[
    cipher::CHACHA20_POLY1305,
    cipher::AES_256_GCM,
    cipher::AES_128_GCM,
    cipher::AES_256_CTR,
    cipher::AES_192_CTR,
    cipher::AES_128_CTR,
];

/// For the host's key and for clients'. RSA with SHA-1 is left out, since such signatures can be forged.
const SIGNATURES: &[Algorithm] = &[
    Algorithm::Ed25519,
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP256 },
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP384 },
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP521 },
    Algorithm::SkEd25519,
    Algorithm::SkEcdsaSha2NistP256,
    Algorithm::Rsa { hash: Some(HashAlg::Sha512) },
    Algorithm::Rsa { hash: Some(HashAlg::Sha256) },
];

/// The kind that starts only once the client has logged in.
pub const ZLIB: compression::Name = compression::ZLIB_LEGACY;

pub fn preferred(must_compress: bool) -> Preferred {
    let compression = if must_compress { vec![ZLIB].into() } else { Preferred::DEFAULT.compression };
    Preferred {
        kex: KEY_EXCHANGES.into(),
        cipher: CIPHERS.into(),
        key: SIGNATURES.into(),
        compression,
        ..Preferred::DEFAULT
    }
}

/// The error says why a client cannot sign in this way. russh only announces [`SIGNATURES`], and would check any.
pub fn check_signature(algorithm: &Algorithm) -> Result<(), &'static str> {
    match algorithm {
        _ if SIGNATURES.contains(algorithm) => Ok(()),
        Algorithm::Rsa { .. } => Err("it signs with SHA-1 (ssh-rsa); the client must use rsa-sha2-256 or rsa-sha2-512"),
        _ => Err("halfblock cannot check signatures of its type"),
    }
}

/// The error says why no signature of this key could ever be accepted.
pub fn check_key(key: &PublicKey) -> Result<(), String> {
    match key.key_data().rsa().map(russh::keys::ssh_key::public::RsaPublicKey::key_size) {
        Some(bits) if RSA_BITS.contains(&bits) => Ok(()),
        Some(bits) => {
            Err(format!("an RSA key needs {} to {} bits, and this has {bits}", RSA_BITS.start(), RSA_BITS.end()))
        }
        None if SIGNATURES.contains(&key.algorithm()) => Ok(()),
        None => Err(format!("`{}` keys are not supported; use Ed25519, ECDSA or RSA", key.algorithm())),
    }
}
