//! Who gets in, and how a player comes back.

use nsl_std::{Str, keyed_hash};

use super::{ConnectionId, Server, Session};
use crate::border::Place;
use crate::client::Client;
use crate::input::Input;
use crate::net::wire::{Hello, Ticket};
use crate::net::{Goodbye, Login, NAME_BYTES, Reason};
use crate::store::Standing;

/// A login that was accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Admission {
    /// The player's name in the world.
    pub name: String,
    /// Whether the login proved its right to the name. If so, it replaces any session of that name; if not, it is
    /// refused while the name is in use.
    pub verified: bool,
}

impl Admission {
    /// Lets a player in without proof, unless the name is in use.
    pub fn guest(name: impl Into<String>) -> Admission {
        Admission { name: name.into(), verified: false }
    }

    /// Lets a player in who has proved the right to the name, in place of any session of that name.
    pub fn verified(name: impl Into<String>) -> Admission {
        Admission { name: name.into(), verified: true }
    }
}

/// Decides who gets in. It runs between frames, so it must not wait for anything.
pub trait Authenticator: Send {
    /// Accepts a login, or gives the reason that the client is told.
    fn admit(&mut self, login: &Login) -> Result<Admission, String>;
}

impl<F: FnMut(&Login) -> Result<Admission, String> + Send> Authenticator for F {
    fn admit(&mut self, login: &Login) -> Result<Admission, String> {
        self(login)
    }
}

impl Server {
    /// Gives a connection its player's name, and says whether that resumes a session.
    pub(super) fn admit(&mut self, id: ConnectionId, hello: &Hello) -> Result<(Str, bool), Goodbye> {
        let program = self.world.program();
        if hello.fingerprint != program.fingerprint() {
            let (name, theirs, ours) = (program.name(), hello.fingerprint, program.fingerprint());
            let detail = format!("it has `{name}` with the fingerprint {ours:032x}, and the client {theirs:032x}");
            return Err(Reason::OtherProgram.because(detail));
        }
        if let Some(region) = self.genuine_ticket(hello).and_then(|ticket| self.region_elsewhere(&ticket.name)) {
            return Err(Reason::Moved.because(region));
        }
        let ticket = hello.ticket.as_ref().filter(|_| self.honours(hello));
        let name = match ticket {
            Some(ticket) => ticket.name.clone(),
            None => self.join(&hello.login)?,
        };
        if let Some(Session::Connected(old)) = self.sessions.insert(name.clone(), Session::Connected(id)) {
            self.close(old, Reason::Replaced.into());
        }
        Ok((name, ticket.is_some()))
    }

    /// Whether its ticket is that of a session here.
    pub(super) fn honours(&self, hello: &Hello) -> bool {
        let ticket = hello.ticket.as_ref();
        ticket.is_some_and(|it| self.sessions.contains_key(&it.name) && self.ticket(&it.name).as_ref() == Some(it))
    }

    /// Its ticket, if this world gave that out, in whatever region. Nobody else may learn where a player is.
    pub(super) fn genuine_ticket<'a>(&self, hello: &'a Hello) -> Option<&'a Ticket> {
        hello.ticket.as_ref().filter(|&ticket| self.sign(&ticket.name, ticket.since) == *ticket)
    }

    fn join(&mut self, login: &Login) -> Result<Str, Goodbye> {
        let Admission { name, verified } =
            self.authenticator.admit(login).map_err(|why| Reason::Refused.because(why))?;
        if name.is_empty() || name.len() > NAME_BYTES || name.chars().any(char::is_control) {
            return Err(
                Reason::Refused.because(format!("a name has 1 to {NAME_BYTES} bytes, and no control character"))
            );
        }
        let (who, name) = (Client::named(&name), Str::from(&*name));
        if self.world.place().is_some_and(|place| !place.is_main()) {
            // Players join in "main", which takes a name again once its old session has ended here.
            if verified && self.world.player(&name).is_some() {
                self.queued.push(Input::Leave(who));
            }
            return Err(Reason::Moved.because(Place::main().name));
        }
        let last_word = self.queued.iter().rev().find_map(|input| match input {
            Input::Join(it) if *it == who => Some(true),
            Input::Leave(it) if *it == who => Some(false),
            _ => None,
        });
        if last_word.unwrap_or_else(|| self.world.whereabouts(&who).is_some()) {
            if !verified {
                return Err(self.name_taken(&name));
            }
            let elsewhere = self.region_elsewhere(&name);
            self.queued.push(Input::Leave(who.clone()));
            if let Some(region) = elsewhere {
                return Err(Reason::Moved.because(region));
            }
        }
        self.queued.push(Input::Join(who));
        Ok(name)
    }

    pub(super) fn name_taken(&self, name: &Str) -> Goodbye {
        Goodbye { grace: self.settings.grace, ..Reason::NameTaken.because(name) }
    }

    /// The region that a player is in or is going to, unless the player is here.
    pub(super) fn region_elsewhere(&self, name: &Str) -> Option<Str> {
        self.world.player(name).is_none().then(|| self.world.whereabouts(&Client(Some(name.clone())))).flatten()
    }

    /// That of a player who is here, or who has left for another region in the last frame.
    pub(super) fn standing(&self, name: &Str) -> Option<Standing> {
        let mut departures = self.world.regions().iter().flat_map(|region| &region.engine.departures);
        let here = self.world.player(name).map(|(player, _)| player.standing);
        here.or_else(|| departures.find(|departure| departure.name == *name).map(|departure| departure.standing))
    }

    /// What proves the present session of a player. It follows from the world, so it outlasts a restart.
    pub(super) fn ticket(&self, name: &Str) -> Option<Ticket> {
        let since = self.standing(name)?.since;
        // A session that is about to be replaced is over.
        if self.queued.iter().any(|input| matches!(input, Input::Leave(who) if who.0.as_ref() == Some(name))) {
            return None;
        }
        Some(self.sign(name, since))
    }

    fn sign(&self, name: &Str, since: u64) -> Ticket {
        let secret = u128::from_le_bytes(self.secret);
        let words = Vec::from_iter([since].into_iter().chain(name.as_bytes().iter().map(|&byte| byte.into())));
        Ticket { name: name.clone(), since, signature: keyed_hash([secret as u64, (secret >> 64) as u64], &words) }
    }
}
