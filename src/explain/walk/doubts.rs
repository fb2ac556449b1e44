//! What a path took for granted that need not hold for every call which meets its conditions.

use engine::paths::statics;
use program::Kind;
use rustc_hash::FxHashSet;
use sjvm::{Premises, Ref};

use super::{Leaf, Walk};
use crate::explain::inputs::{Form, Place};
use crate::explain::summary::{Bound, Cut};

/// An object that the call is given.
struct Given<'a> {
    name: &'a str,
    object: Ref,
    /// Whether it stands for any object of its class, and not for one that the user chose.
    is_open: bool,
}

impl Walk<'_, '_> {
    /// `reads` are the slots from before the call that the path has read.
    pub(super) fn doubts(
        &mut self,
        leaf: &Leaf,
        premises: &Premises,
        reads: &FxHashSet<u32>,
    ) -> Vec<Cut> {
        let mut doubts = Vec::new();
        if self.vm.events.read_surroundings && !self.vm.events.unstable_control {
            let detail = "a path may depend on a system property, the default locale, zone or charset, or another fact of the JVM";
            doubts.push(Cut::new(Bound::Surroundings, detail));
        }
        for (a, b) in self.shared_objects(leaf, premises, reads) {
            let detail = format!("{a} and {b} may be one object, and were only tried as two");
            doubts.push(Cut::new(Bound::Identity, detail));
        }
        if !self.state.is_from_run {
            for name in self.changeable(leaf, premises, reads) {
                let detail = format!(
                    "other code can change {name}, which was only tried as it starts out; use --fix or --from"
                );
                doubts.push(Cut::new(Bound::StaticState, detail));
            }
        }
        doubts
    }

    /// The names of the static state that the path has read, and that is no input.
    fn changeable(
        &mut self,
        leaf: &Leaf,
        premises: &Premises,
        reads: &FxHashSet<u32>,
    ) -> Vec<String> {
        let (vm, state) = (&*self.vm, self.state);
        let mut names = Vec::new();
        for &id in &premises.statics {
            let field = vm.program.field(id);
            let place = (vm.statics_of(field.class)).map(|it| Place::Slot(it.field(field.offset)));
            // A stand-in has its own cut, which counts only if the method is called.
            let is_accounted_for = place.is_some_and(|place| {
                state.fixed.contains(&place)
                    || state.inputs.iter().any(|it| it.place == place)
                    || (self.task.calls && state.stand_ins.iter().any(|it| it.0 == place))
            });
            if !is_accounted_for
                && *(self.changeable.entry(id)).or_insert_with(|| statics::is_changeable(vm, field))
            {
                names.push(statics::name(vm.program, field));
            }
        }
        for (input, choices) in state.inputs.iter().zip(&leaf.choices) {
            if let Form::OneOf(constants) = &input.form
                && let Some((name, constant)) = constants.get(choices[0])
                && let Some(constant) = constant.as_object()
                && (vm.program.class(vm.heap.class_of(constant)).layout.iter())
                    .map(|&it| vm.program.field(it))
                    .filter(|it| vm.program.class(it.class).is_on_class_path())
                    .any(|it| reads.contains(&(constant.field(it.offset) as u32)))
                && !statics::is_immutable(vm, constant)
            {
                names.push(name.clone());
            }
        }
        names
    }

    /// The objects for which the path might go otherwise if they were one.
    fn shared_objects(
        &self,
        leaf: &Leaf,
        premises: &Premises,
        reads: &FxHashSet<u32>,
    ) -> Vec<(String, String)> {
        let (heap, program, given) = (&self.vm.heap, self.vm.program, self.given(leaf));
        let may_be = |a: &Given, b: Ref| {
            a.is_open
                && a.object != b
                && program.is_subtype(heap.class_of(b), heap.class_of(a.object))
        };
        let writes: FxHashSet<usize> = heap.writes_since(leaf.before).map(|it| it.0).collect();
        let is_read = |address: usize| reads.contains(&(address as u32)) || !heap.has_all_reads();
        let interferes = |written: Ref, other: Ref| {
            let common = heap.length(written).bits.min(heap.length(other).bits) as usize;
            (0..common).any(|at| {
                writes.contains(&written.element(at))
                    && (is_read(other.element(at)) || writes.contains(&other.element(at)))
            })
        };
        let are_told_apart = |a, b| {
            !premises.has_all_pairs()
                || [(a, b), (b, a)]
                    .iter()
                    .any(|it| premises.told_apart.contains(it))
        };
        let mut pairs = Vec::new();
        for (at, a) in given.iter().enumerate() {
            for b in &given[at + 1..] {
                let (x, y) = (a.object, b.object);
                if (may_be(a, y) || may_be(b, x))
                    && (are_told_apart(x, y) || interferes(x, y) || interferes(y, x))
                {
                    pairs.push((a.name.into(), b.name.into()));
                }
            }
            let is_other = |it: Ref| {
                leaf.before.covers(it.0 as usize) && given.iter().all(|given| given.object != it)
            };
            let mut compared = premises
                .told_apart
                .iter()
                .flat_map(|&(x, y)| [(x, y), (y, x)]);
            if compared.any(|(x, y)| x == a.object && is_other(y) && may_be(a, y)) {
                pairs.push((a.name.into(), "what it is compared with".into()));
            }
        }
        pairs
    }

    fn given(&self, leaf: &Leaf) -> Vec<Given<'_>> {
        let (state, method) = (self.state, self.vm.program.method(self.task.method));
        let inputs = state.inputs.iter().zip(&leaf.inputs);
        let open = inputs
            .filter(|it| matches!(it.0.form, Form::Array(..) | Form::Object(..)))
            .map(|(input, value)| (&input.name, value, true));
        let kinds = method.arguments.iter().skip(method.is_constructor().into());
        let is_input = |at| state.inputs.iter().any(|it| it.place == Place::Value(at));
        let chosen = (kinds.enumerate())
            .filter(|&(at, &kind)| kind == Kind::Reference && !is_input(at))
            .map(|(at, _)| (&state.names[at], &leaf.values[at], false));
        let all = chosen.chain(open).filter_map(|(name, value, is_open)| {
            Some(Given {
                name,
                object: value.as_object()?,
                is_open,
            })
        });
        all.collect()
    }
}
