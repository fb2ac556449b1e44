//! A test whose checks rest on shared state may have others that do not.

use engine::harness::RunnerPool;
use engine::harness::mutation::Verdict;

use crate::suite::candidate::Merit;
use crate::suite::examine::{Examined, examine};
use crate::suite::{Chooser, Test};

/// Completes some of the tests anew, from only those views that no other test can change.
pub fn choose_other_checks(pool: &mut RunnerPool, tests: &mut [Test], weakened: &[usize]) {
    let anew = weakened.iter().filter(|&&at| !tests[at].is_round_trip);
    let examined = examine(pool, anew.map(|&at| tests[at].chosen.clone()).collect());
    let chooser = Chooser::new(pool.subject, &examined);
    let with_position = |it: Examined| {
        let is_same = |&&at: &&usize| tests[at].chosen.case == it.candidate.case;
        Some((*weakened.iter().find(is_same)?, it))
    };
    let examined = Vec::from_iter(examined.into_iter().filter_map(with_position));
    let mut probes = tests.to_vec();
    for (at, examined) in &examined {
        let views = 0..examined.views.len();
        probes[*at].checks = views.filter_map(|it| examined.check(it)).collect();
    }
    let (_, verdicts) = super::judge(pool, &probes);
    for (at, mut examined) in examined {
        let Ok(holds) = &verdicts[at] else {
            continue;
        };
        let shown = examined.sight.after.iter_mut().filter(|it| it.is_some());
        for (value, holds) in shown.zip(holds) {
            value.take_if(|_| !holds);
        }
        forget_lost_kills(&mut examined);
        tests[at] = Test {
            pins: tests[at].pins,
            is_explicit: tests[at].is_explicit,
            ..chooser.complete(examined)
        };
    }
}

fn forget_lost_kills(examined: &mut Examined) {
    let (sight, kills) = (&examined.sight, &mut examined.kills);
    kills.retain_mut(|(_, verdict)| match verdict {
        Verdict::Shows(views) => {
            views.retain(|view| sight.after[usize::from(*view)].is_some());
            !views.is_empty()
        }
        _ => true,
    });
    let is_true =
        |merit: &Merit| (merit.mutant()).is_none_or(|mutant| kills.iter().any(|it| it.0 == mutant));
    examined.candidate.merits.retain(is_true);
    examined.candidate.duties.retain(is_true);
}
