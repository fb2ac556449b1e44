//! What a Mockito mock does. Its stubbings and calls are lists on the heap, the newest first.

use program::{ClassId, Method, MethodId, OBJECT, Type, is_listed, unboxed};
use smallvec::SmallVec;

use crate::{Reason, Ref, Run, Stop, Value, Vm};

/// The real one takes a stack trace on each call, and keeps it.
const CALL_STEPS: usize = 40;

/// A node starts with these. A stubbing's keys, or a call's arguments, follow as objects.
const PREVIOUS: usize = 0;
const VALUE: usize = 1;
const SEQUENCE: usize = 2;
const EXCEPTION: usize = 3;
const STUBBING: usize = 1;
const IF_SURE: usize = 2;
const HEAD: usize = 4;

/// What an unstubbed method returns for these interfaces and classes, and how it is made.
#[rustfmt::skip]
const EMPTY_VALUES: [(&str, &str, &str); 18] = [
    ("java/lang/Iterable", "java/util/ArrayList", NEW),
    ("java/util/Collection java/util/List", "java/util/LinkedList", NEW),
    ("java/util/Set", "java/util/HashSet", NEW),
    ("java/util/SortedSet", "java/util/TreeSet", NEW),
    ("", "java/util/LinkedHashSet", NEW),
    ("java/util/Map", "java/util/HashMap", NEW),
    ("java/util/SortedMap", "java/util/TreeMap", NEW),
    ("", "java/util/LinkedHashMap", NEW),
    ("", "java/util/Optional", "empty()Ljava/util/Optional;"),
    ("", "java/util/OptionalInt", "empty()Ljava/util/OptionalInt;"),
    ("", "java/util/OptionalLong", "empty()Ljava/util/OptionalLong;"),
    ("", "java/util/OptionalDouble", "empty()Ljava/util/OptionalDouble;"),
    ("", "java/util/stream/Stream", "empty()Ljava/util/stream/Stream;"),
    ("", "java/util/stream/IntStream", "empty()Ljava/util/stream/IntStream;"),
    ("", "java/util/stream/LongStream", "empty()Ljava/util/stream/LongStream;"),
    ("", "java/util/stream/DoubleStream", "empty()Ljava/util/stream/DoubleStream;"),
    ("", "java/time/Duration", "ofSeconds(J)Ljava/time/Duration;"),
    ("", "java/time/Period", "ofDays(I)Ljava/time/Period;"),
];
const NEW: &str = "<init>()V";
/// For these, it depends on Mockito's release.
const UNSETTLED: &str = "java/util/SequencedCollection java/util/SequencedSet \
    java/util/SequencedMap java/util/concurrent/Future java/util/concurrent/CompletableFuture \
    java/util/concurrent/CompletionStage";

#[derive(Clone, Copy)]
pub enum Stubbed {
    Returns(Value),
    /// The elements of an array that is not empty, and then its last for good.
    InTurn(Ref),
    Throws(Ref),
}

pub struct MockCall {
    /// Later calls and stubbings have higher ones.
    pub order: u32,
    /// The one that answered.
    pub stubbing: Option<Ref>,
    /// No unstable value decided that it was made, and no schedule when.
    pub is_sure: bool,
    /// Numbers are boxed.
    pub arguments: Vec<Value>,
}

fn is_itself(mock: Ref, other: Value, expected: bool) -> Value {
    Value::from((other.as_object() == Some(mock)) == expected).unstable_if(other.is_unstable())
}

