//! Runs a witness, asks the solver for the other side of its forks, and queues the models.

use std::collections::BTreeMap;

use solver::{Answer, Effort, Model, Solver, TermId, Terms};

use super::completeness::{Completeness, Cut};

/// What can be run again and again, on other inputs.
pub trait Scenario {
    /// The values of the inputs.
    type Witness: Clone;
    type End;

    /// Leaves the machine at the end of the path.
    fn run(&mut self, witness: &Self::Witness) -> Self::End;

    /// `model` answers a query about the path of `witness`.
    fn solved(&self, witness: &Self::Witness, model: &Model) -> Self::Witness;
}

/// Which forks and pins are flipped, with how much effort, and in which order the results run.
pub trait Policy<S: Scenario> {
    /// A way off a path. The start that it leads to keeps it.
    type Turn;

    /// Whether a fork is solved only when it is next to run. Its turn must then hold its terms.
    const IS_LAZY: bool = false;

    /// Why nothing more is explored, if so. `is_solved` is false if a query comes next.
    fn stop(&mut self, _scenario: &S, _is_solved: bool) -> Option<Cut> {
        None
    }

    /// The ways off the path that has just run.
    fn split(
        &mut self,
        scenario: &mut S,
        path: &mut Path<S::Witness, S::End, Self::Turn>,
    ) -> Split<S::Witness, Self::Turn>;

    fn flip(&mut self, scenario: &mut S, turn: &mut Self::Turn) -> Flip;

    /// Gets all the starts that a path has led to, while the machine is still at its end.
    fn queue(
        &mut self,
        _scenario: &mut S,
        _path: &Path<S::Witness, S::End, Self::Turn>,
        starts: Vec<Start<S::Witness, Self::Turn>>,
        queue: &mut Queue<S::Witness, Self::Turn>,
    ) {
        starts.into_iter().for_each(|it| queue.push(0, it));
    }
}

pub struct Start<W, T> {
    pub witness: W,
    pub turn: T,
    /// If not, the witness is still that of the path which the turn leaves.
    is_solved: bool,
}

pub struct Path<W, E, T> {
    pub witness: W,
    pub turn: T,
    pub end: E,
}

pub struct Split<W, T> {
    /// The ways that need no solver, such as another object for a reference.
    pub choices: Vec<(W, T)>,
    pub forks: Vec<T>,
    pub cuts: Vec<Cut>,
    /// If not, the explorer goes on to the next run.
    pub is_wanted: bool,
}

pub enum Flip {
    Solved(Model),
    Infeasible,
    Cut(Cut),
}

/// By rank, and then by age.
pub struct Queue<W, T> {
    starts: BTreeMap<(usize, isize), Start<W, T>>,
    added: isize,
}

/// It borrows nothing, so it can wait between two paths, and go on with another machine.
pub struct Explorer<W, T> {
    queue: Queue<W, T>,
    pub completeness: Completeness,
}

impl<W: Clone, T> Explorer<W, T> {
    pub fn new(witness: W, turn: T) -> Self {
        let (starts, added) = Default::default();
        let mut queue = Queue { starts, added };
        queue.push(0, Start::solved(witness, turn));
        Self {
            queue,
            completeness: Completeness::default(),
        }
    }

    /// Runs the next path.
    pub fn next<S, P>(&mut self, scenario: &mut S, policy: &mut P) -> Option<Path<W, S::End, T>>
    where
        S: Scenario<Witness = W>,
        P: Policy<S, Turn = T>,
    {
        while let Some((_, start)) = self.queue.starts.pop_first() {
            let (witness, turn) = (start.witness, start.turn);
            if let Some(cut) = policy.stop(scenario, start.is_solved) {
                self.completeness.cut(cut);
                self.queue.starts.clear();
            } else if start.is_solved {
                let end = scenario.run(&witness);
                let mut path = Path { witness, turn, end };
                if self.branch_off(scenario, policy, &mut path) {
                    return Some(path);
                }
            } else if let Some(start) = self.flip(scenario, policy, &witness, turn) {
                self.queue.push_front(start);
            }
        }
        None
    }

    /// Queues the ways off a path, and returns whether the path itself is wanted.
    fn branch_off<S, P>(
        &mut self,
        scenario: &mut S,
        policy: &mut P,
        path: &mut Path<W, S::End, T>,
    ) -> bool
    where
        S: Scenario<Witness = W>,
        P: Policy<S, Turn = T>,
    {
        let split = policy.split(scenario, path);
        self.completeness.paths += u64::from(split.is_wanted);
        self.completeness.extend(split.cuts);
        let choices = split.choices.into_iter();
        let forks = split.forks.into_iter().filter_map(|turn| match P::IS_LAZY {
            true => Some(Start {
                witness: path.witness.clone(),
                turn,
                is_solved: false,
            }),
            false => self.flip(scenario, policy, &path.witness, turn),
        });
        let starts = choices.map(|(witness, turn)| Start::solved(witness, turn));
        let starts = starts.chain(forks).collect();
        policy.queue(scenario, path, starts, &mut self.queue);
        split.is_wanted
    }

    fn flip<S: Scenario<Witness = W>>(
        &mut self,
        scenario: &mut S,
        policy: &mut impl Policy<S, Turn = T>,
        from: &W,
        mut turn: T,
    ) -> Option<Start<W, T>> {
        match policy.flip(scenario, &mut turn) {
            Flip::Solved(model) => return Some(Start::solved(scenario.solved(from, &model), turn)),
            Flip::Infeasible => self.completeness.infeasible += 1,
            Flip::Cut(cut) => self.completeness.cut(cut),
        }
        None
    }
}

impl<W, T> Start<W, T> {
    fn solved(witness: W, turn: T) -> Self {
        Self {
            witness,
            turn,
            is_solved: true,
        }
    }
}

impl<W, T> Queue<W, T> {
    pub fn push(&mut self, rank: usize, start: Start<W, T>) {
        self.added += 1;
        self.starts.insert((rank, self.added), start);
    }

    pub fn push_front(&mut self, start: Start<W, T>) {
        self.added += 1;
        self.starts.insert((0, -self.added), start);
    }
}

impl<W, T> Split<W, T> {
    /// A wanted path, with these forks.
    pub fn at(forks: Vec<T>) -> Self {
        Self {
            choices: Vec::new(),
            forks,
            cuts: Vec::new(),
            is_wanted: true,
        }
    }
}

impl From<Answer> for Flip {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Model(model) => Self::Solved(model),
            Answer::Infeasible => Self::Infeasible,
            Answer::Unknown => Self::Cut(Cut::Undecided),
        }
    }
}

/// Asks with one effort after another, and takes no more of them than it needs for an answer.
pub fn ask(
    solver: &mut Solver,
    efforts: impl IntoIterator<Item = Effort>,
    terms: &Terms,
    path: &[TermId],
    goal: TermId,
) -> Answer {
    let mut answers = efforts.into_iter().map(|effort| {
        solver.set_effort(effort);
        solver.solve(terms, path, goal)
    });
    (answers.find(|it| *it != Answer::Unknown)).unwrap_or(Answer::Unknown)
}
