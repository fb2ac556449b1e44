//! What a run has read of the mocks and beans that its case made, and could be given.

use indexmap::IndexSet;
use program::{ClassId, MethodId};
use rustc_hash::FxBuildHasher;
use sjvm::{MockCall, Ref};

use crate::catalog::InvokableId;
use crate::harness::case::Case;
use crate::harness::runner::Runner;

/// Earlier reads of a step are left to later runs, which fail sooner or not at all.
const MAX_READS: usize = 4096;
const READS_PER_WORK: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Step(usize),
    /// One in a field of the suite, which no step has named yet.
    Collaborator(usize),
    /// A static mock of this class, which is not open yet.
    Scope(ClassId),
}

pub struct Want<'p> {
    /// The step that read it.
    pub reader: usize,
    pub owner: Owner,
    pub suppliers: &'p [InvokableId],
    /// For a mock's method, its calls.
    pub calls: Vec<MockCall>,
    /// The code got null or zero, or a mock's default.
    pub is_open: bool,
    /// It is an object, so its lack can be the cause of an exception.
    pub is_reference: bool,
}

impl Want<'_> {
    /// Nothing was supplied, or only an answer that was meant for an earlier call.
    pub fn is_fresh(&self) -> bool {
        let is_borrowed = matches!(&self.calls[..], [.., earlier, last] if earlier.stubbing == last.stubbing && earlier.arguments != last.arguments);
        self.is_open || is_borrowed
    }
}

/// Those of the last run: of the environment, and then the latest first. The runner has to log its reads.
pub fn of_run<'p>(runner: &mut Runner<'p>, case: &Case) -> Vec<Want<'p>> {
    let (catalog, program, end) = (runner.catalog, runner.vm.program, runner.vm.choice_point());
    let made = runner.executed().iter().enumerate();
    let made = made.filter(|it| case.gives_object(catalog, it.0));
    let wired = runner.collaborators().iter().enumerate();
    let mut objects: Vec<(Ref, Owner)> = made
        .filter_map(|(at, it)| Some((it.result.as_object()?, Owner::Step(at))))
        .chain(wired.map(|(at, &mock)| (mock, Owner::Collaborator(at))))
        .collect();
    objects.sort_by_key(|it| it.0.0);
    objects.dedup_by_key(|it| it.0);
    let (vm, last) = (
        &runner.vm,
        runner.executed().len().min(case.len().saturating_sub(1)),
    );
    let (mut addresses, mut work) = (IndexSet::with_hasher(FxBuildHasher), 0);
    let mut readers = Vec::new();
    for reader in (0..=last).rev() {
        let after = runner
            .executed()
            .get(reader)
            .map_or(end.heap, |it| it.after.heap);
        if case
            .steps
            .get(reader)
            .is_some_and(|it| catalog.invokable(it.call).stubbing().is_none())
        {
            let reads = vm.heap.reads_between(runner.before(reader).heap, after);
            let first = objects.first().map_or(u32::MAX, |it| it.0.0);
            work += reads.len() / READS_PER_WORK;
            addresses.extend(reads.iter().rev().filter(|&&it| it > first).take(MAX_READS));
            readers.resize(addresses.len(), reader);
        }
    }
    let want = |(address, reader): (u32, usize)| {
        let (object, owner) = objects[objects.partition_point(|it| it.0.0 < address) - 1];
        let class = program.class(vm.heap.class_of(object));
        let field = program.field(*class.layout.get((address - object.0 - 1) as usize)?);
        let suppliers = catalog.suppliers.get(&field.id)?;
        let mut want = Want {
            reader,
            owner,
            suppliers,
            calls: Vec::new(),
            is_open: vm.heap.get(address as usize).bits == 0,
            is_reference: field.is_reference(),
        };
        if let Some(stubbing) = catalog.invokable(suppliers[0]).stubbing() {
            let result = program.method(stubbing.method).result;
            want.calls = vm.calls_of(object, stubbing.method);
            want.is_open = result.is_some() && want.calls.last()?.stubbing.is_none();
            want.is_reference = result == Some(program::Kind::Reference);
        }
        Some(want).filter(|_| !matches!(owner, Owner::Step(step) if step >= reader))
    };
    let of_environment = |&(reader, accessor): &(usize, MethodId)| {
        let method = program.method((*catalog.seams.methods.get(&accessor)?)?);
        let is_scope = |&at: &usize| catalog.mock_of(case.steps[at].call) == Some(method.class);
        Some(Want {
            reader,
            owner: (0..reader)
                .find(is_scope)
                .map_or(Owner::Scope(method.class), Owner::Step),
            suppliers: (catalog.suppliers.get(&program.mock_fields(method)?[0].id))
                .map_or(&[], Vec::as_slice),
            calls: Vec::new(),
            is_open: true,
            is_reference: true,
        })
    };
    // The outermost of a chain of accessors is the one that the class under test knows.
    let mut wants: Vec<Want> = runner.accessors.iter().filter_map(of_environment).collect();
    wants.extend(addresses.into_iter().zip(readers).filter_map(want));
    runner.charge(work as u64);
    wants
}
