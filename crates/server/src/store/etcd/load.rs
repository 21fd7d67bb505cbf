//! What is read from etcd in one go: its settings at the start, and all objects.

use std::time::Duration;

use bytes::Bytes;

use super::ATTEMPT;
use super::layout::{self, HEAD, OBJECTS};
use super::member::{Failure, Member};
use super::messages::{Condition, Entry, Operation, Range, Transaction, end_of};
use crate::encoded::Encoded;
use crate::store::{Key, Record, Revision};

/// Pages are sized by their objects so far.
const PAGE_BYTES: usize = 4 << 20;
const FIRST_PAGE: usize = 32;
const LONGEST_PAGE: usize = 4096;
const PAGE_PATIENCE: Duration = Duration::from_secs(60);

pub struct Snapshot {
    /// Its revision is that of the whole.
    pub head: Entry,
    pub records: Vec<(Key, Record)>,
}

/// The value of a key. The first process to ask decides it.
pub async fn agree_on(member: &Member, key: &str, proposal: &str) -> Result<Bytes, Failure> {
    let (conditions, operations) =
        (vec![Condition::written_at(key, 0)], vec![Operation::put(key, proposal.as_bytes())]);
    member.ask(&Transaction { conditions, operations }, ATTEMPT).await?;
    Ok(entry(member, key, 0).await?.value)
}

/// A key as it was at a revision, or is now. It is empty if it is missing.
pub async fn entry(member: &Member, key: &str, revision: Revision) -> Result<Entry, Failure> {
    Ok(member.ask(&Range::of(key, revision), ATTEMPT).await?.entries.pop().unwrap_or_default())
}

/// It begins with a write, since the last one may lie before what etcd still remembers.
pub async fn snapshot(member: &Member) -> Result<Snapshot, Failure> {
    let revision = member.ask(&layout::fence(), ATTEMPT).await?.header.revision;
    let head = entry(member, HEAD, revision).await?;
    let mut page =
        Range { end: end_of(OBJECTS), limit: FIRST_PAGE as u64, ..Range::of(OBJECTS, revision) };
    let mut records = Vec::new();
    loop {
        let reply = member.ask(&page, PAGE_PATIENCE).await?;
        records.extend(reply.entries.iter().filter_map(|Entry { key, revision, value }| {
            let record = Record { revision: *revision, object: Encoded::from_bytes(value) };
            Some((layout::key_at(key)?, record))
        }));
        let Some(last) = reply.entries.last().filter(|_| reply.has_more) else {
            return Ok(Snapshot { head, records });
        };
        let bytes: usize = reply.entries.iter().map(|entry| entry.value.len()).sum();
        page.key = [&last.key[..], b"\0"].concat();
        page.limit = (PAGE_BYTES / (1 + bytes / reply.entries.len())).clamp(1, LONGEST_PAGE) as u64;
    }
}
