use nsl_std::Stream;

use super::*;
use crate::schema::Schema;

static SCHEMA: Schema = Schema { enums: &[], records: &[], classes: &[], routines: &[] };

/// Follows a position and a velocity from frame to frame, as a server and a client do. Gives the surprises.
fn follow(frames: &[[i64; 2]]) -> Vec<Vec<(usize, Edit)>> {
    let layout = Layout { schema: &SCHEMA, shapes: vec![Shape::Float; 2], gaps: vec![0; 3] };
    let frames = Vec::from_iter(frames.iter().map(|floats| floats.map(i64::to_le_bytes).concat()));
    let (mut server, mut client) = (Ghost::still(&layout, &frames[0]), Ghost::blank(&layout));
    server.head_for(&layout, 0, &frames[1]);
    client.apply(&layout, 0, &server.introduction(&layout, 0, false)).unwrap();
    let mut surprises = Vec::new();
    for (frame, pair) in (1..).zip(frames[1..].windows(2)) {
        let (mut surprise, mut body) = (Surprise::default(), Writer::default());
        server.correct(&layout, frame, [&pair[0], &pair[1]], &mut surprise.edits);
        client.apply(&layout, frame, &surprise).unwrap();
        client.write_body(&layout, frame, &mut body);
        assert_eq!(body.bytes, pair[0], "frame {frame}");
        surprises.extend((!surprise.is_none()).then_some(surprise.edits));
    }
    surprises
}

#[test]
fn steady_motion_brings_no_surprise() {
    assert!(follow(&[[10, 3], [13, 3], [16, 3], [19, 3]]).is_empty());
}

#[test]
fn a_turn_is_one_surprise_whether_the_velocity_changes_before_or_after_the_move() {
    let before = follow(&[[10, 3], [13, 3], [11, -2], [9, -2], [7, -2]]);
    assert_eq!(before, [[(0, Edit::Number { change: -2, slope: -2 }), (1, Edit::Value(-2))]]);
    let after = follow(&[[10, 3], [13, 3], [16, -2], [14, -2], [12, -2], [10, -2]]);
    assert_eq!(after, [[(0, Edit::Slope(-2)), (1, Edit::Value(-2))]]);
}

#[test]
fn what_jumps_twice_gets_no_slope_and_what_keeps_changing_does() {
    let course = |values: &[i64]| follow(&Vec::from_iter(values.iter().map(|&value| [value, 0]))).concat();
    assert_eq!(course(&[1, 1, 1, 5, 2, 2, 2]), [(0, Edit::Value(5)), (0, Edit::Value(2))]);
    assert_eq!(course(&[0, 0, 0, 1, 3, 6]), [(0, Edit::Value(1)), (0, Edit::Number { change: 2, slope: 2 })]);
}

#[test]
fn the_client_follows_any_course() {
    let mut random = Stream::from_seed(4);
    let (mut values, mut steps) = ([0_i64; 2], [0; 2]);
    follow(&Vec::from_iter((0..5000).map(|_| {
        for (value, step) in values.iter_mut().zip(&mut steps) {
            *step = *[0, 1, -7, i64::MAX].get(random.int(12).unwrap() as usize).unwrap_or(step);
            *value = value.wrapping_add(*step);
        }
        values
    })));
}
