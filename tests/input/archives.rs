//! The kinds of archive, and class paths that lack something.

use std::path::PathBuf;
use std::process::Command;

use sjvm::{Settings, Vm, WatchPlan};

use crate::files::{MANIFEST, TAX, TILL, compiled, generate, jar, java_home, open, write};

const AWKWARD: &str = "my Läden 店 100%";
const OLD_RATE: i32 = 7;
const NEW_RATE: i32 = 19;

/// Tells which `Tax` the class path leads to.
fn rate(classpath: &[PathBuf]) -> i32 {
    let (program, plan) = (open(classpath), WatchPlan::default());
    let mut vm = Vm::new(&program, Settings::default(), &plan).unwrap();
    vm.invoke("shop/Tax", "rate()I", &[]).unwrap().as_int()
}

/// A modular jar, with the newer `Tax` under a version.
fn versioned(manifest: &str, version: u16) -> Vec<u8> {
    jar(&[
        (MANIFEST, manifest.as_bytes()),
        (TAX, &compiled("shop", TAX)),
        (
            &format!("META-INF/versions/{version}/{TAX}"),
            &compiled("newer", TAX),
        ),
        (
            "module-info.class",
            &compiled("module", "module-info.class"),
        ),
    ])
}

#[test]
fn a_multi_release_jar_gives_the_newest_class_that_the_jdk_takes() {
    let folder = tempfile::tempdir().unwrap();
    for (manifest, version, expected) in [
        ("Multi-Release: true\r\n", 17, NEW_RATE),
        ("Multi-Release: true\r\n", 21, OLD_RATE),
        ("Multi-Release: false\r\n", 17, OLD_RATE),
    ] {
        let classpath = [write(&folder, "tax.jar", &versioned(manifest, version))];
        assert_eq!(rate(&classpath), expected, "{manifest} {version}");
        assert_eq!(open(&classpath).class_names(), ["shop/Tax"]);
    }
}

#[test]
fn a_manifest_adds_entries_right_after_its_jar() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join(AWKWARD);
    let manifest = b"Class-Path: absent.jar app.jar lib/a%20b.j\r\n ar\r\n";
    let app = jar(&[(MANIFEST, manifest), (TILL, &compiled("shop", TILL))]);
    let library = jar(&[(MANIFEST, b"Class-Path: ../app.jar ../classes/\n")]);
    write(&folder, "lib/a b.jar", &library);
    write(folder.join("classes"), TAX, &compiled("newer", TAX));
    let later = write(&folder, "later.jar", &jar(&[(TAX, &compiled("shop", TAX))]));
    let classpath = [write(&folder, "app.jar", &app), later];
    assert_eq!(rate(&classpath), NEW_RATE);
    assert!(generate(&classpath).1.contains("Till.gross("));
}

/// javac follows manifests on its own, so this goes as far as the checking JVM.
#[test]
fn a_manifest_entry_that_is_no_jar_is_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let absolute = folder.path().join("empty.jar").display().to_string();
    let manifest = format!("Class-Path: file:{absolute} cut.jar native.so Tax.class tax.jar\n");
    let tax = jar(&[(TAX, &compiled("shop", TAX))]);
    for (name, bytes) in [
        ("empty.jar", &b""[..]),
        ("cut.jar", &tax[..tax.len() / 2]),
        ("native.so", b"\x7fELF"),
        ("Tax.class", &compiled("shop", TAX)),
        ("tax.jar", &tax),
    ] {
        write(&folder, name, bytes);
    }
    let till = compiled("shop", TILL);
    let app = jar(&[(MANIFEST, manifest.as_bytes()), (TILL, &till)]);
    let (_, suite) = generate(&[write(&folder, "app.jar", &app)]);
    assert!(suite.contains("Till.gross("), "{suite}");
}

#[test]
fn the_parts_of_spring_boot_and_war_archives_are_entries() {
    let root = tempfile::tempdir().unwrap();
    let archive = |inside: &str| {
        let bytes = jar(&[
            ("org/springframework/boot/loader/JarLauncher.class", b""),
            (
                &format!("{inside}/lib/tax.jar"),
                &versioned("Multi-Release: true\n", 17),
            ),
            (&format!("{inside}/classes/{TILL}"), &compiled("shop", TILL)),
        ]);
        [write(root.path().join(AWKWARD), "app.jar", &bytes)]
    };
    for inside in ["BOOT-INF", "WEB-INF"] {
        let program = open(&archive(inside));
        assert_eq!(program.class_names(), ["shop/Till", "shop/Tax"]);
        let unpacked = Vec::from_iter(program.real_classpath().into_iter().map(|it| it.path));
        assert_eq!(rate(&unpacked[..2]), NEW_RATE);
        drop(program);
        assert!(!unpacked[0].exists());
    }
    assert!(generate(&archive("BOOT-INF")).1.contains("Till.gross("));
}

#[test]
fn a_missing_or_damaged_dependency_costs_only_its_paths_and_is_named() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, TILL, &compiled("shop", TILL));
    for cause in [
        "class shop.Tax is not on the class path",
        "Tax.class: it is damaged",
    ] {
        let (report, source) = generate(&[folder.path().into()]);
        assert!(source.contains("Till.net(") && !source.contains("Till.gross("));
        let detail = report["endings"][0]["detail"].as_str().unwrap();
        assert!(detail.contains(cause), "{detail}");
        write(&folder, TAX, &compiled("shop", TAX)[..100]);
    }
}

/// The checking JVM refuses a class in such a package, as any JVM does.
#[test]
fn the_suite_of_a_signed_or_sealed_class_lies_in_another_package() {
    let folder = tempfile::tempdir().unwrap();
    let packed = |name: &str, manifest: &[u8]| {
        let (till, tax) = (compiled("shop", TILL), compiled("shop", TAX));
        let files = [(MANIFEST, manifest), (TILL, &till), (TAX, &tax)];
        write(&folder, name, &jar(&files))
    };
    let signed = packed("signed.jar", b"Manifest-Version: 1.0\r\n");
    let run = |tool: &str, arguments: &str| {
        let mut command = Command::new(java_home().join("bin").join(tool));
        command.args(["-keystore", "keys", "-storepass", "fixture"]);
        let output = command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    };
    run(
        "keytool",
        "-genkeypair -alias shop -keyalg EC -dname CN=shop",
    );
    run("jarsigner", "signed.jar shop");
    for archive in [signed, packed("sealed.jar", b"Sealed: true\r\n")] {
        let suite = generate(&[archive]).1;
        assert!(suite.contains("package generated.shop;"), "{suite}");
        assert!(suite.contains("import shop.Till;"), "{suite}");
    }
}
