//! The evaluator against a real JVM, on every operator and pair of edge values.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use suitesmith_solver::{BinaryOp, Sort, UnaryOp};

use crate::generate::{RELATIONS, TYPES, binary_ops, edge_values, right_sort, unary_ops};

struct Case {
    line: String,
    sort: Sort,
    result: u64,
    /// Java lets the library's functions differ in their last bits.
    ulps: u64,
}

fn cases(sort: Sort, cases: &mut Vec<Case>) {
    let mut add = |op: &dyn std::fmt::Debug, a: u64, b: u64, result_sort, result, ulps| {
        cases.push(Case {
            line: format!("{sort:?} {op:?} {} {}", a as i64, b as i64),
            sort: result_sort,
            result,
            ulps,
        });
    };
    for a in edge_values(sort) {
        for op in unary_ops(sort)
            .iter()
            .copied()
            .chain(TYPES[1..].iter().map(|&ty| UnaryOp::Convert(ty)))
        {
            let is_approximate = unary_ops(Sort::Double)[7..].contains(&op);
            add(
                &op,
                a,
                0,
                op.result_sort(sort),
                op.apply(sort, a),
                2 * u64::from(is_approximate),
            );
        }
        for &op in binary_ops(sort) {
            let is_approximate = matches!(op, BinaryOp::Pow | BinaryOp::Atan2 | BinaryOp::Hypot);
            let can_throw = sort.is_integer() && matches!(op, BinaryOp::Div | BinaryOp::Rem);
            for b in edge_values(right_sort(op, sort))
                .into_iter()
                .filter(|&b| !(can_throw && b == 0))
            {
                add(
                    &op,
                    a,
                    b,
                    op.result_sort(sort),
                    op.apply(sort, a, b),
                    is_approximate.into(),
                );
            }
        }
        for relation in RELATIONS {
            for b in edge_values(sort) {
                add(
                    &relation,
                    a,
                    b,
                    Sort::Bool,
                    relation.holds(sort, a, b).into(),
                    0,
                );
            }
        }
    }
}

#[test]
fn the_evaluator_agrees_with_a_real_jvm() {
    let mut all = Vec::new();
    for sort in [Sort::Int, Sort::Long, Sort::Float, Sort::Double] {
        cases(sort, &mut all);
    }
    let mut input = tempfile::tempfile().unwrap();
    let lines: Vec<&str> = all.iter().map(|case| case.line.as_str()).collect();
    input.write_all(lines.join("\n").as_bytes()).unwrap();
    input.rewind().unwrap();
    let java = std::env::var_os("JAVA_HOME")
        .map_or("java".into(), |home| PathBuf::from(home).join("bin/java"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/solver/Operators.java");
    let output = Command::new(java)
        .args(["-XX:TieredStopAtLevel=1", source])
        .stdin(input)
        .output()
        .expect("a JDK is needed");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let results: Vec<i64> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert_eq!(results.len(), all.len());
    for (case, java) in all.iter().zip(results) {
        let ours = match case.sort {
            Sort::Float if f32::from_bits(case.result as u32).is_nan() => 0x7fc0_0000,
            Sort::Double if f64::from_bits(case.result).is_nan() => 0x7ff8_0000_0000_0000,
            _ => case.result as i64,
        };
        assert!(
            ours.abs_diff(java) <= case.ulps,
            "{}: {ours:#x}, but Java gives {java:#x}",
            case.line
        );
    }
}
