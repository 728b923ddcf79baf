//! What must hold once the faults are over.

use std::time::Duration;

use nsl_runtime::cluster::{self, Answer, Operation, StoreError};
use nsl_runtime::raw::Place;
use nsl_runtime::{Client, Script};

use super::Cluster;
use crate::traders::Traders;
use crate::{ms, secs};

/// By then, the regions of a node that has failed run elsewhere, and their players play.
const RECOVERY: Duration = secs(15);

impl Cluster {
    /// Waits until a sound node has logged a new frame of every region, and every player has had an input confirmed
    /// from a new frame. Gives how long the first took, and how long both.
    #[track_caller]
    pub fn expect_recovery(&mut self) -> [Duration; 2] {
        // What was on its way at the time proves nothing.
        let (since, fresh) = (self.now, self.now + ms(100));
        self.expect("every region runs on a sound node", RECOVERY, |cluster| {
            cluster.judge.regions.iter().all(|(name, witness)| {
                witness.last_growth > fresh && cluster.owner(name).is_some_and(|it| cluster.is_sound(it))
            })
        });
        let takeover = self.now - since;
        self.expect("every player has resumed", RECOVERY - takeover, |cluster| {
            cluster.players.iter().all(|player| player.samples.last().is_some_and(|it| it.submitted > fresh))
        });
        [takeover, self.now - since]
    }

    /// Ends the players' inputs. All of those must arrive, the traders' books must balance once more, and the store
    /// must hold each region as the judge has it.
    #[track_caller]
    pub fn settle(&mut self) {
        self.players.iter_mut().for_each(|player| player.gift_interval = None);
        let (seasons, is_at_rest) = (self.judge.seasons, |it: &crate::Player| it.is_leaving || it.is_at_rest());
        self.expect("the players are back", secs(30), |cluster| cluster.players.iter().all(is_at_rest));
        self.expect("the books balance", secs(120), |cluster| cluster.judge.seasons > seasons);
        for player in self.players.iter().filter(|player| !player.is_leaving) {
            let logged = self.judge.gifts.get(&player.name).copied().unwrap_or(0);
            assert_eq!(logged, player.gifts, "the logs lack inputs of {}", player.name);
            let who = Client::named(&player.name);
            let homes = self.judge.regions.values().filter(|witness| witness.world.players().contains(&who));
            assert!(homes.count() <= 1, "{} is in two regions", player.name);
        }
        assert!(self.warnings.is_empty(), "{:?}", self.warnings);
        let places = Vec::from_iter(self.judge.regions.values().map(|witness| witness.place().clone()));
        places.iter().for_each(|place| self.check_export(place));
    }

    fn check_export(&mut self, Place { name, number }: &Place) {
        let options = self.setup.options();
        let mut export = self.read_truly(|store| {
            let registry = cluster::open(store)?.expect("the world has been founded");
            cluster::export(store, Traders::PROGRAM, &registry, *number, options)
        });
        let replay = &mut self.judge.regions.get_mut(name).expect("the judge has the region").world;
        let (stored, replayed) = ((export.world.frame(), export.world.hash()), (replay.frame(), replay.hash()));
        assert_eq!(stored, replayed, "the checkpoint of {name} and its log are unlike a replay from the start");
    }

    /// The region that has this number in the registry.
    pub(super) fn place(&mut self, number: u32) -> Place {
        let mut known = self.judge.regions.values().map(|witness| witness.place());
        known.find(|place| place.number == number).cloned().unwrap_or_else(|| {
            let registry = self.read_truly(cluster::open).expect("the world has been founded");
            registry.places().find(|place| place.number == number).expect("only a region has frames").clone()
        })
    }

    fn read_truly<T>(
        &mut self,
        read: impl FnOnce(&mut dyn FnMut(Operation) -> Result<Answer, String>) -> Result<T, StoreError>,
    ) -> T {
        let stale = std::mem::take(&mut self.store.stale);
        let found = read(&mut |operation| Ok(self.store.carry_out(0, operation, self.now)));
        self.store.stale = stale;
        found.expect("the store can be read")
    }
}
