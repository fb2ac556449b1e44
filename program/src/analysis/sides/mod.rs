//! What the sides of a decision may do, whichever of them a run takes.
//!
//! The code of the class path is followed through its calls. A virtual call can reach any class
//! that has an object already, or that the code which was reached instantiates.

pub mod changes;
mod dispatch;
mod facts;
mod files;
pub mod library;
pub mod loggers;
mod messages;
mod printing;
mod reflection;
mod region;
mod threads;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{ClassId, Constant, FieldId, Method, MethodId, OBJECT, Program, is_listed};
pub use facts::{Facts, Source};
pub use files::{named_files, takes_name};
use library::{Contact, is_jdk};
pub use region::{Flow, Region};

/// More code than this is not read, and so is not known to be harmless.
const MAX_METHODS: usize = 3000;

type Set<T> = IndexSet<T, FxBuildHasher>;

#[derive(Default)]
pub struct Sides {
    /// The first thing found that is not known to stay inside the JVM.
    pub outside: Option<String>,
    /// The first call found that may wait, or start work on another thread.
    pub waits: Option<String>,
    /// The first thing found that may hold up or stop another thread.
    pub meddles: Option<String>,
    /// A side calls a method of the project itself that has a `throw`.
    pub own_code_throws: bool,
    /// The fields that a side may write, in objects that exist already.
    pub fields: Set<FieldId>,
    /// The objects whose contents a side may change.
    pub changed: Set<Source>,
    /// A side may change the contents of those of these that are arrays or the JDK's.
    pub passed: Set<Source>,
    /// The classes of which a side may make an object.
    pub instantiated: Set<ClassId>,
}

/// The state of the run at the decision.
pub struct Situation<'a> {
    pub instantiated: &'a [ClassId],
    /// A library's classes among those, of which only libraries' initialisers have made objects.
    pub constants: &'a [ClassId],
    /// The region's first call is known to get at no object of a class outside the JDK.
    pub passes_only_jdk: bool,
    /// An initialiser that has run was seen to be harmless.
    pub is_initialised: &'a dyn Fn(ClassId) -> bool,
    pub is_own: &'a dyn Fn(ClassId) -> bool,
    /// Whether a side may read a file without asking first whether it is there.
    pub may_read: bool,
    /// Whether a side may load the classes that the surroundings name.
    pub may_configure: bool,
}

/// What holds in every situation, each part worked out once.
#[derive(Default)]
pub struct Summaries<'p> {
    /// A method without code has none.
    facts: FxHashMap<MethodId, Option<Arc<Facts<'p>>>>,
    library: FxHashMap<MethodId, (Contact, Option<Vec<String>>)>,
    selected: FxHashMap<(ClassId, MethodId), MethodId>,
    /// Those of a service that are not the JDK's. Finding them reads every module and jar.
    providers: FxHashMap<ClassId, Vec<ClassId>>,
}

/// Follows the calls of some regions.
pub struct Reach<'a, 'p> {
    program: &'p Program,
    summaries: &'a mut Summaries<'p>,
    situation: Situation<'a>,
    sides: Sides,
    /// Off for code whose writes do not show: initialisers, handlers, and everyday callbacks.
    counts_writes: bool,
    /// On also for handlers, if the region may throw.
    counts_waits: bool,
    changes_arguments: bool,
    calls_back: bool,
    /// Whether that includes the methods of `Object`, which every class has.
    looks_at_objects: bool,
    printed: Set<ClassId>,
    loads_by_name: bool,
    /// The first call that reads what may not be there.
    reads: Option<MethodId>,
    /// Each callee, with whether the call was virtual.
    called: Set<(MethodId, bool)>,
    methods: Set<MethodId>,
    classes: Set<ClassId>,
    /// The situation's constants, less those of which the code makes an object too.
    only_constant: Set<ClassId>,
    /// The classes that the code uses, and those of them and above them whose initialisers are due.
    touched: Set<ClassId>,
    initialised: Set<ClassId>,
    virtuals: Set<MethodId>,
    /// Their positions, by the class that declares them.
    virtuals_of: FxHashMap<ClassId, Vec<usize>>,
    callbacks: Set<String>,
    /// The JDK's types whose methods are among the virtual ones.
    opened: Set<ClassId>,
    /// How many classes and callbacks those were found among.
    matched: (usize, usize),
    constants: Vec<&'p Constant>,
    /// How many of the methods were read, and how many classes and virtual methods were paired.
    done: (usize, usize, usize),
}

impl<'a, 'p> Reach<'a, 'p> {
    pub fn new(
        program: &'p Program,
        summaries: &'a mut Summaries<'p>,
        situation: Situation<'a>,
    ) -> Self {
        Self {
            program,
            summaries,
            classes: situation.instantiated.iter().copied().collect(),
            only_constant: situation.constants.iter().copied().collect(),
            situation,
            sides: Sides::default(),
            counts_writes: true,
            counts_waits: true,
            changes_arguments: false,
            calls_back: false,
            looks_at_objects: false,
            printed: Set::default(),
            loads_by_name: false,
            reads: None,
            called: Set::default(),
            methods: Set::default(),
            touched: Set::default(),
            initialised: Set::default(),
            virtuals: Set::default(),
            virtuals_of: FxHashMap::default(),
            callbacks: Set::default(),
            opened: Set::default(),
            matched: (0, 0),
            constants: Vec::new(),
            done: (0, 0, 0),
        }
    }

