//! Draws how the coverage rose during the search.

use crate::report::details::Moment;
use crate::report::markup::put;

const LEFT: f64 = 44.0;
const RIGHT: f64 = 484.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 172.0;

pub fn write(out: &mut String, moments: &[Moment], branches: usize) {
    let Some(last) = moments.last().filter(|_| branches > 0) else {
        return;
    };
    let seconds = last.seconds.max(0.001);
    let x = |time: f64| (LEFT + (RIGHT - LEFT) * time / seconds).round();
    let y = |share: f64| (BOTTOM - (BOTTOM - TOP) * share).round();
    let point = |it: &Moment| {
        (
            x(it.seconds),
            y(it.branches_covered as f64 / branches as f64),
        )
    };

    put!(
        out,
        "<figure class=\"card\"><figcaption>Branches covered over time</figcaption>"
    );
    put!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"timeline\" role=\"img\""
    );
    put!(
        out,
        " aria-label=\"Branches covered over time\" viewBox=\"0 0 510 196\">"
    );
    for part in [0.0, 0.5, 1.0] {
        put!(
            out,
            "<path class=\"grid\" d=\"M{} {}H{}\"/>",
            LEFT,
            y(part),
            RIGHT
        );
        put!(
            out,
            "<text class=\"axis\" x=\"{}\" y=\"{}\"",
            LEFT - 6.0,
            y(part) + 4.0
        );
        put!(out, " text-anchor=\"end\">{}%</text>", part * 100.0);
        put!(
            out,
            "<text class=\"axis\" x=\"{}\" y=\"{}\"",
            x(part * seconds),
            BOTTOM + 18.0
        );
        put!(
            out,
            " text-anchor=\"middle\">{} s</text>",
            format!("{:.2}", part * seconds)
        );
    }
    let steps = moments.iter().map(point).map(|(x, y)| format!("H{x}V{y}"));
    let line = format!("M{LEFT} {BOTTOM}{}", steps.collect::<String>());
    put!(
        out,
        "<path class=\"area\" d=\"{0}V{1}Z\"/><path class=\"line\" d=\"{0}\"/>",
        line,
        BOTTOM
    );
    for moment in moments {
        let (x, y) = point(moment);
        put!(
            out,
            "<circle cx=\"{}\" cy=\"{}\" r=\"3\"><title>{} branches",
            x,
            y,
            moment.branches_covered
        );
        put!(
            out,
            " after round {}, at {} s</title></circle>",
            moment.round,
            moment.seconds
        );
    }
    put!(out, "</svg></figure>");
}
