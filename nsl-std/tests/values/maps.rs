//! Maps against `BTreeMap`.

use std::collections::BTreeMap;
use std::ptr;

use nsl_std::{Array, Budget, Error, Map, Str, Value, equal};

use crate::samples::{Samples, ample, shown};

fn assert_same(map: &Map<i64, i64>, model: &BTreeMap<i64, i64>) {
    assert!(map.iter().eq(model));
    assert_eq!((map.length() as usize, map.iter().len()), (model.len(), model.len()));
    assert_eq!(map.entry_after(None), model.first_key_value());
    assert_eq!(map.try_keys(&mut ample()), Ok(model.keys().copied().collect()));
    assert_eq!(map.try_values(&mut ample()), Ok(model.values().copied().collect()));
    assert_eq!(map, &model.clone().into_iter().collect());
}

#[test]
fn changes_match_a_btree_map_and_never_reach_a_copy() -> Result<(), Error> {
    let (mut samples, budget) = (Samples(1), &mut ample());
    let (mut map, mut model) = (Map::new(), BTreeMap::new());
    for round in 0..40 {
        let (copy, model_before) = (map.clone(), model.clone());
        for value in 0..800 {
            let key = samples.below(3000);
            assert_eq!(map.try_get(&key, budget), model.get(&key).ok_or(Error::MissingKey));
            assert_eq!(map.get_or(&key, -1, budget)?, *model.get(&key).unwrap_or(&-1));
            assert_eq!(map.entry_after(Some(&key)), model.range(key + 1..).next());
            if let Ok(slot) = map.try_get_mut(&key, budget) {
                *slot += 1;
                *model.get_mut(&key).unwrap() += 1;
            }
            if samples.below(4) > 0 {
                map.set(key, value, budget)?;
                model.insert(key, value);
            }
        }
        // Dropping a whole range empties nodes at every level, and now and then the map itself.
        let from = samples.below(3000) - 500;
        for key in if round % 10 == 9 { 0..3000 } else { from..from + 900 } {
            assert_eq!(map.try_remove(&key, budget)?, model.remove(&key).is_some());
        }
        assert_same(&map, &model);
        assert_same(&copy, &model_before);
        assert_eq!(map.cmp(&copy), model.cmp(&model_before));
    }
    Ok(())
}

fn shared_entries(a: &Map<i64, i64>, b: &Map<i64, i64>) -> usize {
    a.iter().zip(b.iter()).filter(|(a, b)| ptr::eq(a.1, b.1)).count()
}

#[test]
fn changing_a_shared_map_copies_few_entries() {
    let original: Map<i64, i64> = (0..10_000).map(|key| (key, 0)).collect();
    let mut map = original.clone();
    map.set(5000, 1, &mut ample()).unwrap();
    assert!((9950..10_000).contains(&shared_entries(&map, &original)));
    map.clone_from(&original);
    assert_eq!(shared_entries(&map, &original), 10_000);
    map.clear();
    assert_eq!((map.length(), original.length()), (0, 10_000));
}

#[test]
fn a_failed_operation_changes_and_copies_nothing() {
    let original: Map<i64, i64> = (0..100).map(|key| (key, 0)).collect();
    let (mut map, budget) = (original.clone(), &mut Budget::new(0, 100));
    assert_eq!(map.try_get_mut(&-1, budget), Err(Error::MissingKey));
    assert_eq!(map.try_remove(&-1, budget), Ok(false));
    assert_eq!(map.set(-1, 0, budget), Err(Error::SizeLimit));
    assert_eq!(shared_entries(&map, &original), 100);
    assert_eq!(map.set(0, 1, budget), Ok(()), "a full map still takes a new value for an old key");
}

/// This must compile under the default recursion limit of rustc.
#[test]
fn values_nest_24_deep_and_cross_threads() {
    fn exercise<T: Value + Send + Sync + 'static>() -> String {
        let value = std::thread::spawn(T::default).join().unwrap();
        assert_eq!(equal(&value, &value.clone(), &mut ample()), Ok(true));
        shown(&value)
    }
    type Maps<T> = Map<i64, Map<Str, Map<i64, Map<Str, T>>>>;
    type Keys<T> = Map<Map<Map<Map<T, i64>, i64>, i64>, i64>;
    type Arrays<T> = Array<Array<Array<Array<T>>>>;
    assert_eq!(exercise::<Maps<Maps<Maps<Maps<Maps<Maps<Str>>>>>>>(), "{}");
    assert_eq!(exercise::<Keys<Keys<Keys<Keys<Keys<Keys<Str>>>>>>>(), "{}");
    assert_eq!(exercise::<Arrays<Arrays<Arrays<Arrays<Arrays<Arrays<Str>>>>>>>(), "[]");
}
