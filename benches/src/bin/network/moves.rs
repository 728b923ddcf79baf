//! The pause that clients see when their region moves between two nodes, or its node dies, on three NATS servers and
//! loopback.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use clap::Args;
use nsl_charts::{BLUE, Chart, GREY, ORANGE, Series, grouped};

use crate::bots::Crowd;
use crate::process::{Process, output, pause, wait_for};
use crate::{FPS, Result, percentile, print_head};

const NODES: [&str; 2] = ["a", "b"];
/// What the players are called while nothing moves, and when their node is killed.
const FIRST_ROUND: &str = "still";
const LAST_ROUND: &str = "killed";
const TARGET_FRAMES: f64 = 5.0;
/// How long the clients play before a move, and after it.
const MARGIN: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct Options {
    /// An executable that was built from benches/load/drift.nsl, in the place of a new build.
    #[arg(long)]
    pub executable: Option<PathBuf>,
    /// The sizes of the region.
    #[arg(long, value_delimiter = ',', default_value = "1000,10000,100000")]
    objects: Vec<u32>,
    /// How often it moves at each size.
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=100))]
    moves: u32,
    /// How many predicting clients are in it.
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=1000))]
    clients: u32,
    /// Where the chart goes, if there are several sizes.
    #[arg(long, default_value = "docs/move-pause.svg")]
    chart: PathBuf,
}

struct Cluster<'a> {
    executable: &'a Path,
    /// The URL of NATS, and the address of a node.
    url: String,
    address: String,
    processes: Vec<Process>,
}

impl Cluster<'_> {
    fn start<'a>(executable: &'a Path, nats: &str, objects: u32) -> Result<Cluster<'a>> {
        let sockets = (0..8).map(|_| TcpListener::bind("127.0.0.1:0")).collect::<std::io::Result<Vec<_>>>()?;
        let ports = sockets.into_iter().map(|socket| Ok(socket.local_addr()?.port())).collect::<Result<Vec<_>>>()?;
        let (url, mut processes) = (|place: usize| format!("nats://127.0.0.1:{}", ports[place]), Vec::new());
        for (place, port) in ports[..3].iter().enumerate() {
            let mut server = Command::new(nats);
            server.args(["--jetstream", "--store_dir", ".", "--addr", "127.0.0.1", "--cluster_name", "bench"]);
            server.args(["--name", &place.to_string(), "--port", &port.to_string()]);
            server.args(["--cluster", &url(3 + place), "--routes", &[3, 4, 5].map(url).join(",")]);
            let server = Process::start(&mut server, Process::folder()?)?;
            wait_for("NATS", || Ok(server.printed("stderr")?.contains("Server is ready").then_some(())))?;
            processes.push(server);
        }
        for (place, name) in NODES.into_iter().enumerate() {
            let mut node = Command::new(executable);
            node.args(["node", "--cluster", &url(place), "--name", name, "--listen", &ports[6 + place].to_string()]);
            node.args(["--set", &format!("MOTES={objects}"), "--seed", "1", "--policy", "explicit"]);
            let mut node = Process::start(node.args(["--threads", "1", "--metrics", "off"]), Process::folder()?)?;
            wait_for("a node", || {
                node.check_running()?;
                Ok(node.printed("stderr")?.contains("listening").then_some(()))
            })?;
            processes.push(node);
        }
        Ok(Cluster { executable, url: url(0), address: ports[6].to_string(), processes })
    }

    fn move_to(&self, node: &str) -> Result<()> {
        let done =
            Command::new(self.executable).args(["cluster", "move", "main", node, "--cluster", &self.url]).output()?;
        if done.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&done.stderr).into()) }
    }

    /// Waits until its clients have resumed on the other.
    fn kill(&mut self, node: usize, clients: u32) -> Result<()> {
        self.processes.remove(self.processes.len() - NODES.len() + node);
        let other = self.processes.last().expect("there is another node");
        let resumed = format!("resumed player=\"{LAST_ROUND}");
        wait_for("a recovery", || {
            Ok((other.printed("stderr")?.matches(&resumed).count() >= clients as usize).then_some(()))
        })
    }

    /// The longest that any client waits between two confirmed frames, in frames, while `action` is carried out.
    fn longest_wait(&mut self, clients: u32, name: &str, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<f64> {
        let crowd = Crowd { name, real: clients, light: 0, input_frames: 3, input_seconds: 120 };
        let bots = crowd.start(Command::new(self.executable).args(["bot", &self.address, "--retry", "60"]))?;
        pause(MARGIN).and_then(|()| action(self)).and_then(|()| pause(MARGIN))?;
        let reports = bots.stop_after((name != FIRST_ROUND).into())?;
        self.processes.iter_mut().try_for_each(Process::check_running)?;
        Ok(percentile(reports.each("longest_wait_ms"), 100) * f64::from(FPS) / 1000.0)
    }
}

pub fn run(executable: &Path, options: &Options) -> Result<()> {
    let installer = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/cluster/install-nats");
    let nats = output(&mut Command::new(installer))?;
    let names = [("target", GREY), ("worst move", ORANGE), ("median move", BLUE), ("no move", GREY)];
    let mut series = names.map(|(name, colour)| Series {
        name: name.into(),
        colour,
        is_dashed: name == "target",
        points: Vec::new(),
    });
    println!("The longest wait between two confirmed frames, in frames. Without any pause it is 1.\n");
    print_head(&[
        "objects",
        "no move",
        "median move",
        "worst move",
        "seconds for the command",
        "seconds after kill -9",
    ]);
    for &objects in &options.objects {
        let mut cluster = Cluster::start(executable, nats.trim(), objects)?;
        cluster.move_to(NODES[0])?;
        let still = cluster.longest_wait(options.clients, FIRST_ROUND, |_| pause(4 * MARGIN))?;
        let (mut waits, mut seconds) = (Vec::new(), Vec::new());
        for round in 1..=options.moves {
            waits.push(cluster.longest_wait(options.clients, &format!("round-{round}"), |cluster| {
                let start = Instant::now();
                cluster.move_to(NODES[round as usize % 2]).map(|()| seconds.push(start.elapsed().as_secs_f64()))
            })?);
        }
        let kill = |cluster: &mut Cluster<'_>| cluster.kill(options.moves as usize % 2, options.clients);
        let after_kill = cluster.longest_wait(options.clients, LAST_ROUND, kill)? / f64::from(FPS);
        let [median, worst] = [50, 100].map(|percent| percentile(waits.iter().copied(), percent));
        let (size, seconds) = (f64::from(objects), percentile(seconds, 50));
        println!("| {} | {still:.1} | {median:.1} | {worst:.1} | {seconds:.1} | {after_kill:.1} |", grouped(size));
        series
            .iter_mut()
            .zip([TARGET_FRAMES, worst, median, still])
            .for_each(|(it, wait)| it.points.push((size, wait)));
    }
    if options.objects.len() > 1 {
        let (title, y_name) = ("The pause when a region moves", "longest wait for a confirmed frame, in frames");
        fs::write(&options.chart, Chart { title, x_name: "objects", y_name, series: series.into() }.to_svg()?)?;
    }
    Ok(())
}
