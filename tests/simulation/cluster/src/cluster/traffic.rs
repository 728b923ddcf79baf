//! Carries out what nodes ask for, as badly as their contract allows.

use std::time::Duration;

use nsl_runtime::cluster::{Answer, NodeId, Operation, Request, Token};

use super::Cluster;
use crate::machine::{Machine, Mail};
use crate::secs;

/// An operation without an answer is answered as failed after this long.
const PATIENCE: Duration = secs(2);

/// A node, after its site.
type Run = (usize, NodeId);

/// Who waits for an operation, and until when.
type Waiter = Option<(Token, Duration)>;

pub(super) enum Event {
    /// An operation reaches its log.
    Operation(Run, Operation, Waiter),
    /// Its answer comes back.
    Answer(Run, Answer, Waiter),
    Message {
        from: Run,
        to: Run,
        bytes: Vec<u8>,
    },
    /// Something that needs no network.
    Local(Run, Mail),
}

impl Cluster {
    pub(super) fn request(&mut self, site: usize, request: Request) {
        let (from, troubles) = ((site, self.machines[site].id), self.setup.troubles);
        match request {
            Request::Store(token, operation) => {
                let (way, _) = self.store.distances(site, &operation);
                if self.random.f64() >= troubles.failed {
                    return self.after(way, Event::Operation(from, operation, Some((token, self.now + PATIENCE))));
                }
                let noticed = if self.random.u8(..20) == 0 { PATIENCE } else { way };
                self.after(noticed, Event::Local(from, Mail::Answer(token, Answer::Failed)));
                let much_later = secs(self.random.u64(1..6));
                match self.random.u8(..3) {
                    0 => self.after(way, Event::Operation(from, operation, None)),
                    1 => self.after(much_later, Event::Operation(from, operation, None)),
                    _ => {}
                }
            }
            Request::Send(to, bytes) => {
                for (other, id) in Vec::from_iter(self.machines.iter().map(|machine| machine.id).enumerate()) {
                    let is_wanted = to.is_none_or(|to| to == id) && self.random.f64() >= troubles.lost;
                    for _ in 0..usize::from(is_wanted) << usize::from(self.random.f64() < troubles.lost) {
                        let message = Event::Message { from, to: (other, id), bytes: bytes.clone() };
                        self.after(self.setup.one_way(site, other), message);
                    }
                }
            }
            Request::Work(token, job) => self.after(self.job_time, Event::Local(from, Mail::Outcome(token, job.run()))),
            Request::Client(id, packet) => self.lines.send_to_client(id, packet, self.now),
        }
    }

    pub(super) fn handle(&mut self, event: Event) {
        match event {
            Event::Operation(from, operation, waiter) => self.operate(from, operation, waiter),
            Event::Answer(to, _, waiter) if self.reaches_store_at(to) > self.now => self.fail(to, waiter),
            Event::Answer(to, answer, waiter) => {
                waiter.into_iter().for_each(|(token, _)| self.post(to, Mail::Answer(token, answer.clone())));
            }
            Event::Message { from, to, .. } if !self.are_in_touch(from, to) => {}
            Event::Message { to, bytes, .. } => self.post(to, Mail::Message(bytes)),
            Event::Local(to, mail) => self.post(to, mail),
        }
    }

    fn operate(&mut self, from @ (site, _): Run, operation: Operation, waiter: Waiter) {
        let ready = self.store.ready_at(&operation).max(self.reaches_store_at(from));
        if ready > self.now {
            let is_in_time = waiter.is_some_and(|(_, deadline)| ready < deadline);
            self.fail(from, waiter.filter(|_| !is_in_time));
            // It may have been waiting in a buffer.
            if is_in_time || ready < Duration::MAX && self.random.bool() {
                self.after(ready - self.now, Event::Operation(from, operation, waiter.filter(|_| is_in_time)));
            }
            return;
        }
        let (_, way_back) = self.store.distances(site, &operation);
        let answer = self.store.carry_out(site, operation, self.now);
        self.after(way_back, Event::Answer(from, answer, waiter));
        for (region, record) in std::mem::take(&mut self.store.landed) {
            if self.is_judged {
                let place = self.place(region);
                self.judge.note_record(&place, &record, self.now);
            }
        }
    }

    fn fail(&mut self, to: Run, waiter: Waiter) {
        if let Some((token, deadline)) = waiter {
            self.after(deadline.saturating_sub(self.now), Event::Local(to, Mail::Answer(token, Answer::Failed)));
        }
    }

    fn machine_of(&self, (site, id): Run) -> Option<&Machine> {
        Some(&self.machines[site]).filter(|machine| machine.id == id)
    }

    fn reaches_store_at(&self, run: Run) -> Duration {
        self.machine_of(run).map_or(self.now, |machine| machine.cut_off_until.max(machine.storeless_until))
    }

    fn are_in_touch(&self, one: Run, other: Run) -> bool {
        let is_cut_off = |run| self.machine_of(run).is_some_and(|machine| self.now < machine.cut_off_until);
        let is_apart = |run| self.machine_of(run).is_some_and(|machine| self.now < machine.apart_until);
        !is_cut_off(one) && !is_cut_off(other) && is_apart(one) == is_apart(other)
    }

    fn post(&mut self, (site, id): Run, mail: Mail) {
        let machine = &mut self.machines[site];
        if machine.id == id && machine.node.is_some() {
            machine.inbox.push(mail);
            machine.wake = machine.wake.min(self.now);
        }
    }

    fn after(&mut self, delay: Duration, event: Event) {
        let troubles = self.setup.troubles;
        let most = if self.random.f64() < troubles.late { secs(1) } else { troubles.jitter };
        self.events_made += 1;
        self.events.insert((self.now + delay + most.mul_f64(self.random.f64()), self.events_made), event);
    }
}
