use jsonwebtoken::get_current_timestamp;
use serde_json::{Value, json};

use super::*;

const SECRET: &[u8] = b"0123456789abcdef0123456789abcdef";

/// Public keys, and tokens from PyJWT 2.15 for `ann` in `arena` that expire in the year 3000.
fn sample(name: &str, part: &str) -> String {
    let samples: Value = serde_json::from_str(include_str!("samples.json")).unwrap();
    samples[name][part].as_str().unwrap().into()
}

fn logins() -> Logins {
    Logins::with_secret(SECRET, "arena").unwrap()
}

fn mint(name: &str) -> String {
    Secret::new(SECRET).unwrap().mint(name, "arena", 600)
}

#[test]
fn a_key_admits_another_librarys_tokens_of_its_own_algorithm_only() {
    for algorithm in ["HS256", "EdDSA", "ES256", "RS256"] {
        let logins = match algorithm {
            "HS256" => logins(),
            _ => Logins::with_public_key(sample(algorithm, "key").as_bytes(), "arena").unwrap(),
        };
        for signed in ["HS256", "HS512", "EdDSA", "ES256", "RS256", "none"] {
            let admitted = logins.identify("bob", Some(&sample(signed, "token"))).ok();
            assert_eq!(admitted, (signed == algorithm).then(|| ("ann".into(), true)), "{signed} for {algorithm}");
        }
        let (token, bob) = (sample(algorithm, "token"), mint("bob"));
        let changed = token.replace(token.split('.').nth(1).unwrap(), bob.split('.').nth(1).unwrap());
        assert_eq!(logins.identify("", Some(&changed)).unwrap_err(), "the token's signature is wrong");
    }
}

#[test]
fn each_claim_is_checked_and_a_bad_token_makes_no_guest() {
    let now = get_current_timestamp();
    for (claim, value, expected) in [
        ("exp", json!(now - 60), Some("the token has expired")),
        ("exp", json!(null), Some("the token has no valid `exp`")),
        ("exp", json!("99999999999"), Some("the token has no valid `exp`")),
        ("exp", json!(now as f64 + 600.5), None),
        ("nbf", json!(now + 600), Some("the token is not valid yet")),
        ("aud", json!("lobby"), Some("the token is for another world")),
        ("aud", json!([]), Some("the token is for another world")),
        ("aud", json!(null), Some("the token has no valid `aud`")),
        ("aud", json!(["lobby", "arena"]), None),
        ("sub", json!(7), Some("the token has no valid `sub`")),
        ("sub", json!("a\nb"), Some("a name cannot hold the character U+000A")),
        ("sub", json!("guest:ann"), Some("only a guest's name may begin with `guest:`")),
        ("rank", json!({ "of": 3 }), None),
    ] {
        let mut claims = json!({ "sub": "ann", "aud": "arena", "exp": now + 600 });
        claims[claim] = value;
        let token = Secret::new(SECRET).unwrap().sign(&claims);
        assert_eq!(logins().and_guests().identify("ann", Some(&token)).err().as_deref(), expected, "{claims}");
    }
    for garbage in ["", ".", "..", "a.b.c", "é.é.é"] {
        assert_eq!(logins().and_guests().identify("ann", Some(garbage)).unwrap_err(), "the token is malformed");
    }
}

#[test]
fn a_guest_never_gets_a_name_that_a_token_could_have() {
    assert!(logins().identify("ann", None).unwrap_err().contains("no guests"));
    assert_eq!(Logins::guests().identify("ann", None), Ok(("ann".into(), false)));
    for asked in ["ann", "guest:ann", "guest:guest:ann", &"a".repeat(58)] {
        let (name, verified) = logins().and_guests().identify(asked, None).unwrap();
        assert!(!verified && name.len() <= NAME_BYTES && logins().identify("", Some(&mint(&name))).is_err());
    }
}

#[test]
fn a_name_is_short_and_visible() {
    for good in ["Ann Lee", "李雷", "a\"b{}\\", &"é".repeat(32)] {
        assert_eq!(Logins::guests().identify(good, None).unwrap().0, good);
    }
    for bad in ["", " ann", "ann\u{a0}", "a\x1b[0m", "a\u{202e}b", "an\u{200b}n", "a\0", &"é".repeat(33)] {
        assert!(Logins::guests().identify(bad, None).is_err(), "{bad:?}");
    }
}

#[test]
fn weak_and_misplaced_keys_are_refused() {
    let as_secret = |bytes: &[u8]| Logins::with_secret(bytes, "arena").unwrap_err().to_string();
    let as_key = |text: &str| Logins::with_public_key(text.as_bytes(), "arena").unwrap_err().to_string();
    assert!(as_secret(&SECRET[1..]).contains("at least 32 bytes"));
    assert!(as_secret(sample("RS256", "key").as_bytes()).contains("half of a key pair"));
    assert!(as_key(&sample("EdDSA", "key").replace("PUBLIC", "PRIVATE")).contains("no PEM block"));
    assert!(as_key(&sample("short RSA", "key")).contains("2,048"));
    assert!(as_key(&sample("P-384", "key")).contains("P-256"));
}
