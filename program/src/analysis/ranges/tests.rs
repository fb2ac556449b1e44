use super::Feasible;
use crate::{Insn, Operand};

/// The methods of a class and of those in it that may return 77, and those that cannot.
fn returning_77(class: &str) -> [Vec<String>; 2] {
    let classes = [judge::fixtures("testdata/proofs").unwrap()];
    let program = crate::fixtures::open(&judge::Jdk::pinned().unwrap(), &classes);
    let class = program.load(class).unwrap();
    let (feasible, mut found) = (
        Feasible::in_nest_of(&program, class).unwrap(),
        [vec![], vec![]],
    );
    for method in program.methods_in(&program.nest(class)) {
        for (at, insn) in (0..).zip(program.insns(method.id)) {
            if let Insn::Move {
                src: Operand::Const(77),
                ..
            } = insn
            {
                found[usize::from(!feasible.reaches(method.id, at))].push(method.name.clone());
            }
        }
    }
    found
}

#[test]
fn callers_and_invariants_rule_code_out() {
    let [live, dead] = returning_77("explain/Kept");
    assert_eq!(live, [""; 0]);
    assert_eq!(
        dead,
        ["byPhase", "byLevel", "byCapacity", "byNames", "helper"]
    );
}

#[test]
fn what_another_program_can_reach_is_not_ruled_out() {
    let counts = |class| returning_77(class).map(|it| it.len());
    assert_eq!(counts("explain/Broken"), [9, 0]);
    for class in ["explain/Raced", "explain/Finalized", "explain/Awaiting"] {
        assert_eq!(counts(class), [1, 0], "{class}");
    }
}
