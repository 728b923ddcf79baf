//! What a region knows of its program and its limits.

use nsl_std::{Budget, Printer};

use crate::border::Place;
use crate::id::Ref;
use crate::program::Program;
use crate::record::{Answer, Parcel, Record};
use crate::schema::{self, ClassKind};
use crate::settings::Limits;

/// What stays the same for the life of a region.
pub(crate) struct Rules {
    pub program: &'static Program,
    pub place: Place,
    pub limits: Limits,
    pub class_names: Vec<&'static str>,
    classes: &'static [schema::Class],
    /// By class, a bit for each of the first 64 records that it receives.
    received: Vec<u64>,
    pub wait_lists: &'static [&'static [u16]],
}

impl Rules {
    pub fn new(program: &'static Program, limits: Limits, place: Place) -> Rules {
        let class_names = program.schema().classes.iter().map(|class| class.name).collect();
        let bits = |class: &schema::Class| {
            let numbers = class.receives.iter().chain([&Answer::NUMBER]);
            numbers.fold(0, |bits, &number| bits | 1_u64.unbounded_shl(number.into()))
        };
        Rules {
            received: program.schema().classes.iter().map(bits).collect(),
            program,
            place,
            limits,
            class_names,
            classes: program.schema().classes,
            wait_lists: program.0.wait_lists,
        }
    }

    /// Whether clients may hold objects of this class.
    #[inline]
    pub fn is_ordinary(&self, class: u16) -> bool {
        self.classes.get(usize::from(class)).is_some_and(|class| class.kind == ClassKind::Ordinary)
    }

    pub fn receives_any(&self, class: u16) -> bool {
        !self.classes[usize::from(class)].receives.is_empty()
    }

    /// Whether the class of an object receives messages of this type.
    #[inline]
    pub fn receives(&self, to: Ref, message: &Parcel) -> bool {
        let (class, number) = (usize::from(to.class()), message.number());
        match self.received.get(class) {
            Some(bits) if number < 64 => bits >> number & 1 == 1,
            Some(_) => self.classes[class].receives.binary_search(&number).is_ok(),
            None => false,
        }
    }

    /// A record as NSL prints it.
    pub fn describe(&self, record: &Parcel) -> String {
        let mut printer = Printer::new(self.limits.size, &self.class_names);
        record.show(&mut printer);
        let text = printer.finish(&mut Budget::new(u64::from(u32::MAX), self.limits.size));
        text.map_or_else(|_| "(a value too large to print)".to_owned(), |text| text.to_string())
    }
}
