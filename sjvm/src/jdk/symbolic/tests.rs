//! Compares the natives with the JDK's bytecode, under the witness and under other models of the path.

use fastrand::Rng;
use program::{Jdk, MethodId, Program};
use solver::{Answer, Cache, Config, Effort, Model, Primitive, Relation, Solver, Sort, VarId};

use super::text::Text;
use crate::tests::{on_large_stack, settled};
use crate::{Run, Settings, Stop, Value, Vm, WatchPlan};

const SEEDS: u64 = 40;
const MODELS: usize = 6;
/// The variables of a string: its length, and its characters with the spare ones.
const ROW: usize = 8;
const MAX_LENGTH: usize = 14;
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
        let alphabet: Vec<u16> = ALPHABETS[rng.usize(..ALPHABETS.len())]
            .encode_utf16()
            .collect();
        let mut values = Vec::new();
        for longest in [5, 2] {
            values.push(rng.u64(..=longest));
            values.extend((1..ROW).map(|_| u64::from(alphabet[rng.usize(..alphabet.len())])));
        }
        values.push(rng.i64(-1..5) as u64);
        Self(values)
    }

    fn under(&self, model: &Model) -> Self {
        let values = self.0.iter().zip(0..);
        Self(
            values
                .map(|(&old, id)| model.get(VarId(id)).unwrap_or(old))
                .collect(),
        )
    }

    fn concrete(&self, vm: &mut Vm) -> Run<Vec<Value>> {
        let mut args = Vec::new();
        for row in self.0.chunks_exact(ROW) {
            let units = row[1..]
                .iter()
                .map(|&unit| unit as u16)
                .chain(std::iter::repeat(97));
            args.push(
                vm.string_from_units(&units.take(row[0] as usize).collect::<Vec<_>>())?
                    .into(),
            );
        }
        args.push(Value::concrete(self.0[2 * ROW]));
        Ok(args)
    }

    fn symbolic(&self, vm: &mut Vm) -> Run<Vec<Value>> {
        let mut args = Vec::new();
        for row in self.0.chunks_exact(ROW) {
            let length = vm.length_input(row[0] as usize, MAX_LENGTH);
            let chars: Vec<Value> = row[1..]
                .iter()
                .map(|&it| vm.input(Primitive::Char, it))
                .collect();
            args.push(vm.new_string(&chars, length)?.into());
        }
        args.push(vm.input(Primitive::Int, self.0[2 * ROW]));
        Ok(args)
    }
}

fn outcome(vm: &mut Vm, result: Run<Value>) -> Outcome {
    match result {
        Err(Stop::Throw(exception)) => {
            Outcome::Threw(vm.program.class(vm.heap.class_of(exception)).name.clone())
        }
        Err(stop) => panic!("{stop:?}"),
        Ok(value) => Outcome::Returned(match vm.unboxed(value.as_object().unwrap()) {
            Some((_, number)) => vec![number],
            None => {
                let text = Text::read(vm, value).unwrap();
                [vec![text.length], text.chars].concat()
            }
        }),
    }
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
        goals.push(vm.relation(
            Relation::Eq,
            Sort::Int,
            variables[at],
            Value::concrete(other.0[at]),
        ));
    }
    goals.push(vm.relation(Relation::Ge, Sort::Int, variables[0], (ROW as i32).into()));
    if let Outcome::Returned(values) = outcome
        && let Some(term) = values[0].term()
    {
        let sort = vm.terms.sort(term);
        goals.push(vm.relation(Relation::Ne, sort, values[0], super::witness(values[0])));
    }
    let answers = goals
        .into_iter()
        .map(|goal| solver.solve(&vm.terms, &vm.trace.path, goal));
    (answers.filter_map(|answer| match answer {
        Answer::Model(model) if model.changes().next().is_some() => Some(model),
        _ => None,
    }))
    .collect()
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
        for &condition in &vm.trace.path {
            assert_eq!(
                vm.terms.evaluate(condition, &unchanged),
                1,
                "{name} {inputs:?}"
            );
        }
        let witness = predicted(vm, &outcome, None);
        assert_eq!(
            predicted(vm, &outcome, Some(&unchanged)),
            witness,
            "{name} {inputs:?}"
        );
        let mut all = vec![(inputs.clone(), witness)];
        // What an exception's message says is dropped, but that it is thrown is not.
        if !vm.trace.is_cut || (matches!(outcome, Outcome::Threw(_)) && name.starts_with("parseI"))
        {
            let arguments = arguments.borrow();
            let mut variables = Vec::new();
            for &string in &arguments[..2] {
                let text = Text::read(vm, string).unwrap();
                variables.extend([vec![text.length], text.chars].concat());
            }
            variables.push(arguments[2]);
            for model in models(vm, rng, &outcome, &variables) {
                all.push((inputs.under(&model), predicted(vm, &outcome, Some(&model))));
            }
        }
        all
    })
}

fn check_probes(jdk: &judge::Jdk, classes: std::path::PathBuf) -> Vec<String> {
    let program = Program::open(Jdk::locate(Some(jdk.home())).unwrap(), &[classes]).unwrap();
    let plan = WatchPlan::default();
    let mut vm = Vm::new(&program, Settings::default(), &plan).unwrap();
    let mut faults = Vec::new();
    let probes = program.methods_of(program.load("Probes").unwrap());
    for probe in probes.filter(|it| it.flags.is_static()) {
        let (name, mut other_models) = (format!("{} on {}", probe.name, jdk.major()), 0);
        let fault = (0..SEEDS).find_map(|seed| {
            let all = predictions(&mut vm, probe.id, &mut Rng::with_seed(seed));
            other_models += all.len() - 1;
            all.iter().find_map(|(inputs, predicted)| {
                let call = |vm: &mut Vm| inputs.concrete(vm).and_then(|it| vm.call(probe.id, &it));
                let actual = settled(&mut vm, call, outcome);
                (!agree(predicted, &actual)).then(|| {
                    format!(
                        "{name}: {inputs:?} from {:?} gives {actual:?}, not {predicted:?}",
                        all[0].0
                    )
                })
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
    let classes = pinned.compile("testdata/symbolic", 11, &[]).unwrap();
    let jdks = judge::Jdk::installed()
        .into_iter()
        .filter(|jdk| jdk.major() >= 11);
    let faults: Vec<String> = on_large_stack(|| {
        jdks.flat_map(|jdk| check_probes(&jdk, classes.clone()))
            .collect()
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
