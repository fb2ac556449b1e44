//! Finds code that cannot run, by the values that a nest can give to its private fields and to the
//! parameters and results of its private methods.
//!
//! It runs nothing and follows no path, so loops and calls of other code do not stop it. It relates
//! no two values to each other.

mod facts;
mod method;
mod range;
mod secrets;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{ClassId, Insn, MethodId, Operand, Program};
use facts::Facts;
use method::{MAX_WORK, Reader};
use secrets::Secrets;

/// What can run in the methods of a nest.
pub struct Feasible(FxHashMap<MethodId, BTreeSet<(u32, u32)>>);

impl Feasible {
    /// `None` if a part of the nest cannot be read, or it takes too long.
    pub fn in_nest_of(program: &Program, class: ClassId) -> Option<Self> {
        let nest = program.nestmates(class)?;
        let is_whole = |&it: &ClassId| {
            let class = program.class(it);
            let mut inner = class.attributes.inner_classes.iter();
            inner.all(|it| !it.starts_with(&format!("{}$", class.name)) || program.load(it).is_ok())
        };
        nest.iter().all(is_whole).then_some(())?;
        let methods = || program.methods_in(&nest).map(|it| it.id);
        let mut limits = BTreeSet::from([i32::MIN.into(), -1, 0, i32::MAX.into()]);
        for insn in methods().flat_map(|it| program.insns(it)) {
            match *insn {
                Insn::Jsr { .. } => return None,
                Insn::If {
                    b: Operand::Const(bits),
                    ..
                } => limits.extend([-1, 0, 1].map(|it| (bits as i64).saturating_add(it))),
                _ => {}
            }
        }
        let mut facts = Facts::new(
            Secrets::of(program, &nest),
            limits.into_iter().collect(),
            methods().collect(),
        );
        let (mut reached, mut work) = (FxHashMap::default(), 0);
        while let Some(method) = facts.pending.shift_remove_index(0) {
            let Some(code) = program.code(method).ok()? else {
                continue;
            };
            let mut reader = Reader {
                program,
                facts: &mut facts,
                method: program.method(method),
                code,
                reached: BTreeSet::new(),
                work,
            };
            reader.read();
            work = Some(reader.work).filter(|it| *it < MAX_WORK)?;
            reached.insert(method, reader.reached);
        }
        Some(Self(reached))
    }

    pub fn reaches(&self, method: MethodId, insn: u32) -> bool {
        (self.0.get(&method)).is_none_or(|it| it.contains(&(insn, 0)))
    }

    /// `way` counts as [`ways`](super::branches::ways) does.
    pub fn takes(&self, method: MethodId, insn: u32, way: u32) -> bool {
        (self.0.get(&method)).is_none_or(|it| it.contains(&(insn, 1 + way)))
    }
}
