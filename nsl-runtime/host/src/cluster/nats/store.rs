//! The runtime's logs, as JetStream streams.
//!
//! Each region's frames have a stream, and so a Raft group and a leader, of their own. Checkpoints share another, so
//! that no frame queues behind one. It speaks JetStream's API by itself, since async-nats cannot read in batches.

use std::time::Duration;

use async_nats::{Client, HeaderMap, Message, header};

use nsl_runtime::cluster::{Answer, Log, Operation};
use serde_json::{Value, json};

use super::access::check_version;
use super::requests::Requests;

const WRONG_LAST_SEQUENCE: u64 = 10071;
const STREAM_NAME_IN_USE: u64 = 10058;
const STREAM_NOT_FOUND: u64 = 10059;
/// The statuses that end a read.
const END_OF_BATCH: u16 = 204;
const NO_RECORDS: u16 = 404;

/// An append is in doubt after a second, and one more for each this many bytes.
const LEAST_BYTES_PER_SECOND: f64 = 200e3;
/// For JetStream's API, and for each record of a read.
const PATIENCE: Duration = Duration::from_secs(3);
const READ_RECORDS: usize = 1000;
/// A node may have 16 reads under way, and by default NATS drops a client for which 64 MiB are waiting.
const READ_BYTES: usize = 2 << 20;

pub type Result<T> = std::result::Result<T, String>;

#[derive(Clone)]
pub struct Store {
    pub client: Client,
    pub requests: Requests,
    pub world: String,
    pub replicas: u64,
}

/// Where a log's records are.
struct Shelf {
    stream: String,
    subject: String,
}

impl Store {
    pub async fn perform(&self, operation: Operation) -> Result<Answer> {
        match operation {
            Operation::Append { log, after, record } => return self.append(self.shelf(log), after, record).await,
            Operation::Read { log, after } => return self.read(self.shelf(log), after).await,
            Operation::Create(region) => self.create(self.shelf(Log::Frames(region)), -1).await,
            Operation::Trim { log, before } => {
                let Shelf { stream, subject } = self.shelf(log);
                let request = json!({ "filter": subject, "seq": before });
                self.ask(format!("STREAM.PURGE.{stream}"), request).await.and_then(successful).map(drop)
            }
            Operation::Attract(region) => self.attract(&self.shelf(Log::Frames(region)).stream).await,
            Operation::Probe => return self.probe().await,
        }
        .map(|()| Answer::Done)
    }

    /// How many copies of a log there are, if it exists.
    pub async fn stored_replicas(&self, log: Log) -> Result<Option<u64>> {
        self.replicas_of(&self.shelf(log).stream).await
    }

    /// The registry comes last, since it stands for both. It gets as many copies as the first, whoever has made that.
    pub async fn create_world(&self) -> Result<()> {
        self.create(self.named("checkpoints", ".*"), -1).await?;
        let replicas = self.stored_replicas(Log::Checkpoints(0)).await?.ok_or("a new stream is missing")?;
        Store { replicas, ..self.clone() }.create(self.shelf(Log::Registry), -1).await
    }

    /// All of the world's, with the registry first.
    pub async fn streams(&self) -> Result<Vec<String>> {
        let (mut streams, subject) = (Vec::new(), format!("nsl.{}.>", self.world));
        loop {
            let query = json!({ "subject": subject, "offset": streams.len() });
            let page = successful(self.ask("STREAM.NAMES".into(), query).await?)?;
            let names = page["streams"].as_array().map_or(&[][..], Vec::as_slice);
            streams.extend(names.iter().map(|name| name.as_str().unwrap_or_default().to_owned()));
            if names.is_empty() || page["total"].as_u64() <= Some(streams.len() as u64) {
                break;
            }
        }
        // Another stream may take these subjects too.
        let (prefix, registry) = (self.named("", "").stream, self.shelf(Log::Registry).stream);
        streams.retain(|stream| stream.starts_with(&prefix));
        streams.sort_by_key(|stream| *stream != registry);
        Ok(streams)
    }

    /// A region's stream that has outlived its registry, and that a new world would take for its own.
    pub async fn leftover(&self) -> Result<Option<String>> {
        let (streams, prefix) = (self.streams().await?, self.named("region-", "").stream);
        let has_registry = streams.contains(&self.shelf(Log::Registry).stream);
        Ok(streams.into_iter().find(|stream| !has_registry && stream.starts_with(&prefix)))
    }

    pub async fn delete(&self, stream: &str) -> Result<()> {
        let answer = self.ask(format!("STREAM.DELETE.{stream}"), json!({})).await?;
        if error_code(&answer) == Some(STREAM_NOT_FOUND) { Ok(()) } else { successful(answer).map(drop) }
    }

    async fn replicas_of(&self, stream: &str) -> Result<Option<u64>> {
        let info = self.ask(format!("STREAM.INFO.{stream}"), json!({})).await?;
        if error_code(&info) == Some(STREAM_NOT_FOUND) {
            return Ok(None);
        }
        Ok(successful(info)?["config"]["num_replicas"].as_u64())
    }

    fn shelf(&self, log: Log) -> Shelf {
        match log {
            Log::Registry => self.named("registry", ""),
            Log::Frames(region) => self.named(&format!("region-{region}"), ""),
            Log::Checkpoints(region) => self.named("checkpoints", &format!(".{region}")),
        }
    }

    /// A world's name has no `_` and no `.`, so no two worlds share a stream or a subject.
    fn named(&self, name: &str, suffix: &str) -> Shelf {
        Shelf { stream: format!("nsl_{}_{name}", self.world), subject: format!("nsl.{}.{name}{suffix}", self.world) }
    }

