//! A connection that has a player: its inputs, how far it has got, and what it may still send.

use std::collections::VecDeque;
use std::time::Duration;

use nsl_std::Str;

use super::ServerSettings;
use crate::client::Client;
use crate::codec::{Malformed, Reader};
use crate::id::Ref;
use crate::input::Input;
use crate::net::allowance::Allowance;
use crate::net::replicate::Replica;
use crate::net::wire::{Report, ToClient};
use crate::net::{DATAGRAM_BYTES, Goodbye, INPUT_WINDOW, Reason};
use crate::record::Parcel;
use crate::schema::RecordKind;
use crate::simulation::Simulation;

/// How many datagrams carry each update. At 5% loss, one update in 8,000 then has to wait for the stream.
const REPEATS: usize = 3;
/// More than a repeat takes besides the update, and the datagram besides its repeats.
const REPEAT_BYTES: usize = 10;
/// A report with more inputs than an honest datagram holds counts as several messages, repeats or not.
const INPUTS_PER_MESSAGE: usize = 32;
const SECONDS_BETWEEN_REPAIRS: u64 = 2;

pub(super) struct Seat {
    pub name: Str,
    pub is_resumed: bool,
    /// The frame in which the player joined, once the client has been welcomed.
    pub since: Option<u64>,
    /// The frame before that of its first update.
    pub base: u64,
    pub confirmed: u64,
    pub has_reported: bool,
    pub replica: Replica,
    /// Its last update from a region. It waits for the first from the next, so that the player never sees neither.
    pub parting: Option<Vec<u8>>,
    /// Frame, receiver and input.
    inputs: VecDeque<(u64, Ref, Parcel)>,
    pub next_input: u64,
    input_allowance: Allowance,
    message_allowance: Allowance,
    /// Since the last report of it: the latest that the client's clock seems to have started, on the server's.
    clock_origin_ms: Option<i64>,
    pub wants_repair: bool,
    last_repair: Option<u64>,
    /// The last updates, if the connection has datagrams.
    recent: Option<VecDeque<(u64, Vec<u8>)>>,
}

fn milliseconds(time: Duration) -> i64 {
    time.as_millis() as i64
}

impl Seat {
    pub fn new(
        (name, is_resumed): (Str, bool),
        has_datagrams: bool,
        world: &Simulation,
        settings: &ServerSettings,
        now: Duration,
    ) -> Seat {
        let (fps, inputs) = (world.fps(), settings.inputs_per_second);
        // An honest client reports at most twice for a frame or an input, and a stall delays its reports, not ends them.
        let messages = inputs.saturating_add(fps + 100).saturating_mul(4);
        let burst = settings.lag_frames.saturating_add(INPUT_WINDOW as u32).saturating_mul(4).saturating_add(messages);
        let mut replica = Replica::new(name.clone(), settings.view_all, settings.bytes_per_second, fps);
        let mut input_allowance = Allowance::new(inputs, inputs, fps);
        // Connecting again and again must not get a client more than staying would.
        if is_resumed {
            replica = replica.without_savings();
            input_allowance.empty();
        }
        Seat {
            replica,
            parting: None,
            name,
            is_resumed,
            since: None,
            base: world.frame(),
            confirmed: world.frame(),
            has_reported: false,
            inputs: VecDeque::new(),
            next_input: 0,
            input_allowance,
            message_allowance: Allowance::new(messages, burst, fps),
            clock_origin_ms: Some(milliseconds(now)),
            wants_repair: false,
            last_repair: is_resumed.then(|| world.frame()),
            recent: has_datagrams.then(VecDeque::new),
        }
    }

    pub fn count_message(&mut self) -> Result<(), Goodbye> {
        self.message_allowance.spend(1);
        if self.message_allowance.left() > 0 { Ok(()) } else { Err(Reason::Flood.because("too many messages")) }
    }

    pub fn take_report(
        &mut self,
        report: Report,
        world: &Simulation,
        settings: &ServerSettings,
        now: Duration,
    ) -> Result<(), Goodbye> {
        if self.since.is_none() || report.confirmed > world.frame() - self.base {
            return Err(Reason::Garbage.because("a report of a frame that has not been sent"));
        }
        self.confirmed = self.confirmed.max(self.base + report.confirmed);
        self.has_reported = true;
        let origin = report.sent_at_ms.map(|sent| milliseconds(now).saturating_sub_unsigned(sent.min(1 << 60)));
        self.clock_origin_ms = self.clock_origin_ms.max(origin);
        self.message_allowance.spend((report.inputs.len() / INPUTS_PER_MESSAGE) as i64);

        // A repeat is passed over, and so is an input that has overtaken another: the stream brings it again.
        let known = usize::try_from(self.next_input.wrapping_sub(report.first_input)).unwrap_or(usize::MAX);
        for input in report.inputs.into_iter().skip(known) {
            if input.record.len() > settings.input_bytes as usize {
                return Err(Reason::Flood.because(format!("an input of more than {} bytes", settings.input_bytes)));
            }
            if self.inputs.len() == INPUT_WINDOW {
                return Err(Reason::Flood.because(format!("more than {INPUT_WINDOW} inputs waiting")));
            }
            let record = read_input(&input.record, world).map_err(|error| Reason::Garbage.because(error))?;
            let latest = world.frame() + u64::from(settings.lag_frames.max(world.fps()));
            self.inputs.push_back((input.frame.min(latest), input.to, record));
            self.next_input = self.next_input.wrapping_add(1);
        }
        Ok(())
    }

