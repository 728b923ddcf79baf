//! Runs the drawing code of a world's objects.

use xxhash_rust::xxh3::xxh3_64;

use super::canvas::{Canvas, css_color};
use super::{Color, Drawn, Scene};
use crate::client::Client;
use crate::exec::{Cx, Environment, Lane, Sketch};
use crate::id::Ref;
use crate::net;
use crate::object::Status;
use crate::region::Region;
use crate::schema::Schema;
use crate::simulation::Simulation;
use crate::step::with_deep_stack;
use crate::store::Store;

/// The most steps for drawing one object, and all the objects of one class. The world's limit does not apply, so that
/// it can be set for the game alone.
const OBJECT_STEPS: u64 = 1_000_000;
const CLASS_STEPS: u64 = 20_000_000;

const PALETTE: [i64; 12] = [
    0x4fc3f7, 0xffb74d, 0x81c784, 0xf06292, 0xfff176, 0xba68c8, 0x4db6ac, 0xff8a65, 0x7986cb, 0xc5e1a5, 0xe57373,
    0xb0bec5,
];

/// Who is looking. The default is nobody in particular, who sees every object and controls none.
#[derive(Clone, Debug, Default)]
pub struct Viewer {
    /// What `viewer()` gives.
    pub who: Client,
    /// The objects for which `controlled()` is true.
    pub controls: Vec<Ref>,
    /// Whether the world is a whole one, of which only the view of `who` is drawn.
    pub is_confined: bool,
}

impl Viewer {
    /// A player of a whole world, who is shown the objects in its view.
    pub fn player(world: &Simulation, who: &Client) -> Viewer {
        Viewer { who: who.clone(), controls: world.controls(who), is_confined: true }
    }
}

/// What a client has to show, once it has joined.
pub fn draw_client(client: &net::Client) -> Option<Scene> {
    let viewer =
        Viewer { who: Client::named(client.name()?), controls: client.controls().to_vec(), is_confined: false };
    Some(draw(client.world()?, &viewer))
}

/// Draws the living objects of a world as they are at the end of its last frame: those of the viewer's region, or else
/// of `"main"`, or else of the only one.
pub fn draw(world: &Simulation, viewer: &Viewer) -> Scene {
    let own = viewer.who.0.as_ref().and_then(|name| world.player(name)).map(|(_, store)| store);
    let store = own.or_else(|| world.stores().find(|store| store.rules.place.is_main())).unwrap_or(world.store());
    draw_region(world, &store.rules.place.name, viewer)
}

/// Likewise, for the region of this name. One that the world does not have is empty.
pub fn draw_region(world: &Simulation, name: &str, viewer: &Viewer) -> Scene {
    let mut scene = Scene { frame: world.frame(), ..Scene::default() };
    if let Some(Region { store, .. }) = world.region_named(name).filter(|_| !world.is_stopped()) {
        with_deep_stack(store.stack_depth(), || draw_store(store, viewer, &mut scene));
    }
    scene
}

/// For each class, the colour in which it is drawn if it has no `draw` block. That follows from its name, so that it
/// outlasts edits, unless an earlier class has it. No colour comes twice before all have come.
pub fn class_colors(schema: &Schema) -> Vec<Color> {
    let mut is_taken = [false; PALETTE.len()];
    let colors = schema.classes.iter().map(|class| {
        if !is_taken.contains(&false) {
            is_taken.fill(false);
        }
        let mut place = (xxh3_64(class.name.as_bytes()) % PALETTE.len() as u64) as usize;
        while std::mem::replace(&mut is_taken[place], true) {
            place = (place + 1) % PALETTE.len();
        }
        css_color(PALETTE[place])
    });
    colors.collect()
}

fn draw_store(store: &Store, viewer: &Viewer, scene: &mut Scene) {
    let view = viewer
        .is_confined
        .then(|| Vec::from_iter(store.objects_in_order().into_iter().filter(|&id| store.is_seen_by(&viewer.who, id))));
    let mut ids = Vec::new();
    for (class, _) in store.classes.iter().enumerate().filter(|(_, class)| class.objects.get().is_drawn()) {
        let is_alive = |id: &&Ref| !id.is_null() && store.directory.status(id.handle()) == Status::Alive;
        let is_seen = |id: &&Ref| view.as_ref().is_none_or(|view| view.binary_search(id).is_ok());
        ids.extend(store.directory.ids(class).iter().filter(is_alive).filter(is_seen));
    }
    ids.sort();

    let canvas = Canvas::new(viewer, view);
    let mut lane = Lane { canvas: Some(Box::new(canvas)), ..Lane::default() };
    let mut environment = Environment::for_query(store.frame, &store.rules, &store.directory);
    environment.frame = store.frame;
    let colors = class_colors(store.program.schema()).into_iter();
    let classes = colors.map(|color| ClassAccount { color, steps_left: CLASS_STEPS }).collect();
    let mut painter = Painter { store, scene, classes, ranks: [0; 2] };
    environment.within(store.horizon.as_ref()).with_context(&mut lane, |cx| {
        ids.into_iter().for_each(|id| painter.object(id, cx));
        painter.scene.shapes = std::mem::take(&mut cx.canvas().shapes);
    });
}

struct ClassAccount {
    color: Color,
    steps_left: u64,
}

struct Painter<'a> {
    store: &'a Store,
    scene: &'a mut Scene,
    classes: Vec<ClassAccount>,
    /// Of the objects that set the camera and the background: 1 for one that the viewer controls, which has its way.
    ranks: [u8; 2],
}

impl Painter<'_> {
    fn object(&mut self, id: Ref, cx: &mut Cx<'_>) {
        let (store, class) = (self.store, usize::from(id.class()));
        let account = &mut self.classes[class];
        let (first, steps) = (cx.canvas().shapes.len(), account.steps_left.min(OBJECT_STEPS));
        cx.canvas().take_up(account.color);
        let sketch = cx.sketch(id, steps, |cx| {
            store.classes[class].objects.get().draw(store.directory.position(id.handle()), &*store.globals, cx)
        });
        account.steps_left -= steps - cx.steps_left();
        let (canvas, name) = (cx.canvas(), store.rules.class_names[class]);
        match sketch {
            Sketch::Done => return self.keep(id, first, canvas),
            Sketch::Lacking => match self.scene.lacking.iter_mut().find(|(class, _)| *class == name) {
                Some((_, count)) => *count += 1,
                None => self.scene.lacking.push((name, 1)),
            },
            Sketch::Fault(fault) => match self.scene.faults.iter_mut().find(|(first, _)| first.class == Some(name)) {
                Some((_, count)) => *count += 1,
                None => self.scene.faults.push((*fault, 1)),
            },
        }
        canvas.shapes.truncate(first);
    }

    fn keep(&mut self, id: Ref, first: usize, canvas: &Canvas) {
        let is_controlled = canvas.controls(id);
        if first < canvas.shapes.len() {
            self.scene.objects.push(Drawn { id, is_controlled, shapes: first..canvas.shapes.len() });
        }
        let rank = u8::from(is_controlled);
        if canvas.pen.camera.is_some() && rank >= self.ranks[0] {
            (self.scene.camera, self.ranks[0]) = (canvas.pen.camera, rank);
        }
        if canvas.pen.background.is_some() && rank >= self.ranks[1] {
            (self.scene.background, self.ranks[1]) = (canvas.pen.background, rank);
        }
    }
}
