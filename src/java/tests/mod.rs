mod layout;
mod meaning;

use super::{File, Layout, Member, Method, Statement};

const NARROW_TABS: Layout = Layout {
    indent: 4,
    continuation: 8,
    width: 60,
    tab_width: 4,
    uses_tabs: true,
};

/// A class with one method.
fn class(name: &str, method: Method) -> File {
    File {
        name: name.into(),
        members: vec![Member::Method(method)],
        ..File::default()
    }
}

fn method(name: &str, body: Vec<Statement>) -> Method {
    Method {
        name: name.into(),
        body,
        ..Method::default()
    }
}
