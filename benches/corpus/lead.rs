//! How much sooner than EvoSuite ends suitesmith has its coverage.

use std::path::Path;

use crate::Result;
use crate::plot::{self, Curves, Point};
use crate::subjects::{EvoSuite, Subject};
use crate::table::mean;

/// `runs` has, for each budget, a point for each class. Only the classes that EvoSuite loads count.
pub fn report(subjects: &[Subject], runs: &[Vec<Point>], plot: &Path) -> Result<()> {
    let loaded = subjects.iter().enumerate();
    let loaded: Vec<(usize, &EvoSuite)> = loaded
        .filter_map(|(at, it)| Some((at, it.evosuite.as_ref()?)))
        .collect();
    if loaded.is_empty() {
        return Err("EvoSuite wrote no suite".into());
    }
    println!("## Beside EvoSuite\n");
    println!(
        "| Class | EvoSuite % | Its own count % | Its time s | Our shortest run with as much, s | Times sooner |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let mut factors = Vec::new();
    for &(at, peer) in &loaded {
        let (percent, seconds) = (peer.percent, peer.seconds);
        let own_count = peer.timeline.last().unwrap_or(&f64::NAN);
        let as_good = runs.iter().map(|it| it[at]).filter(|it| it.1 >= percent);
        let as_good = as_good.min_by(|a, b| a.0.total_cmp(&b.0));
        let ours = as_good.map_or("never".into(), |it| format!("{:.2}", it.0));
        let (name, factor) = (
            subjects[at].name(),
            as_good.map_or(0.0, |it| seconds / it.0),
        );
        println!(
            "| {name} | {percent:.1} | {own_count:.1} | {seconds:.0} | {ours} | {factor:.0} |"
        );
        factors.push(factor);
    }
    factors.sort_by(f64::total_cmp);
    let median = factors[(factors.len() - 1) / 2].midpoint(factors[factors.len() / 2]);
    println!(
        "\nThe median of {} classes is {median:.0} times sooner.",
        factors.len()
    );

    let mean_point = |point: &dyn Fn(usize, &EvoSuite) -> Point| {
        let (seconds, percents): (Vec<_>, Vec<_>) =
            loaded.iter().map(|it| point(it.0, it.1)).unzip();
        (mean(&seconds), mean(&percents))
    };
    let searched = loaded.iter().map(|it| it.1.timeline.len()).min();
    let after = |second: usize| mean_point(&|_, it| (second as f64, it.timeline[second - 1]));
    let curves = Curves {
        ours: Vec::from_iter(runs.iter().map(|run| mean_point(&|at, _| run[at]))),
        its_search: Vec::from_iter((1..=searched.unwrap_or(0)).map(after)),
        its_suites: mean_point(&|_, it| (it.seconds, it.percent)),
    };
    plot::draw(&curves, plot)?;
    println!("The plot is `{}`.", plot.display());
    Ok(())
}
