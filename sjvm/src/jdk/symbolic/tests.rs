//! Compares the natives with the JDK's bytecode, under the witness and under other models of the path.

use fastrand::Rng;
use program::MethodId;
use solver::{Answer, Cache, Config, Effort, Model, Primitive, Relation, Solver, Sort, VarId};

use super::text::Text;
use crate::tests::{settled, with_vm};
use crate::{Run, Settings, Stop, Value, Vm};

const SEEDS: u64 = 40;
const MODELS: usize = 6;
/// The variables of a string: its length, and its characters with the spare ones.
const ROW: usize = 8;
const MAX_LENGTH: i32 = 14;
const ALPHABETS: [&str; 5] = ["ab", "aAbB1", "0149-+", " a,\t", "a1éÿß٣İ\u{2003}"];

/// The value of each variable: two strings and a number.
#[derive(Clone, Debug)]
struct Inputs(Vec<u64>);

#[derive(Clone, Debug, PartialEq)]
enum Outcome {
    Threw(String),
    /// A box's value, or a string's length and characters.
    Returned(Vec<Value>),
}

impl Inputs {
    fn random(rng: &mut Rng) -> Self {
        let alphabet = Vec::from_iter(ALPHABETS[rng.usize(..ALPHABETS.len())].encode_utf16());
        let mut values = Vec::new();
        for longest in [5, 2] {
            values.push(rng.u64(..=longest));
            values.extend((1..ROW).map(|_| u64::from(alphabet[rng.usize(..alphabet.len())])));
        }
        values.push(rng.i64(-1..5) as u64);
        Self(values)
    }

    fn under(&self, model: &Model) -> Self {
        let value = |(&old, id)| model.get(VarId(id)).unwrap_or(old);
        Self(self.0.iter().zip(0..).map(value).collect())
    }

    fn concrete(&self, vm: &mut Vm) -> Run<Vec<Value>> {
        let mut args = Vec::new();
        for row in self.0.chunks_exact(ROW) {
            let mut units: Vec<u16> = row[1..].iter().map(|&it| it as u16).collect();
            units.resize(row[0] as usize, b'a'.into());
            args.push(vm.string_from_units(&units)?.into());
        }
        args.push(Value::concrete(self.0[2 * ROW]));
        Ok(args)
    }

    fn symbolic(&self, vm: &mut Vm) -> Run<Vec<Value>> {
        let mut args = Vec::new();
        for row in self.0.chunks_exact(ROW) {
            let length = Value::symbolic(row[0], vm.terms.bounded_variable(0, MAX_LENGTH, row[0]));
            let chars = Vec::from_iter(row[1..].iter().map(|&it| vm.input(Primitive::Char, it)));
            args.push(vm.new_string(&chars, length)?.into());
        }
        args.push(vm.input(Primitive::Int, self.0[2 * ROW]));
        Ok(args)
    }
}

fn outcome(vm: &mut Vm, result: Run<Value>) -> Outcome {
    match result {
        Err(Stop::Throw(exception)) => Outcome::Threw(vm.class_of(exception).name.clone()),
        Err(stop) => panic!("{stop:?}"),
        Ok(value) => Outcome::Returned(match vm.unboxed(value.as_object().unwrap()) {
            Some((_, number)) => vec![number],
            None => length_and_chars(vm, value),
        }),
    }
}

fn length_and_chars(vm: &mut Vm, string: Value) -> Vec<Value> {
    let text = Text::read(vm, string).unwrap();
    [vec![text.length], text.chars].concat()
}

fn predicted(vm: &Vm, outcome: &Outcome, model: Option<&Model>) -> Outcome {
    let Outcome::Returned(values) = outcome else {
        return outcome.clone();
    };
    let evaluate = |value: &Value| match (value.term(), model) {
        (Some(term), Some(model)) => Value::concrete(vm.terms.evaluate(term, model)),
        _ => Value::concrete(value.bits),
    };
    Outcome::Returned(values.iter().map(evaluate).collect())
}

/// A string may be longer than its known characters, and shorter too.
fn agree(predicted: &Outcome, actual: &Outcome) -> bool {
    match (predicted, actual) {
        (Outcome::Returned(a), Outcome::Returned(b)) => a.iter().zip(b).all(|(a, b)| a == b),
        _ => predicted == actual,
    }
}

