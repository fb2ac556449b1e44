//! Says in a few words what a test sees of its last call.

use engine::catalog::Probe;
use engine::harness::Subject;
use itertools::Itertools;
use program::Type;

use super::body::Body;
use super::{Style, imports};
use crate::java::Expr;
use crate::suite::{Check, Expected, Test};

/// Such as `returns 5` or `cart.size() is 2`, by the test's last check.
pub fn outcome(subject: &Subject, test: &Test, style: Style) -> String {
    let mut body = Body::new(subject, style, test);
    body.draft_method(0, &mut imports(subject));
    let thrown = test.throws.map(|it| format!("throws {}", body.class(it)));
    let Some(check) = test.checks.last() else {
        return thrown.unwrap_or("returns".into());
    };
    let is_result = check.view.via.is_empty() && check.view.step + 1 == test.chosen.case.len();
    let is_call = body.invokable(check.view.step).method().is_some();
    match (check.view.probe(), &check.view.via[..], thrown) {
        (Some(Probe::Thrown), [_, last], Some(thrown)) if &*last.name == "getClass" => thrown,
        (Some(Probe::Thrown), [_, last], Some(thrown)) => {
            let part = last.name.trim_start_matches("get").to_lowercase();
            format!(
                "{thrown} with the {part} {}",
                body.in_words(&check.expected, &last.result)
            )
        }
        (Some(Probe::Calls(..)), [_], _) => body.calls_in_words(check),
        _ => {
            let (actual, ty) = body.actual(check, &mut Vec::new());
            match (body.in_words(&check.expected, &ty), is_result && is_call) {
                (value, true) => format!("returns {value}"),
                (value, false) => format!("{actual} is {value}"),
            }
        }
    }
}

impl Body<'_, '_> {
    fn in_words(&mut self, value: &Expected, ty: &Type) -> String {
        match *value {
            Expected::NotNull => "an object".into(),
            Expected::Instance(class) => format!("an instance of {}", self.class(class)),
            _ => self.value(value, ty).to_string(),
        }
    }

    fn calls_in_words(&mut self, check: &Check) -> String {
        let name = &check.view.via[0].name;
        let mut call = |(times, arguments): &(usize, Vec<Expected>)| {
            let argument = |it: &Expected| match it.is_whole() {
                true => self.value(it, &Type::object()),
                false => Expr::name("..."),
            };
            let arguments = arguments.iter().map(argument).join(", ");
            match times {
                1 => format!("{name}({arguments})"),
                _ => format!("{name}({arguments}) {times} times"),
            }
        };
        match check.expected.calls() {
            [] => format!("does not call {name}"),
            calls => format!("calls {}", calls.iter().map(&mut call).join(" and ")),
        }
    }
}
