//! The lie of the land.

#![allow(clippy::similar_names)]

use std::collections::BTreeMap;

const FLATNESS: Float = Float::lit("2.5");

pub fn height_at(at: Vec2) -> Float {
    math::sin(at.x) * math::cos(at.y) / FLATNESS
}

pub fn survey(cells: Array<Cell>) -> Map<Str, i64> {
    let mut tiles = BTreeMap::new();
    for cell in cells {
        *tiles.entry(label(cell.ground)).or_default() += cell.tile_count;
    }
    tiles.into_iter().collect()
}

fn label(ground: Ground) -> Str {
    format!("{ground:?}").to_lowercase().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_origin_is_at_sea_level() {
        assert_eq!(height_at(vec2(0, 0)), Float::ZERO);
    }
}
