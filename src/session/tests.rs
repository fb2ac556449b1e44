use std::ffi::OsString;
use std::path::Path;

use super::settings::{Layer, Layers};
use super::{Cancel, Client, Error, Event, Result, Run, Session};

const FIRST: &str = "shapes.Square";
const SECOND: &str = "shapes.round.Circle";

fn layers(out: &Path) -> Layers {
    let flags = format!("--rounds=2 --jobs=1 --force --class={FIRST} --class={SECOND} --classpath");
    let mut flags: Vec<OsString> = flags.split(' ').map(Into::into).collect();
    flags.push(judge::fixtures("testdata/projects/plain").unwrap().into());
    let jdk = judge::Jdk::pinned().unwrap();
    flags.extend(["--java-home".into(), jdk.home().into()]);
    flags.extend(["--out".into(), out.into()]);
    Layers {
        overrides: Layer::from_arguments(&flags).unwrap(),
        ..Layers::default()
    }
}

fn generate(session: &mut Session, layers: &Layers, cancels: fn(Event) -> bool) -> Result<Run> {
    let cancel = &Cancel::default();
    let on_event = &|event: Event| {
        if cancels(event) {
            cancel.request();
        }
    };
    session.generate(layers, Client::new(cancel, on_event))
}

#[test]
fn a_cancelled_run_returns_what_it_finished_and_the_session_goes_on() {
    let out = tempfile::tempdir().unwrap();
    let (layers, cancel) = (layers(out.path()), &Cancel::default());
    let client = Client::new(cancel, &|_| {});
    let mut session = Session::open(&layers.settings().unwrap().input, client).unwrap();
    let files = ["Square", "round/Circle"]
        .map(|it| out.path().join(format!("shapes/{it}GeneratedTest.java")));
    let in_search: fn(Event) -> bool = |it| matches!(it, Event::Searching { class: SECOND, .. });
    let in_selection: fn(Event) -> bool = |it| matches!(it, Event::Verifying { class: SECOND });

    for moment in [in_search, in_selection] {
        let Err(Error::Cancelled(Some(run))) = generate(&mut session, &layers, moment) else {
            panic!("the run was not cancelled");
        };

        let finished = Vec::from_iter(run.report.classes.iter().map(|it| it.class.as_str()));
        assert_eq!((finished, run.planned), (vec![FIRST], 2));
        assert!(files[0].exists() && !files[1].exists());
    }
    let run = generate(&mut session, &layers, |_| false).unwrap();
    assert!(run.report.classes.len() == 2 && files[1].exists());
}
