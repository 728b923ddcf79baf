//! A client, the machine that it runs on, and all that its host has been told.

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use nsl_runtime::net::{Audit, Client, ClientSettings, ConnectionId, Desync, EventReport, Login, Stage, Status};
use nsl_runtime::net::{Reason, SubmitError};
use nsl_runtime::{Parcel, Program, Ref};

use crate::{Weather, ms};

thread_local! {
    static IS_ON_A_CLIENT: Cell<bool> = const { Cell::new(false) };
}

/// Lets a native function tell a client from the server, which it must not.
pub fn is_on_a_client() -> bool {
    IS_ON_A_CLIENT.get()
}

pub struct Peer {
    pub name: String,
    pub client: Client,
    pub settings: ClientSettings,
    pub weather: Weather,
    /// Its clock shows `epoch + rate * now`.
    pub epoch: Duration,
    pub rate: f64,
    /// The time between two updates, and that of the next.
    pub pace: Duration,
    pub next_update: Duration,
    /// It makes no connection before this.
    pub unreachable_until: Duration,
    pub events: Vec<EventReport>,
    pub desyncs: Vec<Desync>,
    pub last_audit: Option<Audit>,
    /// Every packet that it has received, if this is set.
    pub capture: Option<Vec<Vec<u8>>>,
    pub connection: Option<ConnectionId>,
    /// Whether it is yet to confirm a frame on that connection.
    pub(crate) is_arriving: bool,
    /// By the frame in which the session began.
    pub(crate) submitted: BTreeMap<u64, Vec<(Ref, Parcel)>>,
    /// By running object and value, when each event that has no fate yet was predicted.
    open_events: BTreeMap<(Ref, String), VecDeque<Duration>>,
}

impl Peer {
    pub fn new(program: &'static Program, name: &str, settings: ClientSettings, weather: Weather) -> Peer {
        Peer {
            name: name.into(),
            client: Client::new(program, Login::guest(name), settings.clone()),
            settings,
            weather,
            epoch: Duration::ZERO,
            rate: 1.0,
            pace: ms(16),
            next_update: Duration::ZERO,
            unreachable_until: Duration::ZERO,
            events: Vec::new(),
            desyncs: Vec::new(),
            last_audit: None,
            capture: None,
            connection: None,
            is_arriving: true,
            submitted: BTreeMap::new(),
            open_events: BTreeMap::new(),
        }
    }

    pub fn submit(&mut self, to: Ref, input: Parcel) -> Result<(), SubmitError> {
        self.client.submit(to, input.clone())?;
        let session = self.client.joined_frame().expect("only a client with a session takes inputs");
        self.submitted.entry(session).or_default().push((to, input));
        Ok(())
    }

    /// Why it is out for good, if it is.
    pub fn closed(&self) -> Option<Reason> {
        if let Status::Closed(goodbye) = self.client.status() { Some(goodbye.reason) } else { None }
    }

    pub(crate) fn clock(&self, now: Duration) -> Duration {
        self.epoch + now.mul_f64(self.rate)
    }

    /// When the oldest event that is neither confirmed nor cancelled was predicted.
    pub(crate) fn oldest_open_event(&self) -> Option<Duration> {
        self.open_events.values().filter_map(|times| times.front().copied()).min()
    }

    pub(crate) fn update(&mut self, now: Duration) {
        let (shown, was_confirmed) = (self.client.frame(), self.client.confirmed_frame());
        let session = self.client.joined_frame();
        IS_ON_A_CLIENT.set(true);
        self.client.update(self.clock(now));
        IS_ON_A_CLIENT.set(false);

        let (name, frame, confirmed) = (&self.name, self.client.frame(), self.client.confirmed_frame());
        let may_go_back = confirmed < was_confirmed || self.client.joined_frame() != session;
        assert!(frame >= shown || may_go_back, "{name} went from frame {shown} to {frame}");
        let predictable = confirmed..=confirmed + u64::from(self.settings.max_prediction);
        assert!(predictable.contains(&frame), "{name} shows frame {frame}, and has confirmed {confirmed}");
        self.desyncs.extend_from_slice(self.client.desyncs());
        self.client.events().to_vec().into_iter().for_each(|report| self.note_event(report, now));
        if self.closed().is_some() {
            assert_eq!(self.oldest_open_event(), None, "{} is out, and an event has no fate", self.name);
        }
    }

    fn note_event(&mut self, report: EventReport, now: Duration) {
        let open = self.open_events.entry((report.by, format!("{:?}", report.event))).or_default();
        let is_in_order = match report.stage {
            stage if self.settings.confirmed_events_only => stage == Stage::Confirmed,
            Stage::Predicted => {
                open.push_back(now);
                true
            }
            Stage::Confirmed | Stage::Cancelled => open.pop_front().is_some(),
        };
        assert!(is_in_order, "{} did not expect {report:?}", self.name);
        self.events.push(report);
    }
}
