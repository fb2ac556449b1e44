//! What each op means for a schedule. That goes by its instruction, and not by how it is linked by now.

use program::{Class, ClassId, Insn, Origin, is_listed, starts_with_any};

use crate::Vm;
use crate::machine::op::Op;

const CONCURRENT: &str = "java/util/concurrent/";
/// Nothing that they write shows.
const IMMUTABLE: &str = "String Boolean Byte Character Short Integer Long Float Double Enum Class";
const CURSORS: [&str; 4] = ["Iter", "Itr", "Spliterator", "Traverser"];
/// How the names of its methods start that only estimate, or are for monitoring.
const ESTIMATES: &str = "isLocked isWriteLocked getReadLockCount getOwner hasQueuedThread hasWaiters getQueue getWaitQueue \
    getNumber getActive getTaskCount getCompletedTaskCount getPoolSize sum getThenReset";
const HANDLES: &str = "java/lang/invoke/VarHandle java/lang/invoke/MethodHandle";

#[derive(Clone, Copy, Default)]
pub struct Point {
    /// It may access what is shared, or is the start of a call that may.
    pub is_shared: bool,
    pub is_jdk: bool,
    /// It belongs to `java.util.concurrent`, whose calls count as one event unless they wait or call back.
    pub is_trusted: bool,
    /// It is a shortcut for several accesses that another thread could come between.
    pub is_skipped: bool,
    /// It is part of a weakly consistent traversal, or of an estimate.
    pub is_weak: bool,
    /// If it is the head of a loop, the loop's last op.
    pub loop_end: Option<u32>,
}

impl Point {
    pub fn is_stop(self) -> bool {
        self.is_shared || self.is_weak || self.loop_end.is_some()
    }
}

fn accesses_heap(insn: &Insn) -> bool {
    match insn {
        Insn::GetField { .. }
        | Insn::PutField { .. }
        | Insn::GetStatic { .. }
        | Insn::PutStatic { .. }
        | Insn::ArrayLoad { .. }
        | Insn::ArrayStore { .. }
        | Insn::Monitor { .. } => true,
        Insn::Invoke { method, .. } => is_listed(HANDLES, &method.class.name),
        Insn::InvokeDynamic { site, .. } => site.lambda_target().is_none(),
        _ => false,
    }
}

impl Vm<'_> {
    /// Gives a point to each op that has been linked since.
    pub(super) fn extend_points(&mut self) {
        let mut points = std::mem::take(&mut self.threads.interleaving.points);
        let first = points.len();
        points.extend((first..self.linked.ops.len()).map(|pc| self.point_at(pc)));
        for pc in first..points.len() {
            let Some((linked, at)) = self.linked.place(pc) else {
                continue;
            };
            let insn = linked.code.and_then(|it| it.insns.get(at as usize));
            for &target in insn
                .into_iter()
                .flat_map(Insn::targets)
                .filter(|&&it| it <= at)
            {
                points[linked.starts[target as usize] as usize].loop_end = Some(pc as u32);
            }
        }
        self.threads.interleaving.points = points;
    }

    fn point_at(&self, pc: usize) -> Point {
        let Some((linked, at)) = self.linked.place(pc) else {
            return Point::default();
        };
        let (method, class) = (linked.method, self.program.class(linked.method.class));
        let concurrent = class.name.strip_prefix(CONCURRENT);
        let is_trusted = concurrent.is_some() && !self.is_part_of_subject(class);
        let op = self.linked.ops[pc];
        let is_shared = match (op, linked.code.map(|it| &it.insns[at as usize])) {
            _ if is_trusted && self.linked.is_entry(pc) => true,
            // The doubles of a test are no part of its state.
            _ if class.origin == Origin::Synthetic && !class.name.starts_with("$Proxy") => false,
            _ if (class.name.strip_prefix("java/lang/"))
                .is_some_and(|it| is_listed(IMMUTABLE, it)) =>
            {
                false
            }
            (Op::Native | Op::Intrinsic | Op::Quick(_) | Op::Lock, _) => true,
            (Op::Mark { .. } | Op::Probe(_), _) | (_, None) => false,
            (_, Some(Insn::Return { .. } | Insn::Throw { .. })) => method.flags.is_synchronized(),
            (_, Some(Insn::GetStatic { field, .. })) => {
                let field = self.program.resolve_field(field);
                field.is_ok_and(|it| !self.program.field(it).flags.is_final())
            }
            (_, Some(insn)) => accesses_heap(insn),
        };
        let is_traversal = |name: &str| {
            CURSORS.iter().any(|it| name.contains(it)) || method.name.starts_with("forEach")
        };
        let is_estimate = |name: &str| {
            (starts_with_any(ESTIMATES, &method.name) && method.name != "sumCount")
                || (name.starts_with("atomic/") && method.name == "reset")
        };
        Point {
            is_shared,
            is_jdk: self.is_jdk(class.id),
            is_trusted,
            is_skipped: matches!(op, Op::Quick(_))
                && (class.name.ends_with("StringBuilder")
                    || starts_with_any("java/util/ArrayList", &class.name)),
            is_weak: (is_shared || self.linked.is_entry(pc))
                && concurrent.is_some_and(|it| {
                    (is_traversal(it) && !it.starts_with("CopyOnWrite")) || is_estimate(it)
                }),
            loop_end: None,
        }
    }

    fn is_part_of_subject(&self, class: &Class) -> bool {
        let outermost = class.name.split('$').next().unwrap_or_default();
        let is_part = |subject: ClassId| self.program.extends(subject, outermost);
        self.settings.class_under_test.is_some_and(is_part)
    }

    /// Whether the running op lies within a call of `java.util.concurrent`, past its start.
    pub(super) fn is_within_trusted_call(&self) -> bool {
        let points = &self.threads.interleaving.points;
        let in_jdk = self
            .thread
            .pcs()
            .map(|pc| points[pc])
            .take_while(|it| it.is_jdk);
        (in_jdk.skip(self.linked.is_entry(self.thread.pc).into())).any(|it| it.is_trusted)
    }
}
