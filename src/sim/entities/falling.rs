//! Blocks that have left the grid: falling sand and lit TNT.

use glam::DVec3;

use super::{Mover, RULE};
use crate::entity::EntityData;
use crate::sim::nature;

/// A block that has not landed after so many ticks breaks.
const LONGEST_FALL: i32 = 600;

impl Mover<'_> {
    pub(super) fn tick_falling_block(&mut self) {
        let EntityData::FallingBlock(falling) = &mut self.entity.data else { return };
        falling.time = falling.time.saturating_add(1);
        let mut falling = *falling;
        if self.world.registry()[falling.block].is_air() {
            return self.discard();
        }
        self.entity.motion.y -= self.gravity();
        let height = self.entity.pos.y;
        self.travel();
        self.entity.progress.fallen += (height - self.entity.pos.y).max(0.0) as f32;
        self.meet_blocks();
        let cell = self.entity.cell();
        if nature::liquid::is_cool(self.world, cell) {
            self.entity.progress.fallen = 0.0;
        }
        if self.entity.on_ground {
            self.entity.motion *= DVec3::new(0.7, -0.5, 0.7);
            let fallen = std::mem::take(&mut self.entity.progress.fallen);
            let Some(block) = nature::after_fall(self.world, cell, falling.block, fallen) else {
                return self.discard();
            };
            falling.block = block;
        }
        if nature::land(self.world, cell, falling.block, self.entity.on_ground) {
            self.discard();
        } else if !self.entity.on_ground && falling.time > LONGEST_FALL {
            self.discard();
            let words = RULE.because("the falling {block} broke after {number} ticks in the air");
            let event = self.world.note(cell, words.block(falling.block).number(LONGEST_FALL));
            if falling.drops_item && self.world.rules().do_entity_drops {
                self.world.caused_by(Some(event), |world| nature::drop_block(world, cell, falling.block));
            }
        }
        self.entity.motion *= self.drag();
    }

    pub(super) fn tick_tnt(&mut self) {
        self.entity.motion.y -= self.gravity();
        self.travel();
        self.meet_blocks();
        self.entity.motion *= self.drag();
        if self.entity.on_ground {
            self.entity.motion *= DVec3::new(0.7, -0.5, 0.7);
        }
        self.is_settled = Some(false);
        let EntityData::Tnt(tnt) = &mut self.entity.data else { return };
        tnt.fuse = tnt.fuse.saturating_sub(1).max(0);
        let (fuse, power) = (tnt.fuse, tnt.power);
        if fuse > 0 {
            self.feel_fluids();
        } else if !self.world.rules().tnt_explodes {
            self.discard();
            self.world.refuse(self.entity.cell(), RULE.because("the TNT went out: the game rule tntExplodes is false"));
        } else {
            self.blow_up(self.entity.pos + DVec3::Y * f64::from(self.entity.size()[1]) / 16.0, power.into());
        }
    }
}
