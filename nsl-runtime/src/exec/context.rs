//! The running object's link to the world.
//!
//! Operations that take values are functions with the context last, so that their arguments may use it too.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicIsize;

use elsa::FrozenVec;
use nsl_std::{Array, Budget, Error, Float, Printer, Str, Stream, Value};

use super::trap::{Reason, Unwinding};
use super::{Horizon, Lane, Raised, Trap};
use crate::border::Place;
use crate::client::Client;
use crate::id::{Family, LAST_FRAME, Ref};
use crate::object::{Directory, Header, Heed, NEVER, Status};
use crate::output::{Cause, Fault, Output, OutputKind};
use crate::program::Program;
use crate::record::{Answer, Parcel, Record};
use crate::schema::{self, ClassKind};
use crate::settings::Limits;

/// What stays the same for the life of a region.
pub(crate) struct Rules {
    pub program: &'static Program,
    pub place: Place,
    pub limits: Limits,
    pub class_names: Vec<&'static str>,
    classes: &'static [schema::Class],
    /// By class, a bit for each of the first 64 records that it receives.
    received: Vec<u64>,
    pub wait_lists: &'static [&'static [u16]],
}

/// What all running objects share in one frame.
pub(crate) struct Environment<'frame> {
    pub frame: u64,
    pub rules: &'frame Rules,
    pub directory: &'frame Directory,
    /// Set on a client, which has only a part of the world.
    pub horizon: Option<&'frame Horizon>,
    /// How many more objects may be made. Below 0, the world stops.
    pub(super) room: AtomicIsize,
    /// Whether what the code does is thrown away, so that its births must leave no trace.
    pub(super) is_query: bool,
}

/// The running object: its mailbox, random stream and budget, and all that it sends and makes.
pub struct Cx<'frame> {
    pub(super) budget: Budget,
    pub(super) frame: u64,
    pub(super) running: Ref,
    pub(super) step_limit: u64,
    /// Whether this is a client, or a server that logs reads.
    pub(super) is_replicated: bool,
    /// The running object's is at `place`.
    pub(super) headers: &'frame mut [Header],
    pub(super) place: usize,
    /// Once it has made an object in this frame: their family, and the place of the first in the lane.
    pub(super) children: Option<(Family, usize)>,
    /// On a client, the first object that it needed and could not have, or `null`.
    pub(super) lacked: Ref,
    pub(super) environment: &'frame Environment<'frame>,
    pub(super) lane: &'frame mut Lane,
    /// Only grows, so that a view can be read while the context changes.
    pub(super) newborn_views: &'frame FrozenVec<Box<dyn Any>>,
}

/// How many more calls may nest.
#[derive(Clone, Copy, Debug)]
pub struct Depth(u32);

impl Depth {
    /// The depth inside a call that is being resumed.
    #[inline(always)]
    pub fn resumed(self) -> Depth {
        Depth(self.0.saturating_sub(1))
    }
}

impl Rules {
    pub fn new(program: &'static Program, limits: Limits, place: Place) -> Rules {
        let class_names = program.schema().classes.iter().map(|class| class.name).collect();
        let bits = |class: &schema::Class| {
            let numbers = class.receives.iter().chain([&Answer::NUMBER]);
            numbers.fold(0, |bits, &number| bits | 1_u64.unbounded_shl(number.into()))
        };
        Rules {
            received: program.schema().classes.iter().map(bits).collect(),
            program,
            place,
            limits,
            class_names,
            classes: program.schema().classes,
            wait_lists: program.0.wait_lists,
        }
    }

    /// Whether clients may hold objects of this class.
    #[inline]
    pub fn is_ordinary(&self, class: u16) -> bool {
        self.classes.get(usize::from(class)).is_some_and(|class| class.kind == ClassKind::Ordinary)
    }

    pub fn receives_any(&self, class: u16) -> bool {
        !self.classes[usize::from(class)].receives.is_empty()
    }