impl Vm<'_> {
    /// A mock of the type that this class was defined for.
    pub fn new_mock(&mut self, class: ClassId) -> Run<Ref> {
        // Mockito does this also for an interface without default methods.
        self.initialise(self.program.mocked_class(class))?;
        // The first mock in a JVM waits for Mockito's agent. An interrupt would fail that for good.
        if self.has_interrupted_itself() {
            return Err(Stop::Decline);
        }
        self.new_object(class)
    }

    /// A new mock with the stubbings of another.
    pub(super) fn stubbed_like(&mut self, mock: Ref) -> Run<Ref> {
        let (program, class) = (self.program, self.heap.class_of(mock));
        let copy = self.new_object(class)?;
        for [stubbings, _] in program
            .methods_of(class)
            .filter_map(|it| program.mock_fields(it))
        {
            let offset = stubbings.offset;
            self.heap
                .set(copy.field(offset), self.heap.get(mock.field(offset)));
        }
        Ok(copy)
    }

    /// Has a mock's method answer where its arguments equal the `keys` that are not null. Returns
    /// the stubbing.
    pub fn stub(&mut self, mock: Ref, id: MethodId, keys: &[Value], with: Stubbed) -> Run<Ref> {
        let method = self.program.method(id);
        let [stubbings, _] = self.mock_slots(mock, method);
        // Mockito stubs the call that came last from any thread, so all methods race with this.
        if self.threads.are_several() {
            (self.heap.addresses(mock)).for_each(|it| self.heap.set(it, self.heap.get(it)));
        }
        let mut node = vec![Value::NULL; HEAD];
        node[PREVIOUS] = self.heap.get(stubbings);
        match with {
            Stubbed::Returns(value) => {
                node[VALUE] = self.as_stored(method.erased().result, value)?
            }
            Stubbed::InTurn(array) => node[SEQUENCE] = array.into(),
            Stubbed::Throws(exception) => node[EXCEPTION] = exception.into(),
        }
        let node = self.object_array(OBJECT, &[&node, keys].concat())?;
        self.heap.set(stubbings, node);
        self.non_null(node)
    }

    /// The calls of a mock's method, in order.
    pub fn calls_of(&self, mock: Ref, method: MethodId) -> Vec<MockCall> {
        let [_, calls] = self.mock_slots(mock, self.program.method(method));
        let call = |node: Ref| {
            let contents = self.heap.contents(node);
            MockCall {
                order: node.0,
                stubbing: contents[STUBBING].as_object(),
                is_sure: contents[IF_SURE].as_object().is_some(),
                arguments: contents[HEAD..].to_vec(),
            }
        };
        let mut all: Vec<MockCall> = self.nodes(calls).map(call).collect();
        all.reverse();
        all
    }

    /// Whether an unstable value may lead to other calls of a mock's method.
    pub fn has_unstable_calls(&self, mock: Ref, method: MethodId) -> bool {
        let [_, calls] = self.mock_slots(mock, self.program.method(method));
        self.heap.get(calls).is_unstable()
    }

    fn mock_slots(&self, mock: Ref, method: &Method) -> [usize; 2] {
        let fields = self.program.mock_fields(method);
        (fields.expect("a mock intercepts the method")).map(|it| mock.field(it.offset))
    }

    fn nodes(&self, slot: usize) -> impl Iterator<Item = Ref> {
        let previous = |node: &Ref| self.heap.get(node.element(PREVIOUS)).as_object();
        std::iter::successors(self.heap.get(slot).as_object(), previous)
    }

    fn as_stored(&mut self, ty: Option<Type>, value: Value) -> Run<Value> {
        match ty.and_then(|it| it.primitive()) {
            Some(primitive) => Ok(self.new_box(primitive, value)?.into()),
            None => Ok(value),
        }
    }

    /// The body of every method that a mock intercepts.
    pub(crate) fn call_mock(&mut self, args: &[Value]) -> Run<Value> {
        let (method, mock) = (self.running(), self.non_null(args[0])?);
        match (method.name.as_str(), method.descriptor.as_str()) {
            ("equals", "(Ljava/lang/Object;)Z") => Ok(is_itself(mock, args[1], true)),
            ("hashCode", "()I") => Ok(self.identity_hash(mock).into()),
            ("toString", "()Ljava/lang/String;") => Ok(self.vague_string("a mock")?.into()),
            _ if self.settings.compiled_tests.is_some() => {
                (self.library.ask_mockito)(self, Some(mock), method, &args[1..])
            }
            _ => self.answer_as_mock(mock, method, &args[1..]),
        }
    }

    pub(super) fn answer_as_mock(
        &mut self,
        mock: Ref,
        method: &Method,
        args: &[Value],
    ) -> Run<Value> {
        self.charge(CALL_STEPS)?;
        let (signature, [stubbings, calls]) = (method.erased(), self.mock_slots(mock, method));
        let mut node = SmallVec::<[Value; 8]>::from_elem(Value::NULL, HEAD);
        for (ty, &value) in signature.parameters.into_iter().zip(args) {
            node.push(self.as_stored(Some(ty), value)?);
        }
        let stubbing = self.matching(stubbings, &node[HEAD..])?;
        let result = match stubbing {
            Some(stubbing) => self.reply(stubbing, calls, signature.result),
            None if self.program.calls_real_methods(method.class) => Err(Stop::Decline),
            None if method.name == "compareTo" && args.len() == 1 => {
                Ok(is_itself(mock, args[0], false))
            }
            None => self.empty_value(signature.result),
        };
        let earlier = self.heap.get(calls);
        (node[PREVIOUS], node[STUBBING]) = (earlier, stubbing.into());
        let is_sure = self.unstable.open.is_none() && self.is_on_test_strand();
        node[IF_SURE] = is_sure.then_some(mock).into();
        let node = self.object_array(OBJECT, &node)?;
        // Only answers that come in turn depend on the order in which threads call.
        if stubbing.is_none_or(|it| self.heap.get(it.element(SEQUENCE)) == Value::NULL) {
            self.note_addition();
        }
        self.heap
            .set(calls, node.unstable_if(earlier.is_unstable()));
        result
    }

    fn matching(&mut self, stubbings: usize, arguments: &[Value]) -> Run<Option<Ref>> {
        'stubbings: for stubbing in self.nodes(stubbings).collect::<SmallVec<[Ref; 4]>>() {
            for (at, &argument) in (HEAD..).zip(arguments) {
                if let Some(key) = self.heap.get(stubbing.element(at)).as_object()
                    && !self.is_key_of(key, argument)?
                {
                    continue 'stubbings;
                }
            }
            return Ok(Some(stubbing));
        }
        Ok(None)
    }

    /// It goes by the witness, and leaves no fork: the search takes its keys from actual calls.
    fn is_key_of(&mut self, key: Ref, argument: Value) -> Run<bool> {
        let Some(given) = self.object(argument) else {
            return Ok(false);
        };
        if given == key || self.heap.class_of(given) != self.heap.class_of(key) {
            return Ok(given == key);
        }
        let (wanted, found) = match (self.unboxed(key), self.unboxed(given)) {
            (Some(wanted), Some(found)) => (vec![wanted.1], vec![found.1]),
            _ if self.is_string(key) => (self.string_chars(key)?, self.string_chars(given)?),
            _ if self.has_own_equals(key)? => {
                return Err(Reason::Unsupported.stop("a stubbing's key with its own equals"));
            }
            _ => return Ok(false),
        };
        if Value::any_unstable(&found) {
            self.decide_unstably();
        }
        Ok((wanted.iter().map(|it| it.bits)).eq(found.iter().map(|it| it.bits)))
    }

    fn has_own_equals(&self, object: Ref) -> Run<bool> {
        let (program, class) = (self.program, self.heap.class_of(object));
        let equals = program.method_named(OBJECT, "equals", "(Ljava/lang/Object;)Z")?;
        let owner = program.declaring_class(program.select(class, equals));
        Ok(!owner.is_mock() && ![OBJECT, "java/lang/Enum"].contains(&owner.name.as_str()))
    }

    fn reply(&mut self, stubbing: Ref, calls: usize, ty: Option<Type>) -> Run<Value> {
        let part = |at| self.heap.get(stubbing.element(at));
        if let Some(exception) = part(EXCEPTION).as_object() {
            return Err(Stop::Throw(exception));
        }
        if let Some(sequence) = part(SEQUENCE).as_object() {
            let answers = self.heap.contents(sequence);
            let is_own = |call: &Ref| self.heap.get(call.element(STUBBING)) == stubbing.into();
            let given = self.nodes(calls).filter(is_own).take(answers.len() - 1);
            let is_unstable = answers.len() > 1 && self.heap.get(calls).is_unstable();
            return Ok(answers[given.count()].unstable_if(is_unstable));
        }
        let value = part(VALUE);
        let number = (ty.and_then(|it| it.primitive())).and(value.as_object());
        Ok((number.and_then(|it| self.unboxed(it))).map_or(value, |it| it.1))
    }

    fn empty_value(&mut self, ty: Option<Type>) -> Run<Value> {
        let Some(name) = ty.as_ref().and_then(Type::class_name) else {
            return Ok(Value::NULL);
        };
        if let Some(primitive) = unboxed(name) {
            return self.boxed(primitive, Value::NULL);
        }
        let mut rows = EMPTY_VALUES.into_iter();
        match rows.find(|row| row.1 == name || is_listed(row.0, name)) {
            Some((_, class, maker)) => {
                let zero = &[Value::NULL][..usize::from(!maker.contains("()"))];
                self.invoke(class, maker, zero)
            }
            None => Ok(Value::NULL.unstable_if(is_listed(UNSETTLED, name))),
        }
    }
}
