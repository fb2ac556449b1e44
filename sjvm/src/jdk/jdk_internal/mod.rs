//! `jdk.internal`: what the boot sequence would have set up.

mod memory;

use super::{Table, nothing, outside_world, yes};
use crate::machine::arrays::SLOTS_PER_STEP;
use crate::{Run, Stop, Value, Vm};

const VM: &str = "jdk/internal/misc/VM";
/// The last stage of the boot sequence.
const BOOTED: i32 = 4;

pub fn register(table: &mut Table) {
    memory::register(table);
    (table.class("jdk/internal/misc/CDS")).add(
        "<clinit> initializeFromArchive getRandomSeedForDumping",
        nothing,
    );
    (table.class(VM))
        .add("<clinit>", |vm, _| {
            vm.set_static(VM, "initLevel", BOOTED.into())?;
            Ok(Value::VOID)
        })
        .add(
            "getSavedProperty initializeFromArchive latestUserDefinedLoader0",
            nothing,
        )
        .add("isJavaLangInvokeInited", yes);
    (table.class("jdk/internal/access/SharedSecrets jdk/internal/misc/SharedSecrets"))
        .add("<clinit>", |vm, _| {
            // JDK 11 initialises classes through `Unsafe`. Later ones would start method handles.
            if vm.program.jdk().major() < 12 {
                Err(Stop::Decline)
            } else {
                Ok(Value::VOID)
            }
        })
        .add("getJavaLangAccess", |vm, _| {
            vm.initialise(vm.program.load("java/lang/System")?)?;
            Err(Stop::Decline)
        })
        .add("ensureClassInitialized", |vm, args| {
            let class = vm.class_argument(args[0])?;
            vm.initialise(class).map(|_| Value::VOID)
        })
        .add("getJavaLangRefAccess", |vm, _| {
            vm.invoke("java/lang/ref/Reference$1", "<init>()V", &[])
        })
        .add("getJavaLangReflectAccess", |vm, _| {
            vm.invoke("java/lang/reflect/ReflectAccess", "<init>()V", &[])
        });
    (table.class("jdk/internal/util/ArraysSupport")).add("vectorizedMismatch", skip_equal_elements);
    (table.class("jdk/internal/misc/PreviewFeatures")).add("isPreviewEnabled", nothing);
    (table.class("jdk/internal/misc/Signal")).add("handle raise", outside_world);
}

/// Skips the elements that are plainly equal, and leaves the rest to the caller's loop.
fn skip_equal_elements(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (length, scale) = (args[4], 1 << args[5].bits);
    let elements = |array: Value, offset: Value| {
        let array = array.as_object().filter(|_| offset.is_concrete())?;
        (vm.element_size(vm.heap.class_of(array))? == scale).then_some(())?;
        let start = offset.bits.checked_sub(16)? / scale;
        vm.heap.contents(array).get(start as usize..)
    };
    let skipped = match (elements(args[0], args[1]), elements(args[2], args[3])) {
        (Some(a), Some(b)) if length.is_concrete() => (a.iter().zip(b))
            .take(length.as_int().max(0) as usize)
            .take_while(|(a, b)| a == b && !a.is_unstable())
            .count(),
        _ => 0,
    };
    vm.charge(skipped / SLOTS_PER_STEP)?;
    // The complement of the number of elements that are left.
    Ok(vm.minus((skipped as i32 - 1).into(), length))
}
