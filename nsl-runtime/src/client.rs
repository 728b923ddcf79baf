//! The `client` type.

use nsl_std::{Printer, Str, Value};

/// A player's account, or `null`. Two are equal if their names are.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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

impl Value for Client {
    // Names are short, so they are not charged for.
    const FLAT: bool = true;

    fn show(&self, out: &mut Printer<'_>) {
        out.text(self.name().unwrap_or("null"));
    }
}
