//! Names, literals and expressions as Java writes them.

use program::{Kind, Type, keyword};
use solver::BinaryOp;

/// How tightly an expression holds together. Few readers know the order among the loose operators.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Loose,
    Sum,
    Product,
    Prefix,
    Primary,
}

pub struct Expression {
    pub text: String,
    /// Empty if it is not known.
    pub descriptor: String,
    binding: Binding,
}

impl Expression {
    pub fn new(text: impl Into<String>, descriptor: &str) -> Self {
        Self::bound(Binding::Primary, text.into(), descriptor)
    }

    pub fn bound(binding: Binding, text: String, descriptor: &str) -> Self {
        Self {
            text,
            descriptor: descriptor.into(),
            binding,
        }
    }

    /// The text, in brackets if it binds less tightly than its place needs.
    pub fn within(&self, place: Binding) -> String {
        match self.binding < place {
            true => format!("({})", self.text),
            false => self.text.clone(),
        }
    }

    pub fn member(&self, name: &str) -> String {
        match self.text.as_str() {
            "this" if name.starts_with("this$") => "this".into(),
            "this" => name.trim_start_matches("val$").into(),
            _ => format!("{}.{name}", self.within(Binding::Primary)),
        }
    }
}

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

/// An operator's sign, with how tightly it binds, and how tightly each of its operands has to.
pub fn operator(op: BinaryOp) -> Option<(&'static str, [Binding; 3])> {
    use Binding::{Loose, Prefix, Product, Sum};
    let (sum, product) = ([Sum, Sum, Product], [Product, Product, Prefix]);
    let loose = [Loose, Prefix, Prefix];
    Some(match op {
        BinaryOp::Add => ("+", sum),
        BinaryOp::Sub => ("-", sum),
        BinaryOp::Mul => ("*", product),
        BinaryOp::Div => ("/", product),
        BinaryOp::Rem => ("%", product),
        BinaryOp::And => ("&", loose),
        BinaryOp::Or => ("|", loose),
        BinaryOp::Xor => ("^", loose),
        BinaryOp::Shl => ("<<", loose),
        BinaryOp::Shr => (">>", loose),
        BinaryOp::Ushr => (">>>", loose),
        _ => return None,
    })
}
