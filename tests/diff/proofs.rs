//! Seeded random methods that are proved the same agree on a real JVM.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use engine::diff::Changes;
use fastrand::Rng;
use judge::{Jdk, PINNED_JDK};
use program::Counterparts;
use solver::{Config, Deadline};

use crate::fixtures;

const METHODS: usize = 120;

/// In each row the alternatives look alike, and some of them are equal. `N` stands for a number, `C`
/// for a condition, and `S` for a statement.
const NUMBERS: &[&str] = &[
    "N * 2 ~ (N << 1) ~ (N + N)",
    "N / 2 ~ (N >> 1) ~ N / 2 / 1",
    "N % 2 ~ (N & 1) ~ N % -2",
    "Math.max(a, f) ~ (a > f ? a : f) ~ Math.max(f, a)",
    "(f + o.f) ~ (o.f + f) ~ (f + f)",
    "(bump() + f) ~ (f + bump()) ~ (bump() + s)",
    "(v[0] + b / a) ~ (b / a + v[0])",
    "twice(N) ~ 2 * N ~ twice(N + 0)",
    "(int) (x + 0.0) ~ (int) x ~ (int) (x * 1)",
    "(1 / (x - 0.0) > 0 ? 1 : 0) ~ (1 / (x + 0.0) > 0 ? 1 : 0) ~ (1 / x > 0 ? 1 : 0)",
    "(byte) N ~ (N & 255) ~ (N << 24 >> 24)",
    "(C ? a : b) ~ (!(C) ? b : a) ~ (C ? b : a)",
    "down(a & 7) ~ (a & 7) ~ down(7 & a)",
];
const CONDITIONS: &[&str] = &[
    "a < b ~ b > a ~ a - b < 0 ~ !(a >= b)",
    "x < 1 ~ !(x >= 1) ~ 1 > x",
    "N > 0 ~ N >= 1 ~ N + 1 > 1",
    "o != null && o.f > 0 ~ o != null & o.f > 0 ~ !(o == null || o.f <= 0)",
    "o == this ~ this == o ~ o != null && o.f == f",
    "Math.abs(a) >= 0 ~ a != Integer.MIN_VALUE ~ a == a",
];
const STATEMENTS: &[&str] = &[
    "a = N; ~ a = 0 + N; ~ b = N;",
    "f = a; o.f = b; ~ o.f = b; f = a; ~ f = a; o.f = b; o.f = b;",
    "v[0] = a; g[0] = b; ~ g[0] = b; v[0] = a; ~ v[0] = a; g[0] = b + 0;",
    "v[1] = a; b = g[1]; ~ b = g[1]; v[1] = a; ~ int[] w = v; w[1] = a; b = g[1];",
    "log.append(a); f++; ~ f++; log.append(a); ~ log.append(a + 0); f += 1;",
    "log.append(a).append(b); ~ log.append(b).append(a); ~ log.append(a).append(0 + b);",
    "s = a; bump(); ~ bump(); s = a; ~ s = a; f++; s++;",
    "if (C) S else S ~ if (!(C)) {} else S ~ if (C) S else { S }",
    "if (C) return N; ~ if (!(C)) {} else return N; ~ if (C) throw new IllegalStateException();",
    "for (int i = 0; i < v.length; i++) a += v[i]; ~ for (int e : v) a += e; ~ for (int i = 1; i < v.length; i++) a += v[i];",
    "for (int i = 0; i < (b & 7); i++) f += a; ~ for (int i = 0; (b & 7) > i; ++i) f = a + f; ~ for (int i = 0; i < (b & 7); i++) f += i < 6 ? a : 0;",
    "for (int i = 0; i < v.length; i++) v[i] = g[0] + 1; ~ int t = g[0]; for (int i = 0; i < v.length; i++) v[i] = t + 1;",
    "try { a = v[b]; } catch (RuntimeException e) { S } ~ try { a = v[b]; } catch (IndexOutOfBoundsException e) { S } ~ try { a = v[b + 0]; } catch (RuntimeException e) { S }",
    "try { S } finally { s++; } ~ S s++; ~ try { S } finally { s += 1; }",
    "int[] w = {a, b}; a = w[f & 1]; ~ a = (f & 1) == 0 ? a : b; ~ a = f % 2 == 1 ? b : a;",
    "Pairs p = new Pairs(); p.f = a; b = p.f + f; ~ b = a + f; ~ Pairs p = this; p.f = a; b = p.f + f;",
];
const MEMBERS: &str =
    "public int f; public int[] g; public static int s; public static StringBuilder log;
    private int bump() { s++; return f++; }
    private static int twice(int n) { return n + n; }
    private static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }";

