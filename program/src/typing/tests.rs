//! All that compilers write is accepted.

use std::path::PathBuf;

use crate::{ClassId, Insn, LinkError, Program};

fn errors_in(program: &Program, class: ClassId) -> Vec<LinkError> {
    let mut errors = Vec::new();
    for method in program.methods_of(class) {
        errors.extend(program.code(method.id).err());
        for insn in program.insns(method.id) {
            if let Insn::InvokeDynamic { site, .. } = insn
                && site.lambda_target().is_some()
            {
                errors.extend(program.lambda_class(class, site).err());
            }
        }
    }
    errors
}

fn assert_accepted(jar: PathBuf) {
    let program = crate::fixtures::open(&judge::Jdk::pinned().unwrap(), &[jar]);
    let names = program.class_names();
    let refused: Vec<_> = (names.iter())
        .flat_map(|name| match program.load(name) {
            Ok(class) => errors_in(&program, class),
            Err(error) => vec![error],
        })
        .filter(|error| !matches!(error, LinkError::Missing(_)))
        .collect();
    assert!(!names.is_empty() && refused.is_empty(), "{refused:#?}");
}

#[test]
fn the_code_of_javac_kotlin_and_scala_is_accepted() {
    let jars = judge::jars(&[
        judge::JUNIT,
        // This one has subroutines.
        "junit:junit:3.8.1",
        "org.jetbrains.kotlin:kotlin-stdlib:1.9.24",
        "org.scala-lang:scala-library:2.13.14",
    ]);
    jars.unwrap().into_iter().for_each(assert_accepted);
}
