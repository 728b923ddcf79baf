//! Who gets in, and under which name.

mod crypto;
mod key;
pub mod options;
#[cfg(test)]
mod tests;

use std::fmt;

use nsl_runtime::net::{Admission, Authenticator, Login, NAME_BYTES};

pub use self::key::KeyError;
use self::key::{Secret, Verifier};

/// Where tokens are checked too, a guest's name begins with this, and no token's may.
const GUEST_PREFIX: &str = "guest:";

/// The built-in authenticator: it admits guests, holders of a JSON Web Token, or both.
///
/// A token needs the claims `sub` (the player's name), `aud` (the world) and `exp`.
///
/// ```
/// # let secret = [7; 32];
/// let logins = nsl_host::Logins::with_secret(&secret, "arena-eu")?.and_guests();
/// # Ok::<(), nsl_host::KeyError>(())
/// ```
///
/// This uses the crate `jsonwebtoken`. A game that uses it too should choose its `CryptoProvider` first.
pub struct Logins {
    tokens: Option<Verifier>,
    has_guests: bool,
}

impl Logins {
    /// Admits anyone, under any name that is not in use.
    pub fn guests() -> Logins {
        Logins { tokens: None, has_guests: true }
    }

    /// Admits tokens for `audience` that are signed with HS256.
    ///
    /// # Errors
    ///
    /// If the secret has fewer than 32 bytes, or is half of a key pair.
    pub fn with_secret(secret: &[u8], audience: &str) -> Result<Logins, KeyError> {
        Ok(Logins::checking(Verifier::with_secret(&Secret::new(secret)?, audience)))
    }

    /// Admits tokens for `audience` that are signed with EdDSA, ES256 or RS256, whichever the key is for.
    ///
    /// # Errors
    ///
    /// If `pem` has no `PUBLIC KEY` for Ed25519, P-256, or RSA of 2,048 to 8,192 bits.
    pub fn with_public_key(pem: &[u8], audience: &str) -> Result<Logins, KeyError> {
        Verifier::with_public_key(pem, audience).map(Logins::checking)
    }

    pub(crate) fn has_guests(&self) -> bool {
        self.has_guests
    }

    /// Also admits players without a token. The guest `ann` is named `guest:ann`.
    #[must_use]
    pub fn and_guests(self) -> Logins {
        Logins { has_guests: true, ..self }
    }

    fn checking(tokens: Verifier) -> Logins {
        Logins { tokens: Some(tokens), has_guests: false }
    }

    /// The player's name, and whether a token vouches for it.
    fn identify(&self, name: &str, token: Option<&str>) -> Result<(String, bool), String> {
        match (&self.tokens, token) {
            (Some(tokens), Some(token)) => {
                let name = tokens.subject(token)?;
                check_holder(&name).map(|()| (name, true))
            }
            (Some(_), None) if !self.has_guests => Err("this server admits no guests; log in with a token".into()),
            (Some(_), None) => {
                let name = name.strip_prefix(GUEST_PREFIX).unwrap_or(name);
                check_name(name, NAME_BYTES - GUEST_PREFIX.len()).map(|()| (format!("{GUEST_PREFIX}{name}"), false))
            }
            (None, Some(_)) if name.is_empty() => Err("this server checks no tokens; log in as a guest".into()),
            (None, _) => check_name(name, NAME_BYTES).map(|()| (name.into(), false)),
        }
    }
}

impl Authenticator for Logins {
    fn admit(&mut self, login: &Login) -> Result<Admission, String> {
        let (name, is_verified) = self.identify(&login.name, login.token.as_deref())?;
        Ok(if is_verified { Admission::verified(name) } else { Admission::guest(name) })
    }
}

impl fmt::Debug for Logins {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Logins").field("tokens", &self.tokens.is_some()).field("guests", &self.has_guests).finish()
    }
}

/// Whether a token may have this name.
fn check_holder(name: &str) -> Result<(), String> {
    if name.starts_with(GUEST_PREFIX) {
        return Err(format!("only a guest's name may begin with `{GUEST_PREFIX}`"));
    }
    check_name(name, NAME_BYTES)
}

fn check_name(name: &str, most_bytes: usize) -> Result<(), String> {
    if !(1..=most_bytes).contains(&name.len()) {
        Err(format!("a name has from 1 to {most_bytes} bytes"))
    } else if name.trim() != name {
        Err("a name cannot begin or end with a space".into())
    } else if let Some(character) = name.chars().find(|&character| is_unseen(character)) {
        Err(format!("a name cannot hold the character U+{:04X}", u32::from(character)))
    } else {
        Ok(())
    }
}

/// Characters that break a line, turn text round or take no room. The two joiners stay, since scripts need them.
fn is_unseen(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}
