//! Draws a view of the world. Nothing here can change it.

use std::f32::consts::TAU;

use macroquad::prelude::*;
use macroquad::rand::RandGenerator;
use nsl_runtime::{Fault, View};

use crate::game::{Effect, Game};
use crate::pasture::{self, Dog, DogObject, Farm, FarmObject, Pasture, Sheep, SheepObject};

const DRY_GRASS: Color = Color::from_hex(0x9cbf62);
const LUSH_GRASS: Color = Color::from_hex(0x569a52);
const LEAVES: [Color; 3] = [Color::from_hex(0x28603f), Color::from_hex(0x347648), Color::from_hex(0x478c52)];
const WATER: [Color; 2] = [Color::from_hex(0x74b9cf), Color::from_hex(0x5aa2c4)];
const STRAW: Color = Color::from_hex(0xd9c583);
const WOOD: [Color; 2] = [Color::from_hex(0xa0703f), Color::from_hex(0x6e4828)];
const WOOL: [Color; 2] = [Color::from_hex(0xe2dccb), Color::from_hex(0xfdfaf0)];
const COAT: Color = Color::from_hex(0xb4581f);
const INK: Color = Color::from_hex(0x2b2a30);
const SHADE: Color = Color::new(0.05, 0.15, 0.1, 0.25);
const SHADOW_OFFSET: Vec2 = vec2(0.12, 0.17);

const TEXELS_PER_METRE: f32 = 3.0;
const TUFTS: usize = 260;
const EFFECT_SECONDS: f32 = 0.6;

/// The scenery, which is worked out once.
pub struct Painter {
    field: Vec2,
    grass: Texture2D,
    tufts: Vec<Vec2>,
}

impl Painter {
    pub fn new(view: View<'_, Pasture>) -> Result<Painter, Fault> {
        let field = point(view.constants().field());
        let (farm, size) = (farm(view), (field * TEXELS_PER_METRE).as_u16vec2());
        let mut image = Image::gen_image_color(size.x, size.y, BLACK);
        for texel in (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x.into(), y.into()))) {
            let lushness = farm.grass_at((texel.as_vec2() / TEXELS_PER_METRE).to_array().into())?;
            let colour = DRY_GRASS.to_vec().lerp(LUSH_GRASS.to_vec(), lushness.to_f32());
            image.set_pixel(texel.x, texel.y, Color::from_vec(colour));
        }
        let random = RandGenerator::new();
        let tufts = (0..TUFTS).map(|_| field * vec2(random.gen_range(0.0, 1.0), random.gen_range(0.0, 1.0))).collect();
        Ok(Painter { field, grass: Texture2D::from_image(&image), tufts })
    }

    pub fn draw(&self, game: &Game) -> Result<(), Fault> {
        let (view, seconds) = (game.view(), game.seconds());
        let (constants, screen) = (view.constants(), vec2(screen_width(), screen_height()));
        let zoom = 2.0 * (screen / self.field).min_element() / screen;
        clear_background(INK);
        set_camera(&Camera2D { target: self.field / 2.0, zoom, ..Camera2D::default() });

        self.draw_ground(constants.pen());
        draw_pond(constants.pond(), seconds);
        draw_fences(constants.fences());
        view.all::<Sheep>().for_each(|sheep| draw_sheep(sheep, constants.sheep_radius().to_f32()));
        view.all::<Dog>().for_each(|dog| draw_dog(dog, constants.dog_radius().to_f32(), seconds));
        constants.trees().iter().for_each(draw_tree);
        for (effect, age) in game.effects().filter(|&(_, age)| age < EFFECT_SECONDS) {
            draw_effect(effect, age / EFFECT_SECONDS, constants.dog_earshot().to_f32());
        }

        set_default_camera();
        draw_status(view, game.is_rewinding)
    }

    fn draw_ground(&self, pen: &pasture::Box) {
        let stretched = DrawTextureParams { dest_size: Some(self.field), ..DrawTextureParams::default() };
        draw_texture_ex(&self.grass, 0.0, 0.0, WHITE, stretched);
        for (number, &tuft) in self.tufts.iter().enumerate() {
            for tip in [vec2(-0.12, -0.17), vec2(0.0, -0.24), vec2(0.12, -0.17)] {
                line(tuft, tuft + tip, 0.04, LEAVES[1].with_alpha(0.45));
            }
            if number % 7 == 0 {
                disc(tuft - Vec2::Y * 0.24, 0.07, if number % 2 == 0 { GOLD } else { PINK });
            }
        }
        let (corner, size) = (point(pen.low), point(pen.high - pen.low));
        draw_rectangle(corner.x, corner.y, size.x, size.y, STRAW.with_alpha(0.85));
    }
}

fn farm(view: View<'_, Pasture>) -> FarmObject<'_> {
    view.all::<Farm>().next().expect("the farm never ends")
}

fn point(vector: nsl_runtime::Vec2) -> Vec2 {
    vector.to_f32().into()
}

fn disc(at: Vec2, radius: f32, colour: Color) {
    draw_poly(at.x, at.y, if radius > 0.5 { 48 } else { 14 }, radius, 0.0, colour);
}

fn line(from: Vec2, to: Vec2, width: f32, colour: Color) {
    draw_line(from.x, from.y, to.x, to.y, width, colour);
}

fn ring(at: Vec2, radius: f32, width: f32, colour: Color) {
    draw_poly_lines(at.x, at.y, 64, radius, 0.0, width, colour);
}

/// Unit vectors, evenly spread.
fn spokes(count: u8) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |spoke| Vec2::from_angle(f32::from(spoke) * TAU / f32::from(count)))
}

