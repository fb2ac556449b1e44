//! Runs a `main` or a test concretely, and explores from each call that it makes of a method.

use engine::conditions::{Scope, Time};
use engine::harness::values::to_float;
use engine::paths::method::classes::Heaps;
use engine::paths::method::inputs::Form;
use program::{ClassId, Method, MethodId, MethodRef, Program, Shape};
use sjvm::{Run, Value, Vm};
use solver::{Deadline, Primitive, Relation};

use super::error::{ExplainError, Result, bad_value};
use super::request::{MethodRequest, Request, imports, signature};
use super::state::{self, generously, why_stopped};
use super::summary::{Bound, CutReport, Explanation, Observed, Summary};
use crate::java::{Expr, Operator};
use crate::project::selection::find_class;
use crate::project::suggestion::did_you_mean;

const MAX_CALLS: usize = 1_000_000;
const MAIN: &str = "([Ljava/lang/String;)V";

pub struct Driver {
    text: String,
    class: ClassId,
    /// What JUnit runs before a test, and then the method itself.
    methods: Vec<MethodId>,
}

impl Driver {
    pub fn find(program: &Program, text: &str) -> Result<Self> {
        let fail = |why: &str| bad_value("--from", text, why);
        let (class, name) = (text.split_once('#'))
            .ok_or_else(|| fail("expected a class and a method, such as a.b.Main#main"))?;
        let class = find_class(program, class).map_err(|it| fail(&it.to_string()))?;
        let owners: Vec<ClassId> = (program.supertypes(class))
            .filter_map(|it| it.is_on_class_path().then_some(it.id))
            .collect();
        let can_run = |it: &&Method| it.descriptor.starts_with("()") || it.descriptor == MAIN;
        let declared = |&class: &ClassId| program.methods_of(class).filter(can_run);
        let runnable = || owners.iter().flat_map(declared);
        let Some(method) = runnable().find(|it| it.name == name) else {
            let why = "the class has no such method that takes nothing, or a String[]";
            let hint = did_you_mean(name, runnable().map(|it| it.name.clone()));
            return Err(fail(&format!("{why}{hint}")));
        };
        let is_junit3 = program.extends(class, "junit/framework/TestCase");
        let mut methods = indexmap::IndexSet::new();
        for marks in [["BeforeAll", "BeforeClass"], ["BeforeEach", "Before"]] {
            let prepares = |it: &&Method| {
                (marks.iter()).any(|mark| program.has_annotation(it.id, mark))
                    || (is_junit3 && it.name == "setUp")
            };
            let found = owners.iter().rev().flat_map(declared).filter(prepares);
            let found = found.filter(|_| !method.flags.is_static());
            methods.extend(found.map(|it| program.select(class, it.id)));
        }
        Ok(Self {
            text: text.into(),
            class,
            methods: methods.into_iter().chain([method.id]).collect(),
        })
    }

    /// Runs until it has entered the watched method `limit` times.
    fn run(&self, vm: &mut Vm, limit: usize) -> Run<()> {
        vm.arrivals().calls.clear();
        vm.arrivals().limit = Some(limit);
        let program = vm.program;
        let result = generously(vm, |vm| {
            let mut instance = None;
            for method in self.methods.iter().map(|&it| program.method(it)) {
                if !method.flags.is_static() && instance.is_none() {
                    let constructor =
                        MethodRef::new(&program.class(self.class).name, "<init>", "()V");
                    instance = Some(vm.invoke_method(program.resolve_method(&constructor)?, &[])?);
                }
                let mut values = Vec::from_iter(instance.filter(|_| !method.flags.is_static()));
                if method.descriptor == MAIN {
                    let class = program.load("[Ljava/lang/String;")?;
                    values.push(vm.new_array(class, 0.into())?.into());
                }
                vm.call(method.id, &values)?;
            }
            Ok(())
        });
        vm.arrivals().limit = None;
        result
    }

