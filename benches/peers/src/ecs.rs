//! The swarm on bevy_ecs, on one thread. Points and cells are entities, and the arithmetic is that of the twin.

use bevy_ecs::prelude::*;
use nsl_twins::Twin;
use nsl_twins::dice::checksum;
use nsl_twins::fixed::Vec2;
use nsl_twins::swarm::{around, cell_index, closing, moved, recoil, spawn};

#[derive(Component)]
struct Pos(Vec2);
/// The position in the last frame.
#[derive(Component)]
struct SeenPos(Vec2);
#[derive(Component)]
struct Vel(Vec2);
#[derive(Component)]
struct Hits(u32);
#[derive(Component)]
struct InCell(Entity, u32);
#[derive(Component, Default)]
struct Contents(Vec<Entity>);
#[derive(Component)]
struct Around([Entity; 9]);

#[derive(Resource)]
struct Grid {
    size: u32,
    cells: Vec<Entity>,
}

struct Move {
    point: Entity,
    from: Entity,
    to: Entity,
}

#[derive(Resource)]
struct Moves(Vec<Move>);

fn advance(grid: Res<Grid>, mut points: Query<(&mut Pos, &mut SeenPos, &Vel)>) {
    for (mut pos, mut seen, vel) in &mut points {
        seen.0 = pos.0;
        pos.0 = moved(pos.0, vel.0, grid.size);
    }
}

fn collide(
    mut points: Query<(Entity, &Pos, &InCell, &mut Vel, &mut Hits)>,
    around: Query<&Around>,
    contents: Query<&Contents>,
    seen: Query<&SeenPos>,
) {
    'points: for (me, pos, cell, mut vel, mut hits) in &mut points {
        for &cell in &around.get(cell.0).expect("cells stay").0 {
            for &other in &contents.get(cell).expect("cells stay").0 {
                let apart = pos.0.minus(seen.get(other).expect("points stay").0);
                if closing(apart, vel.0) && other != me {
                    vel.0 = recoil(apart);
                    hits.0 += 1;
                    continue 'points;
                }
            }
        }
    }
}

fn receive(mut moves: ResMut<Moves>, mut cells: Query<&mut Contents>) {
    for Move { point, from, to } in moves.0.drain(..) {
        cells.get_mut(from).expect("cells stay").0.retain(|&other| other != point);
        cells.get_mut(to).expect("cells stay").0.push(point);
    }
}

/// Points share one table and never leave it, so this visits them in the order of their birth.
fn change_cell(grid: Res<Grid>, mut moves: ResMut<Moves>, mut points: Query<(Entity, &Pos, &mut InCell)>) {
    for (point, pos, mut cell) in &mut points {
        let index = cell_index(pos.0, grid.size);
        if index != cell.1 {
            let to = grid.cells[index as usize];
            moves.0.push(Move { point, from: cell.0, to });
            *cell = InCell(to, index);
        }
    }
}

pub struct Swarm {
    world: World,
    schedule: Schedule,
    points: Vec<Entity>,
}

impl Swarm {
    pub fn new(size: u32, points: u32) -> Swarm {
        let mut world = World::new();
        let cells = Vec::from_iter((0..size * size).map(|_| world.spawn(Contents::default()).id()));
        for (&cell, index) in cells.iter().zip(0..) {
            world.entity_mut(cell).insert(Around(around(index, size).map(|other| cells[other as usize])));
        }
        let arrivals = Vec::from_iter(spawn(size, points).map(|(pos, vel)| {
            let index = cell_index(pos, size);
            let cell = cells[index as usize];
            let point = world.spawn((Pos(pos), SeenPos(pos), Vel(vel), Hits(0), InCell(cell, index))).id();
            Move { point, from: cell, to: cell }
        }));
        let points = arrivals.iter().map(|arrival| arrival.point).collect();
        world.insert_resource(Moves(arrivals));
        world.insert_resource(Grid { size, cells });

        let mut schedule = Schedule::default();
        schedule.add_systems((advance, collide, receive, change_cell).chain());
        Swarm { world, schedule, points }
    }

    fn all<C: Component>(&self) -> impl Iterator<Item = &C> {
        self.points.iter().map(|&point| self.world.get(point).expect("points stay"))
    }
}

impl Twin for Swarm {
    fn step(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn report(&self) -> String {
        let hits: u32 = self.all::<Hits>().map(|hits| hits.0).sum();
        format!("hits {hits} sum {}", checksum(self.all::<Pos>().map(|pos| pos.0.digest())))
    }
}
