//! Facts about `Character`, `Math`, and the parsers and printers of numbers.

use solver::{Primitive, Relation, Sort};

use super::super::super::flags::int;
use super::{Facts, Operand};
use crate::Value;

const DIGITS: (i32, i32) = (0x30, 0x39);
const PLUS: (i32, i32) = (0x2B, 0x2B);
const MINUS: (i32, i32) = (0x2D, 0x2D);
const UPPER: (i32, i32) = (0x41, 0x5A);
const LOWER: (i32, i32) = (0x61, 0x7A);
const ASCII: (i32, i32) = (0, 0x7F);
const BEYOND_ASCII: (i32, i32) = (0x80, 0xFFFF);

const IN_ASCII: [(&str, &[(i32, i32)]); 6] = [
    ("isDigit", &[DIGITS]),
    ("isUpperCase", &[UPPER]),
    ("isLowerCase", &[LOWER]),
    ("isLetter", &[UPPER, LOWER]),
    ("isLetterOrDigit", &[DIGITS, UPPER, LOWER]),
    ("isWhitespace", &[(9, 13), (28, 32)]),
];
/// No character is in both classes.
const DISJOINT: [(&str, &str); 10] = [
    ("isDigit", "isLetter"),
    ("isDigit", "isAlphabetic"),
    ("isDigit", "isUpperCase"),
    ("isDigit", "isLowerCase"),
    ("isUpperCase", "isLowerCase"),
    ("isWhitespace", "isDigit"),
    ("isWhitespace", "isLetter"),
    ("isWhitespace", "isLetterOrDigit"),
    ("isWhitespace", "isUpperCase"),
    ("isWhitespace", "isLowerCase"),
];
/// The first class lies within the second.
const NESTED: [(&str, &str); 4] = [
    ("isDigit", "isLetterOrDigit"),
    ("isLetter", "isLetterOrDigit"),
    ("isLetter", "isAlphabetic"),
    ("isJavaIdentifierStart", "isJavaIdentifierPart"),
];

/// How many decimal digits always fit the result of a parser of whole numbers.
fn safe_digits(parser: &str) -> Option<usize> {
    let all = [
        ("parseByte", 2),
        ("parseShort", 4),
        ("parseInt", 9),
        ("parseLong", 18),
    ];
    all.iter().find(|it| it.0 == parser).map(|it| it.1)
}

impl Facts<'_, '_> {
    pub(super) fn of_static_method(&mut self, name: &str) {
        match (name, &self.call.operands.clone()[..]) {
            ("floorMod", [_, divisor @ Operand::Number(ty, _)]) if Some(*ty) == self.call.ty => {
                let (divisor, rest, sort) = (self.vm.number_of(divisor), self.number(), ty.sort());
                let is_positive = self.vm.relate(Relation::Gt, sort, divisor, 0.into());
                for (relation, bound) in [(Relation::Ge, 0.into()), (Relation::Lt, divisor)] {
                    let holds = self.vm.relate(relation, sort, rest, bound);
                    self.implies(&[is_positive], holds);
                }
            }
            ("compare", [a @ Operand::Number(ty, _), b]) if ty.sort().is_integer() => {
                let (a, b) = (self.vm.number_of(a), self.vm.number_of(b));
                for relation in [Relation::Lt, Relation::Eq] {
                    let holds = self.vm.relate(relation, ty.sort(), a, b);
                    let says_so = self.vm.relate(relation, Sort::Int, self.number(), 0.into());
                    self.are_equivalent(holds, says_so);
                }
            }
            ("valueOf" | "toString", [Operand::Number(ty, _)]) => self.of_printed(*ty),
            _ if name.starts_with("is") => self.of_class(name),
            _ => self.of_whole_number(name),
        }
    }

    fn of_printed(&mut self, ty: Primitive) {
        let text = self.start_of(&self.result);
        self.at_most(&[], 1.into(), text.length);
        let longest = match ty {
            Primitive::Int => 11,
            Primitive::Long => 20,
            _ => return,
        };
        self.at_most(&[], text.length, longest.into());
        for is_other in text.each(self.vm, |vm, char| {
            let is_fine = vm.among(char, &[DIGITS, MINUS]);
            vm.not(is_fine)
        }) {
            self.implies(&[is_other], false.into());
        }
    }

    fn of_class(&mut self, name: &str) {
        let is_member = self.is_true(self.number());
        if let Some((_, ranges)) = IN_ASCII.iter().find(|it| it.0 == name) {
            let char = self.vm.number_of(&self.call.operands[0]);
            let (is_ascii, is_inside) =
                (self.vm.among(char, &[ASCII]), self.vm.among(char, ranges));
            self.implies(&[is_inside], is_member);
            self.implies(&[is_ascii, is_member], is_inside);
        }
        for (other, _, result) in self.siblings() {
            let is_other = self.is_true(result);
            if DISJOINT.contains(&(name, other)) || DISJOINT.contains(&(other, name)) {
                self.implies(&[is_member, is_other], false.into());
            } else if NESTED.contains(&(name, other)) {
                self.implies(&[is_member], is_other);
            } else if NESTED.contains(&(other, name)) {
                self.implies(&[is_other], is_member);
            }
        }
    }

    fn is_decimal(&self) -> bool {
        let radix = self.call.operands.get(1);
        radix.is_none_or(|it| self.vm.number_of(it) == 10.into())
    }

    fn of_whole_number(&mut self, parser: &str) {
        let Some(digits) = safe_digits(parser).filter(|_| self.is_decimal()) else {
            return;
        };
        let (text, value) = (self.start_of(&self.call.operands[0]), self.number());
        let sort = self.call.ty.map_or(Sort::Int, |it| it.sort());
        if let Some(&first) = text.chars.first() {
            let is_negative = self.vm.relate(Relation::Lt, sort, value, 0.into());
            self.same(&[is_negative], first, MINUS.0.into());
        }
        for length in 1..=digits {
            let is_short = self.vm.at_most(text.length, int(length));
            let bound = 10i64.pow(length as u32);
            for (relation, bound) in [(Relation::Lt, bound), (Relation::Gt, -bound / 10)] {
                let holds = self.vm.relate(relation, sort, value, Value::from(bound));
                self.implies(&[is_short], holds);
            }
        }
    }

    pub(super) fn of_syntax(&mut self, parser: &str) {
        let text = self.start_of(&self.call.operands[0]);
        let (accepts, has_any) = (self.is_true(self.number()), text.has(self.vm, 0));
        self.implies(&[accepts], has_any);
        let Some(digits) = safe_digits(parser).filter(|_| self.is_decimal()) else {
            return;
        };
        let longest = int(digits.min(text.chars.len()));
        let mut is_plain = vec![has_any, self.vm.at_most(text.length, longest)];
        for (at, &char) in text.chars.iter().enumerate() {
            let signs = [PLUS, MINUS].into_iter().filter(|_| at == 0);
            let allowed = Vec::from_iter(signs.chain([DIGITS, BEYOND_ASCII]));
            let (is_there, is_allowed) = (text.has(self.vm, at), self.vm.among(char, &allowed));
            self.implies(&[accepts, is_there], is_allowed);
            let is_fine = [self.vm.not(is_there), self.vm.among(char, &[DIGITS])];
            is_plain.extend((at < digits).then(|| self.vm.any(&is_fine)));
        }
        self.implies(&is_plain, accepts);
    }
}
