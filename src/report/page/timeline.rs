//! Draws how the coverage rose during the search.

use super::axis_label;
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
    let share = |it: &Moment| it.branches_covered as f64 / branches as f64;
    let point = |it: &Moment| (x(it.seconds), y(share(it)));

    *out += "<figure class=\"card\"><figcaption>Branches covered over time</figcaption>\
             <svg xmlns=\"http://www.w3.org/2000/svg\" class=\"timeline\" role=\"img\" \
             aria-label=\"Branches covered over time\" viewBox=\"0 0 510 196\">";
    for part in [0.0, 0.5, 1.0] {
        let (time, level) = (part * seconds, y(part));
        put!(out, "<path class=\"grid\" d=\"M{} {}", LEFT, level);
        put!(out, "H{}\"/>", RIGHT);
        let (share, moment) = (format!("{}%", part * 100.0), format!("{time:.2} s"));
        axis_label(out, (LEFT - 6.0, level + 4.0), "end", &share);
        axis_label(out, (x(time), BOTTOM + 18.0), "middle", &moment);
    }
    let steps = moments.iter().map(point).map(|(x, y)| format!("H{x}V{y}"));
    let line = format!("M{LEFT} {BOTTOM}{}", steps.collect::<String>());
    put!(out, "<path class=\"area\" d=\"{}V{}Z\"/>", line, BOTTOM);
    put!(out, "<path class=\"line\" d=\"{}\"/>", line);
    for it in moments {
        let (x, y) = point(it);
        put!(out, "<circle cx=\"{}\" cy=\"{}\" r=\"3\">", x, y);
        put!(out, "<title>{} branches", it.branches_covered);
        put!(out, " after round {}, at {} s", it.round, it.seconds);
        *out += "</title></circle>";
    }
    *out += "</svg></figure>";
}
