//! Writes small classes whose branches depend on fields, an array, a static and an argument object.

use std::fmt::Write;

use fastrand::Rng;

pub const CELL: &str = "public class Cell { int value; public void put(int p) { value = p; } }";

struct Method<'a> {
    rng: &'a mut Rng,
    /// What it may read and write. Few, so that some methods commute.
    places: Vec<&'static str>,
    takes_int: bool,
}

pub fn class(name: &str, seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let mut text = format!(
        "public class {name} {{ private static int s; private int a, b, c; \
         private final int[] row = new int[2]; private Cell held = new Cell();\n"
    );
    for number in 0..4 {
        let all = [
            "a",
            "a",
            "b",
            "b",
            "c",
            "s",
            "row[0]",
            "row[a & 1]",
            "held.value",
        ];
        let mut places: Vec<_> = (0..2).filter_map(|_| rng.choice(all)).collect();
        let (parameter, start, end) = match rng.u8(..8) {
            0 => ("Cell cell", "if (cell == held) c++;", "held = cell;"),
            1 => ("Cell cell", "", ""),
            2 => ("", "", ""),
            _ => ("int p", "", ""),
        };
        places.extend(parameter.starts_with("Cell").then_some("cell.value"));
        let takes_int = parameter == "int p";
        let mut method = Method {
            rng,
            places,
            takes_int,
        };
        let body = method.statement(2) + &method.statement(1);
        let (result, end) = match end.is_empty() && rng.u8(..6) == 0 {
            true => ("Cell", "return held;"),
            false => ("void", end),
        };
        _ = writeln!(
            text,
            "public {result} m{number}({parameter}) {{ {start} {body} {end} }}"
        );
    }
    text + "}"
}

impl Method<'_> {
    fn place(&mut self) -> String {
        self.places[self.rng.usize(..self.places.len())].into()
    }

    fn value(&mut self) -> String {
        match self.rng.u8(..6) {
            0..=2 if self.takes_int => "p".into(),
            0 | 3 => self.place() + " + 1",
            4 => self.place(),
            _ => self.rng.u8(1..3).to_string(),
        }
    }

    fn statement(&mut self, depth: u8) -> String {
        if depth == 0 || self.rng.u8(..4) == 0 {
            return match self.rng.u8(..4) {
                0 => String::new(),
                _ => format!("{} = {};", self.place(), self.value()),
            };
        }
        let relation = ["==", "==", "<", ">", "!="][self.rng.usize(..5)];
        let (left, right) = (self.place(), self.value());
        // An arm with no code would leave nothing to tell the two outcomes apart.
        let (then, otherwise) = (self.statement(depth - 1), self.statement(depth - 1));
        format!(
            "if ({left} {relation} {right}) {{ {{ int t = 0; }} {then} }} else {{ {otherwise} }}"
        )
    }
}
