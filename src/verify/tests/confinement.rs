//! Each guard is tried on files and listeners that its test sets up.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use super::*;

/// Passes only if the statement fails with an `IOException`.
fn refused(statement: &str) -> String {
    format!("assertThrows(java.io.IOException.class, () -> {{ {statement} }});")
}

#[track_caller]
fn all_pass(verifier: &mut Verifier, bodies: &[String]) {
    let imports = format!("{JUNIT5} import java.io.*; import java.net.*; import java.nio.file.*;");
    let bodies: Vec<_> = bodies.iter().map(String::as_str).collect();
    let verdict = check_on(verifier, &imports, 17, &bodies);
    assert_eq!(verdict, Verdict::Ran(vec![], vec![]));
}

#[test]
fn nothing_outside_its_folder_can_be_changed() {
    let outside = tempfile::tempdir().unwrap();
    let (file, new) = (outside.path().join("file"), outside.path().join("new"));
    fs::write(&file, "mine").unwrap();
    let before = fs::metadata(&file).unwrap();
    let bodies = [
        format!(
            "assertEquals(\"mine\", assertDoesNotThrow(() -> Files.readString(Path.of({file:?}))));"
        ),
        refused(&format!("Files.writeString(Path.of({file:?}), \"x\");")),
        refused(&format!("Files.createFile(Path.of({new:?}));")),
        refused(&format!("Files.createDirectory(Path.of({new:?}));")),
        refused(&format!(
            "Files.move(Path.of({file:?}), Path.of(\"taken\"));"
        )),
        refused(&format!(
            "Files.createLink(Path.of(\"link\"), Path.of({file:?}));"
        )),
        format!("assertFalse(new File({file:?}).delete());"),
        format!("assertFalse(new File({file:?}).setLastModified(1));"),
        format!("assertFalse(new File({file:?}).setExecutable(true));"),
        "assertDoesNotThrow(() -> Files.delete(Files.createTempFile(\"own\", null)));".into(),
    ];
    with_shared(|verifier| all_pass(verifier, &bodies));
    let after = fs::metadata(&file).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
    assert_eq!(after.permissions(), before.permissions());
    assert_eq!(after.modified().unwrap(), before.modified().unwrap());
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 1);
}

#[test]
fn no_listener_is_reached_and_no_program_starts() {
    let outside = tempfile::tempdir().unwrap();
    let (socket, script) = (outside.path().join("socket"), outside.path().join("script"));
    fs::write(&script, "#!/bin/sh\n").unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(&socket).unwrap();
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|it| it.unwrap().port());
    let bodies = [
        format!("new Socket(\"127.0.0.1\", {tcp_port});"),
        format!(
            "new DatagramSocket().send(new DatagramPacket(new byte[1], 1, \
             new InetSocketAddress(\"127.0.0.1\", {udp_port})));"
        ),
        format!("java.nio.channels.SocketChannel.open(UnixDomainSocketAddress.of({socket:?}));"),
        format!("new ProcessBuilder({script:?}).start();"),
    ];
    with_shared(|verifier| all_pass(verifier, &bodies.map(|it| refused(&it))));
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    unix.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err() && unix.accept().is_err());
}

#[test]
fn the_environment_is_fixed_and_the_folders_are_private() {
    with_shared(|verifier| {
        let root = verifier.installation.folder.path().to_owned();
        let mode = fs::metadata(root.parent().unwrap()).unwrap().permissions();
        assert_eq!(mode.mode() & 0o777, 0o700);
        let (home, tmp) = (root.join("home"), root.join("tmp"));
        let bodies = [
            format!(
                "assertEquals(Map.of(\"LC_ALL\", \"C.UTF-8\", \"HOME\", {home:?}, \"TMPDIR\", {tmp:?}), \
                 System.getenv());"
            ),
            format!("assertEquals({home:?}, System.getProperty(\"user.home\"));"),
            format!("assertEquals({tmp:?}, System.getProperty(\"java.io.tmpdir\"));"),
            "assertEquals(\"suitesmith\", System.getProperty(\"user.name\"));".into(),
        ];
        all_pass(verifier, &bodies);
    });
}

#[test]
fn a_message_names_neither_our_folder_nor_the_home() {
    let home = std::env::home_dir().unwrap();
    let body = format!("throw new Error(System.getProperty(\"user.dir\") + \" \" + {home:?});");
    let Verdict::Ran(failures, _) = check(&[&body]) else {
        panic!("it does not compile")
    };
    assert_eq!(failures[0].message, "java.lang.Error: <temporary>/work ~");
}

#[test]
fn logging_set_ups_and_withheld_resources_are_not_found() {
    let mut classpath = judge::jars(&[
        "org.slf4j:slf4j-api:2.0.13",
        "ch.qos.logback:logback-core:1.5.6",
        "ch.qos.logback:logback-classic:1.5.6",
        "log4j:log4j:1.2.17",
        "org.apache.logging.log4j:log4j-api:2.23.1",
        "org.apache.logging.log4j:log4j-core:2.23.1",
    ])
    .unwrap();
    classpath.push(judge::workspace().join("testdata/verify/resources"));
    let mut withheld = Withheld::default();
    withheld.insert("conf/Secret.txt", "git ignores");
    let jdk = Jdk::pinned().unwrap();
    let classpath = Vec::from_iter(classpath.into_iter().map(ListedEntry::from));
    let mut verifier = Verifier::new(jdk.home(), &classpath, &withheld).unwrap();
    verifier.test_time_limit = PATIENCE;
    let bodies = [
        "org.slf4j.LoggerFactory.getLogger(\"a\").error(\"failed\");",
        "org.apache.log4j.Logger.getLogger(\"a\").error(\"failed\");",
        "org.apache.logging.log4j.LogManager.getLogger(\"a\").error(\"failed\");",
        "assertEquals(0, java.util.logging.Logger.getLogger(\"\").getHandlers().length);",
        "assertNotNull(getClass().getResource(\"/conf/public.txt\"));",
        "assertNull(getClass().getResourceAsStream(\"/conf/Secret.txt\"));",
        "assertNull(getClass().getResourceAsStream(\"../conf/./Secret.txt\"));",
        "assertEquals(0, getClass().getClassLoader().resources(\"conf/Secret.txt\").count());",
    ];
    all_pass(&mut verifier, &bodies.map(String::from));
    // Each set-up names a file in the home folder, where the JVM may write.
    let home = verifier.installation.folder.path().join("home");
    assert_eq!(fs::read_dir(home).unwrap().count(), 0);
}
