//! What is kept under which key.

use super::messages::{Operation, Transaction};
use crate::store::Key;

pub const ROOT: &str = "/typekube/";

pub const FORMAT: &str = "/typekube/format";
/// Rises with any change here that an older typekube would misread.
pub const OWN_FORMAT: &str = "1";

pub const CREDENTIALS: &str = "/typekube/credentials";

/// Each object is at `RESOURCE/NAMESPACE/NAME` below it.
pub const OBJECTS: &str = "/typekube/objects/";

/// Every write puts its ID here too. So its revision is the one that a cache must reach to be
/// current, whoever else uses the cluster, and its history says which writes took place.
pub const HEAD: &str = "/typekube/head";

/// A write to it voids all transactions that were sent before and have not taken place.
pub const FENCE: &str = "/typekube/fence";

/// Names an object that was only presumed, and is deleted. It has no key whose removal would show.
pub const WITHDRAWN: &str = "/typekube/withdrawn";

pub fn folder_of(resource: &str) -> String {
    [OBJECTS, resource, "/"].concat()
}

pub fn place_of(key: &Key) -> String {
    folder_of(&key.resource) + &key.path
}

pub fn key_at(place: &[u8]) -> Option<Key> {
    let (resource, path) = str::from_utf8(place).ok()?.strip_prefix(OBJECTS)?.split_once('/')?;
    Some(Key { resource: resource.into(), path: path.into() })
}

pub fn fence() -> Transaction {
    let head = Operation::put(HEAD, uuid::Uuid::new_v4().as_bytes());
    Transaction { conditions: Vec::new(), operations: vec![Operation::put(FENCE, b""), head] }
}
