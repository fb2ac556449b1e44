//! Makes the sequence of a finding as short and plain as still shows it.

use solver::Primitive;

use crate::catalog::Action;
use crate::harness::case::{Arg, Case};
use crate::harness::runner::Runner;
use crate::harness::values::from_integer;

/// The work that one finding may take.
const WORK: u64 = 3_000_000;

pub fn shorten(runner: &mut Runner, case: &mut Case, shows: impl Fn(&mut Runner, &Case) -> bool) {
    let until = runner.work() + WORK;
    // Each change makes the case lighter, so this ends.
    let mut next = 0;
    let mut since_gain = 0;
    let mut options = lighter_cases(runner, case);
    while since_gain < options.len() && runner.work() < until {
        next %= options.len();
        if options[next].is_printable(runner.vm.program, runner.catalog)
            && shows(runner, &options[next])
        {
            *case = options.swap_remove(next);
            options = lighter_cases(runner, case);
            since_gain = 0;
        } else {
            (next, since_gain) = (next + 1, since_gain + 1);
        }
    }
}

pub fn lighter_cases(runner: &Runner, case: &Case) -> Vec<Case> {
    let catalog = runner.catalog;
    let mut options = Vec::new();
    let mut offer = |change: &dyn Fn(&mut Case)| {
        let mut option = case.clone();
        change(&mut option);
        option.drop_unused(catalog);
        options.extend(Some(option).filter(|it| !it.is_empty()));
    };
    for at in (0..case.len() - 1).rev() {
        offer(&|case| {
            case.bypass(catalog, at);
            case.remove_with_users(at);
        });
    }
    for (at, step) in case.steps.iter().enumerate() {
        let invokable = catalog.invokable(step.call);
        for (position, arg) in step.args.iter().enumerate() {
            if invokable.action == Action::NewArray {
                offer(&|case| drop(case.steps[at].args.remove(position)));
            }
            let plain = Arg::plain_for(catalog, invokable.parameter(position).ty);
            for plainer in plainer_values(arg, plain) {
                offer(&|case| case.steps[at].args[position] = plainer.clone());
                offer(&|case| {
                    if *arg != Arg::Null {
                        case.replace(0, arg, &plainer);
                    }
                });
            }
        }
    }
    let size = |case: &Case| (case.weight(catalog), magnitude(case));
    let before = size(case);
    options.retain(|option| size(option) < before);
    options.dedup();
    options
}

/// Orders the cases that weigh the same.
fn magnitude(case: &Case) -> u128 {
    let from_a = |unit: u64| u128::from(unit.abs_diff(b'a'.into()));
    let of = |arg: &Arg| match *arg {
        Arg::Number(Primitive::Char, unit) | Arg::Boxed(Primitive::Char, unit) => from_a(unit),
        Arg::Number(_, bits) | Arg::Boxed(_, bits) => {
            2 * u128::from((bits as i64).unsigned_abs()) + u128::from(bits >> 63)
        }
        Arg::Text(ref text) => text.iter().map(|&unit| from_a(unit.into())).sum(),
        _ => 0,
    };
    case.args().map(of).sum()
}

/// A number's argument, with each of these values in its place.
pub fn with_values(number: &Arg, values: &[i64]) -> Vec<Arg> {
    let with = |&value: &i64| {
        let mut arg = number.clone();
        let (ty, bits) = arg.number_mut()?;
        *bits = from_integer(ty, value);
        Some(arg)
    };
    values.iter().filter_map(with).collect()
}

fn plainer_values(arg: &Arg, plain: Arg) -> Vec<Arg> {
    match *arg {
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => match ty {
            Primitive::Char => with_values(arg, &['a', '0', ' '].map(|it| it as i64)),
            Primitive::Float | Primitive::Double => with_values(arg, &[0, 1, -1, 2]),
            _ => with_values(arg, &[0, 1, -1, 2, bits as i64 / 16, bits as i64 / 2]),
        },
        Arg::Text(ref text) => {
            let (front, back) = text.split_at(text.len() / 2);
            let filler = vec![b'a'.into(); text.len()];
            let mut texts = vec![vec![], front.to_vec(), back.to_vec(), filler];
            texts.extend((0..text.len().min(16)).map(|at| [&text[..at], &text[at + 1..]].concat()));
            texts.into_iter().map(|it| Arg::Text(it.into())).collect()
        }
        Arg::Null => vec![plain],
        Arg::Result(_) => Vec::new(),
    }
}
