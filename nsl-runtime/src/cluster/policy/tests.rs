use super::*;

fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn node(id: u64, commit_ms: u64, loads: &[u32]) -> NodeStatus {
    let regions = loads.iter().zip(0..).map(|(&load, number)| RegionStatus { number, load, ..Default::default() });
    let (name, commit_latency) = (format!("n{id}"), Some(milliseconds(commit_ms)));
    NodeStatus { id: NodeId(id), name, commit_latency, regions: regions.collect(), ..Default::default() }
}

/// Where the policy wants each region of the first node.
fn wishes(policy: &mut dyn Policy, nodes: &[NodeStatus], players: &[PlayerView<'_>]) -> Vec<Option<u64>> {
    let (here, others) = (&nodes[0], Vec::from_iter(&nodes[1..]));
    let wish = |region| policy.propose(&Situation { here, region, others: &others, players }).map(|id| id.0);
    here.regions.iter().map(wish).collect()
}

#[test]
fn only_a_busy_node_sheds_a_region_and_only_where_that_helps() {
    let shed = |own: &[u32], other: &[u32]| wishes(&mut Balance, &[node(0, 1, own), node(1, 1, other)], &[]);
    assert_eq!(shed(&[100, 350, 400], &[50]), [None, None, Some(1)]);
    assert_eq!(shed(&[300, 400], &[]), [None, None]);
    assert_eq!(shed(&[950], &[]), [None]);
    assert_eq!(shed(&[400, 400], &[390]), [None, None]);
    assert_eq!(shed(&[10; 80], &[]).into_iter().flatten().count(), 1);
}

#[test]
fn a_draining_node_spreads_its_regions() {
    let nodes = [NodeStatus { is_draining: true, ..node(0, 1, &[0; 3]) }, node(1, 1, &[0]), node(2, 1, &[])];
    assert_eq!(wishes(&mut Explicit::default(), &nodes, &[]), [Some(2), Some(1), Some(2)]);
}

#[test]
fn a_region_follows_a_clear_majority_unless_the_log_eats_the_gain() {
    let times = |here, there| BTreeMap::from([(NodeId(0), milliseconds(here)), (NodeId(1), milliseconds(there))]);
    let (near, far) = (times(20, 100), times(100, 20));
    let wish = |staying, going, other: NodeStatus| {
        let view = |round_trips| PlayerView { address: None, round_trips };
        let players = [vec![view(&near); staying], vec![view(&far); going]].concat();
        wishes(&mut Locality::Measured, &[node(0, 5, &[100]), other], &players)[0]
    };
    assert_eq!(wish(8, 12, node(1, 5, &[])), Some(1));
    assert_eq!(wish(9, 11, node(1, 5, &[])), None);
    assert_eq!(wish(0, 0, node(1, 5, &[])), None);
    assert_eq!(wish(0, 20, node(1, 80, &[])), None);
    assert_eq!(wish(0, 20, node(1, 5, &[600])), None);
}

#[test]
fn the_longest_prefix_counts() {
    let table: PrefixTable =
        "::/0 n0=70 # all\n\n10.0.0.0/8 n0=90 n1=15\n10.1.2.3 n0\n2001:db8::/32 n1".parse().unwrap();
    let time = |address: &str, node| table.round_trip(address.parse().unwrap(), node).unwrap().as_millis();
    assert_eq!([time("10.9.9.9", "n1"), time("::ffff:10.9.9.9", "n0"), time("10.1.2.3", "n1")], [15, 90, 300]);
    assert_eq!([time("11.0.0.1", "n0"), time("2001:db8:1::1", "n1")], [70, 0]);

    let player = PlayerView { address: "10.9.9.9".parse().ok(), round_trips: &BTreeMap::new() };
    assert_eq!(wishes(&mut Locality::Listed(table), &[node(0, 5, &[0]), node(1, 5, &[])], &[player]), [Some(1)]);
}

#[test]
fn a_mistake_in_a_table_is_named_with_its_line() {
    for (text, cause) in [
        ("# nothing", "it has no prefix"),
        ("\n10.0.0.0/33 a", "line 2: \"10.0.0.0/33\" is not a prefix"),
        ("10.0.0.0/8", "followed by no node"),
        ("10.0.0.0/8 a=-1", "\"a=-1\" is not NODE"),
        ("10.0.0.0/8 a\n10.1.0.0/8 b", "line 2: 10.1.0.0/8 is in the table already"),
    ] {
        let message = text.parse::<PrefixTable>().unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
