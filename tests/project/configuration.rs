//! `suitesmith.toml`.

use crate::sandbox::{SUITES, Sandbox, finish};

#[test]
fn the_command_line_beats_a_section_which_beats_the_file() {
    let project = Sandbox::plain();
    let config = "version = 1
        classpath = ['classes']
        package = 'shapes'
        exclude = ['Limits']
        out = 'made'
        total-budget = '1h'
        seed = 1
        max-steps = 50_000

        [classes.'shapes.**']
        seed = 2
        [classes.Circle]
        seed = 3
        method = ['isPoint']
        framework = 'junit4'
        criterion = ['branch', 'exit']";
    project.write("suitesmith.toml", config);
    let mut from_below = project.command("generate --rounds 1 --max-steps 60000");
    finish(from_below.current_dir(project.root.join("text"))).exits(0);
    let flags = |class: &str| {
        let suite = project.read(&format!("made/shapes/{class}GeneratedTest.java"));
        let (_, rest) = suite.split_once("// From:").unwrap();
        let words = rest[..rest.find("// With:").unwrap()].split_whitespace();
        Vec::from_iter(words.filter(|it| *it != "//")).join(" ")
    };
    assert_eq!(
        flags("Square"),
        "--class=shapes.Square --rounds=1 --max-steps=60000 --seed=2"
    );
    assert_eq!(
        flags("round/Circle"),
        "--class=shapes.round.Circle --rounds=1 --criterion=branch --criterion=exit \
         --framework=junit4 --max-steps=60000 --method=isPoint --seed=3"
    );
    let circle = project.read("made/shapes/round/CircleGeneratedTest.java");
    assert!(circle.contains("org.junit.Test") && !circle.contains("diameter"));
    assert!(!project.root.join(SUITES).exists());
    project.run("check").exits(0).says("Circle: up to date");
    assert_eq!(project.chosen("--class text.Limits"), ["text.Limits"]);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let project = Sandbox::plain();
    let text = "\u{feff}# café\r\nclasspath = 'classes'\r\nclass = 'Circle'\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(order));
    for bytes in [
        text.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        project.write("suitesmith.toml", bytes);
        assert_eq!(project.chosen(""), ["shapes.round.Circle"]);
    }
}

#[test]
fn mistakes_are_named_with_their_line() {
    let project = Sandbox::plain();
    for (text, message) in [
        (
            "\nbugdet = '1s'",
            "line 2: unknown key `bugdet`; did you mean budget?",
        ),
        ("max_steps = 9", "did you mean max-steps?"),
        (
            "budget = 'soon'",
            "line 1: invalid value 'soon' for '--budget <TIME>'",
        ),
        (
            "budget = 1\nrounds = 2",
            "line 2: the argument '--budget <TIME>' cannot be used",
        ),
        ("json = 'yes'", "`json` takes true or false"),
        ("seed = [1, 2]", "`seed` takes one value"),
        (
            "novel = 1\nversion = 2",
            "line 2: this suitesmith reads only version 1",
        ),
        (
            "[classes.Circle]\nout = 'x'",
            "line 2: `out` holds for the whole run",
        ),
        (
            "[classes.shapes.Square]\nseed = 1",
            "put a name with dots in quotes",
        ),
        ("classes = ['Circle']", "`class` chooses classes"),
        ("\n\nseed = ", "suitesmith.toml, line 3: "),
    ] {
        project.write("suitesmith.toml", text);
        project.run("generate").exits(2).says(message);
    }
    project.run("generate --help").exits(0);
    project
        .run("generate --config absent.toml")
        .exits(2)
        .says("cannot read absent.toml");
}
