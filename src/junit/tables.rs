//! Three or more tests that differ only in their values become one `@ParameterizedTest`.

use engine::harness::values::to_float;
use indexmap::IndexMap;
use itertools::Itertools;
use program::{STRING, Type};
use solver::Primitive;

use super::body::Draft;
use crate::java::{Annotation, Expr, Method, Variable};
use crate::suite::{capitalise, split};

const LEAST_ROWS: usize = 3;
const MOST_COLUMNS: usize = 4;
const LONGEST_ROW: usize = 80;
/// How the clauses of a test's name begin.
const OPENINGS: [&str; 4] = ["When", "With", "After", "For"];

pub fn merge(drafts: Vec<Draft>) -> Vec<Draft> {
    let mut names = Vec::from_iter(drafts.iter().map(|it| it.method.name.clone()));
    let mut groups: IndexMap<Method, Vec<Draft>> = IndexMap::new();
    for draft in drafts {
        groups
            .entry(shape(&draft.method).0)
            .or_default()
            .push(draft);
    }
    let mut merged = Vec::new();
    for group in groups.into_values() {
        let is_free = |it: &Draft| !names.contains(&it.method.name);
        match table(&group).filter(is_free) {
            Some(table) => {
                names.push(table.method.name.clone());
                merged.push(table);
            }
            None => merged.extend(group),
        }
    }
    merged.sort_by_key(|it| it.tests[0]);
    merged
}

fn type_of(literal: &Expr) -> Type {
    match *literal {
        Expr::Number(ty, _) => Type::Primitive(ty),
        _ => Type::class(STRING),
    }
}

/// A test without its name and with only the types of its literals, and those literals.
fn shape(method: &Method) -> (Method, Vec<Expr>) {
    let (mut shape, mut literals) = (
        Method {
            name: String::new(),
            ..method.clone()
        },
        Vec::new(),
    );
    let mut take = |it: &mut Expr| literals.push(std::mem::replace(it, Expr::Type(type_of(it))));
    shape
        .body
        .iter_mut()
        .for_each(|it| it.visit_literals(&mut take));
    (shape, literals)
}

fn table(group: &[Draft]) -> Option<Draft> {
    let first = group.first().filter(|_| group.len() >= LEAST_ROWS)?;
    group.iter().all(|it| it.helpers.is_empty()).then_some(())?;
    let rows = Vec::from_iter(group.iter().map(|it| shape(&it.method).1));
    let column = |at: usize| Vec::from_iter(rows.iter().map(|it| it[at].clone()));
    let columns = (0..rows[0].len())
        .map(column)
        .filter(|it| !it.iter().all_equal());
    let is_input = |values: &Vec<Expr>| first.literal_names.iter().any(|it| it.0 == values[0]);
    let columns = columns
        .unique()
        .sorted_by_key(|it| !is_input(it))
        .collect_vec();
    (1..=MOST_COLUMNS).contains(&columns.len()).then_some(())?;
    let mut parameters: Vec<Variable> = Vec::new();
    for values in &columns {
        let name_in = |(draft, value): (&Draft, &Expr)| {
            Some(
                draft
                    .literal_names
                    .iter()
                    .find(|it| it.0 == *value)?
                    .1
                    .clone(),
            )
        };
        let names: Option<Vec<String>> = group.iter().zip(values).map(name_in).collect();
        let name = names.and_then(|it| it.into_iter().all_equal_value().ok());
        let name = name.unwrap_or(first.expected_name.clone());
        let mut free = [name.clone(), format!("other{}", capitalise(&name))].into_iter();
        let name = free.find(|name| parameters.iter().all(|it| it.name != *name))?;
        parameters.push(Variable::new(type_of(&values[0]), name, None));
    }
    let (mut method, mut places) = (first.method.clone(), 0..);
    let mut replace = |it: &mut Expr| {
        let values = places.next().map(column);
        if let Some(at) = columns.iter().position(|it| Some(it) == values.as_ref()) {
            *it = Expr::name(&parameters[at].name);
        }
    };
    method
        .body
        .iter_mut()
        .for_each(|it| it.visit_literals(&mut replace));
    let marker = Annotation("org/junit/jupiter/params/ParameterizedTest", None);
    method.annotations.splice(..1, [marker, source(&columns)?]);
    let input = parameters
        .iter()
        .find(|it| it.name != first.expected_name)?;
    method.name = format!("{}For{}", common_stem(group), capitalise(&input.name));
    Some(Draft {
        tests: group.iter().flat_map(|it| it.tests.clone()).collect(),
        method: Method {
            parameters,
            ..method
        },
        checks: Vec::new(),
        helpers: Vec::new(),
        literal_names: Vec::new(),
        expected_name: String::new(),
    })
}