    /// The sides of a region. `handlers` run only if it throws.
    pub fn sides(mut self, region: &Facts<'p>, handlers: &[&Facts<'p>]) -> Sides {
        if let Some((callee, is_virtual)) = region.first_call {
            let callee = self.program.method(callee);
            match self.situation.passes_only_jdk && is_jdk(self.program, callee.class) {
                true => self.call_jdk(callee, false),
                false => self.call(callee, is_virtual),
            }
        }
        self.absorb(region, true);
        if threads::spins(self.program, region) {
            // Without a call it cannot see the clock, only what another thread writes.
            let hazard = match region.calls.is_empty() {
                true => &mut self.sides.meddles,
                false => &mut self.sides.waits,
            };
            hazard.get_or_insert_with(|| "a busy wait".into());
        }
        self.follow();
        if !self.changes_arguments {
            self.sides.passed.clear();
        }
        self.counts_writes = false;
        self.counts_waits = region.rejects || self.sides.own_code_throws;
        for handler in handlers {
            self.absorb(handler, true);
        }
        self.follow();
        self.counts_waits = false;
        let mut initialised = 0;
        while self.sides.outside.is_none() {
            self.print();
            if self.calls_back {
                let everyday = library::EVERYDAY_CALLBACKS.split_ascii_whitespace();
                let due = everyday.filter(|&it| it != OBJECT || self.looks_at_objects);
                self.callbacks.extend(due.map(String::from));
            }
            if self.loads_by_name {
                self.load_named_classes();
            }
            while let Some(&class) = self.initialised.get_index(initialised) {
                initialised += 1;
                let initialiser = self.program.declared_method(class, "<clinit>", "()V");
                self.methods.extend(initialiser.map(|it| it.id));
            }
            let callbacks = (self.calls_back, self.looks_at_objects);
            if !self.follow() && callbacks == (self.calls_back, self.looks_at_objects) {
                break;
            }
        }
        if let Some(reader) = self.reads.filter(|_| !self.situation.may_read) {
            self.leave(describe(self.program, self.program.method(reader)));
        }
        self.sides
    }

    /// Returns whether there was any new code.
    fn follow(&mut self) -> bool {
        let before = self.done.0;
        loop {
            self.dispatch();
            if self.done.0 == self.methods.len() || self.sides.outside.is_some() {
                return self.done.0 > before;
            }
            while let Some(&method) = self.methods.get_index(self.done.0) {
                self.done.0 += 1;
                self.read(self.program.method(method));
                if self.done.0 > MAX_METHODS {
                    self.leave("more code than can be followed".into());
                }
                if self.sides.outside.is_some() {
                    break;
                }
            }
        }
    }

    fn leave(&mut self, through: String) {
        self.sides.outside.get_or_insert(through);
    }

    fn read(&mut self, method: &Method) {
        let program = self.program;
        let facts = self.summaries.facts.entry(method.id).or_insert_with(|| {
            let flow = Flow::of(program.code(method.id).ok()??);
            Some(Arc::new(Facts::of(program, method, &flow, &flow.whole())))
        });
        match facts.clone() {
            Some(facts) => {
                let throws = self.counts_writes && !facts.thrown.is_empty();
                self.sides.own_code_throws |= throws && (self.situation.is_own)(method.class);
                if self.counts_writes && method.flags.is_synchronized() {
                    (self.sides.meddles).get_or_insert_with(|| describe(program, method));
                }
                self.absorb(&facts, false);
            }
            None if method.flags.is_abstract() => {}
            None if let Some([_, calls]) = program.mock_fields(method) => {
                self.sides.fields.insert(calls.id);
            }
            None => match proxy_handler(program, method) {
                Some(handler) => self.call(handler, true),
                None => self.leave(describe(program, method)),
            },
        }
    }

    fn absorb(&mut self, facts: &Facts<'p>, is_root: bool) {
        if let Some(what) = &facts.unreadable {
            self.leave(what.clone());
        }
        if let Some((setter, _)) = facts.sets_level.filter(|it| (self.situation.is_own)(it.1)) {
            self.leave(describe(self.program, self.program.method(setter)));
        }
        let first = facts.first_call.iter().filter(|_| !is_root);
        for &(callee, is_virtual) in first.chain(&facts.calls) {
            self.call(self.program.method(callee), is_virtual);
        }
        (facts.narrowed.iter()).for_each(|&(callee, contact)| self.meet(callee, contact));
        (facts.instantiated.iter()).for_each(|&class| self.instantiate(class));
        (facts.initialised.iter()).for_each(|&class| self.initialise(class));
        self.printed.extend(&facts.printed);
        self.constants.extend(&facts.constants);
        if self.counts_writes {
            // The registers of a callee hold what its callers passed.
            let is_named = |it: &&Source| is_root || !matches!(it, Source::Held(_));
            self.changes_arguments |= !is_root && !facts.changed.is_empty();
            if facts.enters_monitor {
                (self.sides.meddles).get_or_insert_with(|| "a synchronized block".into());
            }
            self.sides.fields.extend(&facts.fields);
            (self.sides.changed).extend(facts.changed.iter().filter(is_named));
            (self.sides.passed).extend(facts.passed.iter().filter(is_named));
        }
    }

    fn call(&mut self, callee: &Method, is_virtual: bool) {
        if !self.called.insert((callee.id, is_virtual)) {
            return;
        }
        if self.is_logger(callee.class) {
            return self.call_logger(callee);
        }
        if is_virtual {
            self.call_virtually(callee);
        }
        if is_jdk(self.program, callee.class) {
            if !(is_virtual && self.is_only_mocked(callee.class)) {
                self.call_jdk(callee, true);
            }
        } else if !is_virtual || callee.flags.is_private() {
            self.methods.insert(callee.id);
        }
    }

    fn is_only_mocked(&self, class: ClassId) -> bool {
        let program = self.program;
        let is_its_mock =
            |&it: &ClassId| program.class(it).is_mock() && program.is_subtype(it, class);
        is_listed(library::ONLY_MOCKED, &program.class(class).name)
            && self.situation.instantiated.iter().any(is_its_mock)
    }

    /// A logging library that is itself under test is read like any other code.
    fn is_logger(&self, class: ClassId) -> bool {
        loggers::is_logger(self.program.class(class)) && !(self.situation.is_own)(class)
    }

    fn call_logger(&mut self, callee: &Method) {
        if loggers::configures(callee) {
            self.leave(describe(self.program, callee));
        }
        for supplier in loggers::suppliers(self.program, callee) {
            self.call_virtually(self.program.method(supplier));
        }
    }

    fn call_jdk(&mut self, callee: &Method, may_call_back: bool) {
        let program = self.program;
        let (contact, callbacks) = (self.summaries.library.entry(callee.id)).or_insert_with(|| {
            (
                library::contact(program, callee),
                library::callbacks(program, callee),
            )
        });
        if let Some(types) = callbacks.as_ref().filter(|_| may_call_back) {
            self.calls_back = true;
            self.looks_at_objects |= library::looks_at_objects(callee);
            self.callbacks.extend(types.iter().cloned());
        }
        let contact = *contact;
        if self.counts_waits && threads::waits(program, callee) {
            (self.sides.waits).get_or_insert_with(|| describe(program, callee));
        } else if self.counts_writes && threads::meddles(program, callee) {
            (self.sides.meddles).get_or_insert_with(|| describe(program, callee));
        }
        self.meet(callee.id, contact);
    }

    fn meet(&mut self, callee: MethodId, contact: Contact) {
        match contact {
            Contact::Clear => {}
            Contact::Asks => self.situation.may_read = true,
            Contact::Reads => _ = self.reads.get_or_insert(callee),
            Contact::LoadsByName if self.situation.may_configure => self.loads_by_name = true,
            _ => self.leave(describe(self.program, self.program.method(callee))),
        }
    }

    fn instantiate(&mut self, class: ClassId) {
        if !is_jdk(self.program, class) && self.sides.instantiated.insert(class) {
            self.classes.insert(class);
            if self.only_constant.swap_remove(&class) {
                self.dispatch_object_methods(class);
            }
            self.initialise(class);
            self.methods.extend(finalizer(self.program, class));
        }
    }

    fn initialise(&mut self, class: ClassId) {
        if !self.touched.insert(class) {
            return;
        }
        let is_due = |&class: &ClassId| {
            !is_jdk(self.program, class)
                && !(self.situation.is_initialised)(class)
                && !self.is_logger(class)
        };
        let classes = self.program.supertypes(class).map(|it| it.id);
        let due = Vec::from_iter(classes.filter(is_due));
        self.initialised.extend(due);
    }
}

/// The method that all the methods of a proxy call.
fn proxy_handler<'p>(program: &'p Program, method: &Method) -> Option<&'p Method> {
    program
        .extends(method.class, "java/lang/reflect/Proxy")
        .then_some(())?;
    let handler = program.load("java/lang/reflect/InvocationHandler").ok()?;
    program.methods_of(handler).find(|it| it.name == "invoke")
}

/// The method that runs when an object of this class is collected, unless it is the JDK's.
pub fn finalizer(program: &Program, class: ClassId) -> Option<MethodId> {
    let mut owners = program.supertypes(class).take_while(|it| it.name != OBJECT);
    let found = owners.find_map(|it| program.declared_method(it.id, "finalize", "()V"))?;
    (!is_jdk(program, found.class) && !found.flags.is_static()).then_some(found.id)
}

/// A method as the reason why a path ends.
pub fn describe(program: &Program, method: &Method) -> String {
    let class = program.class(method.class).java_name();
    match method.name.as_str() {
        "<init>" => format!("new {class}"),
        "<clinit>" => class,
        name => format!("{class}.{name}"),
    }
}
