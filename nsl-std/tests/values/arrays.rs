//! Arrays against `Vec`.

use std::ptr;

use nsl_std::{Array, Budget, Error, Stream};

use crate::samples::{Samples, ample};

#[test]
fn changes_match_a_vec_and_never_reach_a_copy() -> Result<(), Error> {
    let (mut samples, budget) = (Samples(1), &mut ample());
    let (mut array, mut model) = (Array::<i64>::new(), Vec::new());
    for _ in 0..10_000 {
        let copy = (samples.below(2) == 0).then(|| (array.clone(), model.clone()));
        let (item, index) = (samples.below(10), samples.below(array.length() + 1));
        let (position, found) = (index as usize, model.iter().position(|&candidate| candidate == item));
        assert_eq!(array.index_of(&item, budget)?, found.map_or(-1, |position| position as i64));
        assert_eq!(array.try_contains(&item, budget)?, found.is_some());
        match samples.below(10) {
            0 => {
                array.try_push(item, budget)?;
                model.push(item);
            }
            1 => {
                array.try_insert(index, item, budget)?;
                model.insert(position, item);
            }
            2 => assert_eq!(array.try_pop().ok(), model.pop()),
            3 if position < model.len() => assert_eq!(array.remove_at(index, budget)?, model.remove(position)),
            4 if position < model.len() => (*array.try_get_mut(index)?, model[position]) = (item, item),
            5 => assert_eq!(array.try_remove(&item, budget)?, found.map(|position| model.remove(position)).is_some()),
            6 => {
                array.try_sort(budget)?;
                model.sort();
            }
            7 => {
                array.try_reverse(budget)?;
                model.reverse();
            }
            8 if model.len() < 50 => {
                array.try_append(&array.slice(0, index, budget)?, budget)?;
                model.extend_from_within(..position);
            }
            9 if item == 0 => {
                array.clear();
                model.clear();
            }
            _ => {}
        }
        assert_eq!(array.as_slice(), model);
        if let Some((copy, model_before)) = copy {
            assert_eq!(copy.as_slice(), model_before);
            assert_eq!((copy.cmp(&array), copy == array), (model_before.cmp(&model), model_before == model));
        }
    }
    Ok(())
}

#[test]
fn a_failed_operation_changes_and_copies_nothing() {
    let original: Array<i64> = (0..200).collect();
    let (mut array, budget) = (original.clone(), &mut Budget::new(0, 200));
    for index in [-1, 201, 1 << 32, i64::MIN, i64::MAX] {
        assert_eq!(array.try_get(index), Err(Error::IndexOutOfBounds));
        assert_eq!(array.try_get_mut(index), Err(Error::IndexOutOfBounds));
        assert_eq!(array.remove_at(index, budget), Err(Error::IndexOutOfBounds));
        assert_eq!(array.try_insert(index, 0, budget), Err(Error::IndexOutOfBounds));
        assert_eq!(array.slice(0, index, budget), Err(Error::IndexOutOfBounds));
        assert_eq!(array.slice(index, 200, budget), Err(Error::IndexOutOfBounds));
    }
    assert_eq!(array.try_get(200), Err(Error::IndexOutOfBounds));
    assert_eq!([array.try_push(0, budget), array.try_insert(200, 0, budget)], [Err(Error::SizeLimit); 2]);
    assert_eq!(array.try_append(&Array::from([0]), budget), Err(Error::SizeLimit));
    assert_eq!([array.try_sort(budget), array.try_reverse(budget)], [Err(Error::StepLimit); 2]);
    assert_eq!(array.shuffle(&mut Stream::default(), budget), Err(Error::StepLimit));
    assert_eq!(array.try_remove(&-1, &mut ample()), Ok(false));
    assert!(ptr::eq(array.as_slice(), original.as_slice()));
    assert_eq!(Array::<i64>::new().try_pop(), Err(Error::IndexOutOfBounds));
}

#[test]
fn new_arrays_may_reach_the_size_limit_but_not_pass_it() {
    let budget = &mut Budget::new(100, 2);
    assert_eq!(Array::filled(2, true, budget), Array::literal([true, true], budget));
    assert_eq!(Array::from([1]).try_concat(&Array::from([2]), budget), Ok(Array::from(vec![1, 2])));
    assert_eq!(Array::literal([1, 2, 3], budget), Err(Error::SizeLimit));
    assert_eq!(Array::filled(0, true, budget), Ok(Array::new()));
    assert_eq!(Array::filled(-1, true, budget), Err(Error::BadArgument));
    for count in [3, 1 << 32, i64::MAX] {
        assert_eq!(Array::filled(count, true, budget), Err(Error::SizeLimit));
    }
}

#[test]
fn clone_from_shares_the_source() {
    let (source, mut target) = (Array::from([1, 2]), Array::from([3]));
    for _ in 0..2 {
        target.clone_from(&source);
        assert!(ptr::eq(target.as_slice(), source.as_slice()));
    }
}
