//! Builds the JDK's types: by a recipe if there is one, else from what their classes offer.

use program::analysis::sides::library::{Contact, listed_contact};
use program::{ClassId, Method, Program, Type, closure, is_listed, starts_with_any};

use super::builder::{Builder, Draft, is_value};
use super::members::plain;
use super::recipes;

const MAX_RECIPES: usize = 8;
/// Of the plainest constructors and factories of a class, and of its constants.
const MAX_MAKERS: usize = 3;
const MAX_IMPLEMENTATIONS: usize = 2;

/// An instance of these has threads, or is shared with every other test.
const NO_VALUES: &str = "java/util/concurrent/Executor java/util/Timer java/util/logging/Logger \
    java/lang/ref/Cleaner java/io/FileDescriptor";
/// A factory that takes nothing and starts like this hands out a part of the running JVM.
const ACCESSORS: &str = "get current system common default boot";
/// What no maker may call, although it stays inside the JVM.
#[rustfmt::skip]
const UNSETTLED: [(&str, &str); 6] = [
    ("java/lang/System", "currentTimeMillis nanoTime getProperty getenv"),
    ("java/lang/Integer", "getInteger"),
    ("java/time/Clock", "instant millis system systemDefaultZone systemUTC"),
    ("java/security/SecureRandom", "nextBytes"),
    ("java/lang/Thread", "start"),
    ("java/awt/GraphicsEnvironment", "isHeadless checkHeadless"),
];

impl Builder<'_> {
    pub fn by_recipes(&self, wanted: &Type, class: ClassId) -> Vec<Draft> {
        let mut makers: Vec<_> = (recipes::PRODUCERS.iter())
            .filter_map(|&(name, members)| Some((self.program.load(name).ok()?, members)))
            .collect();
        makers.sort_by_key(|&(maker, _)| maker != class);
        let members = makers
            .into_iter()
            .flat_map(|(maker, members)| members.iter().map(move |it| (maker, it)));
        let drafts = members.filter_map(|(maker, member)| {
            let Some(method) = self.method_by_recipe(maker, member) else {
                let field = self.program.field(self.program.find_field(maker, member)?);
                return self.constant_for(field, wanted);
            };
            self.making(method, wanted)
        });
        drafts.take(MAX_RECIPES).collect()
    }

    pub fn method_by_recipe(&self, class: ClassId, recipe: &str) -> Option<&Method> {
        (self.program.methods_of(class)).find(|it| {
            !it.flags.is_synthetic()
                && recipe.strip_prefix(it.name.as_str()) == Some(it.parameter_descriptor())
        })
    }

    /// The general rule: the class's own makers, or else those of classes that implement it.
    pub fn by_own_makers(&self, wanted: &Type, class: ClassId) -> Vec<Draft> {
        let program = self.program;
        let own = self.makers_of(class, wanted);
        if !own.is_empty() {
            return own;
        }
        let nested = program.load_all(&program.class(class).attributes.inner_classes);
        let listed = program.load_all(recipes::IMPLEMENTATIONS.split_ascii_whitespace());
        (nested.chain(listed))
            .filter(|&it| it != class && program.is_subtype(it, class))
            .map(|it| self.makers_of(it, wanted))
            .filter(|it| !it.is_empty())
            .take(MAX_IMPLEMENTATIONS)
            .flatten()
            .collect()
    }

    /// The plainest constructors and factories, the one that sets the most from literals, and constants.
    fn makers_of(&self, class: ClassId, wanted: &Type) -> Vec<Draft> {
        let program = self.program;
        let mut excluded = NO_VALUES.split_ascii_whitespace();
        if !self.access.class(class) || excluded.any(|it| program.extends(class, it)) {
            return Vec::new();
        }
        let name = &program.class(class).name;
        let is_maker = |it: &&Method| match it.is_constructor() {
            true => self.can_construct(class),
            false => {
                it.flags.is_static()
                    && !(it.arguments.is_empty() && starts_with_any(ACCESSORS, &it.name))
            }
        };
        let copies = |it: &Method| it.erased().parameters.iter().any(|ty| ty.is_class(name));
        let mut methods = Vec::from_iter(program.methods_of(class).filter(is_maker));
        methods.retain(|it| self.access.method(it) && !copies(it));
        methods.sort_by_key(|it| (self.awkwardness(it), !it.is_constructor()));
        let usable = |method: &&Method| {
            let draft = self.making(method, wanted)?;
            is_self_contained(program, method).then_some((method.id, draft))
        };
        let mut chosen = Vec::from_iter(methods.iter().filter_map(usable).take(MAX_MAKERS));
        if chosen.iter().any(|it| !program.is_deprecated(it.0)) {
            chosen.retain(|it| !program.is_deprecated(it.0));
        }
        methods.retain(|it| {
            !program.is_deprecated(it.id) && it.erased().parameters.iter().all(is_value)
        });
        methods.sort_by_key(|it| std::cmp::Reverse(it.erased().parameters.len()));
        chosen.extend(methods.iter().find_map(usable));
        let constants = (program.fields_of(class))
            .filter(|it| it.flags.is_static() && it.flags.is_final() && self.access.field(it))
            // A name in lower case is an older twin, as that of a colour is.
            .filter(|it| it.name.starts_with(char::is_uppercase))
            .filter_map(|it| self.constant_for(it, wanted));
        let calls = chosen.into_iter().map(|it| it.1);
        calls.chain(constants.take(MAX_MAKERS)).collect()
    }

    /// A call of a constructor or method, if that gives a `wanted`.
    fn making(&self, method: &Method, wanted: &Type) -> Option<Draft> {
        if !method.is_constructor() {
            return self.call_for(method, wanted);
        }
        let class = self.generics.class_of(wanted)?;
        self.program.is_subtype(method.class, class).then_some(())?;
        let made = self.instance_type(method.class, Some(wanted), &plain())?;
        self.call(method, Some(&made), None, &plain())
    }
}

/// Whether a maker seems to depend on nothing but its arguments. This only saves the search from
/// trying the others: what a test may do is still for the SJVM to say.
///
/// The maker is read, with all that it leads to of which nothing is known.
fn is_self_contained(program: &Program, maker: &Method) -> bool {
    const MAX_METHODS: usize = 100;
    let is_unknown = |id| listed_contact(program, program.method(id)).is_none();
    let mut budget = 0..MAX_METHODS;
    let reached = closure([maker.id], |id| {
        let is_read = (id == maker.id || is_unknown(id)) && budget.next().is_some();
        is_read.then(|| program.callees(id)).into_iter().flatten()
    });
    let is_harmless = |id| {
        let (class, method) = (&program.declaring_class(id).name, program.method(id));
        !(UNSETTLED.iter()).any(|it| it.0 == class && is_listed(it.1, &method.name))
            && match listed_contact(program, method) {
                Some(contact) => matches!(contact, Contact::Clear | Contact::LoadsByName),
                None => !program.insns(id).is_empty(),
            }
    };
    program.extends(maker.class, "java/lang/Throwable")
        || (!budget.is_empty() && reached.into_iter().all(is_harmless))
}
