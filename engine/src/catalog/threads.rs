//! What a test can do about threads: run tasks directly, interrupt itself, and end what it started.

use program::{
    CallKind, ClassDraft, ClassId, Code, Insn, Method, MethodDraft, MethodId, MethodRef, OBJECT,
    Program, Type, is_listed,
};

use super::access::Access;
use super::builder::{Builder, Draft};
use super::members::instance_methods;
use super::{Action, Role, Stub};

/// The names of the methods that may end an object's threads or wait for them, the preferred one first.
const CLOSERS: &str = "close shutdown stop destroy dispose terminate cancel shutdownNow join";

/// The other methods of `Thread` change nothing that a subclass does, or differ between releases.
pub fn is_worth_calling(program: &Program, method: &Method) -> bool {
    program.class(method.class).name != "java/lang/Thread"
        || (method.descriptor == "()V" && is_listed("start run join", &method.name))
}

/// The methods that may end the threads of an object of this class.
pub fn closers(access: Access, class: ClassId) -> Vec<MethodId> {
    let program = access.program;
    let mut methods = instance_methods(access, class);
    // The JDK's executors have no `close` in older releases, and a thread's `stop` throws in newer.
    let is_portable = |it: &Method| {
        program.class(it.class).is_on_class_path() || !is_listed("close stop destroy", &it.name)
    };
    methods.retain(|it| it.arguments.len() == 1 && access.method(it) && is_portable(it));
    let named = |name| methods.iter().find(|it| it.name == name).map(|it| it.id);
    CLOSERS.split(' ').filter_map(named).collect()
}

impl Builder<'_> {
    /// The stub that is written `Runnable::run`.
    pub fn direct_executor(&self, executor: ClassId) -> Option<Draft> {
        const NAME: &str = "java/util/concurrent/Executor$$Direct";
        let (program, task) = (self.program, 1);
        let object = program.load(OBJECT).ok()?;
        let class = program.define_once(NAME, || {
            let insns = vec![
                Insn::Invoke {
                    kind: CallKind::Virtual,
                    dst: task,
                    args: task,
                    method: Box::new(MethodRef::new("java/lang/Runnable", "run", "()V")),
                },
                Insn::Return { value: None },
            ];
            let code = Code {
                lines: vec![0; insns.len()],
                insns,
                handlers: Vec::new(),
                locals: task + 1,
                registers: task + 1,
            };
            let execute = MethodDraft::new("execute", "(Ljava/lang/Runnable;)V", Some(code));
            let mut draft = ClassDraft::new(NAME.into(), object, vec![executor]);
            draft.methods.push(execute);
            draft
        });
        let stub = Stub {
            class,
            constructor: program.method_named(OBJECT, "<init>", "()V").ok()?,
            constructor_parameters: 0,
            methods: Vec::new(),
            is_functional: true,
        };
        let ty = Type::class(&program.class(executor).name);
        Some(Draft::constant(Action::Stub(Box::new(stub)), ty))
    }

    /// Lets a test set its interrupt flag, if the class under test may notice that.
    pub fn add_interrupt(&mut self) {
        let program = self.program;
        let notices = |insn: &Insn| match insn {
            Insn::Invoke { method, .. } if method.class.name == "java/lang/Thread" => {
                is_listed("interrupted isInterrupted sleep", &method.name)
            }
            Insn::Invoke { method, .. } => {
                (program.resolve_method(method)).is_ok_and(|it| program.can_be_interrupted(it))
            }
            _ => false,
        };
        if (program.methods_in(&self.nest)).any(|it| program.insns(it.id).iter().any(notices)) {
            let draft = Draft {
                result: None,
                ..Draft::constant(Action::Interrupt, Type::object())
            };
            self.add(draft, Role::Driver, 0);
        }
    }
}
