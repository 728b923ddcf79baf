//! The rules for joins, leaves, inputs, controls and views.

use std::collections::BTreeMap;

use nsl_std::Str;

use super::Engine;
use crate::border::Traveller;
use crate::cache::prefetch;
use crate::client::Client;
use crate::exec::Lane;
use crate::id::Ref;
use crate::input::{Command, Input};
use crate::record::{ClientJoined, ClientLeft, Parcel};
use crate::store::{Link, Origin, Standing, Store};

impl Engine {
    /// Applies an input for the frame after `store.frame`.
    pub fn apply(&mut self, store: &mut Store, input: &Input) {
        match input {
            Input::Message { to, message } => store.post().deliver_if_received(*to, message.clone(), Origin::Outside),
            Input::Join(who) => join(store, who),
            Input::Leave(who) => leave(store, who),
            Input::Submit { who, to, input } => submit(store, who, *to, input),
            Input::Command(who, command) => {
                let Some(name) = who.0.as_ref().filter(|name| store.players.get(name).is_some()) else { return };
                match *command {
                    Command::Control(id) => control(store, name, id),
                    Command::Release(id) => relink(store, name, id, |link| link.without(Link::CONTROLLED)),
                    Command::Show(id) => show(store, name, id),
                    Command::Hide(id) => hide(store, name, id),
                    Command::View(ref ids) => view(store, name, ids.as_slice()),
                    Command::ViewAll => view_all(store, name),
                    Command::Kick(ref reason) => {
                        self.kicks.push((name.clone(), reason.clone()));
                        leave(store, who);
                    }
                    // Only a script moves a player, at the end of a frame.
                    Command::Transfer(_) => {}
                }
            }
            Input::Consignment(_) | Input::Receipt { .. } if !store.border.is_open || !store.has_border() => {}
            Input::Consignment(consignment) => self.arrivals.extend(store.border.accept(consignment, store.frame + 1)),
            Input::Receipt { route, next } => store.border.confirm(route, *next),
        }
    }

    /// Carries out what the frame's server objects asked for, in object order. Gives the players to transfer.
    pub(super) fn settle_players(&mut self, store: &mut Store) -> BTreeMap<Str, Str> {
        if store.players.has_links() {
            store.ended().into_iter().for_each(|ended| unlink(store, ended));
        }
        let lanes = &mut self.lanes[..self.lanes_in_use];
        let mut requests: Vec<_> = lanes.iter_mut().flat_map(|lane| lane.requests.drain(..)).collect();
        requests.sort_by_key(|&(by, _)| by);
        let mut transfers = BTreeMap::new();
        // A command is for those who are there during the frame, so it comes before a test's joins, inputs and leaves.
        let mut requests = requests.into_iter();
        while let Some((_, request)) = requests.next() {
            prefetch_views(store, requests.as_slice());
            match request {
                Input::Command(Client(Some(name)), _) if store.players.get(&name).is_none() => {}
                Input::Command(Client(Some(name)), Command::Transfer(region)) => drop(transfers.insert(name, region)),
                Input::Command(Client(Some(name)), Command::Kick(reason)) => self.coming_kicks.push((name, reason)),
                Input::Command(..) => self.apply(store, &request),
                _ => self.test_inputs.push(request),
            }
        }
        transfers
    }

    pub(super) fn is_kicked(&self, name: &Str) -> bool {
        self.coming_kicks.iter().any(|(kicked, _)| kicked == name)
    }

    pub(super) fn announce_moves_and_kicks(&mut self, store: &mut Store) {
        self.announcements.drain(..).for_each(|message| announce(store, &message));
        for (name, reason) in std::mem::take(&mut self.coming_kicks) {
            self.apply(store, &Input::Command(Client(Some(name)), Command::Kick(reason)));
        }
    }
}

/// Asks for the player of the second of these, and for the links and the list of the first.
fn prefetch_views(store: &Store, coming: &[(Ref, Input)]) {
    let view = |place: usize| match coming.get(place) {
        Some((_, Input::Command(Client(Some(name)), Command::View(ids)))) => Some((name, ids)),
        _ => None,
    };
    view(1).into_iter().for_each(|(name, _)| store.players.prefetch(name));
    if let Some((player, ids)) = view(0).and_then(|(name, ids)| Some((store.players.get(name)?, ids))) {
        prefetch(ids.as_slice());
        player.links.prefetch_all();
    }
}

/// Puts each newborn of a lane into the views that hold its parent.
pub(super) fn inherit_views(store: &mut Store, lane: &Lane) {
    if !store.players.has_links() || !store.rules.is_ordinary(lane.class) {
        return;
    }
    for siblings in lane.births.chunk_by(|a, b| a.parent == b.parent) {
        let parent = siblings[0].parent;
        for name in store.players.linked_to(parent) {
            if store.players.get(&name).is_some_and(|player| !player.standing.sees_all && player.sees(parent)) {
                let born = siblings.iter().filter(|birth| birth.place().is_some());
                born.for_each(|birth| store.set_link(&name, birth.id, Link::INHERITED));
            }
        }
    }
}

fn join(store: &mut Store, who: &Client) {
    let Some(name) = who.0.as_ref().filter(|name| store.players.get(name).is_none()) else { return };
    let traveller = Traveller::Player { name: name.clone() };
    // A closed world has looked in every region, and so knows better than an address that is yet to be withdrawn.
    if !store.rules.place.is_main() || store.border.is_open && store.address_of(&traveller).is_some() {
        return;
    }
    store.note_arrival(traveller);
    store.set_standing(name, Some(Standing { since: store.frame + 1, ..Standing::default() }));
    announce(store, &Parcel::new(ClientJoined { who: who.clone() }));
}

