//! A server's log, metrics and health.

use serde_json::{Value, json};

use crate::Bench;

fn records(stderr: &str) -> Vec<Value> {
    stderr.lines().filter(|line| !line.starts_with("listening ")).map(|it| serde_json::from_str(it).unwrap()).collect()
}

fn value(metrics: &str, name: &str) -> Option<f64> {
    metrics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
}

#[test]
fn the_metrics_and_the_log_follow_the_world_and_its_players() {
    let bench = Bench::new();
    let server = bench.serve("--log-format json --data world --checkpoint-interval 1 --grace 600 --history 100000");
    let name = "a\"} 1 nsl_x{";
    let script = bench.script("odd", [json!({"frame": 1, "client": name, "join": true})]);
    let _bot = bench.start(&format!("bot {} {script}", server.address()));
    let metrics = server.process.wait_until("client in the metrics", || {
        let metrics = server.process.get("/metrics");
        let is_up = |name| value(&metrics, name) > Some(0.0);
        ["nsl_clients", "nsl_checkpoint_frame", "nsl_objects{class=\"Runner\"}"]
            .into_iter()
            .all(is_up)
            .then_some(metrics)
    });
    for (name, expected) in
        [("nsl_objects{class=\"Starter\"}", 1.0), ("nsl_joins_total", 1.0), ("nsl_faults_total", 0.0)]
    {
        assert_eq!(value(&metrics, name), Some(expected), "{name} in {metrics}");
    }
    for name in
        ["nsl_frame_seconds_bucket{le=\"+Inf\"}", "nsl_sent_bytes_total", "nsl_received_bytes_total", "nsl_frame"]
    {
        assert!(value(&metrics, name) > Some(0.0), "{name} in {metrics}");
    }
    assert!(value(&metrics, "nsl_lag_frames{client=\"worst\"}").is_some() && !metrics.contains("nsl_x"), "{metrics}");
    server.process.wait_until("health", || server.process.get("/health").starts_with("HTTP/1.1 200").then_some(()));
    assert!(server.process.get("/").starts_with("HTTP/1.1 404"));

    let records = records(&server.process.stop().success().stderr);
    assert!(records.iter().any(|record| record["message"] == "joined" && record["player"] == name), "{records:?}");
}

#[test]
fn a_fault_is_one_record_and_is_counted() {
    let bench = Bench::new();
    let server = bench.serve(&format!("--log-format json --metrics 0 --max-steps 1 {}", bench.dashes("ann", 1)));
    server.process.wait_until("fault", || {
        (value(&server.process.get("/metrics"), "nsl_faults_total") == Some(1.0)).then_some(())
    });
    let records = records(&server.process.stop().exits_with(3).stderr);
    let fault = records.iter().find(|record| record["message"] == "fault").unwrap();
    assert_eq!([&fault["level"], &fault["class"]], ["ERROR", "Starter"]);
    assert!(fault["cause"].as_str().unwrap().starts_with("step limit"), "{fault}");
}

#[test]
fn the_log_and_the_metrics_can_be_turned_off_and_a_bad_address_is_refused() {
    let bench = Bench::new();
    let quiet = bench.serve("--frames 1 --log-level warn").process.finish().success();
    assert_eq!(quiet.stderr.lines().count(), 1, "{quiet}");
    let closed = bench.serve("--frames 1 --metrics off").process.finish().success().stderr_has(" INFO stopped frame=1");
    assert!(!closed.stderr.contains("metrics"), "{closed}");

    let other = bench.serve("");
    bench
        .run(&format!("serve --listen :0 --metrics {}", other.address()))
        .exits_with(2)
        .stderr_has("cannot serve metrics");
    bench.run("serve --listen :0 --metrics 99999").exits_with(2).stderr_has("write PORT or HOST:PORT");
}
