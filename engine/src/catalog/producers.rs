//! Finds ways to build each type that an invokable takes.

use program::generics::substitute;
use program::{
    ClassId, Field, FieldId, Insn, Method, MethodId, OBJECT, Program, Type, is_listed,
    starts_with_any,
};

use super::builder::{Builder, Draft, is_value};
use super::members::{instance_methods, plain};
use super::{Action, Role, TypeId, recipes};

/// How many classes, and how many producers of each, a type gets at each distance from a target.
const BREADTH: [(usize, usize); 5] = [(10, 16), (8, 8), (4, 4), (1, 3), (1, 2)];
const MAX_MOCK_DISTANCE: usize = 3;
const MAX_ENUM_CONSTANTS: usize = 64;
const MAX_NAMED_CONSTANTS: usize = 24;
/// So many constants and factories of other classes are looked at for each that is taken.
const SEEN_PER_TAKEN: usize = 4;
const MAX_MODIFIERS: usize = 24;
const QUERIES: &str = "get is has contains clone";
const SETTERS: &str = "set add put";

/// The method whose result the initialiser of its class stores in a constant.
fn maker_of(program: &Program, field: FieldId) -> Option<MethodId> {
    let initialiser = program.declared_method(program.field(field).class, "<clinit>", "()V")?;
    program
        .insns(initialiser.id)
        .windows(2)
        .find_map(|it| match it {
            [
                Insn::Invoke { method, .. },
                Insn::PutStatic { field: stored, .. },
            ] if program.refers_to(stored, field) => program.resolve_method(method).ok(),
            _ => None,
        })
}

