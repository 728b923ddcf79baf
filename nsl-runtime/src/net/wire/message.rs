//! Every message but the update for a frame.
//!
//! A hello as far as its version, and a goodbye, stay the same in every version, so that any two ends can part.

use std::fmt;
use std::time::Duration;

use nsl_std::Str;

use super::PROTOCOL_VERSION;
use crate::border::Place;
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::{LAST_FRAME, Ref};
use crate::net::{Goodbye, Reason};
use crate::persist::{pack_settings, unpack_settings};
use crate::settings::Settings;

const HELLO: u8 = b'N';
const MAGIC: [u8; 3] = *b"SL\0";
const REPORT: u8 = 1;
const REPAIR: u8 = 2;
const LEAVE: u8 = 3;

// An update begins with an even byte, or with `ENTRY`.
const GOODBYE: u8 = 1;
const WELCOME: u8 = 3;
const REPEATS: u8 = 5;
const ENTRY: u8 = 7;

const UNKNOWN: Malformed = Malformed("an unknown kind of message");

/// Who a client says it is.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Login {
    /// The name that it asks for. An authenticator may take the name from the token instead.
    pub name: String,
    /// What proves it, unless it is a guest.
    pub token: Option<String>,
}

impl Login {
    /// A login without proof.
    pub fn guest(name: impl Into<String>) -> Login {
        Login { name: name.into(), token: None }
    }

    /// A login with a token that names the player.
    pub fn token(token: impl Into<String>) -> Login {
        Login { name: String::new(), token: Some(token.into()) }
    }

    /// A login with a name and perhaps a token, for an authenticator that needs both.
    pub fn new(name: impl Into<String>, token: Option<String>) -> Login {
        Login { name: name.into(), token }
    }
}

impl fmt::Debug for Login {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let token = self.token.as_ref().map(|_| format_args!("…"));
        out.debug_struct("Login").field("name", &self.name).field("token", &token).finish()
    }
}

/// Proves that a client had a session.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Ticket {
    pub name: Str,
    pub signature: u128,
    /// The frame in which the player joined. With it, a region that does not have the player can check the signature.
    pub since: u64,
}

pub(crate) struct Hello {
    pub fingerprint: u128,
    pub login: Login,
    pub ticket: Option<Ticket>,
}

#[derive(Clone)]
pub(crate) struct StampedInput {
    /// The frame in which it is to be in the mailbox.
    pub frame: u64,
    pub to: Ref,
    pub record: Vec<u8>,
}

/// How far a client has got, and some of its inputs.
pub(crate) struct Report {
    /// The last frame that it has confirmed, counted from that of the welcome.
    pub confirmed: u64,
    /// Milliseconds since its hello, on a clock that is never steered. Where there are datagrams, only they have it:
    /// a stream that is held up by a loss says nothing of how late inputs are.
    pub sent_at_ms: Option<u64>,
    /// The number of the first of `inputs` within the session.
    pub first_input: u64,
    pub inputs: Vec<StampedInput>,
}

pub(crate) enum ToServer {
    Hello(Hello),
    /// A hello in this other version of the protocol.
    Stranger(u64),
    Report(Report),
    /// The client's objects differ from the server's.
    Repair,
    Leave,
}

pub(crate) struct Welcome {
    pub ticket: Ticket,
    /// The frame before that of the first update.
    pub frame: u64,
    /// How many of the session's inputs have been applied.
    pub inputs: u64,
    pub lag_frames: u64,
    pub input_bytes: u64,
    /// Without the seed.
    pub settings: Settings,
}

