//! The call graph, which grows with the classes seen to be instantiated, and the worklist that
//! evaluates its nodes until no footprint changes. That also settles recursion.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use program::{ClassId, FieldId, Method, MethodId, OBJECT, Program};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::body::{Body, Callee, argument_families};
use super::families::{Classifier, Families, is_library};
use super::instances::Instances;
use super::library::Model;
use super::locations::Locations;
use super::protocols::{Discovery, Protocol};
use super::value::{Footprint, Mode, Runtime};

/// Once this many methods are followed, only the classes that tests or their direct callees
/// instantiate are still admitted.
const MAX_BODIES: usize = 600;
const ALWAYS_ADMITTED_DEPTH: u32 = 1;
/// In a compiler or a framework, the plain calls alone lead through thousands of methods. So after
/// this many evaluations only new methods near a test are read, and no node more than a few times.
const MAX_EVALUATIONS: usize = 60_000;
const ALWAYS_READ_DEPTH: u32 = 2;
const SURE_EVALUATIONS: u32 = 3;
/// How many classes are admitted between two looks at the number of methods.
const WAVE: usize = 8;

/// Something that can be called, and so has a footprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A helper that is handed a library object calls no class-path code through it, so each set
    /// of such arguments, one bit for each, has a node of its own.
    Body {
        method: MethodId,
        library_arguments: u8,
    },
    /// The class-path objects that a virtual call may reach.
    Dispatch(ClassId, MethodId),
    /// The overrides that an inherited library method, which reads or writes, may call.
    Overrides(ClassId, Mode),
    /// The calls that library code makes on objects that it was given.
    Protocol(Protocol),
    /// A call in a test.
    Statement {
        method: MethodId,
        receiver: Option<ClassId>,
    },
    /// A call of this very method, on objects that exist already.
    Exactly(MethodId),
}

impl Node {
    /// The body of a method, for any arguments.
    pub fn body(method: MethodId) -> Self {
        Self::Body {
            method,
            library_arguments: 0,
        }
    }
}

/// Takes a node, after its number, and adds to its footprint so far.
type Evaluate = fn(&mut Fixpoint, usize, Node, Footprint) -> Footprint;

#[derive(Default)]
struct State {
    footprint: Rc<Footprint>,
    callers: FxHashSet<usize>,
    /// The number of bodies on the way that it was found, from a test down to itself.
    depth: u32,
    evaluations: u32,
}

/// Nodes and locations are numbered in the order of discovery, which depends only on the code.
pub struct Fixpoint<'p> {
    pub program: &'p Program,
    evaluate: Evaluate,
    pub classifier: Classifier<'p>,
    pub locations: Locations<'p>,
    pub owners: FxHashMap<FieldId, Option<Runtime>>,
    /// What has been seen of library objects anywhere, each with the protocol that it widens.
    discoveries: IndexSet<(Protocol, Discovery), FxBuildHasher>,
    pub instances: Instances<'p>,
    pub max_bodies: usize,
    pub evaluations_left: usize,
    /// The bodies that were found too late and too far away, and count as doing nothing.
    unread: FxHashSet<usize>,
    /// Some node was left out of date.
    has_stale_nodes: bool,
    /// The depth of the node that is being evaluated.
    depth: u32,
    nodes: IndexMap<Node, State, FxBuildHasher>,
    /// The nodes that may be out of date.
    pending: BTreeSet<usize>,
    initialised: FxHashSet<ClassId>,
    bodies: FxHashMap<MethodId, Rc<Body<'p>>>,
    models: FxHashMap<(ClassId, MethodId), Rc<Model>>,
    signatures: FxHashMap<MethodId, Vec<Families>>,
    overrides: FxHashMap<ClassId, Rc<[MethodId]>>,
    selections: FxHashMap<(ClassId, MethodId), MethodId>,
}

impl<'p> Fixpoint<'p> {
    pub fn new(program: &'p Program, subject: Option<ClassId>, evaluate: Evaluate) -> Self {
        Self {
            program,
            evaluate,
            classifier: Classifier::new(program),
            locations: Locations::new(program),
            owners: FxHashMap::default(),
            discoveries: IndexSet::default(),
            instances: Instances::new(program, subject),
            max_bodies: MAX_BODIES,
            evaluations_left: MAX_EVALUATIONS,
            unread: FxHashSet::default(),
            has_stale_nodes: false,
            depth: 0,
            nodes: IndexMap::default(),
            pending: BTreeSet::new(),
            initialised: FxHashSet::default(),
            bodies: FxHashMap::default(),
            models: FxHashMap::default(),
            signatures: FxHashMap::default(),
            overrides: FxHashMap::default(),
            selections: FxHashMap::default(),
        }
    }

    /// Adds a node if it is new, and returns its number.
    pub fn node(&mut self, node: Node) -> usize {
        let is_body = matches!(node, Node::Body { .. });
        let depth = self.depth + u32::from(is_body);
        let is_read = !is_body || self.evaluations_left > 0 || depth <= ALWAYS_READ_DEPTH;
        let (count, known) = (self.nodes.len(), self.nodes.entry(node));
        let (index, state) = (known.index(), known.or_default());
        let is_new = index == count;
        if is_read && (is_new || self.unread.remove(&index)) {
            state.depth = depth;
            self.pending.insert(index);
        } else if is_new {
            self.unread.insert(index);
        }
        index
    }

    /// Whether no class and no method was left out.
    pub fn is_complete(&self) -> bool {
        self.instances.next_depth().is_none() && self.unread.is_empty() && !self.has_stale_nodes
    }

