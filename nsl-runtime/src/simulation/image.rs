//! The canonical bytes of a world: whether it is open, its regions, and then the state of each.

use std::collections::BTreeSet;

use super::Simulation;
use crate::border::Place;
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::error::{StartError, Stopped};
use crate::program::Program;
use crate::region::Region;
use crate::settings::{Options, Settings};
use crate::step::with_deep_stack;

impl Simulation {
    pub(crate) fn image(&self) -> Result<Vec<u8>, Stopped> {
        let mut out = self.begin_image()?;
        self.read_with_stack(|| self.regions.iter().for_each(|region| region.write(&mut out)));
        Ok(out.bytes)
    }

    /// What gives the present image later.
    pub(crate) fn defer_image(&self) -> Result<impl FnOnce() -> Vec<u8> + Send + use<>, Stopped> {
        let (mut out, depth) = (self.begin_image()?, self.store().stack_depth());
        let regions = self.read_with_stack(|| Vec::from_iter(self.regions.iter().map(Region::defer_writing)));
        Ok(move || {
            with_deep_stack(depth, || regions.into_iter().for_each(|write| write(&mut out)));
            out.bytes
        })
    }

    fn begin_image(&self) -> Result<Writer, Stopped> {
        self.check_whole()?;
        let mut out = Writer::default();
        self.is_open().write(&mut out);
        out.sequence(self.regions.iter(), |region, out| region.place().write(out));
        Ok(out)
    }

    /// Brings back the world whose [`Simulation::image`] this is.
    pub(crate) fn from_image(
        program: &'static Program,
        settings: Settings,
        options: Options,
        image: &[u8],
    ) -> Result<Simulation, StartError> {
        let (_, places) = read_places(&mut Reader::plain(image)).map_err(StartError::Malformed)?;
        let mut world = Simulation::empty(program, settings, options, places[0].clone())?;
        world.replace_image(image).map_err(StartError::Malformed)?;
        Ok(world)
    }

    /// Exchanges all its state for that of an image. A region that it has already keeps its constants.
    pub(crate) fn replace_image(&mut self, image: &[u8]) -> Result<(), Malformed> {
        self.outputs.clear();
        self.stopped = None;
        self.with_stack(|world| {
            let from = &mut Reader::plain(image);
            let (is_open, places) = read_places(from)?;
            let is_new = |place: &&Place| world.region_named(&place.name).is_none_or(|it| it.place() != *place);
            let mut new = Vec::from_iter(places.iter().filter(is_new).map(|place| world.new_region(place.clone())));
            world.regions.retain(|region| places.binary_search(region.place()).is_ok());
            world.regions.append(&mut new);
            world.regions.sort_by(|a, b| a.name().cmp(b.name()));
            for region in &mut world.regions {
                region.read(from)?;
                region.store.border.is_open = is_open;
            }
            if world.stores().any(|store| store.frame != world.frame()) {
                return Err(Malformed("regions in different frames"));
            }
            Reader::plain(from.rest()).finish()
        })
    }
}

fn read_places(from: &mut Reader<'_>) -> Result<(bool, Vec<Place>), Malformed> {
    let (is_open, places) = (bool::read(from)?, Vec::<Place>::read(from)?);
    let is_whole = if is_open { places.len() == 1 } else { places.iter().any(Place::is_main) };
    let numbers = BTreeSet::from_iter(places.iter().map(|place| place.number));
    let is_possible = is_whole && numbers.len() == places.len() && places.is_sorted_by(|a, b| a.name < b.name);
    if is_possible { Ok((is_open, places)) } else { Err(Malformed("an impossible list of regions")) }
}
