//! The kept calls of a path, as plain data over a store of terms.

use std::ops::Range;

use program::{FieldId, MethodId};
use rustc_hash::FxHashSet;
use solver::{Node, Primitive, TermId, Terms, VarId};

/// What is computed from the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Result(MethodId),
    /// Whether a parser returns.
    Accepts(MethodId),
    /// That of the exception which a method throws.
    Message(MethodId),
    /// The length of the array that `split` or `getBytes` returns, and one of its elements.
    Count(MethodId),
    Piece(MethodId, usize),
    Concat,
    /// A string as a builder reverses it.
    Reverse,
    /// Whether a matcher finds a pattern in a string.
    Finds,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Number(Primitive, TermId),
    /// An input or a result, by its length. The variables after that one are its characters.
    Text(VarId),
    /// A string whose length is known.
    Chars(Vec<TermId>),
    Constant(FieldId),
}

#[derive(Clone, Debug)]
pub struct KeptCall {
    pub function: Function,
    /// The receiver comes first, and variable arguments are spread.
    pub operands: Vec<Operand>,
    /// The type of the result, unless that is a string.
    pub ty: Option<Primitive>,
    /// The numbers of the variables that stand for the result.
    pub variables: Range<usize>,
    /// Whether it has a result only under a condition of the path.
    pub may_throw: bool,
    /// What holds of the result for all operands. It is not all that holds.
    pub facts: Vec<TermId>,
}

/// Each uses only the results of those before it. Their variables follow those of the inputs.
#[derive(Clone, Default)]
pub struct KeptCalls(pub Vec<KeptCall>);

impl KeptCall {
    /// The terms in its operands. A string has only its length there.
    pub fn terms(&self, terms: &Terms) -> Vec<TermId> {
        let each = self.operands.iter().flat_map(|operand| match operand {
            Operand::Number(_, term) => vec![*term],
            Operand::Text(length) => vec![terms.term_of(*length)],
            Operand::Chars(chars) => chars.clone(),
            Operand::Constant(_) => Vec::new(),
        });
        each.collect()
    }

    /// Its operands in a store where the variables of `from` are those of `variables`.
    pub(super) fn operands_in(
        &self,
        from: &Terms,
        to: &mut Terms,
        variables: &[TermId],
    ) -> Option<Vec<Operand>> {
        let mut copies = from.copy_into(&self.terms(from), to, variables).into_iter();
        let each = self.operands.iter().map(|operand| {
            Some(match operand {
                Operand::Number(ty, _) => Operand::Number(*ty, copies.next()?),
                Operand::Text(_) => Operand::Text(to.as_variable(copies.next()?)?),
                Operand::Chars(all) => Operand::Chars(copies.by_ref().take(all.len()).collect()),
                Operand::Constant(field) => Operand::Constant(*field),
            })
        });
        each.collect()
    }
}

impl KeptCalls {
    /// The position of the call whose result this variable is a part of.
    pub fn owner(&self, variable: VarId) -> Option<usize> {
        let number = variable.0 as usize;
        let at = self.0.partition_point(|it| it.variables.end <= number);
        self.0.get(at)?.variables.contains(&number).then_some(at)
    }

    /// The calls that these terms depend on, in order, and the other variables. An input that is
    /// the operand of a call is there by its length alone.
    pub fn behind(&self, terms: &Terms, roots: &[TermId]) -> (Vec<usize>, Vec<VarId>) {
        let (mut pending, mut seen) = (roots.to_vec(), FxHashSet::default());
        let (mut calls, mut inputs) = (Vec::new(), Vec::new());
        while let Some(term) = pending.pop() {
            match terms.node(term) {
                _ if !seen.insert(term) => {}
                Node::Var(variable) => match self.owner(variable) {
                    Some(at) if calls.contains(&at) => {}
                    Some(at) => {
                        calls.push(at);
                        pending.extend(self.0[at].terms(terms));
                    }
                    None => inputs.push(variable),
                },
                node => pending.extend(node.operands()),
            }
        }
        calls.sort_unstable();
        (calls, inputs)
    }

    /// The facts about the calls that these terms depend on.
    pub fn facts(&self, terms: &Terms, roots: &[TermId]) -> Vec<TermId> {
        let calls = self.behind(terms, roots).0.into_iter();
        calls.flat_map(|at| self.0[at].facts.clone()).collect()
    }

    /// The same calls in a store that has only the inputs. Their variables join `variables`.
    pub fn copy_into(&self, from: &Terms, to: &mut Terms, variables: &mut Vec<TermId>) -> Self {
        let copies = self.0.iter().map(|call| {
            let own = call.variables.clone();
            variables.extend(own.map(|it| to.variable_like(from, VarId(it as u32))));
            let operands = call.operands_in(from, to, variables);
            KeptCall {
                operands: operands.expect("variables stay variables"),
                facts: from.copy_into(&call.facts, to, variables),
                variables: call.variables.clone(),
                ..*call
            }
        });
        Self(copies.collect())
    }
}
