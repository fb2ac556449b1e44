//! Serialises an object and reads it back, as the helper of a suite does.

use program::MethodId;
use sjvm::{Run, Stop, Value};

use super::Runner;

const BYTES: &str = "java/io/ByteArrayOutputStream";
const OUT: &str = "java/io/ObjectOutputStream";
const IN: &str = "java/io/ObjectInputStream";

impl Runner<'_> {
    /// `None` if the test has put in what cannot be written, or could not cast what comes back.
    pub(super) fn round_trip(&mut self, original: Value, hook: MethodId) -> Run<Option<Value>> {
        let (program, class) = (self.vm.program, self.vm.program.method(hook).class);
        if original.as_object().is_none() {
            return Ok(None);
        }
        match self.reserialise(original) {
            Err(Stop::Throw(it))
                if program.extends(
                    self.vm.heap.class_of(it),
                    "java/io/NotSerializableException",
                ) =>
            {
                Ok(None)
            }
            copy => Ok(Some(copy?).filter(|it| {
                it.as_object()
                    .is_some_and(|it| self.vm.is_instance(it, class))
            })),
        }
    }

    fn reserialise(&mut self, original: Value) -> Run<Value> {
        let vm = &mut self.vm;
        let bytes = vm.invoke(BYTES, "<init>()V", &[])?;
        let out = vm.invoke(OUT, "<init>(Ljava/io/OutputStream;)V", &[bytes])?;
        vm.invoke(OUT, "writeObject(Ljava/lang/Object;)V", &[out, original])?;
        vm.invoke(OUT, "close()V", &[out])?;
        let written = vm.invoke(BYTES, "toByteArray()[B", &[bytes])?;
        let source = vm.invoke("java/io/ByteArrayInputStream", "<init>([B)V", &[written])?;
        let input = vm.invoke(IN, "<init>(Ljava/io/InputStream;)V", &[source])?;
        vm.invoke(IN, "readObject()Ljava/lang/Object;", &[input])
    }
}
