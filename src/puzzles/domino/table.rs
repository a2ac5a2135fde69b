//! Arrays indexed by `u32`: on a million stones, half-width indices spare many cache misses.

use std::ops::{Index, IndexMut};

/// Stands for "no index".
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Table<T>(Vec<T>);

impl<T> Table<T> {
    pub fn filled(len: u32, value: T) -> Self
    where
        T: Clone,
    {
        Self(vec![value; len as usize])
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    /// Returns the new item's index.
    pub fn push(&mut self, item: T) -> u32 {
        self.0.push(item);
        self.len() - 1
    }

    pub fn items(&self) -> &[T] {
        &self.0
    }
}

impl<T> Index<u32> for Table<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.0[index as usize]
    }
}

impl<T> IndexMut<u32> for Table<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.0[index as usize]
    }
}

impl<T> FromIterator<T> for Table<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

/// Union-find in which the caller says which leader survives a merge.
pub struct DisjointSets(Table<u32>);

impl DisjointSets {
    pub fn new(len: u32) -> Self {
        Self((0..len).collect())
    }

    /// Adds a set of one, and returns its member.
    pub fn add(&mut self) -> u32 {
        self.0.push(self.0.len())
    }

    pub fn leader(&mut self, mut member: u32) -> u32 {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Returns whether the two were apart.
    pub fn merge_into(&mut self, member: u32, survivor: u32) -> bool {
        let (member, survivor) = (self.leader(member), self.leader(survivor));
        self.0[member] = survivor;
        member != survivor
    }
}
