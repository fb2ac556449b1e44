//! Branches as a coverage tool counts them: which ones a person wrote, and when one gets credit.

use crate::program::{Code, Insn, Kind, Method, Operand, Program, STRING};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Written,
    /// Part of an `assert`, which a passing test cannot make fail.
    Assertion,
    /// Added by the compiler.
    Generated,
}

/// Where a branch can go: each target, with whether it gets there by falling through.
pub fn ways(insn: &Insn, at: u32) -> Vec<(u32, bool)> {
    let next = insn.falls_through().then_some((at + 1, true));
    let is_call = matches!(insn, Insn::Jsr { .. });
    next.into_iter()
        .chain(
            insn.targets()
                .iter()
                .filter(|_| !is_call)
                .map(|&to| (to, false)),
        )
        .collect()
}

/// Whether the compiler made up the whole method.
pub fn is_generated(program: &Program, method: &Method, code: &Code) -> bool {
    let class = program.class(method.class);
    let is_enum_helper = class.flags.is_enum()
        && method.flags.is_static()
        && matches!(
            (method.name.as_str(), method.parameter_descriptor()),
            ("values", "(") | ("valueOf", "(Ljava/lang/String;")
        );
    let only_forbids_instances = method.is_constructor()
        && method.flags.is_private()
        && method.descriptor == "()V"
        && code.insns.len() <= 3;
    class.flags.is_synthetic()
        || (method.flags.is_synthetic() && !method.name.starts_with("lambda$"))
        || is_enum_helper
        || only_forbids_instances
}

fn calls(insn: &Insn, class: &str, name: &str) -> bool {
    matches!(insn, Insn::Invoke { method, .. } if method.class.name == class && method.name == name)
}

/// The standing of each instruction.
pub fn standings(code: &Code) -> Vec<Standing> {
    let insns = &code.insns;
    let mut standings = vec![Standing::Written; insns.len()];
    let next =
        |from: usize, test: fn(&Insn) -> bool| (from..insns.len()).find(|&at| test(&insns[at]));
    for (at, pair) in insns.windows(2).enumerate() {
        match pair {
            [Insn::GetStatic { field, .. }, Insn::If { .. }]
                if field.name == "$assertionsDisabled" =>
            {
                if let Some(end) = next(at, |insn| matches!(insn, Insn::Throw { .. })) {
                    standings[at + 1..=end].fill(Standing::Assertion);
                }
                standings[at + 1] = Standing::Generated;
            }
            [call, Insn::If { .. }] if calls(call, "java/lang/Class", "desiredAssertionStatus") => {
                standings[at + 1] = Standing::Generated;
            }
            // A switch on a string first finds the case's number, then switches on that.
            [call, Insn::Switch { table, .. }] if calls(call, STRING, "hashCode") => {
                let end = table.targets[0] as usize;
                if end > at && matches!(insns[end], Insn::Switch { .. }) {
                    standings[at + 1..end].fill(Standing::Generated);
                }
            }
            _ => {}
        }
    }
    if insns
        .iter()
        .any(|it| calls(it, "java/lang/Throwable", "addSuppressed"))
    {
        for at in (0..insns.len()).filter(|&at| guards_a_close(&insns[at..])) {
            standings[at] = Standing::Generated;
        }
    }
    standings
}

/// Whether code starts with the null tests that try-with-resources puts before `close`.
fn guards_a_close(insns: &[Insn]) -> bool {
    let is_null_test = |insn: &Insn| matches!(insn, Insn::If { test, b: Operand::Const(0), .. } if test.kind == Kind::Reference);
    let mut rest = insns
        .iter()
        .take(4)
        .skip_while(|it| is_null_test(it) || matches!(it, Insn::Move { .. }));
    is_null_test(&insns[0])
        && matches!(rest.next(), Some(Insn::Invoke { method, .. }) if method.name == "close")
}

/// Where JaCoCo puts its probes. It credits a branch only once the next probe has run.
pub struct Probes<'a> {
    code: &'a Code,
    /// Control reaches the instruction in more than one way.
    is_join: Vec<bool>,
    starts_line_with_call: Vec<bool>,
}

impl<'a> Probes<'a> {
    pub fn of(code: &'a Code) -> Self {
        let mut incoming = vec![0; code.insns.len() + 1];
        incoming[0] = 1;
        for handler in &code.handlers {
            incoming[handler.range.start as usize] += 1;
            incoming[handler.target as usize] += 1;
        }
        let mut starts_line_with_call = vec![false; code.insns.len()];
        let mut line_start = 0;
        for (at, insn) in code.insns.iter().enumerate() {
            for (target, _) in ways(insn, at as u32) {
                incoming[target as usize] += 1;
            }
            if code.lines[at] != code.lines[line_start] {
                line_start = at;
            }
            starts_line_with_call[line_start] |=
                matches!(insn, Insn::Invoke { .. } | Insn::InvokeDynamic { .. });
        }
        let is_join = incoming.into_iter().map(|count| count > 1).collect();
        Self {
            code,
            is_join,
            starts_line_with_call,
        }
    }

    /// The instructions that can throw between one way out of a branch and the next probe.
    pub fn unprobed_after(&self, way: (u32, bool)) -> Vec<u32> {
        let (mut pending, mut found) = (vec![way], Vec::new());
        while let Some((at, falls_in)) = pending.pop() {
            let insn = &self.code.insns[at as usize];
            let is_probed = self.is_join[at as usize]
                || (falls_in && self.starts_line_with_call[at as usize])
                || matches!(insn, Insn::Return { .. } | Insn::Throw { .. });
            if !is_probed {
                if insn.targets().is_empty() && !matches!(insn, Insn::Move { .. }) {
                    found.push(at);
                }
                pending.extend(ways(insn, at));
            }
        }
        found
    }
}
