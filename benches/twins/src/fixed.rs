//! Q32.32 arithmetic on raw bits. Nothing in these worlds can overflow, so none of it saturates.

pub const ONE: i64 = 1 << 32;
/// A frame, in seconds.
pub const DT: i64 = ONE / 30;

#[derive(Clone, Copy, Default)]
pub struct Vec2 {
    pub x: i64,
    pub y: i64,
}

/// Rounds toward zero, as NSL does.
#[inline]
pub fn mul(a: i64, b: i64) -> i64 {
    let wide = i128::from(a) * i128::from(b);
    ((wide + (wide >> 127 & 0xFFFF_FFFF)) >> 32) as i64
}

#[inline]
pub fn div(a: i64, b: i64) -> i64 {
    ((i128::from(a) << 32) / i128::from(b)) as i64
}

impl Vec2 {
    #[inline]
    pub fn whole(x: impl Into<i64>, y: impl Into<i64>) -> Vec2 {
        Vec2 { x: x.into() * ONE, y: y.into() * ONE }
    }

    #[inline]
    pub fn plus(self, other: Vec2) -> Vec2 {
        Vec2 { x: self.x + other.x, y: self.y + other.y }
    }

    #[inline]
    pub fn minus(self, other: Vec2) -> Vec2 {
        Vec2 { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline]
    pub fn times(self, factor: i64) -> Vec2 {
        Vec2 { x: mul(self.x, factor), y: mul(self.y, factor) }
    }

    /// One of so many equal parts.
    #[inline]
    pub fn part(self, parts: u32) -> Vec2 {
        Vec2 { x: self.x / i64::from(parts), y: self.y / i64::from(parts) }
    }

    #[inline]
    pub fn dot(self, other: Vec2) -> i64 {
        mul(self.x, other.x) + mul(self.y, other.y)
    }

    /// Guessed with an `f64`, and then settled exactly in integers.
    #[inline]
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

    /// What a position adds to a report's sum.
    pub fn digest(self) -> i64 {
        self.x / (ONE / 1024) + self.y / (ONE / 1024)
    }
}
