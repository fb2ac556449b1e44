//! Bytecode that no current compiler writes.

use ristretto_classfile::attributes::{Attribute, Instruction as B};
use ristretto_classfile::{
    ClassAccessFlags, ClassFile, ConstantPool, Method, MethodAccessFlags, Version,
};

use super::differential::compare;
use super::with_vm;
use crate::fixtures::open;
use crate::{Settings, Stop};

/// A folder with a class `Old`, whose method `run` is `code` with an `int` boxed at `box_at`.
fn assemble(mut code: Vec<B>, box_at: usize) -> tempfile::TempDir {
    let mut pool = ConstantPool::default();
    let integer = pool.add_class("java/lang/Integer").unwrap();
    let value_of = pool.add_method_ref(integer, "valueOf", "(I)Ljava/lang/Integer;");
    code.insert(box_at, B::Invokestatic(value_of.unwrap()));
    let method = Method {
        access_flags: MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC,
        name_index: pool.add_utf8("run").unwrap(),
        descriptor_index: pool.add_utf8("()Ljava/lang/Object;").unwrap(),
        attributes: vec![Attribute::Code {
            name_index: pool.add_utf8("Code").unwrap(),
            max_stack: 2,
            max_locals: 3,
            code,
            exception_table: Vec::new(),
            attributes: Vec::new(),
        }],
    };
    let file = ClassFile {
        version: Version::Java1_4 { minor: 0 },
        access_flags: ClassAccessFlags::PUBLIC,
        this_class: pool.add_class("Old").unwrap(),
        super_class: pool.add_class("java/lang/Object").unwrap(),
        constant_pool: pool,
        methods: vec![method],
        ..ClassFile::default()
    };
    let (folder, mut bytes) = (tempfile::tempdir().unwrap(), Vec::new());
    file.to_bytes(&mut bytes).unwrap();
    std::fs::write(folder.path().join("Old.class"), bytes).unwrap();
    folder
}

#[test]
fn subroutines_return_to_each_caller() {
    #[rustfmt::skip]
    let code = vec![
        B::Iconst_1, B::Istore_0, B::Jsr(8), B::Iinc(0, 5), B::Jsr(8),
        B::Iload_0, B::Areturn,
        // 8: triples the variable, and calls 15.
        B::Astore_1, B::Iload_0, B::Iconst_3, B::Imul, B::Istore_0, B::Jsr(15), B::Ret(1),
        B::Astore_2, B::Iinc(0, 1), B::Ret(2),
    ];
    let (jdk, folder) = (judge::Jdk::pinned().unwrap(), assemble(code, 6));
    compare(&jdk, &[folder.path().into()], &["Old".into()]);
}

#[test]
fn a_number_that_is_read_as_a_reference_ends_the_path() {
    let code = vec![
        B::Iconst_m1,
        B::Istore_0,
        B::Aload_0,
        B::Arraylength,
        B::Areturn,
    ];
    let folder = assemble(code, 4);
    let program = open(&judge::Jdk::pinned().unwrap(), &[folder.path().into()]);
    let result = with_vm(&program, Settings::default(), |vm| {
        vm.invoke("Old", "run()Ljava/lang/Object;", &[])
    });
    let Err(Stop::End(ending)) = result else {
        panic!("the method ran");
    };
    let cause = "it reads a variable as the wrong type";
    assert!(ending.detail.ends_with(cause), "{ending:?}");
}
