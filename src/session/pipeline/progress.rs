//! Tells the client how a class is coming on, and remembers how its coverage rose.

use std::time::Instant;

use engine::search::Search;

use crate::report::details::Moment;
use crate::session::client::Client;
use crate::session::events::Event;

pub struct Progress<'a> {
    class: String,
    client: Client<'a>,
    pub started: Instant,
    /// One before each round.
    moments: Vec<Moment>,
}

impl<'a> Progress<'a> {
    pub fn start(class: &str, client: Client<'a>) -> Self {
        Self {
            class: class.into(),
            client,
            started: Instant::now(),
            moments: Vec::new(),
        }
    }

    fn now(&self, search: &Search) -> Moment {
        Moment {
            round: self.moments.len() as u64,
            seconds: self.started.elapsed().as_millis() as f64 / 1000.0,
            branches_covered: search.branches_covered(),
        }
    }

    /// Called before each round. `done` runs from 0 to 1.
    pub fn searching(&mut self, done: f64, search: &Search) {
        let moment = self.now(search);
        self.moments.push(moment);
        self.client.tell(Event::Searching {
            class: &self.class,
            done,
            covered: moment.branches_covered,
            branches: search.pool.subject.goals.branch_count(),
        });
    }

    /// Returns the start of the search, each rise, and the end of its last whole round.
    pub fn verifying(&mut self, search: &Search) -> Vec<Moment> {
        self.client.tell(Event::Verifying { class: &self.class });
        let round = search.statistics.rounds;
        let end = self.moments.get(round as usize).copied();
        let end = end.unwrap_or_else(|| self.now(search));
        self.moments.truncate(round as usize);
        self.moments.dedup_by_key(|it| it.branches_covered);
        self.moments.push(Moment { round, ..end });
        std::mem::take(&mut self.moments)
    }
}
