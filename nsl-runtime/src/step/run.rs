//! The first half of a frame: the due objects run.

use super::Engine;
use crate::cache::Rows;
use crate::codec::Writer;
use crate::exec::{Batch, Cx, Environment, Lane, Part, SavedRows};
use crate::id::Ref;
use crate::object::Header;
use crate::store::Store;

/// What running an object costs besides its own steps, counted in steps.
const STEPS_TO_RESUME: u64 = 8;
/// Below this many steps in a frame, waking other threads takes longer than it saves.
const PARALLEL_STEPS: u64 = 30_000;
/// Several jobs for each thread, so that a slow one leaves no thread idle for long.
const JOBS_PER_THREAD: u64 = 16;

/// The due objects within consecutive positions of a class, and where they leave their results.
struct Job<'a> {
    due: &'a [u32],
    first_position: usize,
    ids: &'a [Ref],
    headers: &'a mut [Header],
    lane: &'a mut Lane,
    saved: Option<&'a mut SavedRows>,
    rows: Option<Rows>,
}

impl Job<'_> {
    fn run(self, environment: &Environment<'_>, objects: impl FnOnce(Batch<'_>, &mut Cx<'_>)) {
        let Job { due, first_position, ids, headers, lane, mut saved, rows } = self;
        if let Some(saved) = &mut saved {
            lane.taken = Some(std::mem::take(&mut saved.taken));
        }
        let batch = Batch { due, first_position, ids, saved: saved.as_deref_mut(), rows };
        environment.with_headers(headers, lane, |cx| objects(batch, cx));
        if let Some((saved, taken)) = saved.zip(lane.taken.take()) {
            saved.taken = taken;
        }
    }
}

