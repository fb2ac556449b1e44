mod layout;
mod meaning;

use super::{File, Member, Method, Statement};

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
