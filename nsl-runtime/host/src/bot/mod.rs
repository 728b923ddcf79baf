//! The command `bot`.

mod measures;
mod player;
mod roster;

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use clap::ArgMatches;
use nsl_runtime::net::ClientSettings;
use nsl_runtime::raw::with_deep_stack;
use nsl_runtime::{Limits, Program};

use self::player::Bot;
pub use self::roster::tokens;
use crate::arguments::RETRY;
use crate::client::line_limits;
use crate::console::Console;
use crate::descriptors;
use crate::failure::{Failure, Result, Status};
use crate::interrupt::Interrupt;
use crate::transport::{Address, Hub, News, Target};

/// How often a bot is updated, like a game that draws 250 pictures a second.
const TICK: Duration = Duration::from_millis(4);
/// Light bots have longer ticks. One is updated when something has arrived, and else only in every so many of them.
const LIGHT_TICK: Duration = Duration::from_millis(16);
const LIGHT_TICKS: u64 = 16;
/// How many of a thread's bots join at one time, so that no handshake times out behind the others.
const MOST_JOINING: usize = 48;

/// What all bots have in common.
pub struct Stage<'a> {
    program: &'static Program,
    console: &'a Console,
    target: Arc<Target>,
    settings: ClientSettings,
    frames: Option<u64>,
    retry: Duration,
    /// The script's first frame, and when that was and how long a frame takes. There is none if joining failed.
    first_frame: u64,
    clock: OnceLock<Option<(Instant, Duration)>>,
    most_frames: AtomicU64,
}

impl Stage<'_> {
    fn start_clock(&self, clock: Option<(Instant, Duration)>) {
        self.clock.get_or_init(|| clock);
    }

    fn has_reached(&self, frame: u64, now: Instant) -> bool {
        let passed = match self.clock.get() {
            Some(&Some((start, frame_time))) => (now - start).div_duration_f64(frame_time) as u64,
            Some(None) => u64::MAX,
            None => 0,
        };
        frame - self.first_frame <= passed
    }

    fn show_progress(&self, frames: u64) {
        if self.most_frames.fetch_max(frames, Relaxed) < frames {
            self.console.set_frame(frames);
        }
    }
}

pub fn bot(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let address: Address = matches.get_one::<String>("address").expect("the address is required").parse()?;
    let pin = matches.get_one::<String>("pin").map(|text| text.parse()).transpose()?;
    let roles = roster::roles(program, matches, &address, console)?;
    let room = descriptors::make_room_for(roles.len());
    if room < roles.len() {
        return Err(Failure::unusable(format!("the limit on open files allows {room} bots; `ulimit -n` raises it")));
    }
    let mut settings = ClientSettings::default();
    settings.local_lag = matches.get_one("local-lag").copied().unwrap_or(settings.local_lag);
    let stage = Stage {
        program,
        console,
        target: Target::new(address, pin)?.into(),
        settings,
        frames: matches.get_one("frames").copied(),
        retry: matches.get_one("retry").copied().unwrap_or(RETRY),
        first_frame: roles.iter().filter_map(|role| Some(role.lines.first()?.frame)).min().unwrap_or(0),
        clock: OnceLock::new(),
        most_frames: 0.into(),
    };
    console.set_last_frame(stage.frames.unwrap_or(0));

    let (mut bots, interrupt) = (Vec::from_iter(roles.into_iter().map(Bot::new)), Interrupt::watch());
    run_on_threads(&mut bots, &stage, &interrupt)?;
    Ok(report(&bots, console).max(interrupt.report(stage.most_frames.into_inner(), console)))
}

/// The real bots share a thread for each core. The light ones have one more, so that no rollback holds them up.
fn run_on_threads(bots: &mut [Bot], stage: &Stage<'_>, interrupt: &Interrupt) -> Result<()> {
    let (real, light) = bots.split_at_mut(bots.partition_point(|bot| !bot.is_light));
    let share = real.len().div_ceil(thread::available_parallelism().map_or(1, usize::from)).max(1);
    let crowds = real.chunks_mut(share).chain([light]).filter(|crowd| !crowd.is_empty());
    let with_hub = |crowd| Ok((crowd, Hub::start(line_limits(stage.settings.silence), None)?));
    let crowds = crowds.map(with_hub).collect::<Result<Vec<_>>>()?;
    thread::scope(|scope| {
        for (crowd, hub) in crowds {
            scope.spawn(|| with_deep_stack(Limits::default().depth, || run(crowd, hub, stage, interrupt)));
        }
    });
    Ok(())
}

fn run(bots: &mut [Bot], mut hub: Hub, stage: &Stage<'_>, interrupt: &Interrupt) {
    let (mut owners, mut has_news) = (HashMap::new(), vec![false; bots.len()]);
    let tick_time = if bots[0].is_light { LIGHT_TICK } else { TICK };
    for tick in 0u64.. {
        if interrupt.has_come() || bots.iter().all(|bot| bot.outcome.is_some()) {
            break;
        }
        let (arrivals, now) = hub.receive();
        for arrival in arrivals {
            if let Some(&place) = owners.get(&arrival.connection) {
                if let News::Closed(_) | News::Failed(_) = arrival.news {
                    owners.remove(&arrival.connection);
                }
                Bot::take(&mut bots[place], arrival);
                has_news[place] = true;
            }
        }
        let room = MOST_JOINING.saturating_sub(bots.iter().filter(|bot| bot.is_joining()).count());
        bots.iter_mut().filter(|bot| bot.wants_to_join(stage, now)).take(room).for_each(|bot| bot.join(stage, now));
        for (place, bot) in bots.iter_mut().enumerate() {
            if std::mem::take(&mut has_news[place]) || !bot.is_light || tick % LIGHT_TICKS == 0 || bot.is_joining() {
                bot.update(stage, &mut hub, now);
                owners.extend(bot.dialled().iter().map(|&connection| (connection, place)));
            }
        }
        hub.flush();
        thread::sleep(tick_time.saturating_sub(now.elapsed()));
    }
    bots.iter_mut().for_each(|bot| bot.stop(&mut hub));
}

fn report(bots: &[Bot], console: &Console) -> Status {
    if bots.iter().any(|bot| bot.name.is_some()) {
        bots.iter().for_each(|bot| console.print(&bot.json()));
    }
    let mut failures = BTreeMap::<_, usize>::new();
    for cause in bots.iter().filter_map(|bot| bot.outcome.as_ref()?.as_ref().err()) {
        *failures.entry(cause).or_default() += 1;
    }
    for (cause, &count) in &failures {
        let who = if count < bots.len() { format!("{count} of {} bots: ", bots.len()) } else { String::new() };
        console.error(&format!("{who}{cause}"));
    }
    if failures.is_empty() { Status::Success } else { Status::Unusable }
}
