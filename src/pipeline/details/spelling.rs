//! Names, literals and operators as Java writes them.

use solver::{BinaryOp, Relation};

use crate::program::{Kind, Type, keyword};

/// The simple name for a class's internal name or an array's descriptor.
pub fn short_name(class: &str) -> String {
    let element = class.trim_start_matches('[');
    let dimensions = class.len() - element.len();
    let name = match Type::parse(element) {
        Some(Type::Primitive(it)) if dimensions > 0 => keyword(it),
        _ if dimensions > 0 => element.get(1..).unwrap_or_default().trim_end_matches(';'),
        _ => element,
    };
    name.rsplit(['/', '$'])
        .next()
        .unwrap_or_default()
        .to_string()
        + &"[]".repeat(dimensions)
}

/// `like` is the descriptor of the other operand.
pub fn constant(kind: Kind, bits: u64, like: &str) -> String {
    match (kind, u16::try_from(bits)) {
        (Kind::Reference, _) => "null".into(),
        (Kind::Float, _) => format!("{:?}", f32::from_bits(bits as u32)),
        (Kind::Double, _) => format!("{:?}", f64::from_bits(bits)),
        (Kind::Int, Ok(unit)) if like == "C" => quoted(&[unit], '\''),
        _ => (bits as i64).to_string(),
    }
}

/// A Java literal in ASCII, which can say a lone surrogate too.
pub fn quoted(units: &[u16], quote: char) -> String {
    let spell = |&unit: &u16| match u8::try_from(unit).map(char::from) {
        Ok(char) if char == quote || char == '\\' => format!("\\{char}"),
        Ok(char @ ' '..='~') => char.into(),
        Ok(char @ ('\t' | '\n' | '\r')) => char.escape_default().to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!(
        "{quote}{}{quote}",
        units.iter().map(spell).collect::<String>()
    )
}

pub fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Eq => "==",
        Relation::Ne => "!=",
        Relation::Lt => "<",
        Relation::Le => "<=",
        Relation::Gt => ">",
        Relation::Ge => ">=",
    }
}

pub fn operator(op: BinaryOp) -> Option<&'static str> {
    Some(match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::Div => "/",
        BinaryOp::Rem => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
        BinaryOp::Ushr => ">>>",
        _ => return None,
    })
}
