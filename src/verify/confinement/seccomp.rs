//! A filter on system calls, for what Landlock leaves open: sockets of every kind, new processes,
//! and the attributes of files.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;

use nix::libc;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, apply_filter,
};

/// These have one number on every processor, but `libc` does not name them for all.
const FCHMODAT2: i64 = 452;
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;

const REFUSED: &[i64] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    libc::SYS_io_uring_setup,
    libc::SYS_truncate,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
];
/// Older forms of those and of `clone`.
#[cfg(target_arch = "x86_64")]
const REFUSED_LEGACY: &[i64] = &[
    libc::SYS_fork,
    libc::SYS_vfork,
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_LEGACY: &[i64] = &[];

/// `None` if this kernel takes no filter.
static FILTERS: LazyLock<Option<[BpfProgram; 2]>> = LazyLock::new(|| {
    let filters = filters().ok()?;
    super::on_spare_thread(|| apply(&filters)).ok()?;
    Some(filters)
});

pub fn is_available() -> bool {
    FILTERS.is_some()
}

/// The filter forbids making a process, so only the new process itself can apply it.
#[allow(unsafe_code)]
pub fn confine(command: &mut Command) {
    if let Some(filters) = &*FILTERS {
        // SAFETY: `apply` only makes system calls. It neither allocates nor takes a lock.
        unsafe { command.pre_exec(|| apply(filters)) };
    }
}

fn apply(filters: &[BpfProgram]) -> io::Result<()> {
    (filters.iter().try_for_each(|it| apply_filter(it))).map_err(|_| io::Error::last_os_error())
}

fn filters() -> Result<[BpfProgram; 2], BackendError> {
    let filter = |rules: Vec<(i64, Vec<SeccompRule>)>, error: i32| {
        let refusal = SeccompAction::Errno(error.cast_unsigned());
        let (rules, arch) = (rules.into_iter().collect(), std::env::consts::ARCH);
        SeccompFilter::new(rules, SeccompAction::Allow, refusal, arch.try_into()?)?.try_into()
    };
    let thread_flag = SeccompCmpOp::MaskedEq(libc::CLONE_THREAD as u64);
    let is_no_thread = SeccompCondition::new(0, SeccompCmpArgLen::Dword, thread_flag, 0)?;
    let refused = (REFUSED.iter().chain(REFUSED_LEGACY)).map(|&call| (call, Vec::new()));
    let new_process = (libc::SYS_clone, vec![SeccompRule::new(vec![is_no_thread])?]);
    Ok([
        filter(refused.chain([new_process]).collect(), libc::EACCES)?,
        // A filter cannot see this call's flags. Told that it is missing, the C library uses `clone`.
        filter(vec![(libc::SYS_clone3, Vec::new())], libc::ENOSYS)?,
    ])
}
