//! village.nsl, in which a stack of tasks takes the place of each villager's suspended calls.

mod market;
mod path;

use market::{Good, Goods, Market, RECIPES};
use path::{Pathfinder, Terrain, Tile};

use crate::Twin;
use crate::dice::{Dice, checksum};
use crate::fixed::Vec2;

const DISTRICT: u32 = 12;
const PACE: u32 = 6;

pub struct Village {
    frame: u32,
    land: Land,
    villagers: Vec<Villager>,
}

/// What the villagers share.
struct Land {
    terrain: Terrain,
    markets: Vec<Market>,
    pathfinder: Pathfinder,
    /// Those of this frame, each with its market.
    sales: Vec<(usize, Goods)>,
}

struct Villager {
    wakes_at: u32,
    energy: i32,
    pos: Vec2,
    action: Action,
    dice: Dice,
    market: usize,
    tile: Tile,
    coins: u32,
    bag: Goods,
    /// In both, the next comes last.
    tasks: Vec<Task>,
    route: Vec<Tile>,
}

/// What a villager does frame after frame.
#[derive(Default)]
struct Action {
    frames_left: u32,
    strain: i32,
    stride: Vec2,
}

enum Task {
    Obtain(Good, u32),
    WalkTo(Tile),
    /// Stands on this tile, and goes on along the route.
    Pass(Tile),
    Work(Good),
    Finish(Good),
    Sell,
}

fn open_tile(corner: Tile, dice: &mut Dice) -> Tile {
    Tile { x: corner.x + 2 * dice.roll(DISTRICT / 2) as i32, y: corner.y + dice.roll(DISTRICT) as i32 }
}

impl Villager {
    fn new(market: usize, tile: Tile, mut dice: Dice) -> Villager {
        Villager {
            wakes_at: 0,
            energy: 1 + dice.roll(300) as i32,
            pos: Vec2::whole(tile.x, tile.y),
            action: Action::default(),
            dice,
            market,
            tile,
            coins: 0,
            bag: Goods::default(),
            tasks: Vec::new(),
            route: Vec::new(),
        }
    }

    fn run(&mut self, frame: u32, land: &mut Land) {
        while self.action.frames_left == 0 {
            self.take_task(land);
        }
        self.action.frames_left -= 1;
        self.pos = self.pos.plus(self.action.stride);
        self.energy -= self.action.strain;
        if self.energy <= 0 {
            self.energy = 300;
            self.wakes_at = frame + 20 + self.dice.roll(40);
        }
    }

    fn take_task(&mut self, land: &mut Land) {
        let market = &land.markets[self.market];
        match self.tasks.pop() {
            None => {
                let order = Task::Obtain(self.best_good(market), 1 + self.dice.roll(2));
                self.tasks.extend([Task::Sell, Task::WalkTo(market.tile), order]);
            }
            Some(Task::Obtain(good, count)) if self.bag[good] >= count => {}
            Some(again @ Task::Obtain(good, _)) => {
                self.tasks.extend([again, Task::Finish(good), Task::Work(good), Task::WalkTo(market.sites[good])]);
                self.tasks.extend(RECIPES[good].needs.iter().rev().map(|&(need, count)| Task::Obtain(need, count)));
            }
            Some(Task::WalkTo(goal)) if goal == self.tile => {}
            Some(Task::WalkTo(goal)) => {
                land.pathfinder.find(&land.terrain, self.tile, goal, &mut self.route);
                self.follow_route(&land.terrain);
            }
            Some(Task::Pass(tile)) => {
                (self.tile, self.pos) = (tile, Vec2::whole(tile.x, tile.y));
                self.follow_route(&land.terrain);
            }
            Some(Task::Work(good)) => {
                self.action = Action { frames_left: RECIPES[good].effort, strain: 2, stride: Vec2::default() };
            }
            Some(Task::Finish(good)) => {
                RECIPES[good].needs.iter().for_each(|&(need, count)| self.bag[need] -= count);
                self.bag[good] += 1;
            }
            Some(Task::Sell) => {
                self.coins += self.bag.iter().zip(market.prices).map(|(count, price)| count * price).sum::<u32>();
                land.sales.push((self.market, std::mem::take(&mut self.bag)));
            }
        }
    }

    fn follow_route(&mut self, terrain: &Terrain) {
        let Some(next) = self.route.pop() else { return };
        let frames_left = PACE * u32::from(terrain.cost(next));
        let stride = Vec2::whole(next.x - self.tile.x, next.y - self.tile.y).part(frames_left);
        self.action = Action { frames_left, strain: 1, stride };
        self.tasks.push(Task::Pass(next));
    }

    /// The first among equals.
    fn best_good(&mut self, market: &Market) -> Good {
        let appeals = market.prices.map(|price| price * (1 + self.dice.roll(8)));
        (0..appeals.len()).rev().max_by_key(|&good| appeals[good]).expect("there are goods")
    }
}

impl Village {
    pub fn new(districts: u32, villagers: u32) -> Village {
        let (side, mut dice) = (districts * DISTRICT, Dice(1));
        let cost = |index: u32| {
            if index % side % 2 == 1 && index / side % 2 == 1 && dice.roll(2) == 0 {
                0
            } else if dice.roll(5) == 0 {
                3
            } else {
                1
            }
        };
        let terrain = Terrain { side: side as i32, costs: (0..side * side).map(cost).collect() };
        let corner = |at: u32| Tile { x: (at % districts * DISTRICT) as i32, y: (at / districts * DISTRICT) as i32 };
        let markets = (0..districts * districts).map(|at| Market::new(corner(at), dice.split())).collect();
        let villager = |_| {
            let home = dice.roll(districts * districts);
            Villager::new(home as usize, open_tile(corner(home), &mut dice), dice.split())
        };
        let land = Land { terrain, markets, pathfinder: Pathfinder::default(), sales: Vec::new() };
        Village { frame: 0, land, villagers: (0..villagers).map(villager).collect() }
    }
}

impl Twin for Village {
    fn step(&mut self) {
        self.frame += 1;
        for villager in self.villagers.iter_mut().filter(|villager| villager.wakes_at <= self.frame) {
            villager.run(self.frame, &mut self.land);
        }
        self.land.markets.iter_mut().for_each(|market| market.run(self.frame));
        for (market, sale) in self.land.sales.drain(..) {
            self.land.markets[market].inbox.push(sale);
        }
    }

    fn report(&self) -> String {
        let sold: u32 = self.land.markets.iter().map(|market| market.sold).sum();
        let coins: u64 = self.villagers.iter().map(|villager| u64::from(villager.coins)).sum();
        let sum = checksum(self.villagers.iter().map(|villager| villager.pos.digest()));
        format!("sold {sold} coins {coins} sum {sum}")
    }
}
