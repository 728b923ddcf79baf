//! A client with its navigator, which gives numbered inputs.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use nsl_runtime::net::{Client, ClientSettings, ConnectionId, Dialler, Login, Navigator, Packet, Status, SubmitError};
use nsl_runtime::{Parcel, Ref, Script};

use crate::lines::{Lines, News};
use crate::traders::{Give, Go, Traders};
use crate::{Judge, Machine, Weather, ms};

const PACE: Duration = ms(16);

/// An input that has been confirmed.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub submitted: Duration,
    /// The site that the player was connected to, or on its way to, at that moment.
    pub site: usize,
    pub confirmed: Duration,
}

pub struct Player {
    pub name: String,
    pub client: Client,
    pub navigator: Navigator,
    pub address: IpAddr,
    /// On its way to each site.
    pub weathers: Vec<Weather>,
    /// Between two of its numbered inputs, if it gives any.
    pub gift_interval: Option<Duration>,
    pub gifts: i64,
    pub samples: Vec<Sample>,
    pub(crate) next_update: Duration,
    pub(crate) is_leaving: bool,
    next_gift: Duration,
    unconfirmed: VecDeque<(Duration, usize)>,
    session: Option<u64>,
}

struct Phone<'a> {
    caller: (usize, IpAddr),
    weathers: &'a [Weather],
    lines: &'a mut Lines,
    machines: &'a [Machine],
    now: Duration,
}

pub(crate) fn address_of(site: usize) -> String {
    format!("site:{site}")
}

fn site_at(address: &str) -> usize {
    address.strip_prefix("site:").and_then(|site| site.parse().ok()).expect("the address is a site's")
}

impl Dialler for Phone<'_> {
    fn dial(&mut self, address: &str) -> ConnectionId {
        let site = site_at(address);
        self.lines.dial(self.caller, (site, &self.machines[site]), self.weathers[site], self.now)
    }

    fn send(&mut self, connection: ConnectionId, packet: Packet) {
        self.lines.send_to_node(connection, packet, self.now);
    }
}

impl Player {
    /// It knows only the address of `site`. A light one runs no objects, and the judge checks every frame of another.
    pub fn new(name: &str, site: usize, weathers: Vec<Weather>, is_light: bool) -> Player {
        let mut settings = ClientSettings::default();
        (settings.light, settings.audit) = (is_light, !is_light);
        Player {
            name: name.into(),
            client: Client::new(Traders::PROGRAM, Login::guest(name), settings),
            navigator: Navigator::new(
                &address_of(site),
                name.bytes().fold(0, |seed, byte| seed << 8 | u64::from(byte)),
            ),
            address: Ipv4Addr::LOCALHOST.into(),
            weathers,
            gift_interval: Some(ms(100)),
            gifts: 0,
            samples: Vec::new(),
            next_update: Duration::ZERO,
            is_leaving: false,
            next_gift: Duration::ZERO,
            unconfirmed: VecDeque::new(),
            session: None,
        }
    }

    /// The site that it is connected to, or on its way to.
    pub fn site(&self) -> usize {
        site_at(self.navigator.address())
    }

    pub fn is_playing(&self) -> bool {
        *self.client.status() == Status::Playing
    }

    /// Whether it is playing, and all its inputs are confirmed.
    pub fn is_at_rest(&self) -> bool {
        self.is_playing() && self.unconfirmed.is_empty()
    }

    /// Sends its pilgrim to the region of this number in the script.
    pub fn go(&mut self, place: i64, now: Duration) {
        self.submit(Parcel::new(Go { place, ..Go::default() }), now);
    }

    pub fn leave(&mut self) {
        (self.is_leaving, self.gift_interval) = (true, None);
        self.client.leave();
    }

    fn submit(&mut self, input: Parcel, now: Duration) -> bool {
        match self.client.submit(Ref::NULL, input) {
            Ok(()) => self.unconfirmed.push_back((now, self.site())),
            Err(SubmitError::Backlog | SubmitError::NoSession) => return false,
            Err(error) => panic!("{}: {error}", self.name),
        }
        true
    }

    pub(crate) fn update(&mut self, index: usize, lines: &mut Lines, machines: &[Machine], now: Duration) {
        let is_due = self.gift_interval.filter(|_| now >= self.next_gift);
        if let Some(interval) = is_due
            && self.submit(Parcel::new(Give { coins: self.gifts, ..Give::default() }), now)
        {
            (self.gifts, self.next_gift) = (self.gifts + 1, now + interval);
        }
        let (caller, Player { client, navigator, weathers, .. }) = ((index, self.address), &mut *self);
        let news = lines.news_for(index, now);
        let phone = &mut Phone { caller, weathers, lines, machines, now };
        for (id, news) in news {
            match news {
                News::Opened { has_datagrams } => navigator.opened(client, phone, id, has_datagrams, now),
                News::Bytes(bytes, arrived) => navigator.receive(client, phone, id, &bytes, arrived),
                News::Closed => navigator.closed(client, phone, id, now),
            }
        }
        client.update(now);
        navigator.update(client, phone, now);
        let is_gone = self.is_leaving && self.navigator.connection().is_none();
        self.next_update = if is_gone { Duration::MAX } else { now + PACE };
    }

    pub(crate) fn check(&mut self, judge: &Judge, now: Duration) {
        let (name, stats) = (&self.name, self.client.stats());
        self.client.take_audits().iter().for_each(|audit| judge.check_audit(name, audit));
        assert_eq!(stats.desyncs, 0, "{name} has a desync");
        if let Status::Closed(goodbye) = self.client.status() {
            assert!(self.is_leaving, "{name} is out: {goodbye}");
        }
        let session = self.client.joined_frame();
        assert!(
            std::mem::replace(&mut self.session, session).is_none_or(|it| Some(it) == session),
            "{name} lost its session"
        );
        while (self.samples.len() as u64) < stats.inputs_confirmed {
            let (submitted, site) = self.unconfirmed.pop_front().expect("only what was submitted is confirmed");
            self.samples.push(Sample { submitted, site, confirmed: now });
        }
    }
}