    /// Adds the inputs that are due in the next frame, and tells the replica what the session wants of its update.
    pub fn prepare(&mut self, world: &Simulation, settings: &ServerSettings, now: Duration, inputs: &mut Vec<Input>) {
        let (frame, fps) = (world.frame() + 1, world.fps());
        // A new session begins in "main", wherever the one that it replaces is.
        if self.is_resumed || self.since.is_some() {
            self.replica.follow(world);
        }
        self.input_allowance.next_frame();
        self.message_allowance.next_frame();
        let applied = self.release_inputs(frame, world, inputs);
        let wishes = &mut self.replica.wishes;
        wishes.pace.applied = applied;
        let age = frame - self.base;
        if (age - 1).is_multiple_of((fps / 4).max(4).into()) {
            let world_ms = (age * 1000 / u64::from(fps)) as i64;
            wishes.pace.lateness_ms = self.clock_origin_ms.take().map(|origin| world_ms - (milliseconds(now) - origin));
        }
        wishes.is_congested = frame - self.confirmed > u64::from(settings.lag_frames / 2).max(1);
        let is_rested = self.last_repair.is_none_or(|last| frame >= last + SECONDS_BETWEEN_REPAIRS * u64::from(fps));
        if self.wants_repair && is_rested && !wishes.is_congested {
            (wishes.starts_over, self.wants_repair, self.last_repair) = (true, false, Some(frame));
        }
    }

    /// Adds the inputs that are due by `frame` and may be applied now, and gives their number.
    pub fn release_inputs(&mut self, frame: u64, world: &Simulation, inputs: &mut Vec<Input>) -> u64 {
        let (player, before) = (world.player(&self.name), inputs.len());
        // An object that does not take its inputs would otherwise grow until no client could be sent it.
        let is_clogged = |to: Ref, input: &Parcel| {
            let Some((player, store)) = player else { return false };
            let mut receivers = player.controls.iter().filter(|&&id| to.is_null() || id == to);
            receivers.any(|id| store.header(id.handle()).mailbox.count_of(input.number()) >= INPUT_WINDOW)
        };
        while self.input_allowance.left() > 0
            && let Some((_, to, input)) =
                self.inputs.pop_front_if(|(due, to, it)| *due <= frame && !is_clogged(*to, it))
        {
            self.input_allowance.spend(1);
            inputs.push(Input::Submit { who: Client(Some(self.name.clone())), to, input });
        }
        (inputs.len() - before) as u64
    }

    pub fn has_started_over(&self, frame: u64) -> bool {
        self.last_repair == Some(frame)
    }

    /// A datagram with this update and those just before it, as far as they fit and are not known to have arrived.
    pub fn repeats(&mut self, frame: u64, update: &[u8]) -> Option<Vec<u8>> {
        let recent = self.recent.as_mut()?;
        recent.retain(|&(earlier, _)| earlier > self.confirmed && earlier + REPEATS as u64 > frame);
        let mut room = DATAGRAM_BYTES - REPEAT_BYTES;
        if update.len() + REPEAT_BYTES <= room {
            recent.push_back((frame, update.to_vec()));
        }
        let fitting = recent
            .iter()
            .rev()
            .filter(|(_, update)| room.checked_sub(update.len() + REPEAT_BYTES).inspect(|&left| room = left).is_some());
        let updates = Vec::from_iter(fitting.map(|(frame, update)| (frame - self.base, &update[..])));
        (!updates.is_empty()).then(|| ToClient::Repeats(updates).to_bytes())
    }
}

fn read_input(bytes: &[u8], world: &Simulation) -> Result<Parcel, Malformed> {
    let (program, mut from) = (world.program(), Reader::plain(bytes));
    let input = program.read_message(&mut from)?;
    from.finish()?;
    let is_input = program.schema().record(input.number()).is_some_and(|record| record.kind == RecordKind::Input);
    if is_input { Ok(input) } else { Err(Malformed("a message that is not an `input`")) }
}
