//! The store of terms: a hash-consed stack that follows the interpreter's trail.

mod arithmetic;
mod logic;

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bounds::{self, Bounds};
use crate::digest::Digest;
use crate::node::{Table, Variable, look_up};
use crate::{Node, Primitive, Sort, TableId, TermId, VarId};

struct Entry {
    node: Node,
    sort: Sort,
    depth: u32,
    bounds: Bounds,
    /// Tells this term from one that had its id before a rewind.
    serial: u64,
    /// One of the variables that the term mentions, unless it is a constant.
    anchor: VarId,
    hash: u32,
    /// The next older term in the same bucket.
    next: Option<TermId>,
}

/// Terms with Java's semantics. Constructors simplify, and equal terms get equal ids.
pub struct Terms {
    entries: Vec<Entry>,
    buckets: Vec<Option<TermId>>,
    variables: Vec<Variable>,
    tables: Vec<Table>,
    table_by_hash: FxHashMap<u64, TableId>,
    created: u64,
    identity: u64,
}

/// A state of a [`Terms`] to return to.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct TermsMark {
    terms: u32,
    variables: u32,
    tables: u32,
}

impl Default for Terms {
    fn default() -> Self {
        static STORES: AtomicU64 = AtomicU64::new(1);
        Terms {
            entries: Vec::new(),
            buckets: vec![None; 64],
            variables: Vec::new(),
            tables: Vec::new(),
            table_by_hash: FxHashMap::default(),
            created: 0,
            identity: STORES.fetch_add(1, Ordering::Relaxed),
        }
    }
}

impl Terms {
    /// A fresh variable whose current value is `witness`.
    pub fn variable(&mut self, ty: Primitive, witness: u64) -> TermId {
        self.variable_within(ty, ty.range().unwrap_or(ty.sort().range()), witness)
    }

    /// A fresh `Int` variable in `min..=max`.
    pub fn bounded_variable(&mut self, min: i32, max: i32, witness: u64) -> TermId {
        self.variable_within(Primitive::Int, (min.into(), max.into()), witness)
    }

    pub(crate) fn variable_within(
        &mut self,
        ty: Primitive,
        bounds: Bounds,
        witness: u64,
    ) -> TermId {
        let node = Node::Var(VarId(self.variables.len() as u32));
        let term = self.intern(node, ty.sort(), bounds);
        let witness = ty.sort().wrap(witness);
        self.variables.push(Variable { ty, witness, term });
        term
    }

    /// A fresh variable with the type, bounds and witness of one in another store.
    pub fn variable_like(&mut self, from: &Terms, variable: VarId) -> TermId {
        let Variable { ty, witness, term } = from.variable_info(variable);
        self.variable_within(ty, from.bounds(term), witness)
    }

