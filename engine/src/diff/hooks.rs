//! The members that a framework or the JDK may use, though no code names them.

use std::collections::BTreeSet;

use program::{Method, Program};

use super::reach::call_in;
use crate::catalog::serialization;

/// These say nothing to a running program, or are a compiler's own.
const IDLE_ANNOTATIONS: &str =
    "@Deprecated @FunctionalInterface @SafeVarargs @Metadata( @DebugMetadata(";

/// The annotations that something may act on.
pub fn active(mut annotations: BTreeSet<String>) -> BTreeSet<String> {
    annotations.retain(|it| !program::starts_with_any(IDLE_ANNOTATIONS, it));
    annotations
}

pub fn is_hook(program: &Program, method: &Method) -> bool {
    serialization::is_hook(method)
        || !active(program.spelled_method_annotations(method.id)).is_empty()
}

/// Whether no method of its nest that others may call leads to it. Then only reflection does.
pub fn is_stranded(program: &Program, method: &Method) -> bool {
    let top = program.nestmates(method.class);
    let nest = top
        .as_deref()
        .unwrap_or(std::slice::from_ref(&method.class));
    let roots = program.methods_in(nest).filter(|it| !it.flags.is_private());
    let callees = |it| {
        let calls = program.insns(it).iter().filter_map(call_in);
        let all = calls.filter_map(|it| program.resolve_method(it.1).ok());
        all.filter(|&it| program.method(it).flags.is_private())
    };
    !program::closure(roots.map(|it| it.id), callees).contains(&method.id)
}
