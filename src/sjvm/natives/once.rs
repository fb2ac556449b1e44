//! Work that should happen once, and not on every path.
//!
//! The JDK fills many caches on first use, and backtracking would empty them again. So each such
//! piece of work becomes the initialiser of a class that we make up, and a search moves it beneath
//! its choice points like any other. The class's name says what to do, so any machine can run it.

use crate::program::{ClassDraft, Flags, MethodDraft, OBJECT};
use crate::sjvm::{Reason, Run, Value, Vm};

pub const PREFIX: &str = "suitesmith;";

/// Makes an object from a key.
type Recipe = fn(&mut Vm, &str) -> Run<Value>;

const RECIPES: [(&str, Recipe); 0] = [];

/// The one object that a recipe makes for a key.
pub fn once(vm: &mut Vm, recipe: &str, key: &str) -> Run<Value> {
    let name = format!("{PREFIX}{recipe};{key}");
    let object = vm.program.load(OBJECT)?;
    let class = vm.program.define_once(&name, || {
        let mut draft = ClassDraft::new(name.clone(), object, Vec::new());
        draft.add_field("result".into(), format!("L{OBJECT};"));
        draft.fields[0].flags = Flags(Flags::STATIC);
        draft
            .methods
            .push(MethodDraft::new("<clinit>", "()V", None));
        draft.methods[0].flags.0 |= Flags::STATIC;
        draft
    });
    let statics = vm.initialise(class)?;
    Ok(vm.heap.get(statics.element(0)))
}

pub fn initialise(vm: &mut Vm, _: &[Value]) -> Run<Value> {
    let class = vm.program.class(vm.running().class);
    let (name, key) = (class.name[PREFIX.len()..].split_once(';')).unwrap_or_default();
    let recipe = RECIPES.iter().find(|recipe| recipe.0 == name);
    let (_, recipe) = recipe.ok_or_else(|| Reason::MissingNative.stop(name))?;
    let result = recipe(vm, key)?;
    let statics = vm.initialise(class.id)?;
    vm.heap.set(statics.element(0), result);
    Ok(Value::VOID)
}
