//! `send`, `watch`, `wait` and `receive`.

use super::{Cx, Raised};
use crate::id::Ref;
use crate::object::Heed;
use crate::record::{Parcel, Record};

/// The message that a `receive` took, if any.
#[derive(Debug, Default)]
pub struct Mail(Option<Parcel>);

impl Mail {
    /// Whether it is a `T`.
    #[inline]
    pub fn is<T: Record>(&self) -> bool {
        self.0.as_ref().is_some_and(|message| message.number() == T::NUMBER)
    }

    /// The message, which [is](Mail::is) a `T`.
    #[inline]
    pub fn open<T: Record>(&mut self) -> T {
        // Only a forged snapshot can end a `wait` without its message.
        self.0.as_mut().map(Parcel::take).unwrap_or_default()
    }
}

impl Cx<'_> {
    /// Prepares a `wait`, and says whether the object has to suspend.
    #[inline]
    pub fn wait(&mut self, heed: Heed, timeout: Option<i64>) -> bool {
        if timeout.is_some_and(|frames| frames < 1) || self.header().mailbox.len() > 0 && self.has_mail(heed) {
            return false;
        }
        self.wake_after(timeout.unwrap_or(i64::MAX) as u64);
        self.header().heed = heed;
        true
    }

    fn has_mail(&self, heed: Heed) -> bool {
        let mailbox = &self.headers[self.place].mailbox;
        heed == Heed::ANYTHING || mailbox.holds_any(heed.types(self.environment.rules.wait_lists))
    }

    /// Takes the first message that has one of these types.
    #[inline]
    pub fn receive(&mut self, numbers: &[u16]) -> Mail {
        if self.header().mailbox.len() == 0 { Mail(None) } else { self.take_message(numbers) }
    }

    #[inline]
    fn take_message(&mut self, numbers: &[u16]) -> Mail {
        let mailbox = &mut self.headers[self.place].mailbox;
        let letter = mailbox.take(numbers);
        if let Some((taken, letter)) = self.lane.taken.as_mut().zip(letter.as_ref()) {
            taken.push((self.running.handle().slot, letter.clone()));
        }
        Mail(letter.map(|letter| letter.1))
    }
}

/// `send(to, message)`.
#[inline]
pub fn send(to: Ref, message: impl Record, cx: &mut Cx<'_>) -> Result<(), Raised> {
    post(to, Parcel::new(message), cx)
}

#[inline(always)]
pub(super) fn post(to: Ref, message: Parcel, cx: &mut Cx<'_>) -> Result<(), Raised> {
    cx.budget.step().map_err(|_| Raised::StepLimit)?;
    if to.is_null() {
        return Err(Raised::NullReference);
    }
    let lane = &mut *cx.lane;
    if lane.senders.last().is_none_or(|(sender, _)| *sender != cx.running) {
        lane.senders.push((cx.running, lane.letters.len()));
    }
    lane.letters.push((to, Some(message)));
    Ok(())
}

/// `watch(watched)`, in the code of `watcher`.
pub fn watch(watched: Ref, watcher: Ref, cx: &mut Cx<'_>) -> Result<(), Raised> {
    if watched.is_null() {
        return Err(Raised::NullReference);
    }
    cx.lane.watches.push((watcher, watched));
    Ok(())
}
