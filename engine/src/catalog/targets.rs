//! The invokables that run the class under test, also through the objects that it hands out.

use program::{ClassId, Insn, Kind, Method, MethodId, OBJECT, Operand, Program, Reg, Type};

use super::builder::{Builder, Draft, is_value};
use super::members::{instance_methods, plain};
use super::wiring::is_private_set_up;
use super::{InvokableId, Role, TypeId, recipes, threads};

/// A view of a view may have ever new type arguments.
const MAX_DRIVEN_TYPES: usize = 60;
const MAX_HINTS: usize = 12;
/// For code that takes any array.
const ARRAYS: [&str; 2] = ["[Ljava/lang/String;", "[I"];

impl Builder<'_> {
    pub fn add_targets(&mut self, setups: &[MethodId]) {
        for class in self.nest.clone() {
            if self.access.class(class) {
                self.add_class(class, &plain());
                if self.tests_its_elements(class) {
                    self.add_class(class, &Type::object());
                }
            } else if class == self.subject {
                // Only a supertype can name it.
                let ty = self.instance_type(class, None, &plain());
                self.drive_and_want(ty.map(|ty| self.access.declarable(&ty)));
            }
        }
        // A hidden class may be all that stands behind a constant of its supertype.
        let (program, access) = (self.program, self.access);
        for class in (self.nest.clone().into_iter()).filter(|&it| !access.class(it)) {
            let declared = access.declarable(&self.generics.declared(class));
            let owner = (self.generics.class_of(&declared))
                .filter(|&it| program.class(it).is_on_class_path());
            for field in owner.into_iter().flat_map(|it| program.fields_of(it)) {
                if field.flags.is_static()
                    && field.generic_type() == declared
                    && access.field(field)
                {
                    self.add_field((self.field_access(field, None).0, None));
                }
            }
        }
        self.add_setups(setups);
        for next in 0..MAX_DRIVEN_TYPES {
            if let Some(&ty) = self.driven.get_index(next) {
                self.drive(ty);
            }
        }
    }

    fn add_class(&mut self, class: ClassId, first_choice: &Type) {
        let program = self.program;
        let raw = || Type::class(&program.class(class).name);
        let ty = self
            .instance_type(class, None, first_choice)
            .unwrap_or_else(raw);
        let is_instance_code = |it: &Method| !it.flags.is_static() && !it.flags.is_private();
        let has_instance_code = program.methods_of(class).any(is_instance_code);
        self.drive_and_want(has_instance_code.then(|| ty.clone()));
        if self.chosen_methods.is_empty() {
            self.add_round_trip(class, &ty);
        }
        for method in program
            .methods_of(class)
            .filter(|it| is_private_set_up(program, it))
        {
            self.add_method(method, Some(&ty), Role::Target);
        }
        for method in program.methods_of(class).filter(|it| it.name != "<clinit>") {
            let on = if method.is_constructor() && self.can_construct(class) {
                Some(&ty)
            } else if method.flags.is_static() {
                None
            } else {
                continue;
            };
            if self.access.method(method) {
                self.add_method(method, on, Role::Target);
            }
        }
        for field in program.fields_of(class).filter(|it| it.flags.is_static()) {
            if self.access.field(field) {
                self.add_field(self.field_access(field, None));
            }
        }
    }

    fn drive_and_want(&mut self, ty: Option<Type>) {
        if let Some(ty) = ty.and_then(|ty| self.intern(&ty)) {
            self.want(ty, 0);
            self.driven.insert(ty);
        }
    }

    fn drive(&mut self, id: TypeId) {
        let program = self.program;
        let (ty, class) = self.type_at(id);
        let mut implementers = self.nest.clone();
        implementers.retain(|&it| program.is_subtype(it, class));
        for method in instance_methods(self.access, class) {
            let owner = program.class(method.class);
            let selected = |it| program.method(program.select(it, method.id));
            let is_ours = |&it: &ClassId| self.nest.contains(&selected(it).class);
            // The JDK's default methods differ from one release to the next.
            let is_worth_driving = owner.is_on_class_path()
                || (owner.name != OBJECT
                    && (method.flags.is_abstract() || !owner.flags.is_interface()));
            let role = if implementers.iter().any(is_ours) {
                Role::Target
            } else if is_worth_driving && threads::is_worth_calling(program, method) {
                Role::Driver
            } else {
                continue;
            };
            if self.access.method(method) && method.name != "finalize" {
                self.add_method(method, Some(&ty), role);
            }
        }
        for field in program.layout_of(class) {
            if self.access.field(field) {
                let (load, store) = self.field_access(field, Some(&ty));
                let store = store.filter(|_| self.access.is_offered(field));
                self.add_field((load, store));
            }
        }
    }

    fn add_field(&mut self, (load, store): (Draft, Option<Draft>)) {
        if self.is_comparing || !load.result.as_ref().is_some_and(is_value) {
            let id = self.add(load, Role::Driver, 0);
            self.drive_result(id);
        }
        if let Some(store) = store {
            self.add(store, Role::Driver, 0);
        }
    }

    fn add_method(&mut self, method: &Method, on: Option<&Type>, mut role: Role) {
        if !self.is_chosen(method) {
            role = Role::Driver;
        }
        let class = on.and_then(|on| self.generics.class_of(on));
        let receiver = class.filter(|_| !method.is_constructor());
        let mut tested = self.effects.of_call(method.id, receiver).tested_types;
        if self.demand.tests_for_arrays {
            tested.extend(ARRAYS.iter().filter_map(|it| self.program.load(it).ok()));
        }
        let mut choices = vec![plain()];
        if role == Role::Target && self.tests_variables(method, &tested) {
            choices.push(Type::object());
        }
        if role == Role::Target {
            choices.extend(self.named_type_arguments(method));
        }
        for first_choice in choices {
            let draft = self.call(method, on, None, &first_choice);
            let id = draft.and_then(|draft| self.add(draft, role, 0));
            if let Some(id) = id {
                self.add_hints(id, &tested);
                if role == Role::Target {
                    self.consume_result(id, method);
                }
            }
            self.drive_result(id);
        }
    }

    fn is_chosen(&self, method: &Method) -> bool {
        let constructed = self.program.class(method.class).simple_name();
        let is_named = |name: &String| {
            *name == method.name || (method.is_constructor() && name == constructed)
        };
        self.chosen_methods.is_empty() || self.chosen_methods.iter().any(is_named)
    }

    pub fn drive_result(&mut self, id: Option<InvokableId>) {
        let Some(result) = id.and_then(|id| self.invokables[id.index()].result) else {
            return;
        };
        let (ty, class) = self.type_at(result);
        let is_specific = ty.class_name().is_some_and(|name| name != OBJECT);
        let hands_out = |&ours: &ClassId| self.program.is_subtype(ours, class);
        // A view that a library wraps around one of our classes still leads to it.
        let may_wrap = || self.nest.len() > 1 && VIEWS.iter().any(|view| ty.is_class(view));
        if is_specific && (self.nest.iter().any(hands_out) || may_wrap()) {
            self.driven.insert(result);
        }
    }

    /// What a target returns may do its work only when it is used: a stream, an iterator, a future,
    /// or a lambda that the target makes.
    fn consume_result(&mut self, id: InvokableId, method: &Method) {
        let Some(result) = self.invokables[id.index()].result else {
            return;
        };
        let (program, (ty, class)) = (self.program, self.type_at(result));
        let is_lambda_site = |it: &Insn| matches!(it, Insn::InvokeDynamic { site, .. } if site.lambda_target().is_some());
        if self.is_functional(class) && program.insns(method.id).iter().any(is_lambda_site) {
            self.driven.insert(result);
        }
        if self.driven.contains(&result) {
            return;
        }
        for &(owner, member) in recipes::CONSUMERS {
            let owner = program.supertypes(class).find(|it| it.name == owner);
            let consumer = owner.and_then(|it| self.method_by_recipe(it.id, member));
            if let Some(draft) = consumer.and_then(|it| self.call(it, Some(&ty), None, &plain())) {
                let consumer = self.add(draft, Role::Driver, 0);
                let is_stage = ty.is_class("java/util/concurrent/CompletionStage");
                if let Some(future) = consumer.filter(|_| is_stage) {
                    self.consume_result(future, method);
                }
            }
        }
    }

    fn is_functional(&self, class: ClassId) -> bool {
        let is_open = |it: &&Method| it.flags.is_abstract() && it.name != "equals";
        self.program.class(class).flags.is_interface()
            && instance_methods(self.access, class)
                .into_iter()
                .filter(is_open)
                .count()
                == 1
    }

    /// Whether a method takes a type variable, and tells values apart that `Integer` cannot be.
    fn tests_variables(&self, method: &Method, tested: &[ClassId]) -> bool {
        let parameters = method.generic().parameters;
        let integer = self.generics.class_of(&plain());
        let takes_integer =
            |&class: &_| integer.is_some_and(|it| self.program.is_subtype(it, class));
        parameters.iter().any(|it| matches!(it, Type::Variable(_)))
            && !parameters.iter().any(|it| it.is_class(OBJECT))
            && !tested.iter().all(takes_integer)
    }

    fn tests_its_elements(&mut self, class: ClassId) -> bool {
        let methods = self.program.methods_of(class);
        let mut public = methods.filter(|it| it.flags.is_public() && !it.flags.is_static());
        !self.generics.parameters(class).is_empty()
            && public.any(|method| {
                let tested = self.effects.of_call(method.id, Some(class)).tested_types;
                self.tests_variables(method, &tested) || may_hold_itself(self.program, method)
            })
    }

    /// Offers the types that a method tests for to each parameter that can take them.
    fn add_hints(&mut self, id: InvokableId, tested: &[ClassId]) {
        let invokable = self.invokables[id.index()].clone();
        let (receiver, parameters) = (invokable.receiver(), invokable.parameters.iter());
        for (at, parameter) in parameters.enumerate().skip(invokable.has_receiver.into()) {
            let (wanted, class) = self.type_at(parameter.ty);
            let types: Vec<Type> = (tested.iter().copied())
                .filter(|&it| it != class && self.program.is_subtype(it, class))
                .flat_map(|it| self.likely_types(it, &wanted))
                .map(|ty| self.access.declarable(&ty))
                .filter(|ty| *ty != wanted && self.generics.is_assignable(ty, &wanted))
                .take(MAX_HINTS)
                .collect();
            let mut hints: Vec<TypeId> = types.iter().filter_map(|ty| self.intern(ty)).collect();
            for &hint in &hints {
                self.want(hint, 0);
            }
            hints.extend(receiver.filter(|_| wanted.is_class(OBJECT)));
            self.invokables[id.index()].parameters[at].hints = hints;
        }
    }
}

/// Whether a container's `toString` or the like asks if an element is the container.
fn may_hold_itself(program: &Program, method: &Method) -> bool {
    const THIS: Reg = 0;
    let compares_this = |insn: &Insn| match *insn {
        Insn::If {
            test,
            a,
            b: Operand::Reg(b),
            ..
        } => test.kind == Kind::Reference && (a == THIS || b == THIS),
        _ => false,
    };
    method.arguments.len() == 1 && program.insns(method.id).iter().any(compares_this)
}

const VIEWS: [&str; 7] = [
    "java/lang/Iterable",
    "java/util/Collection",
    "java/util/Iterator",
    "java/util/List",
    "java/util/Map",
    "java/util/Map$Entry",
    "java/util/Set",
];