    pub fn solve(&mut self, node: Node) -> Rc<Footprint> {
        let index = self.node(node);
        self.settle();
        while self.admit_classes() {
            self.settle();
        }
        self.depth = 0;
        self.nodes[index].footprint.clone()
    }

    /// Says whether it admitted any.
    fn admit_classes(&mut self) -> bool {
        let allowance = if self.bodies.len() < self.max_bodies {
            WAVE
        } else {
            0
        };
        let mut admitted = 0;
        while let Some(depth) = self.instances.next_depth()
            && (depth <= ALWAYS_ADMITTED_DEPTH || admitted < allowance)
        {
            self.instances.admit_next(&mut self.pending);
            admitted += 1;
        }
        admitted > 0
    }

    /// Sweeps from new nodes to old, since callees are mostly found after their callers.
    fn settle(&mut self) {
        while !self.pending.is_empty() {
            let mut below = usize::MAX;
            while let Some(&next) = self.pending.range(..below).next_back() {
                solver::cancel::checkpoint();
                let known = self.nodes.len();
                self.update(next);
                below = if self.nodes.len() > known {
                    usize::MAX
                } else {
                    next
                };
            }
        }
    }

    fn update(&mut self, index: usize) {
        self.pending.remove(&index);
        let (&node, state) = self.nodes.get_index_mut(index).expect("nodes stay");
        if self.evaluations_left == 0 && state.evaluations >= SURE_EVALUATIONS {
            self.has_stale_nodes = true;
            return;
        }
        self.evaluations_left = self.evaluations_left.saturating_sub(1);
        state.evaluations += 1;
        self.depth = state.depth;
        let footprint = Footprint::clone(&state.footprint);
        let footprint = (self.evaluate)(self, index, node, footprint);
        let state = &mut self.nodes[index];
        if footprint != *state.footprint {
            state.footprint = Rc::new(footprint);
            self.pending.extend(&state.callers);
        }
    }

    /// The footprint of `callee` so far. `caller` is evaluated again whenever that grows.
    pub fn footprint_for(&mut self, caller: usize, callee: Node) -> Rc<Footprint> {
        let index = self.node(callee);
        let state = &mut self.nodes[index];
        state.callers.insert(caller);
        state.footprint.clone()
    }

    pub fn discover(&mut self, protocol: Protocol, discovery: Discovery) {
        if self.discoveries.insert((protocol, discovery)) {
            let index = self.node(Node::Protocol(protocol));
            self.pending.insert(index);
        }
    }

    pub fn discoveries(&self, protocol: Protocol) -> Vec<Discovery> {
        let own = self.discoveries.iter().filter(|found| found.0 == protocol);
        own.map(|found| found.1).collect()
    }

    /// Notes that objects of this class exist.
    pub fn instantiate(&mut self, class: ClassId) -> Runtime {
        if is_library(self.program.class(class)) {
            return Runtime::Library;
        }
        self.instances.propose(class, self.depth);
        Runtime::Exactly(class)
    }

    /// Looks at a class's initialiser, only for the classes that it instantiates.
    pub fn initialise(&mut self, class: ClassId) {
        if self.initialised.insert(class)
            && !is_library(self.program.class(class))
            && let Some(initialiser) = self.program.declared_method(class, "<clinit>", "()V")
        {
            self.node(Node::body(initialiser.id));
        }
    }

    /// The class-path classes that a value of type `ty` may have. `watcher` is evaluated again
    /// whenever there are more.
    pub fn classes_of(&mut self, ty: ClassId, watcher: usize) -> Vec<ClassId> {
        self.instances.watch(ty, watcher, self.depth);
        self.instances.of_type(ty)
    }

    pub fn select(&mut self, class: ClassId, method: MethodId) -> MethodId {
        let entry = self.selections.entry((class, method));
        *entry.or_insert_with(|| self.program.select(class, method))
    }

    /// The class-path methods that run when the library calls one of its own on this class.
    pub fn overrides_in(&mut self, class: ClassId) -> Rc<[MethodId]> {
        let program = self.program;
        let find = || {
            let (library, own): (Vec<_>, Vec<_>) =
                program.supertypes(class).partition(|it| is_library(it));
            let is_declared_by_library = |method: &&Method| {
                let (name, descriptor) = (&method.name, &method.descriptor);
                let mut bases = library.iter().filter(|base| base.name != OBJECT);
                bases.any(|base| program.declared_method(base.id, name, descriptor).is_some())
            };
            (own.iter().flat_map(|owner| program.methods_of(owner.id)))
                .filter(|method| !method.name.starts_with('<') && !method.flags.is_static())
                .filter(is_declared_by_library)
                .map(|method| method.id)
                .filter(|&method| program.select(class, method) == method)
                .collect()
        };
        self.overrides.entry(class).or_insert_with(find).clone()
    }

    pub fn body(&mut self, method: MethodId) -> Rc<Body<'p>> {
        let lower = || Rc::new(Body::of(self.program, method, &mut self.classifier));
        self.bodies.entry(method).or_insert_with(lower).clone()
    }

    /// The families of the receiver, if there is one, and of each parameter.
    pub fn signature(&mut self, method: MethodId) -> &[Families] {
        let classify = || argument_families(self.program.method(method), &mut self.classifier);
        self.signatures.entry(method).or_insert_with(classify)
    }

    pub fn model(&mut self, callee: Callee) -> Rc<Model> {
        let model = || Rc::new(Model::of(self.program, callee, &mut self.classifier));
        let entry = self.models.entry((callee.class, callee.method));
        entry.or_insert_with(model).clone()
    }
}
