//! What every backend must do, and what the embedded one adds.

use futures_util::future::join_all;

use super::cache::HISTORY_CHANGES;
use super::*;

fn key(path: &str) -> Key {
    Key { resource: "beds".into(), path: path.into() }
}

async fn write(store: &Store, path: &str, text: Option<&str>) -> Result<Revision, Refusal> {
    let expected = store.cache.get(&key(path)).map(|record| record.revision);
    let object = text.map(|text| Encoded::from_bytes(text.as_bytes()));
    store.backend.commit(Write { key: key(path), expected, object }).await
}

fn listed(store: &Store, span: Span, at: Option<Revision>) -> Vec<String> {
    let records = store.cache.page("beds", span, at, usize::MAX).unwrap().records.into_iter();
    records
        .map(|(path, record)| format!("{path}={}", record.object.bytes().escape_ascii()))
        .collect()
}

async fn with_each_backend(test: impl AsyncFn(Store)) {
    let folder = tempfile::tempdir().unwrap();
    test(Store::in_memory()).await;
    test(Store::embedded(&folder.path().join("store")).unwrap()).await;
}

#[tokio::test]
async fn of_writers_that_saw_the_same_one_wins() {
    with_each_backend(async |store| {
        let create =
            |_| Write { key: key("a"), expected: None, object: Some(Encoded::from_bytes(b"")) };
        let outcomes = join_all((0..20).map(create).map(|write| store.backend.commit(write))).await;
        assert_eq!(outcomes[0], Ok(FIRST_REVISION + 1));
        assert!(outcomes[1..].iter().all(|outcome| *outcome == Err(Refusal::Stale)));
    })
    .await;
}

#[tokio::test]
async fn a_past_revision_lists_as_it_was() {
    with_each_backend(async |store| {
        for path in ["x/a", "x/b", "x/d", "y/a"] {
            write(&store, path, Some("1")).await.unwrap();
        }
        let then = Some(store.cache.revision());
        for (path, text) in
            [("x/a", Some("2")), ("x/a", Some("3")), ("x/c", Some("1")), ("x/d", None)]
        {
            write(&store, path, text).await.unwrap();
        }
        let span = Span { prefix: "x/", after: None };
        assert_eq!(listed(&store, span, then), ["x/a=1", "x/b=1", "x/d=1"]);
        assert_eq!(listed(&store, Span { after: Some("x/a"), ..span }, then), ["x/b=1", "x/d=1"]);
        assert_eq!(listed(&store, span, None), ["x/a=3", "x/b=1", "x/c=1"]);
    })
    .await;
}

#[tokio::test]
async fn a_reader_that_falls_behind_the_history_has_expired() {
    let store = Store::in_memory();
    for _ in 0..=HISTORY_CHANGES {
        write(&store, "a", Some("")).await.unwrap();
    }
    let oldest = FIRST_REVISION + 1;
    assert_eq!(store.cache.changes("beds", FIRST_REVISION).err(), Some(Expired { oldest }));
    let (changes, reached) = store.cache.changes("beds", oldest).unwrap();
    assert_eq!((changes[0].revision, changes.last().unwrap().revision), (oldest + 1, reached));
    assert!(store.cache.changes("quiet", FIRST_REVISION).is_ok());
}

#[tokio::test]
async fn a_reload_keeps_what_is_presumed_and_expires_every_reader() {
    let store = Store::in_memory();
    store.cache.presume(key("given"), Encoded::from_bytes(b"0"));
    let last = write(&store, "gone", Some("1")).await.unwrap();
    let record = Record { revision: 7, object: Encoded::from_bytes(b"2") };
    store.cache.replace(9, vec![(key("new"), record)]);
    assert_eq!(listed(&store, Span::default(), None), ["given=0", "new=2"]);
    assert_eq!(store.cache.changes("beds", last).err(), Some(Expired { oldest: 9 }));
}

#[test]
fn changes_of_one_revision_are_read_together() {
    let cache = Cache::new(FIRST_REVISION, []);
    let object = Some(Encoded::from_bytes(b""));
    let write = |number: usize| Write {
        key: key(&number.to_string()),
        expected: None,
        object: object.clone(),
    };
    cache.apply((0..1000).map(|number| (2, write(number))));
    assert_eq!(cache.changes("beds", FIRST_REVISION).unwrap().0.len(), 1000);
}

#[tokio::test]
async fn objects_and_the_revision_of_a_removal_outlast_the_process() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Store::embedded(&folder.path().join("store")).unwrap();
    let store = open();
    for (path, text) in [("a", Some("1")), ("a", Some("2")), ("b", Some("1")), ("b", None)] {
        write(&store, path, text).await.unwrap();
    }
    let last = store.cache.revision();
    drop(store);
    let store = open();
    assert_eq!(listed(&store, Span::default(), None), ["a=2"]);
    assert_eq!(write(&store, "c", Some("1")).await, Ok(last + 1));
}