    /// Whether the class of an object receives messages of this type.
    #[inline]
    pub fn receives(&self, to: Ref, message: &Parcel) -> bool {
        let (class, number) = (usize::from(to.class()), message.number());
        match self.received.get(class) {
            Some(bits) if number < 64 => bits >> number & 1 == 1,
            Some(_) => self.classes[class].receives.binary_search(&number).is_ok(),
            None => false,
        }
    }

    /// A record as NSL prints it.
    pub fn describe(&self, record: &Parcel) -> String {
        let mut printer = Printer::new(self.limits.size, &self.class_names);
        record.show(&mut printer);
        let text = printer.finish(&mut Budget::new(u64::from(u32::MAX), self.limits.size));
        text.map_or_else(|_| "(a value too large to print)".to_owned(), |text| text.to_string())
    }
}

impl<'frame> Environment<'frame> {
    pub fn for_frame(frame: u64, rules: &'frame Rules, directory: &'frame Directory) -> Self {
        let room = (rules.limits.objects as usize).saturating_sub(directory.alive());
        Environment {
            frame,
            rules,
            directory,
            horizon: None,
            room: isize::try_from(room).unwrap_or(isize::MAX).into(),
            is_query: false,
        }
    }

    /// For a read-only method that the host calls after `frame`. It runs as it would in the next one.
    pub fn for_query(frame: u64, rules: &'frame Rules, directory: &'frame Directory) -> Self {
        Environment { frame: frame + 1, rules, directory, horizon: None, room: isize::MAX.into(), is_query: true }
    }

    pub fn within(self, horizon: Option<&'frame Horizon>) -> Self {
        Environment { horizon, ..self }
    }

    /// Whether the frame's births stayed within the limit on objects.
    pub fn had_room(self) -> bool {
        self.room.into_inner() >= 0
    }

