//! The calls that threads may make of a class at the same time, and what each promises.

use program::{Method, OBJECT, Program, is_listed, simple_name, starts_with_any};

use super::intent::{Intent, has_static_state, locks};
use super::scenario::Scenario;
use crate::catalog::{Catalog, Invokable, InvokableId, Role, TypeId};
use crate::harness::Subject;
use crate::harness::case::{Arg, Step};

/// By the contracts of the JDK's concurrent collections, these may see other calls half done.
const WEAK_READERS: &str = "size isEmpty mappingCount containsAll containsValue toString equals hashCode clone remainingCapacity";
/// So may a call that returns a view or a copy of the elements. Each is the start of a descriptor.
const MANY: &str = "[ Ljava/util/Collection; Ljava/util/Set; Ljava/util/List; Ljava/util/Enumeration; \
    Ljava/util/Navigable Ljava/util/Sorted Ljava/util/Sequenced Ljava/util/concurrent/Concurrent";
/// And others may see these half done. Each is the start of a name.
const WEAK_WRITERS: &str =
    "addAll putAll removeAll retainAll removeIf replaceAll clear drain fill forEach reduce search";
/// A container calls these before it hands a bean out, or after the last use.
const LIFE_CYCLE: &str = "PostConstruct PreDestroy Autowired Inject Resource Value";

pub struct Operations<'p> {
    pub subject: &'p Subject<'p>,
    pub intent: Intent,
    pub all: Vec<InvokableId>,
    /// With those that may only look at the state afterwards.
    pub(super) lookers: Vec<InvokableId>,
    /// Its bulk operations need not be atomic.
    is_concurrent_collection: bool,
    takes_locks: bool,
    pub(super) has_static_state: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    Atomic,
    /// Its result may rest on other calls that are half done.
    WeakRead,
    /// So may the results of all others.
    WeakWrite,
}

impl<'p> Operations<'p> {
    /// `chosen` names the methods that threads call. Empty means all.
    pub fn new(subject: &'p Subject<'p>, intent: Intent, chosen: &[String]) -> Self {
        let (program, catalog) = (subject.program, &subject.catalog);
        let is_operation = |it: &Invokable| {
            let is_wanted = it.role == Role::Target || (it.role == Role::Driver && it.has_receiver);
            it.method()
                .map(|it| program.method(it))
                .is_some_and(|method| {
                    let is_own = it.receiver().map_or(method.class == catalog.subject, |it| {
                        is_instance(subject, it)
                    });
                    is_wanted
                        && is_own
                        && it.is_callable()
                        && is_for_any_thread(program, method, intent)
                })
        };
        let mut lookers = Vec::from_iter(
            catalog
                .invokables
                .indices()
                .filter(|&it| is_operation(catalog.invokable(it))),
        );
        let is_named = |it: &InvokableId| chosen.contains(&method_of(subject, *it).name);
        // The others may count on a lock that their callers hold.
        let is_public = |it: &InvokableId| method_of(subject, *it).flags.is_public();
        if lookers.iter().any(is_public) {
            lookers.retain(|it| is_public(it) || is_named(it));
        }
        let all = lookers
            .iter()
            .copied()
            .filter(|it| chosen.is_empty() || is_named(it))
            .collect();
        let class = catalog.subject;
        let is_collection = program.extends(class, "java/util/Collection")
            || program.extends(class, "java/util/Map");
        let is_concurrent = program
            .supertypes(class)
            .any(|it| it.name.starts_with("java/util/concurrent/"));
        let family = Vec::from_iter(program.supertypes(class).map(|it| it.id));
        Self {
            subject,
            intent,
            all,
            lookers,
            is_concurrent_collection: is_collection
                && (is_concurrent || intent == Intent::ConcurrentFields),
            has_static_state: has_static_state(program, class),
            takes_locks: program.methods_in(&family).any(|it| locks(program, it)),
        }
    }

