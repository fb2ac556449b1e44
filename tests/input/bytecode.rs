//! Code that would not verify is refused.

use ristretto_classfile::ConstantPool;
use ristretto_classfile::attributes::{ArrayType, Attribute, Instruction as B};

use crate::files::{TAX, compiled, edited, open, write};

/// Why `static int rate()` is refused with this body.
fn refusal(body: impl FnOnce(&mut ConstantPool) -> Vec<B>) -> String {
    let bytes = edited(&compiled("shop", TAX), |file| {
        file.methods[1].attributes = vec![Attribute::Code {
            name_index: file.constant_pool.add_utf8("Code").unwrap(),
            max_stack: 4,
            max_locals: 4,
            code: body(&mut file.constant_pool),
            exception_table: Vec::new(),
            attributes: Vec::new(),
        }];
    });
    let folder = tempfile::tempdir().unwrap();
    write(&folder, TAX, &bytes);
    let program = open(&[folder.path().into()]);
    let rate = program.find_method(program.load("shop/Tax").unwrap(), "rate", "()I");
    program.code(rate.unwrap()).unwrap_err().to_string()
}

#[test]
#[rustfmt::skip]
fn a_value_cannot_be_used_as_what_it_is_not() {
    type Body = fn(B, u16) -> Vec<B>;
    let cases: [(Body, &str); 8] = [
        (|text, size| vec![text, B::Invokevirtual(size), B::Ireturn], "java.lang.String as java.util.BitSet"),
        (|text, _| vec![text, B::Arraylength, B::Ireturn], "java.lang.String as an array"),
        (|text, _| vec![text, B::Athrow], "java.lang.String as java.lang.Throwable"),
        (|text, _| vec![text, B::Areturn], "as the wrong type"),
        (|_, _| vec![B::Return], "does not return what it declares"),
        (|_, _| vec![B::Iconst_1, B::Newarray(ArrayType::Int), B::Iconst_0, B::Aaload, B::Athrow], "[I as an array of another type"),
        (|_, _| vec![B::Iconst_1, B::Istore_0, B::Ret(0)], "returns from no subroutine"),
        // Only one of the paths that meet has the wrong class.
        (|text, size| vec![B::Aconst_null, B::Iconst_0, B::Ifeq(5), B::Pop, text, B::Invokevirtual(size), B::Ireturn], "as java.util.BitSet"),
    ];
    for (body, expected) in cases {
        let message = refusal(|pool| {
            let class = pool.add_class("java/util/BitSet").unwrap();
            let size = pool.add_method_ref(class, "size", "()I").unwrap();
            body(B::Ldc_w(pool.add_string("a").unwrap()), size)
        });
        assert!(message.contains(expected) && message.contains("method rate"), "{message}");
    }
}
