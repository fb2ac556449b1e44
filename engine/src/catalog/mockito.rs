//! The project's Mockito, and which types a test may mock with it.

use program::generics::Generics;
use program::{Class, ClassId, Method, OBJECT, Program, is_listed, simple_name, starts_with_any};

use super::Catalog;
use super::access::Access;
use super::members::instance_methods;
use super::stubs::SMALL;
use super::wiring::is_injectable;

/// The JDK's interfaces and abstract classes that stand for the outside world, or for work elsewhere.
const JDK_COLLABORATORS: &str = "java/sql/ javax/ java/net/ java/nio/channels/ java/awt/ java/rmi/ \
    java/security/Principal java/lang/Process java/lang/management/ org/w3c/dom/ org/xml/sax/ \
    java/util/concurrent/ExecutorService java/util/concurrent/ScheduledExecutorService \
    java/util/concurrent/Future java/util/concurrent/ScheduledFuture";
/// The classes among the others that do, and that the JVM does not need itself.
const JDK_GATEWAYS: &str = "java/net/Socket java/net/ServerSocket java/net/DatagramSocket \
    java/net/MulticastSocket java/lang/ProcessBuilder javax/naming/InitialContext \
    javax/naming/directory/InitialDirContext javax/naming/ldap/InitialLdapContext \
    javax/security/auth/login/LoginContext";
const VALUES: &str = "java/util/Collection java/util/Map java/lang/Number java/lang/CharSequence \
    java/lang/Throwable java/lang/Enum java/lang/Record java/lang/annotation/Annotation";
/// Mocking these has the JVM's own classes rewritten beneath it.
const FOUNDATIONS: &str = "java/lang/ClassLoader java/lang/Thread java/lang/ThreadLocal \
    java/lang/ref/Reference java/lang/SecurityManager";
const VALUE_ANNOTATIONS: &str = "Entity Embeddable MappedSuperclass Document";

pub const STATICS: &str = "org/mockito/MockedStatic";
pub const CONSTRUCTIONS: &str = "org/mockito/MockedConstruction";

pub fn is_scope(ty: &program::Type) -> bool {
    ty.is_class(STATICS) || ty.is_class(CONSTRUCTIONS)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mockito {
    /// It mocks final classes and methods too.
    pub is_inline: bool,
    /// It mocks static methods and constructions.
    pub has_scopes: bool,
    /// From 5 on, `any()` stands for one of a method's variable arguments, and before for all.
    pub counts_varargs: bool,
    /// JUnit 5 can fill a suite's fields.
    pub has_extension: bool,
}

impl Mockito {
    /// `None` unless the class path has 3.0 or later, with all that it needs.
    pub fn find(program: &Program) -> Option<Self> {
        let has = |name| program.resource(&format!("{name}.class")).is_some();
        let needed = [
            "org/mockito/MockitoSession",
            "net/bytebuddy/ByteBuddy",
            "org/objenesis/Objenesis",
        ];
        needed.into_iter().all(has).then_some(())?;
        let declares = |class, name: &str| {
            (program.load(class)).is_ok_and(|it| program.methods_of(it).any(|it| it.name == name))
        };
        declares("org/mockito/Mockito", "verifyNoInteractions").then_some(())?;
        let counts_varargs = declares("org/mockito/ArgumentMatcher", "type");
        let is_inline = match program.resource("mockito-extensions/org.mockito.plugins.MockMaker") {
            Some(chosen) => String::from_utf8_lossy(&chosen)
                .to_lowercase()
                .contains("inline"),
            None => counts_varargs,
        };
        Some(Self {
            is_inline,
            has_scopes: is_inline && has(STATICS),
            counts_varargs,
            has_extension: has("org/mockito/junit/jupiter/MockitoExtension"),
        })
    }

    /// Whether a type is a collaborator that Mockito can mock.
    pub fn may_mock(self, access: Access, id: ClassId) -> bool {
        let (program, class) = (access.program, access.program.class(id));
        let is_abstract = class.flags.is_abstract() || class.flags.is_interface();
        let is_collaborator = match class.is_on_class_path() {
            true => is_abstract || !is_value(program, class),
            // An adapter has no more to it than its interfaces.
            false if is_abstract || (class.layout.is_empty() && class.interfaces.len() > 1) => {
                starts_with_any(JDK_COLLABORATORS, &class.name)
            }
            false => is_listed(JDK_GATEWAYS, &class.name),
        };
        is_collaborator
            && (self.is_inline || !class.flags.is_final())
            && class.attributes.permitted_subclasses.is_empty()
            && !program.supertypes(id).any(|it| is_listed(VALUES, &it.name))
            && can_rewrite(access, id)
            && ((self.is_inline && !is_abstract) || can_extend(program, id))
    }

    pub fn may_open_scope(self, access: Access, class: ClassId) -> bool {
        let is_generic = !Generics(access.program).parameters(class).is_empty();
        self.has_scopes && !is_generic && can_rewrite(access, class)
    }

    /// The methods whose calls a mock answers.
    pub fn intercepted<'p>(self, access: Access<'p>, class: ClassId) -> Vec<&'p Method> {
        let mut methods = instance_methods(access, class);
        methods.retain(|it| {
            !it.flags.is_private()
                // The inline mock maker rewrites a method's code, and the other one overrides it.
                && !(if self.is_inline { it.flags.is_native() } else { it.flags.is_final() })
                && it.name != "finalize"
                && access.program.class(it.class).name != OBJECT
        });
        methods
    }
}