    pub fn explain(
        &self,
        vm: &mut Vm,
        asked: &MethodRequest,
        (request, deadline): (&Request, Deadline),
        explanation: &mut Explanation,
    ) -> Result<()> {
        let start = vm.choice_point();
        let stop = self.run(vm, MAX_CALLS).err();
        let calls = std::mem::take(&mut vm.arrivals().calls);
        explanation.runs.push(Observed {
            method: signature(vm.program, asked.method),
            calls: calls.len(),
            stopped: stop.map(|it| match calls.len() {
                MAX_CALLS => "it made too many calls".into(),
                _ => why_stopped(vm, &it),
            }),
            assume: ranges(vm, asked.method, &calls),
        });
        let mut summaries: Vec<Summary> = Vec::new();
        for call in 1..=calls.len().min(request.max_states) {
            vm.backtrack(&start);
            // It stops at that call, as it got there before.
            _ = self.run(vm, call);
            let values = (vm.arrivals().calls.pop()).ok_or_else(|| self.missed(explanation))?;
            let state = state::of(vm, asked, Heaps::OnClassPath, Some(&values))?;
            let mut summary = super::summarise(vm, asked, &state, request.bounds, deadline)?;
            let is_late = summary.cuts.iter().any(|it| it.bound == Bound::Budget);
            match summaries.iter_mut().find(|it| is_alike(it, &summary)) {
                Some(alike) => alike.calls.push(call),
                None => {
                    summary.calls.push(call);
                    summaries.push(summary);
                }
            }
            if is_late {
                break;
            }
        }
        let (most, all) = (request.max_states, calls.len());
        if let Some(last) = summaries.last_mut().filter(|_| all > most) {
            let detail = format!("only {most} of {all} calls were explored; raise --max-states");
            last.cuts.push(CutReport::new(Bound::MaxStates, detail));
        }
        explanation.summaries.extend(summaries);
        Ok(())
    }

    /// For a run that made no call.
    pub fn missed(&self, explanation: &Explanation) -> ExplainError {
        let why = match explanation.runs.first().and_then(|it| it.stopped.as_ref()) {
            Some(why) => &format!("the run stopped before it called the method: {why}"),
            None => "the run never calls the method",
        };
        bad_value("--from", &self.text, why)
    }
}

fn is_alike(a: &Summary, b: &Summary) -> bool {
    let mut pairs = a.paths.iter().zip(&b.paths);
    (a.paths.len(), &a.cuts) == (b.paths.len(), &b.cuts)
        && pairs.all(|(a, b)| (&a.condition, &a.behaviour) == (&b.condition, &b.behaviour))
}

/// An assumption that the arguments of all these calls meet.
fn ranges(vm: &mut Vm, method: MethodId, calls: &[impl AsRef<[Value]>]) -> Option<String> {
    let program = vm.program;
    let parameters = Scope::new(program, method, Time::BeforeCall).parameters;
    let mut parts = Vec::new();
    for (at, (name, ty)) in parameters.iter().enumerate() {
        let at = calls.first()?.as_ref().len() - parameters.len() + at;
        let seen = calls.iter().map(|it| it.as_ref()[at]);
        let class = program.load_type(ty).ok()?;
        let (form, name) = (Form::of(vm, class), Expr::name(name));
        if let Some(Form::Number(ty)) = form {
            parts.extend(range(name, ty, seen));
        } else if let Some(objects) = seen.map(Value::as_object).collect::<Option<Vec<_>>>() {
            parts.push(name.clone().compare(Relation::Ne, Expr::Null));
            let objects = objects.into_iter();
            if let Some(Form::Boxed(ty)) = form {
                let numbers = objects.filter_map(|it| Some(vm.unboxed(it)?.1));
                parts.extend(range(name, ty, numbers));
            } else if let Some(Form::Text) = form {
                let lengths = objects.flat_map(|it| vm.string_length(it));
                parts.extend(range(name.call("length", []), Primitive::Int, lengths));
            } else if let Shape::Array(_) = program.class(class).shape {
                let lengths = objects.map(|it| vm.heap.length(it));
                parts.extend(range(Expr::Length(name.into()), Primitive::Int, lengths));
            }
        }
    }
    Some(Expr::join(Operator::And, parts)?.print(&mut imports(program, method)))
}

fn range(name: Expr, ty: Primitive, values: impl Iterator<Item = Value>) -> Option<Expr> {
    let values = Vec::from_iter(values);
    let (is_float, all) = (ty.sort().is_float(), values.iter().map(|it| it.bits));
    let order = |&a: &u64, &b: &u64| match is_float {
        true => to_float(ty, a).total_cmp(&to_float(ty, b)),
        false => (a as i64).cmp(&(b as i64)),
    };
    let is_loose = |it: &Value| it.is_unstable() || (is_float && to_float(ty, it.bits).is_nan());
    (!values.iter().any(is_loose)).then_some(())?;
    let (low, high) = (all.clone().min_by(order)?, all.max_by(order)?);
    // A character's quotes would end those of the shell.
    let shown = match ty {
        Primitive::Char => Primitive::Int,
        _ => ty,
    };
    let is = |relation, bits| (name.clone()).compare(relation, Expr::assignable(shown, bits));
    match ty {
        Primitive::Boolean => (low == high).then(|| if low == 0 { !name } else { name }),
        _ if low == high => Some(is(Relation::Eq, low)),
        _ => Some(is(Relation::Ge, low).infix(Operator::And, is(Relation::Le, high))),
    }
}
