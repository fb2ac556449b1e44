//! The types that code casts a call's parameters to, or tests them for.

use indexmap::IndexSet;
use program::{CallKind, ClassId, MethodId};

use super::body::{Body, Callee, Op};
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
    let callee = Callee {
        kind: match declared.flags.is_static() || declared.is_constructor() {
            true => CallKind::Special,
            false => CallKind::Virtual,
        },
        class: receiver.unwrap_or(declared.class),
        method,
    };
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
        let body = fixpoint.body(*method);
        let mut derived = Derived {
            body: &body,
            arguments: arguments.clone(),
            results: Vec::new(),
        };
        for (_, op) in &body.ops {
            let is_derived = match op {
                Op::Test { object, class } if derived.includes(object) => {
                    types.extend(fixpoint.program.resolve_class(class));
                    false
                }
                Op::Load { array, .. } => derived.includes(array),
                Op::Call { callee, arguments } => {
                    let handed: Vec<bool> =
                        arguments.iter().map(|it| derived.includes(it)).collect();
                    handed.contains(&true) && follow(fixpoint, *callee, handed, &mut queue)
                }
                _ => false,
            };
            derived.results.push(is_derived);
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

/// Which values of a body come from the parameters.
struct Derived<'b, 'p> {
    body: &'b Body<'p>,
    arguments: Vec<bool>,
    /// One flag for each operation so far.
    results: Vec<bool>,
}

impl Derived<'_, '_> {
    fn includes(&self, sources: &Sources) -> bool {
        sources.iter().any(|source| match *source {
            Source::Argument(index) => self.arguments[usize::from(index)],
            Source::Instruction(at) => {
                (self.body.position(at)).is_some_and(|it| self.results.get(it) == Some(&true))
            }
            Source::Unknown => false,
        })
    }
}
