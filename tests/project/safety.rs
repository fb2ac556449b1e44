//! Nothing is lost.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::sandbox::{SUITES, Sandbox, files, finish};

const CIRCLE: &str = "src/test/java/shapes/round/CircleGeneratedTest.java";

/// Starts a run, and waits until it has finished one class.
fn under_way(project: &Sandbox, flags: &str) -> Child {
    let mut command = project.command(&format!("generate --class ** {flags}"));
    fs::create_dir_all(project.root.join("tmp")).unwrap();
    (command.process_group(0)).env("TMPDIR", project.root.join("tmp"));
    let mut run = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    (BufReader::new(run.stdout.take().unwrap()).read_line(&mut line)).unwrap();
    assert!(line.starts_with("shapes.Limits: "), "{line}");
    run
}

#[test]
fn a_persons_file_and_a_damaged_class_cost_only_their_own_suites() {
    let project = Sandbox::plain();
    project.write(CIRCLE, "class Mine {}");
    project.write("classes/shapes/Broken.class", "not a class");
    (project.run("generate --package shapes").exits(1))
        .says("CircleGeneratedTest.java was not written by suitesmith")
        .says("shapes.Broken got no suite: cannot load class")
        .says("shapes.Square: 4/4 branches");
    assert_eq!(project.read(CIRCLE), "class Mine {}");
    let blocked = project.run("generate --class Square --out suitesmith.toml/tests");
    blocked.exits(2).says("cannot write suitesmith.toml/tests");
}

#[test]
fn force_keeps_a_copy_of_each_persons_file_and_leaves_links_and_modes() {
    let project = Sandbox::plain();
    let (link, real) = (project.root.join(CIRCLE), project.root.join("Real.java"));
    project.write("Real.java", b"class Mine {} // \xff");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    symlink("../../../../../Real.java", &link).unwrap();
    let force = |flags: &str| project.run(&format!("generate --class Circle --force {flags}"));
    let copy = |number: u8| format!("{CIRCLE}.{number}.bak");

    force("").exits(0).says(&format!("is kept in {}", copy(1)));
    let edited = project.read("Real.java") + "// mine\n";
    project.write("Real.java", &edited);
    force("").exits(0).says(&format!("is kept in {}", copy(2)));
    force("--seed 1").exits(0);

    let first = project.root.join(copy(1));
    assert_eq!(fs::read(&first).unwrap(), b"class Mine {} // \xff");
    assert_eq!(project.read(&copy(2)), edited);
    assert_eq!(files(link.parent().unwrap()).len(), 3);
    assert!(link.is_symlink() && project.read("Real.java").contains("--seed=1"));
    for file in [&real, &first] {
        assert_eq!(
            fs::metadata(file).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    fs::remove_file(&real)
        .and_then(|()| fs::create_dir(&real))
        .unwrap();
    force("").exits(1).says("is not a file; move it away");
}

#[test]
fn a_killed_run_leaves_each_suite_old_or_new() {
    let project = Sandbox::plain();
    let suites = || files(&project.root.join(SUITES));
    let versions = ["--seed 0", "--seed 1"].map(|seed| {
        project.run(&format!("generate --class ** {seed}")).exits(0);
        suites()
    });
    let mut random = fastrand::Rng::with_seed(1);
    for kill in 0..4 {
        let mut run = under_way(&project, &format!("--force --seed {}", kill % 2));
        std::thread::sleep(Duration::from_millis(random.u64(..300)));
        run.kill().and_then(|()| run.wait()).unwrap();
        let left = suites();
        for file in versions[0].keys() {
            assert!(versions.iter().any(|it| it[file] == left[file]), "{file:?}");
        }
    }
    project.run("generate --class ** --seed 0").exits(0);
    assert_eq!(suites(), versions[0]);
}

#[test]
fn ctrl_c_keeps_and_reports_what_is_finished() {
    let project = Sandbox::plain();
    // Its goals cannot all be met, so the run is still going when the signal comes.
    let endless = "package text; public class Limits {
        public static boolean fits(long n) { return Long.toString(n).hashCode() * 2 == 1; } }";
    project.write("text/Limits.java", endless);
    project.recompile("text/Limits.java");
    let section = "[classes.'text.Limits']\nrounds = 1_000_000_000";
    project.write("suitesmith.toml", project.read("suitesmith.toml") + section);
    let run = under_way(&project, "");
    // As from a terminal, the signal goes to the whole group.
    finish(
        project
            .tool("sh", "-c")
            .arg(format!("kill -INT -{}", run.id())),
    )
    .exits(0);
    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stderr).contains("of 4 classes; run again"));
    let again = project.run("generate --class shapes.Limits").exits(0);
    again.says("shapes.Limits: unchanged");
    assert_eq!(fs::read_dir(project.root.join("tmp")).unwrap().count(), 0);
}

#[test]
#[ignore = "mounts a small file system, which `unshare` may not do in a container"]
fn a_full_disk_fails_the_class_and_keeps_its_old_suite() {
    let project = Sandbox::plain();
    project.run("generate --class ** --out before").exits(0);
    fs::create_dir(project.root.join("disk")).unwrap();
    let script = r#"mount -t tmpfs -o size=64k tmpfs disk && cp -R before/. disk || exit 9
        cat /dev/zero >disk/filler
        "$0" generate --class '**' --out disk --seed 1
        code=$?
        rm disk/filler && cp -R disk after && exit $code"#;
    let mut unshare = project.tool("unshare", "--map-root-user --mount sh -c");
    (finish(unshare.args([script, env!("CARGO_BIN_EXE_suitesmith")])).exits(1))
        .says("cannot write disk/text/LimitsGeneratedTest.java: No space left");
    let [before, after] = ["before", "after"].map(|it| files(&project.root.join(it)));
    assert_eq!(after, before);
}
