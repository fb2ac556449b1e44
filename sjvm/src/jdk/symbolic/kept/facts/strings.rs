//! Facts about the methods of `String`. They reach as far as a string's first characters.

use solver::Primitive;

use super::super::super::flags::{Flag, int};
use super::super::super::regex::Automaton;
use super::super::super::text::Text;
use super::{Facts, Function, Operand};
use crate::Value;

/// A longer needle has only facts about its length.
const MAX_NEEDLE: usize = 8;
const VISIBLE_ASCII: &[(i32, i32)] = &[(0x21, 0x7E)];

impl Facts<'_, '_> {
    fn text(&self, operand: usize) -> Text {
        self.start_of(&self.call.operands[operand])
    }

    pub(super) fn of_string_method(&mut self, name: &str) {
        let (text, operands) = (self.text(0), self.call.operands.clone());
        match (name, &operands[1..]) {
            ("trim" | "strip" | "stripLeading" | "stripTrailing", []) => self.of_trim(name, &text),
            ("isBlank", []) => {
                let (is_blank, is_empty) = (self.is_true(self.number()), self.is_empty(&text));
                self.implies(&[is_empty], is_blank);
                for is_visible in text.each(self.vm, |vm, it| vm.among(it, VISIBLE_ASCII)) {
                    self.implies(&[is_blank, is_visible], false.into());
                }
            }
            ("toLowerCase" | "toUpperCase", _) => {
                let result = self.start_of(&self.result);
                let [before, after] = [&text, &result].map(|it| self.is_empty(it));
                self.are_equivalent(before, after);
            }
            ("replace", [Operand::Number(..), _]) => self.of_same_length(),
            ("substring", [start, rest @ ..]) => {
                let (start, part) = (self.vm.number_of(start), self.start_of(&self.result));
                let end = rest.first().map_or(text.length, |it| self.vm.number_of(it));
                let length = self.vm.minus(end, start);
                self.same(&[], part.length, length);
                if start.is_concrete() {
                    let stands = self.stands(&text, start.bits as usize, &part);
                    self.implies(&[], stands);
                }
            }
            ("codePointCount", [start, end]) => {
                let (start, end) = (self.vm.number_of(start), self.vm.number_of(end));
                let (length, has_any) = (self.vm.minus(end, start), self.vm.below(start, end));
                self.at_most(&[], 0.into(), self.number());
                self.at_most(&[has_any], 1.into(), self.number());
                self.at_most(&[], self.number(), length);
            }
            ("repeat", [count]) if self.vm.number_of(count) != 0.into() => {
                let whole = self.start_of(&self.result);
                let [before, after] = [&text, &whole].map(|it| self.is_empty(it));
                self.are_equivalent(before, after);
                self.at_most(&[], text.length, whole.length);
                let stands = self.stands(&whole, 0, &text);
                self.implies(&[], stands);
            }
            ("charAt", [index]) => {
                for (at, &char) in text.chars.iter().enumerate() {
                    let is_here = self.vm.same(self.vm.number_of(index), int(at));
                    self.same(&[is_here], self.number(), char);
                }
            }
            ("equals" | "contentEquals", [_]) => {
                let are_equal = self.is_true(self.number());
                self.of_equality(are_equal, &text);
            }
            ("compareTo", [_]) => {
                let are_equal = self.vm.same(self.number(), 0.into());
                self.of_equality(are_equal, &text);
            }
            ("equalsIgnoreCase", [_]) => self.of_ignored_case(&text),
            ("startsWith" | "endsWith", [_]) => self.of_affix(name, &text),
            ("contains" | "indexOf" | "lastIndexOf", _) => self.of_search(name, &text),
            ("matches", [pattern]) => self.of_match(pattern, &text),
            _ => {}
        }
    }

    pub(super) fn of_same_length(&mut self) {
        self.same(&[], self.start_of(&self.result).length, self.text(0).length);
    }

    fn is_empty(&mut self, text: &Text) -> Flag {
        self.vm.same(text.length, 0.into())
    }

    /// Whether the known characters of `text` from `start` on agree with those of `part`.
    fn stands(&mut self, text: &Text, start: usize, part: &Text) -> Flag {
        let pairs = text.chars.iter().skip(start).zip(&part.chars).enumerate();
        let each = pairs.map(|(at, (&a, &b))| {
            let either = [self.vm.at_most(part.length, int(at)), self.vm.same(a, b)];
            self.vm.any(&either)
        });
        let each = Vec::from_iter(each);
        self.vm.all(&each)
    }

    /// Whether the facts reach to the end of a text.
    fn is_known(&mut self, text: &Text) -> Flag {
        self.vm.at_most(text.length, int(text.chars.len()))
    }

