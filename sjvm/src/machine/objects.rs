//! Making objects and exceptions, and reaching their fields from Rust.

use program::{
    Class, ClassId, Constant, LinkError, MethodId, OBJECT, PRIMITIVES, Program, STRING, box_name,
};
use solver::Primitive;

use crate::{Question, Reason, Ref, Run, Stop, Value, Vm};

/// The classes and offsets that the machine itself depends on.
pub struct Known {
    pub object_array: ClassId,
    pub byte_array: ClassId,
    pub common_arrays: [ClassId; 4],
    pub class: ClassId,
    pub string: ClassId,
    pub string_value: u32,
    pub string_coder: u32,
    pub builder_value: u32,
    pub builder_count: u32,
    pub list_elements: u32,
    /// In the order of `Primitive`.
    boxes: Vec<ClassId>,
}

impl Known {
    pub fn find(program: &Program) -> Result<Self, LinkError> {
        let string = program.load(STRING)?;
        let builder = program.load("java/lang/AbstractStringBuilder")?;
        let offset = |class, name: &str| match program.find_field(class, name) {
            Some(field) => Ok(program.field(field).offset),
            None => Err(LinkError::NoSuchMember(format!(
                "{}.{name}",
                program.class(class).java_name()
            ))),
        };
        let [byte_array, char_array, int_array] = ["[B", "[C", "[I"].map(|name| program.load(name));
        let (byte_array, object_array) = (byte_array?, program.array_of(program.load(OBJECT)?));
        let boxes = PRIMITIVES.iter().map(|row| program.load(box_name(row.0)));
        Ok(Self {
            object_array,
            byte_array,
            common_arrays: [byte_array, object_array, char_array?, int_array?],
            class: program.load("java/lang/Class")?,
            string,
            string_value: offset(string, "value")?,
            string_coder: offset(string, "coder")?,
            builder_value: offset(builder, "value")?,
            builder_count: offset(builder, "count")?,
            list_elements: offset(program.load("java/util/ArrayList")?, "elementData")?,
            boxes: boxes.collect::<Result<_, _>>()?,
        })
    }
}

/// Objects by a small number. Entries are only ever added, so backtracking truncates it.
#[derive(Default)]
pub struct RefTable {
    objects: Vec<u32>,
    order: Vec<u32>,
}

impl RefTable {
    #[inline]
    pub fn get(&self, key: u32) -> Option<Ref> {
        self.objects
            .get(key as usize)
            .copied()
            .filter(|&address| address != 0)
            .map(Ref)
    }

    pub fn insert(&mut self, key: u32, object: Ref) {
        if self.objects.len() <= key as usize {
            self.objects.resize(key as usize + 1, 0);
        }
        self.objects[key as usize] = object.0;
        self.order.push(key);
    }

    /// Hides an entry for as long as it would have lasted.
    pub fn revoke(&mut self, key: u32) {
        self.objects[key as usize] = 0;
    }

    pub fn keys(&self) -> &[u32] {
        &self.order
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn truncate(&mut self, length: usize) {
        for key in self.order.drain(length..) {
            self.objects[key as usize] = 0;
        }
    }
}

/// In the order of `Primitive`.
pub const VALUE_OF: [&str; 8] = [
    "valueOf(Z)Ljava/lang/Boolean;",
    "valueOf(B)Ljava/lang/Byte;",
    "valueOf(C)Ljava/lang/Character;",
    "valueOf(S)Ljava/lang/Short;",
    "valueOf(I)Ljava/lang/Integer;",
    "valueOf(J)Ljava/lang/Long;",
    "valueOf(F)Ljava/lang/Float;",
    "valueOf(D)Ljava/lang/Double;",
];

pub const WITH_MESSAGE: &str = "<init>(Ljava/lang/String;)V";
const NULL_POINTER: &str = "java/lang/NullPointerException";
/// From this release on, the JVM says in the message what was null.
const HELPFUL_NULL_POINTERS: u16 = 15;

/// A box has no other field.
const BOX_VALUE: u32 = 1;

impl<'p> Vm<'p> {
    pub fn allocate(&mut self, class: ClassId, length: usize) -> Run<Ref> {
        let object = (u32::try_from(length).ok()).and_then(|it| self.heap.allocate(class, it));
        object.ok_or_else(|| Reason::HeapLimit.stop(""))
    }

    /// Zeroed fields, whether or not the class is initialised.
    pub(crate) fn allocate_instance(&mut self, class: ClassId) -> Run<Ref> {
        self.allocate(class, self.program.class(class).layout.len())
    }

    /// An instance on which no constructor has run.
    pub fn new_object(&mut self, class: ClassId) -> Run<Ref> {
        let loaded = self.program.class(class);
        if loaded.flags.is_abstract() || loaded.flags.is_interface() {
            return Err(self.raise("java/lang/InstantiationError"));
        }
        self.initialise(class)?;
        self.allocate(class, loaded.layout.len())
    }

