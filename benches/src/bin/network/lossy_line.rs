//! A second network namespace, joined to this one by a line that delays and drops IP packets.
//!
//! Many kernels lack netem, so the line is two TUN devices and a relay. The devices have no offloads: the kernel cuts
//! every packet to the MTU before the relay sees it.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use tun::{Configuration, Device};

use crate::Result;
use crate::process::{Process, output, wait_for};

pub const NEAR_ADDRESS: &str = "10.0.0.1";
const FAR_ADDRESS: &str = "10.0.0.2";
const MTU: usize = 1500;

/// Of both directions together.
#[derive(Default)]
pub struct Traffic {
    pub loss_percent: AtomicU32,
    pub packets: AtomicU64,
    pub dropped: AtomicU64,
}

pub struct LossyLine {
    /// The far namespace has no name, and lasts as long as this.
    holder: Process,
    pub traffic: Arc<Traffic>,
}

impl LossyLine {
    /// It changes this process's namespace, and its threads last as long as the process.
    pub fn lay(delay: Duration) -> Result<LossyLine> {
        let mut holder = Process::start(Command::new("unshare").args(["--net", "cat"]), Process::folder()?)?;
        wait_for("the second namespace", || {
            holder.check_running()?;
            let namespace = |process: &str| fs::read_link(format!("/proc/{process}/ns/net"));
            Ok((namespace(&holder.id().to_string())? != namespace("self")?).then_some(()))
        })?;
        let line = LossyLine { holder, traffic: Arc::default() };
        let [near, far] = ["near", "far"].map(|name| {
            let device = tun::create(Configuration::default().tun_name(name));
            device.map(Arc::new).map_err(|error| format!("cannot make a device with /dev/net/tun: {error}"))
        });
        let (near, far) = (near?, far?);

        let ip = |mut ip: Command, arguments: &str| output(ip.args(arguments.split(' ')));
        ip(Command::new("ip"), "link set lo up")?;
        ip(Command::new("ip"), &format!("link set far netns {}", line.holder.id()))?;
        ip(Command::new("ip"), &format!("address add {NEAR_ADDRESS}/24 dev near"))?;
        ip(Command::new("ip"), &format!("link set near mtu {MTU} up"))?;
        ip(line.far_command("ip"), &format!("address add {FAR_ADDRESS}/24 dev far"))?;
        ip(line.far_command("ip"), &format!("link set far mtu {MTU} up"))?;

        line.relay(Arc::clone(&near), Arc::clone(&far), delay, 1);
        line.relay(far, near, delay, 2);
        Ok(line)
    }

    /// A command that runs at the far end.
    pub fn far_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--net", "--target", &self.holder.id().to_string()]).arg(program);
        command
    }

    fn relay(&self, from: Arc<Device>, to: Arc<Device>, delay: Duration, seed: u64) {
        let (line, on_their_way) = mpsc::channel();
        let (traffic, mut random) = (Arc::clone(&self.traffic), fastrand::Rng::with_seed(seed));
        thread::spawn(move || {
            let mut packet = [0; MTU];
            while let Ok(length) = from.recv(&mut packet) {
                traffic.packets.fetch_add(1, Relaxed);
                if random.u32(..100) < traffic.loss_percent.load(Relaxed) {
                    traffic.dropped.fetch_add(1, Relaxed);
                } else if line.send((Instant::now() + delay, packet[..length].to_vec())).is_err() {
                    break;
                }
            }
        });
        thread::spawn(move || {
            for (due, packet) in on_their_way {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                if to.send(&packet).is_err() {
                    break;
                }
            }
        });
    }
}
