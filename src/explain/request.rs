//! What the user asks of `paths`, and what that means for each method.

use engine::catalog::setups;
use engine::conditions::{Expression, Scope, Time};
use engine::harness::steering::{Assumptions, Guidance, Precondition};
use engine::paths::method::Bounds;
use itertools::Itertools;
use program::{ClassId, MethodId, Program};
use sjvm::Formula;

use super::error::{ExplainError, Result, bad_value};
use super::summary::Summary;
use crate::java::{Expr, Imports};

pub struct Request {
    pub guidance: Guidance,
    /// Each is `name=value`.
    pub fixed: Vec<String>,
    pub symbolic: Vec<String>,
    pub setups: Vec<String>,
    pub from: Option<String>,
    pub bounds: Bounds,
    pub max_steps: u64,
    pub max_states: usize,
    /// For all the methods together.
    pub budget: Option<std::time::Duration>,
}

impl Request {
    /// The solver gets about a quarter of a second for each path that is allowed.
    pub fn work_for(paths: usize) -> u64 {
        50_000_000 * (paths as u64).max(100)
    }
}

impl Default for Request {
    fn default() -> Self {
        let paths = 100;
        Self {
            guidance: Guidance::default(),
            fixed: Vec::new(),
            symbolic: Vec::new(),
            setups: Vec::new(),
            from: None,
            bounds: Bounds {
                paths,
                length: 16,
                objects: 5,
                work: Self::work_for(paths),
            },
            max_steps: sjvm::Limits::default().steps,
            max_states: 20,
            budget: None,
        }
    }
}

pub struct MethodRequest {
    pub method: MethodId,
    pub precondition: Precondition,
    pub assumptions: Vec<Expression>,
    /// Each is a parameter or a field, its value, and how the user wrote both.
    pub fixed: Vec<(Formula, Formula, String)>,
    /// Each is a field, and how the user wrote it.
    pub symbolic: Vec<(Formula, String)>,
    /// Each factory, and the parameter that it fills. `None` is the receiver.
    pub setups: Vec<(MethodId, Option<usize>)>,
}

/// The methods of these names that have code. With no name, all that are not private.
pub fn chosen_methods(program: &Program, classes: &[ClassId], names: &[String]) -> Vec<MethodId> {
    let nests = classes.iter().flat_map(|&class| program.nest(class));
    let methods = nests.unique().flat_map(|it| program.methods_of(it));
    let chosen = methods.filter(|method| {
        let class = program.class(method.class);
        let is_named = |name: &String| {
            *name == method.name || (method.is_constructor() && name == class.simple_name())
        };
        let is_enums_own = class.flags.is_enum() && matches!(&*method.name, "values" | "valueOf");
        let is_written = !method.flags.is_synthetic() && method.name != "<clinit>";
        let is_wanted = match names {
            [] => !method.flags.is_private() && !is_enums_own,
            _ => names.iter().any(is_named),
        };
        is_written && is_wanted && matches!(program.code(method.id), Ok(Some(_)))
    });
    chosen.map(|it| it.id).collect()
}

pub fn imports(program: &Program, method: MethodId) -> Imports<'_> {
    let class = program.declaring_class(method);
    Imports::new(program, class.package(), program.jdk().major())
}

/// Applies an option to each method that it suits, and fails if that is none.
fn apply(all: &mut [MethodRequest], to: impl Fn(&mut MethodRequest) -> Result<()>) -> Result<()> {
    let results = all.iter_mut().map(to);
    results.reduce(|a, b| b.or(a)).unwrap_or(Ok(()))
}

impl MethodRequest {
    pub fn new(program: &Program, method: MethodId, assumptions: &Assumptions) -> Self {
        Self {
            method,
            precondition: assumptions.of(program, method, true),
            assumptions: assumptions.expressions.clone(),
            fixed: Vec::new(),
            symbolic: Vec::new(),
            setups: Vec::new(),
        }
    }

