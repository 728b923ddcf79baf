//! A bevy_replicon server and its clients, joined by a link that counts bytes.

use std::time::Duration;

use bevy::{prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy};
use bevy_replicon::{
    prelude::*,
    server::visibility::{client_visibility::ClientVisibility, filters_mask::FilterBit, registry::FilterRegistry},
    shared::{replication::registry::ReplicationRegistry, server_entity_map::ServerEntityMap},
    test_app::{ServerTestAppExt, TestClientEntity},
};
use serde::{Deserialize, Serialize};

use crate::world::{FPS, PointWorld};

#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
struct Position([f32; 2]);

#[derive(Message, Serialize, Deserialize)]
struct Steer(f32);

#[derive(Default)]
pub struct Traffic {
    pub bytes_down: usize,
    pub bytes_up: usize,
}

struct Client {
    app: App,
    /// The server's entity for this client.
    connection: Entity,
    /// For each point, what the library was last told.
    visible: Vec<bool>,
}

pub struct Session {
    server: App,
    /// The server's entity for each point.
    entities: Vec<Entity>,
    view_filter: FilterBit,
    clients: Vec<Client>,
}

fn new_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins.set(ServerPlugin::new(PostUpdate))))
        // The library's timeouts must not depend on how fast the benchmark runs.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / FPS as u32))
        .replicate::<Position>()
        .add_client_message::<Steer>(Channel::Ordered)
        .finish();
    app
}

impl Session {
    pub fn connect(world: &PointWorld, clients: usize) -> Self {
        let mut server = new_app();
        let view_filter = server.world_mut().resource_scope(|ecs, mut filters: Mut<FilterRegistry>| {
            ecs.resource_scope(|ecs, mut registry: Mut<ReplicationRegistry>| {
                filters.register_scope::<Entity>(ecs, &mut registry, ScopeLifetime::WhileVisible)
            })
        });
        let join = |_| {
            let mut app = new_app();
            server.connect_client(&mut app);
            let connection = **app.world().resource::<TestClientEntity>();
            Client { app, connection, visible: vec![true; world.points.len()] }
        };
        let clients = (0..clients).map(join).collect();
        let points = world.points.iter().map(|point| (Replicated, Position(point.position.into())));
        let entities = server.world_mut().spawn_batch(points).collect();
        Self { server, entities, view_filter, clients }
    }

    pub fn move_points(&mut self, world: &PointWorld) {
        for (&entity, point) in self.entities.iter().zip(&world.points) {
            let mut position = self.server.world_mut().get_mut::<Position>(entity).expect("points are never removed");
            position.set_if_neq(Position(point.position.into()));
        }
    }

    pub fn set_view(&mut self, client: usize, in_view: Vec<bool>) {
        let client = &mut self.clients[client];
        let mut visibility =
            self.server.world_mut().get_mut::<ClientVisibility>(client.connection).expect("the client has joined");
        for ((&entity, &before), &now) in self.entities.iter().zip(&client.visible).zip(&in_view) {
            if now != before {
                visibility.set(entity, self.view_filter, now);
            }
        }
        client.visible = in_view;
    }

    pub fn send_input(&mut self, client: usize, heading: f32) {
        self.clients[client].app.world_mut().write_message(Steer(heading));
    }

    /// The headings that have reached the server, each with its client.
    pub fn take_inputs(&mut self) -> Vec<(usize, f32)> {
        let mut inputs = self.server.world_mut().resource_mut::<Messages<FromClient<Steer>>>();
        let index = |id: ClientId| self.clients.iter().position(|client| Some(client.connection) == id.entity());
        inputs.drain().map(|input| (index(input.client_id).expect("only clients steer"), input.message.0)).collect()
    }

    /// Runs a frame of the server, then one of each client, and carries their messages across.
    pub fn exchange(&mut self, traffic: &mut Traffic) {
        self.server.update();
        let mut server = self.server.world_mut().resource_mut::<ServerMessages>();
        for (connection, channel, message) in server.drain_sent() {
            traffic.bytes_down += message.len();
            let client = self.clients.iter_mut().find(|client| client.connection == connection);
            let app = &mut client.expect("only clients are sent to").app;
            app.world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
        }
        for client in &mut self.clients {
            client.app.update();
            for (channel, message) in client.app.world_mut().resource_mut::<ClientMessages>().drain_sent() {
                traffic.bytes_up += message.len();
                server.insert_received(client.connection, channel, message);
            }
        }
    }

    /// Fails unless the client holds the points in view, where the world has them, and no others.
    pub fn check(&mut self, client: usize, world: &PointWorld, in_view: &[bool]) -> Result<(), String> {
        let replica = self.clients[client].app.world_mut();
        let copies = replica.resource::<ServerEntityMap>().to_client();
        for (index, point) in world.points.iter().enumerate() {
            let held = copies.get(&self.entities[index]).and_then(|&copy| replica.get::<Position>(copy));
            let expected = in_view[index].then(|| Position(point.position.into()));
            if held != expected.as_ref() {
                return Err(format!("has {held:?} for point {index}, and should have {expected:?}"));
            }
        }
        let held = replica.query::<&Position>().iter(replica).count();
        let expected = in_view.iter().filter(|&&seen| seen).count();
        if held == expected { Ok(()) } else { Err(format!("holds {held} points, and has {expected} in view")) }
    }
}
