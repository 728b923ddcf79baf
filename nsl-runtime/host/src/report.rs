//! Shows what comes out of a world.

use std::collections::BTreeSet;
use std::{io, panic};

use anstyle::AnsiColor;
use clap::ArgMatches;
use nsl_runtime::raw::{Simulation, claim_native_panic};
use nsl_runtime::{Cause, Fault, Output, OutputKind, Parcel, Program, StartError, Stopped};

use crate::console::{Console, style};
use crate::failure::{Failure, Status};
use crate::stats::FrameTimes;

/// After this many reports, a fault is shown only if it is the first on its line.
const FAULTS_SHOWN: u64 = 100;
const EXCERPT_CHARACTERS: usize = 160;

type FaultListener = Box<dyn Fn(&Fault) + Send>;

/// Prints a run's lines, events and faults, and its summaries at the end.
pub struct Reporter<'a> {
    console: &'a Console,
    program: &'static Program,
    shows_events: bool,
    pub shows_hash: bool,
    /// Only with `--stats`.
    pub times: Option<FrameTimes>,
    /// Takes the place of the reports of faults.
    pub log_fault: Option<fn(&Fault)>,
    /// Is also told of each fault that is shown.
    pub on_fault: Option<FaultListener>,
    faults: u64,
    hidden_faults: u64,
    faulty_lines: BTreeSet<Option<(&'static str, u32)>>,
}

impl<'a> Reporter<'a> {
    pub fn new(program: &'static Program, matches: &ArgMatches, console: &'a Console) -> Reporter<'a> {
        let has_flag = |name| matches!(matches.try_get_one(name), Ok(Some(true)));
        Reporter {
            console,
            program,
            shows_events: matches.get_flag("events"),
            shows_hash: has_flag("hash"),
            times: has_flag("stats").then(FrameTimes::default),
            log_fault: None,
            on_fault: None,
            faults: 0,
            hidden_faults: 0,
            faulty_lines: BTreeSet::new(),
        }
    }

    /// Shows what came out of the last frame.
    pub fn frame(&mut self, world: &Simulation) {
        self.console.set_frame(world.frame());
        self.show(world.outputs(), |event| world.describe(event));
    }

    pub fn show(&mut self, outputs: &[Output], describe: impl Fn(&Parcel) -> String) {
        for output in outputs {
            match &output.kind {
                OutputKind::Line(line) => self.console.print(line),
                OutputKind::Event(event) if self.shows_events => {
                    self.console.print(&addressed(describe(event), output))
                }
                OutputKind::Fault(fault) => self.fault(fault),
                _ => {}
            }
        }
    }

    /// Shows what frame 0 put out before it failed, and words the failure.
    pub fn failed_start(&self, error: StartError) -> Failure {
        if let StartError::Fault { outputs, .. } = &error {
            for output in outputs {
                match &output.kind {
                    OutputKind::Line(line) => self.console.print(line),
                    OutputKind::Event(event) if self.shows_events => {
                        self.console.print(&addressed(self.program.describe(event), output))
                    }
                    _ => {}
                }
            }
        }
        start_failure(self.program, &error)
    }

    fn fault(&mut self, fault: &Fault) {
        self.faults += 1;
        let is_new = self.faulty_lines.insert(fault.stack.first().map(|at| (at.file, at.line)));
        if self.faults <= FAULTS_SHOWN || is_new {
            self.on_fault.iter().for_each(|tell| tell(fault));
            if let Some(log) = self.log_fault {
                return log(fault);
            }
            let style = style(AnsiColor::BrightRed, &io::stderr());
            let text = describe_fault(self.program, fault);
            let (label, rest) = text.split_once(' ').unwrap_or_default();
            self.console.report(&format!("{style}{label}{style:#} {rest}\n"));
            return;
        }
        if self.hidden_faults == 0 && self.log_fault.is_none() {
            self.console.note("from here on, a fault is shown only if it is the first on its line");
        }
        self.hidden_faults += 1;
    }

    /// Ends the output of a run that began in `first_frame`. A world that stopped has no hash.
    pub fn finish(self, world: &mut Simulation, first_frame: u64) -> Status {
        let status = self.status();
        let Reporter { console, faults, hidden_faults, .. } = self;
        let (frame, stopped) = (world.frame(), world.is_stopped());
        if hidden_faults > 0 {
            console.note(&format!("{faults} faults in all, of which {hidden_faults} were not shown"));
        }
        if self.shows_hash && !stopped {
            console.print(&format!("frame {frame} hash {:016x}", world.hash()));
        }
        if let Some(times) = self.times {
            let (frames, objects, threads) = (frame - first_frame, world.population(), world.threads());
            let median = times.median_milliseconds();
            console.report(&format!(
                "{{\"frames\":{frames},\"last_frame\":{frame},\"objects\":{objects},\"faults\":{faults},\
                 \"median_frame_ms\":{median:.6},\"threads\":{threads}}}\n"
            ));
        }
        status
    }

    pub fn status(&self) -> Status {
        if self.faults > 0 { Status::Faulted } else { Status::Success }
    }
}

