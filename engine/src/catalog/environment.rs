//! The static methods through which code asks its environment, and the mocks that fix their answers.

use indexmap::{IndexMap, IndexSet};
use program::analysis::sides::loggers::is_logger;
use program::{ClassId, Insn, Method, MethodId, Program, Type, closure, is_listed};

use super::builder::Builder;
use super::{Action, TypeId};

const CLOCKS: &str = "java/time/Instant java/time/LocalDate java/time/LocalDateTime \
    java/time/LocalTime java/time/OffsetDateTime java/time/OffsetTime java/time/ZonedDateTime \
    java/time/Year java/time/YearMonth java/time/MonthDay";
const SCOPE: &str = "org/mockito/MockedStatic";
/// A test should know nothing of what code further from the class under test asks.
const MAX_DEPTH: usize = 2;
const MAX_CLASSES: usize = 8;
/// The static methods through which an accessor may get to its context.
const MAX_HELPERS: usize = 12;

impl Builder<'_> {
    pub fn add_accessors(&mut self) {
        let (program, demand) = (self.program, self.demand.clone());
        let near = demand
            .static_calls
            .iter()
            .filter(|it| it.1.depth <= MAX_DEPTH);
        let mut classes = IndexSet::new();
        for method in near.map(|it| program.method(*it.0)) {
            if !program.is_subtype(self.subject, method.class)
                && !self.nest.contains(&method.class)
                && is_accessor(program, method)
            {
                self.accessors.insert(method.id, None);
                classes.insert(method.class);
            }
        }
        for class in classes.into_iter().take(MAX_CLASSES) {
            self.add_static_mock(class);
        }
    }

    fn add_static_mock(&mut self, class: ClassId) -> Option<()> {
        let (program, mocked) = (self.program, self.program.class(class));
        self.mockito
            .filter(|it| it.can_mock_statics(self.access, class))?;
        let is_intercepted = |it: &&Method| match mocked.is_on_class_path() {
            true => !it.flags.is_private() && !it.flags.is_synthetic() && it.name != "<clinit>",
            false => is_listed("now randomUUID", &it.name),
        };
        let statics = program.methods_of(class).filter(|it| it.flags.is_static());
        let intercepted: Vec<&Method> = statics.filter(is_intercepted).collect();
        let (mock, scope) = (
            program.define_mock(class, &intercepted)?,
            program.load(SCOPE).ok()?,
        );
        let ty = Type::generic(SCOPE, vec![Type::class(&mocked.name)]);
        let id = TypeId::new(self.types.insert_full((ty.clone(), Some(mock)), scope).0);
        let (demand, mut asked) = (self.demand.clone(), IndexMap::new());
        for (real, own) in intercepted.iter().zip(program.methods_of(mock)) {
            self.accessors.insert(real.id, Some(own.id));
            asked.extend(
                demand
                    .static_calls
                    .get(&real.id)
                    .map(|it| (own.id, vec![it])),
            );
        }
        asked.sort_by_key(|_, it| it[0].depth);
        self.add_stubbings(id, &ty, asked);
        self.add_typed(Action::Mock(mock), Vec::new(), Some(id));
        Some(())
    }
}

/// Whether a static method reads the clock, draws an id, or hands out the current something.
fn is_accessor(program: &Program, method: &Method) -> bool {
    let class = program.class(method.class);
    if !class.is_on_class_path() {
        let reads_clock = method.name == "now" && !method.descriptor.contains("/Clock;");
        return (reads_clock && is_listed(CLOCKS, &class.name))
            || (method.name == "randomUUID" && class.name == "java/util/UUID");
    }
    let is_helper = |&it: &MethodId| {
        program.method(it).flags.is_static() && program.declaring_class(it).is_on_class_path()
    };
    let mut budget = 0..MAX_HELPERS;
    let reached = closure([method.id], |it| {
        let callees = budget.next().map(|_| program.callees(it).filter(is_helper));
        callees.into_iter().flatten()
    });
    // A field that the accessor fills itself holds a lazy value, which a test can have for real.
    let insns = || reached.iter().flat_map(|&it| program.insns(it));
    let is_filled = |id| {
        insns()
            .any(|it| matches!(it, Insn::PutStatic { field, .. } if program.refers_to(field, id)))
    };
    let reads_context = |insn: &Insn| match insn {
        Insn::GetStatic { field, .. } => program.resolve_field(field).is_ok_and(|id| {
            let field = program.field(id);
            let held = program.load_type(&field.erased_type());
            let is_local = held
                .clone()
                .is_ok_and(|it| program.extends(it, "java/lang/ThreadLocal"));
            let is_plugged_in = held.is_ok_and(|it| {
                program.class(it).is_on_class_path() && !is_logger(program.class(it))
            });
            is_local || (is_plugged_in && !field.flags.is_final() && !is_filled(id))
        }),
        _ => false,
    };
    method.arguments.is_empty()
        && method.erased().result.is_some()
        && !is_logger(class)
        && insns().any(reads_context)
}
