//! How far lines are indented, and how long they get.

/// Each measure is in columns, and at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// What a block adds.
    pub indent: usize,
    /// What the rest of a broken line adds.
    pub continuation: usize,
    pub width: usize,
    /// What a tab counts for.
    pub tab_width: usize,
    /// Whether a line is indented by as many tabs as fit, and only then by spaces.
    pub uses_tabs: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            indent: 4,
            continuation: 8,
            width: 120,
            tab_width: 4,
            uses_tabs: false,
        }
    }
}

impl Layout {
    /// With another indent. A continuation stays as many indents as it was.
    pub fn indented(self, indent: usize, uses_tabs: bool) -> Self {
        Self {
            indent,
            continuation: (self.continuation * indent).div_ceil(self.indent),
            uses_tabs,
            ..self
        }
    }

    /// What is left of a line in the body of a method.
    pub(super) fn body_width(self) -> usize {
        self.width.saturating_sub(2 * self.indent)
    }

    /// What is left of a continuation line there, with so many columns kept free.
    pub(super) fn room(self, kept: usize) -> usize {
        self.body_width().saturating_sub(self.continuation + kept)
    }

    /// The column after a text that starts a line.
    pub fn columns(self, text: &str) -> usize {
        text.chars().fold(0, |column, it| match it {
            '\t' => (column / self.tab_width + 1) * self.tab_width,
            _ => column + 1,
        })
    }

    /// Indents each line in this layout's characters, by `less` columns less.
    pub fn outdent(self, text: &str, less: usize) -> String {
        let mut result = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let rest = line.trim_start_matches([' ', '\t']);
            let columns = self.columns(&line[..line.len() - rest.len()]);
            let columns = columns.saturating_sub(less);
            let tabs = usize::from(self.uses_tabs) * columns / self.tab_width;
            result.extend(std::iter::repeat_n('\t', tabs));
            result.extend(std::iter::repeat_n(' ', columns - tabs * self.tab_width));
            result += rest;
        }
        result
    }
}
