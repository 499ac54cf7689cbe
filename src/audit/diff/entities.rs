//! Follows entities from one world to the other, wherever they have gone.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Change, Fate};
use crate::audit::Scope;
use crate::audit::holders::{Holder, HolderKind, is_tamed, uuid};
use crate::entity::{Behaviour, Entity};
use crate::world::holdings::{self, Totals};

/// As much of an entity as is needed to know it again.
pub struct Seen {
    holder: Holder,
    uuid: Option<u128>,
    is_tamed: bool,
    /// Somebody would miss it: it has a name or an owner, or a player placed it.
    is_notable: bool,
    items: Totals,
}

impl Seen {
    /// Each entity and each of its riders.
    pub fn all<'a>(entities: impl IntoIterator<Item = &'a Entity>, dimension: &Arc<str>) -> Vec<Self> {
        let seen = |entity: &Entity| {
            let behaviour = entity.kind.behaviour;
            let is_placed = behaviour.is_minecart()
                || matches!(
                    behaviour,
                    Behaviour::Boat | Behaviour::ItemFrame | Behaviour::Painting | Behaviour::ArmorStand
                );
            let is_tamed = is_tamed(entity);
            let is_notable = is_placed || is_tamed || entity.name().is_some();
            let items = if is_notable { holdings::totals(&entity.stacks()) } else { Totals::new() };
            Self { holder: Holder::entity(entity, dimension), uuid: uuid(entity), is_tamed, is_notable, items }
        };
        entities.into_iter().flat_map(Entity::with_riders).map(seen).collect()
    }

    /// What tells it from others where it has no UUID, as in old saves and builds, or has been given a new one.
    fn likeness(&self) -> (String, Option<String>, Option<[i32; 3]>) {
        let kind = if let HolderKind::Entity(kind) = &self.holder.kind { kind.name() } else { "" };
        let roams = self.uuid.is_none() && self.holder.name.is_some();
        (kind.to_owned(), self.holder.name.clone(), (!roams).then_some(self.holder.pos.to_array()))
    }

    fn change(&self, fate: Fate) -> Change {
        Change::Entity { holder: self.holder.clone(), is_tamed: self.is_tamed, fate }
    }
}

/// The entities of each world that the other has not been seen to have.
#[derive(Default)]
pub struct Unmatched {
    pub old: Vec<Seen>,
    pub new: Vec<Seen>,
    /// Those in new chunks and outside the area. They are no news, but may be ones that are missed elsewhere.
    pub elsewhere: Vec<Seen>,
}

impl Unmatched {
    /// Takes out the pairs, and returns how they changed.
    pub fn pair_up(&mut self, scope: Scope) -> Vec<Change> {
        let mut pairs = Vec::new();
        for new in [&mut self.new, &mut self.elsewhere] {
            pair_by(&mut self.old, new, |seen| seen.uuid, &mut pairs);
            pair_by(&mut self.old, new, |seen| Some(seen.likeness()), &mut pairs);
        }
        pairs.retain(|(old, new)| scope.contains(old.holder.pos) || scope.contains(new.holder.pos));
        let changes = |(old, new): &(Seen, Seen)| {
            let has_moved = (old.holder.pos, &old.holder.dimension) != (new.holder.pos, &new.holder.dimension);
            let is_followed = old.is_notable && new.is_notable;
            let items = Change::of_items(&old.items, &new.items, || new.holder.clone()).filter(|_| is_followed);
            let renamed = (old.holder.name != new.holder.name)
                .then(|| Change::Data { holder: new.holder.clone(), tags: vec!["CustomName".to_owned()] });
            [has_moved.then(|| new.change(Fate::Moved)), items, renamed]
        };
        pairs.iter().flat_map(changes).flatten().collect()
    }

    /// Takes out the ordinary mobs, of which a world has too many to follow, and returns their changes.
    pub fn drop_ordinary(&mut self, scope: Scope) -> Vec<Change> {
        self.elsewhere.retain(|seen| seen.is_notable);
        let lists = [(&mut self.old, Fate::Left), (&mut self.new, Fate::Arrived)];
        let ordinary = lists.map(|(list, fate)| {
            let dropped = list.extract_if(.., |seen| !seen.is_notable).filter(|seen| scope.contains(seen.holder.pos));
            dropped.map(|seen| seen.change(fate)).collect_vec()
        });
        ordinary.into_iter().concat()
    }

    pub fn append(&mut self, mut other: Self) {
        self.old.append(&mut other.old);
        self.new.append(&mut other.new);
        self.elsewhere.append(&mut other.elsewhere);
    }

    /// What is gone and what is new, with the items that went or came with it.
    pub fn into_changes(self, scope: Scope) -> Vec<Change> {
        let none = Totals::new();
        let all = self.old.iter().map(|seen| (seen, Fate::Gone)).chain(self.new.iter().map(|seen| (seen, Fate::New)));
        let changes = all.filter(|(seen, _)| scope.contains(seen.holder.pos)).flat_map(|(seen, fate)| {
            let (before, after) = if fate == Fate::Gone { (&seen.items, &none) } else { (&none, &seen.items) };
            [Some(seen.change(fate)), Change::of_items(before, after, || seen.holder.clone())]
        });
        changes.flatten().collect()
    }
}

fn pair_by<K: Eq + std::hash::Hash>(
    old: &mut Vec<Seen>,
    new: &mut Vec<Seen>,
    key: impl Fn(&Seen) -> Option<K>,
    pairs: &mut Vec<(Seen, Seen)>,
) {
    if old.is_empty() || new.is_empty() {
        return;
    }
    let mut by_key = FxHashMap::<K, Vec<usize>>::default();
    for (index, seen) in new.iter().enumerate().rev() {
        if let Some(key) = key(seen) {
            by_key.entry(key).or_default().push(index);
        }
    }
    let mut waiting = std::mem::take(new).into_iter().map(Some).collect_vec();
    for seen in std::mem::take(old) {
        match key(&seen).and_then(|key| waiting[by_key.get_mut(&key)?.pop()?].take()) {
            Some(partner) => pairs.push((seen, partner)),
            None => old.push(seen),
        }
    }
    new.extend(waiting.into_iter().flatten());
}
