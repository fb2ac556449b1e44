//! Random programs, run concretely and under a witness, against a real JVM.

use fastrand::Rng;
use solver::Primitive;

use super::differential::compare;
use super::{settled, with_vm};
use crate::fixtures::open;
use crate::{Run, Settings, Value, Vm};

const PROGRAMS: usize = 60;
const INPUT_SETS: usize = 4;
const TYPES: [&str; 7] = ["byte", "short", "char", "int", "long", "float", "double"];
const INTEGERS: [i64; 12] = [
    0,
    1,
    -1,
    2,
    3,
    31,
    64,
    -128,
    65_535,
    i32::MIN as i64,
    i64::MAX,
    i64::MIN,
];
const REALS: [f64; 9] = [
    0.0,
    -0.0,
    1.5,
    -2.5,
    3e9,
    -1e19,
    1e-320,
    f64::NAN,
    f64::INFINITY,
];

/// Writes Java. The variable of each type is named after its first letter.
struct Generator(Rng);

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    fn expression(&mut self, ty: &str, depth: u32) -> String {
        if depth == 0 {
            return match self.0.u8(..4) {
                0 => format!("(({ty}) {}L)", self.pick(&INTEGERS)),
                _ => ty[..1].into(),
            };
        }
        let other = self.pick(&TYPES);
        let whole = self.pick(&TYPES[..5]);
        let [a, b] = [ty, other].map(|ty| self.expression(ty, depth - 1));
        let value = match self.0.u8(..12) {
            0..5 => format!("{a} {} {b}", self.pick(&["+", "-", "*", "/", "%"])),
            5..8 => {
                let [a, b] = [whole, "int"].map(|ty| self.expression(ty, depth - 1));
                format!("{a} {} {b}", self.pick(&["&", "|", "^", "<<", ">>", ">>>"]))
            }
            8 => format!("{} ? {a} : -{b}", self.condition(depth - 1)),
            9 => format!("{other}s[{} % 5]", self.expression("int", depth - 1)),
            10 => format!("Math.{}(Math.abs({a}), {b})", self.pick(&["min", "max"])),
            _ => format!("{}++ + {b}", &other[..1]),
        };
        format!("(({ty}) ({value}))")
    }

    fn condition(&mut self, depth: u32) -> String {
        let types = [self.pick(&TYPES), self.pick(&TYPES)];
        let [a, b] = types.map(|ty| self.expression(ty, depth));
        let negation = self.pick(&["", "!"]);
        let relation = self.pick(&["<", "<=", "==", "!=", ">=", ">"]);
        format!("{negation}({a} {relation} {b})")
    }

    fn statement(&mut self, depth: u32) -> String {
        let ty = self.pick(&TYPES);
        let (value, index) = (self.expression(ty, 2), self.expression("int", 1));
        let simple = match self.0.u8(..3) {
            0 => format!("{ty}s[{index} & 3] += {value};"),
            _ => format!("{} {}= {value};", &ty[..1], self.pick(&["", "+", "*"])),
        };
        if depth == 0 {
            return format!(
                "try {{ {simple} }} catch (RuntimeException e) {{ l += e.getClass().getName().length(); }}"
            );
        }
        let [a, b] = [(); 2].map(|()| self.statement(depth - 1));
        match self.0.u8(..4) {
            0 => format!("if ({}) {{ {a} }} else {{ {b} }}", self.condition(0)),
            1 => format!("for (int k{depth} = i & 3; k{depth} > 0; k{depth}--) {{ {a} {b} }}"),
            2 => format!(
                "switch (b % 4) {{ case 0: case -1: {a} case 1: {b} break; default: i--; }}"
            ),
            _ => format!(
                "try {{ {simple} {a} }} catch (RuntimeException e) {{ s++; }} finally {{ {b} }}"
            ),
        }
    }

    fn program(&mut self, number: usize) -> String {
        let mut text = format!("static long p{number}(int i, long l, double d) {{\n");
        text += "byte b = (byte) l; short s = (short) i; char c = (char) (l >> 3); float f = (float) d;\n";
        for ty in TYPES {
            text += &format!("{ty}[] {ty}s = {{1, {}, 7, 0}};\n", &ty[..1]);
        }
        for _ in 0..3 {
            text += &(self.statement(2) + "\n");
        }
        text += "long r = 0;\n";
        for ty in TYPES {
            let bits = match ty {
                "float" | "double" => "Double.doubleToLongBits",
                _ => "",
            };
            let variable = &ty[..1];
            text += &format!("r = r * 31 + {bits}({variable}) * 7 + {bits}({ty}s[1]);\n");
        }
        text + "return r; }\n"
    }
}

