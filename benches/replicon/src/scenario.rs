//! The benchmark worlds, and who watches them.

use std::f32::consts::TAU;

use bevy::math::Vec2;
use clap::{ArgAction, Subcommand, value_parser};
use fastrand::Rng;
use serde::Serialize;

use crate::world::{FPS, PointWorld, STRIDE};

const PARTIAL_GRID: i32 = 32;
const PLAYER_VIEW_SIDE: i32 = 5;

#[derive(Clone, Copy, Debug, Serialize, Subcommand)]
#[serde(tag = "scenario", rename_all = "lowercase")]
pub enum Scenario {
    /// One client sees everything and sends no input, at about two points a cell
    Whole {
        /// The population
        #[arg(long, value_parser = value_parser!(i32).range(1..=1_000_000))]
        points: i32,
    },
    /// Players each steer a point once a second, among 2,000 others in 100 x 100 cells
    Clients {
        /// The number of players
        #[arg(long, value_parser = value_parser!(i32).range(1..=1000))]
        clients: i32,
        /// Whether each sees only the 5 x 5 cells around its point
        #[arg(long, action = ArgAction::Set, required = true)]
        views: bool,
    },
    /// One viewer crosses 32 x 32 cells along a row, at one cell a second
    Partial {
        /// Points a cell
        #[arg(long, value_parser = value_parser!(i32).range(1..=100))]
        density: i32,
        /// Cells along each side of the view
        #[arg(long, value_parser = view_side)]
        side: i32,
    },
}

fn view_side(text: &str) -> Result<i32, String> {
    let fits = |side: &i32| (1..=PARTIAL_GRID).contains(side) && side % 2 == 1;
    text.parse().ok().filter(fits).ok_or_else(|| format!("expected an odd number below {PARTIAL_GRID}"))
}

impl Scenario {
    pub fn all() -> Vec<Self> {
        let mut all = Vec::from([100, 1000, 10_000].map(|points| Self::Whole { points }));
        for views in [true, false] {
            all.extend([2, 5, 10, 20, 50, 100].map(|clients| Self::Clients { clients, views }));
        }
        for density in [2, 5] {
            all.extend([5, 11, 21].map(|side| Self::Partial { density, side }));
        }
        all
    }

    /// The world at its start, and a viewer for each client.
    pub fn set_up(self) -> (PointWorld, Vec<Viewer>) {
        match self {
            Self::Whole { points } => {
                let world = PointWorld::scattered(side_to_hold(f64::from(points) / 2.0), points);
                (world, vec![Viewer { centre: Vec2::ZERO, side: None, player: None }])
            }
            Self::Clients { clients, views } => {
                let mut world = PointWorld::scattered(100, 2000);
                let columns = side_to_hold(clients.into());
                let spacing = world.grid.side() / columns as f32;
                let mut seeds = Rng::with_seed(2);
                let join = |client: i32| {
                    let centre = (Vec2::new((client % columns) as f32, (client / columns) as f32) + 0.5) * spacing;
                    let player =
                        Player { point: world.add(centre), phase: client as usize % FPS, random: seeds.fork() };
                    Viewer { centre, side: views.then_some(PLAYER_VIEW_SIDE), player: Some(player) }
                };
                let viewers = (0..clients).map(join).collect();
                (world, viewers)
            }
            Self::Partial { density, side } => {
                let world = PointWorld::scattered(PARTIAL_GRID, density * PARTIAL_GRID * PARTIAL_GRID);
                let centre = Vec2::splat(world.grid.side() / 2.0);
                (world, vec![Viewer { centre, side: Some(side), player: None }])
            }
        }
    }
}

/// The side of the smallest whole square with at least this area.
fn side_to_hold(area: f64) -> i32 {
    area.sqrt().ceil() as i32
}

/// What one client sees and does.
pub struct Viewer {
    centre: Vec2,
    /// In cells; `None` sees everything.
    side: Option<i32>,
    player: Option<Player>,
}

struct Player {
    point: usize,
    /// The frame of each second in which it steers.
    phase: usize,
    random: Rng,
}

impl Viewer {
    pub fn step(&mut self, world: &PointWorld) {
        self.centre = match &self.player {
            Some(player) => world.points[player.point].position,
            None => world.grid.wrap(self.centre + Vec2::X * STRIDE),
        };
    }

    /// For each point, whether it is in view.
    pub fn sees(&self, world: &PointWorld) -> Vec<bool> {
        let in_view = |position| self.side.is_none_or(|side| world.grid.in_square(self.centre, side, position));
        world.points.iter().map(|point| in_view(point.position)).collect()
    }

    /// The heading that the client asks for in this frame, if any.
    pub fn input(&mut self, frame: usize) -> Option<f32> {
        let player = self.player.as_mut()?;
        (frame % FPS == player.phase).then(|| player.random.f32() * TAU)
    }

    /// Applies a heading that has reached the server.
    pub fn steer(&self, world: &mut PointWorld, heading: f32) {
        if let Some(player) = &self.player {
            world.points[player.point].direction = Vec2::from_angle(heading);
        }
    }
}