    fn of_trim(&mut self, name: &str, text: &Text) {
        let result = self.start_of(&self.result);
        self.at_most(&[], result.length, text.length);
        let has_any = result.has(self.vm, 0);
        let visible = text.each(self.vm, |vm, it| vm.among(it, VISIBLE_ASCII));
        let is_visible = self.vm.any(&visible);
        self.implies(&[is_visible], has_any);
        if let (Some(&starts_visibly), Some(&first)) = (visible.first(), result.chars.first()) {
            self.same(&[starts_visibly], first, text.chars[0]);
            if name == "trim" {
                self.at_most(&[has_any], 0x21.into(), first);
            }
        }
    }

    fn of_equality(&mut self, are_equal: Flag, text: &Text) {
        let other = self.text(1);
        let same_length = self.vm.same(text.length, other.length);
        let agree = self.stands(text, 0, &other);
        self.implies(&[are_equal], same_length);
        self.implies(&[are_equal], agree);
        let known = [text, &other].map(|it| self.is_known(it));
        self.implies(&[known[0], known[1], same_length, agree], are_equal);
    }

    fn of_ignored_case(&mut self, text: &Text) {
        let (are_equal, other) = (self.is_true(self.number()), self.text(1));
        self.same(&[are_equal], text.length, other.length);
        let (text, literal) = match text.is_concrete() {
            true => (&other, text),
            false => (text, &other),
        };
        let is_ascii = literal.is_concrete() && literal.units().iter().all(|&it| it < 0x80);
        if !is_ascii || literal.len() > text.chars.len() {
            return;
        }
        let mut agree = vec![self.vm.same(text.length, literal.length)];
        for (&char, unit) in text.chars.iter().zip(literal.units()) {
            let letter = (unit as u8).to_ascii_lowercase();
            // These have a third and a fourth form, such as the Kelvin sign.
            let others: &[i32] = match letter {
                b'i' => &[0x130, 0x131],
                b'k' => &[0x212A],
                b's' => &[0x17F],
                _ => &[],
            };
            let forms = [letter, letter.to_ascii_uppercase()].map(i32::from);
            let forms = Vec::from_iter(forms.iter().chain(others).map(|&it| (it, it)));
            agree.push(self.vm.among(char, &forms));
        }
        let agree = self.vm.all(&agree);
        self.are_equivalent(are_equal, agree);
    }

    fn of_affix(&mut self, name: &str, text: &Text) {
        let (holds, affix) = (self.is_true(self.number()), self.text(1));
        let fits = self.vm.at_most(affix.length, text.length);
        self.implies(&[holds], fits);
        if name == "startsWith" {
            let stands = self.stands(text, 0, &affix);
            self.implies(&[holds], stands);
            let known = int(text.chars.len().min(affix.chars.len()));
            let is_known = self.vm.at_most(affix.length, known);
            self.implies(&[fits, is_known, stands], holds);
        } else if affix.length.is_concrete() && affix.len() <= MAX_NEEDLE {
            for end in affix.len()..=text.chars.len() {
                let ends_here = self.vm.same(text.length, int(end));
                let stands = self.stands(text, end - affix.len(), &affix);
                self.implies(&[ends_here, holds], stands);
                self.implies(&[ends_here, stands], holds);
            }
        }
    }

    /// What a search looks for, unless that may be a code point of two characters.
    fn needle(&self, operand: &Operand) -> Option<Text> {
        match *operand {
            Operand::Number(Primitive::Int, term) => {
                let (low, high) = self.vm.terms.bounds(term);
                (low >= 0 && high <= 0xFFFF).then(|| Text::fixed(vec![self.vm.value_of(term)]))
            }
            _ => Some(self.start_of(operand)),
        }
    }

    fn is_found(&mut self, name: &str, result: Value) -> Flag {
        match name {
            "contains" => self.is_true(result),
            _ => self.vm.at_most(0.into(), result),
        }
    }

