//! A wary run decides unstably on what the worlds only vary. These are the places where it does not.

use crate::Vm;

impl Vm<'_> {
    /// The running native reads something that tests are free to depend on as long as no replay
    /// shows it, such as the default locale. It must still hide no harm.
    pub(crate) fn consult_surroundings(&mut self) {
        self.events.read_surroundings = true;
        if self.marks_what_is_varied() {
            self.decide_unstably();
        }
    }

    /// The running code takes a hash that Java leaves open. In one of the JDK's maps it decides only
    /// the order, so there the mark goes on the count of changes, which only iterations test.
    pub(crate) fn consult_for_hash(&mut self) {
        self.events.read_surroundings = true;
        if !self.marks_what_is_varied() || self.is_deep_in_library() {
            return;
        }
        let is_hashing = |name: &str| name.to_ascii_lowercase().contains("hash");
        let map = self.thread.frames.iter().rev().find_map(|frame| {
            let method = self.linked.method_at(frame.pc as usize)?;
            let is_map = self.is_jdk(method.class)
                && !method.flags.is_static()
                && self.program.extends(method.class, "java/util/Map");
            let receiver = self.thread.registers[frame.base as usize].as_object();
            (!is_hashing(&method.name)).then_some(receiver.filter(|_| is_map))
        });
        let Some(map) = map.flatten() else {
            return self.decide_unstably();
        };
        let is_ordered = self.is_a(map, "java/util/LinkedHashMap");
        if let Ok(count) = self.field(map, "modCount")
            && !is_ordered
        {
            self.set_field(map, "modCount", count.unstable()).ok();
        }
    }

    /// The JDK's work on a test's files and its pools are exempt.
    fn marks_what_is_varied(&self) -> bool {
        self.settings.is_wary && !self.is_in_file_call() && !self.is_in_pool()
    }

    /// Deep in a library, what is only varied tunes a cache or a pool, and the sides span all of it.
    pub(super) fn is_trusted_to_tune(&self) -> bool {
        self.settings.is_wary && self.initialising == 0 && self.is_deep_in_library()
    }

    /// Whether several calls of libraries lie between the running code and the project's own. A helper
    /// that hands what it finds to its caller is nearer.
    pub(crate) fn is_deep_in_library(&self) -> bool {
        const DEPTH: usize = 4;
        // Which code first needs an initialiser is a matter of chance.
        let mut methods = self.stack().map(|it| it.0);
        let mut depth = 0;
        while let Some(method) = methods.next().filter(|it| !self.is_own(it.class)) {
            depth += usize::from(!self.is_jdk(method.class));
            if depth == DEPTH || method.name == "<clinit>" {
                break;
            }
        }
        depth == DEPTH
    }
}
