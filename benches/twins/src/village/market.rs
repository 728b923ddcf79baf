//! Goods, their recipes and the markets that buy them.

use super::open_tile;
use super::path::Tile;
use crate::dice::Dice;

/// An index into [`RECIPES`].
pub type Good = usize;
/// A number for each good.
pub type Goods = [u32; RECIPES.len()];

const WOOD: Good = 0;
const ORE: Good = 1;
const GRAIN: Good = 2;
const PLANK: Good = 3;
const INGOT: Good = 4;

pub struct Recipe {
    value: u32,
    pub effort: u32,
    pub needs: &'static [(Good, u32)],
}

pub const RECIPES: [Recipe; 7] = [
    Recipe { value: 10, effort: 8, needs: &[] },
    Recipe { value: 14, effort: 12, needs: &[] },
    Recipe { value: 8, effort: 6, needs: &[] },
    Recipe { value: 20, effort: 10, needs: &[(WOOD, 2)] },
    Recipe { value: 26, effort: 16, needs: &[(ORE, 2), (WOOD, 1)] },
    Recipe { value: 22, effort: 12, needs: &[(GRAIN, 3), (WOOD, 1)] },
    Recipe { value: 34, effort: 20, needs: &[(PLANK, 1), (INGOT, 1)] },
];

pub struct Market {
    pub tile: Tile,
    pub sites: [Tile; RECIPES.len()],
    pub prices: Goods,
    pub sold: u32,
    pub inbox: Vec<Goods>,
    stock: Goods,
    opens_at: u32,
}

fn prices(stock: &Goods) -> Goods {
    std::array::from_fn(|good| RECIPES[good].value * 80 / (8 + stock[good]))
}

impl Market {
    pub fn new(corner: Tile, mut dice: Dice) -> Market {
        let tile = open_tile(corner, &mut dice);
        let sites = std::array::from_fn(|_| open_tile(corner, &mut dice));
        let stock = Goods::default();
        Market { tile, sites, prices: prices(&stock), sold: 0, inbox: Vec::new(), stock, opens_at: 2 + dice.roll(30) }
    }

    pub fn run(&mut self, frame: u32) {
        if frame < self.opens_at {
            return;
        }
        self.stock = self.stock.map(|count| count * 7 / 8);
        for sale in self.inbox.drain(..) {
            self.stock.iter_mut().zip(sale).for_each(|(stock, count)| *stock += count);
            self.sold += sale.iter().sum::<u32>();
        }
        self.prices = prices(&self.stock);
        self.opens_at = frame + 30;
    }
}
