//! The shortcut for linked instructions with concrete operands.

use std::ops::{BitAnd, BitOr, BitXor};

use program::{Operand, Shape};
use solver::{BinaryOp, Primitive, Sort, UnaryOp};

use super::arrays::SLOTS_PER_STEP;
use super::native::QuickCall;
use super::op::Op;
use super::thread::{Frame, WINDOW};
use crate::{Question, Ref, Value, Vm};

trait Shifts {
    fn shl_masked(self, by: Self) -> Self;
    fn shr_masked(self, by: Self) -> Self;
    fn ushr_masked(self, by: Self) -> Self;
}

macro_rules! shifts {
    ($($signed:ty: $unsigned:ty),*) => {$(
        impl Shifts for $signed {
            fn shl_masked(self, by: Self) -> Self {
                self.wrapping_shl(by as u32)
            }
            fn shr_masked(self, by: Self) -> Self {
                self.wrapping_shr(by as u32)
            }
            fn ushr_masked(self, by: Self) -> Self {
                (self as $unsigned).wrapping_shr(by as u32) as Self
            }
        }
    )*};
}

shifts!(i32: u32, i64: u64);

impl Vm<'_> {
    /// Like [`Self::run_fast`], for so many steps at most. Returns whether it ran any.
    pub(crate) fn run_fast_for(&mut self, steps: u64, floor: usize) -> bool {
        let before = self.fuel;
        let granted = before.min(steps);
        self.fuel = granted;
        self.run_fast(floor);
        self.fuel += before - granted;
        self.fuel < before
    }

    /// Runs until the op at `pc` needs the general interpreter, or the fuel is gone. An op that
    /// gives up has changed nothing. It also stops on the return to where `floor` frames wait.
    pub(crate) fn run_fast(&mut self, floor: usize) {
        self.run_fast_until(floor, |_| false);
    }

    /// The same, but it also stops before the ops that `is_stop` names.
    #[rustfmt::skip]
    #[inline(never)]
    pub(crate) fn run_fast_until(&mut self, floor: usize, is_stop: impl Fn(usize) -> bool) {
        let has_inputs = self.terms.variable_count() > 0;
        let max_depth = self.settings.limits.stack_depth;
        let Self { program, heap, coverage, linked, thread, statics, constants, known, .. } = self;
        let (ops, registers, frames) = (linked.ops.as_mut_slice(), thread.registers.as_mut_slice(), &mut thread.frames);
        let last_base = registers.len() - WINDOW;
        let (mut pc, mut base, mut fuel) = (thread.pc, thread.base, self.fuel);

        macro_rules! window {
            () => { registers[base..].first_chunk_mut::<WINDOW>().expect("calls leave a window") };
        }
        let mut r = window!();

        'run: while fuel > 0 && !is_stop(pc) {
            macro_rules! reg {
                ($register:expr) => { r[usize::from($register)] };
            }
            macro_rules! or_give_up {
                ($option:expr) => { match $option { Some(it) => it, None => break 'run } };
            }
            macro_rules! plain {
                ($register:expr) => {{
                    let value = reg!($register);
                    or_give_up!(value.is_concrete().then_some(value.bits))
                }};
            }
            macro_rules! object {
                ($register:expr) => { or_give_up!(Value::concrete(plain!($register)).as_object()) };
            }
            macro_rules! element {
                ($array:expr, $index:expr) => {{
                    let (array, index): (Ref, u64) = ($array, plain!($index));
                    let length = heap.length(array);
                    or_give_up!((length.is_concrete() && index < length.bits).then(|| array.element(index as usize)))
                }};
            }
            macro_rules! compute {
                ($dst:ident: $ty:ty = $function:ident, $a:ident, const $k:ident) => {
                    reg!($dst) = Value::from((plain!($a) as $ty).$function($k))
                };
                ($dst:ident: $ty:ty = $function:ident, $a:ident, $b:ident) => {
                    reg!($dst) = Value::from((plain!($a) as $ty).$function(plain!($b) as $ty))
                };
            }
            macro_rules! double {
                ($register:ident) => { f64::from_bits(plain!($register)) };
            }
            macro_rules! binary {
                ($op:ident, $sort:ident, $dst:ident, $a:ident, $b:expr) => {{
                    let b = $b;
                    if b == 0 && matches!($op, BinaryOp::Div | BinaryOp::Rem) {
                        break 'run;
                    }
                    reg!($dst) = Value::concrete($op.apply($sort, plain!($a), b));
                }};
            }
            macro_rules! jump {
                ($target:expr) => {{
                    pc = $target as usize;
                    fuel -= 1;
                    continue 'run;
                }};
            }
            macro_rules! jump_if {
                ($condition:expr, $target:expr) => { if $condition { jump!($target) } };
            }
            macro_rules! call {
                ($dst:ident, $args:ident, $entry:expr) => {{
                    if frames.len() >= max_depth || base + usize::from($args) > last_base {
                        break 'run;
                    }
                    frames.push(Frame { pc: pc as u32, base: base as u32, $dst });
                    base += usize::from($args);
                    r = window!();
                    jump!($entry)
                }};
            }
            macro_rules! leave {
                () => {{
                    let frame = or_give_up!(frames.pop());
                    (pc, base) = (frame.pc as usize, frame.base as usize);
                    r = window!();
                    frame.dst
                }};
            }
            macro_rules! stop_at_floor {
                () => { if frames.len() == floor { pc += 1; fuel -= 1; break 'run; } };
            }

            match ops[pc] {
                Op::Slow | Op::Exit | Op::Lock | Op::Native | Op::Probe(_) => break,
                Op::Intrinsic => if has_inputs { break },
                Op::Quick(quick) => {
                    let mut call = QuickCall { heap, known, args: or_give_up!(r.first_chunk()), slots: 0, text_gap: 0 };
                    if let Some(value) = quick(&mut call) {
                        fuel = fuel.saturating_sub((call.slots / SLOTS_PER_STEP) as u64).max(1);
                        let text_gap = call.text_gap;
                        let dst = leave!();
                        reg!(dst) = value;
                        stop_at_floor!();
                        if text_gap > 0 && let Some(Op::Watched { branch }) = ops.get(pc + 1) {
                            let branch = &linked.branches[*branch as usize];
                            if branch.a == dst && matches!(branch.b, Operand::Const(0)) {
                                coverage.miss_text(branch.first_outcome, branch.test, text_gap);
                            }
                        }
                    }
                }
                Op::Mark { outcome } => coverage.hit(outcome),
                Op::Watched { branch } => {
                    let branch = &linked.branches[branch as usize];
                    let b = match branch.b {
                        Operand::Reg(b) => plain!(b),
                        Operand::Const(b) => b,
                    };
                    jump_if!(coverage.branch(branch.first_outcome, branch.test, plain!(branch.a), b), branch.target);
                }

                Op::Move { dst, src } => reg!(dst) = reg!(src),
                Op::Const { dst, bits } => reg!(dst) = Value::concrete(bits),
                Op::Load { dst, constant } => reg!(dst) = or_give_up!(constants.get(constant)).into(),
                Op::IntAdd(dst, a, b) => compute!(dst: i32 = wrapping_add, a, b),
                Op::IntAddK(dst, a, k) => compute!(dst: i32 = wrapping_add, a, const k),
                Op::LongAdd(dst, a, b) => compute!(dst: i64 = wrapping_add, a, b),
                Op::LongAddK(dst, a, k) => compute!(dst: i64 = wrapping_add, a, const k),
                Op::IntSub(dst, a, b) => compute!(dst: i32 = wrapping_sub, a, b),
                Op::IntSubK(dst, a, k) => compute!(dst: i32 = wrapping_sub, a, const k),
                Op::LongSub(dst, a, b) => compute!(dst: i64 = wrapping_sub, a, b),
                Op::LongSubK(dst, a, k) => compute!(dst: i64 = wrapping_sub, a, const k),
                Op::IntMul(dst, a, b) => compute!(dst: i32 = wrapping_mul, a, b),
                Op::IntMulK(dst, a, k) => compute!(dst: i32 = wrapping_mul, a, const k),
                Op::LongMul(dst, a, b) => compute!(dst: i64 = wrapping_mul, a, b),
                Op::LongMulK(dst, a, k) => compute!(dst: i64 = wrapping_mul, a, const k),
                Op::IntAnd(dst, a, b) => compute!(dst: i32 = bitand, a, b),
                Op::IntAndK(dst, a, k) => compute!(dst: i32 = bitand, a, const k),
                Op::LongAnd(dst, a, b) => compute!(dst: i64 = bitand, a, b),
                Op::LongAndK(dst, a, k) => compute!(dst: i64 = bitand, a, const k),
                Op::IntOr(dst, a, b) => compute!(dst: i32 = bitor, a, b),
                Op::IntOrK(dst, a, k) => compute!(dst: i32 = bitor, a, const k),
                Op::LongOr(dst, a, b) => compute!(dst: i64 = bitor, a, b),
                Op::LongOrK(dst, a, k) => compute!(dst: i64 = bitor, a, const k),
                Op::IntXor(dst, a, b) => compute!(dst: i32 = bitxor, a, b),
                Op::IntXorK(dst, a, k) => compute!(dst: i32 = bitxor, a, const k),
                Op::LongXor(dst, a, b) => compute!(dst: i64 = bitxor, a, b),
                Op::LongXorK(dst, a, k) => compute!(dst: i64 = bitxor, a, const k),
                Op::IntShl(dst, a, b) => compute!(dst: i32 = shl_masked, a, b),
                Op::IntShlK(dst, a, k) => compute!(dst: i32 = shl_masked, a, const k),
                Op::LongShl(dst, a, b) => compute!(dst: i64 = shl_masked, a, b),
                Op::LongShlK(dst, a, k) => compute!(dst: i64 = shl_masked, a, const k),
                Op::IntShr(dst, a, b) => compute!(dst: i32 = shr_masked, a, b),
                Op::IntShrK(dst, a, k) => compute!(dst: i32 = shr_masked, a, const k),
                Op::LongShr(dst, a, b) => compute!(dst: i64 = shr_masked, a, b),
                Op::LongShrK(dst, a, k) => compute!(dst: i64 = shr_masked, a, const k),
                Op::IntUshr(dst, a, b) => compute!(dst: i32 = ushr_masked, a, b),
                Op::IntUshrK(dst, a, k) => compute!(dst: i32 = ushr_masked, a, const k),
                Op::LongUshr(dst, a, b) => compute!(dst: i64 = ushr_masked, a, b),
                Op::LongUshrK(dst, a, k) => compute!(dst: i64 = ushr_masked, a, const k),
                Op::DoubleAdd(dst, a, b) => reg!(dst) = (double!(a) + double!(b)).into(),
                Op::DoubleSub(dst, a, b) => reg!(dst) = (double!(a) - double!(b)).into(),
                Op::DoubleMul(dst, a, b) => reg!(dst) = (double!(a) * double!(b)).into(),
                Op::Binary { op, sort, dst, a, b } => binary!(op, sort, dst, a, plain!(b)),
                Op::BinaryK { op, sort, dst, a, b } => binary!(op, sort, dst, a, b),
                Op::ToInt(dst, a) => reg!(dst) = (plain!(a) as i32).into(),
                Op::ToByte(dst, a) => reg!(dst) = i32::from(plain!(a) as i8).into(),
                Op::ToChar(dst, a) => reg!(dst) = (plain!(a) as u16).into(),
                Op::IntToLong(dst, a) => reg!(dst) = Value::concrete(plain!(a)),
                Op::Unary { op, sort, dst, a } => reg!(dst) = Value::concrete(op.apply(sort, plain!(a))),

                Op::IfEq(a, b, target) => jump_if!((plain!(a) as i64) == plain!(b) as i64, target),
                Op::IfEqK(a, k, target) => jump_if!((plain!(a) as i64) == k, target),
                Op::IfNe(a, b, target) => jump_if!((plain!(a) as i64) != plain!(b) as i64, target),
                Op::IfNeK(a, k, target) => jump_if!((plain!(a) as i64) != k, target),
                Op::IfLt(a, b, target) => jump_if!((plain!(a) as i64) < plain!(b) as i64, target),
                Op::IfLtK(a, k, target) => jump_if!((plain!(a) as i64) < k, target),
                Op::IfLe(a, b, target) => jump_if!((plain!(a) as i64) <= plain!(b) as i64, target),
                Op::IfLeK(a, k, target) => jump_if!((plain!(a) as i64) <= k, target),
                Op::IfGt(a, b, target) => jump_if!((plain!(a) as i64) > plain!(b) as i64, target),
                Op::IfGtK(a, k, target) => jump_if!((plain!(a) as i64) > k, target),
                Op::IfGe(a, b, target) => jump_if!((plain!(a) as i64) >= plain!(b) as i64, target),
                Op::IfGeK(a, k, target) => jump_if!((plain!(a) as i64) >= k, target),
                Op::If { test, a, b, target } => jump_if!(test.holds(plain!(a), plain!(b)), target),
                Op::IfK { test, a, b, jump } => jump_if!(test.holds(plain!(a), b), pc.wrapping_add_signed(jump.into())),
                Op::Goto { target } => jump!(target),
                Op::Switch { key, switch } => {
                    let switch = &linked.switches[switch as usize];
                    let arm = switch.table.arm(plain!(key) as i32);
                    if let Some(first) = switch.first_outcome {
                        coverage.hit(first + arm as u32);
                    }
                    jump!(switch.targets[arm])
                }

                Op::GetField { dst, object, offset } => reg!(dst) = heap.get(object!(object).field(offset)),
                Op::PutField { object, value, offset } => heap.set(object!(object).field(offset), reg!(value)),
                Op::GetStatic { dst, class, offset } => reg!(dst) = heap.get(or_give_up!(statics.get(class.0)).field(offset)),
                Op::PutStatic { value, class, offset } => heap.set(or_give_up!(statics.get(class.0)).field(offset), reg!(value)),
                Op::ArrayLoad { dst, array, index } => reg!(dst) = heap.get(element!(object!(array), index)),
                Op::ArrayStore { array, index, value } => heap.set(element!(object!(array), index), reg!(value)),
                Op::NarrowStore { element, array, index, value } => {
                    let narrowed = match element {
                        Primitive::Byte => i32::from(plain!(value) as i8).into(),
                        _ => Value::concrete(UnaryOp::Convert(element).apply(Sort::Int, plain!(value))),
                    };
                    heap.set(element!(object!(array), index), narrowed);
                }
                Op::ReferenceStore { array, index, value } => {
                    let (array, value) = (object!(array), reg!(value));
                    let class = or_give_up!(heap.unwatched_class(array));
                    if class != known.object_array
                        && let Some(object) = value.as_object()
                        && !matches!(program.class(class).shape, Shape::Array(element) if program.is_subtype(heap.class_for(object, Question::IsA(element)), element))
                    {
                        break;
                    }
                    heap.set(element!(array, index), value);
                }
                Op::ArrayLength { dst, array } => reg!(dst) = heap.length(object!(array)),
                Op::New { dst, class, fields } => {
                    or_give_up!(statics.get(class.0));
                    reg!(dst) = or_give_up!(heap.allocate(class, fields)).into();
                }
                Op::NewArray { dst, length, class } => {
                    let length = plain!(length);
                    // A large array costs steps, which the general interpreter counts.
                    or_give_up!((length < SLOTS_PER_STEP as u64).then_some(()));
                    reg!(dst) = or_give_up!(heap.allocate(class, length as u32)).into();
                }
                Op::CheckCast { object, class, passed } => {
                    if let Some(found) = Value::concrete(plain!(object)).as_object()
                        && heap.class_for(found, Question::IsA(class)) != passed
                    {
                        let passed = heap.peek_class(found);
                        or_give_up!(program.is_subtype(passed, class).then_some(()));
                        ops[pc] = Op::CheckCast { object, class, passed };
                    }
                }
                Op::InstanceOf { dst, object, class } => {
                    let object = Value::concrete(plain!(object)).as_object();
                    reg!(dst) = object.is_some_and(|object| program.is_subtype(heap.class_for(object, Question::IsA(class)), class)).into();
                }

                Op::CallStatic { dst, args, entry, class } => {
                    or_give_up!(statics.get(class.0));
                    call!(dst, args, entry)
                }
                Op::CallSpecial { dst, args, entry } => {
                    object!(args);
                    call!(dst, args, entry)
                }
                Op::CallVirtual { dst, args, mut entry, class: cached } => {
                    let class = or_give_up!(heap.unwatched_class(object!(args)));
                    if class != cached {
                        entry = *or_give_up!(linked.dispatch.get(&(pc as u32, class)));
                        ops[pc] = Op::CallVirtual { dst, args, entry, class };
                    }
                    call!(dst, args, entry)
                }
                Op::Return { value } => {
                    let value = reg!(value);
                    let dst = leave!();
                    reg!(dst) = value;
                    stop_at_floor!();
                }
                Op::ReturnVoid => {
                    leave!();
                    stop_at_floor!();
                }
            }
            pc += 1;
            fuel -= 1;
        }
        (thread.pc, thread.base, self.fuel) = (pc, base, fuel);
    }
}
