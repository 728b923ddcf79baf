//! A* as `std.path` does it, with diagonal steps and the same choice among equal paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::fixed::ONE;

const DIAGONAL: i64 = (2_u128 << 64).isqrt() as i64;
const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

pub struct Terrain {
    pub side: i32,
    /// Row by row. 0 is a wall.
    pub costs: Vec<u8>,
}

impl Terrain {
    pub fn cost(&self, Tile { x, y }: Tile) -> u8 {
        let inside = (0..self.side).contains(&x) && (0..self.side).contains(&y);
        if inside { self.costs[(y * self.side + x) as usize] } else { 0 }
    }
}

struct Visit {
    cost: i64,
    from: Tile,
    settled: bool,
}

/// Keeps its memory from one search to the next.
#[derive(Default)]
pub struct Pathfinder {
    /// The least estimate comes first, and the newest among equals.
    open: BinaryHeap<(Reverse<i64>, u32, Tile)>,
    visits: FxHashMap<Tile, Visit>,
}

impl Pathfinder {
    /// Adds the tiles after `start` to `route`, the last one first.
    pub fn find(&mut self, terrain: &Terrain, start: Tile, goal: Tile, route: &mut Vec<Tile>) {
        self.open.clear();
        self.visits.clear();
        self.visits.insert(start, Visit { cost: 0, from: start, settled: false });
        self.open.push((Reverse(0), 0, start));
        let mut pushes = 0;
        while let Some((_, _, tile)) = self.open.pop() {
            if tile == goal {
                let back = std::iter::successors(Some(goal), |tile| Some(self.visits[tile].from));
                return route.extend(back.take_while(|&tile| tile != start));
            }
            let visit = self.visits.get_mut(&tile).expect("a queued tile has been visited");
            if std::mem::replace(&mut visit.settled, true) {
                continue;
            }
            let so_far = visit.cost;
            for (across, down) in STEPS {
                let next = Tile { x: tile.x + across, y: tile.y + down };
                let Some(step) = step_cost(terrain, tile, next) else { continue };
                let cost = so_far + step;
                let known = self.visits.entry(next).or_insert(Visit { cost: i64::MAX, from: tile, settled: false });
                if !known.settled && cost < known.cost {
                    (known.cost, known.from) = (cost, tile);
                    pushes += 1;
                    self.open.push((Reverse(cost + least_cost(next, goal)), pushes, next));
                }
            }
        }
    }
}

fn step_cost(terrain: &Terrain, from: Tile, to: Tile) -> Option<i64> {
    let cost = i64::from(terrain.cost(to));
    if cost == 0 {
        None
    } else if from.x == to.x || from.y == to.y {
        Some(cost * ONE)
    } else {
        let is_clear = terrain.cost(Tile { x: to.x, ..from }) > 0 && terrain.cost(Tile { y: to.y, ..from }) > 0;
        is_clear.then_some(cost * DIAGONAL)
    }
}

fn least_cost(from: Tile, to: Tile) -> i64 {
    let (across, down) = (i64::from(from.x.abs_diff(to.x)), i64::from(from.y.abs_diff(to.y)));
    (across - down).abs() * ONE + across.min(down) * DIAGONAL
}