    /// The object that a reference points to, for code whose course depends on which it is.
    #[inline]
    pub(crate) fn object(&mut self, reference: Value) -> Option<Ref> {
        if reference.is_unstable() {
            self.decide_unstably();
        }
        reference.as_object()
    }

    #[inline]
    pub(crate) fn non_null(&mut self, reference: Value) -> Run<Ref> {
        match self.object(reference) {
            Some(object) => Ok(object),
            None if self.program.jdk().major() < HELPFUL_NULL_POINTERS => {
                Err(self.raise(NULL_POINTER))
            }
            None => Err(self.raise_vaguely(NULL_POINTER)),
        }
    }

    #[inline]
    pub fn is_instance(&self, object: Ref, class: ClassId) -> bool {
        let found = self.heap.class_for(object, Question::IsA(class));
        self.program.is_subtype(found, class)
    }

    /// Like [`Self::is_instance`], for a class that need not be loaded.
    pub(crate) fn is_a(&self, object: Ref, class: &str) -> bool {
        self.program.extends(self.heap.class_of(object), class)
    }

    pub(crate) fn class_of(&self, object: Ref) -> &'p Class {
        self.program.class(self.heap.class_of(object))
    }

    /// Throws unless the reference is null or an instance of the class.
    pub(crate) fn cast(&mut self, value: Value, class: ClassId) -> Run<()> {
        if (value.as_object()).is_some_and(|it| !self.is_instance(it, class)) {
            return Err(self.raise_vaguely("java/lang/ClassCastException"));
        }
        Ok(())
    }

    /// Whether [`Self::invoke_method`] can take these arguments. Generic signatures promise that,
    /// but an unchecked cast or a stale class file breaks the promise.
    pub fn accepts(&self, method: MethodId, arguments: &[Value]) -> bool {
        (self.program.argument_classes(method).iter()).all(|&(position, class)| {
            let object = arguments.get(position).and_then(|it| it.as_object());
            object.is_none_or(|object| class.is_some_and(|it| self.is_instance(object, it)))
        })
    }

    /// A new exception, ready to be returned as an error.
    pub(crate) fn raise_by(
        &mut self,
        class: &'static str,
        constructor: &'static str,
        arguments: &[Value],
    ) -> Stop {
        match self.invoke(class, constructor, arguments) {
            Ok(exception) => Stop::Throw(Ref(exception.bits as u32)),
            Err(stop) => stop,
        }
    }

    pub(crate) fn raise(&mut self, class: &'static str) -> Stop {
        self.raise_by(class, "<init>()V", &[])
    }

    pub(crate) fn raise_from(&mut self, class: &'static str, cause: Ref) -> Stop {
        self.raise_by(class, "<init>(Ljava/lang/Throwable;)V", &[cause.into()])
    }

    pub(crate) fn raise_with(&mut self, class: &'static str, message: &str) -> Stop {
        match self.string_from(message) {
            Ok(message) => self.raise_by(class, WITH_MESSAGE, &[message.into()]),
            Err(stop) => stop,
        }
    }

    /// An exception whose message a real JVM words in its own way.
    pub(crate) fn raise_vaguely(&mut self, class: &'static str) -> Stop {
        match self.vague_string("raised by the JVM") {
            Ok(message) => self.raise_by(class, WITH_MESSAGE, &[message.into()]),
            Err(stop) => stop,
        }
    }

    /// An instance on which no constructor has run, for natives that stand in for one.
    pub(crate) fn bare_object(&mut self, class: &str) -> Run<Ref> {
        self.new_object(self.program.load(class)?)
    }

    /// The same, with some fields set.
    pub(crate) fn object_with(&mut self, class: &str, fields: &[(&str, Value)]) -> Run<Value> {
        let object = self.bare_object(class)?;
        for &(name, value) in fields {
            self.set_field(object, name, value)?;
        }
        Ok(object.into())
    }

    pub(crate) fn set_static(&mut self, class: &str, name: &str, value: Value) -> Run<()> {
        let address = self.static_address(class, name)?;
        self.heap.set(address, value);
        Ok(())
    }

    pub(crate) fn get_static(&mut self, class: &str, name: &str) -> Run<Value> {
        let address = self.static_address(class, name)?;
        Ok(self.heap.get(address))
    }

    /// The class that a `Class` argument stands for. Throws on null.
    pub(crate) fn class_argument(&mut self, mirror: Value) -> Run<ClassId> {
        let mirror = self.non_null(mirror)?;
        self.mirrored(mirror)
            .ok_or_else(|| Reason::Unsupported.stop("a Class that the JVM did not make"))
    }

    /// Whether a class is the JDK's, or was made up for it.
    pub(crate) fn is_jdk(&self, class: ClassId) -> bool {
        program::analysis::sides::library::is_jdk(self.program, class)
    }

    fn offset_of(&self, class: ClassId, name: &str) -> Run<(ClassId, u32)> {
        let field = self.program.find_field(class, name).ok_or_else(|| {
            let class = self.program.class(class).java_name();
            Reason::Unsupported.stop(format!("this JDK has no field {class}.{name}"))
        })?;
        let field = self.program.field(field);
        Ok((field.class, field.offset))
    }

