//! The random numbers of dice.nsl, and the sum that ends each report.

#[derive(Clone, Copy)]
pub struct Dice(pub u32);

impl Dice {
    /// A number from 0 to `sides` - 1.
    #[inline]
    pub fn roll(&mut self, sides: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
        self.0 / 256 % sides
    }

    /// A number from -`most` to `most`.
    #[inline]
    pub fn spread(&mut self, most: u32) -> i64 {
        i64::from(self.roll(2 * most + 1)) - i64::from(most)
    }

    /// Dice for a newborn.
    pub fn split(&mut self) -> Dice {
        Dice(self.roll(1_000_000))
    }
}

pub fn checksum(values: impl IntoIterator<Item = i64>) -> i64 {
    values.into_iter().fold(0, |sum, value| (sum * 31 + value) % 1_000_000_007)
}
