//! A client's frames: those that are confirmed, and the guesses that run ahead of them.

use std::collections::VecDeque;

use super::desync::Desync;
use super::mirror::{Findings, Mirror};
use super::{Audit, ClientStats};
use crate::client::Client;
use crate::codec::Malformed;
use crate::id::Ref;
use crate::inspect::Object;
use crate::net::hash_interval;
use crate::net::wire::{Codebook, Update};
use crate::record::Parcel;
use crate::simulation::Simulation;

/// A predicted frame, and what it takes to accept it without running it again.
struct Guess {
    /// What entered mailboxes from outside, in order of receiver.
    inputs: Vec<(Ref, Parcel)>,
    /// Whether every object that was due ran to its end.
    is_whole: bool,
    hash: Option<u64>,
    events: Vec<(Ref, Parcel)>,
    objects: Option<Vec<Object>>,
}

pub(super) struct Timeline {
    mirror: Mirror,
    codebook: Codebook,
    /// For the frames after the last confirmed one. The world is at the last of them.
    guesses: VecDeque<Guess>,
    /// The furthest frame that has been run.
    reached: u64,
    pub controls: Vec<Ref>,
    /// One that the server is yet to repair.
    desync: Option<Desync>,
    is_audited: bool,
}

/// What confirming a frame brought.
#[derive(Default)]
pub(super) struct Confirmed {
    pub events: Vec<(Ref, Parcel)>,
    pub needs_repair: bool,
    pub repaired: Option<Desync>,
    pub audit: Option<Audit>,
}

impl Timeline {
    pub fn new(world: Simulation, frame: u64, is_audited: bool) -> Timeline {
        let (codebook, mirror) = (Codebook::new(world.fps()), Mirror::new(world, frame));
        Timeline {
            mirror,
            codebook,
            guesses: VecDeque::new(),
            reached: frame,
            controls: Vec::new(),
            desync: None,
            is_audited,
        }
    }

    pub fn world(&self) -> &Simulation {
        &self.mirror.world
    }

    /// Confirms the next frame. If it was guessed wrongly, that guess and all later ones are undone.
    pub fn confirm(&mut self, bytes: &[u8], stats: &mut ClientStats) -> Result<Confirmed, Malformed> {
        let frame = self.world().frame() - self.guesses.len() as u64 + 1;
        let mut update =
            Update::unpack(bytes, frame, self.world().program(), &self.mirror.layouts, &mut self.codebook)?;
        let news = if self.is_audited { kinds_of_news(&update) } else { Vec::new() };
        let is_right = |guess: &mut Guess| {
            guess.is_whole && update.is_quiet() && guess.inputs == update.inputs && guess.hash == update.hash
        };
        let (findings, objects) = match self.guesses.pop_front_if(is_right) {
            Some(guess) => (Findings { events: guess.events, ..Findings::default() }, guess.objects),
            None => {
                self.roll_back(stats);
                (self.run_confirmed(&mut update, stats), self.is_audited.then(|| self.mirror.held()))
            }
        };
        self.mirror.forget_statuses(frame);
        if let Some(controls) = update.controls {
            self.controls = controls;
        }
        let repaired = self.desync.take_if(|_| update.starts_over).map(|it| it.explained(findings.difference));
        let needs_repair = findings.trouble.is_some() && self.desync.is_none();
        if let Some(sign) = findings.trouble.filter(|_| needs_repair) {
            self.desync = Some(Desync::noticed(frame, sign));
        }
        let events = findings.events.into_iter().chain(update.events).collect();
        let region = &self.world().store().rules.place.name;
        let audit = objects.map(|objects| Audit { region: region.clone(), frame, objects, news });
        Ok(Confirmed { events, needs_repair, repaired, audit })
    }

    /// Runs one more frame, with these inputs of the player `who`.
    pub fn predict<'a>(
        &mut self,
        who: &Client,
        submitted: impl Iterator<Item = (Ref, &'a Parcel)>,
        stats: &mut ClientStats,
    ) {
        let (store, mut inputs) = (self.world().store(), Vec::new());
        for (to, input) in submitted {
            let Some(input) = store.screen(input, who, |id| store.directory.find_alive(id).is_some()) else { continue };
            let receivers = self.controls.iter().filter(|&&id| to.is_null() || id == to);
            let receivers = receivers.filter(|&&id| store.rules.receives(id, &input) && store.has_room_for_mail(id));
            inputs.extend(receivers.map(|&id| (id, input.clone())));
        }
        inputs.sort_by_key(|&(to, _)| to);
        let is_whole = self.mirror.predict(&inputs);
        stats.incomplete_frames += u64::from(!is_whole);
        self.count_frame(stats);
        let is_hashed = self.world().frame().is_multiple_of(hash_interval(self.world().fps()));
        self.guesses.push_back(Guess {
            inputs,
            is_whole,
            hash: (is_hashed && is_whole).then(|| self.mirror.hash()),
            events: self.mirror.events(),
            objects: (self.is_audited && is_whole).then(|| self.mirror.held()),
        });
    }

    /// Each with its frame and its running object.
    pub fn predicted_events(&self) -> impl Iterator<Item = (u64, Ref, &Parcel)> {
        let frames = (self.world().frame() + 1 - self.guesses.len() as u64..).zip(&self.guesses);
        frames.flat_map(|(frame, guess)| guess.events.iter().map(move |(by, event)| (frame, *by, event)))
    }

    fn roll_back(&mut self, stats: &mut ClientStats) {
        let depth = std::mem::take(&mut self.guesses).len();
        if depth > 0 {
            self.mirror.world.rewind(depth).expect("the history is as long as the longest prediction");
            stats.rollbacks += 1;
            stats.deepest_rollback = stats.deepest_rollback.max(depth as u64);
        }
    }

    fn run_confirmed(&mut self, update: &mut Update<'_>, stats: &mut ClientStats) -> Findings {
        let mut findings = self.mirror.confirm(update);
        self.count_frame(stats);
        if update.hash.is_some_and(|hash| hash != self.mirror.hash()) {
            findings.trouble.get_or_insert_with(|| "the hash of the objects here is not the server's".into());
        }
        findings
    }

    fn count_frame(&mut self, stats: &mut ClientStats) {
        stats.resimulated_frames += u64::from(self.world().frame() <= self.reached);
        self.reached = self.reached.max(self.world().frame());
    }
}

fn kinds_of_news(update: &Update<'_>) -> Vec<&'static str> {
    let kinds = [
        ("ghosts", !update.ghosts.is_empty()),
        ("ended ghosts", update.ghosts.iter().any(|(_, surprise)| surprise.has_ended)),
        ("dropped objects", !update.dropped.is_empty()),
        ("statuses", !update.statuses.is_empty()),
        ("excused objects", !update.excused.is_empty()),
        ("inputs", !update.inputs.is_empty()),
        ("letters", !update.letters.is_empty()),
        ("letters after own", update.letters.iter().any(|&(_, after_own, _)| after_own > 0)),
        ("notices of ends", !update.notices.is_empty()),
        ("witnessed events", update.events.iter().any(|(by, _)| !by.is_null())),
        ("private events", update.events.iter().any(|(by, _)| by.is_null())),
        ("portraits", !update.portraits.is_empty()),
        ("toggles of completeness", update.toggles_completeness),
    ];
    kinds.into_iter().filter_map(|(kind, is_there)| is_there.then_some(kind)).collect()
}