    pub fn field(&self, object: Ref, name: &str) -> Run<Value> {
        let (_, offset) = self.offset_of(self.heap.class_of(object), name)?;
        Ok(self.heap.get(object.field(offset)))
    }

    pub fn set_field(&mut self, object: Ref, name: &str, value: impl Into<Value>) -> Run<()> {
        let (_, offset) = self.offset_of(self.heap.class_of(object), name)?;
        self.heap.set(object.field(offset), value.into());
        Ok(())
    }

    /// A field of the object that a reference points to. Throws on null.
    pub(crate) fn field_of(&mut self, reference: Value, name: &str) -> Run<Value> {
        let object = self.non_null(reference)?;
        self.field(object, name)
    }

    /// The address of a static field, whose class is initialised if need be.
    pub(super) fn static_address(&mut self, class: &str, name: &str) -> Run<usize> {
        let (class, offset) = self.offset_of(self.program.load(class)?, name)?;
        Ok(self.initialise(class)?.field(offset))
    }

    /// A new box, which is identical to no other.
    pub(crate) fn new_box(&mut self, ty: Primitive, value: Value) -> Run<Ref> {
        let object = self.new_object(self.known.boxes[ty as usize])?;
        self.heap.set(object.field(BOX_VALUE), value);
        Ok(object)
    }

    /// Boxes a value as Java source does, so that small ones are shared.
    pub fn boxed(&mut self, ty: Primitive, value: Value) -> Run<Value> {
        self.invoke(box_name(ty), VALUE_OF[ty as usize], &[value])
    }

    /// What an object holds, if it is a box.
    #[inline]
    pub fn unboxed(&self, object: Ref) -> Option<(Primitive, Value)> {
        let class = self.heap.peek_class(object);
        let position = self.known.boxes.iter().position(|&known| known == class)?;
        let value = self.heap.get(object.field(BOX_VALUE));
        Some((PRIMITIVES[position].0, value))
    }

    /// The `Class` object of a class. A slot after its fields names the class.
    pub fn mirror(&mut self, class: ClassId) -> Run<Ref> {
        if let Some(&mirror) = self.mirrors.get(&class) {
            return Ok(mirror);
        }
        let fields = self.program.class(self.known.class).layout.len();
        let mirror = self.allocate(self.known.class, fields + 1)?;
        self.heap
            .set(mirror.element(fields), Value::concrete(class.0.into()));
        self.mirrors.insert(class, mirror);
        if let Some(element) = self.element_class(class) {
            let element = self.mirror(element)?;
            self.set_field(mirror, "componentType", element)?;
        }
        Ok(mirror)
    }

    /// The class that an object stands for, if it is a `Class`.
    #[inline]
    pub fn mirrored(&self, object: Ref) -> Option<ClassId> {
        (self.heap.peek_class(object) == self.known.class).then_some(())?;
        let fields = self.program.class(self.known.class).layout.len();
        Some(ClassId(self.heap.contents(object).get(fields)?.bits as u32))
    }

    pub(crate) fn identity_hash(&mut self, object: Ref) -> i32 {
        if let Some(&hash) = self.identity_hashes.get(&object) {
            return hash;
        }
        let seed =
            (self.lasting_identity(object)).or_else(|| self.identity_in_any_schedule(object));
        let seed = seed.unwrap_or_else(|| self.draw());
        let world = u64::from(self.settings.world) << 48;
        let hash = fastrand::Rng::with_seed(seed ^ world).i32(1..);
        self.identity_hashes.insert(object, hash);
        hash
    }

    /// Names a class or an enum constant, which any initialiser may be the first to hash.
    fn lasting_identity(&self, object: Ref) -> Option<u64> {
        if let Some(class) = self.mirrored(object) {
            return Some(self.program.class(class).fingerprint);
        }
        let class = Some(self.class_of(object)).filter(|it| it.flags.is_enum())?;
        let ordinal = self.field(object, "ordinal").ok()?;
        Some(!class.fingerprint ^ ordinal.bits)
    }

    /// A new number on each call, which does not depend on the initialisers that ran before.
    pub(crate) fn draw(&mut self) -> u64 {
        self.draws = self.draws.wrapping_add(1);
        self.draws
    }

    pub(crate) fn constant(&mut self, constant: &'p Constant) -> Run<Value> {
        Ok(match constant {
            Constant::Number(_, bits) => Value::concrete(*bits),
            Constant::String(text) => self.intern(text)?.into(),
            Constant::Class(class) => self.mirror(self.program.resolve_class(class)?)?.into(),
            Constant::Dynamic(site) => (self.library.dynamic_constant)(self, site)?,
            Constant::MethodType(_) | Constant::Handle(_) => {
                return Err(Reason::Unsupported.stop("method handles"));
            }
        })
    }
}