/// Models of the path, each with one variable moved to a likely value or with another result.
fn models(vm: &mut Vm, rng: &mut Rng, outcome: &Outcome, variables: &[Value]) -> Vec<Model> {
    let (config, cache) = (Config::default(), Cache::default());
    let mut solver = Solver::new(&config, &cache);
    solver.set_effort(Effort::Quick);
    let mut goals = Vec::new();
    for _ in 0..MODELS {
        let (at, other) = (rng.usize(..variables.len()), Inputs::random(rng));
        let likely = Value::concrete(other.0[at]);
        goals.push(vm.relation(Relation::Eq, Sort::Int, variables[at], likely));
    }
    goals.push(vm.relation(Relation::Ge, Sort::Int, variables[0], (ROW as i32).into()));
    if let Outcome::Returned(values) = outcome
        && let Some(term) = values[0].term()
    {
        let sort = vm.terms.sort(term);
        goals.push(vm.relation(Relation::Ne, sort, values[0], super::witness(values[0])));
    }
    let solve = |goal| match solver.solve(&vm.terms, &vm.trace.path, goal) {
        Answer::Model(model) if model.changes().next().is_some() => Some(model),
        _ => None,
    };
    goals.into_iter().filter_map(solve).collect()
}

/// Inputs and what the symbolic run says that they give. The witness comes first.
fn predictions(vm: &mut Vm, method: MethodId, rng: &mut Rng) -> Vec<(Inputs, Outcome)> {
    let (inputs, name) = (Inputs::random(rng), &vm.program.method(method).name);
    let arguments = std::cell::RefCell::new(Vec::new());
    let call = |vm: &mut Vm| {
        arguments.replace(inputs.symbolic(vm)?);
        vm.call(method, &arguments.borrow())
    };
    settled(vm, call, |vm, result| {
        let (outcome, unchanged) = (outcome(vm, result), Model::default());
        let holds = |&condition| vm.terms.evaluate(condition, &unchanged) == 1;
        assert!(vm.trace.path.iter().all(holds), "{name} {inputs:?}");
        let [witness, evaluated] = [None, Some(&unchanged)].map(|it| predicted(vm, &outcome, it));
        assert_eq!(evaluated, witness, "{name} {inputs:?}");
        let mut all = vec![(inputs.clone(), witness)];
        // What an exception's message says is dropped, but that it is thrown is not.
        if !vm.trace.is_cut || (matches!(outcome, Outcome::Threw(_)) && name.starts_with("parseI"))
        {
            let arguments = arguments.borrow();
            let [a, b] = [0, 1].map(|at| length_and_chars(vm, arguments[at]));
            let variables = [a, b, vec![arguments[2]]].concat();
            for model in models(vm, rng, &outcome, &variables) {
                all.push((inputs.under(&model), predicted(vm, &outcome, Some(&model))));
            }
        }
        all
    })
}

fn check_probes(vm: &mut Vm) -> Vec<String> {
    let (program, mut faults) = (vm.program, Vec::new());
    let probes = program.methods_of(program.load("Probes").unwrap());
    for probe in probes.filter(|it| it.flags.is_static()) {
        let (name, mut other_models) = (format!("{} on {}", probe.name, program.jdk().major()), 0);
        let fault = (0..SEEDS).find_map(|seed| {
            let all = predictions(vm, probe.id, &mut Rng::with_seed(seed));
            other_models += all.len() - 1;
            all.iter().find_map(|(inputs, predicted)| {
                let call = |vm: &mut Vm| inputs.concrete(vm).and_then(|it| vm.call(probe.id, &it));
                let (actual, from) = (settled(vm, call, outcome), &all[0].0);
                let fault = || {
                    format!("{name}: {inputs:?} from {from:?} gives {actual:?}, not {predicted:?}")
                };
                (!agree(predicted, &actual)).then(fault)
            })
        });
        let is_untested = other_models == 0 && !probe.name.starts_with("cut");
        faults.extend(fault.or(is_untested.then(|| format!("{name}: no other model"))));
    }
    faults
}

#[test]
fn terms_predict_what_the_bytecode_does() {
    let pinned = judge::Jdk::pinned().unwrap();
    let classpath = [pinned.compile("testdata/symbolic", 11, &[]).unwrap()];
    for jdk in judge::Jdk::installed().iter().filter(|it| it.major() >= 11) {
        let program = crate::fixtures::open(jdk, &classpath);
        let faults = with_vm(&program, Settings::default(), check_probes);
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