    pub fn all(program: &Program, methods: &[MethodId], request: &Request) -> Result<Vec<Self>> {
        if methods.is_empty() {
            return Err(ExplainError::NoCode);
        }
        let assumptions = Assumptions::parse(&request.guidance)?;
        for assumption in &assumptions.expressions {
            assumption.suited(program, methods, Time::BeforeCall)?;
        }
        let new = |&method| Self::new(program, method, &assumptions);
        let mut all_asked = methods.iter().map(new).collect_vec();
        for text in &request.fixed {
            let no_value = || bad_value("--fix", text, "expected a name and a value, such as n=3");
            let (name, value) = text.split_once('=').ok_or_else(no_value)?;
            let name = Expression::parse("--fix", name)?;
            let value = Expression::parse("--fix", value)?;
            apply(&mut all_asked, |asked| asked.fix(program, &name, &value))?;
        }
        for text in &request.symbolic {
            let name = Expression::parse("--symbolic", text)?;
            apply(&mut all_asked, |asked| {
                let (field @ Formula::Field(..), _) = asked.variable(program, &name)? else {
                    let why = "this is a parameter, and not a field";
                    return Err(bad_value("--symbolic", text, why));
                };
                asked.symbolic.push((field, text.trim().into()));
                Ok(())
            })?;
        }
        for text in &request.setups {
            let fail = |why: &str| bad_value("--setup", text, why);
            let mut overloads = setups::find(program, std::slice::from_ref(text))?.into_iter();
            let factory = (overloads.find(|&it| program.method(it).arguments.is_empty()))
                .ok_or_else(|| fail("`paths` needs a factory without parameters"))?;
            apply(&mut all_asked, |asked| {
                (asked.set_up(program, factory)).ok_or_else(|| {
                    fail("its result fits neither the receiver nor a free parameter")
                })
            })?;
        }
        Ok(all_asked)
    }

    fn variable(&self, program: &Program, name: &Expression) -> Result<(Formula, ClassId)> {
        let scope = Scope::new(program, self.method, Time::BeforeCall);
        Ok(name.variable(&scope).map_err(|it| name.describe(&it))?)
    }

    fn fix(&mut self, program: &Program, name: &Expression, value: &Expression) -> Result<()> {
        let (variable, class) = self.variable(program, name)?;
        let formula = value.value(&Scope::new(program, self.method, Time::Static), class);
        let formula = formula.map_err(|it| value.describe(&it))?;
        let text = format!("{} = {}", name.text.trim(), value.text.trim());
        self.fixed.push((variable, formula, text));
        Ok(())
    }

    fn set_up(&mut self, program: &Program, factory: MethodId) -> Option<()> {
        let made = program.method(factory).erased().result?;
        let made = program.load_type(&made).ok()?;
        let method = program.method(self.method);
        let receiver =
            (!method.flags.is_static() && !method.is_constructor()).then_some((None, method.class));
        let parameters = method.erased().parameters.into_iter().enumerate();
        let parameters =
            parameters.filter_map(|(at, ty)| Some((Some(at), program.load_type(&ty).ok()?)));
        let is_free = |place| self.setups.iter().all(|it| it.1 != place);
        let mut places = receiver.into_iter().chain(parameters);
        let (place, _) = places.find(|it| program.is_subtype(made, it.1) && is_free(it.0))?;
        self.setups.push((factory, place));
        Some(())
    }

    /// A summary with no paths yet.
    pub fn summary(&self, program: &Program) -> Summary {
        Summary {
            method: signature(program, self.method),
            assumptions: self.precondition.texts.clone(),
            fixed: self.fixed.iter().map(|it| it.2.clone()).collect(),
            ..Summary::default()
        }
    }
}

/// As in `Account.withdraw(int amount)`.
pub fn signature(program: &Program, method: MethodId) -> String {
    let mut imports = imports(program, method);
    let parameters = Scope::new(program, method, Time::BeforeCall).parameters;
    let declare = |(name, ty): &(String, _)| format!("{} {name}", imports.ty(ty));
    let parameters = parameters.iter().map(declare).join(", ");
    let method = program.method(method);
    let class = Expr::class(program.class(method.class)).print(&mut imports);
    match method.is_constructor() {
        true => format!("new {class}({parameters})"),
        false => format!("{class}.{}({parameters})", method.name),
    }
}
