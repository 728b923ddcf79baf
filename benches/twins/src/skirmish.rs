//! skirmish.nsl, with soldiers in a slot map, arrows in a list, and a queue for each kind of message.

use slotmap::{SlotMap, new_key_type};

use crate::Twin;
use crate::dice::{Dice, checksum};
use crate::fixed::{ONE, Vec2};

new_key_type! { struct SoldierId; }

pub struct Skirmish {
    frame: u32,
    soldiers_per_camp: usize,
    camps: Vec<Camp>,
    soldiers: SlotMap<SoldierId, Soldier>,
    arrows: Vec<Arrow>,
    /// Messages, which are taken in the frame after they are sent.
    impacts: Vec<Impact>,
    praise: Vec<(SoldierId, i32)>,
    legacies: Vec<Legacy>,
    /// Within a frame: the soldiers whose bows are loaded, and those who fall.
    loaded: Vec<SoldierId>,
    falling: Vec<SoldierId>,
}

struct Camp {
    roster: Vec<SoldierId>,
    fallen: u32,
    score: i64,
    dice: Dice,
}

struct Soldier {
    pos: Vec2,
    health: i32,
    score: i32,
    camp: u32,
    loaded_at: u32,
    dice: Dice,
}

struct Arrow {
    impact: Impact,
    vel: Vec2,
    frames_left: u32,
}

#[derive(Clone, Copy)]
struct Impact {
    archer: SoldierId,
    target: SoldierId,
    at: Vec2,
    damage: i32,
}

struct Legacy {
    soldier: SoldierId,
    camp: u32,
    score: i32,
}

impl Skirmish {
    pub fn new(camps: u32, soldiers_per_camp: u32) -> Skirmish {
        let camp = |number| Camp { roster: Vec::new(), fallen: 0, score: 0, dice: Dice(number + 1) };
        Skirmish {
            frame: 0,
            soldiers_per_camp: soldiers_per_camp as usize,
            camps: (0..camps).map(camp).collect(),
            soldiers: SlotMap::with_key(),
            arrows: Vec::new(),
            impacts: Vec::new(),
            praise: Vec::new(),
            legacies: Vec::new(),
            loaded: Vec::new(),
            falling: Vec::new(),
        }
    }

    fn deliver_to_soldiers(&mut self) {
        for (archer, points) in self.praise.drain(..) {
            if let Some(archer) = self.soldiers.get_mut(archer) {
                archer.score += points;
            }
        }
        for Impact { archer, target: id, at, damage } in self.impacts.drain(..) {
            let Some(target) = self.soldiers.get_mut(id) else { continue };
            let off = at.minus(target.pos);
            if off.dot(off) < ONE {
                if (1..=damage).contains(&target.health) {
                    self.falling.push(id);
                }
                target.health -= damage;
                self.praise.push((archer, damage));
            }
        }
    }

    fn fly_arrows(&mut self) {
        self.arrows.retain_mut(|arrow| {
            if arrow.frames_left == 0 {
                self.impacts.push(arrow.impact);
                return false;
            }
            arrow.frames_left -= 1;
            arrow.impact.at = arrow.impact.at.plus(arrow.vel);
            true
        });
    }

    fn shoot(&mut self) {
        let loaded = self.soldiers.iter().filter(|(_, soldier)| soldier.loaded_at <= self.frame && soldier.health > 0);
        self.loaded.extend(loaded.map(|(id, _)| id));
        for archer in self.loaded.drain(..) {
            let Soldier { pos, camp, mut dice, .. } = self.soldiers[archer];
            let roster = &self.camps.get(camp as usize + 1).unwrap_or(&self.camps[0]).roster;
            let target = roster[dice.roll(roster.len() as u32) as usize];
            if let Some(foe) = self.soldiers.get(target) {
                let aim = foe.pos.plus(Vec2::whole(dice.spread(7), dice.spread(7)).part(8));
                let frames_left = 1 + dice.roll(3);
                let impact = Impact { archer, target, at: pos, damage: 5 + dice.roll(16) as i32 };
                self.arrows.push(Arrow { impact, vel: aim.minus(pos).part(frames_left), frames_left });
            }
            let soldier = &mut self.soldiers[archer];
            soldier.loaded_at = self.frame + 4 + dice.roll(8);
            soldier.dice = dice;
        }
    }

    fn run_camps(&mut self) {
        for Legacy { soldier, camp, score } in self.legacies.drain(..) {
            let camp = &mut self.camps[camp as usize];
            let place = camp.roster.iter().position(|&other| other == soldier).expect("a soldier falls once");
            camp.roster.remove(place);
            camp.fallen += 1;
            camp.score += i64::from(score);
        }
        for (camp, number) in self.camps.iter_mut().zip(0..) {
            while camp.roster.len() < self.soldiers_per_camp {
                let pos = Vec2::whole(50 * number + camp.dice.roll(20), camp.dice.roll(20));
                let mut dice = camp.dice.split();
                let loaded_at = self.frame + 1 + dice.roll(8);
                camp.roster.push(self.soldiers.insert(Soldier {
                    pos,
                    health: 60,
                    score: 0,
                    camp: number,
                    loaded_at,
                    dice,
                }));
            }
        }
    }

    fn bury(&mut self) {
        for soldier in self.falling.drain(..) {
            let Soldier { camp, score, .. } = self.soldiers.remove(soldier).expect("a soldier falls once");
            self.legacies.push(Legacy { soldier, camp, score });
        }
    }
}

impl Twin for Skirmish {
    /// Each stage comes before those whose changes it may only see in the next frame.
    fn step(&mut self) {
        self.frame += 1;
        self.deliver_to_soldiers();
        self.fly_arrows();
        self.shoot();
        self.run_camps();
        self.bury();
    }

    fn report(&self) -> String {
        let fallen: u32 = self.camps.iter().map(|camp| camp.fallen).sum();
        let score: i64 = self.camps.iter().map(|camp| camp.score).sum();
        let living = self.camps.iter().flat_map(|camp| &camp.roster).filter_map(|&id| self.soldiers.get(id));
        format!("fallen {fallen} score {score} sum {}", checksum(living.map(|soldier| soldier.health.into())))
    }
}
