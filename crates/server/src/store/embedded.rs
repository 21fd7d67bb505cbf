//! The backend in a redb file. One thread commits all the writes that wait, with one sync.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition};
use tokio::sync::{mpsc, oneshot};

use super::{Backend, Cache, FIRST_REVISION, Key, Record, Refusal, Revision, Store, Write};
use crate::encoded::Encoded;

/// Objects by their revision, so that a group's writes all land on the tree's last pages.
const OBJECTS: TableDefinition<Revision, (&str, &str, &[u8])> = TableDefinition::new("objects");
/// The last revision, which no object has if it was a removal.
const REVISION: TableDefinition<(), Revision> = TableDefinition::new("revision");

/// The file is read only at the start, so redb needs room for no more than a group's pages.
const PAGE_CACHE_BYTES: usize = 2 << 20;
const LARGEST_GROUP: usize = 1024;

enum Order {
    Commit(Write, oneshot::Sender<Result<Revision, Refusal>>),
    Close,
}

struct Embedded {
    orders: mpsc::UnboundedSender<Order>,
    writer: Mutex<Option<JoinHandle<()>>>,
}

struct Writer {
    file: PathBuf,
    /// `None` after a failure: redb refuses all work until it is opened again.
    database: Option<Database>,
    cache: Arc<Cache>,
    /// The records that failed commits would have replaced. Such a commit may have reached the
    /// disk all the same, so the next one undoes it.
    in_doubt: HashMap<Key, Record>,
}

pub fn open(file: &Path) -> Result<Store, redb::Error> {
    let database = if file.try_exists()? { reopen(file)? } else { create(file)? };
    let cache = Arc::new(read(&database)?);
    let writer = Writer {
        file: file.to_owned(),
        database: Some(database),
        cache: Arc::clone(&cache),
        in_doubt: HashMap::new(),
    };
    let (orders, queue) = mpsc::unbounded_channel();
    let writer = thread::Builder::new().name("store".into()).spawn(|| writer.run(queue))?;
    Ok(Store { cache, backend: Box::new(Embedded { orders, writer: Mutex::new(Some(writer)) }) })
}

fn reopen(file: &Path) -> Result<Database, redb::Error> {
    Ok(Database::builder().set_cache_size(PAGE_CACHE_BYTES).open(file)?)
}

/// The file gets its name only when it is whole: redb cannot open one that it had only begun.
fn create(file: &Path) -> Result<Database, redb::Error> {
    let draft = file.with_extension("new");
    let empty = File::options().read(true).write(true).create(true).truncate(true).open(&draft)?;
    let database = Database::builder().set_cache_size(PAGE_CACHE_BYTES).create_file(empty);
    let database = database.inspect_err(|_| drop(fs::remove_file(&draft)))?;
    fs::rename(draft, file)?;
    if let Some(folder) = file.parent().filter(|_| cfg!(unix)) {
        File::open(folder)?.sync_all()?;
    }
    Ok(database)
}

fn read(database: &Database) -> Result<Cache, redb::Error> {
    let transaction = database.begin_read()?;
    let revision = match transaction.open_table(REVISION) {
        Err(redb::TableError::TableDoesNotExist(_)) => return Ok(Cache::new(FIRST_REVISION, [])),
        table => table?.get(())?.map_or(FIRST_REVISION, |revision| revision.value()),
    };
    let mut records = Vec::new();
    for row in transaction.open_table(OBJECTS)?.iter()? {
        let (revision, object) = row?;
        let (resource, path, bytes) = object.value();
        let key = Key { resource: resource.into(), path: path.into() };
        records
            .push((key, Record { revision: revision.value(), object: Encoded::from_bytes(bytes) }));
    }
    Ok(Cache::new(revision, records))
}

impl Backend for Embedded {
    fn commit(&self, write: Write) -> BoxFuture<'_, Result<Revision, Refusal>> {
        let (reply, outcome) = oneshot::channel();
        // If the writer has gone, so has `reply`, and that is noticed below.
        let _ = self.orders.send(Order::Commit(write, reply));
        let closed = |_| Err(Refusal::Failed("the store is closed".to_owned()));
        Box::pin(async move { outcome.await.unwrap_or_else(closed) })
    }

    fn close(&self) {
        let _ = self.orders.send(Order::Close);
        if let Some(writer) = self.writer.lock().take() {
            let _ = writer.join();
        }
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        self.close();
    }
}

impl Writer {
    fn run(mut self, mut queue: mpsc::UnboundedReceiver<Order>) {
        let mut orders = Vec::new();
        while queue.blocking_recv_many(&mut orders, LARGEST_GROUP) > 0 {
            let (mut group, mut replies, mut touched) = (Vec::new(), Vec::new(), HashSet::new());
            let mut revision = self.cache.revision();
            for order in orders.drain(..) {
                let Order::Commit(write, reply) = order else {
                    queue.close();
                    continue;
                };
                // No writer has seen this group's work, so a second write to one key is stale.
                let current = self.cache.get(&write.key).map(|record| record.revision);
                if current == write.expected && touched.insert(write.key.clone()) {
                    revision += 1;
                    group.push((revision, write));
                    replies.push((reply, Ok(revision)));
                } else {
                    replies.push((reply, Err(Refusal::Stale)));
                }
            }
            let kept = self.keep(group).map_err(|cause| Refusal::Failed(cause.to_string()));
            for (reply, outcome) in replies {
                // The client may have left.
                let _ = reply.send(kept.clone().and(outcome));
            }
        }
    }

    fn keep(&mut self, group: Vec<(Revision, Write)>) -> Result<(), redb::Error> {
        let Some(&(last, _)) = group.last() else { return Ok(()) };
        let database = self.database.take().map_or_else(|| self.recover(), Ok)?;
        if let Err(cause) = save(&database, &group, last) {
            let replaced =
                |(_, write): (_, Write)| self.cache.get(&write.key).map(|old| (write.key, old));
            self.in_doubt.extend(group.into_iter().filter_map(replaced));
            return Err(cause);
        }
        self.database = Some(database);
        self.cache.apply(group);
        Ok(())
    }

    /// Opens the file again, and makes it agree with what was acknowledged.
    fn recover(&mut self) -> Result<Database, redb::Error> {
        let database = reopen(&self.file)?;
        let transaction = database.begin_write()?;
        let mut objects = transaction.open_table(OBJECTS)?;
        objects.retain_in(self.cache.revision() + 1.., |_, _| false)?;
        for (key, record) in &self.in_doubt {
            if record.revision != FIRST_REVISION && objects.get(record.revision)?.is_none() {
                objects
                    .insert(record.revision, (&*key.resource, &*key.path, record.object.bytes()))?;
            }
        }
        drop(objects);
        transaction.open_table(REVISION)?.insert((), self.cache.revision())?;
        transaction.commit()?;
        self.in_doubt.clear();
        Ok(database)
    }
}

fn save(
    database: &Database,
    group: &[(Revision, Write)],
    last: Revision,
) -> Result<(), redb::Error> {
    let transaction = database.begin_write()?;
    let mut objects = transaction.open_table(OBJECTS)?;
    for (revision, Write { key, expected, object }) in group {
        if let Some(replaced) = expected {
            objects.remove(replaced)?;
        }
        if let Some(object) = object {
            objects.insert(revision, (&*key.resource, &*key.path, object.bytes()))?;
        }
    }
    drop(objects);
    transaction.open_table(REVISION)?.insert((), last)?;
    Ok(transaction.commit()?)
}
