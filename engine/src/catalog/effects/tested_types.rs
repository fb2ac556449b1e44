//! The types that code casts a call's parameters to, or tests them for.

use indexmap::IndexSet;
use program::{CallKind, ClassId, MethodId};

use super::body::{Callee, Op};
use super::families::is_library;
use super::fixpoint::{Fixpoint, Node};
use super::sources::{Source, Sources};

/// A virtual call with more targets says little about one parameter, and is not followed.
const MAX_TARGETS: usize = 4;
const MAX_METHODS: usize = 64;

pub fn of_call(
    fixpoint: &mut Fixpoint,
    method: MethodId,
    receiver: Option<ClassId>,
) -> Vec<ClassId> {
    let declared = fixpoint.program.method(method);
    let callee = Callee::on(receiver.unwrap_or(declared.class), declared);
    let first = usize::from(!declared.flags.is_static());
    let parameters: Vec<bool> = (0..declared.arguments.len())
        .map(|it| it >= first)
        .collect();
    // Each method with the arguments that come from parameters, breadth first.
    let mut queue: IndexSet<(MethodId, Vec<bool>)> = (targets(fixpoint, callee).into_iter())
        .map(|target| (target, parameters.clone()))
        .collect();
    let mut types = IndexSet::new();
    for next in 0..MAX_METHODS {
        let Some((method, arguments)) = queue.get_index(next) else {
            break;
        };
        let (body, arguments) = (fixpoint.body(*method), arguments.clone());
        // For each operation so far, whether its result comes from the parameters.
        let mut results = Vec::new();
        for (_, op) in &body.ops {
            let is_derived = |source: &Source| match *source {
                Source::Argument(index) => arguments[usize::from(index)],
                Source::Instruction(at) => {
                    (body.position(at)).is_some_and(|it| results.get(it) == Some(&true))
                }
                Source::Unknown => false,
            };
            let includes = |sources: &Sources| sources.iter().any(is_derived);
            let result = match op {
                Op::Test { object, class } if includes(object) => {
                    types.extend(fixpoint.program.resolve_class(class));
                    false
                }
                Op::Load { array, .. } => includes(array),
                Op::Call { callee, arguments } => {
                    let handed: Vec<bool> = arguments.iter().map(includes).collect();
                    handed.contains(&true) && follow(fixpoint, *callee, handed, &mut queue)
                }
                _ => false,
            };
            results.push(result);
        }
    }
    types.into_iter().collect()
}

/// Queues the targets of a call, and says whether it returns what it is handed, or an element.
fn follow(
    fixpoint: &mut Fixpoint,
    callee: Callee,
    handed: Vec<bool>,
    queue: &mut IndexSet<(MethodId, Vec<bool>)>,
) -> bool {
    if is_library(fixpoint.program.class(callee.class)) {
        return handed[0] && !fixpoint.model(callee).makes_array();
    }
    let mut returns_it = false;
    for target in targets(fixpoint, callee) {
        let result = &fixpoint.solve(Node::body(target)).result;
        returns_it |= result.views.arguments().any(|index| handed[index]);
        queue.insert((target, handed.clone()));
    }
    returns_it
}

/// The method that the static type selects, then its overrides if they are few.
fn targets(fixpoint: &mut Fixpoint, callee: Callee) -> IndexSet<MethodId> {
    let mut targets = IndexSet::from([callee.method]);
    if callee.kind == CallKind::Virtual {
        targets = IndexSet::from([fixpoint.select(callee.class, callee.method)]);
        for class in fixpoint.instances.of_type(callee.class) {
            targets.insert(fixpoint.select(class, callee.method));
        }
        if targets.len() > MAX_TARGETS {
            targets.truncate(1);
        }
    }
    targets.retain(|&target| !is_library(fixpoint.program.declaring_class(target)));
    targets
}