fn draw_pond(pond: &pasture::Circle, seconds: f32) {
    let (at, radius) = (point(pond.center), pond.radius.to_f32());
    disc(at, radius + 0.15, STRAW);
    disc(at, radius - 0.1, WATER[0]);
    disc(at + SHADOW_OFFSET, radius * 0.7, WATER[1]);
    for spread in [0.0, 0.5].map(|phase| (seconds / 4.0 + phase).fract()) {
        ring(at + SHADOW_OFFSET, spread * radius * 0.8, 0.04, WHITE.with_alpha(0.6 * (1.0 - spread)));
    }
}

fn draw_fences(fences: &[pasture::Segment]) {
    let ends = || fences.iter().map(|fence| (point(fence.from), point(fence.to)));
    ends().for_each(|(from, to)| line(from + SHADOW_OFFSET, to + SHADOW_OFFSET, 0.14, SHADE));
    ends().for_each(|(from, to)| line(from, to, 0.14, WOOD[0]));
    for (from, to) in ends() {
        let gaps = (from.distance(to) / 1.3).ceil();
        (0..=gaps as u8).for_each(|post| disc(from.lerp(to, f32::from(post) / gaps), 0.14, WOOD[1]));
    }
}

fn draw_tree(tree: &pasture::Circle) {
    let (at, radius) = (point(tree.center), tree.radius.to_f32());
    disc(at + SHADOW_OFFSET * 2.0, radius * 1.1, SHADE);
    for (size, colour) in [1.0, 0.75, 0.42].into_iter().zip(LEAVES) {
        let middle = at - SHADOW_OFFSET * radius * (1.0 - size) * 2.0;
        disc(middle, radius * size * 0.7, colour);
        spokes(8).for_each(|spoke| disc(middle + spoke * radius * size * 0.72, radius * size * 0.42, colour));
    }
}

/// Draws discs in an animal's own frame, where x is forward and its radius is 1.
fn body(at: Vec2, facing: Vec2, radius: f32) -> impl Fn(Vec2, f32, Color) {
    disc(at + SHADOW_OFFSET, radius, SHADE);
    move |offset, size, colour| disc(at + facing.normalize_or_zero().rotate(offset) * radius, size * radius, colour)
}

fn draw_sheep(sheep: SheepObject<'_>, radius: f32) {
    let part = body(point(sheep.lerp(|sheep| sheep.position())), point(sheep.lerp(|sheep| sheep.facing())), radius);
    spokes(8).for_each(|spoke| part(spoke * vec2(0.72, 0.54), 0.42, WOOL[0]));
    spokes(5).for_each(|spoke| part(spoke * vec2(0.46, 0.32), 0.44, WOOL[1]));
    part(Vec2::ZERO, 0.3, if sheep.penned() { WATER[1] } else { WOOL[1] });
    for (offset, size) in [(vec2(1.0, 0.0), 0.34), (vec2(1.24, 0.0), 0.25)] {
        part(offset, size, INK);
    }
    [-0.42, 0.42].into_iter().for_each(|side| part(vec2(0.92, side), 0.15, INK));
}

fn draw_dog(dog: DogObject<'_>, radius: f32, seconds: f32) {
    let part = body(point(dog.lerp(|dog| dog.position())), point(dog.lerp(|dog| dog.facing())), radius);
    let wag = (seconds * 14.0).sin() * 0.35;
    part(vec2(-1.25, wag * 0.5), 0.24, COAT);
    part(vec2(-1.55, wag), 0.22, WOOL[1]);
    [-0.6, -0.2, 0.2].into_iter().for_each(|along| part(vec2(along, 0.0), 0.58, COAT));
    part(vec2(0.55, 0.0), 0.55, WOOL[1]);
    part(vec2(0.95, 0.0), 0.48, COAT);
    part(vec2(1.4, 0.0), 0.25, WOOL[1]);
    part(vec2(1.62, 0.0), 0.12, INK);
    [-0.45, 0.45].into_iter().for_each(|side| part(vec2(0.85, side), 0.2, INK));
}

/// `progress` runs from 0 to 1.
fn draw_effect(effect: Effect, progress: f32, earshot: f32) {
    let (spread, fade) = (progress.sqrt(), 1.0 - progress);
    match effect {
        Effect::Bark(at) => {
            for share in [1.0, 0.8] {
                ring(point(at), earshot * spread * share, 0.1 * share, WHITE.with_alpha(0.8 * fade));
            }
        }
        Effect::Sparkle(at) => spokes(8).for_each(|spoke| disc(point(at) + spoke * spread * 1.3, 0.16 * fade, GOLD)),
    }
}

fn draw_status(view: View<'_, Pasture>, is_rewinding: bool) -> Result<(), Fault> {
    let (farm, width, height) = (farm(view), screen_width(), screen_height());
    let (seconds, flock) = (farm.seconds()?, view.constants().sheep());
    let score = format!("{} of {flock} penned   {}:{:02}", farm.penned(), seconds / 60, seconds % 60);
    if is_rewinding {
        draw_rectangle(0.0, 0.0, width, height, WATER[1].with_alpha(0.3));
        label("<< rewinding", height - 64.0, 32);
    } else if farm.is_finished()? {
        label("All home! N brings a new flock", height / 2.0, 48);
    }
    label(&score, 30.0, 32);
    label("arrows: run   space: bark   hold R: rewind", height - 20.0, 16);
    Ok(())
}

/// Text on a dark plate, centred across the window.
fn label(text: &str, y: f32, size: u16) {
    let (width, height) = (measure_text(text, None, size, 1.0).width, f32::from(size));
    let left = ((screen_width() - width) / 2.0).round();
    draw_rectangle(left - 12.0, y - height / 2.0 - 3.0, width + 24.0, height + 6.0, INK.with_alpha(0.7));
    draw_text(text, left, y + height / 4.0, height, WOOL[1]);
}
