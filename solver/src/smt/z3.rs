//! Z3's C API, as far as checking one script takes it.
//!
//! Every handle here comes from the one context of a [`Session`], which is freed last. That context
//! keeps its terms alive by itself, and all other handles are counted for as long as they are used.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::sync::{Once, mpsc};
use std::thread;

use z3_sys::*;

use crate::Deadline;
use crate::cancel::{self, Cancel};

/// The version of the Z3 library in use, such as `4.8.12`.
pub fn z3_version() -> String {
    let [mut major, mut minor, mut build, mut revision] = [0; 4];
    // SAFETY: it only writes to these four.
    unsafe { Z3_get_version(&mut major, &mut minor, &mut build, &mut revision) };
    format!("{major}.{minor}.{build}")
}

pub(super) enum Outcome<'s> {
    Satisfied(Model<'s>),
    Unsatisfiable,
    Unknown,
}

/// A fresh context with one solver.
pub(super) struct Session {
    context: Z3_context,
    solver: Z3_solver,
}

pub(super) struct Model<'s> {
    session: &'s Session,
    model: Z3_model,
}

impl Session {
    /// The solver simplifies, and then applies these tactics.
    pub fn new(tactics: &[&CStr]) -> Self {
        static SETUP: Once = Once::new();
        // SAFETY: see the module. Each tactic is counted before the next call can free it.
        unsafe {
            // Otherwise the cases that a script guards against become functions, which no circuit has.
            let parameter = c"rewriter.hi_fp_unspecified";
            SETUP.call_once(|| Z3_global_param_set(parameter.as_ptr(), c"true".as_ptr()));
            let config = Z3_mk_config();
            let context = Z3_mk_context(config);
            Z3_del_config(config);
            // Z3's own handler ends the process.
            Z3_set_error_handler(context, None);
            let counted = |tactic: Z3_tactic| {
                assert!(!tactic.is_null(), "Z3 lacks a tactic");
                Z3_tactic_inc_ref(context, tactic);
                tactic
            };
            let named = |name: &CStr| counted(Z3_mk_tactic(context, name.as_ptr()));
            let tactic = tactics.iter().fold(named(c"simplify"), |first, name| {
                let next = named(name);
                let both = counted(Z3_tactic_and_then(context, first, next));
                Z3_tactic_dec_ref(context, first);
                Z3_tactic_dec_ref(context, next);
                both
            });
            let solver = Z3_mk_solver_from_tactic(context, tactic);
            Z3_solver_inc_ref(context, solver);
            Z3_tactic_dec_ref(context, tactic);
            Self { context, solver }
        }
    }

