//! swarm.nsl written by hand: dense arrays, plain indices, no history and no checks for overflow.
//!
//! It prints the same line as the NSL program, and the same figures as `--stats`.

mod fixed;

use std::time::Instant;

use clap::Parser;
use rayon::prelude::*;

use crate::fixed::{ONE, Vec2, div, mul};

const DT: i64 = ONE / 30;
const SPEED: i64 = 6 * ONE;

#[derive(Parser)]
struct Arguments {
    /// Cells along each side.
    #[arg(long, default_value_t = 100)]
    grid: usize,
    #[arg(long, default_value_t = 50_000)]
    points: usize,
    #[arg(long, default_value_t = 200)]
    frames: usize,
    #[arg(long, default_value_t = 1)]
    threads: usize,
}

struct Body {
    vel: Vec2,
    hits: u32,
    cell: u32,
}

struct Move {
    point: u32,
    from: u32,
    to: u32,
}

/// The previous frame, as the points see it.
struct Seen {
    grid: i64,
    pos: Vec<Vec2>,
    around: Vec<[u32; 9]>,
    contents: Vec<Vec<u32>>,
}

fn cell_index(pos: Vec2, grid: i64) -> u32 {
    ((pos.y >> 32) / 10 * grid + (pos.x >> 32) / 10) as u32
}

fn closing(apart: Vec2, vel: Vec2) -> bool {
    let squared = apart.dot(apart);
    squared > 0 && squared < ONE && apart.dot(vel) < 0
}

impl Seen {
    fn collide(&self, me: u32, pos: Vec2, body: &Body) -> Option<Vec2> {
        for &cell in &self.around[body.cell as usize] {
            for &other in &self.contents[cell as usize] {
                let apart = pos.minus(self.pos[other as usize]);
                if closing(apart, body.vel) && other != me {
                    return Some(apart);
                }
            }
        }
        None
    }

    fn step(&self, first: usize, bodies: &mut [Body], next: &mut [Vec2], moves: &mut Vec<Move>) {
        let side = self.grid * 10 * ONE;
        let wrap = |at: i64| match at {
            ..0 => at + side,
            _ if at >= side => at - side,
            _ => at,
        };
        for (me, ((body, next), old)) in (first as u32..).zip(bodies.iter_mut().zip(next).zip(&self.pos[first..])) {
            let pos = Vec2 { x: wrap(old.x + mul(body.vel.x, DT)), y: wrap(old.y + mul(body.vel.y, DT)) };
            *next = pos;
            if let Some(apart) = self.collide(me, pos, body) {
                body.vel = apart.times(div(SPEED, apart.length()));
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

fn spawn(grid: i64, points: usize) -> (Vec<Vec2>, Vec<Body>) {
    let mut seed = 1_i64;
    let mut next = |bound: i64| {
        seed = (seed * 1_103_515_245 + 12_345) % (1 << 31);
        seed / 256 % bound
    };
    let point = |_| {
        let pos = Vec2 { x: next(grid * 640) << 26, y: next(grid * 640) << 26 };
        let vel = Vec2 { x: (next(513) - 256) << 26, y: (next(513) - 256) << 26 };
        (pos, Body { vel, hits: 0, cell: cell_index(pos, grid) })
    };
    (0..points).map(point).unzip()
}

fn run(Arguments { grid, points, frames, threads }: Arguments) {
    let (pos, mut bodies) = spawn(grid as i64, points);
    let around = |cell: usize| {
        std::array::from_fn(|k| {
            ((cell / grid + k / 3 + grid - 1) % grid * grid + (cell + k % 3 + grid - 1) % grid) as u32
        })
    };
    let (mut next, cells) = (pos.clone(), 0..grid * grid);
    let contents = cells.clone().map(|_| Vec::with_capacity(8)).collect();
    let mut seen = Seen { grid: grid as i64, pos, around: cells.map(around).collect(), contents };

    let parts = if threads == 1 { 1 } else { threads * 4 };
    let size = points.div_ceil(parts).max(1);
    let lanes = || (0..parts).map(|_| Vec::new()).collect::<Vec<Vec<Move>>>();
    let (mut sent, mut arriving) = (lanes(), lanes());
    arriving[0].extend(bodies.iter().zip(0..).map(|(body, point)| Move { point, from: body.cell, to: body.cell }));

    let mut times_ms = Vec::with_capacity(frames);
    for _ in 0..frames {
        let start = Instant::now();
        if parts == 1 {
            seen.step(0, &mut bodies, &mut next, &mut sent[0]);
        } else {
            let chunks = bodies.par_chunks_mut(size).zip(next.par_chunks_mut(size)).zip(&mut sent).enumerate();
            chunks.for_each(|(part, ((bodies, next), moves))| seen.step(part * size, bodies, next, moves));
        }
        for Move { point, from, to } in arriving.iter_mut().flat_map(|lane| lane.drain(..)) {
            seen.contents[from as usize].retain(|&other| other != point);
            seen.contents[to as usize].push(point);
        }
        std::mem::swap(&mut sent, &mut arriving);
        std::mem::swap(&mut seen.pos, &mut next);
        times_ms.push(start.elapsed().as_secs_f64() * 1e3);
    }

    let hits: u32 = bodies.iter().map(|body| body.hits).sum();
    let sum = seen.pos.iter().fold(0, |sum, pos| (sum * 31 + (pos.x >> 22) + (pos.y >> 22)) % 1_000_000_007);
    println!("hits {hits} sum {sum}");
    times_ms.sort_by(f64::total_cmp);
    eprintln!("{}", serde_json::json!({ "frames": frames, "median_frame_ms": times_ms.get(frames / 2) }));
}

fn main() {
    let arguments = Arguments::parse();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads).build().expect("threads can be started");
    pool.install(|| run(arguments));
}
