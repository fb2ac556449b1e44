//! Methods that nobody wrote.

use super::Filters;
use super::scan::Scan;
use crate::Method;
use crate::bytecode::Bytecode;
use crate::bytecode::opcode::*;

const SERIALIZER: &str = "()Lkotlinx/serialization/KSerializer;";

impl Filters<'_> {
    pub(super) fn is_generated(&self, method: &Method, code: &Bytecode) -> bool {
        let is_marker = |name: &String| crate::simple_name(name).contains("Generated");
        let is_lambda = method.name.starts_with("lambda$")
            || (method.name.starts_with("$anonfun$") && self.class.is_from_scala());
        self.class.flags.is_synthetic()
            || method.flags.is_bridge()
            || self.annotations.iter().any(is_marker)
            || (self.program.method_annotation_types(method.id).iter()).any(is_marker)
            || self.is_implied(method, code)
            || match self.is_kotlin() {
                true => self.is_kotlins_own(method, code),
                false => method.flags.is_synthetic() && !is_lambda,
            }
    }

    /// What an enum or a record gets for free, and a constructor that only forbids instances.
    fn is_implied(&self, method: &Method, code: &Bytecode) -> bool {
        let superclass = self.class.superclass.map(|it| self.program.class(it));
        let (superclass, own) = (superclass.map_or("", |it| &it.name), &self.class.name);
        let (name, descriptor) = (method.name.as_str(), method.descriptor.as_str());
        let only_calls_super = |arguments: &[u8]| {
            let mut scan = Scan::new(code, 0);
            scan.this()?;
            scan.ops(arguments)?;
            scan.call(superclass, "<init>")?;
            scan.op(RETURN)
        };
        match (superclass, name, descriptor) {
            (_, "<init>", "()V") => method.flags.is_private() && only_calls_super(&[]).is_some(),
            ("java/lang/Enum", "<init>", "(Ljava/lang/String;I)V") => {
                only_calls_super(&[ALOAD, ILOAD]).is_some()
            }
            ("java/lang/Enum", "values", _) => descriptor == format!("()[L{own};"),
            ("java/lang/Enum", "valueOf", _) => {
                descriptor == format!("(Ljava/lang/String;)L{own};")
            }
            ("java/lang/Enum", "getEntries", "()Lkotlin/enums/EnumEntries;") => self.is_kotlin(),
            ("java/lang/Record", ..) => record_member(method, code).is_some(),
            _ => false,
        }
    }

    fn is_kotlins_own(&self, method: &Method, code: &Bytecode) -> bool {
        let mut scan = Scan::new(code, 0);
        let calls_default_method = scan.this().is_some()
            && (scan.take(|it| it.code == INVOKESTATIC && it.class.ends_with("$DefaultImpls")))
                .is_some();
        (method.flags.is_synthetic() && method.name.starts_with("access$"))
            || (self.has_annotation("kotlin/jvm/JvmInline") && !method.flags.is_static())
            || calls_default_method
            || is_overload_for_java(code)
            || self.is_for_serialization(method, code)
    }

    /// What the plugin of kotlinx.serialization adds.
    fn is_for_serialization(&self, method: &Method, code: &Bytecode) -> bool {
        let (name, gives_serializer) = (method.name.as_str(), method.descriptor == SERIALIZER);
        if name == "serializer" && gives_serializer {
            let mut cached = Scan::new(code, 0);
            let is_cached = cached.this().is_some()
                && (cached.call(&self.class.name, "get$cachedSerializer")).is_some();
            return is_cached || self.singleton_serializer(code).is_some();
        }
        let makers = [
            "get$cachedSerializer",
            "_init_$_anonymous_",
            "_childSerializers$_anonymous_",
        ];
        method.flags.is_synthetic()
            && (name.starts_with("write$Self$")
                || (gives_serializer && makers.iter().any(|it| name.starts_with(it)))
                || (method.parameter_descriptor())
                    .ends_with("Lkotlinx/serialization/internal/SerializationConstructorMarker;"))
    }

    /// A person could write the same, but not in the line that declares the companion.
    fn singleton_serializer(&self, code: &Bytecode) -> Option<usize> {
        self.class.name.ends_with("$Companion").then_some(())?;
        let constructor = (self.program).declared_method(self.class.id, "<init>", "()V")?;
        let lines = &self.program.code(constructor.id).ok()??.lines;
        let declared_in = lines.iter().find(|&&it| it != 0);
        let mut scan = Scan::new(code, 0);
        scan.take(|it| {
            (it.code, it.name.as_str()) == (GETSTATIC, "INSTANCE")
                && declared_in.is_none_or(|&line| line == it.line)
        })?;
        scan.ops(&[CHECKCAST, ARETURN])
    }
}

fn record_member(method: &Method, code: &Bytecode) -> Option<usize> {
    let mut scan = Scan::new(code, 0);
    scan.this()?;
    if method.name == "equals" {
        scan.op(ALOAD)?;
    }
    scan.take(|it| {
        it.name == method.name
            && match it.code {
                GETFIELD => method.descriptor.starts_with("()"),
                INVOKEDYNAMIC => it.class == "java/lang/runtime/ObjectMethods",
                _ => false,
            }
    })?;
    scan.take(|it| matches!(it.code, IRETURN..=ARETURN))
}

/// `@JvmOverloads` makes a call that fills in the defaults, with a line only for its `return`.
fn is_overload_for_java(code: &Bytecode) -> bool {
    let [.., call, last] = &code.ops[..] else {
        return false;
    };
    let fills_in_defaults = match call.code {
        INVOKESTATIC => call.name.ends_with("$default"),
        INVOKESPECIAL => (call.descriptor).ends_with("/DefaultConstructorMarker;)V"),
        _ => false,
    };
    fills_in_defaults && call.line == 0 && last.code == RETURN && last.starts_line
}
