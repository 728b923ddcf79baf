//! swarm.nsl, in dense arrays with plain indices.

use rayon::prelude::*;

use crate::Twin;
use crate::dice::{Dice, checksum};
use crate::fixed::{DT, ONE, Vec2, div};

const SPEED: i64 = 6 * ONE;

#[derive(Clone)]
pub struct Swarm<S = InPlace> {
    seen: Seen,
    search: S,
    bodies: Vec<Body>,
    next: Vec<Vec2>,
    /// A list for each part of the points. The parts run in parallel.
    sent: Vec<Vec<Move>>,
    arriving: Vec<Vec<Move>>,
}

#[derive(Clone)]
struct Body {
    vel: Vec2,
    hits: u32,
    cell: u32,
}

#[derive(Clone)]
struct Move {
    point: u32,
    from: u32,
    to: u32,
}

/// The previous frame, as the points see it.
#[derive(Clone)]
pub struct Seen {
    grid: u32,
    pub(crate) pos: Vec<Vec2>,
    around: Vec<[u32; 9]>,
    pub(crate) contents: Vec<Vec<u32>>,
}

/// How a point finds the first other one that it runs into.
pub trait Search: Sync {
    /// Comes before each frame.
    fn prepare(&mut self, _: &Seen) {}

    fn collide(&self, seen: &Seen, around: &[u32; 9], me: u32, pos: Vec2, vel: Vec2) -> Option<Vec2>;
}

/// Reads each neighbour's position where it lies.
#[derive(Clone)]
pub struct InPlace;

/// Each point's position and velocity.
pub fn spawn(grid: u32, points: u32) -> impl Iterator<Item = (Vec2, Vec2)> {
    let mut dice = Dice(1);
    (0..points).map(move |_| {
        let pos = Vec2::whole(dice.roll(grid * 640), dice.roll(grid * 640)).part(64);
        (pos, Vec2::whole(dice.spread(256), dice.spread(256)).part(64))
    })
}

pub fn around(cell: u32, grid: u32) -> [u32; 9] {
    [0, 1, 2, 3, 4, 5, 6, 7, 8]
        .map(|k| (cell / grid + k / 3 + grid - 1) % grid * grid + (cell + k % 3 + grid - 1) % grid)
}

#[inline]
pub fn cell_index(pos: Vec2, grid: u32) -> u32 {
    (pos.y >> 32) as u32 / 10 * grid + (pos.x >> 32) as u32 / 10
}

#[inline]
pub fn moved(pos: Vec2, vel: Vec2, grid: u32) -> Vec2 {
    let side = i64::from(grid) * 10 * ONE;
    let wrap = |at: i64| match at {
        ..0 => at + side,
        _ if at >= side => at - side,
        _ => at,
    };
    let Vec2 { x, y } = pos.plus(vel.times(DT));
    Vec2 { x: wrap(x), y: wrap(y) }
}

#[inline]
pub fn closing(apart: Vec2, vel: Vec2) -> bool {
    let squared = apart.dot(apart);
    squared > 0 && squared < ONE && apart.dot(vel) < 0
}

#[inline]
pub fn recoil(apart: Vec2) -> Vec2 {
    apart.times(div(SPEED, apart.length()))
}

impl Search for InPlace {
    #[inline]
    fn collide(&self, seen: &Seen, around: &[u32; 9], me: u32, pos: Vec2, vel: Vec2) -> Option<Vec2> {
        for &cell in around {
            for &other in &seen.contents[cell as usize] {
                let apart = pos.minus(seen.pos[other as usize]);
                if closing(apart, vel) && other != me {
                    return Some(apart);
                }
            }
        }
        None
    }
}

impl Seen {
    fn step(&self, search: &impl Search, first: usize, bodies: &mut [Body], next: &mut [Vec2], moves: &mut Vec<Move>) {
        for (me, ((body, next), &old)) in (first as u32..).zip(bodies.iter_mut().zip(next).zip(&self.pos[first..])) {
            let pos = moved(old, body.vel, self.grid);
            *next = pos;
            if let Some(apart) = search.collide(self, &self.around[body.cell as usize], me, pos, body.vel) {
                body.vel = recoil(apart);
                body.hits += 1;
            }
            let cell = cell_index(pos, self.grid);
            if cell != body.cell {
                moves.push(Move { point: me, from: body.cell, to: cell });
                body.cell = cell;
            }
        }
    }
}

impl<S> Swarm<S> {
    /// With several `threads`, it steps on rayon's pool.
    pub fn new(search: S, grid: u32, points: u32, threads: usize) -> Swarm<S> {
        let point = |(pos, vel)| (pos, Body { vel, hits: 0, cell: cell_index(pos, grid) });
        let (pos, bodies): (Vec<_>, Vec<_>) = spawn(grid, points).map(point).unzip();
        let cells = 0..grid * grid;
        let contents = cells.clone().map(|_| Vec::with_capacity(8)).collect();
        let seen = Seen { grid, pos: pos.clone(), around: cells.map(|cell| around(cell, grid)).collect(), contents };

        let sent = vec![Vec::new(); if threads == 1 { 1 } else { threads * 4 }];
        let mut arriving = sent.clone();
        arriving[0].extend(bodies.iter().zip(0..).map(|(body, point)| Move { point, from: body.cell, to: body.cell }));
        Swarm { seen, search, bodies, next: pos, sent, arriving }
    }
}

impl<S: Search> Twin for Swarm<S> {
    fn step(&mut self) {
        let Swarm { seen, search, bodies, next, sent, arriving } = self;
        search.prepare(seen);
        if let [moves] = &mut sent[..] {
            seen.step(search, 0, bodies, next, moves);
        } else {
            let size = bodies.len().div_ceil(sent.len()).max(1);
            let parts = bodies.par_chunks_mut(size).zip(next.par_chunks_mut(size)).zip(&mut *sent).enumerate();
            parts.for_each(|(part, ((bodies, next), moves))| seen.step(search, part * size, bodies, next, moves));
        }
        for Move { point, from, to } in arriving.iter_mut().flat_map(|moves| moves.drain(..)) {
            seen.contents[from as usize].retain(|&other| other != point);
            seen.contents[to as usize].push(point);
        }
        std::mem::swap(sent, arriving);
        std::mem::swap(&mut seen.pos, next);
    }

    fn report(&self) -> String {
        let hits: u32 = self.bodies.iter().map(|body| body.hits).sum();
        format!("hits {hits} sum {}", checksum(self.seen.pos.iter().map(|pos| pos.digest())))
    }
}
