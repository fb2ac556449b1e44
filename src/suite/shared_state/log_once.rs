//! The flag that keeps a message from being logged twice.

use program::analysis::sides::Flow;
use program::analysis::sides::loggers::is_logger;
use program::{ClassId, Code, Field, Insn, Program, is_listed};

const WORDING: &str = "java/lang/StringBuilder java/lang/String java/util/logging/Logger \
    java/lang/System$Logger";

/// Whether a private flag is read only to decide on a block that logs, and sets that flag.
pub fn only_guards_logging(program: &Program, flag: &Field, classes: &[ClassId]) -> bool {
    let is_read = |insn: &Insn| matches!(insn, Insn::GetStatic { field, .. } if program.refers_to(field, flag.id));
    let codes = (program.methods_in(classes)).filter_map(|it| program.code(it.id).ok()?);
    let reads = codes.flat_map(|code| {
        let all = (0..).zip(&code.insns);
        all.filter(|it| is_read(it.1)).map(move |it| (code, it.0))
    });
    let mut guards = reads.map(|(code, at)| guards_logging(program, flag, code, at + 1));
    flag.flags.is_private()
        && flag.descriptor == "Z"
        && guards.next() == Some(true)
        && guards.all(|it| it)
}

fn guards_logging(program: &Program, flag: &Field, code: &Code, branch: u32) -> bool {
    let only_logs = |at: usize| match &code.insns[at] {
        Insn::Invoke { method, .. } => program.resolve_class(&method.class).is_ok_and(|it| {
            let class = program.class(it);
            is_logger(class) || is_listed(WORDING, &class.name)
        }),
        Insn::PutStatic { field, .. } => program.refers_to(field, flag.id),
        Insn::InvokeDynamic { site, .. } => site.lambda_target().is_none(),
        Insn::If { .. } => at == branch as usize,
        insn => {
            insn.dst().is_some_and(|it| it >= code.locals)
                && matches!(
                    insn,
                    Insn::Load { .. }
                        | Insn::Move { .. }
                        | Insn::New { .. }
                        | Insn::GetStatic { .. }
                        | Insn::GetField { .. }
                )
        }
    };
    // A value that the sides leave for later would be followed by a jump.
    matches!(code.insns.get(branch as usize), Some(Insn::If { .. }))
        && (Flow::of(code).until_join(branch).insns.ones()).all(only_logs)
}
