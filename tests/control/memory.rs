//! No query takes much memory, and what is left out for that is the same on every run.

use crate::run::Run;

#[test]
fn a_search_full_of_divisions_ends_in_little_memory_with_one_result() {
    let generate = |jobs: u32| {
        let flags = format!("--method mix --exhaustive --max-calls 1 --jobs {jobs}");
        let mut run = Run::start("generate", "NonLinear", &flags);
        let (report, suite) = run.generated();
        assert!(
            (1..400).contains(&run.peak_mebibytes),
            "{} MiB",
            run.peak_mebibytes
        );
        assert!(
            report["complete"] == false && report["leaves"]["unknown"] != 0,
            "{report}"
        );
        (report["leaves"].clone(), suite)
    };

    assert_eq!(generate(1), generate(2));
}
