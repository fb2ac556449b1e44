//! The rules of docs/architecture.md that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// A module or an item, from the root of its crate.
type Name = Vec<String>;

/// The paths that a file writes, its tests aside.
#[derive(Default)]
struct Paths {
    all: Vec<Name>,
    prefix: Name,
}

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|it| it.ident.to_string());
        self.all.push(segments.collect());
        visit::visit_path(self, path);
    }

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        let last = match tree {
            syn::UseTree::Path(it) => Some(&it.ident),
            syn::UseTree::Name(it) => Some(&it.ident),
            syn::UseTree::Rename(it) => Some(&it.ident),
            syn::UseTree::Glob(_) | syn::UseTree::Group(_) => None,
        };
        let length = self.prefix.len();
        self.prefix.extend(last.map(ToString::to_string));
        self.all.push(self.prefix.clone());
        visit::visit_use_tree(self, tree);
        self.prefix.truncate(length);
    }
}

fn files(source: &Path) -> impl Iterator<Item = PathBuf> {
    let pattern = glob::Pattern::escape(source.to_str().unwrap()) + "/**/*.rs";
    glob::glob(&pattern).unwrap().map(Result::unwrap)
}

fn modules(source: &Path) -> BTreeMap<Name, Vec<Name>> {
    let modules = files(source).filter_map(|file| {
        let relative = file.strip_prefix(source).unwrap().with_extension("");
        let mut name: Name = relative.iter().map(|it| it.display().to_string()).collect();
        name.pop_if(|it| it == "mod" || it == "lib");
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
        (!name.contains(&"tests".into())).then_some((name, paths.all))
    });
    modules.collect()
}

fn sources() -> Vec<PathBuf> {
    let crates = ["", "engine", "host", "program", "seqgen", "sjvm", "solver"];
    Vec::from(crates.map(|it| judge::workspace().join(it).join("src")))
}

/// What a path in the module `from` stands for, also where a parent has imported it from a child.
fn resolve(modules: &BTreeMap<Name, Vec<Name>>, from: &Name, path: &Name) -> Name {
    let mut name = from.clone();
    for segment in path {
        let child = |it: &String| [&name[..], std::slice::from_ref(it)].concat();
        let imported = (modules.get(&name).into_iter().flatten()).find(|it| {
            it.len() > 1 && it.last() == Some(segment) && modules.contains_key(&child(&it[0]))
        });
        match (segment.as_str(), imported) {
            ("crate", _) => name.clear(),
            ("super", _) => drop(name.pop()),
            ("self", _) => {}
            (_, Some(path)) if !modules.contains_key(&child(segment)) => {
                name.extend_from_slice(path)
            }
            _ => name.push(segment.clone()),
        }
    }
    name
}

fn mutual_imports(source: &Path) -> Vec<String> {
    let modules = modules(source);
    let mut imports = BTreeSet::new();
    for (from, paths) in &modules {
        for to in paths.iter().map(|it| resolve(&modules, from, it)) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (from.get(..=shared), to.get(..=shared)) {
                imports.insert((from.join("::"), to.join("::")));
            }
        }
    }
    let is_mutual = |(a, b): &&(String, String)| a < b && imports.contains(&(b.clone(), a.clone()));
    let pairs = imports.iter().filter(is_mutual);
    pairs.map(|(a, b)| format!("{a} and {b}")).collect()
}

#[test]
fn no_two_sibling_modules_import_each_other() {
    let pairs: Vec<String> = sources().iter().flat_map(|it| mutual_imports(it)).collect();
    assert_eq!(pairs, [""; 0]);
}

#[test]
fn an_import_is_seen_through_a_parent_and_from_a_child() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("b")).unwrap();
    for (file, text) in [
        ("lib.rs", "pub use a::A;"),
        ("a.rs", "fn f() { super::b::inner::g() }"),
        ("b/mod.rs", ""),
        ("b/inner.rs", "use crate::{A, c::C};"),
        ("c.rs", "mod tests { use crate::b; }"),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    assert_eq!(mutual_imports(folder.path()), ["a and b"]);
}

#[test]
fn only_the_command_line_knows_arguments_and_terminals() {
    let names = [
        "clap",
        "indicatif",
        "IsTerminal",
        "println",
        "eprintln",
        "cli",
    ];
    let mut knowing = BTreeSet::new();
    for (module, paths) in sources().iter().flat_map(|it| modules(it)) {
        if paths
            .iter()
            .flatten()
            .any(|it| names.contains(&it.as_str()))
        {
            knowing.extend(module.first().cloned());
        }
    }
    assert_eq!(Vec::from_iter(knowing), ["cli"]);
}

/// Whether a file, its tests aside, asks which system it is on, or uses what only some have.
#[derive(Default)]
struct KnowsSystem(bool);

impl KnowsSystem {
    fn note_condition(&mut self, name: &syn::Path, condition: String) {
        let systems = [
            "unix",
            "windows",
            "target_os",
            "target_family",
            "target_vendor",
        ];
        let mut words = condition.split(|it: char| !it.is_alphanumeric() && it != '_');
        self.0 |= (name.is_ident("cfg") || name.is_ident("cfg_attr"))
            && words.any(|it| systems.contains(&it));
    }
}

impl Visit<'_> for KnowsSystem {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_meta_list(&mut self, attribute: &syn::MetaList) {
        self.note_condition(&attribute.path, attribute.tokens.to_string());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.note_condition(&call.path, call.tokens.to_string());
    }
}

fn knows_system(text: &str) -> bool {
    let file = syn::parse_file(text).unwrap();
    let (mut knows, mut paths) = (KnowsSystem::default(), Paths::default());
    knows.visit_file(&file);
    paths.visit_file(&file);
    let is_specific = |path: &Name| {
        let path = path.join("::");
        ["std::os::", "nix::", "libc::"]
            .iter()
            .any(|it| path.starts_with(it))
    };
    knows.0 || paths.all.iter().any(is_specific)
}

#[test]
fn only_one_module_and_the_confinement_know_the_system() {
    let allowed = ["host/src/system", "src/verify/confinement"];
    let sources = sources();
    let knowing = sources.iter().flat_map(|it| files(it)).filter(|file| {
        let module = file
            .strip_prefix(judge::workspace())
            .unwrap()
            .with_extension("");
        !module.iter().any(|it| it == "tests")
            && !allowed.iter().any(|it| module.starts_with(it))
            && knows_system(&fs::read_to_string(file).unwrap())
    });
    assert_eq!(Vec::from_iter(knowing), Vec::<PathBuf>::new());
}

#[test]
fn each_way_to_know_the_system_is_seen() {
    for (text, expected) in [
        ("#[cfg(not(unix))] fn f() {}", true),
        ("fn f() { #[cfg(target_os = \"macos\")] g(); }", true),
        ("const A: bool = cfg!(windows);", true),
        ("use std::{fs, os::unix::fs::symlink};", true),
        ("#[cfg(all(test, unix))] mod tests {}", false),
        ("#[cfg(test)] fn f() { a.windows(2); }", false),
    ] {
        assert_eq!(knows_system(text), expected, "{text}");
    }
}
