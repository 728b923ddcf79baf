//! A tuned search for the swarm: positions are copied into the order of their cells, and most are rejected by a box.

use crate::fixed::{ONE, Vec2};
use crate::swarm::{Search, Seen, closing};

#[derive(Clone, Default)]
pub struct Packed {
    /// Where each cell's points begin, and where the last one's end.
    starts: Vec<u32>,
    points: Vec<u32>,
    pos: Vec<Vec2>,
}

impl Search for Packed {
    fn prepare(&mut self, seen: &Seen) {
        self.points.clear();
        self.starts.clear();
        self.starts.push(0);
        for cell in &seen.contents {
            self.points.extend(cell);
            self.starts.push(self.points.len() as u32);
        }
        self.pos.clear();
        self.pos.extend(self.points.iter().map(|&point| seen.pos[point as usize]));
    }

    #[inline]
    fn collide(&self, _: &Seen, around: &[u32; 9], me: u32, pos: Vec2, vel: Vec2) -> Option<Vec2> {
        let scan = |first: u32, last: u32| {
            let (from, to) = (self.starts[first as usize] as usize, self.starts[last as usize + 1] as usize);
            self.pos[from..to].iter().zip(&self.points[from..to]).find_map(|(&at, &other)| {
                let apart = pos.minus(at);
                let is_near = (((apart.x + ONE) | (apart.y + ONE)) as u64) < 2 * ONE as u64;
                (is_near && closing(apart, vel) && other != me).then_some(apart)
            })
        };
        // A row is one run of cells, unless it wraps.
        around.chunks_exact(3).find_map(|row| {
            if row[0] + 2 == row[2] { scan(row[0], row[2]) } else { row.iter().find_map(|&cell| scan(cell, cell)) }
        })
    }
}
