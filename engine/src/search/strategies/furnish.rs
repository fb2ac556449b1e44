//! Fills a test's folder lazily: runs a case, sees which file the path looks for, and puts it there.

use super::parents::{parent_of, with_new_call};
use crate::catalog::files::FileKind;
use crate::harness::Subject;
use crate::harness::case::{Arg, Case};
use crate::search::Options;
use crate::search::archive::Novelty;
use crate::search::compose::Composer;
use crate::search::strategy::Strategy;
use crate::search::task::{State, Task};

/// How many changes are tried from one start, unless they keep paying.
const TRIES: usize = 16;
const KINDS: [FileKind; 6] = [
    FileKind::Text,
    FileKind::Text,
    FileKind::Text,
    FileKind::Folder,
    FileKind::Folder,
    FileKind::Bytes,
];

pub struct Furnish {
    share: f64,
}

impl<'p> Strategy<'p> for Furnish {
    type Job = ();

    fn new(subject: &Subject, options: &Options) -> Option<Self> {
        let files = &subject.catalog.files;
        let share = if files.are_opened { 0.2 } else { 0.02 };
        (options.depth && !files.is_empty()).then_some(Self { share })
    }

    fn share(&self) -> f64 {
        self.share
    }

    fn plan(&mut self, _: State, tasks: usize) -> Vec<()> {
        vec![(); tasks]
    }

    fn run(&self, (): &mut (), task: &mut Task<'_, 'p>) {
        while task.next_turn() {
            walk(task);
        }
    }
}

/// Goes on from each change after which the code misses another file, or does something new.
fn walk(task: &mut Task) {
    let start = task.start();
    let mut aim = task.aim(start.goal);
    let (mut parent, spent) = parent_of(&start);
    if parent.file_steps(task.runner.catalog).next().is_none() || task.composer.percent(25) {
        let keeps_objects = task.composer.rng.bool();
        parent = with_new_call(task, &parent, &aim, keeps_objects);
    }
    task.try_variant(&parent, spent);
    let (mut missed, mut tries) = (task.runner.missed_files.clone(), 0);
    while tries < TRIES && task.has_work_left() {
        let mut case = parent.clone();
        // The last thing missed is the likeliest reason why the code gave up.
        let mut draw = || task.composer.rng.usize(..missed.len().max(1));
        let wanted = missed
            .get(draw().max(draw()))
            .filter(|_| task.composer.percent(75));
        if wanted
            .and_then(|(reader, name)| furnish(&mut task.composer, &mut case, *reader, name))
            .is_none()
        {
            case = task.variant(&parent, &mut aim);
        }
        case.drop_unused(task.runner.catalog);
        let is_new = task.try_variant(&case, spent).0 >= Novelty::Guide;
        let is_known = |name: &String| missed.iter().any(|it| it.1 == *name);
        let asks_more = task.runner.missed_files.iter().any(|it| !is_known(&it.1));
        tries = if is_new { 0 } else { tries + 1 };
        if is_new || (asks_more && task.composer.percent(70)) {
            (parent, missed) = (case, task.runner.missed_files.clone());
        }
    }
}

/// Makes a file before the step that missed it, or one more in a folder that the step listed.
fn furnish(composer: &mut Composer, case: &mut Case, mut reader: usize, name: &str) -> Option<()> {
    let mut name = name.to_string();
    if name.is_empty() || name.ends_with('/') {
        name += &String::from_utf16_lossy(&composer.values().file_name());
    }
    if let Some((folder, _)) = name.rsplit_once('/') {
        put(composer, case, &mut reader, folder, FileKind::Folder)?;
    }
    let kind = composer.pick(&KINDS)?;
    put(composer, case, &mut reader, &name, kind)
}

/// Changes the step that has this name, or else adds one.
fn put(
    composer: &mut Composer,
    case: &mut Case,
    reader: &mut usize,
    name: &str,
    kind: FileKind,
) -> Option<()> {
    let catalog = composer.catalog;
    let is_named =
        |&it: &usize| it < *reader && case.file_name(catalog, it).is_some_and(|it| it == name);
    let named = case.file_steps(catalog).find(is_named);
    let form = named.and_then(|it| case.invokable(catalog, it).file()?.form);
    let (call, length) = (catalog.files.step(kind, form)?, case.len());
    let step = composer.call(case, &mut named.unwrap_or(*reader), call, None, 2)?;
    case.steps[step].args[0] = Arg::Text(name.encode_utf16().collect());
    if named.is_some() {
        case.replace(step + 1, &Arg::Result(step + 1), &Arg::Result(step));
        case.remove(step + 1);
    }
    *reader += case.len() - length;
    Some(())
}
