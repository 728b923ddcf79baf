//! The command `test`.

use std::collections::VecDeque;
use std::fmt::Write as _;
use std::io;

use anstyle::AnsiColor;
use clap::ArgMatches;
use nsl_runtime::raw::{Options, Settings, Simulation, Test, with_deep_stack};
use nsl_runtime::{Output, OutputKind, Program, Ref, StartError};

use crate::console::{Console, style};
use crate::failure::{Result, Status};
use crate::report::{addressed, describe_fault, start_failure, stop_failure};
use crate::run::advance;
use crate::settings;

/// A test must end by this frame.
const LAST_FRAME: u64 = 1_000_000;
/// A failing test shows this many of its last lines.
const LINES_SHOWN: usize = 200;
const FAULTS_SHOWN: usize = 10;

pub fn test(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let (settings, options) = (settings::settings(program, matches, Settings::default())?, settings::options(matches)?);
    let filter = matches.get_one::<String>("filter").map_or("", String::as_str);
    let tests: Vec<_> = program.tests().iter().filter(|test| test.title.contains(filter)).collect();
    match program.tests().len() {
        0 => console.warning("the program has no `test` blocks"),
        all if tests.is_empty() => console.warning(&format!("no test has `{filter}` in its title ({all} in all)")),
        _ => {}
    }
    with_deep_stack(settings.limits.depth, || {
        let (mut passed, mut failed) = (0, 0);
        for test in tests.into_iter().take_while(|_| !console.is_closed()) {
            let mut trial = Trial::new(program, matches.get_flag("events"));
            trial.run(test, settings.clone(), options, console)?;
            trial.show(test, console);
            *if trial.problems.is_empty() { &mut passed } else { &mut failed } += 1;
        }
        console.print(&format!("{passed} passed, {failed} failed"));
        Ok(if failed == 0 { Status::Success } else { Status::Failed })
    })
}

/// One run of one test.
struct Trial {
    program: &'static Program,
    keeps_events: bool,
    lines: VecDeque<String>,
    dropped_lines: u64,
    faults: usize,
    /// Why it failed.
    problems: Vec<String>,
}

impl Trial {
    fn new(program: &'static Program, keeps_events: bool) -> Trial {
        Trial { program, keeps_events, lines: VecDeque::new(), dropped_lines: 0, faults: 0, problems: Vec::new() }
    }

    /// Fails only if the settings are such that no test can run.
    fn run(&mut self, test: &Test, settings: Settings, options: Options, console: &Console) -> Result<()> {
        let (mut world, root) = match Simulation::start_test(self.program, test, settings, options) {
            Ok(started) => started,
            Err(error @ (StartError::Fault { .. } | StartError::Stopped(_))) => {
                self.problems.push(start_failure(self.program, &error).message);
                return Ok(());
            }
            Err(error) => return Err(start_failure(self.program, &error)),
        };
        while self.problems.is_empty() && world.is_alive(root) {
            if world.next_busy_frame().is_none() {
                let frame = world.frame();
                self.stuck(&world, root, format!("it waits for ever: nothing can happen after frame {frame}"));
            } else if world.frame() == LAST_FRAME {
                self.stuck(&world, root, format!("it has not ended after {LAST_FRAME} frames"));
            } else if let Err(stopped) = advance(&mut world, LAST_FRAME, None) {
                self.problems.push(stop_failure(stopped).message);
            } else {
                world.outputs().iter().for_each(|output| self.note(output, root));
                console.set_frame(world.frame());
            }
        }
        Ok(())
    }

    fn stuck(&mut self, world: &Simulation, root: Ref, mut problem: String) {
        for call in world.inspect(root).iter().flat_map(|object| object.calls.iter().rev()) {
            let _ = write!(problem, "\n    at {}", call.location);
        }
        self.problems.push(problem);
    }

    fn note(&mut self, output: &Output, root: Ref) {
        match &output.kind {
            OutputKind::Line(line) => self.lines.push_back(line.to_string()),
            OutputKind::Event(event) if self.keeps_events => {
                self.lines.push_back(addressed(self.program.describe(event), output))
            }
            OutputKind::Fault(fault) => {
                self.faults += 1;
                if self.faults <= FAULTS_SHOWN {
                    // The test's own class is named after its title, which the report has already.
                    let mut fault = fault.clone();
                    fault.class = fault.class.filter(|_| fault.object != root);
                    self.problems.push(describe_fault(self.program, &fault));
                }
            }
            _ => {}
        }
        if self.lines.len() > LINES_SHOWN {
            self.lines.pop_front();
            self.dropped_lines += 1;
        }
    }

    fn show(&self, Test { title, file, line, .. }: &Test, console: &Console) {
        if self.problems.is_empty() {
            let style = style(AnsiColor::Green, &io::stdout());
            console.print(&format!("{style}ok{style:#}      {title}"));
            return;
        }
        let style = style(AnsiColor::BrightRed, &io::stdout());
        console.print(&format!("{style}FAILED{style:#}  {title} ({file}:{line})"));
        if self.dropped_lines > 0 {
            console.print(&format!("    … {} earlier lines", self.dropped_lines));
        }
        self.lines.iter().flat_map(|text| text.split('\n')).for_each(|text| console.print(&format!("    {text}")));
        let more_faults = self.faults.checked_sub(FAULTS_SHOWN).filter(|&count| count > 0);
        let more_faults = more_faults.map(|count| format!("… {count} more faults"));
        for text in self.problems.iter().chain(&more_faults).flat_map(|problem| problem.lines()) {
            console.report(&format!("    {text}\n"));
        }
    }
}