    /// Runs `body` with a context for code that is no object's own frame.
    pub fn with_context<T>(&self, lane: &mut Lane, body: impl FnOnce(&mut Cx<'_>) -> T) -> T {
        self.with_headers(&mut [Header::default()], lane, body)
    }

    /// Runs `body` with a context whose running object is yet to be chosen among these.
    pub fn with_headers<T>(&self, headers: &mut [Header], lane: &mut Lane, body: impl FnOnce(&mut Cx<'_>) -> T) -> T {
        let limits = self.rules.limits;
        body(&mut Cx {
            budget: Budget::new(limits.steps_in_frame_zero(), limits.size),
            frame: self.frame,
            running: Ref::NULL,
            step_limit: limits.steps,
            is_replicated: self.horizon.is_some() || lane.reads.is_on(),
            headers,
            place: 0,
            children: None,
            lacked: Ref::NULL,
            environment: self,
            lane,
            newborn_views: &FrozenVec::new(),
        })
    }
}

impl Cx<'_> {
    /// Counts a call, and gives the depth inside it.
    #[inline(always)]
    pub fn enter(&mut self, depth: Depth) -> Result<Depth, Raised> {
        if self.budget.step().is_err() {
            return Err(Raised::StepLimit);
        }
        depth.0.checked_sub(1).map(Depth).ok_or(Raised::DepthLimit)
    }

    /// The running object.
    #[inline(always)]
    pub fn running(&self) -> Ref {
        self.running
    }

    /// `frame()`.
    #[inline(always)]
    pub fn frame(&self) -> i64 {
        self.frame as i64
    }

    /// `region()`.
    pub fn region(&self) -> Str {
        self.environment.rules.place.name.clone()
    }

    /// Prepares `yield frames`. A plain `yield` needs no preparation.
    #[inline]
    pub fn sleep(&mut self, frames: i64) -> Result<(), Error> {
        if frames < 1 {
            return Err(Error::BadArgument);
        }
        self.wake_after(frames as u64);
        Ok(())
    }

    /// Prepares a `wait`, and says whether the object has to suspend.
    #[inline]
    pub fn wait(&mut self, heed: Heed, timeout: Option<i64>) -> bool {
        if timeout.is_some_and(|frames| frames < 1) || self.header().mailbox.len() > 0 && self.has_mail(heed) {
            return false;
        }
        self.wake_after(timeout.unwrap_or(i64::MAX) as u64);
        self.header().heed = heed;
        true
    }

    fn has_mail(&self, heed: Heed) -> bool {
        let mailbox = &self.headers[self.place].mailbox;
        heed == Heed::ANYTHING || mailbox.holds_any(heed.types(self.environment.rules.wait_lists))
    }

    /// Takes the first message that has one of these types.
    #[inline]
    pub fn receive(&mut self, numbers: &[u16]) -> Mail {
        if self.header().mailbox.len() == 0 { Mail(None) } else { self.take_message(numbers) }
    }

    #[inline]
    fn take_message(&mut self, numbers: &[u16]) -> Mail {
        let mailbox = &mut self.headers[self.place].mailbox;
        let letter = mailbox.take(numbers);
        if let Some((taken, letter)) = self.lane.taken.as_mut().zip(letter.as_ref()) {
            taken.push((self.running.handle().slot, letter.clone()));
        }
        Mail(letter.map(|letter| letter.1))
    }

    #[inline]
    pub(super) fn wake_after(&mut self, frames: u64) {
        let wake = self.frame + frames;
        self.header().wake = if wake > LAST_FRAME { NEVER } else { wake };
    }

    #[inline(always)]
    pub(super) fn header(&mut self) -> &mut Header {
        &mut self.headers[self.place]
    }

    #[inline]
    pub(super) fn stream(&mut self) -> &mut Stream {
        self.headers[self.place].stream_mut(self.running)
    }

    #[inline]
    pub(crate) fn full_depth(&self) -> Depth {
        Depth(self.environment.rules.limits.depth)
    }

    pub(super) fn output(&mut self, kind: OutputKind) {
        self.lane.outputs.push(Output { by: self.running, to: None, kind });
    }

    /// The report for a trap that reached the top of the stack, unless it is no fault of the running object.
    pub(crate) fn fault(&self, trap: Trap) -> Option<Fault> {
        let rules = self.environment.rules;
        let Unwinding { reason, stack } = trap.open();
        let cause = match reason {
            Reason::Quit | Reason::ObjectLimit | Reason::Lacking => return None,
            Reason::Thrown(exception) => Cause::Exception(rules.describe(&exception)),
            Reason::Assertion(message) => Cause::Assertion(message.map(|text| text.to_string())),
            Reason::NativePanic(message) => Cause::NativePanic(message),
            Reason::StepLimit if self.frame == 0 => Cause::StepLimit(rules.limits.steps_in_frame_zero()),
            Reason::StepLimit => Cause::StepLimit(rules.limits.steps),
            Reason::DepthLimit => Cause::DepthLimit(rules.limits.depth),
            Reason::SizeLimit => Cause::SizeLimit(rules.limits.size),
        };
        let class = rules.class_names.get(usize::from(self.running.class())).copied();
        Some(Fault { frame: self.frame, object: self.running, class, cause, stack })
    }
}

/// The built-ins take a budget; this lets generated code hand them the context.
impl Deref for Cx<'_> {
    type Target = Budget;

    #[inline(always)]
    fn deref(&self) -> &Budget {
        &self.budget
    }
}

impl DerefMut for Cx<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

/// The message that a `receive` took, if any.
#[derive(Debug, Default)]
pub struct Mail(Option<Parcel>);

impl Mail {
    /// Whether it is a `T`.
    #[inline]
    pub fn is<T: Record>(&self) -> bool {
        self.0.as_ref().is_some_and(|message| message.number() == T::NUMBER)
    }

    /// The message, which [is](Mail::is) a `T`.
    #[inline]
    pub fn open<T: Record>(&mut self) -> T {
        // Only a forged snapshot can end a `wait` without its message.
        self.0.as_mut().map(Parcel::take).unwrap_or_default()
    }
}