    fn of_search(&mut self, name: &str, text: &Text) {
        let (index, needle) = (self.number(), self.needle(&self.call.operands[1]));
        let is_found = self.is_found(name, index);
        let width = needle.as_ref().map_or(1.into(), |it| it.length);
        let last = self.vm.minus(text.length, width);
        self.at_most(&[is_found], 0.into(), last);
        if name != "contains" {
            self.at_most(&[], (-1).into(), index);
            self.at_most(&[is_found], index, last);
        }
        let Some(needle) = needle else {
            return;
        };
        let is_short = needle.length.is_concrete() && (1..=MAX_NEEDLE).contains(&needle.len());
        if let Some(from) = self.call.operands.get(2) {
            let from = self.vm.number_of(from);
            match name {
                "lastIndexOf" => self.at_most(&[is_found], index, from),
                _ if is_short => self.at_most(&[is_found], from, index),
                _ => {}
            }
            return;
        }
        for (other, operands, result) in self.siblings() {
            let is_search = [
                "contains",
                "indexOf",
                "lastIndexOf",
                "startsWith",
                "endsWith",
            ];
            let is_alike = is_search.contains(&other)
                && operands.len() == 2
                && (self.needle(&operands[1]))
                    .is_some_and(|it| (it.length, &it.chars) == (needle.length, &needle.chars));
            match (name, other) {
                _ if !is_alike => continue,
                (_, "startsWith" | "endsWith") => {
                    let holds = self.is_true(result);
                    self.implies(&[holds], is_found);
                    continue;
                }
                ("indexOf", "lastIndexOf") => self.at_most(&[], index, result),
                ("lastIndexOf", "indexOf") => self.at_most(&[], result, index),
                _ => {}
            }
            let is_found_there = self.is_found(other, result);
            self.are_equivalent(is_found, is_found_there);
        }
        if is_short {
            self.of_places(name, text, &needle, is_found);
        }
    }

    fn of_places(&mut self, name: &str, text: &Text, needle: &Text, is_found: Flag) {
        let (index, mut places) = (self.number(), Vec::new());
        for at in 0..(text.chars.len() + 1).saturating_sub(needle.len()) {
            let fits = self.vm.at_most(int(at + needle.len()), text.length);
            let both = [fits, self.stands(text, at, needle)];
            let is_here = self.vm.all(&both);
            places.push(is_here);
            self.implies(&[is_here], is_found);
            match name {
                "indexOf" => self.at_most(&[is_here], index, int(at)),
                "lastIndexOf" => self.at_most(&[is_here], int(at), index),
                _ => continue,
            }
            let says_here = self.vm.same(index, int(at));
            self.implies(&[says_here], is_here);
        }
        let (is_known, is_anywhere) = (self.is_known(text), self.vm.any(&places));
        self.implies(&[is_found, is_known], is_anywhere);
    }

    fn of_match(&mut self, pattern: &Operand, text: &Text) {
        let pattern = self.vm.literal_of(pattern).unwrap_or_default();
        let Some(automaton) = Automaton::covering(&String::from_utf16_lossy(&pattern)) else {
            return;
        };
        let matches = self.is_true(self.number());
        let (mut is_aligned, mut is_too_short) = (true, true);
        for (at, (may_end, next)) in automaton.outline().take(text.chars.len() + 1).enumerate() {
            is_too_short &= !may_end;
            if !may_end && (is_aligned || is_too_short) {
                let ends_here = self.vm.same(text.length, int(at));
                self.implies(&[matches, ends_here], false.into());
            }
            if is_aligned && let Some(&char) = text.chars.get(at) {
                // A wide class also takes a code point of two characters.
                is_aligned = next.iter().all(|it| it.1 < 0x80);
                if is_aligned {
                    let (is_there, is_next) = (text.has(self.vm, at), self.vm.among(char, &next));
                    self.implies(&[matches, is_there], is_next);
                }
            }
        }
    }

    pub(super) fn of_bytes(&mut self) {
        let is_empty = self.is_empty(&self.text(0));
        let has_none = self.vm.same(self.number(), 0.into());
        self.are_equivalent(is_empty, has_none);
    }

    pub(super) fn of_split(&mut self) {
        let text = self.text(0);
        if let Function::Piece(..) = self.call.function {
            return self.at_most(&[], self.start_of(&self.result).length, text.length);
        }
        let most = self.vm.plus(text.length, 1.into());
        self.at_most(&[], self.number(), most);
        // Only the empty strings at the end are dropped, and only without a limit.
        let limit = self.call.operands.get(2);
        let limit = limit.map_or(0.into(), |it| self.vm.number_of(it));
        let (has_limit, is_empty) = (self.is_true(limit), self.is_empty(&text));
        self.at_most(&[has_limit], 1.into(), self.number());
        self.same(&[is_empty], self.number(), 1.into());
        let is_positive = self.vm.below(0.into(), limit);
        self.at_most(&[is_positive], self.number(), limit);
    }

    pub(super) fn of_concat(&mut self) {
        let (whole, mut length) = (self.start_of(&self.result), Value::from(0));
        for at in 0..self.call.operands.len() {
            let part = self.text(at);
            if length.is_concrete() {
                let stands = self.stands(&whole, length.bits as usize, &part);
                self.implies(&[], stands);
            }
            self.at_most(&[], part.length, whole.length);
            length = self.vm.plus(length, part.length);
        }
        self.same(&[], whole.length, length);
    }
}
