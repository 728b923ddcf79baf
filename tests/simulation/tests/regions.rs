//! Traders roam between regions: in one world with clients, and in open regions whose crossings take any time.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use fastrand::Rng;
use nsl_runtime::net::{ClientSettings, ServerSettings};
use nsl_runtime::raw::{BorderCounts, Input, Options, ParamValue, Place, Route, Settings, Simulation};
use nsl_runtime::{Client, OutputKind, Parcel, Ref, Script};
use nsl_simulation::traders::{Give, Go, Traders};
use nsl_simulation::{Peer, Stage, Weather, ms, run_seeds, seeds};

fn start(seed: u64, restlessness: i64, delay: u32, history: usize) -> Simulation {
    let (mut settings, mut options) = (Settings::default(), Options::default());
    (settings.seed, settings.region_delay) = (seed, NonZeroU32::new(delay).unwrap());
    settings.params.insert("RESTLESSNESS".into(), ParamValue::Int(restlessness));
    (options.threads, options.history) = (1, history);
    Simulation::start(Traders::PROGRAM, settings, options).unwrap()
}

/// Gives how many audits passed in the frame. Every invariant of the world is an `assert`.
fn step(world: &mut Simulation, inputs: &[Input]) -> usize {
    let is_audit = |output: &&nsl_runtime::Output| match &output.kind {
        OutputKind::Fault(fault) => panic!("{fault}"),
        kind => matches!(kind, OutputKind::Line(_)),
    };
    world.step(inputs).unwrap().iter().filter(is_audit).count()
}

/// Regions that run at their own pace, and a carrier that delays, repeats, reorders and loses.
struct Archipelago {
    regions: Vec<Simulation>,
    /// By the turn in which it arrives: a region's place in the list, and its input.
    under_way: BTreeMap<u64, Vec<(usize, Input)>>,
    random: Rng,
    turn: u64,
    audits: usize,
}

impl Archipelago {
    fn region_at(&mut self, route: &Route, frame: u64) -> usize {
        self.regions.iter().position(|region| route.leads_to(region.place().unwrap())).unwrap_or_else(|| {
            let Route::Named(name) = route else { panic!("a home always exists") };
            let place = Place { name: name.clone(), number: Place::preferred_number(name) };
            let settings = self.regions[0].settings().clone();
            self.regions.push(Simulation::found(Traders::PROGRAM, settings, Options::default(), place, frame).unwrap());
            self.regions.len() - 1
        })
    }

    fn carry(&mut self, to: usize, input: Input) {
        if self.random.u8(..5) > 0 {
            let delay = if self.random.u8(..10) == 0 { self.random.u64(1..15) } else { self.random.u64(1..3) };
            self.under_way.entry(self.turn + delay).or_default().push((to, input));
        }
    }

    fn take_turn(&mut self) {
        self.turn += 1;
        let mut inputs = vec![Vec::new(); self.regions.len()];
        self.under_way.remove(&self.turn).into_iter().flatten().for_each(|(to, input)| inputs[to].push(input));
        for (at, inputs) in inputs.into_iter().enumerate() {
            let inputs = self.regions[at].inputs_from_bytes(&Simulation::inputs_to_bytes(&inputs)).unwrap();
            if self.random.u8(..6) > 0 || self.regions[at].frame() + 3 < self.turn {
                self.audits += step(&mut self.regions[at], &inputs);
            }
            for (route, numbers) in self.regions[at].outbox() {
                let to = self.region_at(&route, self.regions[at].frame());
                let next = self.regions[to].accepted(&self.regions[at].place().unwrap().name, &route);
                let consignment = self.regions[at].consignment(&route, numbers, self.random.usize(..20_000));
                self.carry(to, Input::Consignment(consignment.unwrap()));
                self.carry(at, Input::Receipt { route, next });
            }
        }
    }

    fn counts(&self) -> Vec<BorderCounts> {
        self.regions.iter().map(Simulation::border_counts).collect()
    }
}

fn archipelago(seed: u64) -> Archipelago {
    let mut random = Rng::with_seed(seed);
    let mut world = start(seed, [4, 12, 40][random.usize(..3)], random.u32(1..5), 0);
    // So that some crossings are under way when the regions part.
    (0..random.u32(..30)).for_each(|_| _ = step(&mut world, &[]));
    Archipelago { turn: world.frame(), regions: world.into_regions(), under_way: BTreeMap::new(), random, audits: 0 }
}

