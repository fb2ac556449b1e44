//! Ctrl-C, kills, and output that cannot be written.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::sandbox::{Sandbox, finish};

fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let tries = (0..6000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        probe()
    });
    tries.unwrap_or_else(|| panic!("waited in vain for {what}"))
}

/// A process that has ended has no arguments, even before it is reaped.
fn is_running(id: &str) -> bool {
    fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|it| !it.is_empty())
}

/// Starts a command whose build hangs, and returns the processes of that build.
fn in_a_hanging_build(project: &Sandbox, command: &str) -> (Child, Vec<String>) {
    project.write("pom.xml", "");
    // Like Gradle's worker, one of them leaves the process group.
    let script =
        "sleep 100 & a=$!; setsid sleep 100 & echo $$ $a $! >ids.new; mv ids.new ids; wait";
    project.write("mvnw", script);
    let (ids, temporary) = (project.root.join("ids"), project.root.join("tmp"));
    _ = fs::remove_file(&ids);
    fs::create_dir_all(&temporary).unwrap();
    let mut command = project.command(command);
    let run = command.env("TMPDIR", temporary).spawn().unwrap();
    let ids = wait_for("the build", || fs::read_to_string(&ids).ok());
    (run, ids.split_whitespace().map(String::from).collect())
}

fn signal(project: &Sandbox, name: &str, ids: &str) {
    let kill = format!("kill -{name} {ids}");
    finish(project.tool("sh", "-c").arg(kill)).exits(0);
}

fn temporary_folders(project: &Sandbox) -> usize {
    fs::read_dir(project.root.join("tmp")).unwrap().count()
}

#[test]
fn ctrl_c_during_the_build_ends_all_its_processes() {
    let project = Sandbox::of(&[]);
    for (command, name) in [("generate", "INT"), ("check", "INT"), ("paths", "TERM")] {
        let (mut run, build) = in_a_hanging_build(&project, command);
        assert_eq!(temporary_folders(&project), 1);
        signal(&project, name, &run.id().to_string());
        let status = wait_for("the run to end", || run.try_wait().unwrap());
        assert_eq!(status.code(), Some(130));
        wait_for("the build to end", || {
            (!build.iter().any(|id| is_running(id))).then_some(())
        });
        assert_eq!(temporary_folders(&project), 0);
    }
}

#[test]
fn the_next_run_clears_only_the_folders_of_dead_runs() {
    let project = Sandbox::of(&[]);
    let next_run = || {
        let mut command = project.command("completions bash");
        finish(command.env("TMPDIR", project.root.join("tmp"))).exits(0);
    };
    project.write("tmp/suitesmith-notes/files/mine", "");
    project.write("elsewhere/suitesmith.lock", "");
    project.write("elsewhere/files/mine", "");
    std::os::unix::fs::symlink("../elsewhere", project.root.join("tmp/suitesmith-link")).unwrap();
    let (mut run, build) = in_a_hanging_build(&project, "generate");
    next_run();
    let while_alive = temporary_folders(&project);
    run.kill().and_then(|()| run.wait()).unwrap();
    signal(&project, "KILL", &build.join(" "));
    assert_eq!((while_alive, temporary_folders(&project)), (3, 3));
    next_run();
    assert_eq!(temporary_folders(&project), 2);
    for mine in ["tmp/suitesmith-notes", "elsewhere"] {
        assert!(project.root.join(mine).join("files/mine").exists());
    }
}

#[test]
fn a_full_stdout_is_an_error_and_a_closed_pipe_is_none() {
    let project = Sandbox::plain();
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for command in [
        "generate --class Square --json",
        "paths --class Square",
        "graph --class Square",
        "completions bash",
        "--help",
    ] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        (finish(project.command(command).stdout(full)).exits(2))
            .says("error: cannot write to stdout: No space left");
        finish(project.command(command).stdout(closed()).stderr(closed())).exits(0);
    }
    assert!((project.read("src/test/java/shapes/SquareGeneratedTest.java")).contains("@Test"));
    finish(project.command("generate --class Nothing").stderr(closed())).exits(2);
}

#[test]
fn a_run_under_nohup_outlives_a_hangup() {
    let project = Sandbox::of(&[]);
    project.write("pom.xml", "");
    project.write("mvnw", "kill -HUP $PPID; sleep 0.5; echo went on; exit 1");
    let mut nohup = project.tool("nohup", "");
    let ran = finish(nohup.args([env!("CARGO_BIN_EXE_suitesmith"), "check"]));
    ran.exits(2).says("went on");
}
