//! Random expressions have the value on a real JVM that their trees have.

use fastrand::Rng;
use program::{Type, box_name, keyword};
use solver::Primitive::{self, Boolean, Byte, Char, Double, Float, Int, Long, Short};
use solver::{BinaryOp, Relation, UnaryOp};

use super::{NARROW_TABS, class, method};
use crate::fixtures;
use crate::java::{Expr, Imports, Layout, Method, Operator, Statement, Variable};

const NUMBERS: [Primitive; 7] = [Byte, Char, Short, Int, Long, Float, Double];

/// Prints a value's class, and its bits or its characters.
const SHOW: &str = r#"
class Show {
    static void value(Object it) {
        Object bits = it instanceof String text ? java.util.Arrays.toString(text.chars().toArray())
                : it instanceof Boolean flag ? (Object) (flag ? 1 : 0)
                : it instanceof Character unit ? (Object) (int) unit
                : it instanceof Float || it instanceof Double
                ? (Object) Double.doubleToLongBits(((Number) it).doubleValue()) : it;
        System.out.println(it.getClass().getName().replace('.', '/') + " " + bits);
    }
}"#;

fn shown(ty: Primitive, bits: u64) -> String {
    let bits = match engine::harness::values::to_float(ty, bits) {
        _ if !ty.sort().is_float() => bits,
        value if value.is_nan() => 0x7ff8 << 48,
        value => value.to_bits(),
    };
    format!("{} {}", box_name(ty), bits as i64)
}

struct Trees(Rng);

impl Trees {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.0.usize(..all.len())]
    }

    fn bits(&mut self, ty: Primitive) -> u64 {
        let random = self.0.u64(..);
        if ty == Boolean {
            return random & 1;
        }
        if let Some((min, max)) = ty.range() {
            let value = self.pick(&[
                min,
                min + 1,
                max - 2,
                max,
                -1,
                0,
                3,
                10,
                39,
                92,
                random as i64,
            ]);
            return UnaryOp::Convert(ty).apply(Long.sort(), value as u64);
        }
        let extremes = [
            f64::MAX,
            f32::MAX.into(),
            5e-324,
            1e-45,
            f64::INFINITY,
            f64::NAN,
        ];
        let plain = [0.0, 0.1, 3.0, 1e21, f64::from_bits(random), random as f64];
        let value = self.pick(&[extremes, plain].concat()) * self.pick(&[1.0, -1.0]);
        UnaryOp::Convert(ty).apply(Double.sort(), value.to_bits())
    }

    fn text(&mut self) -> Vec<u16> {
        let pieces = [
            "\\", "\\u000a", "u", "\"", "'", "\n", "\r", "\0", "*/", " ", "é", "𝒳",
        ];
        let mut units = Vec::new();
        for _ in 0..self.pick(&[0, 1, 3, 8, 60]) {
            match self.0.u8(..20) {
                0 => units.extend([self.0.u16(..); 50]),
                1 | 2 => units.push(self.0.u16(0xd800..0xe000)),
                _ => units.extend(self.pick(&pieces).encode_utf16()),
            }
        }
        units
    }

    /// An expression of exactly this type, and its bits.
    fn value(&mut self, ty: Primitive, depth: u32) -> (Expr, u64) {
        let Some(depth) = depth.checked_sub(1) else {
            let bits = self.bits(ty);
            return (Expr::Number(ty, bits), bits);
        };
        let (own, array) = (Type::Primitive(ty), Type::Array(Type::Primitive(ty).into()));
        let (a, bits) = self.value(ty, depth);
        let is_computed = [Int, Long, Float, Double].contains(&ty);
        match self.0.u8(..16) {
            0 => (a.cast(&Type::object()).cast(&own), bits),
            1 => {
                let unbox = format!("{}Value", keyword(ty));
                (a.cast(&Type::class(box_name(ty))).call(&unbox, []), bits)
            }
            2 => (Expr::Array(Some(array), vec![a]).index(Expr::int(0)), bits),
            3 => (Expr::BlankArray(array, 2).index(Expr::int(1)), 0),
            4 | 5 => {
                let ((test, holds), (b, other)) =
                    (self.value(Boolean, depth), self.value(ty, depth));
                (test.choose(a, b), if holds == 1 { bits } else { other })
            }
            _ if ty == Boolean => self.condition((a, bits == 1), depth),
            6 if is_computed => (Expr::Negate(a.into()), UnaryOp::Neg.apply(ty.sort(), bits)),
            7 if ty == Int || ty == Long => (Expr::Complement(a.into()), !bits),
            8 if ty == Int => {
                let text = self.text();
                let length = text.len() as u64;
                (Expr::Text(text).call("length", []), length)
            }
            10.. if is_computed => self.arithmetic(ty, (a, bits), depth),
            _ => {
                let from = self.pick(&NUMBERS);
                let (a, bits) = self.value(from, depth);
                (a.cast(&own), UnaryOp::Convert(ty).apply(from.sort(), bits))
            }
        }
    }

    fn arithmetic(&mut self, ty: Primitive, (a, mut bits): (Expr, u64), depth: u32) -> (Expr, u64) {
        use BinaryOp::*;
        let all = [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr];
        let op = self.pick(&all[..if ty.sort().is_float() { 5 } else { all.len() }]);
        let mut operands = vec![a];
        for _ in 0..self.0.u8(1..3) {
            let (b, other) = self.value(if all[8..].contains(&op) { Int } else { ty }, depth);
            if other != 0 || ![Div, Rem].contains(&op) {
                operands.push(b);
                bits = op.apply(ty.sort(), bits, other);
            }
        }
        let operator = Operator::of(op).unwrap();
        (Expr::join(operator, operands).unwrap(), bits)
    }

    fn condition(&mut self, (a, x): (Expr, bool), depth: u32) -> (Expr, u64) {
        use Relation::*;
        let (b, y) = self.value(Boolean, depth);
        let (y, ty) = (y == 1, self.pick(&NUMBERS));
        let [(left, first), (right, second)] = [(); 2].map(|_| self.value(ty, depth));
        let relation = self.pick(&[Eq, Ne, Lt, Le, Gt, Ge]);
        let (condition, holds) = match self.0.u8(..10) {
            0 => (!a, !x),
            1 => (a.infix(Operator::And, b), x && y),
            2 => (a.infix(Operator::Or, b), x || y),
            3 => (a.infix(Operator::Xor, b), x ^ y),
            4 => (a.infix(Operator::BitAnd, b), x & y),
            5 => (a.compare(Eq, b), x == y),
            6 => {
                let (object, class) = (left.cast(&Type::object()), Type::class(box_name(Int)));
                (Expr::InstanceOf(object.into(), class), ty == Int)
            }
            _ => (
                left.compare(relation, right),
                relation.holds(ty.sort(), first, second),
            ),
        };
        (condition, holds.into())
    }
}

