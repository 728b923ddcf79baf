//! The `string` type.

use std::ops::Deref;
use std::{fmt, iter, ptr};

use ecow::EcoString;

use crate::error::{Error, fail};
use crate::outlined::Outlined;
use crate::{Array, Budget, Printer, Value};

/// Unicode text, ordered by code point. Short text is stored inline, and longer text is shared until it changes.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Str(pub(crate) Outlined<EcoString>);

impl Str {
    /// The string that a literal stands for.
    #[doc(hidden)]
    #[inline(never)]
    pub fn lit(text: &str) -> Str {
        Str(Outlined::new(EcoString::from(text)))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The number of code points, at the cost of walking the bytes.
    #[doc(hidden)]
    #[inline]
    pub fn length(&self, budget: &mut Budget) -> Result<i64, Error> {
        budget.walk(self.size())?;
        Ok(self.chars().count() as i64)
    }

    /// `self + tail`, at the cost of copying `self` and walking `tail`.
    #[doc(hidden)]
    pub fn try_concat(mut self, tail: &Str, budget: &mut Budget) -> Result<Str, Error> {
        budget.allow_size(self.size() + tail.size())?;
        budget.walk(self.size())?;
        self.try_append(tail, budget)?;
        Ok(self)
    }

    /// `self += tail`, at the cost of walking `tail`.
    #[doc(hidden)]
    pub fn try_append(&mut self, tail: &Str, budget: &mut Budget) -> Result<(), Error> {
        budget.allow_size(self.size() + tail.size())?;
        budget.walk(tail.size())?;
        self.0.push_str(tail);
        Ok(())
    }

    /// The code points from `from` up to but not including `to`, at the cost of walking as far as `to`.
    #[doc(hidden)]
    pub fn slice(&self, from: i64, to: i64, budget: &mut Budget) -> Result<Str, Error> {
        if from < 0 || from > to || to as u64 > self.size() {
            return fail(Error::IndexOutOfBounds);
        }
        budget.walk(to as u64)?;
        let rest = &self[byte_offset(self, from as usize)?..];
        Ok(Str::from(&rest[..byte_offset(rest, (to - from) as usize)?]))
    }

    /// Whether `part` occurs in the text, at the cost of walking the text.
    #[doc(hidden)]
    pub fn contains_text(&self, part: &Str, budget: &mut Budget) -> Result<bool, Error> {
        budget.walk(self.size())?;
        Ok(part.len() <= self.len() && self.contains(part.as_str()))
    }

    /// The pieces between separators, empty ones included, at the cost of walking the text.
    #[doc(hidden)]
    pub fn split_by(&self, separator: &Str, budget: &mut Budget) -> Result<Array<Str>, Error> {
        if separator.is_empty() {
            return fail(Error::BadArgument);
        }
        budget.walk(self.size())?;
        // Preparing a search walks the separator, which nobody has paid for if it is the longer one.
        if separator.len() > self.len() {
            return Array::literal([self.clone()], budget);
        }
        let pieces = self.split(separator.as_str());
        budget.allow_size(pieces.clone().count() as u64)?;
        Ok(pieces.map(Str::from).collect())
    }

    #[inline]
    fn size(&self) -> u64 {
        self.0.len() as u64
    }
}

/// Where the text's first `code_points` end.
fn byte_offset(text: &str, code_points: usize) -> Result<usize, Error> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain(iter::once(text.len()));
    offsets.nth(code_points).ok_or(Error::IndexOutOfBounds)
}

impl Clone for Str {
    #[inline]
    fn clone(&self) -> Str {
        Str(self.0.clone())
    }

    #[inline]
    fn clone_from(&mut self, source: &Str) {
        if !ptr::eq(self.as_str(), source.as_str()) {
            *self = source.clone();
        }
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Str {
    #[inline]
    fn from(text: &str) -> Str {
        Str::lit(text)
    }
}

impl From<String> for Str {
    #[inline]
    fn from(text: String) -> Str {
        Str::lit(&text)
    }
}

impl fmt::Display for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), formatter)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

impl Value for Str {
    const FLAT: bool = false;

    #[inline]
    fn weight(&self, _cap: u64) -> u64 {
        self.size()
    }

    fn show(&self, out: &mut Printer<'_>) {
        out.text(self);
    }
}
