//! Whether a class means to be used by several threads.

use program::{Class, ClassId, Field, Insn, Program, is_listed, simple_name, starts_with_any};
use serde::{Deserialize, Serialize};

const CONCURRENT: &str = "java/util/concurrent/";
/// Its types that say nothing of the class that holds one.
const NEUTRAL: &str =
    "TimeUnit Callable ThreadFactory ThreadLocalRandom Future CompletionStage Flow";
const PROMISES: &str = "ThreadSafe GuardedBy";
const SINGLETONS: &str = "Singleton ApplicationScoped Component Service Repository Controller \
    RestController ControllerAdvice RestControllerAdvice WebServlet";
const DISCLAIMERS: &str =
    "NotThreadSafe RequestScope RequestScoped SessionScope StepScope JobScope Scope";
/// How the names of the types start whose objects no call changes.
const VALUES: &str = "java/lang/String; java/lang/Integer java/lang/Long java/lang/Boolean java/lang/Double \
    java/lang/Character java/lang/Class java/math/ java/time/ java/util/Locale java/util/regex/Pattern \
    java/nio/charset/ java/util/logging/ org/slf4j/ org/apache/commons/logging/ org/apache/logging/ org/apache/log4j/Log";

/// The strongest sign comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    #[strum(to_string = "it takes locks")]
    Locks,
    #[strum(to_string = "it has volatile, atomic or concurrent fields")]
    ConcurrentFields,
    #[strum(to_string = "it is annotated as thread-safe")]
    Annotation,
    #[strum(to_string = "it is a singleton bean")]
    Bean,
    #[strum(to_string = "it was named")]
    Named,
    /// Threads share that, but no instance.
    #[strum(to_string = "it has static state")]
    StaticState,
}

impl Intent {
    pub fn of(program: &Program, class: ClassId, is_named: bool) -> Option<Self> {
        let is_own =
            |it: &&Class| it.id == class || (it.is_on_class_path() && !it.flags.is_interface());
        let mut family = Vec::from_iter(program.supertypes(class).filter(is_own).map(|it| it.id));
        let annotations = program.class(class).annotation_types();
        let has = |names, all: &[String]| all.iter().any(|it| is_listed(names, simple_name(it)));
        let fields = Vec::from_iter(
            family
                .iter()
                .flat_map(|&it| program.fields_of(it))
                .filter(|it| !it.flags.is_synthetic()),
        );
        let own = || fields.iter().filter(|it| !it.flags.is_static());
        let extends_concurrent = program.supertypes(class).any(|it| is_for_threads(&it.name));
        let has_state = own().next().is_some();
        family.extend(program.nest(class).into_iter().filter(|&it| it != class));
        let signs = [
            (
                Self::Locks,
                has_state
                    && program
                        .methods_in(&family)
                        .any(|it| !it.flags.is_static() && locks(program, it)),
            ),
            (
                Self::ConcurrentFields,
                extends_concurrent
                    || own().any(|it| is_concurrent(it))
                    || (has_state
                        && program
                            .methods_in(&[class])
                            .any(|it| it.is_constructor() && makes_concurrent(program, it))),
            ),
            (
                Self::Annotation,
                has(PROMISES, &annotations)
                    || own().any(|it| has(PROMISES, &program.field_annotation_types(it))),
            ),
            (Self::Bean, has(SINGLETONS, &annotations)),
        ];
        let sign = signs
            .into_iter()
            .find(|it| it.1 && !has(DISCLAIMERS, &annotations));

        (sign.map(|it| it.0))
            .or(is_named.then_some(Self::Named))
            .or(has_static_state(program, class).then_some(Self::StaticState))
    }
}

/// Whether it has a static field that a call may change, or whose object one may.
pub(super) fn has_static_state(program: &Program, class: ClassId) -> bool {
    let above = program
        .supertypes(class)
        .filter(|it| it.is_on_class_path())
        .map(|it| it.id);
    let mut fields = above
        .chain(program.nest(class))
        .flat_map(|it| program.fields_of(it));
    fields.any(|it| it.flags.is_static() && !it.flags.is_synthetic() && may_change(program, it))
}

pub(super) fn locks(program: &Program, method: &program::Method) -> bool {
    let is_lock = |insn: &Insn| match insn {
        Insn::Invoke { method, .. } => method.class.name.starts_with("java/util/concurrent/locks/"),
        insn => matches!(insn, Insn::Monitor { .. }),
    };
    // A compiler or an IDE copies the modifier from `Throwable`.
    (method.flags.is_synchronized()
        && !is_listed("fillInStackTrace getCause initCause", &method.name))
        || program.insns(method.id).iter().any(is_lock)
}

fn is_for_threads(class: &str) -> bool {
    (class.strip_prefix(CONCURRENT)).is_some_and(|it| !starts_with_any(NEUTRAL, it))
}

fn is_concurrent(field: &Field) -> bool {
    field.flags.is_volatile() || is_for_threads(field.descriptor.trim_start_matches(['[', 'L']))
}

/// The field that gets it may well be declared as a plain `Map`.
fn makes_concurrent(program: &Program, method: &program::Method) -> bool {
    program.insns(method.id).iter().any(|insn| match insn {
        Insn::Invoke { method, .. } => {
            is_for_threads(&method.class.name)
                || (method.class.name == "java/util/Collections"
                    && method.name.starts_with("synchronized"))
        }
        _ => false,
    })
}

fn may_change(program: &Program, field: &Field) -> bool {
    let is_value = !field.is_reference() || starts_with_any(VALUES, &field.descriptor[1..]);
    let is_constant = field.flags.is_enum()
        && program
            .layout_of(field.class)
            .all(|it| it.flags.is_final() || it.name == "hash");
    !field.flags.is_final() || !(is_value || is_constant)
}
