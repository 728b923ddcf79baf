//! Reading a world.

use std::fmt;
use std::marker::PhantomData;

use super::{Class, Script, Seen};
use crate::client::Client;
use crate::exec;
use crate::id::Ref;
use crate::region::Region;
use crate::simulation::Simulation;
use crate::store::Store;

/// The living objects of a world, at the end of a frame. The host may read private fields too.
///
/// It shows every region, until it is narrowed to [one](View::region). A client has only the region that it is in.
///
/// ```
/// # use nsl_example::*;
/// # let mut world = Arena::builder().start()?;
/// fn draw(view: nsl_runtime::View<'_, Arena>) {
///     for rock in view.all::<Rock>() {
///         let [x, y] = rock.pos().to_f32();
///         println!("a rock at {x}, {y}");
///     }
/// }
/// draw(world.view());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct View<'a, S> {
    /// Never empty.
    pub(super) regions: &'a [Region],
    blend: f32,
    script: PhantomData<fn() -> S>,
}

impl<'a, S: Script> View<'a, S> {
    /// The simulation runs the program `S`.
    #[doc(hidden)]
    pub fn from_raw(simulation: &'a Simulation) -> Self {
        View { regions: simulation.regions(), blend: 1.0, script: PhantomData }
    }

    /// The number of the frame.
    pub fn frame(self) -> u64 {
        self.regions[0].store.frame
    }

    /// The names of the regions that it shows, in order.
    pub fn regions(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.regions.iter().map(|region| region.name().as_str())
    }

    /// The same view of one region alone, if it has one of that name.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # let mut world = Arena::builder().start()?;
    /// let view = world.view();
    /// assert_eq!(view.region("main").unwrap().all::<Rock>().len(), 12);
    /// assert!(view.region("north").is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn region(self, name: &str) -> Option<Self> {
        let region = self.regions.iter().find(|region| region.name().as_str() == name)?;
        Some(View { regions: std::slice::from_ref(region), ..self })
    }

    /// The name of the region in which an object is alive.
    pub fn region_of(self, id: Ref) -> Option<&'a str> {
        self.find(id).map(|(store, _)| store.rules.place.name.as_str())
    }

    /// The same view, with its objects' `lerp` set to a moment between the frame before (0) and this one (1).
    ///
    /// Pass the time since the last step, as a fraction of a frame. It is clamped to that range.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # use nsl_runtime::vec2;
    /// # let (mut world, ship) = nsl_example::world_and_ship();
    /// world.send(ship, Steer { direction: vec2(1, 0) });
    /// world.step()?;
    /// let ship = world.view().blended(0.5).get::<Ship>(ship).unwrap();
    /// assert_eq!([ship.before().pos(), ship.pos()], [vec2(400, 500), vec2(410, 500)]);
    /// assert_eq!(ship.lerp(|ship| ship.pos()).to_f32(), [405.0, 500.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn blended(self, fraction: f32) -> Self {
        View { blend: if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) }, ..self }
    }

    /// Every living object of a class, in object order: the eldest first.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # let mut world = Arena::builder().start()?;
    /// let ship = world.view().all::<Ship>().next().unwrap();
    /// assert!(world.view().all::<Rock>().all(|rock| ship.rocks().contains(&rock.id())));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn all<C: Class<Script = S>>(self) -> impl ExactSizeIterator<Item = C::Object<'a>> + DoubleEndedIterator {
        let class = <C::State as exec::Class>::NUMBER;
        let mut all =
            Vec::from_iter(self.stores().flat_map(|store| store.living(class).into_iter().map(move |id| (id, store))));
        all.sort_by_key(|&(id, _)| id);
        all.into_iter().map(move |(id, store)| C::object(Seen::new(store, id, self.blend)))
    }

    /// The object behind a reference, if it is alive and has this class.
    ///
    /// Every NSL reference is a [`Ref`], whether to a class, an interface or `object`: try each class that it may have.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # use nsl_runtime::vec2;
    /// # let (mut world, ship) = nsl_example::world_and_ship();
    /// let view = world.view();
    /// assert_eq!(view.get::<Ship>(ship).unwrap().is_free(vec2(-1, 0)), Ok(false));
    /// assert!(view.get::<Rock>(ship).is_none());
    /// ```
    pub fn get<C: Class<Script = S>>(self, id: Ref) -> Option<C::Object<'a>> {
        let (store, id) = self.find(id).filter(|(_, id)| id.class() == <C::State as exec::Class>::NUMBER)?;
        Some(C::object(Seen::new(store, id, self.blend)))
    }

    /// The name of the class of the object behind a reference, if it is alive.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # use nsl_runtime::vec2;
    /// # let (mut world, ship) = nsl_example::world_and_ship();
    /// assert_eq!(world.view().class_of(ship), Some("Ship"));
    /// assert_eq!(world.view().class_of(nsl_runtime::Ref::NULL), None);
    /// ```
    pub fn class_of(self, id: Ref) -> Option<&'static str> {
        self.find(id).map(|(store, id)| store.rules.class_names[usize::from(id.class())])
    }

    /// The players that have joined and not left, in order of name.
    pub fn players(self) -> Vec<Client> {
        let mut players = Vec::from_iter(self.stores().flat_map(|store| store.players.clients()));
        players.sort();
        players
    }

    /// The living objects that a player may send inputs to in the next frame, in object order.
    ///
    /// ```
    /// # let (world, ann, runner) = nsl_example::race_and_runner();
    /// assert_eq!(world.view().controls(&ann), [runner]);
    /// ```
    pub fn controls(self, who: &Client) -> Vec<Ref> {
        self.stores().flat_map(|store| store.players.controls_of(who)).collect()
    }

    /// Whether an object is in a player's view. A game that draws for one player can leave the others out.
    ///
    /// ```
    /// # let (mut world, ann, runner) = nsl_example::race_and_runner();
    /// let bob = world.join("bob");
    /// world.step()?;
    /// assert!(world.view().sees(&ann, runner) && !world.view().sees(&bob, runner));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sees(self, who: &Client, id: Ref) -> bool {
        self.stores().any(|store| store.is_seen_by(who, id))
    }

    /// The params and constants. A class's constant has the name of the class before its own.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # let mut world = Arena::builder().start()?;
    /// let constants = world.view().constants();
    /// assert_eq!((constants.rocks(), constants.rock_radius().to_f32()), (12, 20.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn constants(self) -> S::Constants<'a> {
        S::constants(self)
    }

    fn stores(self) -> impl Iterator<Item = &'a Store> {
        self.regions.iter().map(|region| &region.store)
    }

    /// The region of a living object, and its reference with a right hint.
    fn find(self, id: Ref) -> Option<(&'a Store, Ref)> {
        self.stores().find_map(|store| Some((store, id.at_slot(store.directory.find_alive(id)?.slot))))
    }
}

impl<S> Clone for View<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for View<'_, S> {}

impl<S> fmt::Debug for View<'_, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let objects: usize = self.regions.iter().map(|region| region.store.directory.alive()).sum();
        write!(out, "View(frame {}, {objects} objects)", self.regions[0].store.frame)
    }
}
