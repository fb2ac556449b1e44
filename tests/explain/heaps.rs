//! Lazy initialisation against brute force: on a real JVM, each small heap meets the condition of
//! exactly one path, and the method then does what that path says.

use std::fmt::Write;

use fastrand::Rng;
use itertools::Itertools;
use judge::{Jdk, PINNED_JDK};
use serde_json::Value;

use crate::run::{json, list, run, text};

const ON_LINKS: usize = 14;
const ON_ARRAYS: usize = 5;
/// All methods have them, so that one loop can call each.
const PARAMETERS: &str = "Node a, Node[] items, int i";

/// `Twig` differs from `Node` only in its class.
const CLASSES: &str = "
class Leaf extends Node { Node extra; @Override int weight() { return extra == null ? v : 7; } }
class Twig extends Node {}
class Node {
    int v;
    Node next;
    int weight() { return v + 1; }
    boolean repOk() {
        for (Node at = this; at.next != null; at = at.next) if (at.v > at.next.v || at.next == this || at.next == at || at.next == next && at != this) return false;
        return true;
    }
";

/// What chance would hardly write.
const WALKS: [&str; 2] = [
    "int sum = 0; Node at = this; for (int n = 0; at != null && n < 4; n++, at = at.next) sum += at.v; return sum;",
    "Node last = a, at = this; for (int n = 0; at != null && n < 3; n++) { Node rest = at.next; at.next = last; last = at; at = rest; } return last;",
];

const BRUTE_FORCE: &str = r#"
class BruteForce {
    static final Node[][] POOL = new Node[3][];
    static final Node[] HEAP = new Node[3];
    static Object predicted;

    static Node at(int index) { return index == 0 ? null : HEAP[index - 1]; }

    static int indexOf(Node node) { return node == null ? 0 : node == HEAP[0] ? 1 : node == HEAP[1] ? 2 : 3; }

    /** Each digit of `code` says an object's number, its link, and its class with a leaf's link. */
    static void build(int objects, int code) {
        int links = objects + 1, kinds = links + 2;
        for (int k = 0, rest = code; k < objects; k++, rest /= 2 * links * kinds) {
            HEAP[k] = POOL[k][Math.min(rest / (2 * links) % kinds, 2)];
        }
        for (int k = 0, rest = code; k < objects; k++, rest /= 2 * links * kinds) {
            HEAP[k].v = rest % 2;
            HEAP[k].next = at(rest / 2 % links);
            if (HEAP[k] instanceof Leaf leaf) leaf.extra = at(rest / (2 * links) % kinds - 2);
        }
    }

    static Node[] array(int code) {
        return code == 0 ? null : code == 1 ? new Node[0] : code < 5 ? new Node[] {at(code - 2)} : new Node[] {at((code - 5) % 3), at((code - 5) / 3)};
    }

    static long state(int objects, Node[] items) {
        long state = 0;
        for (int k = 0; k < objects; k++) {
            state = (state * 1009 + HEAP[k].v) * 16 + indexOf(HEAP[k].next) * 4 + (HEAP[k] instanceof Leaf leaf ? indexOf(leaf.extra) : 0);
        }
        for (int k = 0; items != null && k < items.length; k++) state = state * 4 + indexOf(items[k]);
        return state;
    }

    static boolean check(int method, boolean assumes, int objects, int code, int a, int array, int i) {
        build(objects, code);
        if (assumes && !HEAP[0].repOk()) return false;
        Node[] items = array(array);
        int met = HEAP[0].predict(method, at(a), items, i);
        long expected = state(objects, items);
        build(objects, code);
        items = array(array);
        Object result;
        try {
            result = HEAP[0].call(method, at(a), items, i);
        } catch (RuntimeException thrown) {
            result = thrown.getClass();
        }
        if (met < 0 || !java.util.Objects.equals(result, predicted) || state(objects, items) != expected) {
            throw new AssertionError("summary " + method + ", path " + met + ", heap " + java.util.List.of(code, a, array, i) + ": " + result + ", not " + predicted);
        }
        return true;
    }

    /** A third object is as good as the second, so `a` need not be that. */
    static int checkAll(int method, boolean assumes, boolean hasArray) {
        int objects = hasArray ? 2 : 3, checked = 0;
        int codes = (int) Math.pow(2 * (objects + 1) * (objects + 3), objects);
        for (int code = 0; code < codes; code++) {
            for (int a = 0; a < 3; a++) {
                for (int array = 0; array < (hasArray ? 14 : 1); array++) {
                    for (int i = hasArray ? -1 : 0; i < (hasArray ? 3 : 1); i++) {
                        if (check(method, assumes, objects, code, a, array, i)) checked++;
                    }
                }
            }
        }
        return checked;
    }

    public static void main(String[] none) {
        for (int k = 0; k < 3; k++) POOL[k] = new Node[] {new Node(), new Twig(), new Leaf()};
        Node.checkAll();
    }
}
"#;

struct Writer {
    rng: Rng,
    roots: &'static [&'static str],
}

