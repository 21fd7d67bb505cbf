//! The messages of etcd's v3 API, with the fields that we use.

use bytes::Bytes;
use prost::Message;

use crate::store::Revision;

/// A request, and where it goes.
pub trait Call: Message {
    const PATH: &str;
    type Reply: Message + Default;
}

#[derive(Message)]
pub struct Header {
    #[prost(uint64, tag = "3")]
    pub revision: Revision,
}

#[derive(Message, PartialEq)]
pub struct Entry {
    #[prost(bytes = "bytes", tag = "1")]
    pub key: Bytes,
    #[prost(uint64, tag = "3")]
    pub revision: Revision,
    #[prost(bytes = "bytes", tag = "5")]
    pub value: Bytes,
}

#[derive(Message)]
pub struct Range {
    #[prost(bytes, tag = "1")]
    pub key: Vec<u8>,
    /// Empty for the one key.
    #[prost(bytes, tag = "2")]
    pub end: Vec<u8>,
    #[prost(uint64, tag = "3")]
    pub limit: u64,
    /// 0 is the newest of the whole cluster, and not just of the member.
    #[prost(uint64, tag = "4")]
    pub revision: Revision,
}

#[derive(Message)]
pub struct RangeReply {
    #[prost(message, repeated, tag = "2")]
    pub entries: Vec<Entry>,
    #[prost(bool, tag = "3")]
    pub has_more: bool,
}

impl Call for Range {
    const PATH: &str = "/etcdserverpb.KV/Range";
    type Reply = RangeReply;
}

#[derive(Message)]
pub struct Transaction {
    #[prost(message, repeated, tag = "1")]
    pub conditions: Vec<Condition>,
    #[prost(message, repeated, tag = "2")]
    pub operations: Vec<Operation>,
}

#[derive(Message)]
pub struct Condition {
    /// 0 is "equal", and 2 "less".
    #[prost(int32, tag = "1")]
    relation: i32,
    /// 2 is the revision of the key's last change.
    #[prost(int32, tag = "2")]
    target: i32,
    #[prost(bytes, tag = "3")]
    key: Vec<u8>,
    #[prost(uint64, optional, tag = "6")]
    revision: Option<Revision>,
    #[prost(bytes, tag = "64")]
    end: Vec<u8>,
}

#[derive(Message)]
pub struct Operation {
    #[prost(message, optional, tag = "2")]
    put: Option<Pair>,
    #[prost(message, optional, tag = "3")]
    delete: Option<Pair>,
}

/// The key and the value of a put, or the key alone of a delete.
#[derive(Message)]
struct Pair {
    #[prost(bytes, tag = "1")]
    key: Vec<u8>,
    #[prost(bytes, tag = "2")]
    value: Vec<u8>,
}

#[derive(Message)]
pub struct TransactionReply {
    #[prost(message, required, tag = "1")]
    pub header: Header,
    #[prost(bool, tag = "2")]
    pub has_succeeded: bool,
}

impl Call for Transaction {
    const PATH: &str = "/etcdserverpb.KV/Txn";
    type Reply = TransactionReply;
}

#[derive(Message)]
pub struct Compaction {
    #[prost(uint64, tag = "1")]
    pub revision: Revision,
}

impl Call for Compaction {
    const PATH: &str = "/etcdserverpb.KV/Compact";
    type Reply = ();
}

#[derive(Message)]
pub struct Watch {
    #[prost(message, required, tag = "1")]
    pub create: WatchedRange,
}

#[derive(Message)]
pub struct WatchedRange {
    #[prost(bytes, tag = "1")]
    pub key: Vec<u8>,
    #[prost(bytes, tag = "2")]
    pub end: Vec<u8>,
    #[prost(uint64, tag = "3")]
    pub first_revision: Revision,
}

/// The events of one revision are never split between two of these.
#[derive(Message)]
pub struct WatchReply {
    #[prost(bool, tag = "4")]
    pub is_cancelled: bool,
    #[prost(string, tag = "6")]
    pub reason: String,
    #[prost(message, repeated, tag = "11")]
    pub events: Vec<Event>,
}

#[derive(Message)]
pub struct Event {
    #[prost(bool, tag = "1")]
    pub is_delete: bool,
    #[prost(message, required, tag = "2")]
    pub entry: Entry,
}

impl Call for Watch {
    const PATH: &str = "/etcdserverpb.Watch/Watch";
    type Reply = WatchReply;
}

impl Range {
    pub fn of(key: &str, revision: Revision) -> Self {
        Self { key: key.into(), revision, ..Self::default() }
    }
}

impl Condition {
    /// The key was last written at a revision. That of a missing key is 0.
    pub fn written_at(key: &str, revision: Revision) -> Self {
        Self { target: 2, key: key.into(), revision: Some(revision), ..Self::default() }
    }

    /// The key, or each in a folder whose name ends in a slash, has not been written since a revision.
    pub fn unchanged_since(key: &str, revision: Revision) -> Self {
        let end = if key.ends_with('/') { end_of(key) } else { Vec::new() };
        Self { relation: 2, end, ..Self::written_at(key, revision + 1) }
    }
}

impl Operation {
    pub fn put(key: &str, value: &[u8]) -> Self {
        Self { put: Some(Pair { key: key.into(), value: value.into() }), delete: None }
    }

    pub fn delete(key: &str) -> Self {
        Self { put: None, delete: Some(Pair { key: key.into(), value: Vec::new() }) }
    }
}

/// The first key after those in a folder, whose name ends in a slash.
pub fn end_of(folder: &str) -> Vec<u8> {
    [folder.trim_end_matches('/').as_bytes(), &[b'/' + 1]].concat()
}
