//! A server's certificate and its key.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;

use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::NoServerSessionStorage;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ServerConfig, version};

use super::{Fingerprint, provider};
use crate::error::{Error, ErrorKind};
use crate::secrets;

/// Holds both the key and the certificate, so that a crash cannot leave one without the other.
pub const CERTIFICATE_FILE: &str = "certificate.pem";

/// What a server shows to `quic://` and `wss://` clients, with its private key.
#[derive(Clone)]
pub struct Certificate(Arc<CertifiedKey>);

impl Certificate {
    /// Reads PEM files: the chain, with the server's own certificate first, and the key. They may be one file.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or lacks its part, or if the key is not the certificate's.
    pub fn read(chain: impl AsRef<Path>, key: impl AsRef<Path>) -> Result<Certificate, Error> {
        let (chain_path, key_path) = (chain.as_ref(), key.as_ref());
        let text = |path| fs::read(path).map_err(|cause| unusable(path, cause));
        let chain = parse_chain(&text(chain_path)?).map_err(|cause| unusable(chain_path, cause))?;
        let key = parse_key(&text(key_path)?).map_err(|cause| unusable(key_path, cause))?;
        Certificate::new(chain, key).map_err(|cause| match cause {
            rustls::Error::InconsistentKeys(_) => {
                unusable(key_path, format!("it is not the key of the first certificate in {}", chain_path.display()))
            }
            rustls::Error::InvalidCertificate(_) => unusable(chain_path, cause),
            _ => unusable(key_path, cause),
        })
    }

    /// Makes a self-signed one, which clients trust by its [fingerprint](Certificate::fingerprint).
    pub fn generate() -> Certificate {
        Certificate::from_pem(Certificate::generate_pem().as_bytes()).expect("a generated certificate is valid")
    }

    /// Reads `certificate.pem` in a folder, generating it the first time, so that pins outlast a restart.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or is there and cannot be used. It is never replaced.
    pub fn kept_in(folder: impl AsRef<Path>) -> Result<Certificate, Error> {
        let path = folder.as_ref().join(CERTIFICATE_FILE);
        if !path.try_exists().map_err(|cause| unusable(&path, cause))? {
            keep(folder.as_ref(), &path, &Certificate::generate_pem()).map_err(|cause| unusable(&path, cause))?;
        }
        Certificate::read(&path, &path)
    }

    /// What a client pins.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.0.cert[0])
    }

    pub(crate) fn generate_pem() -> String {
        let names = ["localhost", "127.0.0.1", "::1"].map(String::from);
        let made = rcgen::generate_simple_self_signed(names).expect("ring makes keys");
        made.cert.pem() + &made.signing_key.serialize_pem()
    }

    pub(crate) fn from_pem(text: &[u8]) -> Option<Certificate> {
        Certificate::new(parse_chain(text).ok()?, parse_key(text).ok()?).ok()
    }

    fn new(chain: Vec<CertificateDer<'static>>, key: PrivateKeyDer<'static>) -> Result<Certificate, rustls::Error> {
        CertifiedKey::from_der(chain, key, &provider()).map(Arc::new).map(Certificate)
    }

    pub(super) fn server_config(&self) -> ServerConfig {
        let mut config = ServerConfig::builder_with_provider(provider().into())
            .with_protocol_versions(&[&version::TLS13])
            .expect("ring has TLS 1.3")
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(Arc::clone(&self.0))));
        // Connections are long, so resuming TLS would save little.
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        config
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Certificate({})", self.fingerprint())
    }
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::new(ErrorKind::Certificate, format!("cannot use {} for TLS: {cause}", path.display()))
}

fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

fn parse_chain(text: &[u8]) -> Result<Vec<CertificateDer<'static>>, &'static str> {
    match CertificateDer::pem_slice_iter(without_byte_order_mark(text)).collect::<Result<Vec<_>, _>>() {
        Ok(chain) if chain.is_empty() => Err("it holds no certificate in PEM form"),
        chain => chain.map_err(|_| "its PEM is damaged"),
    }
}

/// The parser's own errors quote the file, which is secret.
fn parse_key(text: &[u8]) -> Result<PrivateKeyDer<'static>, &'static str> {
    PrivateKeyDer::from_pem_slice(without_byte_order_mark(text)).map_err(|error| match error {
        pem::Error::NoItemsFound => "it holds no unencrypted private key in PEM form",
        _ => "its PEM is damaged",
    })
}

fn keep(folder: &Path, path: &Path, pem: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    secrets::replace(path, pem.as_bytes())?;
    // Not every system can make a new name last, and the file is whole either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
