//! An operator's table of how far addresses are from nodes.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::str::FromStr;
use std::time::Duration;

/// For a node that a line does not name.
const FAR: Duration = Duration::from_millis(300);

/// Lines such as `192.0.2.0/24 paris=20 ohio=110`: a prefix, and its round trip to some nodes in milliseconds. A name
/// alone has 0, and a node that is not named 300. The longest prefix that fits counts. `#` begins a comment.
#[derive(Clone, Debug, Default)]
pub struct PrefixTable {
    /// By length and bits, with IPv4 mapped into IPv6.
    rows: BTreeMap<(u32, u128), BTreeMap<String, Duration>>,
    lengths: BTreeSet<u32>,
}

fn bits_of(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

fn first_bits(bits: u128, length: u32) -> u128 {
    bits & !u128::MAX.checked_shr(length).unwrap_or(0)
}

impl PrefixTable {
    /// The names that it has for nodes.
    pub fn nodes(&self) -> BTreeSet<&str> {
        self.rows.values().flat_map(BTreeMap::keys).map(String::as_str).collect()
    }

    pub(super) fn round_trip(&self, address: IpAddr, node: &str) -> Option<Duration> {
        let row = |&length| self.rows.get(&(length, first_bits(bits_of(address), length)));
        Some(self.lengths.iter().rev().find_map(row)?.get(node).copied().unwrap_or(FAR))
    }

    fn add(&mut self, line: &str) -> Result<(), String> {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        let Some(prefix) = words.next() else { return Ok(()) };
        let key = parse_prefix(prefix).ok_or_else(|| format!("{prefix:?} is not a prefix, such as 192.0.2.0/24"))?;
        let row = words.map(|word| {
            let (node, time) = word.split_once('=').unwrap_or((word, "0"));
            let time = time.parse().ok().filter(|_| !node.is_empty()).map(Duration::from_millis);
            time.map(|time| (node.to_owned(), time)).ok_or_else(|| format!("{word:?} is not NODE or NODE=MILLISECONDS"))
        });
        let row: BTreeMap<_, _> = row.collect::<Result<_, _>>()?;
        if row.is_empty() {
            return Err(format!("{prefix} is followed by no node"));
        } else if self.rows.insert(key, row).is_some() {
            return Err(format!("{prefix} is in the table already"));
        }
        self.lengths.insert(key.0);
        Ok(())
    }
}

fn parse_prefix(text: &str) -> Option<(u32, u128)> {
    let (address, length) = text.split_once('/').map_or((text, None), |(address, length)| (address, Some(length)));
    let address: IpAddr = address.parse().ok()?;
    let width = if address.is_ipv4() { 32 } else { 128 };
    let length = length.map_or(Some(width), |length| length.parse().ok()).filter(|&length| length <= width)?;
    Some((length + 128 - width, first_bits(bits_of(address), length + 128 - width)))
}

impl FromStr for PrefixTable {
    type Err = String;

    fn from_str(text: &str) -> Result<PrefixTable, String> {
        let mut table = PrefixTable::default();
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            table.add(line).map_err(|cause| format!("line {number}: {cause}"))?;
        }
        if table.rows.is_empty() { Err("it has no prefix".into()) } else { Ok(table) }
    }
}