/// A program's number, and the bits of its inputs.
type Case = (usize, [u64; 3]);

fn generate(seed: u64) -> (std::path::PathBuf, Vec<Case>) {
    let mut generator = Generator(Rng::with_seed(seed));
    let (mut source, mut cases) = (String::from("public class Generated {\n"), Vec::new());
    for number in 0..PROGRAMS {
        source += &generator.program(number);
        for _ in 0..INPUT_SETS {
            let [i, l] = [(); 2].map(|()| match generator.0.bool() {
                true => generator.pick(&INTEGERS),
                false => generator.0.i64(..),
            });
            let (i, d) = (i as i32, generator.pick(&REALS).to_bits() as i64);
            let call = format!("p{number}({i}, {l}L, Double.longBitsToDouble({d}L))");
            let at = cases.len();
            source += &format!("public static Object c{at}() {{ return {call}; }}\n");
            cases.push((number, [i as u64, l as u64, d as u64]));
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let sources = folder.path().join("generated");
    std::fs::create_dir(&sources).unwrap();
    std::fs::write(sources.join("Generated.java"), source + "}").unwrap();
    (judge::fixtures(sources).unwrap(), cases)
}

fn call_with_inputs(vm: &mut Vm, &(number, bits): &Case) -> Run<Value> {
    let method = (vm.program).method_named("Generated", &format!("p{number}"), "(IJD)J")?;
    let types = [Primitive::Int, Primitive::Long, Primitive::Double];
    let inputs = [0, 1, 2].map(|at| vm.input(types[at], bits[at]));
    vm.call(method, &inputs)
}

#[test]
fn random_programs_agree_concretely_and_under_a_witness() {
    let (classes, cases) = generate(1);
    let (jdk, classpath) = (judge::Jdk::pinned().unwrap(), [classes]);
    let expected = compare(&jdk, &classpath, &["Generated".into()]);
    let with_terms = with_vm(&open(&jdk, &classpath), Settings::default(), |vm| {
        let has_term = |&(at, case): &(usize, &Case)| {
            let expected: i64 = expected[&format!("Generated.c{at}")].parse().unwrap();
            let check = |vm: &mut Vm, it: Run<Value>| check(vm, it.unwrap(), expected as u64, at);
            settled(vm, |vm| call_with_inputs(vm, case), check)
        };
        cases.iter().enumerate().filter(has_term).count()
    });
    assert!(with_terms > cases.len() / 2, "{with_terms} have a term");
}

/// Returns whether the result of the case at this position has a term.
fn check(vm: &Vm, result: Value, expected: u64, at: usize) -> bool {
    let evaluate = |term| vm.terms.evaluate(term, &solver::Model::default());
    assert_eq!({ result.bits }, expected, "c{at}");
    let is_right = result.term().is_none_or(|it| evaluate(it) == expected);
    assert!(is_right, "the term of c{at}");
    let (mut path, mut forks) = (vm.trace.path.iter(), vm.trace.forks.iter());
    assert!(path.all(|&it| evaluate(it) == 1), "the path of c{at}");
    let are_untaken = forks.all(|it| evaluate(it.condition) == 0);
    assert!(are_untaken, "the forks of c{at}");
    result.term().is_some()
}
