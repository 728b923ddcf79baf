//! What later releases store and say.

use nsl_cluster_simulation::traders::Traders;
use nsl_cluster_simulation::{Cluster, Setup, Troubles, ms, secs};
use nsl_runtime::Script;
use nsl_runtime::cluster::{Log, Request, Step};
use nsl_runtime::net::{Client, ClientSettings, ConnectionId, Login, Packet, Reason};

use crate::lone_region;

fn calm_cluster() -> Cluster {
    lone_region(Setup { troubles: Troubles::default(), ..Setup::new(1) })
}

#[test]
fn no_node_appends_to_a_log_of_a_newer_format() {
    let mut cluster = calm_cluster();
    cluster.append_newer_record(Log::Frames(0));
    let sizes = |cluster: &Cluster| [Log::Frames(0), Log::Checkpoints(0)].map(|log| cluster.store.size(log));
    let before = sizes(&cluster);
    let refusal = Step::Failed("its log has a newer format (version 2, not 1); upgrade nslc".into());
    cluster.expect("every node has refused it", secs(20), |it| {
        (0..3).all(|site| it.steps.iter().any(|(by, _, step)| (*by, step) == (site, &refusal)))
    });
    assert_eq!(sizes(&cluster), before);
}

#[test]
fn running_nodes_report_a_registry_of_a_newer_format() {
    let mut cluster = calm_cluster();
    cluster.append_newer_record(Log::Registry);
    cluster.run_for(secs(25));
    assert_eq!(cluster.warnings, ["the world's registry has a newer format (version 2, not 1); upgrade nslc"; 3]);
    assert!(!cluster.machines.iter().flat_map(|machine| &machine.node).any(|node| node.is_healthy()));
}

#[test]
fn a_node_without_regions_tells_a_client_of_another_protocol_so() {
    let (mut cluster, id) = (calm_cluster(), ConnectionId(u64::MAX));
    let node = cluster.machines[1].node.as_mut().unwrap();
    node.connect(id, None, false, ms(0));
    node.receive(id, b"NSL\0\x63 whatever that version sends", ms(0), ms(0));
    let Some(Request::Client(_, Packet::Message(answer))) = node.poll_request() else { panic!("no answer") };
    let mut client = Client::new(Traders::PROGRAM, Login::guest("ann"), ClientSettings::default());
    client.connected(false, ms(0));
    client.receive(&answer, ms(0));
    assert_eq!(client.last_goodbye().map(|goodbye| goodbye.reason), Some(Reason::OtherProtocol));
}
