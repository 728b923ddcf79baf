//! Replays each log from its first record, in a world that never moves, and holds everyone to that.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use nsl_runtime::cluster::NodeId;
use nsl_runtime::inspect::Object;
use nsl_runtime::net::Audit;
use nsl_runtime::raw::{Input, Options, Place, Settings, Simulation, difference_between};
use nsl_runtime::{Output, OutputKind, Script, Str};

use crate::traders::{Give, Traders};
use crate::transcript::{Batch, Transcript};

/// No client confirms a frame that is older than this many.
const REMEMBERED_FRAMES: u64 = 1500;

/// A region, as its log has it.
pub struct Witness {
    pub world: Simulation,
    /// Whose each epoch is, from the first on, and when its claim landed.
    pub owners: Vec<(NodeId, Duration)>,
    /// When the log last grew, and the longest that it has not.
    pub last_growth: Duration,
    pub longest_gap: Duration,
    /// By epoch: the last frame and the outputs of each batch that its owner has not reported yet.
    unreported: BTreeMap<u64, VecDeque<(u64, Vec<Output>)>>,
    /// Of the frames in which it had players.
    objects: BTreeMap<u64, Vec<Object>>,
}

pub struct Judge {
    pub regions: BTreeMap<Str, Witness>,
    /// The audits that have passed in the logs, and those that a node has printed.
    pub seasons: u64,
    pub printed: u64,
    /// The logged hashes that a later owner than the first has written.
    pub hashes_after_moves: u64,
    /// By player, how many of its numbered inputs are in the logs.
    pub(crate) gifts: BTreeMap<String, i64>,
    pub(crate) keeps_objects: bool,
    /// The frame of each region's first claim. A node that is stopping may release it again without running any.
    pub(crate) first_frames: BTreeMap<Str, u64>,
    transcripts: BTreeMap<u32, Transcript>,
    recipe: (Settings, Options),
}

impl Witness {
    fn new(world: Simulation, now: Duration) -> Witness {
        let (owners, longest_gap, unreported, objects) = Default::default();
        Witness { world, owners, last_growth: now, longest_gap, unreported, objects }
    }

    pub fn place(&self) -> &Place {
        self.world.place().expect("a witness is open")
    }

    fn remember_objects(&mut self) {
        let (world, frame) = (&self.world, self.world.frame());
        self.objects.insert(frame, world.objects().into_iter().filter_map(|id| world.inspect(id)).collect());
        self.objects = self.objects.split_off(&frame.saturating_sub(REMEMBERED_FRAMES));
    }
}

impl Judge {
    pub(crate) fn new(world: Simulation, options: Options) -> Judge {
        let recipe = (world.settings().clone(), options);
        let witnesses = world.into_regions().into_iter().map(|world| Witness::new(world, Duration::ZERO));
        Judge {
            regions: witnesses.map(|witness| (witness.place().name.clone(), witness)).collect(),
            seasons: 0,
            printed: 0,
            hashes_after_moves: 0,
            gifts: BTreeMap::new(),
            keeps_objects: false,
            first_frames: BTreeMap::new(),
            transcripts: BTreeMap::new(),
            recipe,
        }
    }

    pub fn region(&self, name: &str) -> &Witness {
        &self.regions[&Str::from(name)]
    }

