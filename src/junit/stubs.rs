//! Prints a stub as a lambda or an anonymous class.

use engine::catalog::{Action, Stub, StubMethod};
use engine::harness::case::Arg;
use program::Type;

use super::body::Body;
use super::literals;
use super::naming::ORDINALS;

enum Behaviour {
    Throws,
    /// The answers in turn. There are none for a `void` method.
    Answers(Vec<String>),
}

impl Body<'_, '_> {
    pub fn is_lambda(&self, step: usize) -> bool {
        let Action::Stub(stub) = &self.invokable(step).action else {
            return false;
        };
        let answers = self.case.steps[step]
            .args
            .last()
            .and_then(Arg::result)
            .map(|array| &self.case.steps[array].args);
        let is_constant =
            answers.is_none_or(|answers| answers.windows(2).all(|pair| pair[0] == pair[1]));
        stub.is_functional
            && (is_constant || stub.methods[0].result.is_none())
            && self
                .subject
                .program
                .method(stub.methods[0].method)
                .generic()
                .type_parameters
                .is_empty()
    }

    pub fn stub(&mut self, step: usize, stub: &Stub) -> String {
        if self.is_lambda(step) {
            return self.lambda(step, &stub.methods[0]);
        }
        let constructor = self.subject.program.method(stub.constructor);
        let arguments = self.arguments(
            step,
            constructor,
            constructor.class,
            stub.constructor_parameters,
        );
        let ty = self
            .result_type(step)
            .map_or_else(String::new, |ty| self.imports.ty(ty));
        let members: Vec<String> = (stub.constructor_parameters..)
            .zip(&stub.methods)
            .map(|(at, method)| self.member(step, at, method))
            .collect();
        let indented: String = members
            .join("\n\n")
            .lines()
            .map(|line| format!("\n    {line}"))
            .collect();
        format!(
            "new {ty}({arguments}) {{{indented}{}}}",
            if members.is_empty() { "" } else { "\n" }
        )
    }

    fn behaviour(&mut self, step: usize, position: usize, method: &StubMethod) -> Behaviour {
        let array = self.case.steps[step].args[position].result();
        let mut answers = match (array, &method.result) {
            (Some(array), _) if self.case.steps[array].args.is_empty() => return Behaviour::Throws,
            (_, None) => Vec::new(),
            (Some(array), _) => self.elements(array),
            (None, Some(Type::Primitive(ty))) => vec![literals::number(self.imports, *ty, 0)],
            (None, Some(_)) => vec!["null".into()],
        };
        while matches!(&answers[..], [.., a, b] if a == b) {
            answers.pop();
        }
        Behaviour::Answers(answers)
    }

    fn parameter_names(&self, method: &StubMethod) -> Vec<String> {
        let declared = self.subject.program.parameter_names(method.method);
        let mut names: Vec<String> = Vec::new();
        for (position, declared) in declared.into_iter().enumerate() {
            let ordinal = ORDINALS
                .get(position)
                .filter(|_| method.parameters.len() > 1);
            let fallback = ordinal.unwrap_or(&"value").to_string();
            let wanted = declared
                .filter(|it| it.len() > 1 && it != "o1" && it != "o2")
                .unwrap_or(fallback);
            names.push(self.unused_name(&wanted, &names));
        }
        names
    }

    fn throw(&mut self, method: &StubMethod) -> String {
        format!("throw new {}();", self.imports.named(method.throws))
    }

    fn lambda(&mut self, step: usize, method: &StubMethod) -> String {
        let parameters = match &self.parameter_names(method)[..] {
            [only] => only.clone(),
            names => format!("({})", names.join(", ")),
        };
        match self.behaviour(step, 0, method) {
            Behaviour::Throws => format!("{parameters} -> {{ {} }}", self.throw(method)),
            Behaviour::Answers(answers) => format!(
                "{parameters} -> {}",
                answers.first().map_or("{ }", String::as_str)
            ),
        }
    }

    fn member(&mut self, step: usize, position: usize, method: &StubMethod) -> String {
        let name = &self.subject.program.method(method.method).name;
        let names = self.parameter_names(method);
        let parameters: Vec<String> = method
            .parameters
            .iter()
            .zip(names)
            .map(|(ty, name)| format!("{} {name}", self.imports.ty(ty)))
            .collect();
        let result = method
            .result
            .as_ref()
            .map_or("void".into(), |ty| self.imports.ty(ty));
        let (mut field, mut throws) = (String::new(), String::new());
        let statements = match self.behaviour(step, position, method) {
            Behaviour::Throws => {
                if method.throws.starts_with("java/io/") {
                    throws = format!(" throws {}", self.imports.named(method.throws));
                }
                vec![self.throw(method)]
            }
            Behaviour::Answers(answers) => match &answers[..] {
                [] => Vec::new(),
                [only] => vec![format!("return {only};")],
                [earlier @ .., last] => {
                    let counter = self.counter_name(step, position, name);
                    field = format!("private int {counter};\n\n");
                    in_turn(&counter, earlier, last)
                }
            },
        };
        let body: String = statements
            .iter()
            .map(|statement| format!("    {statement}\n"))
            .collect();
        let (annotation, parameters) = (
            self.imports.named("java/lang/Override"),
            parameters.join(", "),
        );
        format!("{field}@{annotation}\npublic {result} {name}({parameters}){throws} {{\n{body}}}")
    }

    fn counter_name(&self, step: usize, position: usize, method: &str) -> String {
        let methods = match &self.invokable(step).action {
            Action::Stub(stub) => &stub.methods[..],
            _ => &[],
        };
        let namesakes = methods
            .iter()
            .filter(|it| self.subject.program.method(it.method).name == method);
        match namesakes.count() {
            1 => format!("{method}Calls"),
            _ => format!("{method}Calls{position}"),
        }
    }
}

/// Statements that return each of the earlier answers once, and then the last for good.
fn in_turn(counter: &str, earlier: &[String], last: &str) -> Vec<String> {
    let cases = earlier
        .iter()
        .enumerate()
        .map(|(at, answer)| format!("    case {at}: return {answer};"));
    let end = [format!("    default: return {last};"), "}".into()];
    std::iter::once(format!("switch ({counter}++) {{"))
        .chain(cases)
        .chain(end)
        .collect()
}