pub(crate) enum ToClient<'a> {
    /// For the frame after that of the last.
    Update(&'a [u8]),
    Goodbye(Goodbye),
    Welcome(Box<Welcome>),
    /// Updates that also come on the stream, each after its frame, counted from that of the welcome.
    Repeats(Vec<(u64, &'a [u8])>),
}

impl ToServer {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        match self {
            ToServer::Hello(Hello { fingerprint, login, ticket }) => {
                begin_hello(PROTOCOL_VERSION, &mut out);
                out.bytes.extend(fingerprint.to_le_bytes());
                out.blob(login.name.as_bytes());
                out.sequence(login.token.iter(), |token, out| out.blob(token.as_bytes()));
                out.sequence(ticket.iter(), Ticket::write);
            }
            ToServer::Stranger(version) => begin_hello(*version, &mut out),
            ToServer::Report(Report { confirmed, sent_at_ms, first_input, inputs }) => {
                out.bytes.push(REPORT);
                out.count(*confirmed);
                out.count(sent_at_ms.map_or(0, |time| time + 1));
                if !inputs.is_empty() {
                    out.count(*first_input);
                }
                for StampedInput { frame, to, record } in inputs {
                    out.variant(*frame, to);
                    out.blob(record);
                }
            }
            ToServer::Repair => out.bytes.push(REPAIR),
            ToServer::Leave => out.bytes.push(LEAVE),
        }
        out.bytes
    }

    pub fn read(bytes: &[u8]) -> Result<ToServer, Malformed> {
        let from = &mut Reader::plain(bytes);
        let message = match from.array()? {
            [HELLO] if from.array()? == MAGIC => match from.count()? {
                PROTOCOL_VERSION => ToServer::Hello(Hello {
                    fingerprint: u128::from_le_bytes(from.array()?),
                    login: Login { name: from.text()?.into(), token: from.optional(Reader::text)?.map(String::from) },
                    ticket: from.optional(Ticket::read)?,
                }),
                version => return Ok(ToServer::Stranger(version)),
            },
            [REPORT] => {
                let (confirmed, sent_at_ms) = (from.count()?, from.count()?.checked_sub(1));
                let first_input = if from.rest().is_empty() { 0 } else { from.count()? };
                let mut inputs = Vec::new();
                while !from.rest().is_empty() {
                    inputs.push(StampedInput {
                        frame: from.count()?,
                        to: Ref::read(from)?,
                        record: from.blob()?.into(),
                    });
                }
                ToServer::Report(Report { confirmed, sent_at_ms, first_input, inputs })
            }
            [REPAIR] => ToServer::Repair,
            [LEAVE] => ToServer::Leave,
            _ => return Err(UNKNOWN),
        };
        Reader::plain(from.rest()).finish().map(|()| message)
    }
}

impl<'a> ToClient<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        match self {
            ToClient::Update(update) => out.bytes.extend_from_slice(update),
            ToClient::Goodbye(Goodbye { reason, detail, grace }) => {
                out.bytes.push(GOODBYE);
                out.count(*reason as u64);
                out.blob(detail.as_bytes());
                if !grace.is_zero() {
                    out.count(grace.as_secs());
                }
            }
            ToClient::Welcome(welcome) => {
                let Welcome { ticket, frame, inputs, lag_frames, input_bytes, settings } = &**welcome;
                out.bytes.push(WELCOME);
                ticket.write(&mut out);
                [frame, inputs, lag_frames, input_bytes].into_iter().for_each(|&number| out.count(number));
                out.blob(&pack_settings(&Settings { seed: 0, ..settings.clone() }));
            }
            ToClient::Repeats(updates) => {
                out.bytes.push(REPEATS);
                out.sequence(updates.iter(), |&(frame, update), out| {
                    out.count(frame);
                    out.blob(update);
                });
            }
        }
        out.bytes
    }

    pub fn read(bytes: &'a [u8]) -> Result<ToClient<'a>, Malformed> {
        let from = &mut Reader::plain(bytes);
        let message = match from.array()? {
            [first] if first % 2 == 0 || first == ENTRY => return Ok(ToClient::Update(bytes)),
            [GOODBYE] => return goodbye(from).map(ToClient::Goodbye),
            [WELCOME] => ToClient::Welcome(Box::new(Welcome {
                ticket: Ticket::read(from)?,
                frame: frame(from)?,
                inputs: from.count()?,
                lag_frames: from.count()?,
                input_bytes: from.count()?,
                settings: unpack_settings(from.blob()?)?,
            })),
            [REPEATS] => ToClient::Repeats(from.sequence(|from| Ok((frame(from)?, from.blob()?)))?),
            _ => return Err(UNKNOWN),
        };
        Reader::plain(from.rest()).finish().map(|()| message)
    }
}

/// Marks an update as a client's first in a region. A client begins in `"main"`.
pub(crate) fn entering(place: &Place, update: &[u8]) -> Vec<u8> {
    let mut out = Writer { bytes: vec![ENTRY] };
    place.write(&mut out);
    out.bytes.extend_from_slice(update);
    out.bytes
}

/// Takes apart what [`entering`] gave, and leaves any other update as it is.
pub(crate) fn entry(update: &[u8]) -> Result<(Option<Place>, &[u8]), Malformed> {
    let Some((&ENTRY, rest)) = update.split_first() else { return Ok((None, update)) };
    let mut from = Reader::plain(rest);
    Ok((Some(Place::read(&mut from)?), from.rest()))
}

impl Data for Ticket {
    fn write(&self, out: &mut Writer) {
        self.name.write(out);
        out.bytes.extend(self.signature.to_le_bytes());
        out.count(self.since);
    }

    fn read(from: &mut Reader<'_>) -> Result<Ticket, Malformed> {
        Ok(Ticket { name: Str::read(from)?, signature: u128::from_le_bytes(from.array()?), since: frame(from)? })
    }
}

fn begin_hello(version: u64, out: &mut Writer) {
    out.bytes.push(HELLO);
    out.bytes.extend(MAGIC);
    out.count(version);
}

/// A later version may add more at its end.
fn goodbye(from: &mut Reader<'_>) -> Result<Goodbye, Malformed> {
    let goodbye = Reason::from_number(from.count()?).because(from.text()?);
    let seconds = if from.rest().is_empty() { 0 } else { from.count()? };
    Ok(Goodbye { grace: Duration::from_secs(seconds), ..goodbye })
}

fn frame(from: &mut Reader<'_>) -> Result<u64, Malformed> {
    Some(from.count()?).filter(|&frame| frame <= LAST_FRAME).ok_or(Malformed("an impossible frame"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_that_every_version_shares_never_change() {
        let hello = ToServer::Hello(Hello { fingerprint: 7, login: Login::guest("ann"), ticket: None }).to_bytes();
        assert!(hello.starts_with(b"NSL\0\x01"));
        assert!(matches!(ToServer::read(b"NSL\0\x02 and who knows what"), Ok(ToServer::Stranger(2))));
        assert_eq!(ToClient::Goodbye(Reason::Kicked.because("bye")).to_bytes(), b"\x01\x05\x03bye");
        assert!(matches!(ToClient::read(b"\x01\x7f\x00"), Ok(ToClient::Goodbye(it)) if it.reason == Reason::Other));
    }

    #[test]
    fn a_later_version_may_add_to_a_goodbye() {
        let taken = Goodbye { grace: Duration::from_secs(90), ..Reason::NameTaken.because("ann") };
        assert_eq!(ToClient::Goodbye(taken.clone()).to_bytes(), b"\x01\x04\x03ann\x5a");
        assert!(matches!(ToClient::read(b"\x01\x04\x03ann\x5a and more"), Ok(ToClient::Goodbye(it)) if it == taken));
    }

    #[test]
    fn a_token_is_never_shown() {
        assert!(!format!("{:?}", Login::token("sesame")).contains("sesame"));
    }
}