/// Any value, for printing.
pub trait Show {
    /// Prints it.
    fn show_in(&self, out: &mut Printer<'_>);
}

impl<T: Value> Show for T {
    fn show_in(&self, out: &mut Printer<'_>) {
        self.show(out);
    }
}

/// `str(x)`, or the line that `print` makes of several values.
pub fn text(values: &[&dyn Show], cx: &mut Cx<'_>) -> Result<Str, Error> {
    let rules = cx.environment.rules;
    let mut printer = Printer::new(rules.limits.size, &rules.class_names);
    for (place, value) in values.iter().enumerate() {
        if place > 0 {
            printer.text(" ");
        }
        value.show_in(&mut printer);
    }
    printer.finish(cx)
}

/// `print(…)`.
pub fn print(values: &[&dyn Show], cx: &mut Cx<'_>) -> Result<(), Error> {
    text(values, cx).map(|line| cx.output(OutputKind::Line(line)))
}

/// `emit`.
pub fn emit(event: impl Record, cx: &mut Cx<'_>) {
    cx.output(OutputKind::Event(Parcel::new(event)));
}

/// `send(to, message)`.
#[inline]
pub fn send(to: Ref, message: impl Record, cx: &mut Cx<'_>) -> Result<(), Raised> {
    post(to, Parcel::new(message), cx)
}

#[inline(always)]
pub(super) fn post(to: Ref, message: Parcel, cx: &mut Cx<'_>) -> Result<(), Raised> {
    cx.budget.step().map_err(|_| Raised::StepLimit)?;
    if to.is_null() {
        return Err(Raised::NullReference);
    }
    let lane = &mut *cx.lane;
    if lane.senders.last().is_none_or(|(sender, _)| *sender != cx.running) {
        lane.senders.push((cx.running, lane.letters.len()));
    }
    lane.letters.push((to, Some(message)));
    Ok(())
}

/// `watch(watched)`, in the code of `watcher`.
pub fn watch(watched: Ref, watcher: Ref, cx: &mut Cx<'_>) -> Result<(), Raised> {
    if watched.is_null() {
        return Err(Raised::NullReference);
    }
    cx.lane.watches.push((watcher, watched));
    Ok(())
}

/// `alive(id)`.
#[inline]
pub fn alive(id: Ref, cx: &mut Cx<'_>) -> bool {
    let directory = cx.environment.directory;
    let Some(handle) = directory.find(id) else { return is_alive_elsewhere(id, cx) };
    cx.lane.reads.note(handle, false);
    matches!(directory.status(handle), Status::Alive | Status::Ghost)
}

/// For an object that the directory lacks.
fn is_alive_elsewhere(id: Ref, cx: &mut Cx<'_>) -> bool {
    if let Some(birth) = cx.birth_of(id) {
        return cx.lane.births[birth].place().is_some();
    }
    let status = if id.is_null() { Some(Status::Vacant) } else { cx.status_of_absent(id) };
    if status.is_none() {
        cx.lack(id);
    }
    status == Some(Status::Alive)
}

/// `rand(bound)` for an `int`.
#[inline]
pub fn rand_int(bound: i64, cx: &mut Cx<'_>) -> Result<i64, Error> {
    cx.stream().int(bound)
}

/// `rand(bound)` for a `float`.
#[inline]
pub fn rand_float(bound: Float, cx: &mut Cx<'_>) -> Result<Float, Error> {
    cx.stream().float(bound)
}

/// `array.shuffle()`.
pub fn shuffle<T: Value>(array: &mut Array<T>, cx: &mut Cx<'_>) -> Result<(), Error> {
    array.shuffle(cx.headers[cx.place].stream_mut(cx.running), &mut cx.budget)
}

/// `client.name`.
pub fn client_name(client: &Client) -> Result<Str, Raised> {
    client.0.clone().ok_or(Raised::NullReference)
}
