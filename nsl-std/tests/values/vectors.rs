//! Vector arithmetic and functions.

use nsl_std::{Error, Float, Vec2, Vec3};

use crate::samples::{Samples, edges, float, saturate, wide};

fn vec2(x: i64, y: i64) -> Vec2 {
    Vec2::new(Float::from_int(x), Float::from_int(y))
}

fn vec3(x: i64, y: i64, z: i64) -> Vec3 {
    Vec3::new(Float::from_int(x), Float::from_int(y), Float::from_int(z))
}

fn check_lengths(x: Float, y: Float, z: Float) {
    let exact = |sides: &[Float]| sides.iter().map(|&side| wide(side).pow(2) as u128).sum::<u128>().isqrt() as i128;
    let (flat, solid) = (Vec2::new(x, y), Vec3::new(x, y, z));
    assert_eq!(flat.length(), saturate(exact(&[x, y])), "{flat}");
    assert_eq!(solid.length(), saturate(exact(&[x, y, z])), "{solid}");
    assert_eq!((flat.length_squared(), solid.length_squared()), (flat.dot(flat), solid.dot(solid)));
}

#[test]
fn lengths_are_exact_over_the_whole_range() {
    let edges = edges();
    for &x in &edges {
        edges.iter().step_by(5).for_each(|&y| check_lengths(x, y, x));
    }
    let mut samples = Samples(1);
    for _ in 0..20_000 {
        check_lengths(samples.float(), samples.float(), samples.float());
        // Around this length the guess is at its worst, and the slow path takes over.
        check_lengths(samples.within(120_000), samples.within(120_000), samples.within(120_000));
        let unit = wide(samples.float()) / 8;
        check_lengths(saturate(3 * unit), saturate(4 * unit), Float::from_bits(1));
    }
}

#[test]
fn a_length_is_given_up_only_beyond_its_bound() {
    let (mut samples, edges) = (Samples(2), edges());
    let check = |v: Vec2, bound: Float| {
        for (limited, exact) in [(v.length_up_to(bound), v.length()), (v.square_up_to(bound), v.length_squared())] {
            assert!(limited == exact || limited == Float::MAX && exact > bound, "{v} against {bound}");
        }
    };
    for x in edges.iter().copied().chain(samples.floats(2_000)) {
        for v in [Vec2::new(x, Float::ZERO), Vec2::new(samples.float(), x)] {
            let close = [v.length(), v.length_squared()].map(|it| [-1, 0, 1].map(|off| saturate(wide(it) + off)));
            close.as_flattened().iter().chain(edges.iter().step_by(9)).for_each(|&bound| check(v, bound));
        }
    }
    assert_eq!(vec3(1, 1, -3).length_up_to(float("2.9")), Float::MAX);
    assert_eq!(vec3(1, 3, 1).square_up_to(float("8.9")), Float::MAX);
}

#[test]
fn arithmetic_works_per_component() {
    let (a, b) = (vec2(3, 4), vec2(1, -2));
    assert_eq!([a + b, a - b, -b], [vec2(4, 2), vec2(2, 6), vec2(-1, 2)]);
    assert_eq!([a * float("2"), float("2") * a], [vec2(6, 8); 2]);
    assert_eq!([a.divide(float("0.5")), a.divide(Float::ZERO)], [Ok(vec2(6, 8)), Err(Error::DivideByZero)]);
    assert_eq!(a.lerp(b, float("0.5")), vec2(2, 1));
    assert_eq!(vec3(1, 2, -3).to_f32(), [1.0, 2.0, -3.0]);
    assert!(vec2(1, 9) < vec2(2, 0) && vec3(1, 1, 1) < vec3(1, 1, 2));
}

#[test]
fn functions_follow_their_formulas() {
    let (a, b) = (vec2(3, 4), vec2(1, -2));
    assert_eq!([a.dot(b), a.cross(b), a.distance(vec2(6, 8))], [-5, -10, 5].map(Float::from_int));
    assert_eq!(vec3(1, 2, 3).cross(vec3(4, 5, 6)), vec3(-3, 6, -3));
    assert_eq!([vec2(0, -8).normalize(), Vec2::ZERO.normalize()], [vec2(0, -1), Vec2::ZERO]);
    assert_eq!(Vec2::new(Float::from_bits(1), Float::ZERO).normalize(), vec2(1, 0));
    assert_eq!(vec2(46_341, 0).length_squared(), Float::MAX);
    assert_eq!([a.rotate(Float::HALF_PI), a.rotate(-Float::HALF_PI)], [vec2(-4, 3), vec2(4, -3)]);
    assert_eq!(a.angle_to(vec2(3, 9)), Float::HALF_PI);
}