#[test]
fn printed_expressions_mean_what_their_trees_mean() {
    compare_with_a_jvm(Layout::default());
}

#[test]
fn tabs_and_narrow_lines_change_no_meaning() {
    let text = compare_with_a_jvm(NARROW_TABS);
    assert!(text.contains("\n\t\t\t\t") && !text.contains("\n "));
}

/// Returns the text that it ran.
fn compare_with_a_jvm(layout: Layout) -> String {
    let mut trees = Trees(Rng::with_seed(1));
    let (mut cases, mut body) = (Vec::new(), Vec::new());
    for at in 0..1200 {
        let (expr, expected) = if at % 10 == 0 {
            let text = trees.text();
            body.push(Statement::Comment(String::from_utf16_lossy(&text)));
            let expected = format!("java/lang/String {text:?}");
            (Expr::Text(text), expected)
        } else {
            let ty = trees.pick(&[
                Boolean, Boolean, Byte, Char, Short, Int, Int, Long, Float, Double,
            ]);
            let (expr, bits) = trees.value(ty, at % 4);
            (expr, shown(ty, bits))
        };
        cases.push((expr.to_string(), expected));
        body.push(Expr::name("Show").call("value", [expr]).statement());
    }
    let arguments = Type::parse("[Ljava/lang/String;").unwrap();
    let main = Method {
        modifiers: &["public", "static"],
        parameters: vec![Variable::new(arguments, "arguments", None)],
        ..method("main", body)
    };
    let program = fixtures::program("printing");
    let imports = Imports::new(&program, "", 17);
    let text = class("Main", main).print(imports, layout).text;
    assert!(text.is_ascii());

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Main.java");
    std::fs::write(&file, text.clone() + SHOW).unwrap();
    let mut java = judge::Jdk::pinned().unwrap().tool("java");
    java.arg("-XX:TieredStopAtLevel=1").arg(file);
    let output = java.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().count(), cases.len());
    for (actual, (source, expected)) in printed.lines().zip(cases) {
        assert_eq!(actual, expected, "{source}");
    }
    text
}
