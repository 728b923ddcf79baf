//! The `client` type.

use std::fmt;

use nsl_std::{Printer, Str, Value};

/// A player's account, or `null`. Two are equal if their names are.
///
/// ```
/// use nsl_runtime::Client;
///
/// assert_eq!(format!("{} and {}", Client::named("ann"), Client::NULL), "ann and null");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Client(pub(crate) Option<Str>);

impl Client {
    /// No player.
    pub const NULL: Client = Client(None);

    /// The player of this name.
    pub fn named(name: &str) -> Client {
        Client(Some(name.into()))
    }

    /// The player's name, unless this is `null`.
    pub fn name(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

/// As NSL prints it: the name, or `null`.
impl fmt::Display for Client {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name().unwrap_or("null"))
    }
}

impl Value for Client {
    // Names are short, so they are not charged for.
    const FLAT: bool = true;

    fn show(&self, out: &mut Printer<'_>) {
        out.text(self.name().unwrap_or("null"));
    }
}
