//! A client's stay in a world, from a welcome until the next.

use std::time::Duration;

use super::clock::Clock;
use super::events::Ledger;
use super::line::Line;
use super::outbox::Outbox;
use super::timeline::Timeline;
use super::{Audit, ClientSettings, ClientStats, Desync};
use crate::border::Place;
use crate::client::Client;
use crate::codec::Malformed;
use crate::id::LAST_FRAME;
use crate::net::wire::{Pace, Report, Ticket, ToServer, Welcome, entry};
use crate::program::Program;
use crate::settings::Options;
use crate::simulation::Simulation;

/// An input goes out this many frames before it has to, which covers a host that updates unevenly.
const SENT_EARLY_FRAMES: u64 = 2;

/// What outlasts a connection, and what the host is told.
#[derive(Default)]
pub(super) struct Books {
    pub outbox: Outbox,
    pub ledger: Ledger,
    pub stats: ClientStats,
    pub desyncs: Vec<Desync>,
    pub audits: Vec<Audit>,
}

pub(super) struct Game {
    pub ticket: Ticket,
    pub input_bytes: u64,
    /// The frame of the welcome, the last confirmed one, and the one that is shown.
    base: u64,
    pub confirmed: u64,
    pub shown: u64,
    pub clock: Clock,
    pub timeline: Timeline,
    /// How many frames go between two reports, and what the last one on the stream and in a datagram said.
    report_interval: u64,
    reported: Option<u64>,
    repeated: u64,
}

impl Game {
    pub fn new(
        program: &'static Program,
        welcome: Welcome,
        settings: &ClientSettings,
        line: &Line,
    ) -> Result<Game, String> {
        let options =
            Options { threads: settings.threads, history: settings.max_prediction as usize + 1, stress: false };
        let world =
            Simulation::empty(program, welcome.settings, options, Place::main()).map_err(|error| error.to_string())?;
        Ok(Game {
            ticket: welcome.ticket,
            input_bytes: welcome.input_bytes,
            base: welcome.frame,
            confirmed: welcome.frame,
            shown: welcome.frame,
            clock: Clock::new(world.fps(), line.opened),
            report_interval: u64::from(world.fps() / 10).min(welcome.lag_frames / 4).max(1),
            timeline: Timeline::new(world, welcome.frame, settings.audit),
            reported: None,
            repeated: welcome.frame,
        })
    }

    /// The earliest frame that a new input can be for.
    pub fn next_input_frame(&self, settings: &ClientSettings) -> u64 {
        self.shown + 1 + u64::from(settings.local_lag)
    }

    /// Confirms every frame that has arrived. The first that was guessed wrongly undoes all guesses, so there is at
    /// most one rollback.
    pub fn confirm(&mut self, line: &mut Line, settings: &ClientSettings, books: &mut Books) -> Result<(), Malformed> {
        while let Some(update) = line.take_update() {
            if self.confirmed == LAST_FRAME {
                return Err(Malformed("a frame after the last"));
            }
            let (place, update) = entry(&update)?;
            if let Some(place) = place {
                self.timeline = Timeline::new(self.timeline.world().empty_like(place), self.confirmed, settings.audit);
            }
            let pace = Pace::of(update)?;
            if !settings.light {
                let confirmed = self.timeline.confirm(update, &mut books.stats)?;
                for (by, event) in confirmed.events {
                    books.ledger.confirm(self.confirmed + 1, by, event, !settings.confirmed_events_only);
                }
                if confirmed.needs_repair {
                    books.stats.desyncs += 1;
                    line.send(&ToServer::Repair, &mut books.stats);
                }
                books.desyncs.extend(confirmed.repaired);
                books.audits.extend(confirmed.audit);
            }
            pace.lateness_ms.into_iter().for_each(|lateness| self.clock.hear(lateness));
            books.stats.inputs_confirmed += books.outbox.confirm(pace.applied);
            books.stats.confirmed_frames += 1;
            self.confirmed += 1;
            books.stats.round_trip_ms = self.clock.round_trip_ms(self.confirmed - self.base, line.last_heard);
        }
        Ok(())
    }

    /// Runs ahead as far as the clock says.
    pub fn predict(&mut self, now: Duration, settings: &ClientSettings, books: &mut Books) {
        let least = self.shown.max(self.confirmed);
        let most = (self.confirmed + u64::from(settings.max_prediction)).min(LAST_FRAME);
        self.shown = self.base + self.clock.advance(now, settings.local_lag, least - self.base, most - self.base);
        books.stats.lead_frames = self.shown - self.confirmed;
        if settings.light {
            return;
        }
        let who = Client(Some(self.ticket.name.clone()));
        for frame in self.timeline.world().frame() + 1..=self.shown {
            self.timeline.predict(&who, books.outbox.due_in(frame, self.confirmed), &mut books.stats);
        }
    }

    /// Reports the events that are newly predicted, and those that no longer are.
    pub fn reconcile_events(&self, books: &mut Books) {
        // An input that is still on its way may yet bring an event about.
        let settled = books.outbox.oldest_frame().unwrap_or(u64::MAX).min(self.confirmed);
        books.ledger.reconcile(self.timeline.predicted_events(), settled);
    }

    /// Sends the inputs that are ready, and says how far it has got if that is due.
    pub fn report(&mut self, line: &mut Line, now: Duration, settings: &ClientSettings, books: &mut Books) {
        let (confirmed, now_ms) = (self.confirmed - self.base, Some(self.clock.unsteered_ms(now)));
        let report =
            |sent_at_ms, (first_input, inputs)| ToServer::Report(Report { confirmed, sent_at_ms, first_input, inputs });
        let (on_stream_ms, mut has_sent) = (now_ms.filter(|_| !line.has_datagrams), false);
        while let Some((number, input)) = books.outbox.next_to_send(self.next_input_frame(settings) + SENT_EARLY_FRAMES)
        {
            line.send(&report(on_stream_ms, (number, vec![input])), &mut books.stats);
            has_sent = true;
        }
        if !has_sent && self.reported.is_none_or(|reported| self.confirmed >= reported + self.report_interval) {
            line.send(&report(on_stream_ms, (0, Vec::new())), &mut books.stats);
            has_sent = true;
        }
        if has_sent {
            self.reported = Some(self.confirmed);
        }
        let is_new_frame = std::mem::replace(&mut self.repeated, self.confirmed) != self.confirmed;
        if line.has_datagrams && (has_sent || is_new_frame && books.outbox.has_unconfirmed()) {
            line.send_datagram(&report(now_ms, books.outbox.repeats()), &mut books.stats);
        }
    }
}
