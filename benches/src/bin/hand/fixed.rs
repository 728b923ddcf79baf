//! Q32.32 arithmetic on raw bits. Nothing in swarm can overflow, so none of it saturates.

pub const ONE: i64 = 1 << 32;

#[derive(Clone, Copy)]
pub struct Vec2 {
    pub x: i64,
    pub y: i64,
}

/// Rounds toward zero, as NSL does.
pub fn mul(a: i64, b: i64) -> i64 {
    let wide = i128::from(a) * i128::from(b);
    ((wide + (wide >> 127 & 0xFFFF_FFFF)) >> 32) as i64
}

pub fn div(a: i64, b: i64) -> i64 {
    ((i128::from(a) << 32) / i128::from(b)) as i64
}

impl Vec2 {
    pub fn minus(self, other: Vec2) -> Vec2 {
        Vec2 { x: self.x - other.x, y: self.y - other.y }
    }

    pub fn times(self, factor: i64) -> Vec2 {
        Vec2 { x: mul(self.x, factor), y: mul(self.y, factor) }
    }

    pub fn dot(self, other: Vec2) -> i64 {
        mul(self.x, other.x) + mul(self.y, other.y)
    }

    /// Guessed with an `f64`, and then settled exactly in integers.
    pub fn length(self) -> i64 {
        let square = |value: i64| i128::from(value) * i128::from(value);
        let sum = square(self.x) + square(self.y);
        let (x, y) = (self.x as f64, self.y as f64);
        let mut root = (x * x + y * y).sqrt() as i64;
        while square(root) > sum {
            root -= 1;
        }
        while square(root + 1) <= sum {
            root += 1;
        }
        root
    }
}
