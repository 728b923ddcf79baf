//! What bevy_replicon sent, as benches/replicon/run printed it.

use std::path::Path;

use nsl_traffic::{Result, Traffic};
use serde_json::Value;

pub struct Peer(Vec<Value>);

impl Peer {
    pub fn read(path: &Path) -> Result<Peer> {
        let text = std::fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        let runs = text.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>();
        Ok(Peer(runs.map_err(|error| format!("{} is not JSON lines: {error}", path.display()))?))
    }

    /// The run that has all these fields.
    pub fn traffic(&self, wanted: &Value) -> Result<Traffic> {
        let is_wanted = |run: &&Value| wanted.as_object().into_iter().flatten().all(|(key, value)| run[key] == *value);
        let number = |name: &str| {
            let number = self.0.iter().find(is_wanted).and_then(|run| run[name].as_f64());
            number.ok_or_else(|| format!("the peer has no `{name}` for {wanted}; run `benches/run traffic --peer`"))
        };
        Ok(Traffic {
            bytes_down: number("bytes_down_per_frame")?,
            bytes_up: number("bytes_up_per_frame")?,
            points_in_view: number("points_in_view")?,
        })
    }
}