impl Catalog {
    /// Whether the class under test takes a collaborator that is too wide for a small stub.
    pub fn calls_for_mocks(&self, access: Access) -> bool {
        let program = access.program;
        let plainest = Mockito::default();
        let taken = self
            .targets()
            .flat_map(|it| self.invokable(it).parameters_after_receiver());
        let fields = program
            .layout_of(self.subject)
            .filter(|it| is_injectable(program, it));
        let injected = fields.filter_map(|it| program.load_type(&it.erased_type()).ok());
        (taken.map(|it| self.ty(it.ty).class).chain(injected)).any(|class| {
            let open = instance_methods(access, class)
                .into_iter()
                .filter(|it| it.flags.is_abstract());
            open.count() > SMALL && class != self.subject && plainest.may_mock(access, class)
        })
    }
}

/// Mockito copies the annotations of each method into its subclass.
fn can_extend(program: &Program, class: ClassId) -> bool {
    let declared = program.supertypes(class).filter(|it| it.is_on_class_path());
    let mut methods = declared.flat_map(|it| program.methods_of(it.id));
    !methods.any(|it| it.takes_receiver() && program.lacks_type_parameter_annotation(it.id))
}

fn can_rewrite(access: Access, class: ClassId) -> bool {
    let program = access.program;
    let is_barred = |it: &Class| {
        is_listed(FOUNDATIONS, &it.name)
            || (it.annotation_types().iter()).any(|it| simple_name(it) == "DoNotMock")
    };
    // Reflection fails on a class with a method that names a missing one.
    let is_whole = |method: &Method| {
        let signature = method.erased();
        let mut types = signature.parameters.iter().chain(&signature.result);
        types.all(|it| program.load_type(it).is_ok())
    };
    let declared = program.supertypes(class).filter(|it| it.is_on_class_path());
    access.class(class)
        && !program.supertypes(class).any(is_barred)
        && declared
            .flat_map(|it| program.methods_of(it.id))
            .all(is_whole)
}

/// It is stored or compared as data, or does nothing but hold some, and a test can make one.
fn is_value(program: &Program, class: &Class) -> bool {
    let own = || {
        let owners = program
            .supertypes(class.id)
            .filter(|it| it.is_on_class_path());
        owners.flat_map(|it| program.methods_of(it.id))
    };
    let is_stored =
        (class.annotation_types().iter()).any(|it| is_listed(VALUE_ANNOTATIONS, simple_name(it)));
    let is_compared = own().any(|it| it.name == "equals" && !it.flags.is_abstract());
    let is_accessor = |method: &Method| {
        let is_plain = |callee| {
            let owner = program.declaring_class(callee);
            owner.name.starts_with("java/lang/") || owner.package() == "java/util"
        };
        (starts_with_any("get set is has with toString hashCode", &method.name)
            || program.insns(method.id).len() <= 2)
            && !method.flags.is_native()
            && program.callees(method.id).all(is_plain)
    };
    let can_be_made = program
        .methods_of(class.id)
        .any(|it| (it.is_constructor() || it.flags.is_static()) && it.flags.is_public());
    let holds_data = || {
        !class.layout.is_empty()
            && own()
                .filter(|it| it.takes_receiver() && !it.flags.is_synthetic())
                .all(is_accessor)
    };
    is_stored || (can_be_made && (is_compared || holds_data()))
}
