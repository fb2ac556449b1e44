//! What keeps a search that has seen all its paths from speaking for every JVM.

use crate::harness::runner::Runner;
use crate::paths::statics;

/// Those of the paths that a task has run.
pub fn take(runner: &mut Runner) -> Vec<String> {
    let premises = runner.vm.take_premises();
    let (vm, program) = (&runner.vm, runner.vm.program);
    let mut doubts = Vec::new();
    if premises.compares_equal_values {
        doubts.push("a path depends on whether equal boxes or strings are one object".into());
    }
    if runner.obstacles.has_read_surroundings {
        doubts.push("a path may depend on a system property, the default locale, zone or charset, or another fact of the JVM".into());
    }
    for field in premises.statics.iter().map(|&it| program.field(it)) {
        // Only calls of the class can change such a field, and those are what is searched.
        let is_own = field.flags.is_private() && runner.catalog.nest.contains(&field.class);
        if !is_own && statics::is_changeable(vm, field) {
            doubts.push(format!(
                "other code can change {}",
                statics::name(program, field)
            ));
        }
    }
    doubts
}
