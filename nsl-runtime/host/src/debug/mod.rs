//! The command `debug`: a web page that shows any frame of a recording. The page's sources are in `pages/debug/`.
//!
//! The page asks small questions, and a long search is a series of them. So it can be given up at any time, and
//! nothing here outlives a request but the index of each recording and the frames that its cursors were left in.

mod comparison;
mod cursor;
mod inspector;
mod keyframes;
mod marks;
mod overview;
mod paths;
mod phrase;
mod question;
mod recording;
mod scan;
mod search;
mod story;
mod view;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::raw::with_deep_stack;

use self::cursor::Cursor;
use self::question::{Answer, Question, Refusal};
use self::recording::Recording;
use self::view::Viewer;
use crate::console::Console;
use crate::failure::{Result, Status};
use crate::http::{Request, Response, StatusCode};
use crate::interrupt::Interrupt;
use crate::secrets::random_bytes;
use crate::{settings, web};

const PAGE: web::Files = web::files![
    "debug/index.html",
    "debug/style.css",
    "debug/finder.css",
    "debug/inspector.css",
    "debug/drawer.css",
    "debug/timeline.css",
    "debug/api.js",
    "debug/differences.js",
    "debug/feed.js",
    "debug/finder.js",
    "debug/history.js",
    "debug/inspector.js",
    "debug/keys.js",
    "debug/main.js",
    "debug/map.js",
    "debug/outline.js",
    "debug/phrase.js",
    "debug/picking.js",
    "debug/plot.js",
    "debug/source.js",
    "debug/state.js",
    "debug/timeline.js",
    "debug/transport.js",
];

const POLL: Duration = Duration::from_millis(50);

struct Debugger {
    /// Tells this process's page from that of an earlier one on the same port, which has another program.
    session: String,
    /// One, or two to compare.
    recordings: Vec<Recording>,
    /// For each recording, the worlds that the page is shown.
    viewers: Mutex<[Viewer; 2]>,
    /// And one for searches through time, so that those leave the others where they are.
    scanners: Mutex<[Option<Cursor>; 2]>,
}

pub fn debug(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let site = web::LocalSite::bind(matches)?;
    let options = settings::options(matches)?;
    let paths = Vec::from_iter(["file", "other"].into_iter().filter_map(|name| matches.get_one::<PathBuf>(name)));
    let mebibytes: u32 = *matches.get_one("keyframe-memory").expect("it has a default");
    let keyframe_bytes = (mebibytes as usize).saturating_mul(1 << 20) / paths.len();
    let opened = paths.iter().map(|path| Recording::open(program, path, options, keyframe_bytes));
    let (recordings, worlds): (Vec<_>, Vec<_>) = opened.collect::<Result<_>>()?;
    recordings.iter().filter_map(Recording::flaw).for_each(|flaw| console.warning(&flaw));

    let session = u64::from_le_bytes(random_bytes()).to_string();
    let debugger = Arc::new(Debugger { session, recordings, viewers: Mutex::default(), scanners: Mutex::default() });
    for (place, world) in worlds.into_iter().enumerate() {
        let debugger = Arc::clone(&debugger);
        thread::spawn(move || debugger.with_stack(|| debugger.recordings[place].build_index(world)));
    }
    let (interrupt, answering) = (Interrupt::watch(), Arc::clone(&debugger));
    let _server = site.serve(console, move |request| answering.respond(request))?;

    let mut unfinished = Vec::from_iter(&debugger.recordings);
    let mut is_compared = debugger.recordings.len() < 2;
    while !interrupt.has_come() {
        let finished = unfinished.extract_if(.., |recording| recording.index().is_complete);
        finished.filter_map(Recording::divergence).for_each(|divergence| console.warning(&divergence));
        if !is_compared && let Some(verdict) = debugger.with_stack(|| comparison::verdict(&debugger)) {
            console.note(&verdict);
            is_compared = true;
        }
        thread::sleep(POLL);
    }
    Ok(Status::Success)
}

impl Debugger {
    fn respond(&self, request: &Request) -> Response {
        let answer: fn(&Debugger, &Question<'_>) -> Answer<Response> = match request.path() {
            "/api/program" => overview::program,
            "/api/progress" => overview::progress,
            "/api/marks" => overview::marks,
            "/api/mark" => overview::mark,
            "/api/view" => view::view,
            "/api/objects" => view::objects,
            "/api/history" => scan::history,
            "/api/story" => story::story,
            _ => return web::file(PAGE, request),
        };
        if request.query("session").is_some_and(|session| session != self.session) {
            return Response::text(StatusCode::CONFLICT, "the debugger has been started again");
        }
        let answered = self.with_stack(|| answer(self, &Question::new(request, &self.recordings)?));
        answered.unwrap_or_else(|Refusal(why)| Response::text(StatusCode::BAD_REQUEST, &why))
    }

    fn with_stack<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        with_deep_stack(self.recordings.iter().map(|it| it.settings.limits.depth).max().unwrap_or(0), work)
    }
}

/// Worlds that a panic has left halfway through a frame are made anew.
fn lock<T: Default>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| {
        mutex.clear_poison();
        let mut guard = poisoned.into_inner();
        *guard = T::default();
        guard
    })
}
