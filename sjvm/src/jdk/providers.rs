//! The security providers that every JDK has, which are plain Java. What others a JVM has is open.

use program::{Origin, is_listed};

use super::once::once;
use super::platform::{is_called_by_jdk, varies_if};
use super::{Table, nothing, outside_world, unsupported, yes};
use crate::{Reason, Run, Value, Vm};

const PROVIDER: &str = "java/security/Provider";
/// In their order in a JDK's settings. The last row stands for all the others.
const PROVIDERS: [(&str, Option<&str>); 4] = [
    ("SUN", Some(SUN)),
    ("SunRsaSign", Some("sun/security/rsa/SunRsaSign")),
    ("SunJCE", Some("com/sun/crypto/provider/SunJCE")),
    ("others", None),
];
pub const SUN: &str = "sun/security/provider/Sun";

/// No other provider of a JDK has an algorithm for these.
const COMPLETE: &str = "java/security/MessageDigest javax/crypto/Mac javax/crypto/Cipher \
    javax/crypto/KeyGenerator javax/crypto/SecretKeyFactory";

pub fn register(table: &mut Table) {
    (table.class("java/security/Security"))
        .add("initialize", nothing)
        .add("getProperty", property)
        .add(
            "setProperty addProvider insertProviderAt removeProvider",
            outside_world,
        );
    table
        .class("sun/security/jca/ProviderConfig")
        .add("getProvider", provider);
    (table.class(PROVIDER))
        .notice(
            "put putAll putIfAbsent remove clear load replace replaceAll merge compute \
             computeIfAbsent computeIfPresent",
            changes_provider,
        )
        .notice(
            "getVersion getVersionStr getInfo toString getService getServices get getProperty \
             getOrDefault keys keySet elements entrySet values forEach",
            |vm, args| {
                let is_shown = is_shared(vm, args[0])? && !is_called_by_jdk(vm);
                varies_if(vm, is_shown)
            },
        );
    // These read devices. `SecureRandom` has natives of its own.
    (table.class(
        "sun/security/provider/NativePRNG sun/security/provider/NativePRNG$Blocking \
         sun/security/provider/NativePRNG$NonBlocking",
    ))
    .add("<clinit>", nothing);
    // Since Java 9 the strength of keys has no limit.
    (table.class("javax/crypto/JceSecurity"))
        .add("<clinit> getVerificationResult", nothing)
        .add("canUseProvider", yes);
    (table.class("javax/crypto/Cipher")).add("getConfiguredPermission", |vm, _| {
        vm.get_static("javax/crypto/CryptoAllPermission", "INSTANCE")
    });
    // What these accept is up to the settings of the machine.
    (table.class(
        "java/security/KeyStore java/security/Policy javax/net/ssl/SSLContext \
         javax/net/ssl/TrustManagerFactory javax/net/ssl/KeyManagerFactory \
         java/security/cert/CertPathValidator java/security/cert/CertPathBuilder \
         javax/security/auth/login/Configuration",
    ))
    .add(
        "getInstance getDefault getDefaultType getDefaultAlgorithm getConfiguration",
        unsupported,
    );
}

/// Whether a provider is one of the JDK's, which all tests share.
fn is_shared(vm: &mut Vm, provider: Value) -> Run<bool> {
    let provider = vm.non_null(provider)?;
    Ok(vm.class_of(provider).origin == Origin::Jdk)
}

/// Only its own constructor may fill a shared provider.
fn changes_provider(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let is_new = (vm.stack().take_while(|it| vm.is_jdk(it.0.class)))
        .any(|(it, _)| it.is_constructor() && vm.program.extends(it.class, PROVIDER));
    match is_shared(vm, args[0])? && !is_new {
        true => outside_world(vm, args).map(drop),
        false => Ok(()),
    }
}

/// For the JDK, any setting but the list of providers counts as unset.
fn property(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let key = vm.text(args[0])?;
    let number = key
        .strip_prefix("security.provider.")
        .and_then(|it| it.parse::<usize>().ok());
    let name = number.and_then(|it| PROVIDERS.get(it.checked_sub(1)?));
    let value = Value::from(name.map(|it| vm.literal(it.0)).transpose()?);
    Ok(value.unstable_if(!is_called_by_jdk(vm)))
}

fn provider(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let name = vm.field_of(args[0], "provName")?;
    let name = vm.text(name)?;
    if let Some(class) = PROVIDERS
        .iter()
        .find_map(|it| it.1.filter(|_| it.0 == name))
    {
        return once(vm, "instance", class);
    }
    // Only a search for an algorithm may go on without the others, and not one for a provider's name.
    let is_by_name = vm.stack().take(3).any(|it| it.0.name == "getIndex");
    let mut callers = vm.stack().map(|it| &vm.program.class(it.0.class).name);
    let asker = callers.find(|it| !it.starts_with("sun/") && !it.ends_with("Security"));
    match asker.is_some_and(|it| is_listed(COMPLETE, it)) && !is_by_name {
        true => Ok(Value::NULL),
        false => Err(Reason::Unsupported.stop("a security provider that a JVM may lack")),
    }
}
