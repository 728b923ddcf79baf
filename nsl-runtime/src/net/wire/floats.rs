//! Floats, each told against whichever guess is nearest. All of it is exact.
//!
//! | method | what is sent |
//! | --- | --- |
//! | `PLAIN` | the float |
//! | `ROUND` | how many zeros it ends in, and the rest |
//! | `TURN` | its sign, and how far it is from keeping the length of the last vector in this place |
//! | any other | how far it is from a recent float, as that is, or times or divided by `FPS` |

use super::bits::{BitReader, BitWriter, Size, size_of};
use crate::codec::{Malformed, zigzag};

const PLAIN: u8 = 0;
const ROUND: u8 = 1;
const TURN: u8 = 2;
const FIRST_ECHO: u8 = 3;
const METHOD_BITS: u32 = 5;
const ZEROS_BITS: u32 = 6;
/// Enough for a position, a velocity and their slopes, in three dimensions.
const RECENT: usize = 9;
/// A guess must be nearer than chance would make it, or `PLAIN` would seldom be kept.
const LUCK_BITS: u32 = 4;

/// What the floats in one place have been like.
#[derive(Clone, Copy, Default)]
pub(super) struct FloatHabit {
    method: u8,
    plain: Size,
    miss: Size,
    /// Of the last float here and the one before it, taken as a vector.
    squared_length: u128,
}

pub(super) struct Floats {
    fps: i64,
    /// Three guesses from each recent float, the latest first.
    echoes: [i64; 3 * RECENT],
}

fn square(bits: i64) -> u128 {
    u128::from(bits.unsigned_abs()).pow(2)
}

impl Floats {
    pub fn new(fps: u32) -> Floats {
        Floats { fps: fps.max(1).into(), echoes: [0; _] }
    }

    pub fn write(&mut self, bits: i64, habit: &mut FloatHabit, out: &mut BitWriter) {
        let zeros = bits.trailing_zeros() % i64::BITS;
        let echo = |method: u8| (method, bits.wrapping_sub(self.echoes[usize::from(method - FIRST_ECHO)]));
        // A server does this for every float of every client, so only the guesses that can win are weighed.
        let distances = self.echoes.iter().map(|&echo| bits.wrapping_sub(echo).unsigned_abs());
        let nearest = distances.zip(0..).map(|(distance, place)| distance.min(u64::MAX >> 8) << 8 | place).min();
        let rest_of_length = habit.squared_length.saturating_sub(square(self.echoes[0]));
        let may_be_turn = rest_of_length.abs_diff(square(bits)) <= square(bits) >> LUCK_BITS;
        let guesses = [
            Some((PLAIN, bits)),
            Some((ROUND, bits >> zeros)),
            may_be_turn.then(|| (TURN, bits.wrapping_abs().wrapping_sub(self.turn(habit)))),
            nearest.map(|nearest| echo(FIRST_ECHO + nearest as u8)),
            (habit.method >= FIRST_ECHO).then(|| echo(habit.method)),
        ];
        let cost = |&(method, miss): &(u8, i64)| {
            let switch = if method == habit.method { 0 } else { METHOD_BITS };
            size_of(zigzag(miss))
                + match method {
                    PLAIN => 0,
                    ROUND => switch + ZEROS_BITS,
                    _ => switch + LUCK_BITS,
                }
        };
        let (method, miss) = guesses.into_iter().flatten().min_by_key(cost).expect("there are methods");
        out.choice(method, METHOD_BITS, &mut habit.method);
        match method {
            ROUND => out.bits(zeros.into(), ZEROS_BITS),
            TURN => _ = out.flag(bits < 0),
            _ => {}
        }
        out.signed(miss, if method == PLAIN { &mut habit.plain } else { &mut habit.miss });
        self.remember(bits, habit);
    }

    pub fn read(&mut self, habit: &mut FloatHabit, from: &mut BitReader<'_>) -> Result<i64, Malformed> {
        let bits = match from.choice(METHOD_BITS, &mut habit.method)? {
            PLAIN => from.signed(&mut habit.plain)?,
            ROUND => {
                let zeros = from.bits(ZEROS_BITS)?;
                from.signed(&mut habit.miss)? << zeros
            }
            TURN => {
                let sign = if from.flag()? { -1 } else { 1 };
                from.signed(&mut habit.miss)?.wrapping_add(self.turn(habit)).wrapping_mul(sign)
            }
            echo => {
                let echo = self.echoes.get(usize::from(echo - FIRST_ECHO));
                echo.ok_or(Malformed("a float told in an unknown way"))?.wrapping_add(from.signed(&mut habit.miss)?)
            }
        };
        self.remember(bits, habit);
        Ok(bits)
    }

    fn turn(&self, habit: &FloatHabit) -> i64 {
        habit.squared_length.saturating_sub(square(self.echoes[0])).isqrt() as i64
    }

    fn remember(&mut self, bits: i64, habit: &mut FloatHabit) {
        habit.squared_length = square(self.echoes[0]) + square(bits);
        self.echoes.copy_within(..3 * (RECENT - 1), 3);
        self.echoes[..3].copy_from_slice(&[bits, bits.wrapping_mul(self.fps), bits / self.fps]);
    }
}

#[cfg(test)]
mod tests {
    use nsl_std::Stream;

    use super::*;

    /// The bits that an item takes on average. Each float of an item has a place of its own.
    fn bits_for<const N: usize>(mut item: impl FnMut(&mut Stream) -> [i64; N]) -> usize {
        let mut random = Stream::from_seed(3);
        let items = Vec::from_iter((0..500).map(|_| item(&mut random)));
        let (mut floats, mut habits, mut out) = (Floats::new(30), [FloatHabit::default(); N], BitWriter::default());
        for item in &items {
            item.iter().zip(&mut habits).for_each(|(&bits, habit)| floats.write(bits, habit, &mut out));
        }
        let bytes = out.finish();
        let (mut floats, mut habits, mut from) = (Floats::new(30), [FloatHabit::default(); N], BitReader::new(&bytes));
        for item in &items {
            assert_eq!(&habits.each_mut().map(|habit| floats.read(habit, &mut from).unwrap()), item);
        }
        8 * bytes.len() / items.len()
    }

    /// It has 32 bits, with its sign.
    fn noise(random: &mut Stream) -> i64 {
        random.int(1 << 32).unwrap() - (1 << 31)
    }

    #[test]
    fn the_extremes_survive_in_any_order() {
        let edges = [0, 1, -1, 1 << 32, i64::MAX, i64::MIN, i64::MIN + 1, i64::MIN / 30, 1 << 62];
        bits_for(|random| [(); 3].map(|()| edges[random.int(9).unwrap() as usize]));
        bits_for(|random| [(); 3].map(|()| noise(random) << random.int(40).unwrap()));
    }

    #[test]
    fn noise_costs_little_more_than_it_has() {
        assert!(bits_for(|random| [noise(random)]) <= 35);
    }

    #[test]
    fn whole_numbers_are_short() {
        assert!(bits_for(|random| [random.int(100).unwrap() << 32]) <= 18);
    }

    #[test]
    fn a_turn_at_the_same_speed_costs_little_more_than_one_float() {
        let turn = |x: i64| [x, ((1 << 62) - x * x).isqrt() * if x % 2 == 0 { 1 } else { -1 }];
        assert!(bits_for(|random| turn(noise(random))) <= 42);
    }

    #[test]
    fn a_step_follows_from_its_velocity() {
        let moving = |x: i64, y: i64| [x, y, x / 30, y / 30];
        assert!(bits_for(|random| moving(noise(random), noise(random))) <= 2 * 35 + 6);
    }
}