    pub fn as_variable(&self, term: TermId) -> Option<VarId> {
        match self.node(term) {
            Node::Var(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn term_of(&self, variable: VarId) -> TermId {
        self.variable_info(variable).term
    }

    pub fn type_of(&self, variable: VarId) -> Primitive {
        self.variable_info(variable).ty
    }

    pub fn witness_of(&self, variable: VarId) -> u64 {
        self.variable_info(variable).witness
    }

    #[inline]
    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// The term of each variable, by its number.
    pub fn variables(&self) -> Vec<TermId> {
        self.variables.iter().map(|it| it.term).collect()
    }

    #[inline]
    pub fn constant(&mut self, sort: Sort, bits: u64) -> TermId {
        let bits = sort.wrap(bits);
        self.intern(Node::Const(bits), sort, (bits as i64, bits as i64))
    }

    /// A lookup in a constant table. An index out of range gives 0.
    pub fn select(&mut self, sort: Sort, table: &[u64], index: TermId) -> TermId {
        if let Some(index) = self.as_constant(index) {
            return self.constant(sort, look_up(table, index));
        }
        let bounds = bounds::select(table, self.bounds(index));
        if bounds.0 == bounds.1 {
            return self.constant(sort, bounds.0 as u64);
        }
        let last = self.bounds(index).1;
        let reachable = last.saturating_add(1).min(table.len() as i64);
        let table = self.intern_table(&table[..reachable as usize]);
        self.intern(Node::Select(table, index), sort, bounds)
    }

    #[inline]
    pub fn node(&self, term: TermId) -> Node {
        self.entries[term.index()].node
    }

    /// In the order of their ids.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.entries.iter().map(|it| it.node)
    }

    #[inline]
    pub fn sort(&self, term: TermId) -> Sort {
        self.entries[term.index()].sort
    }

    #[inline]
    pub fn as_constant(&self, term: TermId) -> Option<u64> {
        match self.node(term) {
            Node::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The longest chain of operators in `term`: 0 for a constant or a variable.
    #[inline]
    pub fn depth(&self, term: TermId) -> u32 {
        self.entries[term.index()].depth
    }

    /// An interval that holds an integer term's value whatever the variables are.
    #[inline]
    pub fn bounds(&self, term: TermId) -> (i64, i64) {
        self.entries[term.index()].bounds
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub fn mark(&self) -> TermsMark {
        TermsMark {
            terms: self.entries.len() as u32,
            variables: self.variables.len() as u32,
            tables: self.tables.len() as u32,
        }
    }

    /// Drops every term, variable and table made since `mark`.
    #[inline]
    pub fn rewind(&mut self, mark: TermsMark) {
        let mask = self.buckets.len() - 1;
        let kept = self.entries.len().min(mark.terms as usize);
        for entry in self.entries.drain(kept..).rev() {
            self.buckets[entry.hash as usize & mask] = entry.next;
        }
        self.variables.truncate(mark.variables as usize);
        let kept = self.tables.len().min(mark.tables as usize);
        for table in self.tables.drain(kept..) {
            self.table_by_hash
                .remove(&FxBuildHasher.hash_one(&*table.values));
        }
    }

    pub(crate) fn variable_info(&self, variable: VarId) -> Variable {
        self.variables[variable.index()]
    }

    /// The values of the table that a [`Node::Select`] names.
    pub fn table_values(&self, table: TableId) -> &[u64] {
        &self.table(table).values
    }

    pub(crate) fn table(&self, table: TableId) -> &Table {
        &self.tables[table.0 as usize]
    }

    /// One of the variables in `term`.
    #[inline]
    pub(crate) fn anchor(&self, term: TermId) -> Option<VarId> {
        let entry = &self.entries[term.index()];
        (!matches!(entry.node, Node::Const(_))).then_some(entry.anchor)
    }

    /// Names `term` among all terms that any store ever held.
    #[inline]
    pub(crate) fn stamp(&self, term: TermId) -> (u64, u64) {
        (self.identity, self.entries[term.index()].serial)
    }

    fn intern_table(&mut self, values: &[u64]) -> TableId {
        let hash = FxBuildHasher.hash_one(values);
        if let Some(&id) = self.table_by_hash.get(&hash)
            && *self.table(id).values == *values
        {
            return id;
        }
        let id = TableId(self.tables.len() as u32);
        let digest = Digest::of(values.iter().copied());
        self.tables.push(Table {
            values: values.into(),
            digest,
        });
        self.table_by_hash.insert(hash, id);
        id
    }

    /// Interns an operation, or the constant that its bounds leave.
    #[inline]
    fn operation(&mut self, node: Node, sort: Sort, bounds: Bounds) -> TermId {
        if bounds.0 == bounds.1 {
            return self.constant(sort, bounds.0 as u64);
        }
        self.intern(node, sort, bounds)
    }

    #[inline]
    fn intern(&mut self, node: Node, sort: Sort, bounds: Bounds) -> TermId {
        let hash = FxBuildHasher.hash_one((node, sort)) as u32;
        let mut candidate = self.buckets[hash as usize & (self.buckets.len() - 1)];
        while let Some(term) = candidate {
            let entry = &self.entries[term.index()];
            if entry.hash == hash && entry.node == node && entry.sort == sort {
                return term;
            }
            candidate = entry.next;
        }
        self.push(node, sort, bounds, hash)
    }

    fn push(&mut self, node: Node, sort: Sort, bounds: Bounds, hash: u32) -> TermId {
        if self.entries.len() * 2 > self.buckets.len() {
            self.grow();
        }
        let mut anchor = if let Node::Var(variable) = node {
            variable
        } else {
            VarId(0)
        };
        let mut depth = 0;
        for operand in node.operands() {
            depth = depth.max(self.depth(operand) + 1);
            anchor = self.anchor(operand).unwrap_or(anchor);
        }
        let term = TermId::at(self.entries.len());
        let bucket = hash as usize & (self.buckets.len() - 1);
        let next = self.buckets[bucket].replace(term);
        self.created += 1;
        let serial = self.created;
        self.entries.push(Entry {
            node,
            sort,
            depth,
            bounds,
            serial,
            anchor,
            hash,
            next,
        });
        term
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![None; self.buckets.len() * 4];
        let mask = self.buckets.len() - 1;
        for (index, entry) in self.entries.iter_mut().enumerate() {
            entry.next = self.buckets[entry.hash as usize & mask].replace(TermId::at(index));
        }
    }

    /// Whether operands are out of order: constants go right, otherwise the older term left.
    #[inline]
    fn should_swap(&self, a: TermId, b: TermId) -> bool {
        (self.as_constant(a).is_some(), a) > (self.as_constant(b).is_some(), b)
    }
}