impl Builder<'_> {
    pub fn add_producers(&mut self) {
        while let Some((id, distance)) = self.wanted.pop_front() {
            let (ty, class) = self.type_at(id);
            // Only what the code asks for, and what builds that, is worth a mock.
            if distance <= MAX_MOCK_DISTANCE {
                self.add_mock(&ty);
            }
            if is_value(&ty) || distance >= BREADTH.len() {
                continue;
            }
            self.want_tested_subtypes(&ty, class, distance);
            self.mock_both(class, distance);
            self.add_files(&ty, distance);
            let has_mock = distance <= MAX_MOCK_DISTANCE && self.may_mock(class);
            let drafts = match &ty {
                Type::Array(element) => self.array(element).into_iter().collect(),
                _ if ty.is_class("java/util/concurrent/Executor") => {
                    self.direct_executor(class).into_iter().collect()
                }
                _ if ty.is_class("java/lang/Class") => self.class_literals(&ty),
                _ if has_mock => self.beside_mock(&ty, class, distance),
                _ => self.objects(&ty, class, distance),
            };
            for draft in drafts {
                // Arrays and collections only wrap their elements, so those are as near.
                let wraps = draft.action == Action::NewArray
                    || !self.program.class(class).is_on_class_path();
                let is_stub = matches!(draft.action, Action::Stub(_));
                let further = distance + usize::from(is_stub || !wraps);
                let made = self.add(draft, Role::Support, further);
                if let Some(made) = made.and_then(|it| self.invokables[it.index()].result) {
                    self.fill(made, distance);
                }
            }
            if distance <= 1 && !self.nest.contains(&class) {
                for draft in self.modifiers(&ty, class) {
                    self.add(draft, Role::Support, distance + 1);
                }
            }
        }
    }

    /// Lets a test fill what the code reads of an object that it has made.
    fn fill(&mut self, made: TypeId, distance: usize) {
        let (ty, class) = self.type_at(made);
        let is_bean = self.program.class(class).is_on_class_path() && distance <= MAX_MOCK_DISTANCE;
        if is_bean && self.filled.insert(made) {
            self.add_injections(&ty, class, distance + 1);
            if !self.nest.contains(&class) {
                self.add_setters(&ty, class, (distance + 1).min(MAX_MOCK_DISTANCE));
            }
        }
    }

    /// Such as the kinds of element that the code looks for in a list.
    fn want_tested_subtypes(&mut self, ty: &Type, class: ClassId, distance: usize) {
        let demand = self.demand.clone();
        let all = match self.program.class(class).is_on_class_path() {
            true if distance <= MAX_MOCK_DISTANCE => demand.tested.as_slice(),
            // What one call stores, or an array holds, may be told apart in another.
            false if ty.is_class(OBJECT) && distance == 0 => demand.told_apart.as_slice(),
            _ => return,
        };
        for &tested in all {
            if self.program.is_subtype(tested, class)
                && self.access.class(tested)
                && let Some(ty) = self.instance_type(tested, Some(ty), &plain())
                && let Some(ty) = self.intern(&ty)
            {
                self.demand(ty, distance);
            }
        }
    }

    /// Where the code asks whether its collaborator has a second interface, a superclass of the class
    /// under test may have both.
    fn mock_both(&mut self, class: ClassId, distance: usize) {
        let (program, demand) = (self.program, self.demand.clone());
        let is_second = |&it: &ClassId| {
            program.class(it).flags.is_interface() && !program.is_subtype(class, it)
        };
        let has_both = |&both: &ClassId| {
            let mut others = demand.tested.iter().copied().filter(is_second);
            program.is_subtype(both, class) && others.any(|it| program.is_subtype(both, it))
        };
        let both = program
            .supertypes(self.subject)
            .map(|it| it.id)
            .filter(has_both)
            .last();
        if let Some(both) =
            both.filter(|_| distance <= 1 && program.class(class).flags.is_interface())
        {
            self.add_mock(&Type::class(&program.class(both).name));
        }
    }

    /// With a mock at hand, only the real objects that are simple to build are worth trying.
    fn beside_mock(&self, wanted: &Type, class: ClassId, distance: usize) -> Vec<Draft> {
        let flags = self.program.class(class).flags;
        let is_abstract = flags.is_abstract() || flags.is_interface();
        // The class under test may be all that implements it.
        let is_receiver = distance == 0 && self.program.is_subtype(self.subject, class);
        let further =
            distance + usize::from(!is_receiver) + usize::from(is_abstract && distance > 0);
        let mut drafts = self.objects(wanted, class, further.min(BREADTH.len() - 1));
        drafts.retain(|it| match &it.action {
            Action::Stub(stub) => stub.is_functional,
            _ if is_receiver || !is_abstract => true,
            _ => !it.has_receiver && it.parameters.iter().all(|(ty, _)| is_value(ty)),
        });
        drafts
    }

    fn array(&self, element: &Type) -> Option<Draft> {
        self.access.ty(element).then(|| Draft {
            parameters: vec![(element.clone(), None)],
            ..Draft::constant(Action::NewArray, Type::Array(Box::new(element.clone())))
        })
    }

    fn objects(&self, wanted: &Type, class: ClassId, distance: usize) -> Vec<Draft> {
        let (max_classes, per_class) = BREADTH[distance];
        let loaded = self.program.class(class);
        if loaded.flags.is_enum() {
            return self.made_by(class, wanted, MAX_ENUM_CONSTANTS, |_| false);
        }
        let mut drafts = match loaded.is_on_class_path() {
            true => Vec::new(),
            false => self.by_recipes(wanted, class),
        };
        if !self.literals(wanted).is_empty() {
            let is_anything = wanted.is_class(OBJECT);
            drafts.truncate(if is_anything { 1 } else { per_class / 2 });
            // Code that takes a `Number` has a case for the kinds that the JDK lacks.
            if distance == 0 && loaded.flags.is_abstract() && !loaded.flags.is_interface() {
                drafts.extend(self.by_subtypes(wanted, class, (1, 1)));
            }
            return drafts;
        }
        let has_recipe = !drafts.is_empty();
        if loaded.is_on_class_path() {
            drafts.extend(self.made_by(class, wanted, per_class, |_| true));
        } else if !has_recipe {
            drafts.extend(self.by_own_makers(wanted, class));
        }
        let is_abstract = loaded.flags.is_abstract() || loaded.flags.is_interface();
        if !has_recipe && (is_abstract || drafts.is_empty() || !self.nest.contains(&class)) {
            let limit = match is_abstract {
                true => max_classes,
                false => max_classes / 2,
            };
            drafts.extend(self.by_subtypes(wanted, class, (limit, per_class / 4 + 1)));
        }
        if loaded.is_on_class_path()
            && (is_abstract || !drafts.iter().any(|it| self.constructs(it)))
        {
            drafts.extend(self.by_providers(wanted, class, per_class));
        } else if loaded.is_on_class_path() && distance <= 1 && !self.nest.contains(&class) {
            drafts.extend(self.by_neighbours(wanted, class));
        }
        if is_abstract && (distance <= 1 || drafts.is_empty()) {
            let stubs = self.stubs(wanted, class, !drafts.is_empty(), has_recipe);
            drafts.extend(stubs.unwrap_or_default());
        }
        drafts
    }

    fn by_subtypes(
        &self,
        wanted: &Type,
        class: ClassId,
        (max_classes, per_class): (usize, usize),
    ) -> Vec<Draft> {
        let mut subtypes = self.nameable_subtypes(class);
        subtypes.sort_by_key(|&it| self.remoteness(it));
        let made = subtypes
            .iter()
            .map(|&it| self.made_by(it, wanted, per_class, |_| true));
        made.filter(|it| !it.is_empty())
            .take(max_classes)
            .flatten()
            .collect()
    }

    fn constructs(&self, draft: &Draft) -> bool {
        matches!(draft.action, Action::Call { method, .. } if {
            let method = self.program.method(method);
            method.is_constructor() && method.flags.is_public()
        })
    }

    /// Classes near the one under test come first.
    fn remoteness(&self, class: ClassId) -> (bool, bool) {
        let package = |class| self.program.class(class).package();
        let is_foreign = package(class) != package(self.subject);
        (!self.nest.contains(&class), is_foreign)
    }

    /// The constants, constructors and static methods of `maker` that give a `wanted`.
    fn made_by(
        &self,
        maker: ClassId,
        wanted: &Type,
        limit: usize,
        admits: impl Fn(&Method) -> bool,
    ) -> Vec<Draft> {
        if !self.access.class(maker) {
            return Vec::new();
        }
        let constructed = self
            .can_construct(maker)
            .then(|| self.instance_type(maker, Some(wanted), &plain()))
            .flatten();
        let mut methods: Vec<&Method> = (self.program.methods_of(maker))
            .filter(|it| it.is_constructor() || it.flags.is_static())
            .filter(|it| self.access.method(it) && admits(it))
            .collect();
        methods.sort_by_key(|it| self.awkwardness(it));
        let calls = methods
            .into_iter()
            .filter_map(|method| match method.is_constructor() {
                true => self.call(method, Some(constructed.as_ref()?), None, &plain()),
                false => self.call_for(method, wanted),
            });
        let mut constants: Vec<(&Field, Draft)> = (self.program.fields_of(maker))
            .filter(|it| it.flags.is_static() && it.flags.is_final() && self.access.field(it))
            .filter_map(|it| Some((it, self.constant_for(it, wanted)?)))
            .collect();
        // Of hundreds of keys, only those that the code names can open a branch.
        if constants.len() > limit {
            let nearness = |field: &Field| self.demand.statics.get_index_of(&field.id);
            constants.sort_by_key(|it| nearness(it.0).unwrap_or(usize::MAX));
            let named = constants.partition_point(|it| nearness(it.0).is_some());
            constants.truncate(limit.max(named.min(MAX_NAMED_CONSTANTS)));
        }
        calls
            .take(limit)
            .chain(constants.into_iter().map(|it| it.1))
            .collect()
    }

    pub fn constant_for(&self, field: &Field, wanted: &Type) -> Option<Draft> {
        let fits = self.generics.is_assignable(&field.generic_type(), wanted);
        fits.then(|| self.field_access(field, None).0)
    }

    pub fn awkwardness(&self, method: &Method) -> (bool, bool, usize) {
        let parameters = method.erased().parameters;
        let objects = parameters.iter().filter(|it| !is_value(it)).count();
        (
            self.program.is_deprecated(method.id),
            !method.flags.is_public(),
            2 * objects + method.arguments.len(),
        )
    }

    /// Whether the erased result is a `wanted`. A method that merely returns a `T` makes nothing.
    fn returns(&self, method: &Method, wanted: &Type) -> bool {
        let result = method.erased().result;
        let classes =
            (result.and_then(|it| self.generics.class_of(&it))).zip(self.generics.class_of(wanted));
        classes.is_some_and(|(result, wanted)| self.program.is_subtype(result, wanted))
            && !matches!(method.generic().result, Some(Type::Variable(_)))
    }

    /// Factories in other classes, builders, and other objects that hand one out.
    fn by_providers(&self, wanted: &Type, class: ClassId, limit: usize) -> Vec<Draft> {
        let mut providers = self.program.providers(class, self.subject);
        providers.retain(|&it| it != class && self.access.class(it));
        let is_nested = |it| self.program.outer_class(it) == Some(class);
        providers.sort_by_key(|&it| (!is_nested(it), self.remoteness(it)));
        let statics = providers
            .iter()
            .flat_map(|&it| self.made_by(it, wanted, limit, |it| !it.is_constructor()));
        // Constants that are made alike mostly lead the same way, so two of a kind come first.
        let mut kinds = Vec::new();
        let is_new_kind = |it: &Draft| match it.action {
            Action::Load(field) if let Some(maker) = maker_of(self.program, field) => {
                kinds.push(maker);
                kinds.iter().filter(|it| **it == maker).count() <= 2
            }
            _ => true,
        };
        let (first, again): (Vec<Draft>, Vec<Draft>) =
            statics.take(SEEN_PER_TAKEN * limit).partition(is_new_kind);
        let mut drafts: Vec<Draft> = first.into_iter().chain(again).take(limit).collect();
        let handed_out = (providers.iter())
            .filter(|&&it| !self.program.is_subtype(it, class))
            .filter(|&&it| drafts.is_empty() || is_nested(it))
            .flat_map(|&it| self.program.methods_of(it))
            .filter(|it| !it.flags.is_static() && self.access.method(it))
            .filter_map(|method| self.call_for(method, wanted));
        drafts.extend(handed_out.take(limit / 2).collect::<Vec<_>>());
        drafts
    }

    /// Factories beside a class that has a constructor, such as parsers, which fill it in one call.
    fn by_neighbours(&self, wanted: &Type, class: ClassId) -> Vec<Draft> {
        let package = |class| self.program.class(class).package();
        let providers = self.program.providers(class, self.subject).into_iter();
        let neighbours = providers.filter(|&it| it != class && package(it) == package(class));
        let made = neighbours.flat_map(|it| self.made_by(it, wanted, 2, |it| !it.is_constructor()));
        made.take(2).collect()
    }

    /// A call that returns a `wanted`, on whichever receiver that takes.
    pub fn call_for(&self, method: &Method, wanted: &Type) -> Option<Draft> {
        if !self.returns(method, wanted) {
            return None;
        }
        if method.flags.is_static() {
            return self.call(method, None, Some(wanted), &plain());
        }
        let result = method.generic().result?;
        let parameters = self.generics.parameters(method.class);
        let bindings = (self.choose(&parameters, Some(&result), Some(wanted), &plain()))
            .or_else(|| self.choose(&parameters, None, None, &plain()))?;
        let receiver = substitute(&self.generics.declared(method.class), &bindings);
        self.call(method, Some(&receiver), Some(wanted), &plain())
    }

    /// The methods that change an argument after it is made.
    fn modifiers(&mut self, wanted: &Type, class: ClassId) -> Vec<Draft> {
        let program = self.program;
        let ty = self.instance_type(class, Some(wanted), &plain());
        let Some(ty) = ty.filter(|ty| self.access.ty(ty)) else {
            return Vec::new();
        };
        let by_recipe = recipes::MODIFIERS.iter().find_map(|&(name, member)| {
            let owner = program.load(name).ok();
            let owner = owner.filter(|&it| program.is_subtype(class, it))?;
            let method = self.method_by_recipe(owner, member)?;
            self.call(method, Some(&ty), None, &plain())
        });
        if !program.class(class).is_on_class_path() {
            return by_recipe.into_iter().collect();
        }
        let mut methods = instance_methods(self.access, class);
        methods.retain(|it| {
            program.class(it.class).is_on_class_path()
                && it.flags.is_public()
                && self.access.method(it)
        });
        methods.sort_by_key(|it| self.awkwardness(it));
        methods.retain(|method| {
            let result = method.erased().result;
            let takes_values = method.arguments.len() > 1;
            // A getter that fills a cache writes too, and is of no use.
            let is_query = result
                .is_some_and(|it| (is_value(&it) && !takes_values) || is_named(method, QUERIES));
            // Of a type with hundreds of implementations, the analysis may have read none.
            let is_setter = takes_values && method.flags.is_abstract() && is_named(method, SETTERS);
            let gives_copy = takes_values && self.returns(method, &ty);
            let mut effects = || self.effects.effects_of_call(method.id, Some(class));
            gives_copy || is_setter || (!is_query && !effects().writes.is_empty())
        });
        // Most of a long list only forward to the few that touch the fields.
        if methods.len() > MAX_MODIFIERS {
            methods.sort_by_cached_key(|it| !self.touches_demanded_field(it));
        }
        let calls = methods
            .iter()
            .filter_map(|method| self.call(method, Some(&ty), None, &plain()));
        let fields = (program.layout_of(class))
            .filter(|it| self.access.is_offered(it))
            .filter_map(|field| self.field_access(field, Some(&ty)).1);
        calls
            .take(MAX_MODIFIERS)
            .chain(fields.take(MAX_MODIFIERS))
            .chain(by_recipe)
            .collect()
    }

    fn touches_demanded_field(&self, method: &Method) -> bool {
        self.program.insns(method.id).iter().any(|insn| match insn {
            Insn::GetField { field, .. } | Insn::PutField { field, .. } => {
                (self.program.resolve_field(field)).is_ok_and(|it| self.demand.fields.contains(&it))
            }
            _ => false,
        })
    }
}

/// Whether the first word of a method's name is one of these. `getAndSet` is not a getter.
fn is_named(method: &Method, verbs: &str) -> bool {
    let (verb, rest) = (method.name).split_at(
        method
            .name
            .find(char::is_uppercase)
            .unwrap_or(method.name.len()),
    );
    is_listed(verbs, verb) && !starts_with_any("And OrCreate", rest)
}
