//! The rules of samples/pointworld.nsl, at one cell a second.

use std::f32::consts::{FRAC_PI_4, TAU};

use bevy::math::{IVec2, Vec2};
use fastrand::Rng;

pub const FPS: usize = 30;
const CELL_SIDE: f32 = 10.0;
/// The distance covered in a frame.
pub const STRIDE: f32 = CELL_SIDE / FPS as f32;
const DIAMETER: f32 = 2.0;
/// The most that a recoil strays from straight back, to either side, in radians.
const SCATTER: f32 = FRAC_PI_4;
const SEED: u64 = 1;

/// A square of cells that wraps at its edges.
#[derive(Clone, Copy)]
pub struct Grid {
    cells_a_side: i32,
}

impl Grid {
    pub fn side(self) -> f32 {
        self.cells_a_side as f32 * CELL_SIDE
    }

    pub fn wrap(self, position: Vec2) -> Vec2 {
        position.rem_euclid(Vec2::splat(self.side()))
    }

    /// Whether `position` is in the `side` x `side` cells around the cell of `centre`. `side` is odd.
    pub fn in_square(self, centre: Vec2, side: i32, position: Vec2) -> bool {
        let from_corner = cell_at(position) - cell_at(centre) + side / 2;
        self.wrap_cell(from_corner).max_element() < side
    }

    /// The shortest way from one place to another, which may cross an edge.
    fn offset(self, from: Vec2, to: Vec2) -> Vec2 {
        let direct = to - from;
        direct - (direct / self.side()).round() * self.side()
    }

    fn wrap_cell(self, cell: IVec2) -> IVec2 {
        cell.rem_euclid(IVec2::splat(self.cells_a_side))
    }

    fn index(self, cell: IVec2) -> usize {
        let cell = self.wrap_cell(cell);
        (cell.y * self.cells_a_side + cell.x) as usize
    }
}

fn cell_at(position: Vec2) -> IVec2 {
    (position / CELL_SIDE).as_ivec2()
}

pub struct Point {
    pub position: Vec2,
    /// Of length 1.
    pub direction: Vec2,
}

pub struct PointWorld {
    pub grid: Grid,
    pub points: Vec<Point>,
    random: Rng,
}

impl PointWorld {
    pub fn scattered(cells_a_side: i32, points: i32) -> Self {
        let mut world = Self { grid: Grid { cells_a_side }, points: Vec::new(), random: Rng::with_seed(SEED) };
        for _ in 0..points {
            let position = Vec2::new(world.random.f32(), world.random.f32()) * world.grid.side();
            world.add(position);
        }
        world
    }

    /// Adds a point with a random heading, and returns its index.
    pub fn add(&mut self, position: Vec2) -> usize {
        self.points.push(Point { position, direction: Vec2::from_angle(self.random.f32() * TAU) });
        self.points.len() - 1
    }

    pub fn step(&mut self) {
        let grid = self.grid;
        // Points see each other as they were in the last frame.
        let mut cells = vec![Vec::new(); grid.cells_a_side.pow(2) as usize];
        for point in &self.points {
            cells[grid.index(cell_at(point.position))].push(point.position);
        }
        for point in &mut self.points {
            let home = cell_at(point.position);
            // A point's offset from itself is zero, so it never counts as approached.
            let touch = (-1..=1)
                .flat_map(|y| (-1..=1).map(move |x| home + IVec2::new(x, y)))
                .flat_map(|cell| &cells[grid.index(cell)])
                .map(|&other| grid.offset(other, point.position))
                .find(|away| away.length() <= DIAMETER && away.dot(point.direction) < 0.0);
            if let Some(away) = touch {
                let stray = (self.random.f32() * 2.0 - 1.0) * SCATTER;
                point.direction = Vec2::from_angle(stray).rotate(away.normalize());
            }
            point.position = grid.wrap(point.position + point.direction * STRIDE);
        }
    }
}
