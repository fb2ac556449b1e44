//! Three or more tests that differ only in their values become one `@ParameterizedTest`. Where there
//! is no such thing, those of one line become the lines of one test.

use std::hash::Hash;

use engine::harness::values::to_float;
use indexmap::IndexMap;
use itertools::Itertools;
use program::{STRING, Type};
use solver::Primitive;

use super::body::Draft;
use crate::java::{Annotation, Expr, Method, Statement, Variable};
use crate::suite::{capitalise, split};

const LEAST_ROWS: usize = 3;
const MOST_COLUMNS: usize = 4;
const LONGEST_ROW: usize = 80;

pub fn merge(drafts: Vec<Draft>, has_tables: bool) -> Vec<Draft> {
    let mut names = Vec::from_iter(drafts.iter().map(|it| it.method.name.clone()));
    let mut merged = Vec::new();
    for group in grouped(drafts, |it| shape(&it.method).0) {
        let groups = match has_tables.then(|| table(&group)).flatten() {
            Some(table) => vec![(Some(table), group)],
            None => Vec::from_iter(grouped(group, |it| it.stem.clone()).map(|it| (list(&it), it))),
        };
        for (one, group) in groups {
            match one.filter(|it| !names.contains(&it.method.name)) {
                Some(one) => {
                    names.push(one.method.name.clone());
                    merged.push(one);
                }
                None => merged.extend(group),
            }
        }
    }
    merged.sort_by_key(|it| it.tests[0]);
    merged
}

fn grouped<K: Hash + Eq>(
    drafts: Vec<Draft>,
    key: fn(&Draft) -> K,
) -> impl Iterator<Item = Vec<Draft>> {
    let mut groups: IndexMap<K, Vec<Draft>> = IndexMap::new();
    for draft in drafts {
        groups.entry(key(&draft)).or_default().push(draft);
    }
    groups.into_values()
}

/// Single assertions on objects of their own, one below the other.
fn list(group: &[Draft]) -> Option<Draft> {
    let first = group.first()?;
    let has_namesakes = group
        .iter()
        .any(|it| it.method.name.ends_with("OtherInput"));
    let is_line = |it: &Draft| it.is_apart && matches!(it.method.body[..], [Statement::Expr(_)]);
    ((group.len() >= LEAST_ROWS || has_namesakes && group.len() > 1) && group.iter().all(is_line))
        .then_some(())?;
    let method = Method {
        name: first.stem.clone() + "ForSeveralInputs",
        body: group.iter().flat_map(|it| it.method.body.clone()).collect(),
        ..first.method.clone()
    };
    Some(Draft::of_several(group, method))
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
    Some(Draft::of_several(
        group,
        Method {
            parameters,
            ..method
        },
    ))
}

/// The words that the names of all start with, before their conditions.
fn common_stem(group: &[Draft]) -> String {
    let all = Vec::from_iter(group.iter().map(|it| split(&it.stem).collect_vec()));
    let is_common = |&at: &usize| all.iter().all(|it| it.get(at) == all[0].get(at));
    let common = (0..all[0].len())
        .take_while(is_common)
        .map(|at| all[0][at])
        .collect_vec();
    match common.last() {
        Some(&"Returns") => common.concat() + "ExpectedValue",
        _ => common.concat().trim_end_matches("To").into(),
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
