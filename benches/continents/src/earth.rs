//! Where the players are, and when they play.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use nsl_cluster_simulation::{Weather, ms};

pub const CONTINENTS: [&str; 3] = ["America", "Europe", "Asia"];
pub const EUROPE: usize = 1;

/// In milliseconds, between data centres in Virginia, Frankfurt and Singapore.
pub const ROUND_TRIPS: [[u64; 3]; 3] = [[1, 90, 220], [90, 1, 160], [220, 160, 1]];
/// From a player to the data centre of its own continent.
pub const LAST_MILE: RangeInclusive<u64> = 10..=50;
/// Eight in the evening in each of those places, in UTC.
const BUSIEST_HOURS: [f64; 3] = [1.0, 19.0, 12.0];

/// How many play on one continent in the course of a day.
#[derive(Clone, Copy)]
pub struct Day {
    fewest: f64,
    most: f64,
    /// The power of a cosine.
    sharpness: i32,
}

impl Day {
    pub const OF_EVENINGS: Day = Day { fewest: 1.0, most: 16.0, sharpness: 3 };
    pub const FLAT: Day = Day { fewest: 3.0, most: 15.0, sharpness: 1 };

    pub fn players(&self, continent: usize, hour: f64) -> f64 {
        let height = (1.0 + ((hour - BUSIEST_HOURS[continent]) / 24.0 * TAU).cos()) / 2.0;
        self.fewest + (self.most - self.fewest) * height.powi(self.sharpness)
    }
}

/// A player's way to each data centre.
pub fn weathers(continent: usize, last_mile: u64) -> Vec<Weather> {
    let weather = |far| Weather { jitter: ms(2), has_datagrams: true, ..Weather::round_trip(last_mile + far) };
    ROUND_TRIPS[continent].map(weather).into()
}
