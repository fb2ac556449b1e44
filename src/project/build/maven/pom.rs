//! Finds things in an effective POM, as `Description.java` writes it.

use std::path::PathBuf;

use roxmltree::Node;

pub type Element<'a> = Node<'a, 'a>;

pub fn child<'a>(node: Element<'a>, path: &str) -> Option<Element<'a>> {
    path.split('/').try_fold(node, |node, name| {
        node.children().find(|it| it.has_tag_name(name))
    })
}

pub fn text<'a>(node: Element<'a>, path: &str) -> Option<&'a str> {
    Some(child(node, path)?.text()?.trim()).filter(|it| !it.is_empty())
}

/// The elements in a list.
pub fn items<'a>(node: Element<'a>, list: &str) -> impl Iterator<Item = Element<'a>> + use<'a> {
    let nodes = child(node, list).into_iter().flat_map(|it| it.children());
    nodes.filter(Node::is_element)
}

pub fn texts(node: Element, list: &str) -> Vec<String> {
    Vec::from_iter(items(node, list).filter_map(|it| Some(it.text()?.trim().into())))
}

pub fn plugin<'a>(project: Element<'a>, name: &str) -> Option<Element<'a>> {
    items(project, "build/plugins").find(|it| text(*it, "artifactId") == Some(name))
}

/// The lines of what the extension has found out.
pub fn facts<'a>(project: Element<'a>, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let lines = text(project, &format!("properties/suitesmith.{name}")).unwrap_or_default();
    lines.lines().filter(|it| !it.is_empty())
}

/// The folder of a project's POM.
pub fn base(project: Element) -> PathBuf {
    facts(project, "base").next().unwrap_or_default().into()
}

/// What one run of a plug-in is set to.
#[derive(Clone, Copy)]
pub struct Execution<'a> {
    pub project: Element<'a>,
    /// An execution, which has its plug-in's settings too, or the plug-in.
    node: Element<'a>,
}

impl<'a> Execution<'a> {
    /// Those that are bound to a phase and have one of these goals.
    pub fn bound(project: Element<'a>, name: &str, goals: &[&str]) -> Vec<Self> {
        let executions = plugin(project, name)
            .into_iter()
            .flat_map(|it| items(it, "executions"));
        (executions.filter(|it| text(*it, "phase") != Some("none")))
            .filter(|it| {
                texts(*it, "goals")
                    .iter()
                    .any(|it| goals.contains(&it.as_str()))
            })
            .map(|node| Self { project, node })
            .collect()
    }

    /// A plug-in that has no such execution is run from the command line.
    pub fn all(project: Element<'a>, name: &str, goals: &[&str]) -> Vec<Self> {
        let mut all = Self::bound(project, name, goals);
        if all.is_empty() {
            all.extend(plugin(project, name).map(|node| Self { project, node }));
        }
        all
    }

    pub fn element(self, name: &str) -> Option<Element<'a>> {
        child(self.node, &format!("configuration/{name}"))
    }

    /// A parameter, else the property that stands for it.
    pub fn value(self, name: &str, property: &str) -> Option<&'a str> {
        text(self.node, &format!("configuration/{name}"))
            .or_else(|| text(self.project, &format!("properties/{property}")))
    }

    pub fn is_on(self, name: &str, property: &str) -> bool {
        (self.value(name, property)).is_some_and(|it| it.eq_ignore_ascii_case("true"))
    }

    /// A parameter that has an element for each value, or commas between them.
    pub fn list(self, name: &str, property: &str) -> Vec<String> {
        let listed = texts(self.node, &format!("configuration/{name}"));
        match self.value(name, property).filter(|_| listed.is_empty()) {
            Some(values) => values.split(',').map(|it| it.trim().into()).collect(),
            None => listed,
        }
    }
}