/// The words that all names start with, up to their first clause.
fn common_stem(group: &[Draft]) -> String {
    let all = Vec::from_iter(group.iter().map(|it| split(&it.method.name).collect_vec()));
    let is_common = |&at: &usize| all.iter().all(|it| it.get(at) == all[0].get(at));
    let mut common = (0..all[0].len())
        .take_while(is_common)
        .map(|at| all[0][at])
        .collect_vec();
    // The method's own name may have such a word.
    let outcome = common
        .iter()
        .position(|it| ["Returns", "Throws", "Calls", "Does"].contains(it));
    let clause = (outcome.unwrap_or(common.len()) + 1..common.len())
        .find(|&at| OPENINGS.contains(&common[at]));
    common.truncate(clause.unwrap_or(common.len()));
    match common.last() {
        Some(&"Returns") => common.concat() + "ExpectedValue",
        _ => common.concat(),
    }
}

/// `None` for values that JUnit would not read back as they are.
fn source(columns: &[Vec<Expr>]) -> Option<Annotation> {
    if let [only] = columns {
        let element = match only[0] {
            Expr::Text(_) => "strings",
            Expr::Number(Primitive::Int, _) => "ints",
            Expr::Number(Primitive::Long, _) => "longs",
            Expr::Number(Primitive::Char, _) => "chars",
            Expr::Number(Primitive::Double, _) => "doubles",
            _ => return None,
        };
        // A longer text would be put together by calls.
        let is_constant =
            |it: &Expr| !matches!(it, Expr::Text(text) if text.len() > LONGEST_ROW / 2);
        let values = Expr::name(element).assign(Expr::Array(None, only.clone()));
        let annotation = Annotation(
            "org/junit/jupiter/params/provider/ValueSource",
            Some(values),
        );
        return only.iter().all(is_constant).then_some(annotation);
    }
    let row = |at: usize| {
        let cells: Vec<String> = columns
            .iter()
            .map(|it| cell(&it[at]))
            .collect::<Option<_>>()?;
        Some(cells.join(", "))
            .filter(|it| it.len() <= LONGEST_ROW)
            .map(|it| Expr::text(&it))
    };
    let rows = (0..columns[0].len()).map(row).collect::<Option<_>>()?;
    Some(Annotation(
        "org/junit/jupiter/params/provider/CsvSource",
        Some(Expr::Array(None, rows)),
    ))
}

fn cell(value: &Expr) -> Option<String> {
    match *value {
        Expr::Number(Primitive::Boolean, bits) => Some((bits != 0).to_string()),
        Expr::Number(Primitive::Int | Primitive::Long, bits) => Some((bits as i64).to_string()),
        Expr::Number(ty @ Primitive::Double, bits) => Some(to_float(ty, bits))
            .filter(|it| it.is_finite())
            .map(|it| format!("{it:?}")),
        Expr::Text(ref text) => {
            let text = String::from_utf16(text)
                .ok()
                .filter(|it| it.len() <= LONGEST_ROW / 2)?;
            let is_bare =
                !text.is_empty() && text.trim() == text && !text.contains([',', '#', '"']);
            let is_readable = text
                .chars()
                .all(|it| (it.is_ascii_graphic() || it == ' ') && it != '\'');
            is_readable.then(|| if is_bare { text } else { format!("'{text}'") })
        }
        _ => None,
    }
}
