//! Hash codes. Where one only picks a bucket or the arm of a `switch`, the key is tried as each that
//! is there and as none, and the hash stays concrete.

use program::{Constant, Insn, Method, PRIMITIVES, STRING, is_listed};
use solver::{BinaryOp, Primitive, Relation, Sort};

use super::compare::{Case, equality};
use super::flags::Flag;
use super::text::Text;
use super::{Table, require, require_symbolic, witness};
use crate::machine::arrays::SLOTS_PER_STEP;
use crate::{Ref, Run, Stop, Value, Vm};

/// The most keys of one table that a key is tried as.
const MAX_KEYS: usize = 128;
/// After these, the table's order does not depend on the key's hash.
const LOOKUPS: &str = "get getNode getOrDefault containsKey probe remove";

#[derive(Clone, Copy)]
enum Layout {
    /// `table` holds chains of nodes.
    Chained,
    /// In this field, every so many elements are keys.
    Flat(&'static str, usize),
}

impl Layout {
    fn of(class: &str) -> Option<Self> {
        Some(match class.strip_prefix("java/util/")? {
            "HashMap" | "LinkedHashMap" | "Hashtable" | "concurrent/ConcurrentHashMap" => {
                Self::Chained
            }
            "ImmutableCollections$MapN" => Self::Flat("table", 2),
            "ImmutableCollections$SetN" => Self::Flat("elements", 1),
            _ => return None,
        })
    }
}

enum Key {
    Text(Text),
    Number(Primitive, Value),
}

pub fn register(table: &mut Table) {
    table.class(STRING).symbolic("hashCode", hash_code);
    for (primitive, _, _, class) in PRIMITIVES {
        if primitive.sort().is_integer() {
            table.class(class).symbolic("hashCode()I", hash_code);
        }
    }
}

impl Key {
    fn read(vm: &mut Vm, object: Ref) -> Run<Self> {
        match vm.unboxed(object) {
            Some((ty, value)) => Ok(Self::Number(ty, value)),
            None if vm.is_string(object) => Text::read(vm, object.into()).map(Self::Text),
            None => Err(Stop::Decline),
        }
    }

    fn is_symbolic(&self, vm: &mut Vm, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => require_symbolic(vm, &[a, b], &[]).is_ok(),
            (Self::Number(x, a), Self::Number(y, b)) => x == y && vm.is_symbolic(&[*a, *b]),
            _ => false,
        }
    }

    fn equals(&self, vm: &mut Vm, other: &Self) -> Flag {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => equality(vm, a, b, Case::Exact),
            (Self::Number(ty, a), Self::Number(_, b)) => vm.relate(Relation::Eq, ty.sort(), *a, *b),
            _ => false.into(),
        }
    }

    fn witness_hash(&self, vm: &mut Vm) -> Run<Value> {
        match self {
            Self::Text(text) => Ok(hash_of(&text.units()).into()),
            Self::Number(ty, value) => {
                let plain = vm.new_box(*ty, witness(*value))?;
                vm.call(vm.running().id, &[plain.into()])
            }
        }
    }
}

fn hash_of(units: &[u16]) -> i32 {
    (units.iter()).fold(0, |hash: i32, &unit| {
        hash.wrapping_mul(31).wrapping_add(unit.into())
    })
}

fn hash_code(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let object = vm.non_null(args[0])?;
    let key = Key::read(vm, object)?;
    let is_symbolic = key.is_symbolic(vm, &key);
    if let Some((table, layout, method)) = calling_table(vm) {
        let present = keys(vm, table, layout)?;
        vm.trace.is_cut |=
            is_symbolic && (present.len() > MAX_KEYS || !is_listed(LOOKUPS, &method.name));
        let mut cases = Vec::new();
        for &other in present.iter().take(MAX_KEYS) {
            if let Ok(other) = Key::read(vm, other)
                && key.is_symbolic(vm, &other)
            {
                cases.push(key.equals(vm, &other));
            }
        }
        vm.settle_among(&cases);
        require(is_symbolic)?;
        return key.witness_hash(vm);
    }
    let (Key::Text(text), true) = (&key, is_symbolic) else {
        return Err(Stop::Decline);
    };
    let labels = switch_labels(vm);
    if labels.is_empty() {
        return Ok(polynomial(vm, text.clone()));
    }
    let cases = Vec::from_iter(labels.iter().map(|it| equality(vm, text, it, Case::Exact)));
    vm.settle_among(&cases);
    key.witness_hash(vm)
}

fn polynomial(vm: &mut Vm, mut text: Text) -> Value {
    text.pin_length(vm);
    text.chars.iter().fold(0.into(), |hash, &char| {
        let shifted = vm.binary(BinaryOp::Mul, Sort::Int, hash, 31.into());
        vm.plus(shifted, char)
    })
}

/// The strings of the `switch` that the caller is about to take on this hash.
pub fn switch_labels(vm: &Vm) -> Vec<Text> {
    let caller = vm.stack().nth(1);
    let rest = caller.and_then(|(it, insn)| vm.program.insns(it.id).get(insn as usize + 1..));
    let Some([Insn::Switch { table, .. }, rest @ ..]) = rest else {
        return Vec::new();
    };
    let mut labels: Vec<&[u16]> = Vec::new();
    for insn in rest {
        if let Insn::Load { constant, .. } = insn
            && let Constant::String(label) = &**constant
            && table.arm(hash_of(label)) != 0
            && !labels.contains(&label.as_slice())
        {
            labels.push(label);
        }
    }
    let text = |label: &[u16]| Text::fixed(label.iter().map(|&unit| unit.into()).collect());
    labels.into_iter().map(text).collect()
}

/// The hash table that wants this hash to find a bucket, and its method.
fn calling_table<'p>(vm: &Vm<'p>) -> Option<(Ref, Layout, &'p Method)> {
    // `HashMap` asks through a static helper.
    for frame in vm.thread.frames.iter().rev().take(2) {
        let method = vm.linked.method_at(frame.pc as usize)?;
        let layout = Layout::of(&vm.program.class(method.class).name)?;
        if !method.flags.is_static() {
            let table = vm.thread.registers[frame.base as usize].as_object()?;
            return (method.name != "hashCode").then_some((table, layout, method));
        }
    }
    None
}

/// The keys of a table, up to a few more than `MAX_KEYS`.
fn keys(vm: &mut Vm, table: Ref, layout: Layout) -> Run<Vec<Ref>> {
    let (field, stride) = match layout {
        Layout::Chained => ("table", 1),
        Layout::Flat(field, stride) => (field, stride),
    };
    let Some(array) = vm.field(table, field)?.as_object() else {
        return Ok(Vec::new());
    };
    let slots = vm.heap.contents(array).iter().step_by(stride);
    let mut keys = Vec::from_iter(slots.filter_map(|it| it.as_object()).take(MAX_KEYS + 1));
    if let Layout::Chained = layout {
        for head in std::mem::take(&mut keys) {
            // A bucket that became a tree may keep its chain behind a node without a key.
            let mut next = match vm.field(head, "key")?.as_object() {
                None => vm.field(head, "first").map_or(Some(head), Value::as_object),
                Some(_) => Some(head),
            };
            while let Some(node) = next.filter(|_| keys.len() <= MAX_KEYS) {
                keys.extend(vm.field(node, "key")?.as_object());
                next = vm.field(node, "next")?.as_object();
            }
        }
    }
    vm.charge(keys.len() + vm.heap.contents(array).len().min(1 << 12) / SLOTS_PER_STEP)?;
    Ok(keys)
}