    pub fn check(&self, script: String, rlimit: u32, deadline: Deadline) -> Outcome<'_> {
        let Self { context, solver } = *self;
        let script = CString::new(script).expect("a script has no NUL");
        self.limit(rlimit, deadline);
        // SAFETY: see the module.
        unsafe {
            Z3_solver_from_string(context, solver, script.as_ptr());
            match self.unless_cancelled(|| Z3_solver_check(context, solver)) {
                Z3_L_FALSE => Outcome::Unsatisfiable,
                Z3_L_TRUE => {
                    debug_assert_eq!(self.assertions(), 1, "Z3 rejected the script");
                    let model = Z3_solver_get_model(context, solver);
                    if model.is_null() {
                        return Outcome::Unknown;
                    }
                    Z3_model_inc_ref(context, model);
                    let session = self;
                    Outcome::Satisfied(Model { session, model })
                }
                _ => Outcome::Unknown,
            }
        }
    }

    /// Z3 has no checkpoints, so another thread watches for it. That goes on interrupting, since Z3
    /// forgets an interrupt that comes before it has begun.
    fn unless_cancelled<T>(&self, check: impl FnOnce() -> T) -> T {
        let Some(cancel) = Cancel::current() else {
            return check();
        };
        let context = self.context.expose_provenance();
        let answer = thread::scope(|scope| {
            let (_running, end) = mpsc::channel::<()>();
            scope.spawn(move || {
                while end.recv_timeout(cancel::POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
                    if cancel.is_requested() {
                        // SAFETY: any thread may call this, and the context outlives the scope.
                        unsafe { Z3_interrupt(std::ptr::with_exposed_provenance_mut(context)) };
                    }
                }
            });
            check()
        });
        cancel::checkpoint();
        answer
    }

    fn limit(&self, rlimit: u32, deadline: Deadline) {
        let Self { context, solver } = *self;
        // SAFETY: see the module.
        unsafe {
            let params = Z3_mk_params(context);
            Z3_params_inc_ref(context, params);
            let name = |name: &CStr| Z3_mk_string_symbol(context, name.as_ptr());
            // Otherwise Z3 takes SIGINT for itself while it runs.
            Z3_params_set_bool(context, params, name(c"ctrl_c"), false);
            // Z3 reads 0 as no limit.
            Z3_params_set_uint(context, params, name(c"rlimit"), rlimit.max(1));
            if let Some(left) = deadline.time_left() {
                // Rounded up, so that the deadline has passed whenever this cuts a query short.
                let millis = (left.as_millis() + 2).try_into().unwrap_or(u32::MAX);
                Z3_params_set_uint(context, params, name(c"timeout"), millis);
            }
            Z3_solver_set_params(context, solver, params);
            Z3_params_dec_ref(context, params);
        }
    }

    fn assertions(&self) -> u32 {
        let Self { context, solver } = *self;
        // SAFETY: a context keeps its latest result alive.
        unsafe { Z3_ast_vector_size(context, Z3_solver_get_assertions(context, solver)) }
    }

    /// How much of its `rlimit` the check took.
    pub fn spent(&self) -> Option<u32> {
        let Self { context, solver } = *self;
        // SAFETY: see the module. A key is compared before the next call overwrites it.
        unsafe {
            let all = Z3_solver_get_statistics(context, solver);
            (!all.is_null()).then_some(())?;
            Z3_stats_inc_ref(context, all);
            let spent = (0..Z3_stats_size(context, all))
                .find(|&at| CStr::from_ptr(Z3_stats_get_key(context, all, at)) == c"rlimit count")
                .filter(|&at| Z3_stats_is_uint(context, all, at))
                .map(|at| Z3_stats_get_uint_value(context, all, at));
            Z3_stats_dec_ref(context, all);
            spent
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: a model borrows its session, so none is left.
        unsafe {
            Z3_solver_dec_ref(self.context, self.solver);
            Z3_del_context(self.context);
        }
    }
}

impl Model<'_> {
    /// The value of the bit-vector `v<variable>`.
    pub fn bits(&self, variable: usize, width: u32) -> Option<u64> {
        let (context, mut bits) = (self.session.context, 0);
        // SAFETY: see the module.
        unsafe {
            let value = self.value(variable, Z3_mk_bv_sort(context, width))?;
            Z3_get_numeral_uint64(context, value, &mut bits).then_some(bits)
        }
    }

    /// About the value of the real number `v<variable>`.
    pub fn real(&self, variable: usize) -> Option<f64> {
        let context = self.session.context;
        // SAFETY: see the module. The text is read before the next call overwrites it.
        let digits = unsafe {
            let value = self.value(variable, Z3_mk_real_sort(context))?;
            CStr::from_ptr(Z3_get_numeral_decimal_string(context, value, 30))
        };
        digits.to_str().ok()?.trim_end_matches('?').parse().ok()
    }

    fn value(&self, variable: usize, sort: Z3_sort) -> Option<Z3_ast> {
        let (context, mut value) = (self.session.context, std::ptr::null_mut());
        let name = CString::new(format!("v{variable}")).ok()?;
        // SAFETY: see the module.
        unsafe {
            let constant = Z3_mk_const(context, Z3_mk_string_symbol(context, name.as_ptr()), sort);
            Z3_model_eval(context, self.model, constant, true, &mut value).then_some(value)
        }
    }
}

impl Drop for Model<'_> {
    fn drop(&mut self) {
        // SAFETY: it was counted once, and its session is alive.
        unsafe { Z3_model_dec_ref(self.session.context, self.model) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_interrupts_a_check() {
        // To factor the product of 2^61 - 1 and 2^89 - 1 would take this circuit years.
        let script = "(declare-const x (_ BitVec 100)) (declare-const y (_ BitVec 100))
            (assert (= (bvmul ((_ zero_extend 100) x) ((_ zero_extend 100) y))
                (_ bv1427247692705959880439315947500961989719490561 200)))";
        let (session, cancel) = (Session::new(&[c"bit-blast", c"sat"]), Cancel::default());
        cancel.request();

        let check = || drop(session.check(script.into(), u32::MAX, Deadline::NEVER));

        assert_eq!(cancel.run(check), None);
        assert!(session.spent().is_some_and(|it| it < u32::MAX / 2));
    }
}
