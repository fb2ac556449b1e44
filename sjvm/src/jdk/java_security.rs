//! `java.security`: no security manager, no providers, and randomness that is only marked as such.

use super::{Table, nothing, unsupported};
use crate::machine::native::Reply;
use crate::{Run, Stop, Value, Vm};

const SECURE_RANDOM: &str = "java/security/SecureRandom";

/// The JDK's own digests, by their names without hyphens.
const DIGESTS: [(&str, &str); 14] = [
    ("MD2", "MD2"),
    ("MD5", "MD5"),
    ("SHA", "SHA"),
    ("SHA1", "SHA"),
    ("SHA224", "SHA2$SHA224"),
    ("SHA256", "SHA2$SHA256"),
    ("SHA384", "SHA5$SHA384"),
    ("SHA512", "SHA5$SHA512"),
    ("SHA512/224", "SHA5$SHA512_224"),
    ("SHA512/256", "SHA5$SHA512_256"),
    ("SHA3224", "SHA3$SHA224"),
    ("SHA3256", "SHA3$SHA256"),
    ("SHA3384", "SHA3$SHA384"),
    ("SHA3512", "SHA3$SHA512"),
];

pub fn register(table: &mut Table) {
    (table.class("java/security/AccessController"))
        .calling("doPrivileged doPrivilegedWithCombiner", run_action)
        .add("getContext checkPermission", nothing);
    (table.class(SECURE_RANDOM))
        .add("<clinit> <init> setSeed reseed", nothing)
        .add("getInstance getInstanceStrong", |vm, _| {
            Ok(vm.bare_object(SECURE_RANDOM)?.into())
        })
        .add(
            "getAlgorithm getProvider toString generateSeed getSeed getParameters",
            unsupported,
        )
        .add("nextBytes", |vm, args| {
            let (bytes, length) = (vm.non_null(args[1])?, vm.elements(args[1])?.len());
            let mut random =
                fastrand::Rng::with_seed(vm.draw() ^ u64::from(vm.settings.world) << 48);
            for at in 0..length {
                let byte = Value::from(i32::from(random.i8(..)));
                vm.heap.set(bytes.element(at), byte.unstable());
            }
            Ok(Value::VOID)
        });
    (table.class("java/security/MessageDigest"))
        .add("<clinit>", nothing)
        .add("getProvider", unsupported)
        .add(
            "getInstance(Ljava/lang/String;)Ljava/security/MessageDigest;",
            digest,
        );
    (table.class("java/security/Security sun/security/jca/Providers")).add("<clinit>", |_, _| {
        Err(crate::Reason::Unsupported.stop("security providers"))
    });
    (table.class("sun/security/util/Debug")).add("<clinit>", nothing);
}

fn run_action(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let wraps = !(vm.running().descriptor).starts_with("(Ljava/security/PrivilegedAction;");
    let action = match wraps {
        true => "java/security/PrivilegedExceptionAction",
        false => "java/security/PrivilegedAction",
    };
    let run = vm.method_named(action, "run()Ljava/lang/Object;")?;
    vm.invoke_then(run, &args[..1], move |vm, result| match result {
        Err(Stop::Throw(cause)) if wraps && is_checked(vm, cause) => {
            let wrapper = "java/security/PrivilegedActionException";
            Err(vm.raise_by(wrapper, "<init>(Ljava/lang/Exception;)V", &[cause.into()]))
        }
        result => result.map(Reply::Now),
    })
}

pub fn is_checked(vm: &Vm, exception: crate::Ref) -> bool {
    !vm.is_a(exception, "java/lang/RuntimeException") && !vm.is_a(exception, "java/lang/Error")
}

fn digest(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let name = vm.text(args[0])?;
    let key = name.to_ascii_uppercase().replace('-', "");
    let Some((_, class)) = DIGESTS.iter().find(|digest| digest.0 == key) else {
        let message = format!("{name} MessageDigest not available");
        return Err(vm.raise_with("java/security/NoSuchAlgorithmException", &message));
    };
    let engine = super::once::instantiate(vm, &format!("sun/security/provider/{class}"))?;
    let delegate = match vm.program.jdk().major() {
        ..15 => "java/security/MessageDigest$Delegate",
        _ => "java/security/MessageDigest$Delegate$CloneableDelegate",
    };
    vm.object_with(delegate, &[("digestSpi", engine), ("algorithm", args[0])])
}
