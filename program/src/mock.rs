//! The class that stands for a Mockito mock of some type.
//!
//! Each method that it intercepts is a native with two fields: what the test has stubbed, and the
//! calls so far. So the analyses and the machine's marks treat a mock like any other object.

use itertools::Itertools;

use crate::{
    CallKind, Class, ClassDraft, ClassId, Code, Field, Insn, Method, MethodDraft, MethodId,
    MethodRef, OBJECT, Origin, Program, is_listed,
};

const SUFFIX: &str = "$$Mock";
const STATIC_SUFFIX: &str = "$$Static$$Mock";
/// A mock is never the JDK's own code.
const JDK_PREFIX: &str = "$Mock;";

impl Class {
    /// Whether it is one of the JDK's whose static methods read the clock or draw an id.
    pub fn is_clock_or_id(&self) -> bool {
        const CLASSES: &str = "java/time/Instant java/time/LocalDate java/time/LocalDateTime \
            java/time/LocalTime java/time/OffsetDateTime java/time/OffsetTime \
            java/time/ZonedDateTime java/time/Year java/time/YearMonth java/time/MonthDay \
            java/util/UUID";
        is_listed(CLASSES, &self.name)
    }

    #[inline]
    pub fn is_mock(&self) -> bool {
        self.origin == Origin::Synthetic && self.name.ends_with(SUFFIX)
    }

    /// Whether its instance stands for the scope in which a class's static methods are mocked.
    pub fn is_static_mock(&self) -> bool {
        self.origin == Origin::Synthetic && self.name.ends_with(STATIC_SUFFIX)
    }
}

impl Program {
    /// The first methods of the new class stand for `intercepted`, in that order. Either all of
    /// those are static or none.
    pub fn define_mock(&self, of: ClassId, intercepted: &[&Method]) -> Option<ClassId> {
        let (mocked, object) = (self.class(of), self.load(OBJECT).ok()?);
        let is_static = intercepted.iter().any(|it| it.flags.is_static());
        let name = mock_name(mocked, if is_static { STATIC_SUFFIX } else { SUFFIX });
        Some(self.define_once(&name, || {
            let mut draft = match mocked.flags.is_interface() {
                _ if is_static => ClassDraft::new(name.clone(), object, Vec::new()),
                true => ClassDraft::new(name.clone(), object, vec![of]),
                false => ClassDraft::new(name.clone(), of, Vec::new()),
            };
            for (at, method) in intercepted.iter().enumerate() {
                for field in ["stubbings", "calls"] {
                    draft.add_field(format!("{field}${at}"), format!("L{OBJECT};"));
                }
                (draft.methods).push(MethodDraft::new(&method.name, &method.descriptor, None));
            }
            let inherited = self.supertypes(of).flat_map(|it| self.methods_of(it.id));
            let by_name = inherited.into_group_map_by(|it| (&it.name, it.parameter_descriptor()));
            for method in intercepted.iter().filter(|_| !is_static) {
                let namesakes = by_name.get(&(&method.name, method.parameter_descriptor()));
                let descriptors = namesakes.into_iter().flatten().map(|it| &it.descriptor);
                for other in descriptors.filter(|&it| *it != method.descriptor).unique() {
                    let bridge = MethodDraft::new(&method.name, other, Some(bridge(&name, method)));
                    draft.methods.push(bridge);
                }
            }
            draft
        }))
    }

    /// The class of the mocks of a type, if it is defined by now.
    pub fn defined_mock(&self, of: ClassId) -> Option<ClassId> {
        self.known(&mock_name(self.class(of), SUFFIX))?.ok()
    }

    /// For a method that a mock intercepts, the fields with its stubbings and with its calls.
    pub fn mock_fields(&self, method: &Method) -> Option<[&Field; 2]> {
        let class = Some(self.class(method.class)).filter(|it| it.is_mock())?;
        let fields = class.fields.get(2 * method.position..)?.first_chunk()?;
        Some(fields.map(|it| self.field(it)))
    }

    /// The type that a mock's class stands for.
    pub fn mocked_class(&self, mock: ClassId) -> ClassId {
        let class = self.class(mock);
        if let Some(name) = class.name.strip_suffix(STATIC_SUFFIX) {
            return self
                .load(name.trim_start_matches(JDK_PREFIX))
                .unwrap_or(mock);
        }
        (class.interfaces.first().copied().or(class.superclass)).unwrap_or(mock)
    }

    /// Whether a mock leaves what is not stubbed to the class. A static mock of a clock or an id has
    /// to, since tests and the JDK itself need its other methods.
    pub fn calls_real_methods(&self, mock: ClassId) -> bool {
        self.class(mock).is_static_mock() && self.class(self.mocked_class(mock)).is_clock_or_id()
    }

    /// The declaration that a mock's method stands for.
    pub fn mocked_method(&self, method: MethodId) -> &Method {
        let own = self.method(method);
        let owners = self.supertypes(self.mocked_class(own.class));
        let mut declared =
            owners.filter_map(|it| self.declared_method(it.id, &own.name, &own.descriptor));
        declared.find(|it| !it.flags.is_synthetic()).unwrap_or(own)
    }
}

/// In its package a mock overrides what has package access.
fn mock_name(mocked: &Class, suffix: &str) -> String {
    match mocked.is_on_class_path() {
        true => format!("{}{suffix}", mocked.name),
        false => format!("{JDK_PREFIX}{}{suffix}", mocked.name),
    }
}

/// To the method with the same parameters and another result type.
fn bridge(class: &str, to: &Method) -> Code {
    let locals = to.arguments.iter().map(|kind| kind.width()).sum();
    let call = Insn::Invoke {
        kind: CallKind::Virtual,
        dst: 0,
        args: 0,
        method: Box::new(MethodRef::new(class, &to.name, &to.descriptor)),
    };
    Code {
        insns: vec![call, Insn::Return { value: Some(0) }],
        lines: vec![0; 2],
        handlers: Vec::new(),
        locals,
        registers: locals + 1,
    }
}
