use std::sync::LazyLock;

use itertools::Itertools;
use program::{Method, Program};
use seqgen::{Effects, LocationId};

use super::EffectAnalysis;
use super::families::Families;
use super::locations::Place;

static PROGRAM: LazyLock<Program> = LazyLock::new(|| crate::fixtures::program("effects"));

fn analysis(subject: &str) -> EffectAnalysis<'static> {
    EffectAnalysis::new(&PROGRAM, &PROGRAM.nest(PROGRAM.load(subject).unwrap()))
}

/// A method by its name, and perhaps the start of its descriptor.
fn method(class: &str, start: &str) -> &'static Method {
    let mut methods = PROGRAM.methods_of(PROGRAM.load(class).unwrap());
    let is_it = |method: &&Method| match start.split_once('(') {
        Some((name, rest)) => method.name == name && method.descriptor[1..].starts_with(rest),
        None => method.name == start,
    };
    methods.find(is_it).unwrap()
}

fn effects(analysis: &mut EffectAnalysis, class: &str, name: &str) -> Effects {
    analysis.of_call(method(class, name).id, None).effects
}

fn labels(analysis: EffectAnalysis, sets: [&[LocationId]; 2]) -> [String; 2] {
    let locations = analysis.into_locations();
    sets.map(|ids| {
        let labels = ids.iter().map(|id| locations[id.index()].label());
        labels.sorted().join(", ")
    })
}

#[track_caller]
fn check(class: &str, name: &str, reads: &str, writes: &str) {
    let mut analysis = analysis(class);
    let effects = effects(&mut analysis, class, name);
    let is_complete = analysis.is_complete();
    let found = labels(analysis, [&effects.reads, &effects.writes]);
    assert!(is_complete);
    assert_eq!(found, [reads, writes], "{class}.{name}");
}

fn overlap(a: &[LocationId], b: &[LocationId]) -> bool {
    a.iter().any(|location| b.contains(location))
}

fn defines(class: &str, writer: &str, reader: &str) -> bool {
    let mut analysis = analysis(class);
    let [writer, reader] = [writer, reader].map(|name| effects(&mut analysis, class, name));
    overlap(&writer.writes, &reader.reads)
}

#[test]
fn summaries_follow_recursion_overrides_and_lambdas() {
    check("Calls", "ping", "Calls.even", "Calls.even, Calls.odd");
    check("Calls", "pong", "Calls.even", "Calls.even, Calls.odd");
    let sides = "Calls$Rectangle.height, Calls$Square.side";
    check("Calls", "measure", sides, "");
    check("Calls", "draw", "Calls.seed", "");
    check("Calls", "count", "Calls.total", "Calls.total");
}

#[test]
fn overrides_come_from_the_class_path_index() {
    let mut analysis = analysis("Casts");
    let area = method("Calls$Square", "area").id;
    let with_overrides = analysis.of_call(area, None).effects.reads;
    let alone = analysis.read_directly(area);
    let [with_overrides, alone] = labels(analysis, [&with_overrides, &alone]);
    assert_eq!(with_overrides, "Calls$Rectangle.height, Calls$Square.side");
    assert_eq!(alone, "Calls$Square.side");
}

#[test]
fn beyond_the_limit_far_classes_are_left_out_and_it_says_so() {
    let mut analysis = analysis("Casts");
    analysis.fixpoint.max_bodies = 0;
    let effects = effects(&mut analysis, "Calls$Square", "area");
    assert!(!analysis.is_complete());
    let found = labels(analysis, [&effects.reads, &effects.writes]);
    assert_eq!(found, ["Calls$Square.side", ""]);
}

#[test]
fn beyond_its_work_the_analysis_reads_only_what_is_near_a_test() {
    let mut analysis = analysis("Calls$Rectangle");
    analysis.fixpoint.evaluations_left = 0;
    let near = effects(&mut analysis, "Calls", "pong").writes;
    effects(&mut analysis, "Calls", "measureSquare");
    assert!(!analysis.is_complete());
    assert_eq!(
        labels(analysis, [&near, &[]]),
        ["Calls.even, Calls.odd", ""]
    );
}

#[test]
fn direct_accesses_share_their_locations_with_summaries() {
    let mut analysis = analysis("Calls");
    let odd = PROGRAM.find_field(PROGRAM.load("Calls").unwrap(), "odd");
    let reads = analysis.read_directly(method("Calls", "secret").id);
    assert_eq!(reads, [analysis.field_location(odd.unwrap())]);

    let reads = effects(&mut analysis, "Containers", "firstLeft").reads;
    let locations = &mut analysis.fixpoint.locations;
    let mut any = |array| locations.of(Place::Any(Families::of_array(array)));
    assert!(reads.contains(&any("[I")));
    assert!(!reads.contains(&any("[J")));
}

#[test]
fn new_objects_have_no_effects() {
    check("Fresh", "<init>()", "", "");
    check("Fresh", "describe", "", "");
    check("Calls", "measureSquare", "", "");
    check("Containers", "shout", "", "");
}

#[test]
fn an_object_that_may_be_old_has_effects() {
    check("Fresh", "<init>(L", "", "Fresh.next");
    for name in ["eitherOne", "laterInLoop", "inHandler", "throughField"] {
        check("Fresh", name, "", "Fresh.size");
    }
    assert!(defines("Fresh", "throughClone", "resize"));
}