impl Engine {
    /// Says whether the births stayed within the limit.
    pub(super) fn run_due(&mut self, store: &mut Store) -> bool {
        self.group_neighbours(store);
        let job_steps = self.steps_per_job();
        self.lanes_in_use = self.assign_lanes(store, job_steps);
        let tables = self.tables_to_prefetch(store);
        toggle_logging(store);
        let Store { frame, rules, directory, classes, headers, globals, horizon, .. } = store;
        let environment = Environment::for_frame(*frame, rules, directory).within(horizon.as_ref());
        let mut free_lanes = self.lanes.iter_mut().zip(&mut self.saved);
        let mut job = |due, first_position, ids, headers| {
            let (lane, saved) = free_lanes.next().expect("there is a lane for each job");
            let rows = tables.iter().find(|(class, _)| *class == lane.class).map(|&(_, rows)| rows);
            Job { due, first_position, ids, headers, lane, saved: saved.as_deref_mut(), rows }
        };
        let busy =
            classes.iter_mut().zip(headers).zip(&self.running).enumerate().filter(|(_, (_, due))| !due.is_empty());
        let mut parallel: Vec<(Job<'_>, Box<dyn Part>)> = Vec::new();
        for (number, ((class, headers), due)) in busy {
            let (ids, objects) = (directory.ids(number), class.objects.get_mut());
            if job_steps.is_none() {
                job(due, 0, ids, headers).run(&environment, |batch, cx| objects.run(batch, &**globals, cx));
                continue;
            }
            let chunks = due.chunks(objects_per_job(self.costs[number], job_steps));
            let ends = chunks.clone().map(|chunk| chunk[chunk.len() - 1] as usize + 1);
            let lengths: Vec<_> = ends.scan(0, |start, end| Some(end - std::mem::replace(start, end))).collect();
            let (mut headers, mut first_position) = (&mut headers[..], 0);
            for ((chunk, part), length) in chunks.zip(objects.split(&lengths)).zip(&lengths) {
                let own = headers.split_off_mut(..*length).expect("due positions exist");
                parallel.push((job(chunk, first_position, &ids[first_position..], own), part));
                first_position += length;
            }
        }
        self.threads.for_each(parallel, |(job, mut part)| {
            job.run(&environment, |batch, cx| part.run(batch, &**globals, cx));
        });
        let within_limit = environment.had_room();
        toggle_logging(store);
        self.restore_stalled(store);
        self.saved.drain(..).flatten().for_each(|rows| store.history.note_rows(rows));
        self.update_costs(self.lanes_in_use);
        within_limit
    }

    /// Gives the objects that held still their fields, calls and headers back, from the copies made for the history.
    fn restore_stalled(&mut self, store: &mut Store) {
        self.stalls.clear();
        let mut copy = Writer::default();
        for (lane, saved) in self.lanes.iter_mut().zip(&self.saved).filter(|(lane, _)| !lane.stalls.is_empty()) {
            let saved = saved.as_ref().expect("a client keeps a history");
            let mut rows = saved.slots.iter().enumerate();
            for handle in lane.stalls.iter().map(|stall| stall.id.handle()) {
                let (row, _) = rows.find(|&(_, &slot)| slot == handle.slot).expect("each was saved, in this order");
                copy.bytes.clear();
                saved.objects.get().write(row, &mut copy);
                store.read_body(handle, &copy.bytes).expect("a class reads what it wrote");
                let (next_frame, header) = (store.frame + 1, store.header_mut(handle));
                header.restore(saved.headers[row]);
                header.wake = next_frame;
            }
            self.stalls.append(&mut lane.stalls);
        }
    }

    /// How much work to put into each job, unless the frame is best run on this thread alone.
    fn steps_per_job(&self) -> Option<u64> {
        let classes = || self.running.iter().zip(&self.costs);
        let steps: u64 = classes().map(|(due, &cost)| due.len() as u64 * steps_per_object(cost)).sum();
        let objects: usize = classes().map(|(due, _)| due.len()).sum();
        let threads = self.threads.count() as u64;
        let worthwhile = threads > 1 && objects > 1 && (steps >= PARALLEL_STEPS || self.stress);
        worthwhile.then(|| steps.div_ceil(threads * JOBS_PER_THREAD))
    }

    /// Sets a lane, and rows for the history, aside for each job. Gives their number.
    fn assign_lanes(&mut self, store: &mut Store, job_steps: Option<u64>) -> usize {
        for (class, (due, &cost)) in (0..).zip(self.running.iter().zip(&self.costs)) {
            for _ in 0..due.len().div_ceil(objects_per_job(cost, job_steps)) {
                if self.lanes.len() == self.saved.len() {
                    self.lanes.push(Lane::default());
                }
                let lane = &mut self.lanes[self.saved.len()];
                lane.class = class;
                let is_logged = store.journal.is_some() && store.rules.is_ordinary(class);
                lane.reads.reset(is_logged.then_some(&store.directory));
                self.saved.push(store.history.blank_rows(class));
            }
        }
        self.saved.len()
    }

    /// A cost rises at once and falls slowly, so that work that comes in bursts stays parallel.
    fn update_costs(&mut self, lanes: usize) {
        for same_class in self.lanes[..lanes].chunk_by_mut(|a, b| a.class == b.class) {
            let class = usize::from(same_class[0].class);
            let steps: u64 = same_class.iter_mut().map(|lane| std::mem::take(&mut lane.steps).min(1 << 40)).sum();
            let faded = self.costs[class].map_or(0, |cost| cost - cost.div_ceil(8));
            self.costs[class] = Some(faded.max(steps / self.running[class].len() as u64));
        }
    }
}

fn toggle_logging(store: &mut Store) {
    if store.journal.is_some() {
        store.classes.iter().for_each(|class| class.objects.get().toggle_logging(&mut *store.globals));
    }
}

/// A class that has never run is taken to be heavy: guessing wrong that way costs the least.
fn steps_per_object(cost: Option<u64>) -> u64 {
    cost.map_or(PARALLEL_STEPS, |steps| steps + STEPS_TO_RESUME)
}

fn objects_per_job(cost: Option<u64>, job_steps: Option<u64>) -> usize {
    job_steps.and_then(|steps| steps.div_ceil(steps_per_object(cost)).try_into().ok()).unwrap_or(usize::MAX)
}
