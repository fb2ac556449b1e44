//! What a method's own code shows of the files and URLs that it opens.

use super::library::Contact;
use super::reflection::{arguments_of, text};
use super::region::Flow;
use crate::{Insn, MethodId, Operand, Program};

const ADDRESS: &str = "java/net/InetAddress";

/// The methods that take the name of a file.
const NAMING: [(&str, &str); 5] = [
    ("java/io/File", "<init>"),
    ("java/io/FileInputStream", "<init>"),
    ("java/io/FileReader", "<init>"),
    ("java/nio/file/Paths", "get"),
    ("java/nio/file/Path", "of"),
];

pub fn takes_name(class: &str, method: &str) -> bool {
    NAMING.contains(&(class, method))
}

/// The constants that a method uses as the names of files.
pub fn named_files(program: &Program, method: MethodId) -> Vec<String> {
    let Ok(Some(code)) = program.code(method) else {
        return Vec::new();
    };
    let (flow, mut names) = (Flow::of(code), Vec::new());
    for (at, insn) in (0..).zip(&code.insns) {
        if let Insn::Invoke { args, method, .. } = insn
            && takes_name(&method.class.name, &method.name)
            && let Ok(callee) = program.resolve_method(method)
        {
            let registers = *args..args + program.method(callee).arguments.len() as u16;
            names.extend(registers.filter_map(|it| text(&flow, at, it)));
        }
    }
    names
}

/// What a call does that could do more, where its operands rule that out.
pub(super) fn narrowed_contact(flow: &Flow, at: u32) -> Option<Contact> {
    if let Some(url) = arguments_of(flow, at, "java/net/URL", &["openStream"]) {
        let source = flow.definition(at, url)?;
        let finds =
            |class| arguments_of(flow, source, class, &["getResource", "getSystemResource"]);
        return (finds("java/lang/Class").or(finds("java/lang/ClassLoader")))
            .map(|_| Contact::Clear);
    }
    // Any other address would be looked up on the network.
    if let Some(address) = arguments_of(flow, at, ADDRESS, &["getHostName", "getCanonicalHostName"])
    {
        let source = flow.definition(at, address)?;
        return arguments_of(flow, source, ADDRESS, &["getLocalHost"]).map(|_| Contact::Reads);
    }
    // One of its options deletes the file.
    let path = arguments_of(flow, at, "java/nio/file/Files", &["newInputStream"])?;
    let options = flow.definition(at, path + 1)?;
    let Insn::NewArray { lengths, .. } = flow.code.insns[options as usize] else {
        return None;
    };
    let length = &flow.code.insns[flow.definition(options, lengths)? as usize];
    matches!(
        length,
        Insn::Move {
            src: Operand::Const(0),
            ..
        }
    )
    .then_some(Contact::Reads)
}
