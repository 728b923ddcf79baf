//! The bounds on traffic that docs/performance.md reports. Bytes are the same in every run.

use nsl_traffic::{Scenario, Variant, measure};

#[test]
fn the_whole_world_takes_at_most_eight_bytes_a_frame_however_large_it_is() {
    for points in [100, 10_000] {
        let traffic = measure(Scenario::Whole { points }, 1).unwrap();
        assert_eq!(traffic.points_in_view, f64::from(points));
        assert!(traffic.bytes_down <= 8.0, "{points} points: {traffic:?}");
    }
}

fn beats_the_formula(density: u32, side: u32, variant: Variant, times: f64) {
    let traffic = measure(Scenario::Partial { density, side, variant }, 1).unwrap();
    assert!(traffic.points_in_view > 0.8 * f64::from(density * side * side), "{traffic:?}");
    assert!(times * traffic.bytes_down <= traffic.formula(), "{density} points a cell: {traffic:?}");
}

#[test]
fn a_view_of_11_cells_a_side_takes_a_fifth_of_state_transfer() {
    for density in [2, 5] {
        beats_the_formula(density, 11, Variant::AlongARow, 5.0);
    }
}

#[test]
fn a_view_of_21_cells_a_side_takes_a_tenth_of_state_transfer() {
    for density in [2, 5] {
        beats_the_formula(density, 21, Variant::AlongARow, 10.0);
    }
}

#[test]
fn a_standard_grid_with_shared_velocities_does_as_well() {
    beats_the_formula(2, 11, Variant::StdGrid, 5.0);
}