    pub fn catalog(&self) -> &'p Catalog {
        &self.subject.catalog
    }

    pub fn method(&self, call: InvokableId) -> &'p Method {
        method_of(self.subject, call)
    }

    pub fn promise(&self, call: InvokableId) -> Promise {
        let (method, program) = (self.method(call), self.subject.program);
        let is_a = |name| program.extends(self.catalog().subject, name);
        // To find an element of a queue or a value of a map is to iterate.
        let is_queue = is_a("java/util/Queue");
        let searches = method.name == "contains" && (is_queue || is_a("java/util/Map"));
        let removes_found =
            is_queue && method.name.starts_with("remove") && method.descriptor.starts_with("(L");
        let result = method.descriptor.rsplit(')').next().unwrap_or_default();
        let returns_many = starts_with_any(MANY, result);
        match () {
            () if !self.is_concurrent_collection => Promise::Atomic,
            () if starts_with_any(WEAK_WRITERS, &method.name) || removes_found => {
                Promise::WeakWrite
            }
            () if is_listed(WEAK_READERS, &method.name) || searches || returns_many => {
                Promise::WeakRead
            }
            () => Promise::Atomic,
        }
    }

    pub fn writes(&self, call: InvokableId) -> bool {
        !self
            .catalog()
            .graphs
            .invokable(call)
            .effects
            .writes
            .is_empty()
            || self.method(call).descriptor.ends_with('V')
    }

    /// Whether the graphs have one write what the other uses. They miss some of what the library does, so
    /// each call is taken to conflict with itself.
    pub fn conflict(&self, a: InvokableId, b: InvokableId) -> bool {
        let is_same = a == b;
        let [a, b] = [a, b].map(|it| &self.catalog().graphs.invokable(it).effects);
        let meets = |writes: &[_], other: &seqgen::Effects| {
            (writes.iter()).any(|it| other.reads.contains(it) || other.writes.contains(it))
        };
        is_same || meets(&a.writes, b) || meets(&b.writes, a)
    }

    /// `None` also for what the contracts leave undefined: a bulk operation whose argument changes meanwhile.
    pub fn tidied(&self, scenario: &Scenario) -> Option<Scenario> {
        let is_changing = |(step, arg): (&Step, &Arg)| {
            scenario.calls().any(|it| {
                let is_drained_to = !std::ptr::eq(it, step)
                    && self.method(it.call).name.starts_with("drain")
                    && it.args.contains(arg);
                arg.result()
                    .is_some_and(|made| is_drained_to || it.receiver(self.catalog()) == Some(made))
            })
        };
        let mut bulk = scenario
            .calls()
            .filter(|it| self.promise(it.call) != Promise::Atomic);
        (!bulk.any(|it| it.args.iter().skip(1).any(|arg| is_changing((it, arg))))).then_some(())?;
        let mut steps = scenario.before.steps.iter().chain(scenario.calls());
        (!steps.any(|it| self.passes_itself(it))).then_some(())?;
        scenario.tidied(self.subject.program, self.catalog())
    }

    /// Nobody puts a container into itself, and that ends in an endless recursion.
    pub fn passes_itself(&self, step: &Step) -> bool {
        let (Some(receiver), Some(method)) = (
            step.receiver(self.catalog()),
            self.catalog().invokable(step.call).method(),
        ) else {
            return false;
        };
        let method = self.subject.program.method(method);
        let mut pairs = step.args[1..].iter().zip(method.erased().parameters);
        method.name != "equals"
            && pairs.any(|(arg, ty)| *arg == Arg::Result(receiver) && ty.is_class(OBJECT))
    }

    pub fn is_instance(&self, ty: TypeId) -> bool {
        is_instance(self.subject, ty)
    }

    /// Whether it is the class's business if two threads pass it one object of this type.
    pub fn guards(&self, ty: TypeId) -> bool {
        let (program, class) = (self.subject.program, self.catalog().ty(ty).class);
        let is_of_program = program.class(class).is_on_class_path();
        self.is_instance(ty)
            || (is_of_program
                && (self.takes_locks
                    || Intent::of(program, class, false)
                        .is_some_and(|it| it != Intent::StaticState)))
    }
}

fn method_of<'p>(subject: &Subject<'p>, call: InvokableId) -> &'p Method {
    let method = subject.catalog.invokable(call).method();
    subject
        .program
        .method(method.expect("an operation is a call"))
}

/// A hidden class is only known by its supertypes.
fn is_instance(
    Subject {
        program, catalog, ..
    }: &Subject,
    ty: TypeId,
) -> bool {
    let (class, is_visible) = (
        catalog.ty(ty).class,
        catalog.types.iter().any(|it| it.class == catalog.subject),
    );
    catalog.ty(ty).mock.is_none()
        && (program.is_subtype(class, catalog.subject)
            || (!is_visible
                && program.is_subtype(catalog.subject, class)
                && program.class(class).name != OBJECT))
}

fn is_for_any_thread(program: &Program, method: &Method, intent: Intent) -> bool {
    let annotations = program.method_annotation_types(method.id);
    let configures = intent == Intent::Bean
        && (method.name.starts_with("set")
            || is_listed("afterPropertiesSet destroy", &method.name));
    !method.is_constructor()
        && !method.flags.is_private()
        && !configures
        && !is_listed(
            "java/lang/Thread java/lang/Throwable java/lang/Enum",
            &program.class(method.class).name,
        )
        && !annotations
            .iter()
            .any(|it| is_listed(LIFE_CYCLE, simple_name(it)) || simple_name(it) == "GuardedBy")
}