/// The text of an event, with the player of an `emit … to`.
pub fn addressed(event: String, output: &Output) -> String {
    match &output.to {
        Some(who) => format!("{event} to {}", who.name().unwrap_or("null")),
        None => event,
    }
}

/// A panic in a native function is reported as a fault, so Rust's own message and backtrace are not wanted.
pub fn quieten_native_panics() {
    let show = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !claim_native_panic(panic) {
            show(panic);
        }
    }));
}

/// The report of a fault, with the line of NSL at which it happened.
pub fn describe_fault(program: &Program, fault: &Fault) -> String {
    let mut text = fault.to_string();
    let excerpt = fault.stack.first().and_then(|at| {
        let (_, source) = program.sources().iter().find(|(name, _)| *name == at.file)?;
        Some(format!("\n    {} | {}", at.line, excerpt(source, at.line)?))
    });
    text.extend(excerpt);
    let option = match fault.cause {
        Cause::StepLimit(_) => "steps",
        Cause::DepthLimit(_) => "depth",
        Cause::SizeLimit(_) => "size",
        Cause::MailboxLimit(_) => "mailbox",
        _ => return text,
    };
    format!("{text}\n    --max-{option} sets this limit")
}

/// Lines end as the compiler counts them: in LF, CRLF or CR.
fn excerpt(source: &str, line: u32) -> Option<String> {
    let mut lines = source.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let text = lines.nth(line.checked_sub(1)? as usize)?.trim();
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let shown: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    Some(if characters.next().is_some() { shown + "…" } else { shown })
}

pub fn start_failure(program: &Program, error: &StartError) -> Failure {
    match error {
        StartError::Fault { fault, .. } => {
            Failure::new(Status::Faulted, format!("the world cannot start: {}", describe_fault(program, fault)))
        }
        StartError::Stopped(stopped) => stop_failure(*stopped),
        _ => Failure::unusable(error.to_string()),
    }
}

pub fn stop_failure(stopped: Stopped) -> Failure {
    let hint = if matches!(stopped, Stopped::TooManyObjects { .. }) { "; --max-objects sets this limit" } else { "" };
    Failure::new(Status::Faulted, format!("{stopped}{hint}"))
}

#[test]
fn an_excerpt_is_one_short_line_whatever_the_line_ends() {
    let source = format!("\u{feff}a\r\n  b\x1b \rc\n{}", "é".repeat(500));
    let lines = [0, 1, 2, 3, 5].map(|line| excerpt(&source, line));
    assert_eq!(lines.each_ref().map(Option::as_deref), [None, Some("a"), Some("b "), Some("c"), None]);
    assert_eq!(excerpt(&source, 4), Some("é".repeat(EXCERPT_CHARACTERS) + "…"));
}
