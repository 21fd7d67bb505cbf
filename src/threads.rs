//! Threads, and sharing work among them. A run takes milliseconds, so every idle moment shows.

use std::cmp::Reverse;
use std::hint::black_box;
use std::sync::mpsc;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// Address space only: a page costs nothing until it is written.
const HEAP_RESERVE: usize = 4 << 20;

/// That of a main thread on Linux. The deepest type that is allowed needs over 1 MiB.
pub const STACK_BYTES: usize = 8 << 20;

/// Starts rayon's pool, with this thread as one of its workers.
pub fn start() {
    reserve_heap();
    let pool = ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .use_current_thread()
        .start_handler(|_| reserve_heap());
    // The global pool waits for its threads, and that matters: a new thread may be queued on this
    // core for milliseconds unless this one sleeps. On failure rayon starts its default pool.
    let _ = pool.build_global();
}

/// Maps items in parallel and keeps their order. The heaviest start first, so that the run does not
/// end with one thread on a large item and the others waiting.
pub fn map_heaviest_first<T: Sync, R: Send>(
    items: &[T],
    weight: impl Fn(&T) -> usize,
    map: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut queue: Vec<_> = items.iter().enumerate().collect();
    queue.sort_by_key(|(_, item)| Reverse(weight(item)));
    let results = queue.into_iter().par_bridge().map(|(index, item)| (index, map(item)));
    let mut results: Vec<_> = results.collect();
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Maps each item that `produce` hands over on another thread, while `produce` goes on. The results
/// keep their order.
pub fn map_as_produced<T: Send, R: Send, P>(
    produce: impl FnOnce(&mut dyn FnMut(T)) -> P,
    map: impl Fn(T) -> R + Sync,
) -> (P, Vec<R>) {
    let (map, mut results) = (&map, Vec::new());
    let produced = rayon::in_place_scope(|scope| {
        produce(&mut |item| {
            let (sender, receiver) = mpsc::sync_channel(1);
            results.push(receiver);
            scope.spawn(move |_| drop(sender.send(map(item))));
        })
    });
    (produced, results.into_iter().flatten().collect())
}

/// glibc grows a thread's heap a few pages at a time and gives each large block straight back, in
/// system calls that stall the other threads. Freeing one block raises the size that it counts as
/// large (see `M_MMAP_THRESHOLD` in mallopt(3)), and a second then grows the heap in one step.
fn reserve_heap() {
    for _ in 0..2 {
        drop(black_box(Vec::<u8>::with_capacity(HEAP_RESERVE)));
    }
}
