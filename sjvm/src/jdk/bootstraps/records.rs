//! The `hashCode`, `equals` and `toString` of records.

use program::{Constant, DynamicSite, FieldId, Handle, Type};
use solver::{BinaryOp, Relation, Sort};

use super::concat::{Joined, print_then, value_of};
use super::malformed;
use crate::machine::native::Reply;
use crate::{Ref, Run, Value, Vm};

const OBJECTS: &str = "java/util/Objects";

/// The components that are still to be looked at.
type Fields = std::vec::IntoIter<FieldId>;

pub fn method(vm: &mut Vm, site: &DynamicSite, arguments: &[Value]) -> Run<Reply> {
    let ([Constant::Class(class), _, getters @ ..], [record, others @ ..]) =
        (site.arguments.as_slice(), arguments)
    else {
        return Err(malformed(site));
    };
    let (class, record) = (vm.program.resolve_class(class)?, vm.non_null(*record)?);
    let mut fields = Vec::new();
    for getter in getters {
        if let Constant::Handle(handle) = getter
            && let Handle::Field(field) = &**handle
            && let field = vm.program.resolve_field(field)?
            && !vm.program.field(field).flags.is_static()
        {
            fields.push(field);
        } else {
            return Err(malformed(site));
        }
    }
    let fields = fields.into_iter();
    match (site.name.as_str(), others) {
        ("hashCode", []) => {
            // Java leaves the formula open, so the worlds disagree on it.
            vm.consult_for_hash();
            hash(vm, record, fields, (vm.settings.world as i32).into())
        }
        ("equals", &[other]) => match vm.object(other) {
            Some(other) if vm.is_instance(other, class) => equals(vm, record, other, fields),
            _ => Ok(Reply::Now(false.into())),
        },
        ("toString", []) => {
            let start = vm.literal(&format!("{}[", vm.program.class(class).simple_name()))?;
            print(vm, record, fields, vec![start])
        }
        _ => Err(malformed(site)),
    }
}

/// A component as an object, whose `hashCode` and `equals` are what a record uses.
fn component(vm: &mut Vm, record: Ref, field: FieldId) -> Run<Value> {
    let field = vm.program.field(field);
    let value = vm.heap.get(record.field(field.offset));
    match field.erased_type() {
        Type::Primitive(primitive) => Ok(vm.new_box(primitive, value)?.into()),
        _ => Ok(value),
    }
}

fn hash(vm: &mut Vm, record: Ref, mut fields: Fields, so_far: Value) -> Run<Reply> {
    let Some(field) = fields.next() else {
        return Ok(Reply::Now(so_far));
    };
    let component = component(vm, record, field)?;
    let method = vm.method_named(OBJECTS, "hashCode(Ljava/lang/Object;)I")?;
    vm.invoke_then(method, &[component], move |vm, own| {
        let (own, scaled) = (own?, vm.binary(BinaryOp::Mul, Sort::Int, so_far, 31.into()));
        let sum = vm.plus(scaled, own);
        hash(vm, record, fields, sum)
    })
}

fn equals(vm: &mut Vm, a: Ref, b: Ref, mut fields: Fields) -> Run<Reply> {
    let Some(field) = fields.next_back() else {
        return Ok(Reply::Now(true.into()));
    };
    let pair = [component(vm, a, field)?, component(vm, b, field)?];
    let method = vm.method_named(OBJECTS, "equals(Ljava/lang/Object;Ljava/lang/Object;)Z")?;
    vm.invoke_then(method, &pair, move |vm, same| {
        match vm.check(Relation::Eq, Sort::Int, same?, false.into()) {
            true => Ok(Reply::Now(false.into())),
            false => equals(vm, a, b, fields),
        }
    })
}

fn print(vm: &mut Vm, record: Ref, mut fields: Fields, mut parts: Vec<Ref>) -> Run<Reply> {
    let Some(field) = fields.next().map(|it| vm.program.field(it)) else {
        parts.push(vm.literal("]")?);
        let mut text = Joined::default();
        parts.into_iter().try_for_each(|it| text.push(vm, it))?;
        return text.finish(vm);
    };
    let separator = if parts.len() == 1 { "" } else { ", " };
    parts.push(vm.literal(&format!("{separator}{}=", field.name))?);
    let value = vm.heap.get(record.field(field.offset));
    let printer = value_of(&field.erased_type());
    print_then(vm, printer, value, move |vm, text| {
        parts.push(text);
        print(vm, record, fields, parts)
    })
}
