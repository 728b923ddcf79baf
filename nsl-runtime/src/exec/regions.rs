//! `migrate` and `await`, as the running object sees them.

use nsl_std::{Array, Error, Str, Value};

use super::mail::post;
use super::trap::Reason;
use super::{Cx, Globals, Raised, Trap};
use crate::codec::{Bytes, Data, Malformed, Reader, Writer};
use crate::id::Ref;
use crate::object::{Heed, NEVER};
use crate::program::Program;
use crate::record::{Answer, Parcel, Question, Record, Unreachable};

/// How long an `await` waits.
const PATIENCE_SECONDS: u64 = 10;

/// What a `migrate` asked for.
pub(crate) struct Migration {
    pub by: Ref,
    pub region: Str,
    pub companions: Array<Ref>,
}

/// Prepares `migrate region with companions`.
pub fn migrate(region: Str, companions: Array<Ref>, cx: &mut Cx<'_>) -> Result<(), Error> {
    cx.budget.walk(companions.as_slice().len() as u64)?;
    if cx.environment.horizon.is_none() {
        cx.lane.migrations.push(Migration { by: cx.running, region, companions });
    } else if region != cx.region() {
        // On a client it stands still until the server takes it away.
        cx.header().wake = NEVER;
    }
    Ok(())
}

/// Any value, as an argument of an awaited method.
pub trait Argument {
    /// Appends its bytes.
    fn write_to(&self, out: &mut Writer);
}

impl<T: Value + Data> Argument for T {
    fn write_to(&self, out: &mut Writer) {
        self.write(out);
    }
}

/// Prepares an `await`.
pub fn ask(
    target: Ref,
    method: &str,
    arguments: &[&dyn Argument],
    globals: &dyn Globals,
    cx: &mut Cx<'_>,
) -> Result<(), Raised> {
    let mut out = Writer::default();
    arguments.iter().for_each(|argument| argument.write_to(&mut out));
    post(target, Parcel::new(Question { method: method.into(), arguments: out.into() }), cx)?;
    cx.wake_after(PATIENCE_SECONDS * globals.fps() as u64);
    cx.header().heed = Heed::ANSWER;
    Ok(())
}

/// The value of an `await` that has been resumed.
pub fn answer<T: Data + Default>(cx: &mut Cx<'_>) -> Result<T, Trap> {
    let mut mail = cx.receive(&[Answer::NUMBER]);
    if !mail.is::<Answer>() {
        return Err(Trap::throw(Unreachable {}));
    }
    let (answer, environment) = (mail.open::<Answer>(), cx.environment);
    let locate = |id| environment.directory.hinted(id);
    let from = &mut Reader::new(&answer.outcome, 0, &locate);
    // Only a forged snapshot has an answer that cannot be read.
    match read_failure(from, environment.rules.program) {
        Ok(Some(reason)) => Err(Trap::new(reason)),
        _ => Ok(T::read(from).unwrap_or_default()),
    }
}

/// A question, as the method that answers it sees it.
pub struct Asked<'a> {
    arguments: Reader<'a>,
    outcome: Writer,
}

impl<'a> Asked<'a> {
    pub(crate) fn new(arguments: Reader<'a>) -> Asked<'a> {
        Asked { arguments, outcome: Writer::default() }
    }

    /// The next argument.
    pub fn argument<T: Data + Default>(&mut self) -> T {
        T::read(&mut self.arguments).unwrap_or_default()
    }

    /// Gives the result.
    pub fn reply(&mut self, result: &impl Data) {
        self.outcome.variant(0, result);
    }

    /// The outcome in an [`Answer`]. It has no lines of the source, which a hash must not depend on.
    pub(crate) fn finish(mut self, ended: Result<(), Trap>) -> Bytes {
        let out = &mut self.outcome;
        match ended.map_err(|trap| trap.open().reason) {
            Ok(()) => {}
            Err(Reason::Thrown(exception)) => {
                out.count(1);
                exception.write(out);
            }
            Err(Reason::Assertion(message)) => out.variant(2, &Vec::from_iter(message)),
            Err(Reason::NativePanic(message)) => out.variant(3, &Str::from(&*message)),
            Err(Reason::StepLimit) => out.count(4),
            Err(Reason::DepthLimit) => out.count(5),
            Err(Reason::SizeLimit) => out.count(6),
            Err(Reason::Quit | Reason::ObjectLimit | Reason::Lacking) => {
                unreachable!("an awaited method has no effects")
            }
        }
        self.outcome.into()
    }
}

fn read_failure(from: &mut Reader<'_>, program: &Program) -> Result<Option<Reason>, Malformed> {
    Ok(Some(match from.count()? {
        0 => return Ok(None),
        1 => Reason::Thrown(program.read_message(from)?),
        2 => Reason::Assertion(Vec::read(from)?.pop()),
        3 => Reason::NativePanic(Str::read(from)?.to_string()),
        4 => Reason::StepLimit,
        5 => Reason::DepthLimit,
        _ => Reason::SizeLimit,
    }))
}