    async fn create(&self, Shelf { stream, subject }: Shelf, most_records: i64) -> Result<()> {
        let config = json!({
            "name": stream, "subjects": [subject], "storage": "file", "num_replicas": self.replicas,
            "max_msgs": most_records, "allow_direct": true, "deny_delete": true,
        });
        let answer = self.ask(format!("STREAM.CREATE.{stream}"), config).await?;
        if error_code(&answer) == Some(STREAM_NAME_IN_USE) { Ok(()) } else { successful(answer).map(drop) }
    }

    async fn append(&self, Shelf { subject, .. }: Shelf, after: Option<u64>, record: Vec<u8>) -> Result<Answer> {
        // It may have reconnected to another server since the start.
        check_version(&self.client.server_info())?;
        let patience = Duration::from_secs_f64(1.0 + record.len() as f64 / LEAST_BYTES_PER_SECOND);
        let mut headers = HeaderMap::new();
        if let Some(after) = after {
            headers.insert(header::NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, after.to_string());
        }
        let answer = self.request(subject, headers, record, patience).await?;
        // Another code says that a rival append is under way. That may yet fail, so it is no refusal.
        if error_code(&answer) == Some(WRONG_LAST_SEQUENCE) {
            return Ok(Answer::Refused);
        }
        successful(answer)?["seq"].as_u64().map(Answer::Appended).ok_or_else(|| "an answer without a sequence".into())
    }

    /// Any replica may answer, and so the records may be out of date.
    async fn read(&self, Shelf { stream, subject }: Shelf, after: u64) -> Result<Answer> {
        let query =
            json!({ "seq": after + 1, "next_by_subj": subject, "batch": READ_RECORDS, "max_bytes": READ_BYTES });
        let api = format!("$JS.API.DIRECT.GET.{stream}");
        let mut answers = self.requests.send(api, HeaderMap::new(), query.to_string().into(), PATIENCE).await?;
        let mut records = Vec::new();
        let is_end = loop {
            let answer = match answers.next(PATIENCE).await {
                Err(_) if !records.is_empty() => break false,
                answer => answer?,
            };
            match answer.status.map(|status| status.as_u16()) {
                None => {
                    let sequence = number(&answer, "Nats-Sequence").ok_or("a record without a sequence")?;
                    records.push((sequence, answer.payload.into()));
                }
                Some(END_OF_BATCH) => break number(&answer, "Nats-Num-Pending") == Some(0),
                Some(NO_RECORDS) => break true,
                Some(code) => return Err(format!("{stream}: {code} {}", answer.description.unwrap_or_default())),
            }
        };
        Ok(Answer::Records { records, is_end })
    }

    /// Makes the server that this node is connected to the stream's leader, if that has a current copy.
    async fn attract(&self, stream: &str) -> Result<()> {
        let own = self.client.server_info().server_name;
        let info = successful(self.ask(format!("STREAM.INFO.{stream}"), json!({})).await?)?;
        let mut followers = info["cluster"]["replicas"].as_array().into_iter().flatten();
        if !followers.any(|follower| follower["name"] == own && follower["current"] == true) {
            return Ok(());
        }
        let request = json!({ "placement": { "preferred": own } });
        self.ask(format!("STREAM.LEADER.STEPDOWN.{stream}"), request).await.and_then(successful).map(drop)
    }

    /// Appends to a stream of one record that belongs to this node's server. Its upkeep is not part of the time.
    async fn probe(&self) -> Result<Answer> {
        let info = self.client.server_info();
        let server = ring::digest::digest(&ring::digest::SHA256, info.server_name.as_bytes());
        let tag =
            server.as_ref().first_chunk().copied().filter(|_| info.cluster.is_some()).map_or(0, u32::from_be_bytes);
        let shelf = || self.named(&format!("probe-{tag:08x}"), "");
        match self.append(shelf(), None, Vec::new()).await {
            Ok(Answer::Appended(sequence)) if sequence % 16 == 1 => {
                let (store, stream) = (self.clone(), shelf().stream);
                tokio::spawn(async move { store.attract(&stream).await });
                Ok(Answer::Done)
            }
            Ok(_) => Ok(Answer::Done),
            Err(cause) => match self.replicas_of(&shelf().stream).await {
                Ok(None) => self.create(shelf(), 1).await.map(|()| Answer::Failed),
                _ => Err(cause),
            },
        }
    }

    async fn ask(&self, api: String, request: Value) -> Result<Value> {
        // Some calls must have no body.
        let body = if request == json!({}) { String::new() } else { request.to_string() };
        self.request(format!("$JS.API.{api}"), HeaderMap::new(), body.into(), PATIENCE).await
    }

    async fn request(&self, subject: String, headers: HeaderMap, body: Vec<u8>, patience: Duration) -> Result<Value> {
        let answer = self.requests.send(subject.clone(), headers, body, patience).await?.next(patience).await?;
        serde_json::from_slice(&answer.payload).map_err(|_| format!("a strange answer to {subject}"))
    }
}

fn number(message: &Message, header: &str) -> Option<u64> {
    message.headers.as_ref()?.get(header)?.as_str().parse().ok()
}

fn error_code(answer: &Value) -> Option<u64> {
    answer["error"]["err_code"].as_u64()
}

fn successful(answer: Value) -> Result<Value> {
    match answer.get("error") {
        Some(error) => Err(format!("JetStream says: {}", error["description"].as_str().unwrap_or("an error"))),
        None => Ok(answer),
    }
}
