//! Turning values into text, within the size limit.

use std::fmt::{self, Write};

use ecow::EcoString;

use crate::outlined::Outlined;
use crate::{Budget, Error, Str};

/// Collects the text of values. Once that outgrows the size limit, it collects and walks no more.
#[derive(Debug)]
pub struct Printer<'a> {
    collected: EcoString,
    max_size: u32,
    overflowed: bool,
    labels: &'a [&'a str],
}

impl<'a> Printer<'a> {
    /// An empty printer for up to `max_size` bytes. It keeps `labels` for the values that it will show.
    #[inline]
    pub fn new(max_size: u32, labels: &'a [&'a str]) -> Printer<'a> {
        Printer { collected: EcoString::new(), max_size, overflowed: false, labels }
    }

    /// Names that a value may refer to by number, such as those of classes.
    #[inline]
    pub fn labels(&self) -> &'a [&'a str] {
        self.labels
    }

    /// Adds `text` as it is.
    pub fn text(&mut self, text: &str) {
        self.overflowed |= self.collected.len() as u64 + text.len() as u64 > u64::from(self.max_size);
        if !self.overflowed {
            self.collected.push_str(text);
        }
    }

    /// Adds a record, as in `Item(rope, 2)`. Each of `fields` shows one field.
    pub fn record(&mut self, name: &str, fields: &[&dyn Fn(&mut Printer<'_>)]) {
        self.text(name);
        self.list("(", fields, ")", |field, out| field(out));
    }

    /// The text, at the cost of walking its bytes.
    pub fn finish(self, budget: &mut Budget) -> Result<Str, Error> {
        if self.overflowed {
            return Err(Error::SizeLimit);
        }
        budget.walk(self.collected.len() as u64)?;
        Ok(Str(Outlined::new(self.collected)))
    }

    pub(crate) fn display(&mut self, value: &dyn fmt::Display) {
        // Writing to a printer cannot fail: `finish` reports an overflow.
        let _ = write!(self, "{value}");
    }

    /// Adds `items` between brackets, with commas.
    pub(crate) fn list<I: IntoIterator>(&mut self, open: &str, items: I, close: &str, show: fn(I::Item, &mut Self)) {
        self.text(open);
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.text(", ");
            }
            if self.overflowed {
                return;
            }
            show(item, self);
        }
        self.text(close);
    }
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text(text);
        Ok(())
    }
}
