//! The members of a suite that save, set and restore static state around each test.

use program::{FieldId, MethodId, Program, Type};

use super::imports::Imports;
use super::{Framework, INDENT, literals, wrap};
use crate::suite::{Expected, Fixture, Handle, Owner, Way};

pub struct Printer<'a, 'p> {
    pub program: &'p Program,
    pub imports: &'a mut Imports<'p>,
    pub framework: Framework,
}

/// The statements for one handle.
#[derive(Default)]
struct Statements {
    save: Vec<String>,
    set: Vec<String>,
    restore: Vec<String>,
}

impl Printer<'_, '_> {
    pub fn class_annotation(&mut self, fixture: &Fixture) -> Option<String> {
        (fixture.runs_alone && self.framework == Framework::Junit5).then(|| {
            let isolated = self
                .imports
                .named("org/junit/jupiter/api/parallel/Isolated");
            format!("@{isolated}")
        })
    }

    /// Each is a paragraph, without the class's indentation.
    pub fn members(&mut self, fixture: &Fixture) -> Vec<String> {
        let (before, after, visibility) = match self.framework {
            Framework::Junit5 => ("jupiter/api/BeforeEach", "jupiter/api/AfterEach", ""),
            Framework::Junit4 => ("Before", "After", "public "),
        };
        let mut members = Vec::new();
        if fixture.runs_alone && self.framework == Framework::Junit4 {
            members.push(self.lock_rule());
        }
        if fixture.handles.is_empty() {
            return members;
        }
        let (mut fields, mut all) = (Vec::new(), Statements::default());
        for (at, handle) in fixture.handles.iter().enumerate() {
            let earlier = fixture.handles[..at].iter();
            let variable = match earlier.filter(|it| it.name == handle.name).count() {
                0 => format!("original{}", handle.name),
                namesakes => format!("original{}{}", handle.name, namesakes + 1),
            };
            fields.push(format!(
                "private {} {variable};",
                self.imports.ty(&handle.ty)
            ));
            self.add_statements(handle, &variable, &mut all);
        }
        all.save.append(&mut all.set);
        members.push(fields.join("\n"));
        let mut methods = fixture.handles.iter().flat_map(|it| it.way.methods());
        let throws = match methods.all(|it| self.program.declared_exceptions(it).is_empty()) {
            true => String::new(),
            false => format!(" throws {}", self.imports.named("java/lang/Exception")),
        };
        for (annotation, name, statements) in [
            (before, "saveStaticState", all.save),
            (after, "restoreStaticState", all.restore),
        ] {
            let annotation = self.imports.named(&format!("org/junit/{annotation}"));
            let body =
                wrap::statement(&statements.join("\n")).replace('\n', &format!("\n{INDENT}"));
            members.push(format!(
                "@{annotation}\n{visibility}void {name}(){throws} {{\n{INDENT}{body}\n}}"
            ));
        }
        members
    }

    /// JUnit 4 has no `@Isolated`, so the suites that need it take turns on one lock.
    fn lock_rule(&mut self) -> String {
        let [rule, test_rule, statement, test, overrides, throwable] = [
            "org/junit/Rule",
            "org/junit/rules/TestRule",
            "org/junit/runners/model/Statement",
            "org/junit/Test",
            "java/lang/Override",
            "java/lang/Throwable",
        ]
        .map(|name| self.imports.named(name));
        [
            format!("// Tests that use static state take turns on {test}.class."),
            format!("@{rule}"),
            format!(
                "public final {test_rule} takeTurns = (test, description) -> new {statement}() {{"
            ),
            format!("    @{overrides}"),
            format!("    public void evaluate() throws {throwable} {{"),
            format!("        synchronized ({test}.class) {{"),
            "            test.evaluate();\n        }\n    }\n};".into(),
        ]
        .join("\n")
    }

    fn add_statements(&mut self, handle: &Handle, variable: &str, to: &mut Statements) {
        match handle.way {
            Way::Field(owner, field) => {
                let field = self.member(owner, field);
                to.save.push(format!("{variable} = {field};"));
                let first = handle.first.as_ref().map(|it| self.value(it));
                to.set.extend(first.map(|it| format!("{field} = {it};")));
                to.restore.push(format!("{field} = {variable};"));
            }
            Way::Property {
                owner,
                key,
                getter,
                setter,
            } => {
                let owner = self.owner(owner);
                let [get, set] = [getter, setter].map(|it| &self.program.method(it).name);
                let key = key.map(|it| self.constant(it));
                let leading = key.as_ref().map_or(String::new(), |it| format!("{it}, "));
                let key = key.unwrap_or_default();
                to.save.push(format!("{variable} = {owner}.{get}({key});"));
                let first = (handle.first.as_ref()).map(|it| self.argument(it, &handle.ty, setter));
                to.set
                    .extend(first.map(|it| format!("{owner}.{set}({leading}{it});")));
                to.restore
                    .push(format!("{owner}.{set}({leading}{variable});"));
            }
            Way::Contents(owner, field) => {
                let field = self.member(owner, field);
                let (copy, refill) = match handle.ty.is_class("java/util/Map") {
                    true => ("java/util/LinkedHashMap", "putAll"),
                    false => ("java/util/ArrayList", "addAll"),
                };
                let (copy, clear) = (self.imports.named(copy), format!("{field}.clear();"));
                to.save.push(format!("{variable} = new {copy}<>({field});"));
                to.set.extend(handle.first.as_ref().map(|_| clear.clone()));
                to.restore
                    .extend([clear, format!("{field}.{refill}({variable});")]);
            }
            Way::InterruptFlag => {
                let thread = self.imports.named("java/lang/Thread");
                to.save
                    .push(format!("{variable} = {thread}.interrupted();"));
                to.restore.push(format!(
                    "{thread}.interrupted();\nif ({variable}) {{\n{INDENT}{thread}.currentThread().interrupt();\n}}"
                ));
            }
        }
    }

    fn owner(&mut self, owner: Owner) -> String {
        match owner {
            Owner::Class(class) => self.imports.class(class),
            Owner::Field(field) => self.constant(field),
            Owner::Call(method) => {
                let method = self.program.method(method);
                format!("{}.{}()", self.imports.class(method.class), method.name)
            }
        }
    }

    fn member(&mut self, owner: Owner, field: FieldId) -> String {
        format!("{}.{}", self.owner(owner), self.program.field(field).name)
    }

    fn constant(&mut self, field: FieldId) -> String {
        self.member(Owner::Class(self.program.field(field).class), field)
    }

    /// With a cast where it might fit another overload.
    fn argument(&mut self, value: &Expected, ty: &Type, setter: MethodId) -> String {
        let setter = self.program.method(setter);
        let is_overloaded = (self.program.methods_of(setter.class)).any(|it| {
            it.id != setter.id
                && it.name == setter.name
                && it.arguments.len() == setter.arguments.len()
        });
        let text = self.value(value);
        match value {
            Expected::Boxed(..) if is_overloaded => format!("({}) ({text})", self.imports.ty(ty)),
            Expected::Null | Expected::Constant(_) if is_overloaded => {
                format!("({}) {text}", self.imports.ty(ty))
            }
            _ => text,
        }
    }

    fn value(&mut self, value: &Expected) -> String {
        match *value {
            Expected::Number(ty, bits) | Expected::Boxed(ty, bits) => {
                literals::typed_number(self.imports, ty, bits)
            }
            Expected::Text(ref text) => literals::string(self.imports, text),
            Expected::Constant(field) => self.constant(field),
            _ => "null".into(),
        }
    }
}
