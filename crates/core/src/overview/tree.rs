//! A run's delegations as a tree.

use crate::Row;
use rustc_hash::{FxHashMap, FxHashSet};

exported! {
    #[derive(Copy, Eq)]
    pub struct Branch {
        /// An index in the rows.
        pub row: usize,
        /// 1 for a child of the run's own agent.
        pub level: usize,
    }
}

impl Branch {
    /// Each delegation directly after its parent, and siblings in the order of the rows. Every row comes once.
    pub fn tree(rows: &[Row]) -> Vec<Self> {
        let ids: FxHashSet<&String> = rows.iter().map(|row| &row.id).collect();
        let mut children: FxHashMap<Option<&String>, Vec<usize>> = FxHashMap::default();
        for (index, row) in rows.iter().enumerate() {
            children.entry(row.parent.as_ref().filter(|parent| ids.contains(parent))).or_default().push(index);
        }
        // A damaged log may hold a cycle, which no root leads to, so every row is also tried as a root.
        let roots = children.remove(&None).into_iter().flatten().chain(0..rows.len());
        let mut pending: Vec<_> = roots.map(|row| Self { row, level: 1 }).rev().collect();
        let (mut tree, mut is_placed) = (Vec::new(), vec![false; rows.len()]);
        while let Some(branch) = pending.pop() {
            if !std::mem::replace(&mut is_placed[branch.row], true) {
                tree.push(branch);
                let below = children.remove(&Some(&rows[branch.row].id)).into_iter().flatten();
                pending.extend(below.rev().map(|row| Self { row, level: branch.level + 1 }));
            }
        }
        tree
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Inspection, RunInfo};

    fn tree(parents: &[(&str, Option<&str>)]) -> Vec<String> {
        let blank = Row::of(&Inspection::default(), &RunInfo::default());
        let row = |&(id, parent): &(&str, Option<&str>)| Row {
            id: id.into(),
            parent: parent.map(Into::into),
            ..blank.clone()
        };
        let rows: Vec<_> = parents.iter().map(row).collect();
        Branch::tree(&rows).iter().map(|branch| format!("{}{}", rows[branch.row].id, branch.level)).collect()
    }

    #[test]
    fn a_nested_child_follows_its_parent_and_not_the_next_spawn() {
        assert_eq!(tree(&[("a", None), ("b", None), ("c", Some("a")), ("d", Some("c"))]), ["a1", "c2", "d3", "b1"]);
    }

    #[test]
    fn a_missing_parent_or_a_cycle_hides_no_delegation() {
        assert_eq!(tree(&[("a", Some("gone")), ("b", Some("c")), ("c", Some("b"))]), ["a1", "b1", "c2"]);
    }
}