    pub(crate) fn note_record(&mut self, place: &Place, record: &[u8], now: Duration) {
        let Some(Batch { writer, epoch, frames }) = self.transcripts.entry(place.number).or_default().add(record)
        else {
            return;
        };
        let name = &place.name;
        let mut witness = self.regions.remove(name).unwrap_or_else(|| {
            let (settings, options) = self.recipe.clone();
            let frame = self.first_frames[name];
            Witness::new(Simulation::found(Traders::PROGRAM, settings, options, place.clone(), frame).unwrap(), now)
        });
        assert_eq!(witness.place(), place, "a name has two numbers");
        if epoch == witness.owners.len() as u64 + 1 {
            witness.owners.push((writer, now));
        }
        let owner = (witness.owners.len() as u64, witness.owners.last().map(|&(owner, _)| owner));
        assert_eq!((epoch, Some(writer)), owner, "two owners write the log of {name}");
        witness.longest_gap = witness.longest_gap.max(now - std::mem::replace(&mut witness.last_growth, now));

        let mut outputs = Vec::new();
        for frame in frames {
            let world = &mut witness.world;
            assert_eq!(frame.number, world.frame() + 1, "the log of {name} loses or repeats frames");
            let inputs = world.inputs_from_bytes(&frame.inputs).expect("the inputs can be read");
            inputs.iter().for_each(|input| self.check_input(world, input));
            let had_players = !world.players().is_empty();
            outputs.extend_from_slice(world.step(&inputs).expect("the world runs"));
            if let Some(hash) = frame.hash {
                assert_eq!(hash, world.hash(), "{name} is unlike the replay of its log in frame {}", frame.number);
                self.hashes_after_moves += u64::from(epoch > 1);
            }
            if self.keeps_objects && (had_players || !world.players().is_empty()) {
                witness.remember_objects();
            }
        }
        outputs.iter().for_each(|output| self.check_output(output));
        witness.unreported.entry(epoch).or_default().push_back((witness.world.frame(), outputs));
        self.regions.insert(name.clone(), witness);
    }

    /// What crosses a border must be in the log at the other end already.
    fn check_input(&mut self, world: &Simulation, input: &Input) {
        let own = &world.place().expect("a witness is open").name;
        match input {
            Input::Consignment(cargo) if cargo.sender() != own => {
                let sender = &self.regions[cargo.sender()].world;
                let logged = sender.consignment(cargo.route(), cargo.numbers(), usize::MAX);
                let is_repeat = cargo.numbers().start < world.accepted(cargo.sender(), cargo.route());
                assert!(is_repeat || logged.as_ref() == Some(cargo), "{own} takes what no log has sent: {cargo:?}");
            }
            Input::Receipt { route, next } if !route.leads_to(world.place().expect("a witness is open")) => {
                let receiver = self.regions.values().find(|witness| route.leads_to(witness.place()));
                let accepted = receiver.map_or(0, |witness| witness.world.accepted(own, route));
                assert!(accepted >= *next, "{own} has a receipt for what is in no log");
            }
            Input::Submit { who, input, .. } => {
                if let Some((name, give)) = who.name().zip(input.get::<Give>()) {
                    let next = self.gifts.entry(name.into()).or_default();
                    assert_eq!(give.coins, *next, "in {own}, an input of {name} is lost, doubled or out of order");
                    *next += 1;
                }
            }
            _ => {}
        }
    }

    fn check_output(&mut self, output: &Output) {
        match &output.kind {
            OutputKind::Fault(fault) => panic!("{fault}"),
            OutputKind::Line(line) => {
                self.seasons += 1;
                assert!(line.starts_with(&format!("season {} ", self.seasons)), "{line} comes out of turn");
            }
            _ => {}
        }
    }

    /// Checks that what a node reports as committed is its next batch in the log.
    pub(crate) fn check_commit(&mut self, node: NodeId, region: &Str, epoch: u64, commit: (u64, Vec<Output>)) {
        let witness = self
            .regions
            .get_mut(region)
            .filter(|it| it.owners.get(epoch as usize - 1).is_some_and(|&(owner, _)| owner == node));
        let logged = witness.and_then(|witness| witness.unreported.get_mut(&epoch)?.pop_front());
        assert_eq!(logged.as_ref(), Some(&commit), "a node has confirmed what the log of {region} lacks");
        self.printed += commit.1.iter().filter(|output| matches!(output.kind, OutputKind::Line(_))).count() as u64;
    }

    /// Checks a frame that a client has confirmed.
    pub(crate) fn check_audit(&self, name: &str, Audit { region, frame, objects, .. }: &Audit) {
        let logged = self.regions.get(region).and_then(|witness| witness.objects.get(frame));
        let logged =
            logged.unwrap_or_else(|| panic!("{name} has confirmed frame {frame}, which {region} has not logged"));
        for ours in objects {
            let theirs = logged.iter().find(|object| object.id == ours.id);
            let theirs = theirs.unwrap_or_else(|| panic!("in frame {frame}, {name} holds what {region} lacks"));
            if ours != theirs {
                let difference = difference_between(ours, theirs).expect("the objects are not equal");
                panic!("in frame {frame}, {name} is unlike the log of {region}: {difference}");
            }
        }
    }
}