impl Writer {
    fn reference(&mut self) -> String {
        let root = self.rng.choice(self.roots).unwrap();
        match self.rng.u8(..9) {
            0..=3 => root.to_string(),
            4..=6 => format!("{root}.next"),
            7 => format!("{root}.next.next"),
            _ => format!("((Leaf) {root}).extra"),
        }
    }

    fn number(&mut self) -> String {
        match self.rng.u8(..5) {
            0 => self.rng.u8(..3).to_string(),
            1 => format!("{}.weight()", self.reference()),
            _ => format!("{}.v", self.reference()),
        }
    }

    fn condition(&mut self) -> String {
        let reference = self.reference();
        match self.rng.u8(..7) {
            0 => format!("{reference} != null"),
            1 => format!("{reference} instanceof Leaf"),
            2 => format!("{reference}.getClass() == Twig.class"),
            3 | 4 => format!("(Node) {reference} == {}", self.reference()),
            _ => format!("{reference}.v < {}", self.number()),
        }
    }

    fn write(&mut self) -> String {
        let holder = self.reference();
        match self.rng.u8(..5) {
            0 if self.roots.contains(&"items[0]") => format!("items[i] = {holder};"),
            0..=2 => format!("{holder}.next = {};", self.reference()),
            _ => format!("{holder}.v = {} + 2;", self.number()),
        }
    }

    fn body(&mut self) -> String {
        let (first, condition, second) = (self.write(), self.condition(), self.write());
        let result = match self.rng.bool() {
            true => self.number(),
            false => self.reference(),
        };
        match self.rng.bool() {
            true => format!("{first} if ({condition}) return {result}; return -1;"),
            false => format!("if ({condition}) {second} return {result};"),
        }
    }
}

/// Java that takes a path if its condition holds: all its names mean their values before the call.
fn prediction(number: usize, path: &Value) -> String {
    let (mut reads, mut writes) = (String::new(), String::new());
    for (at, change) in list(&path["changes"]).iter().enumerate() {
        let target = text(&change["target"]);
        let (holder, member) = match target.rfind(['.', '[']) {
            Some(end) => (&target[..end], target[end..].to_owned()),
            None => ("this", format!(".{target}")),
        };
        let value = text(&change["value"]);
        _ = write!(
            reads,
            "var h{at} = {holder}; var v{at} = false ? h{at}{member} : {value};"
        );
        _ = write!(writes, "h{at}{member} = v{at};");
    }
    let result = match path["throws"].as_str() {
        Some(exception) => format!("{exception}.class"),
        None => text(&path["returns"]).into(),
    };
    format!("case {number}: {{ BruteForce.predicted = {result}; {reads} {writes} break; }}\n")
}

/// Java that builds the example of a path, and requires that it is one.
fn example(summary: usize, number: usize, path: &Value, assumes: bool) -> String {
    let (mut receiver, mut objects, mut aliases) =
        ("new Node()".to_owned(), String::new(), String::new());
    for (name, value) in path["example"]
        .as_object()
        .unwrap()
        .iter()
        .sorted_by_key(|it| it.0.len())
    {
        let value = match text(value).strip_suffix("{...}") {
            Some(class) => format!("new {class}()"),
            None => text(value).into(),
        };
        let name = match &**name {
            "this" => {
                receiver = value;
                continue;
            }
            name => name,
        };
        let kind = if value.starts_with("new ") {
            &mut objects
        } else {
            &mut aliases
        };
        _ = write!(kind, "{name} = {value};");
    }
    let is_valid = if assumes { "repOk()" } else { "true" };
    format!(
        "void example{summary}_{number}({PARAMETERS}) {{ {objects} {aliases} \
         if (!{is_valid} || path{summary}(a, items, i) != {number}) throw new AssertionError(); }}\n\
         static {{ EXAMPLES.add(() -> {receiver}.example{summary}_{number}(null, null, 0)); }}\n"
    )
}