#[test]
fn every_message_between_open_regions_arrives_once_and_in_order() {
    for seed in seeds().unwrap_or(0..12) {
        let mut world = archipelago(seed);
        while world.audits == 0 {
            assert!(world.turn < 20_000, "with the seed {seed}, no audit passes: {:?}", world.counts());
            world.take_turn();
        }
    }
}

#[test]
fn what_regions_remember_stays_bounded() {
    let mut world = archipelago(1);
    for _ in 0..6000 {
        world.take_turn();
        for counts in world.counts() {
            // There are 8 traders, each with a mule and a runner, and so 64 pairs of traders with two ends each.
            let is_small = counts.care_of <= 40 && counts.hints <= 150 && counts.pairs <= 200;
            assert!(is_small && counts.pending <= 600 && counts.outbox <= 2000, "turn {}: {counts:?}", world.turn);
        }
    }
    assert!(world.audits >= 3);
}

#[test]
fn a_closed_world_forgets_its_pairs_once_they_are_quiet() {
    let mut world = start(3, 12, 3, 0);
    let mut audits = 0;
    while audits < 3 {
        audits += step(&mut world, &[]);
    }
    // Only the auditor has been speaking.
    let counts = world.border_counts();
    assert!(counts.pairs <= 20 && counts.pending <= 12, "{counts:?}");
}

#[test]
fn an_open_region_is_saved_and_loaded_whole() {
    let mut world = archipelago(2);
    for _ in 0..150 {
        world.take_turn();
        for region in &mut world.regions {
            let mut loaded = Simulation::load(Traders::PROGRAM, &region.save().unwrap(), Options::default()).unwrap();
            assert_eq!((loaded.hash(), loaded.outbox()), (region.hash(), region.outbox()));
            *region = loaded;
        }
    }
}

#[test]
fn rewinding_undoes_migrations_and_new_regions() {
    for delay in [1, 4] {
        let (mut world, ann) = (start(5, 3, delay, 6), Client::named("ann"));
        let inputs = |frame: u64| match frame {
            2 => vec![Input::Join(ann.clone())],
            _ => vec![Input::Submit { who: ann.clone(), to: Ref::NULL, input: go(frame as i64 / 5) }],
        };
        let mut hashes = vec![world.hash()];
        while world.frame() < 120 {
            for _ in 0..6 {
                step(&mut world, &inputs(hashes.len() as u64));
                hashes.push(world.hash());
            }
            world.rewind(6).unwrap();
            assert_eq!(world.region_names().len() == 1, world.frame() == 0);
            for frame in world.frame()..world.frame() + 6 {
                assert_eq!(world.hash(), hashes[frame as usize], "frame {frame}, with a delay of {delay}");
                step(&mut world, &inputs(frame + 1));
            }
        }
    }
}

fn go(place: i64) -> Parcel {
    Parcel::new(Go { place, ..Go::default() })
}

#[test]
fn a_client_follows_its_object_on_one_connection() {
    let (mut stage, mut settings) =
        (Stage::new(start(1, 12, 1, 0), ServerSettings::default(), 1), ClientSettings::default());
    settings.audit = true;
    stage.add(Peer::new(Traders::PROGRAM, "ann", settings, Weather { latency: ms(40), ..Weather::default() }));
    stage.run_frames(20);
    for (place, name) in [(1, "region 1"), (2, "region 2"), (0, "main")] {
        stage.peers[0].submit(Ref::NULL, go(place)).unwrap();
        for _ in 0..15 {
            stage.peers[0].submit(Ref::NULL, Parcel::new(Give::default())).unwrap();
            stage.run_frames(1);
            let client = &stage.peers[0].client;
            assert!(client.world().unwrap().is_alive(client.controls()[0]), "the player loses sight of its object");
        }
        assert_eq!(Vec::from_iter(stage.peers[0].client.world().unwrap().region_names().map(|it| it.as_str())), [name]);
    }
    stage.settle();
    let (client, pilgrim) = (&stage.peers[0].client, stage.peers[0].client.controls()[0]);
    assert_eq!(stage.server.world().inspect(pilgrim).unwrap().fields[0].1.to_string(), "45");
    assert_eq!(client.stats().resumes, 0);
    assert_eq!(stage.peers[0].events.iter().filter(|it| it.stage == nsl_runtime::net::Stage::Confirmed).count(), 3);
}

#[test]
fn clients_agree_with_the_server_in_every_region() {
    let tally = run_seeds(seeds().unwrap_or(0..80), &[("the traders", Traders::PROGRAM)]);
    eprint!("{tally}");
    let paths = ["frames with another region", "frames with ended ghosts", "frames with letters", "goodbye: Moved"];
    assert!(paths.iter().all(|path| tally.of(path) > 0) || seeds().is_some());
}
