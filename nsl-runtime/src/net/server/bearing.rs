//! For a cluster: whether a hello belongs in this region.

use nsl_std::Str;

use super::{Admission, Server};
use crate::net::wire::ToServer;
use crate::net::{Goodbye, Reason};
use crate::raw::Place;

pub(crate) enum Bearing {
    /// This server admits it, or says why not.
    Here,
    /// The region of this name knows more.
    Elsewhere(Str),
    Refused(Goodbye),
}

impl Server {
    /// Whether these bytes are a hello that resumes a session here.
    pub(crate) fn has_session_for(&self, hello: &[u8]) -> bool {
        matches!(ToServer::read(hello), Ok(ToServer::Hello(hello)) if self.honours(&hello))
    }

    /// A session is sought where its player went, and a new one begins in "main". A verified login that finds its
    /// name in use in another region ends that session on its way.
    pub(crate) fn bearing(&mut self, hello: &[u8]) -> Bearing {
        let Ok(ToServer::Hello(hello)) = ToServer::read(hello) else { return Bearing::Here };
        let own = self.world.place().expect("a node's worlds are open").name.clone();
        if hello.fingerprint != self.world.program().fingerprint() || self.honours(&hello) {
            return Bearing::Here;
        }
        let ticket = self.genuine_ticket(&hello);
        if let Some(region) = ticket.and_then(|ticket| self.region_elsewhere(&ticket.name)) {
            return Bearing::Elsewhere(region);
        }
        let main = Place::main().name;
        let Admission { name, verified } = match self.authenticator.admit(&hello.login) {
            Ok(admission) => admission,
            // "main" may know where its session has gone, which needs no login.
            Err(_) if own != main && ticket.is_some_and(|it| !self.sessions.contains_key(&it.name)) => {
                return Bearing::Elsewhere(main);
            }
            Err(why) => return Bearing::Refused(Reason::Refused.because(why)),
        };
        let name = Str::from(&*name);
        let region = self.region_elsewhere(&name);
        let is_taken = if own == main { region.is_some() } else { self.sessions.contains_key(&name) };
        match region {
            _ if is_taken && !verified => Bearing::Refused(self.name_taken(&name)),
            Some(region) => Bearing::Elsewhere(region),
            None if own == main => Bearing::Here,
            None => {
                if let Some(super::Session::Connected(old)) = self.sessions.get(&name) {
                    self.close(*old, Reason::Replaced.into());
                }
                if is_taken {
                    self.end_session(name);
                }
                Bearing::Elsewhere(main)
            }
        }
    }
}