/// Members of `Node` that hold every summary against its method.
fn checker(explanations: &[(Value, bool)]) -> (String, usize) {
    let (mut members, mut predictions, mut calls, mut checks) =
        <(String, String, String, String)>::default();
    let summaries = explanations.iter().flat_map(|(explanation, assumes)| {
        let all = list(&explanation["summaries"]).iter().enumerate();
        all.map(move |(at, summary)| {
            let paths = list(&explanation["paths"])
                .iter()
                .filter(move |it| it["summary"] == at);
            (summary, paths, *assumes)
        })
    });
    let mut count = 0;
    for (number, (summary, paths, assumes)) in summaries.enumerate() {
        let (method, _) = text(&summary["method"])["Node.".len()..]
            .split_once('(')
            .unwrap();
        let (mut tests, mut cases) = (String::new(), String::new());
        for (at, path) in paths.enumerate() {
            assert!(
                path["exact"] == true || method.starts_with("onArray"),
                "{path}"
            );
            _ = writeln!(
                tests,
                "if ({}) met = met == -1 ? {at} : -2;",
                text(&path["condition"])
            );
            cases += &prediction(at, path);
            members += &example(number, at, path, assumes);
        }
        _ = writeln!(
            members,
            "int path{number}({PARAMETERS}) {{ int met = -1; {tests} return met; }}"
        );
        _ = writeln!(
            members,
            "int predict{number}({PARAMETERS}) {{ int met = path{number}(a, items, i); switch (met) {{ {cases} }} return met; }}"
        );
        _ = writeln!(
            predictions,
            "case {number}: return predict{number}(a, items, i);"
        );
        _ = writeln!(calls, "case {number}: return {method}(a, items, i);");
        let has_array = method.starts_with("onArray");
        _ = writeln!(
            checks,
            "System.out.println(BruteForce.checkAll({number}, {assumes}, {has_array}));"
        );
        count += 1;
    }
    let members = format!(
        "static final java.util.List<Runnable> EXAMPLES = new java.util.ArrayList<>();
        {members}
        int predict(int method, {PARAMETERS}) {{ switch (method) {{ {predictions} }} throw new Error(); }}
        Object call(int method, {PARAMETERS}) {{ switch (method) {{ {calls} }} throw new Error(); }}
        static void checkAll() {{ EXAMPLES.forEach(Runnable::run); {checks} }}"
    );
    (members, count)
}

#[test]
fn each_small_heap_meets_one_path_and_has_its_result() {
    let mut writer = Writer {
        rng: Rng::with_seed(2003),
        roots: &["this", "a"],
    };
    let mut bodies = Vec::from_iter(WALKS.map(String::from));
    bodies.extend((0..ON_LINKS).map(|_| writer.body()));
    writer.roots = &["items[0]", "items[i]", "a"];
    let names = (0..bodies.len()).map(|it| format!("onLinks{it}"));
    let names = Vec::from_iter(names.chain((0..ON_ARRAYS).map(|it| format!("onArray{it}"))));
    bodies.extend((0..ON_ARRAYS).map(|_| writer.body()));
    let declare = |(name, body)| format!("Object {name}({PARAMETERS}) {{ {body} }}\n");
    let methods: String = names.iter().zip(&bodies).map(declare).collect();
    let folder = tempfile::tempdir().unwrap();
    let sources = folder.path().join("heaps");
    std::fs::create_dir(&sources).unwrap();
    std::fs::write(
        sources.join("Node.java"),
        format!("package explain;\n{CLASSES}{methods}}}"),
    )
    .unwrap();
    let classes = Jdk::pinned()
        .unwrap()
        .compile(sources, PINNED_JDK, &[])
        .unwrap();
    let explain = |names: &[String], more: &str| {
        let flags = format!("--json --max-paths 5000 --max-length 2 {more}");
        let mut flags: Vec<&str> = flags.split(' ').collect();
        flags.extend(names.iter().flat_map(|it| ["--method", it]));
        json(&run("paths", &classes, "Node", &flags))
    };
    let (on_links, on_arrays) = names.split_at(names.len() - ON_ARRAYS);

    let explanations = [
        (explain(on_links, "--max-objects 3 --fix items=null"), false),
        (
            explain(
                &on_links[..5],
                "--max-objects 3 --fix items=null --assume repOk()",
            ),
            true,
        ),
        (explain(on_arrays, "--max-objects 2"), false),
    ];

    let conditions = explanations.iter().flat_map(|it| list(&it.0["paths"]));
    let conditions = Vec::from_iter(conditions.map(|it| text(&it["condition"])));
    for shape in [
        "a == this",
        "next.next == this",
        "this instanceof Leaf",
        ").extra",
        "items[1] == a",
    ] {
        assert!(conditions.iter().any(|it| it.contains(shape)), "{shape}");
    }
    let (members, summaries) = checker(&explanations);
    let file = folder.path().join("BruteForce.java");
    std::fs::write(&file, format!("{BRUTE_FORCE}{CLASSES}{methods}{members}}}")).unwrap();
    let mut java = Jdk::pinned().unwrap().tool("java");
    java.args("-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-StackTraceInThrowable -XX:-DontCompileHugeMethods".split(' '));
    let output = java.arg(file).output().unwrap();
    assert!(
        output.status.success(),
        "{}\n{methods}",
        String::from_utf8_lossy(&output.stderr)
    );
    let heaps = String::from_utf8(output.stdout).unwrap();
    let heaps = Vec::from_iter(heaps.lines().map(|it| it.parse::<usize>().unwrap()));
    assert!(
        heaps.len() == summaries && heaps.iter().all(|&it| it > 50_000),
        "{heaps:?}"
    );
}
