//! `java.security`: no security manager, a short way to the common digests, and randomness
//! that is only marked as such.

use solver::{Relation, Sort};

use super::once::{instantiate, once};
use super::providers::SUN;
use super::{Table, nothing, unsupported};
use crate::machine::native::Reply;
use crate::{Run, Stop, Value, Vm};

const SECURE_RANDOM: &str = "java/security/SecureRandom";

/// These need no provider, which would take long to set up.
const DIGESTS: [(&str, &str); 5] = [
    ("MD5", "MD5"),
    ("SHA-1", "SHA"),
    ("SHA-256", "SHA2$SHA256"),
    ("SHA-384", "SHA5$SHA384"),
    ("SHA-512", "SHA5$SHA512"),
];

pub fn register(table: &mut Table) {
    (table.class("java/security/AccessController"))
        .calling("doPrivileged doPrivilegedWithCombiner", run_action)
        .add("getContext checkPermission", nothing);
    (table.class(SECURE_RANDOM))
        .add("<clinit> <init> setSeed reseed", nothing)
        .add("getInstance getInstanceStrong", |vm, args| {
            // Any other algorithm is one that some platform lacks.
            let name = args.first().map(|&it| vm.text(it)).transpose()?;
            let is_from_sun = match args.get(1) {
                Some(&it) => {
                    vm.object(it).is_some_and(|it| vm.is_string(it)) && vm.text(it)? == "SUN"
                }
                None => true,
            };
            match is_from_sun && name.is_none_or(|it| it == "SHA1PRNG" || it == "DRBG") {
                true => Ok(vm.bare_object(SECURE_RANDOM)?.into()),
                false => unsupported(vm, args),
            }
        })
        .add("getAlgorithm toString", |vm, _| {
            Ok(Value::from(vm.literal("DRBG")?).unstable())
        })
        .add("getProvider", |vm, _| {
            Ok(once(vm, "instance", SUN)?.unstable())
        })
        .add("getParameters", unsupported)
        .add("generateSeed getSeed", |vm, args| {
            let count = args[args.len() - 1];
            if vm.check(Relation::Lt, Sort::Int, count, 0.into()) {
                return Err(Stop::Decline);
            }
            let bytes = vm.new_array(vm.known.byte_array, count)?.into();
            fill_randomly(vm, bytes).map(|()| bytes)
        })
        .add("nextBytes", |vm, args| {
            fill_randomly(vm, args[1]).map(|()| Value::VOID)
        });
    (table.class("java/security/MessageDigest"))
        .add("<clinit>", nothing)
        .add("getProvider", |vm, args| {
            match vm.field_of(args[0], "provider")?.as_object() {
                None if vm
                    .non_null(args[0])
                    .is_ok_and(|it| vm.is_jdk(vm.heap.class_of(it))) =>
                {
                    once(vm, "instance", SUN)
                }
                _ => Err(Stop::Decline),
            }
        })
        .add(
            "getInstance(Ljava/lang/String;)Ljava/security/MessageDigest;",
            digest,
        );
    (table.class("sun/security/util/Debug")).add("<clinit>", nothing);
}

fn fill_randomly(vm: &mut Vm, array: Value) -> Run<()> {
    let (bytes, length) = (vm.non_null(array)?, vm.elements(array)?.len());
    let mut random = fastrand::Rng::with_seed(vm.draw() ^ u64::from(vm.settings.world) << 48);
    for at in 0..length {
        let byte = Value::from(i32::from(random.i8(..)));
        vm.heap.set(bytes.element(at), byte.unstable());
    }
    Ok(())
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
    !vm.program.is_unchecked(vm.heap.class_of(exception))
}

fn digest(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let name = vm.text(args[0])?;
    let digest = DIGESTS.iter().find(|it| it.0.eq_ignore_ascii_case(&name));
    let (_, class) = digest.ok_or(Stop::Decline)?;
    let engine = instantiate(vm, &format!("sun/security/provider/{class}"))?;
    let delegate = match vm.program.jdk().major() {
        ..15 => "java/security/MessageDigest$Delegate",
        _ => "java/security/MessageDigest$Delegate$CloneableDelegate",
    };
    vm.object_with(delegate, &[("digestSpi", engine), ("algorithm", args[0])])
}
