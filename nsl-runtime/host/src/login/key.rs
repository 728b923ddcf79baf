//! The keys of tokens. Each fixes its algorithm, whatever a token claims.

use std::fmt;
use std::ops::RangeInclusive;

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, get_current_timestamp};
use rustls::pki_types::SubjectPublicKeyInfoDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};

use super::crypto;

/// As long as the hash, which RFC 7518 asks of HS256.
const SHORTEST_SECRET: usize = 32;
/// For the clocks of the backend and the server to differ by.
const LEEWAY_SECONDS: u64 = 5;

/// DER has one encoding for each kind of public key, so its first bytes tell the kind.
const ED25519: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";
const P256: &[u8] =
    b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";
/// Between two lengths of 4 bytes each.
const RSA: &[u8] = b"\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01\x05\x00";
/// From 2,048 to 8,192 bits, with the exponent and the lengths.
const RSA_KEY_BYTES: RangeInclusive<usize> = 268..=1040;

/// Why a secret or a public key cannot be used. It never shows any part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyError(String);

impl fmt::Display for KeyError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for KeyError {}

/// Signs tokens, and checks them.
pub struct Secret(EncodingKey);

impl Secret {
    pub fn new(bytes: &[u8]) -> Result<Secret, KeyError> {
        let is_key = |mark: &[u8]| bytes.windows(mark.len()).any(|part| part == mark);
        if is_key(b"-----BEGIN ") || bytes.starts_with(b"ssh-") {
            // Anyone who had the public key could sign with it.
            return Err(KeyError("it is half of a key pair, not a shared secret".into()));
        }
        let key = EncodingKey::from_secret(bytes).ok().filter(|_| bytes.len() >= SHORTEST_SECRET);
        key.map(Secret).ok_or_else(|| {
            KeyError(format!("a secret needs at least {SHORTEST_SECRET} bytes; `openssl rand -hex 32` makes one"))
        })
    }

    pub fn mint(&self, name: &str, audience: &str, seconds: u64) -> String {
        self.sign(&json!({ "sub": name, "aud": audience, "exp": get_current_timestamp() + seconds }))
    }

    pub(super) fn sign(&self, claims: &Value) -> String {
        crypto::install();
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), claims, &self.0).expect("HS256 signs any claims")
    }
}

/// Checks the tokens of one world.
pub struct Verifier {
    key: DecodingKey,
    rules: Validation,
}

impl Verifier {
    pub fn with_secret(secret: &Secret, audience: &str) -> Verifier {
        let key = DecodingKey::from_secret(secret.0.as_bytes()).expect("a secret is not empty");
        Verifier::new(key, Algorithm::HS256, audience)
    }

    pub fn with_public_key(pem: &[u8], audience: &str) -> Result<Verifier, KeyError> {
        let der = SubjectPublicKeyInfoDer::from_pem_slice(pem).map_err(|_| {
            KeyError("it has no PEM block `PUBLIC KEY`; `openssl pkey -pubout` makes one from a private key".into())
        })?;
        let rsa = der.get(4..).and_then(|rest| rest.strip_prefix(RSA)?.get(5..));
        let (key, algorithm) = if let Some(key) = der.strip_prefix(ED25519).filter(|key| key.len() == 32) {
            (DecodingKey::from_ed_der(key), Algorithm::EdDSA)
        } else if let Some(key) = der.strip_prefix(P256).filter(|key| key.len() == 65) {
            (DecodingKey::from_ec_der(key), Algorithm::ES256)
        } else if let Some(key) = rsa.filter(|key| RSA_KEY_BYTES.contains(&key.len())) {
            (DecodingKey::from_rsa_der(key), Algorithm::RS256)
        } else {
            return Err(KeyError("a public key must be Ed25519, P-256, or RSA of 2,048 to 8,192 bits".into()));
        };
        Ok(Verifier::new(key, algorithm, audience))
    }

    fn new(key: DecodingKey, algorithm: Algorithm, audience: &str) -> Verifier {
        crypto::install();
        let mut rules = Validation::new(algorithm);
        rules.set_required_spec_claims(&["sub", "aud", "exp"]);
        rules.set_audience(&[audience]);
        (rules.leeway, rules.validate_nbf) = (LEEWAY_SECONDS, true);
        Verifier { key, rules }
    }

    /// The name in a valid token. An error goes to the client and the log, so it quotes nothing of the token.
    pub fn subject(&self, token: &str) -> Result<String, String> {
        let claims = jsonwebtoken::decode::<Value>(token, &self.key, &self.rules).map(|token| token.claims);
        let claims = claims.map_err(|error| match error.kind() {
            ErrorKind::ExpiredSignature => "the token has expired".into(),
            ErrorKind::ImmatureSignature => "the token is not valid yet".into(),
            ErrorKind::InvalidAudience => "the token is for another world".into(),
            ErrorKind::InvalidSignature => "the token's signature is wrong".into(),
            ErrorKind::InvalidAlgorithm => format!("the token is not signed with {:?}", self.rules.algorithms[0]),
            ErrorKind::MissingRequiredClaim(claim) | ErrorKind::InvalidClaimFormat(claim) => {
                format!("the token has no valid `{claim}`")
            }
            _ => "the token is malformed".into(),
        })?;
        claims["sub"].as_str().map(String::from).ok_or_else(|| "the token has no valid `sub`".into())
    }
}
