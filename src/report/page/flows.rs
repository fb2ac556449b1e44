//! Draws each of the three graphs in three columns: sources, what flows, and sinks.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::axis_label;
use crate::report::details::{Flow, Graphs};
use crate::report::markup::put;

/// A drawing with more cannot be read. The style sheet has a colour for each flow.
const MAX_FLOWS: usize = 8;
const MAX_CALLS: usize = 18;

const ROW: usize = 26;
const HEADING: usize = 30;
const BOX_HEIGHT: usize = 20;
/// The left edge, width and most characters of each column.
const COLUMNS: [(usize, usize, usize); 3] = [(1, 290, 40), (420, 200, 27), (749, 290, 40)];
const WIDTH: usize = 1040;

/// `class` is left out of the names of its own members.
pub fn write(out: &mut String, graphs: &Graphs, class: &str) {
    let all = [
        (
            "Define-use",
            ["writes", "field", "reads"],
            &graphs.define_use,
        ),
        (
            "Store-load",
            ["stores", "array", "loads"],
            &graphs.store_load,
        ),
        (
            "Return-argument",
            ["returns", "type", "takes it"],
            &graphs.return_argument,
        ),
    ];
    let prefix = format!("{}.", class.rsplit('$').next().unwrap_or(class));
    let name = |call: usize| {
        let name = graphs.invokables.get(call).map_or("", String::as_str);
        name.strip_prefix(&prefix).unwrap_or(name)
    };
    for (title, headings, flows) in all {
        put!(out, "<figure class=\"card\"><figcaption>{}", title);
        if flows.is_empty() {
            *out += " <small>has no edges</small></figcaption></figure>\n";
            continue;
        }
        let layout = Layout::of(flows, &prefix);
        if !layout.is_whole {
            *out += " <small>only a part; <code>suitesmith graph</code> writes all of it</small>";
        }
        *out += "</figcaption>";
        layout.draw(out, (title, headings), &name, &prefix);
        *out += "</figure>\n";
    }
}

struct Layout<'a> {
    flows: Vec<&'a Flow>,
    /// The calls on each side, from the top.
    sides: [Vec<usize>; 2],
    is_whole: bool,
}

impl<'a> Layout<'a> {
    fn of(all: &'a [Flow], prefix: &str) -> Self {
        let mut flows: Vec<&Flow> = all.iter().collect();
        flows.sort_by_key(|it| Reverse(it.prominence(prefix)));
        flows.truncate(MAX_FLOWS);
        let (from, has_sources) = side(flows.iter().map(|it| &it.from));
        let (to, has_sinks) = side(flows.iter().map(|it| &it.to));
        Self {
            is_whole: flows.len() == all.len() && has_sources && has_sinks,
            flows,
            sides: [from, to],
        }
    }

    fn draw<'n>(
        &self,
        out: &mut String,
        (title, headings): (&str, [&str; 3]),
        name: &dyn Fn(usize) -> &'n str,
        prefix: &str,
    ) {
        let rows = (self.sides.iter().map(Vec::len)).fold(self.flows.len(), usize::max);
        // A short column is spread over the height of the longest.
        let middle = |at: usize, count: usize| HEADING + (2 * at + 1) * rows * ROW / (2 * count);
        *out += "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flows\" role=\"img\"";
        put!(out, " aria-label=\"{} graph\"", title);
        put!(out, " viewBox=\"0 0 {} {}\">", WIDTH, HEADING + rows * ROW);
        for ((left, width, _), heading) in COLUMNS.into_iter().zip(headings) {
            axis_label(out, (left + width / 2, 16), "middle", heading);
        }
        for (at, flow) in self.flows.iter().enumerate() {
            let y = middle(at, self.flows.len());
            put!(out, "<g class=\"flow hue{}\"><path d=\"", at);
            for (side, (calls, ends)) in self.sides.iter().zip([&flow.from, &flow.to]).enumerate() {
                let (left, right) = (COLUMNS[side].0 + COLUMNS[side].1, COLUMNS[side + 1].0);
                for (row, _) in calls.iter().enumerate().filter(|(_, it)| ends.contains(it)) {
                    let other = middle(row, calls.len());
                    let (from, to) = if side == 0 { (other, y) } else { (y, other) };
                    let bend = left.midpoint(right);
                    put!(out, "M{0} {1}C{2} {1} {2} {3}", left, from, bend, to);
                    put!(out, " {} {}l-5 -3m5 3l-5 3", right, to);
                }
            }
            *out += "\"/>";
            let via = flow.via.strip_prefix(prefix).unwrap_or(&flow.via);
            node(out, COLUMNS[1], y, via);
            *out += "</g>";
        }
        for (calls, column) in self.sides.iter().zip([COLUMNS[0], COLUMNS[2]]) {
            for (row, &call) in calls.iter().enumerate() {
                node(out, column, middle(row, calls.len()), name(call));
            }
        }
        *out += "</svg>";
    }
}

/// Orders the calls at one end of the flows by the mean position of their flows, so that few edges
/// cross. Also returns whether all of them fit.
fn side<'a>(ends: impl Iterator<Item = &'a Vec<usize>> + Clone) -> (Vec<usize>, bool) {
    let mut flows_of: IndexMap<usize, Vec<usize>> = IndexMap::new();
    for (flow, calls) in ends.clone().enumerate() {
        (calls.iter()).for_each(|&it| flows_of.entry(it).or_default().push(flow));
    }
    let fits = flows_of.len() <= MAX_CALLS;
    // Each flow keeps one call, so that none is drawn without an end.
    let firsts: Vec<usize> = ends.filter_map(|calls| calls.first().copied()).collect();
    flows_of.sort_by_key(|call, flows| (!firsts.contains(call), Reverse(flows.len())));
    flows_of.truncate(MAX_CALLS);
    flows_of.sort_by_key(|&call, flows| (100 * flows.iter().sum::<usize>() / flows.len(), call));
    (flows_of.into_keys().collect(), fits)
}

fn node(out: &mut String, (left, width, room): (usize, usize, usize), middle: usize, name: &str) {
    let label = match name.chars().count() > room {
        true => name.chars().take(room - 1).chain(['…']).collect(),
        false => name.to_string(),
    };
    *out += "<g>";
    if label != name {
        put!(out, "<title>{}</title>", name);
    }
    let top = middle - BOX_HEIGHT / 2;
    put!(out, "<rect x=\"{}\" y=\"{}\"", left, top);
    put!(out, " width=\"{}\" height=\"{}\"", width, BOX_HEIGHT);
    *out += " rx=\"5\"/>";
    put!(out, "<text x=\"{}\" y=\"{}\">", left + 7, middle + 4);
    put!(out, "{}</text></g>", label);
}