fn leave(store: &mut Store, who: &Client) {
    let Some(name) = who.0.as_ref().filter(|name| store.players.get(name).is_some()) else { return };
    remove_player(store, name);
    store.note_end(Traveller::Player { name: name.clone() });
    announce(store, &Parcel::new(ClientLeft { who: who.clone() }));
}

pub(super) fn remove_player(store: &mut Store, name: &Str) -> Standing {
    let standing = standing(store, name);
    relink_all(store, name, |_| Link::NONE);
    store.set_standing(name, None);
    standing
}

/// Takes an object out of every view and every player's control.
pub(super) fn unlink(store: &mut Store, id: Ref) {
    store.players.linked_to(id).iter().for_each(|name| store.set_link(name, id, Link::NONE));
}

pub(super) fn control(store: &mut Store, name: &Str, id: Ref) {
    relink(store, name, id, |link| link.with(Link::CONTROLLED));
}

/// Sends a message to every server object that receives it.
fn announce(store: &mut Store, message: &Parcel) {
    for (number, class) in (0..).zip(store.program.schema().classes) {
        if !store.rules.is_ordinary(number) && class.receives.contains(&message.number()) {
            store.living(number).into_iter().for_each(|id| store.post().deliver(id, message.clone(), Origin::Outside));
        }
    }
}

fn submit(store: &mut Store, who: &Client, to: Ref, input: &Parcel) {
    let Some((name, player)) = who.0.as_ref().and_then(|name| Some((name, store.players.get(name)?))) else { return };
    let arriving = store.screen(input, who, |id| store.sees(player, id));
    let receivers: Vec<Ref> = if to.is_null() {
        player.controls.iter().copied().collect()
    } else {
        player.controls.get(&to).copied().into_iter().collect()
    };
    let inputs = player.standing.inputs.wrapping_add(1);
    store.set_standing(name, Some(Standing { inputs, ..player.standing }));
    let Some(arriving) = arriving else { return };
    for id in receivers {
        if store.has_room_for_mail(id) {
            store.post().deliver_if_received(id, arriving.clone(), Origin::Outside);
        }
    }
}

fn standing(store: &Store, name: &Str) -> Standing {
    store.players.get(name).map(|player| player.standing).unwrap_or_default()
}

fn show(store: &mut Store, name: &Str, id: Ref) {
    let added = if standing(store, name).sees_all { Link::NONE } else { Link::SHOWN };
    if store.rules.is_ordinary(id.class()) {
        relink(store, name, id, |link| link.without(Link::HIDDEN).with(added));
    }
}

fn hide(store: &mut Store, name: &Str, id: Ref) {
    let added = if standing(store, name).sees_all { Link::HIDDEN } else { Link::NONE };
    if store.rules.is_ordinary(id.class()) {
        relink(store, name, id, |link| link.without(Link::SHOWN.with(Link::INHERITED)).with(added));
    }
}

fn view_all(store: &mut Store, name: &Str) {
    set_sees_all(store, name, true);
    relink_all(store, name, |link| if link.has(Link::CONTROLLED) { Link::CONTROLLED } else { Link::NONE });
}

fn view(store: &mut Store, name: &Str, ids: &[Ref]) {
    set_sees_all(store, name, false);
    let Some(player) = store.players.get(name) else { return };
    let (frame, second, mut new) = (store.frame, store.globals.fps() as u64, Vec::new());
    let changed = player.links.against(ids, |id| new.push(id)).filter_map(|(id, old, is_listed)| {
        let outgrown = if frame < id.birth_frame() + second { Link::NONE } else { Link::INHERITED };
        let link = old.without(Link::SHOWN.with(Link::HIDDEN).with(outgrown));
        let link = if is_listed && store.rules.is_ordinary(id.class()) { link.with(Link::SHOWN) } else { link };
        (link != old).then_some((id, link))
    });
    let changed = Vec::from_iter(changed);
    new.iter().for_each(|id| store.directory.prefetch(id.handle()));
    store.players.prefetch_links_to(changed.iter().map(|&(id, _)| id).chain(new.iter().copied()));
    changed.into_iter().for_each(|(id, link)| store.set_link(name, id, link));
    new.into_iter().for_each(|id| show(store, name, id));
}

fn set_sees_all(store: &mut Store, name: &Str, sees_all: bool) {
    let standing = standing(store, name);
    if standing.sees_all != sees_all {
        store.set_standing(name, Some(Standing { sees_all, ..standing }));
    }
}

fn relink(store: &mut Store, name: &Str, id: Ref, change: impl FnOnce(Link) -> Link) {
    let Some((player, handle)) = store.players.get(name).zip(store.directory.find_alive(id)) else { return };
    let old = player.links.get(id);
    let new = change(old);
    if new != old {
        store.set_link(name, id.at_slot(handle.slot), new);
    }
}

fn relink_all(store: &mut Store, name: &Str, change: impl Fn(Link) -> Link) {
    let links = store.players.get(name).into_iter().flat_map(|player| player.links.iter());
    let changed = links.filter_map(|(id, old)| Some((id, change(old))).filter(|&(_, new)| new != old));
    Vec::from_iter(changed).into_iter().for_each(|(id, link)| store.set_link(name, id, link));
}
