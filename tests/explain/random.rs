//! The summaries of seeded random methods are disjoint and total, and predict the real result.

use fastrand::Rng;
use judge::{Jdk, PINNED_JDK};

use crate::oracle;
use crate::run::{json, list, run};

const METHODS: usize = 30;

struct Writer(Rng);

impl Writer {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.0.usize(..options.len())]
    }

    fn number(&mut self, depth: usize) -> String {
        if depth == 0 {
            return self
                .pick(&["a", "b", "a", "b", "c", "(int) n", "3", "-7", "100"])
                .into();
        }
        let (a, b) = (self.number(depth - 1), self.number(0));
        match self.0.u8(..12) {
            0 => format!(
                "({a} {} {})",
                self.pick(&["<<", ">>", ">>>", "*", "%"]),
                self.0.u8(2..6)
            ),
            1 => format!(
                "({}({a}))",
                self.pick(&["-", "~", "(byte) ", "(char) ", "Math.abs"])
            ),
            2 => format!("Math.{}({a}, {b})", self.pick(&["min", "max"])),
            3 => format!("({} ? {a} : {b})", self.condition(0)),
            4 => a,
            _ => format!(
                "({a} {} {b})",
                self.pick(&["+", "-", "+", "-", "&", "|", "^"])
            ),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        let relation = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.0.u8(..9) {
            0 => self.pick(&["p", "!p"]).into(),
            1 => format!("n {relation} {}", self.number(0)),
            2 => format!("x {relation} {}", self.pick(&["0.0", "-2.5", "7"])),
            3 | 4 if depth > 0 => {
                let (a, b) = (self.condition(0), self.condition(depth - 1));
                format!("({a}) {} ({b})", self.pick(&["&&", "||", "^", "&"]))
            }
            _ => format!("{} {relation} {}", self.number(depth), self.number(0)),
        }
    }

    fn statement(&mut self, depth: usize) -> String {
        let (variable, value) = (self.pick(&["a", "b"]), self.number(1));
        match self.0.u8(..if depth == 0 { 4 } else { 10 }) {
            0 => format!("if ({}) return {value};", self.condition(0)),
            1 => format!("if (a == b) throw new IllegalStateException(\"got \" + {value});"),
            2 | 3 => format!("{variable} = {value};"),
            4 => format!("for (int i = 0; i < ({variable} & 3); i++) n += i - b;"),
            5 => format!(
                "switch (a) {{ case 1: case 2: b++; case 9: a = {value}; break; default: n--; }}"
            ),
            _ => {
                let (yes, no) = (self.statement(depth - 1), self.statement(depth - 1));
                format!("if ({}) {{ {yes} }} else {{ {no} }}", self.condition(1))
            }
        }
    }

    fn method(&mut self, number: usize) -> String {
        let body = [self.statement(2), self.statement(1)].join("\n");
        let (ty, result) = match self.0.u8(..5) {
            0 => ("boolean", self.condition(1)),
            1 => ("long", format!("n * {}", self.number(1))),
            2 => ("double", format!("x / {}", self.number(1))),
            3 => ("int", format!("{} / b", self.number(1))),
            _ => ("int", self.number(2)),
        };
        let body = match ty {
            "boolean" => body.replace("return ", "return 0 < "),
            _ => body,
        };
        format!(
            "public static {ty} m{number}(int a, int b, char c, long n, boolean p, double x) {{\n{body}\nreturn {result};\n}}\n"
        )
    }
}

#[test]
fn summaries_of_random_methods_hold_on_a_real_jvm() {
    let mut writer = Writer(Rng::with_seed(2008));
    let methods: String = (0..METHODS).map(|it| writer.method(it)).collect();
    let folder = tempfile::tempdir().unwrap();
    let sources = folder.path().join("random");
    std::fs::create_dir(&sources).unwrap();
    let source = format!("package explain;\npublic interface Generated {{\n{methods}}}\n");
    std::fs::write(sources.join("Generated.java"), source).unwrap();
    let classes = Jdk::pinned()
        .unwrap()
        .compile(sources, PINNED_JDK, &[])
        .unwrap();

    let explanation = json(&run(
        "paths",
        &classes,
        "Generated",
        &["--json", "--max-paths", "400"],
    ));

    assert_eq!(list(&explanation["summaries"]).len(), METHODS);
    assert_eq!(
        explanation["complete"], true,
        "{}",
        explanation["summaries"]
    );
    assert!(list(&explanation["paths"]).len() > 4 * METHODS);
    oracle::check(&classes, &[explanation]);
}
