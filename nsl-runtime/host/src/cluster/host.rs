//! Gives a node its clock, its sockets, its store and its threads.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::{Duration, Instant};

use nsl_runtime::cluster::{Answer, Job, Node, Notice, Outcome, Request, Step, Token};
use nsl_runtime::{Program, Str};
use tracing::{debug, error, info, warn};

use super::nats::{Event, Nats};
use crate::failure::Status;
use crate::monitor::Monitor;
use crate::report::Reporter;
use crate::server::SessionLog;
use crate::transport::{Arrival, Hub, News};

/// Between two lines in the log about the store's failures.
const COMPLAINT_INTERVAL: Duration = Duration::from_secs(5);
const SURVEY_INTERVAL: Duration = Duration::from_millis(500);
/// How long the nodes that a table of prefixes names get to start.
const ROLL_CALL: Duration = Duration::from_secs(30);

pub struct Host<'a> {
    program: &'static Program,
    node: Node,
    hub: Hub,
    nats: Nats,
    monitor: Option<Monitor>,
    reporter: Reporter<'a>,
    sessions: SessionLog,
    /// The nodes that it expects, and has not heard yet.
    absent: BTreeSet<String>,
    epoch: Instant,
    next_complaint: Instant,
    next_survey: Instant,
}

impl<'a> Host<'a> {
    pub fn new(
        program: &'static Program,
        node: Node,
        nats: Nats,
        hub: Hub,
        monitor: Option<Monitor>,
        reporter: Reporter<'a>,
        absent: BTreeSet<String>,
    ) -> Host<'a> {
        let (epoch, sessions) = (Instant::now(), SessionLog::default());
        Host {
            program,
            node,
            hub,
            nats,
            monitor,
            reporter,
            sessions,
            absent,
            epoch,
            next_complaint: epoch,
            next_survey: epoch,
        }
    }

    pub fn run(mut self, must_stop: impl Fn() -> bool) -> Status {
        while !self.node.is_stopped() {
            self.take_events(self.node.deadline().saturating_sub(self.epoch.elapsed()));
            let (arrivals, now) = self.hub.receive();
            arrivals.into_iter().for_each(|arrival| self.pass_on(arrival, now));
            if must_stop() {
                self.node.stop(now - self.epoch);
            }
            self.update();
            let began = Instant::now();
            if self.node.step(began - self.epoch) {
                self.node.note_cost(began.elapsed());
                self.monitor.iter().for_each(|monitor| monitor.region_frame(began.elapsed()));
                // A log that answered during a long frame must not pass for stalled.
                self.take_events(Duration::ZERO);
                self.update();
            }
        }
        self.reporter.status()
    }

    fn take_events(&mut self, patience: Duration) {
        let mut next = self.nats.inbox.recv_timeout(patience).ok();
        while let Some(event) = next {
            self.take(event);
            next = self.nats.inbox.try_recv().ok();
        }
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Message(bytes) => self.node.hear(&bytes),
            Event::Outcome(token, outcome) => self.node.finish(token, outcome),
            Event::Answer(token, Ok(answer)) => self.node.answer(token, answer),
            Event::Answer(token, Err(cause)) => {
                if Instant::now() >= self.next_complaint {
                    self.next_complaint = Instant::now() + COMPLAINT_INTERVAL;
                    warn!(cause, "the store has failed, and will be tried again");
                }
                self.node.answer(token, Answer::Failed);
            }
        }
    }

    fn pass_on(&mut self, Arrival { connection, time, news }: Arrival, now: Instant) {
        self.sessions.note_arrival(connection, &news);
        match news {
            News::Opened { peer, has_datagrams } => {
                self.node.connect(connection, Some(peer.ip()), has_datagrams, time - self.epoch);
            }
            News::Message { bytes, .. } => self.node.receive(connection, &bytes, time - self.epoch, now - self.epoch),
            News::Closed(_) => {
                self.node.disconnect(connection, time - self.epoch);
                self.sessions.forget(connection);
            }
            News::Failed(_) => unreachable!("a node dials nobody"),
        }
    }

    fn update(&mut self) {
        self.node.update(self.epoch.elapsed());
        let mut status = Vec::new();
        while let Some(request) = self.node.poll_request() {
            match request {
                Request::Store(token, operation) => self.nats.perform(token, operation),
                Request::Send(None, part) => status.push(part),
                Request::Send(to, bytes) => self.nats.send(to, bytes),
                Request::Work(token, job) => self.start(token, job),
                Request::Client(connection, packet) => {
                    self.sessions.note_packet(&packet);
                    self.hub.send(connection, packet);
                }
            }
        }
        self.hub.flush();
        if !status.is_empty() {
            self.nats.send_status(status);
        }
        while let Some(notice) = self.node.poll_notice() {
            self.monitor.iter().for_each(|monitor| monitor.count(&notice));
            self.log(notice);
        }
        if let Some(monitor) = self.monitor.as_ref().filter(|_| Instant::now() >= self.next_survey) {
            self.next_survey = Instant::now() + SURVEY_INTERVAL;
            monitor.node(&self.node, self.sessions.totals);
        }
        if self.epoch.elapsed() > ROLL_CALL {
            for name in std::mem::take(&mut self.absent) {
                warn!(name, "--prefixes names a node that has not been heard of");
            }
        }
    }

    fn start(&mut self, token: Token, job: Job) {
        let events = self.nats.events.clone();
        let work = move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| job.run()));
            events.send(Event::Outcome(token, outcome.unwrap_or_else(|_| Outcome::failed("a panic".into())))).is_ok()
        };
        if let Err(cause) = thread::Builder::new().name("nsl-job".into()).spawn(work) {
            self.node.finish(token, Outcome::failed(format!("cannot start a thread: {cause}")));
        }
    }

    fn log(&mut self, notice: Notice) {
        match notice {
            Notice::Committed { outputs, .. } => self.reporter.show(&outputs, |event| self.program.describe(event)),
            Notice::Session { notice, .. } => self.sessions.log(notice, None),
            Notice::Region { region, frame, step } => log_step(&region, frame, step),
            Notice::Checkpoint { region, frame, bytes } => debug!(region = &*region, frame, bytes, "made a checkpoint"),
            Notice::CheckpointFailed { region, cause } => warn!(region = &*region, cause, "a checkpoint failed"),
            Notice::Damaged { region, cause } => error!(region = &*region, cause, "NATS has lost a part of a log"),
            Notice::RegistryUnreadable { cause } => error!(cause, "cannot learn of new regions"),
            Notice::Node { name, is_up: true } => {
                self.absent.remove(&name);
                info!(name, "a node is up");
            }
            Notice::Node { name, is_up: false } => info!(name, "a node is gone"),
            _ => {}
        }
    }
}

fn log_step(region: &Str, frame: u64, step: Step) {
    let region = region.as_str();
    match step {
        Step::Invited(to) => info!(region, frame, to, "handing a region over"),
        Step::Released => info!(region, frame, "released a region"),
        Step::Owned(epoch) => info!(region, frame, epoch, "took a region"),
        Step::CalledOff(cause) => warn!(region, frame, cause, "called a move off"),
        Step::Dropped(cause) => warn!(region, frame, cause, "dropped a region"),
        Step::Failed(cause) => error!(region, frame, cause, "cannot run a region"),
        step => debug!(region, frame, ?step, "a region is changing hands"),
    }
}
