//! What the built-ins charge, and that no value can make them work unpaid.

use nsl_std::{Array, Budget, Error, Map, Printer, Str, Stream, Value, compare, equal};

fn cost<T>(operation: impl FnOnce(&mut Budget) -> Result<T, Error>) -> u64 {
    let mut budget = Budget::new(1_000_000, u32::MAX);
    operation(&mut budget).unwrap();
    1_000_000 - budget.steps_left()
}

fn text(bytes: usize) -> Str {
    Str::from("x".repeat(bytes))
}

fn repeat<T: Clone>(item: T, count: usize) -> Array<T> {
    Array::from(vec![item; count])
}

#[test]
fn exactly_the_given_steps_succeed() {
    let mut budget = Budget::new(2, 0);
    assert_eq!([budget.step(), budget.step()], [Ok(()); 2]);
    assert_eq!([budget.step(), budget.step(), budget.walk(64)], [Err(Error::StepLimit); 3]);
    assert_eq!(budget.walk(63), Ok(()));
    budget.refill(2);
    assert_eq!([budget.walk(192), budget.walk(191)], [Err(Error::StepLimit), Ok(())]);
    assert_eq!(budget.steps_left(), 0);
}

#[test]
fn arrays_charge_for_what_they_walk() {
    // Ten steps for the elements alone, and a hundred with what is inside them.
    let array = repeat(text(9), 640);
    assert_eq!(cost(|budget| array.clone().try_push(text(640), budget)), 0);
    assert_eq!(cost(|budget| array.clone().try_reverse(budget)), 10);
    assert_eq!(cost(|budget| array.clone().shuffle(&mut Stream::default(), budget)), 10);
    assert_eq!(cost(|budget| array.clone().try_insert(320, text(0), budget)), 5);
    assert_eq!(cost(|budget| array.clone().remove_at(319, budget)), 5);
    assert_eq!(cost(|budget| array.clone().try_sort(budget)), 100);
    assert_eq!(cost(|budget| array.clone().try_remove(&text(9), budget)), 100);
    assert_eq!(cost(|budget| array.try_contains(&text(9), budget)), 100);
    assert_eq!(cost(|budget| array.index_of(&text(0), budget)), 100);
    assert_eq!(cost(|budget| array.slice(64, 128, budget)), 10);
    assert_eq!(cost(|budget| array.clone().try_concat(&repeat(text(1), 64), budget)), 10 + 2);
    assert_eq!(cost(|budget| array.clone().try_append(&repeat(text(1), 64), budget)), 2);
    assert_eq!(cost(|budget| Array::filled(640, text(9), budget)), 100);
}

#[test]
fn maps_and_strings_charge_for_what_they_walk() {
    let map: Map<i64, Str> = (0..640).map(|key| (key, text(9))).collect();
    assert_eq!([cost(|budget| map.try_get(&1, budget)), cost(|budget| map.clone().set(1, text(640), budget))], [0, 0]);
    assert_eq!([cost(|budget| map.try_keys(budget)), cost(|budget| map.try_values(budget))], [10, 100]);
    assert_eq!(cost(|budget| Map::new().set(text(128), true, budget)), 2);
    let long = text(640);
    assert_eq!(cost(|budget| long.length(budget)), 10);
    assert_eq!(cost(|budget| long.slice(100, 128, budget)), 2);
    assert_eq!(cost(|budget| long.contains_text(&text(1), budget)), 10);
    assert_eq!(cost(|budget| long.split_by(&text(1), budget)), 10);
    assert_eq!(cost(|budget| long.clone().try_concat(&text(64), budget)), 10 + 1);
    assert_eq!(cost(|budget| long.clone().try_append(&text(64), budget)), 1);
    let mut out = Printer::new(1000, &[]);
    long.show(&mut out);
    assert_eq!(cost(|budget| out.finish(budget)), 10);
}

#[test]
fn comparing_costs_the_lighter_side_whether_or_not_it_is_shared() {
    let (heavy, light) = (repeat(text(9), 6400), repeat(text(9), 640));
    assert_eq!(cost(|budget| equal(&heavy, &heavy.clone(), budget)), 1000);
    assert_eq!(cost(|budget| equal(&heavy, &repeat(text(9), 6400), budget)), 1000);
    assert_eq!(cost(|budget| compare(&heavy, &light, budget)), 100);
    assert_eq!(cost(|budget| compare(&light, &heavy, budget)), 100);
}

#[test]
fn the_last_step_pays_for_an_exact_weight() {
    for (bytes, affordable) in [(638, true), (639, false)] {
        let value = Array::from([text(bytes)]);
        assert_eq!(value.try_contains(&text(0), &mut Budget::new(9, 9)).is_ok(), affordable);
        assert_eq!(equal(&value, &value, &mut Budget::new(9, 9)).is_ok(), affordable);
        assert_eq!(Array::filled(1, text(bytes), &mut Budget::new(9, 9)).is_ok(), affordable);
    }
}

#[test]
fn a_hugely_shared_value_trips_a_limit_instead_of_hanging() {
    fn widen<T: Clone>(item: T) -> Array<Map<i64, T>> {
        repeat((0..1000).map(|key| (key, item.clone())).collect(), 1000)
    }
    let huge = widen(widen(widen(widen(text(0)))));
    let budget = &mut Budget::new(1000, 10_000);
    assert_eq!(equal(&huge, &huge, budget), Err(Error::StepLimit));
    assert_eq!(huge.clone().try_sort(budget), Err(Error::StepLimit));
    assert_eq!(Array::filled(2, huge.clone(), budget).err(), Some(Error::StepLimit));
    assert_eq!(Map::new().set(huge.clone(), true, budget), Err(Error::StepLimit));
    assert_eq!(cost(|budget| equal(&huge, &Array::new(), budget)), 0);
    let mut out = Printer::new(10_000, &[]);
    huge.show(&mut out);
    assert_eq!(out.finish(budget), Err(Error::SizeLimit));
}
