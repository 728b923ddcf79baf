//! Whom a client trusts.

use nsl_tests::Run;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use crate::{Bench, summary};

const ENCRYPTED: &str = "--listen quic://:0 --listen wss://:0";

/// Writes `authority.pem`, and `NAME.pem` and `NAME.key` for each name, which that authority has signed.
fn issue(bench: &Bench, names: &[&str]) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    bench.0.write("authority.pem", authority.pem());
    for &name in names {
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new([name.to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
        // As an editor on Windows would save it.
        bench.0.write(&format!("{name}.pem"), format!("\u{feff}{}", certificate.pem().replace('\n', "\r\n")));
        bench.0.write(&format!("{name}.key"), key.serialize_pem());
    }
}

#[test]
fn a_generated_certificate_is_trusted_by_its_pin_alone() {
    let bench = Bench::new();
    issue(&bench, &[]);
    let (server, other) = (bench.serve(ENCRYPTED), bench.serve(ENCRYPTED));
    for address in &server.addresses {
        let mut unpinned = bench.command(&format!("bot {address}"));
        unpinned.env("SSL_CERT_FILE", "authority.pem").finish().exits_with(2).stderr_has("pin the fingerprint");
        let mispinned = bench.run(&format!("bot {address} --pin {}", other.fingerprint()));
        mispinned.exits_with(2).stderr_has("does not have the pinned fingerprint");
    }
    assert!(!server.process.stop().success().stdout.contains("joined"));
}

#[test]
fn the_operator_s_certificate_is_trusted_for_its_own_name() {
    let bench = Bench::new();
    issue(&bench, &["localhost"]);
    let server = bench.serve(&format!("{ENCRYPTED} --cert localhost.pem --key localhost.key"));
    let bot =
        |way: &str| bench.command(&format!("bot {way} --frames 1")).env("SSL_CERT_FILE", "authority.pem").finish();
    for (address, pinned) in server.addresses.iter().zip(server.ways_in()) {
        summary(bot(&address.replace("127.0.0.1", "localhost")));
        summary(bot(&pinned));
        bot(address).exits_with(2).stderr_has("is not trusted").stderr_has("not valid for name");
    }
}

#[test]
fn a_certificate_that_cannot_be_used_is_named() {
    let bench = Bench::new();
    issue(&bench, &["a", "b"]);
    for (options, cause) in [
        ("--listen wss://:0 --cert missing.pem --key a.key", "cannot use missing.pem"),
        ("--listen wss://:0 --cert a.key --key a.pem", "a.key for TLS: it holds no certificate"),
        ("--listen wss://:0 --cert a.pem", "a.pem for TLS: it holds no unencrypted private key"),
        ("--listen quic://:0 --cert a.pem --key b.key", "b.key for TLS: it is not the key of"),
        ("--listen quic://:0 --key a.key", "--cert"),
        ("--listen ws://:0 --cert a.pem --key a.key", "no --listen begins with quic:// or wss://"),
    ] {
        bench.run(&format!("serve {options}")).exits_with(2).stderr_has(cause);
    }
}
