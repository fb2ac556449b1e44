//! Works on classes side by side, and finishes them in order.
//!
//! A lane is a thread of the pool that takes one class after another. A thread with no class left
//! helps with the rounds of the others.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use solver::cancel;

use super::client::Client;
use super::error::Result;
use super::events::Event;

/// Each has a JVM and the machines of a class, some 300 MiB in all.
const MAX_LANES: usize = 8;

pub fn count(classes: usize) -> usize {
    rayon::current_num_threads()
        .min(MAX_LANES)
        .min(classes)
        .max(1)
}

struct Queue<R, F> {
    started: usize,
    finished: usize,
    /// Those that wait for an earlier one.
    results: BTreeMap<usize, Result<R>>,
    has_failed: bool,
    finish: F,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The items before the first one that fails are finished, and no later one is. Cancelling
/// finishes all that are done. The client hears only of the progress of the earliest item that is under way.
pub fn in_order<L: Send, T: Sync, R: Send>(
    lanes: &mut [L],
    (items, client): (&[T], Client),
    work: impl Fn(&mut L, &T, Client) -> Result<R> + Sync,
    finish: impl FnMut(&L, &T, R) + Send,
) -> Result<()> {
    let queue = Mutex::new(Queue {
        started: 0,
        finished: 0,
        results: BTreeMap::new(),
        has_failed: false,
        finish,
    });
    let next = || {
        cancel::checkpoint();
        let queue = &mut *lock(&queue);
        let item = items.get(queue.started).filter(|_| !queue.has_failed)?;
        queue.started += 1;
        Some((queue.started - 1, item))
    };
    let run = |lane: &mut L| {
        while let Some((at, item)) = next() {
            let on_event = &|event: Event| match event {
                Event::Searching { .. } | Event::Verifying { .. } if lock(&queue).finished < at => {
                }
                event => client.tell(event),
            };
            let result = work(lane, item, Client { on_event, ..client });
            let queue = &mut *lock(&queue);
            queue.has_failed |= result.is_err();
            queue.results.insert(at, result);
            while let Some(first) = queue.results.first_entry()
                && *first.key() == queue.finished
                && first.get().is_ok()
                && let Ok(result) = first.remove()
            {
                (queue.finish)(lane, &items[queue.finished], result);
                queue.finished += 1;
            }
        }
    };
    // Unlike other jobs, these are never taken by a thread that waits in another lane.
    let lanes = Vec::from_iter(lanes.iter_mut().map(Mutex::new));
    let work_off =
        || rayon::broadcast(|thread| lanes.get(thread.index()).map(|it| run(&mut lock(it))));
    if client.cancel.run(work_off).is_none() {
        let queue = &mut *lock(&queue);
        for (at, result) in std::mem::take(&mut queue.results) {
            _ = result.map(|it| (queue.finish)(&lock(&lanes[0]), &items[at], it));
        }
        cancel::checkpoint();
    }
    let first_left = lock(&queue).results.pop_first();
    first_left.map_or(Ok(()), |it| it.1.map(drop))
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;
    use std::sync::Barrier;

    use super::super::Error;
    use super::*;

    /// The first two items can only end together, so they have to be under way at once.
    fn finished(items: &[u32]) -> (Vec<u32>, bool) {
        let cancel = cancel::Cancel::default();
        let client = Client::new(&cancel, &|_| {});
        let (both, mut finished) = (Barrier::new(2), Vec::new());
        let work = |(): &mut (), &item: &u32, _: Client| {
            if items[..2].contains(&item) {
                both.wait();
            }
            (item > 0).then_some(2 * item).ok_or(Error::NothingChosen)
        };
        let request = || {
            in_order(&mut [(); 3], (items, client), work, |(), _, it| {
                finished.push(it)
            })
        };
        let is_ok = client.serve(NonZeroUsize::new(4), request).is_ok();
        (finished, is_ok)
    }

    #[test]
    fn cancelling_finishes_the_items_that_waited_for_an_earlier_one() {
        let (cancel, mut finished) = (&cancel::Cancel::default(), Vec::new());
        let client = Client::new(cancel, &|_| {});
        let work = |(): &mut (), &item: &u32, _: Client| {
            if item == 3 {
                cancel.request();
            }
            if item == 1 || item == 2 {
                return Ok(item);
            }
            loop {
                cancel::checkpoint();
                std::thread::yield_now();
            }
        };
        let request = || {
            in_order(
                &mut [(); 2],
                (&[0, 1, 2, 3, 4], client),
                work,
                |(), _, it| finished.push(it),
            )
        };

        let outcome = client.serve(NonZeroUsize::new(2), request);

        assert!(matches!(outcome, Err(Error::Cancelled(_))));
        assert_eq!(finished, [1, 2]);
    }

    #[test]
    fn items_run_at_once_and_finish_in_order_up_to_a_failure() {
        let all = Vec::from_iter(1..200);
        assert_eq!(finished(&all), (Vec::from_iter((2..400).step_by(2)), true));
        assert_eq!(finished(&[1, 2, 3, 0, 5, 6]), (vec![2, 4, 6], false));
    }
}
