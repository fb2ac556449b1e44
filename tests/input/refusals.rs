//! Input that cannot be used gets exit code 2, and a message with the file and the cause.

use std::fs;
use std::path::{Path, PathBuf};

use ristretto_classfile::attributes::{AnnotationElement, Attribute};

use crate::files::{TAX, TILL, command, compiled, edited, jar, java_home, write};

#[track_caller]
fn assert_refused(entry: PathBuf, jdk: &Path, expected: &[&str]) {
    let out = tempfile::tempdir().unwrap();
    let output = command(&[entry], out.path())
        .env("JAVA_HOME", jdk)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(expected.iter().all(|it| message.contains(it)), "{message}");
}

fn extending(class: &str, superclass: &str) -> Vec<u8> {
    edited(&compiled("shop", class), |file| {
        file.super_class = file.constant_pool.add_class(superclass).unwrap();
    })
}

#[test]
fn a_class_that_a_jvm_would_not_load() {
    let (folder, till) = (tempfile::tempdir().unwrap(), compiled("shop", TILL));
    let versioned = |version: [u8; 4]| [&till[..4], &version, &till[8..]].concat();
    let annotated = edited(&till, |file| {
        let values = vec![
            AnnotationElement::Int {
                const_value_index: 1
            };
            30_000
        ];
        file.methods[0]
            .attributes
            .push(Attribute::AnnotationDefault {
                name_index: file.constant_pool.add_utf8("AnnotationDefault").unwrap(),
                element: AnnotationElement::Array { values },
            });
    });
    write(&folder, TAX, &extending(TAX, "shop/Till"));
    for (bytes, cause) in [
        (Vec::new(), "not a class file"),
        (till[..till.len() - 1].to_vec(), "cut short"),
        (compiled("shop", TAX), "it holds class shop.Tax"),
        (versioned([0, 0, 0, 70]), "compiled for Java 26"),
        (
            versioned([0, 0, 0, 65]),
            "compiled for Java 21, but the JDK is Java 17",
        ),
        (versioned([0xFF, 0xFF, 0, 61]), "--enable-preview"),
        (extending(TILL, "shop/Tax"), "is its own supertype"),
        (
            extending(TILL, "java/lang/String"),
            "cannot extend java.lang.String",
        ),
        (annotated, "more than 64 KiB of annotations"),
    ] {
        write(&folder, TILL, &bytes);
        assert_refused(folder.path().into(), &java_home(), &["Till.class", cause]);
    }
}

#[test]
fn an_archive_that_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let sound = jar(&[(TILL, &compiled("shop", TILL))]);
    let mut flipped = sound.clone();
    flipped[100] ^= 1;
    for (bytes, cause) in [
        (sound[..sound.len() / 2].to_vec(), "damaged or not a jar"),
        (flipped, "damaged"),
        (jar(&[(TILL, &vec![0; 65 << 20])]), "larger than 64 MiB"),
        (
            jar(&[("BOOT-INF/lib/a.jar", b"PK")]),
            "app.jar!/BOOT-INF/lib/a.jar: it is damaged",
        ),
    ] {
        assert_refused(
            write(&folder, "app.jar", &bytes),
            &java_home(),
            &["app.jar", cause],
        );
    }
    let class = write(&folder, TILL, &compiled("shop", TILL));
    assert_refused(class, &java_home(), &["Till.class", "give the folder"]);
}

#[test]
fn a_java_that_cannot_be_used() {
    let (folder, classes) = (
        tempfile::tempdir().unwrap(),
        judge::fixtures("testdata/input/shop").unwrap(),
    );
    let compressed = folder.path().join("compressed");
    let jlink = (judge::Jdk::pinned().unwrap().tool("jlink"))
        .args([
            "-J-XX:TieredStopAtLevel=1",
            "--add-modules",
            "java.base",
            "--compress=2",
        ])
        .arg("--output")
        .arg(&compressed)
        .status();
    assert!(jlink.unwrap().success());
    assert_refused(
        classes.clone(),
        &compressed,
        &["compressed", "jlink --compress"],
    );

    let (home, image) = (folder.path().join("jre"), java_home().join("lib/modules"));
    write(&home, "release", b"MODULES=\"java.base\"\n");
    let bytes = fs::read(image).unwrap();
    for (length, cause) in [
        (10, "lib/modules"),
        (100_000, "lib/modules"),
        (bytes.len(), "has no compiler"),
    ] {
        write(&home, "lib/modules", &bytes[..length]);
        assert_refused(classes.clone(), &home, &["jre", cause]);
    }

    // It lacks only `java` now, which an exhaustive search does not need before its end.
    write(&home, "release", b"");
    let output = command(&[classes], folder.path())
        .env("JAVA_HOME", home)
        .args(["--exhaustive", "--max-calls=1"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
}
