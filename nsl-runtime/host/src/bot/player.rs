//! One bot: it joins, follows its lines, and leaves.

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use nsl_runtime::Ref;
use nsl_runtime::net::{self, ConnectionId, Login, Status, SubmitError};
use serde_json::json;

use super::Stage;
use super::measures::Measures;
use super::roster::Role;
use crate::client::Caller;
use crate::script::{Action, Line};
use crate::transport::{Arrival, Hub};

pub struct Bot {
    login: Login,
    pub is_light: bool,
    lines: VecDeque<Line>,
    caller: Option<Caller>,
    /// The script's frame in which the present session begins, and the server's.
    began: (u64, Option<u64>),
    /// The connection that it last played on, and how often it had resumed by then.
    played: (Option<ConnectionId>, u64),
    is_leaving: bool,
    lost_at: Option<Instant>,
    measures: Measures,
    /// As the server gave it.
    pub name: Option<String>,
    pub outcome: Option<Result<(), String>>,
}

impl Bot {
    pub fn new(Role { login, is_light, lines }: Role) -> Bot {
        Bot {
            login,
            is_light,
            lines: lines.into(),
            caller: None,
            began: (0, None),
            played: (None, 0),
            is_leaving: false,
            lost_at: None,
            measures: Measures::default(),
            name: None,
            outcome: None,
        }
    }

    /// The connections that its last update began.
    pub fn dialled(&self) -> &[ConnectionId] {
        self.caller.as_ref().map_or(&[], |caller| &caller.dialled)
    }

    pub fn is_joining(&self) -> bool {
        self.outcome.is_none() && self.caller.as_ref().is_some_and(|caller| !caller.has_joined())
    }

    /// Whether it has no session, and its turn has come.
    pub fn wants_to_join(&self, stage: &Stage<'_>, now: Instant) -> bool {
        let is_out = self.caller.is_none() && self.outcome.is_none();
        is_out && self.lines.front().is_none_or(|join| stage.has_reached(join.frame, now))
    }

    pub fn join(&mut self, stage: &Stage<'_>, now: Instant) {
        let mut settings = stage.settings.clone();
        settings.light = self.is_light;
        let session = net::Client::new(stage.program, self.login.clone(), settings);
        self.caller = Some(Caller::new(session, stage.target.clone(), now));
        self.began = (self.lines.pop_front().map_or(0, |join| join.frame), None);
        self.measures.begin_session();
    }

    pub fn take(&mut self, arrival: Arrival) {
        if let Some(caller) = &mut self.caller {
            caller.take(arrival);
        }
    }

    pub fn update(&mut self, stage: &Stage<'_>, hub: &mut Hub, now: Instant) {
        let Some(mut caller) = self.caller.take().filter(|_| self.outcome.is_none()) else { return };
        caller.update(hub, now);
        if self.is_leaving {
            // The name is free again once the server has closed the connection.
            self.is_leaving = caller.connection().is_some();
            self.caller = self.is_leaving.then_some(caller);
            return;
        }
        self.observe(&caller, stage, now);
        match self.play(&mut caller, stage, now) {
            Ok(true) => caller.flush(hub, now),
            Ok(false) => {
                caller.leave(hub);
                self.is_leaving = true;
                self.outcome = self.lines.is_empty().then_some(Ok(()));
            }
            Err(cause) => {
                caller.leave(hub);
                self.outcome = Some(Err(cause));
                stage.start_clock(None);
            }
        }
        self.caller = Some(caller);
    }

    /// Leaves, if it has not yet.
    pub fn stop(&mut self, hub: &mut Hub) {
        self.caller.iter_mut().for_each(|caller| caller.leave(hub));
    }

    pub fn json(&self) -> String {
        let error = self.outcome.clone().and_then(Result::err).map(|cause| ("error", json!(cause)));
        let own = [("name", json!(self.name.as_ref().unwrap_or(&self.login.name))), ("light", json!(self.is_light))];
        let fields = own.into_iter().chain(self.measures.fields()).chain(error);
        format!("{{{}}}", Vec::from_iter(fields.map(|(key, value)| format!("\"{key}\":{value}"))).join(","))
    }

    fn observe(&mut self, caller: &Caller, stage: &Stage<'_>, now: Instant) {
        let session = &caller.session;
        self.measures.update(session.stats(), now);
        self.measures.last_confirmed_frame = self.measures.last_confirmed_frame.max(session.confirmed_frame());
        stage.show_progress(self.measures.confirmed_frames());
        let Some(world) = session.world() else { return };
        let mut is_new_session = self.began.1.is_none();
        if *session.status() == Status::Playing {
            let (connection, resumes) = mem::replace(&mut self.played, (caller.connection(), session.stats().resumes));
            is_new_session |= connection != self.played.0 && resumes == self.played.1;
        }
        if is_new_session {
            // After the grace period it is a new session, and the script goes on from its next line.
            if self.began.1.is_some() {
                self.began.0 = self.lines.front().map_or(0, |line| line.frame.saturating_sub(1));
                self.measures.forget_inputs();
            }
            (self.began.1, self.name) = (session.joined_frame(), session.name().map(String::from));
            stage.start_clock(Some((now, Duration::from_secs(1) / world.fps())));
        }
        for desync in session.desyncs() {
            stage.console.warning(&format!("{}: {desync}", session.name().unwrap_or_default()));
        }
    }

    /// Gives whether it stays.
    fn play(&mut self, caller: &mut Caller, stage: &Stage<'_>, now: Instant) -> Result<bool, String> {
        if stage.frames.is_some_and(|frames| caller.has_joined() && self.measures.confirmed_frames() >= frames) {
            self.lines.clear();
            return Ok(false);
        }
        if let Some(failure) = caller.failure() {
            return Err(failure.to_string());
        }
        self.lost_at = caller.trouble().map(|_| self.lost_at.unwrap_or(now));
        match (caller.trouble(), self.lost_at) {
            (Some(cause), Some(lost_at)) if now - lost_at >= stage.retry => {
                Err(format!("lost the server, and could not get back in {} s: {cause}", stage.retry.as_secs_f32()))
            }
            _ if *caller.session.status() == Status::Playing => self.follow_lines(&mut caller.session, stage, now),
            _ => Ok(true),
        }
    }

    fn follow_lines(&mut self, session: &mut net::Client, stage: &Stage<'_>, now: Instant) -> Result<bool, String> {
        while let Some(line) = self.lines.front() {
            let frame = self.began.1.unwrap_or(0).saturating_add(line.frame - self.began.0);
            if frame > session.frame() + 1 + u64::from(stage.settings.local_lag) {
                break;
            }
            if line.action == Action::Leave {
                if self.measures.has_inputs_waiting() || frame > session.confirmed_frame() + 1 {
                    break;
                }
                while self.lines.pop_front_if(|line| line.action != Action::Join).is_some() {}
                return Ok(false);
            }
            if let Some(input) = session.world().and_then(|world| line.parcel(world)) {
                match session.submit(Ref::NULL, input) {
                    Ok(()) => self.measures.submitted(now),
                    Err(SubmitError::Backlog) => break,
                    Err(cause) => return Err(format!("line {}: {cause}", line.number)),
                }
            }
            self.lines.pop_front();
        }
        Ok(true)
    }
}
