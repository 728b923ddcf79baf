//! What enters a world from outside.

use nsl_std::{Array, Str};

use crate::border::{Consignment, Route, Traveller};
use crate::client::Client;
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;
use crate::program::Program;
use crate::record::Parcel;

/// Something from outside the world, for one frame. A snapshot and the inputs since reproduce any frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// A message from the host. It enters the mailbox after those from objects.
    Message {
        /// The receiver. If it has ended, or its class does not receive the type, the message is dropped.
        to: Ref,
        /// A message or an input record.
        message: Parcel,
    },
    /// A player joins, unless one of that name is there.
    Join(Client),
    /// A player leaves, if it is there.
    Leave(Client),
    /// A player's input.
    Submit {
        /// The player, who becomes its `sender`.
        who: Client,
        /// An object that the player controls, or `null` for each of those whose class receives the type.
        to: Ref,
        /// An `input` record. Any other is dropped.
        input: Parcel,
    },
    /// Changes what a player sees or controls.
    Command(Client, Command),
    /// Crossings for an open world. It passes over those that it has had, and any after a gap or from a later frame.
    Consignment(Consignment),
    /// Tells an open world that its crossings on a route are safe at their end.
    Receipt {
        /// The route.
        route: Route,
        /// The number of the first that is not.
        next: u64,
    },
}

/// The NSL function of the same name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the language reference describes each")]
pub enum Command {
    Control(Ref),
    Release(Ref),
    Show(Ref),
    Hide(Ref),
    View(Array<Ref>),
    ViewAll,
    Kick(Str),
    Transfer(Str),
}

impl Input {
    /// The player or the object that it is for.
    pub(crate) fn subject(&self) -> Option<Traveller> {
        match self {
            Input::Message { to, .. } => Some(Traveller::Object { id: *to }),
            Input::Join(who) | Input::Leave(who) | Input::Submit { who, .. } | Input::Command(who, _) => {
                who.0.clone().map(|name| Traveller::Player { name })
            }
            Input::Consignment(_) | Input::Receipt { .. } => None,
        }
    }

    /// The canonical bytes of a frame's inputs.
    pub(crate) fn write_all(inputs: &[Input]) -> Vec<u8> {
        let mut out = Writer::default();
        out.sequence(inputs.iter(), Input::write);
        out.bytes
    }

    pub(crate) fn read_all(bytes: &[u8], program: &Program) -> Result<Vec<Input>, Malformed> {
        let mut from = Reader::plain(bytes);
        let inputs = from.sequence(|from| Input::read(from, program))?;
        from.finish().map(|()| inputs)
    }

    fn write(&self, out: &mut Writer) {
        match self {
            Input::Message { to, message } => {
                out.variant(0, to);
                message.write(out);
            }
            Input::Join(who) => out.variant(1, who),
            Input::Leave(who) => out.variant(2, who),
            Input::Submit { who, to, input } => {
                out.variant(3, who);
                to.write(out);
                input.write(out);
            }
            Input::Command(who, command) => {
                out.variant(4, who);
                command.write(out);
            }
            Input::Consignment(consignment) => out.variant(5, consignment),
            Input::Receipt { route, next } => out.variant(6, &(route.clone(), *next)),
        }
    }

    fn read(from: &mut Reader<'_>, program: &Program) -> Result<Input, Malformed> {
        Ok(match from.count()? {
            0 => Input::Message { to: Data::read(from)?, message: program.read_message(from)? },
            1 => Input::Join(Data::read(from)?),
            2 => Input::Leave(Data::read(from)?),
            3 => Input::Submit { who: Data::read(from)?, to: Data::read(from)?, input: program.read_message(from)? },
            4 => Input::Command(Data::read(from)?, Data::read(from)?),
            5 => Input::Consignment(Data::read(from)?),
            6 => Input::Receipt { route: Data::read(from)?, next: from.count()? },
            _ => return Err(Malformed("an unknown kind of input")),
        })
    }
}

impl Data for Command {
    fn write(&self, out: &mut Writer) {
        match self {
            Command::Control(id) => out.variant(0, id),
            Command::Release(id) => out.variant(1, id),
            Command::Show(id) => out.variant(2, id),
            Command::Hide(id) => out.variant(3, id),
            Command::View(ids) => out.variant(4, ids),
            Command::ViewAll => out.count(5),
            Command::Kick(reason) => out.variant(6, reason),
            Command::Transfer(region) => out.variant(7, region),
        }
    }

    fn read(from: &mut Reader<'_>) -> Result<Command, Malformed> {
        match from.count()? {
            0 => Data::read(from).map(Command::Control),
            1 => Data::read(from).map(Command::Release),
            2 => Data::read(from).map(Command::Show),
            3 => Data::read(from).map(Command::Hide),
            4 => Data::read(from).map(Command::View),
            5 => Ok(Command::ViewAll),
            6 => Data::read(from).map(Command::Kick),
            7 => Data::read(from).map(Command::Transfer),
            _ => Err(Malformed("an unknown command for a player")),
        }
    }
}
