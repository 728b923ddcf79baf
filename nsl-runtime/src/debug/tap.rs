//! Listens in on one object's mail and births.

use nsl_std::Str;

use crate::exec::Lane;
use crate::id::Ref;
use crate::object::Directory;
use crate::record::{Answer, Parcel, Question};
use crate::store::Origin;

/// Something that passed between one object and another.
#[derive(Clone, Debug)]
pub enum Deed {
    /// It sent this object a message, which may never have arrived.
    Sent(Ref, Parcel),
    /// A message entered its mailbox, from this object or with `null` from outside.
    Received(Ref, Parcel),
    /// It began to `await` this method of this object.
    Asked(Ref, Str),
    /// This object's answer came.
    Answered(Ref),
    /// It made this object.
    Made(Ref),
    /// This object made it.
    MadeBy(Ref),
}

pub(crate) struct Tap {
    object: Ref,
    /// Who sent the next message that comes from afar.
    pub far_sender: Ref,
    pub deeds: Vec<Deed>,
}

impl Tap {
    pub fn new(object: Ref) -> Tap {
        Tap { object, far_sender: Ref::NULL, deeds: Vec::new() }
    }

    /// Takes the lanes before they are merged.
    #[cold]
    pub fn note_lanes(&mut self, lanes: &[Lane]) {
        for lane in lanes {
            for birth in lane.births.iter().filter(|birth| birth.place().is_some()) {
                self.deeds.extend((birth.parent == self.object).then_some(Deed::Made(birth.id)));
                self.deeds.extend((birth.id == self.object).then_some(Deed::MadeBy(birth.parent)));
            }
            if let Some(place) = lane.senders.iter().position(|(sender, _)| *sender == self.object) {
                for (to, message) in &lane.letters[lane.letters_of(place)] {
                    self.deeds.extend(message.as_ref().map(|message| match message.get::<Question>() {
                        Some(question) => Deed::Asked(*to, question.method.clone()),
                        None => Deed::Sent(*to, message.clone()),
                    }));
                }
            }
        }
    }

    #[cold]
    pub fn note_delivery(&mut self, to: Ref, message: &Parcel, origin: Origin, directory: &Directory) {
        if to != self.object {
            return;
        }
        let sender = match origin {
            Origin::Object(sender) => directory.id(sender),
            Origin::Afar => self.far_sender,
            Origin::Outside | Origin::End(_) => Ref::NULL,
        };
        let is_answer = message.get::<Answer>().is_some();
        self.deeds.push(if is_answer { Deed::Answered(sender) } else { Deed::Received(sender, message.clone()) });
    }
}