/// Two texts from one row, which in one case of three are different alternatives.
fn pair(rng: &mut Rng, kind: char, depth: usize) -> [String; 2] {
    let (rows, plain) = match kind {
        'N' => (NUMBERS, ["a", "b", "f"]),
        'C' => (CONDITIONS, ["a > 2", "b == 0", "f < s"]),
        _ => (STATEMENTS, ["a++;", "f = b;", "s--;"]),
    };
    if depth == 0 {
        return [plain[rng.usize(..3)]; 2].map(String::from);
    }
    let row = Vec::from_iter(rows[rng.usize(..rows.len())].split(" ~ "));
    let mut texts = [row[rng.usize(..row.len())]; 2].map(String::from);
    if rng.u8(..3) == 0 {
        texts[1] = row[rng.usize(..row.len())].into();
    }
    for hole in ['N', 'C', 'S'] {
        let depth = rng.usize(..depth);
        let (parts, pattern) = (pair(rng, hole, depth), format!(r"\b{hole}\b"));
        let pattern = regex::Regex::new(&pattern).unwrap();
        texts = [0, 1].map(|it| pattern.replace_all(&texts[it], &parts[it]).into());
    }
    texts.map(|it| match kind {
        'S' => format!("{{ {it} }}"),
        _ => format!("({it})"),
    })
}

fn compiled(folder: &Path, methods: &str) -> PathBuf {
    fs::create_dir(folder).unwrap();
    let source = format!("public class Pairs {{\n{MEMBERS}\n{methods}}}\n");
    fs::write(folder.join("Pairs.java"), source).unwrap();
    (Jdk::pinned().unwrap().compile(folder, PINNED_JDK, &[])).unwrap()
}

fn proved(classes: &[PathBuf; 2]) -> BTreeSet<String> {
    let jdk = Jdk::pinned().unwrap();
    let open = |it| fixtures::open(&jdk, std::slice::from_ref(it));
    let [old, new] = classes.each_ref().map(open);
    let there = Counterparts {
        from: &old,
        to: &new,
    };
    let (files, both) = (
        there.differing_files(),
        [&old, &new].map(|it| it.load("Pairs").unwrap()),
    );
    let changes = Changes::new(there, &files, &[both]);
    let names = (0..METHODS).map(|it| format!("m{it}"));
    let is_proved = |name: &String| {
        let mut change = changes.of_class(both, |it| it.name == *name);
        changes.prove(&mut change, &Config::default(), Deadline::NEVER);
        change.entries[0].is_touched && change.entries[0].is_same
    };
    names.filter(is_proved).collect()
}

fn disagreeing(classes: &[PathBuf; 2]) -> BTreeSet<String> {
    let mut java = Jdk::pinned().unwrap().tool("java");
    java.arg("-XX:TieredStopAtLevel=1");
    java.arg(judge::workspace().join("tests/diff/Agreement.java"));
    let output = java.args(classes).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let names = String::from_utf8(output.stdout).unwrap();
    names.lines().map(String::from).collect()
}

#[test]
fn what_is_proved_the_same_agrees_on_a_real_jvm() {
    let mut rng = Rng::with_seed(2021);
    let method = |number| {
        let parts = ['S', 'S', 'N'].map(|it| pair(&mut rng, it, 2));
        [0, 1].map(|it| {
            let [first, second, result] = parts.each_ref().map(|part| &part[it]);
            format!(
                "public int m{number}(int a, int b, double x, int[] v, Pairs o) \
                 {{ {first} {second} return {result} + 3 * a - b; }}\n"
            )
        })
    };
    let methods = Vec::from_iter((0..METHODS).map(method));
    let folder = tempfile::tempdir().unwrap();
    let classes = [0, 1].map(|side| {
        let all = String::from_iter(methods.iter().map(|it| &*it[side]));
        compiled(&folder.path().join(format!("pairs{side}")), &all)
    });

    let (proved, disagreeing) = (proved(&classes), disagreeing(&classes));

    let wrong = proved.intersection(&disagreeing);
    let wrong = wrong.map(|it| methods[it[1..].parse::<usize>().unwrap()].concat());
    assert_eq!(String::from_iter(wrong), "");
    let counts = [proved.len(), disagreeing.len()];
    assert!(counts.iter().all(|it| *it >= METHODS / 8), "{counts:?}");
}

#[test]
fn a_change_that_no_instruction_of_a_class_shows_is_noticed() {
    let [old, new] = ["versions/old", "versions/new"].map(fixtures::program);
    let there = Counterparts {
        from: &old,
        to: &new,
    };
    let names = "Overridden Heir Bridged Counter Ranker Mark Checker Price Box Writer Stored Retry Narrowed";
    let both = |name: &str| [&old, &new].map(|it| it.load(&format!("traps/{name}")).unwrap());
    let (files, classes) = (
        there.differing_files(),
        Vec::from_iter(names.split(' ').map(both)),
    );
    let changes = Changes::new(there, &files, &classes);
    let is_missed = |&name: &&str| {
        let mut change = changes.of_class(both(name), |_| true);
        changes.prove(&mut change, &Config::default(), Deadline::NEVER);
        change.entries.iter().all(|it| it.is_same || !it.is_touched)
            && change.listed.iter().all(|it| it.is_mere_addition(&new))
    };
    assert_eq!(Vec::from_iter(names.split(' ').filter(is_missed)), [""; 0]);
}
