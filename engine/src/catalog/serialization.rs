//! A class with private hooks for serialisation is tested by writing an object and reading it back.

use program::{ClassId, Method, Type};

use super::builder::{Builder, Draft};
use super::{Action, Role};

const HOOKS: [(&str, &str); 4] = [
    ("readObject", "(Ljava/io/ObjectInputStream;)V"),
    ("readResolve", "()Ljava/lang/Object;"),
    ("writeObject", "(Ljava/io/ObjectOutputStream;)V"),
    ("writeReplace", "()Ljava/lang/Object;"),
];

pub fn is_hook(method: &Method) -> bool {
    method.takes_receiver() && HOOKS.contains(&(&method.name, &method.descriptor))
}

impl Builder<'_> {
    pub fn add_round_trip(&mut self, class: ClassId, ty: &Type) {
        let mut hooks = self.program.methods_of(class).filter(|it| is_hook(it));
        let hook = hooks.find(|it| it.flags.is_private());
        if let Some(hook) = hook.filter(|_| self.program.extends(class, "java/io/Serializable")) {
            let draft = Draft {
                parameters: vec![(ty.clone(), None)],
                ..Draft::constant(Action::RoundTrip(hook.id), ty.clone())
            };
            self.add(draft, Role::Target, 0);
        }
    }
}