#[test]
fn fields_keep_their_contents_apart() {
    let a = "any collection, contents of Containers.a";
    let b = "any collection, contents of Containers.b";
    check("Containers", "addA", a, "contents of Containers.a");
    check("Containers", "sizeA", a, "");
    check("Containers", "sizeB", b, "");
    assert!(defines("Containers", "addB", "sizeB"));
    assert!(!defines("Containers", "addB", "sizeA"));
    assert!(!defines("Containers", "addA", "sizeB"));
    assert!(defines("Containers", "addBToA", "sizeA"));
    assert!(!defines("Containers", "addBToA", "sizeB"));
}

#[test]
fn views_and_iterators_derive_from_their_source() {
    let a = "any collection, contents of Containers.a";
    let map = "any collection, contents of Containers.map";
    check("Containers", "firstOfA", a, "");
    check("Containers", "dropFirstOfA", a, "contents of Containers.a");
    check("Containers", "clearKeys", map, "contents of Containers.map");
    check("Containers", "look", map, "");
    assert!(defines("Containers", "advance", "advance"));
    assert!(defines("Containers", "sortA", "firstOfA"));
    assert!(defines("Containers", "visitA", "visitA"));
}

#[test]
fn objects_from_elsewhere_alias_by_type() {
    for (writer, reader) in [
        ("addGiven", "sizeA"),
        ("addA", "sizeGiven"),
        ("addTwin", "sizeOtherTwin"),
        ("fillLeft", "firstOf"),
    ] {
        assert!(defines("Containers", writer, reader), "{writer} {reader}");
    }
    assert!(!defines("Containers", "addGiven", "firstLeft"));
    assert!(!defines("Containers", "clear", "firstOf"));
}

#[test]
fn array_utilities_load_and_store() {
    let left = "contents of Containers.left, int[]";
    check("Containers", "firstLeft", left, "");
    let contents = "contents of Containers.left";
    check("Containers", "fillLeft", left, contents);
    assert!(defines("Containers", "fillLeft", "shift"));
    assert!(!defines("Containers", "shift", "firstLeft"));
    assert!(defines("Containers", "shift", "firstOf"));
}

#[test]
fn flows_through_library_code_are_found() {
    let methods = PROGRAM.methods_of(PROGRAM.load("Callbacks").unwrap());
    let (found, missed): (Vec<_>, Vec<_>) = methods
        .filter_map(|method| method.name.strip_prefix("write"))
        .partition(|case| defines("Callbacks", &format!("write{case}"), &format!("read{case}")));
    assert_eq!((found.len(), missed), (14, vec![]));
}

#[test]
fn inherited_library_methods_call_back() {
    let mut analysis = analysis("Callbacks");
    let digits = PROGRAM.load("Callbacks$Digits").unwrap();
    let is_empty = PROGRAM.find_method(digits, "isEmpty", "()Z").unwrap();
    let effects = analysis.of_call(is_empty, Some(digits)).effects;
    assert_eq!(
        labels(analysis, [&effects.reads, &effects.writes]),
        ["Callbacks$Digits.length", ""]
    );
}

#[test]
fn expected_calls_widen_megamorphic_ones() {
    let mut analysis = analysis("Containers");
    for name in ["<init>", "open"] {
        analysis.expect_call(method("Outside", name).id, None);
    }
    let reader = effects(&mut analysis, "java/lang/Iterable", "iterator");
    let writer = effects(&mut analysis, "Outside", "open");
    assert!(overlap(&writer.writes, &reader.reads));
}

#[test]
fn a_field_found_late_still_meets_earlier_summaries() {
    let mut analysis = analysis("Containers");
    let reader = effects(&mut analysis, "Containers", "sizeGiven");
    let writer = effects(&mut analysis, "Outside", "add");
    assert!(overlap(&writer.writes, &reader.reads));
}

#[test]
fn a_helper_that_fills_a_library_list_reaches_no_override() {
    assert!(!defines("Callbacks", "fillOwnList", "readInherited"));
    assert!(defines("Callbacks", "fill", "readInherited"));
}

#[test]
fn tested_types_come_from_parameters_only() {
    let tested = |name| {
        let summary = analysis("Casts").of_call(method("Casts", name).id, None);
        let names = summary.tested_types.iter();
        names
            .map(|&id| PROGRAM.class(id).simple_name())
            .collect_vec()
    };
    assert_eq!(tested("accepts"), ["Integer", "CharSequence"]);
    assert_eq!(tested("sum"), ["Short", "Byte"]);
}

#[test]
fn the_order_of_loading_changes_nothing() {
    let summarise = |program: &Program| {
        let nest = program.nest(program.load("Callbacks").unwrap());
        let mut analysis = EffectAnalysis::new(program, &nest);
        let methods = program.methods_of(nest[0]);
        let effects: Vec<_> = methods
            .map(|it| analysis.of_call(it.id, None).effects)
            .collect();
        (effects, analysis.into_locations())
    };
    let [plain, preloaded] = [(); 2].map(|()| crate::fixtures::program("effects"));
    for name in preloaded.class_names().iter().rev() {
        preloaded.load(name).unwrap();
    }
    assert_eq!(summarise(&plain), summarise(&preloaded));
}
