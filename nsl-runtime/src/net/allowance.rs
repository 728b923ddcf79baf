//! A budget that grows with each frame, up to a limit.

/// It may be overdrawn once, so that no single item is too large for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// All three are multiplied by `fps`, so that no rate is rounded.
    left: i64,
    per_frame: i64,
    most: i64,
    fps: i64,
}

impl Allowance {
    /// Starts full, with `most`.
    pub fn new(per_second: u32, most: u32, fps: u32) -> Allowance {
        let (per_frame, fps) = (i64::from(per_second), i64::from(fps));
        let most = (i64::from(most) * fps).max(per_frame);
        Allowance { left: most, per_frame, most, fps }
    }

    pub fn empty(&mut self) {
        self.left = 0;
    }

    pub fn next_frame(&mut self) {
        self.left = (self.left + self.per_frame).min(self.most);
    }

    /// Has a whole second's worth until the next frame.
    pub fn grant_a_second(&mut self) {
        self.left = self.left.max(self.per_frame * self.fps);
    }

    /// Rounded up.
    pub fn left(&self) -> usize {
        usize::try_from((self.left.max(0) + self.fps - 1) / self.fps).unwrap_or(usize::MAX)
    }

    /// A negative amount is a refund.
    pub fn spend(&mut self, amount: i64) {
        self.left -= amount * self.fps;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_below_one_a_frame_is_kept_exactly() {
        let (mut allowance, mut spent) = (Allowance::new(7, 2, 30), 0);
        for _ in 0..300 {
            while allowance.left() > 0 {
                allowance.spend(1);
                spent += 1;
            }
            allowance.next_frame();
        }
        assert_eq!(spent, 2 + 70);
    }
}
