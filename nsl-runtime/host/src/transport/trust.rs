//! How a client decides that it has reached the right server.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use ring::digest::{SHA256, digest};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme, version};

use super::provider;
use crate::error::{Error, ErrorKind};

/// The SHA-256 of a [certificate](crate::Certificate). It displays as 64 hexadecimal digits.
///
/// It also parses with colons and in capitals, as `openssl x509 -fingerprint -sha256` prints it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    pub(super) fn of(certificate: &CertificateDer<'_>) -> Fingerprint {
        Fingerprint(digest(&SHA256, certificate).as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Fingerprint, Error> {
        let digits = text.rsplit('=').next().unwrap_or(text).trim().chars().filter(|&character| character != ':');
        let digits: Option<Vec<u8>> = digits.map(|digit| digit.to_digit(16).map(|value| value as u8)).collect();
        let Some(digits) = digits.filter(|digits| digits.len() == 64) else {
            let message = format!("`{}` is not a fingerprint, which has 64 hexadecimal digits", text.escape_debug());
            return Err(Error::new(ErrorKind::Usage, message));
        };
        Ok(Fingerprint(std::array::from_fn(|place| digits[2 * place] << 4 | digits[2 * place + 1])))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Fingerprint({self})")
    }
}

/// Trusts the pinned certificate alone, or else the system's authorities.
pub fn client_config(pin: Option<Fingerprint>) -> Result<ClientConfig, Error> {
    let provider = provider();
    let algorithms = provider.signature_verification_algorithms;
    let builder = ClientConfig::builder_with_provider(provider.into())
        .with_protocol_versions(&[&version::TLS13])
        .expect("ring has TLS 1.3");
    let builder = match pin {
        Some(pin) => builder.dangerous().with_custom_certificate_verifier(Arc::new(Pinned { pin, algorithms })),
        None => builder.with_root_certificates(authorities()?),
    };
    Ok(builder.with_no_client_auth())
}

fn authorities() -> Result<RootCertStore, Error> {
    let (found, mut roots) = (rustls_native_certs::load_native_certs(), RootCertStore::empty());
    roots.add_parsable_certificates(found.certs);
    if !roots.is_empty() {
        return Ok(roots);
    }
    let cause = found.errors.first().map(|error| format!(" ({error})")).unwrap_or_default();
    let message = format!("this system trusts no certificate authority{cause}; pin the server's fingerprint instead");
    Err(Error::new(ErrorKind::Certificate, message))
}

#[derive(Debug)]
struct Pinned {
    pin: Fingerprint,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pinned {
    /// The pin stands in for names and dates. The signatures below prove that the server has the key.
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if Fingerprint::of(certificate) == self.pin {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::ApplicationVerificationFailure.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[test]
fn a_fingerprint_is_read_as_it_is_printed_here_or_by_openssl() {
    let fingerprint = Fingerprint(std::array::from_fn(|place| place as u8 * 8));
    let openssl = fingerprint.0.map(|byte| format!("{byte:02X}")).join(":");
    for text in [fingerprint.to_string(), format!("sha256 Fingerprint={openssl}\n"), openssl] {
        assert_eq!(text.parse(), Ok(fingerprint));
    }
    for text in [String::new(), "a".repeat(63), "a".repeat(65), "g".repeat(64), "é".repeat(32)] {
        assert!(text.parse::<Fingerprint>().is_err());
    }
}
