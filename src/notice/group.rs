//! Notices of one kind, which can be shown as one.

use std::collections::{HashMap, HashSet};

use super::{Notice, Subject};

/// Up to this many notices take no more room than the first with a count.
const FEW: usize = 2;

pub struct Group {
    /// There is at least one.
    pub notices: Vec<Notice>,
}

/// The groups are in the order of their first notices.
pub fn group(notices: Vec<Notice>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::new();
    for notice in notices {
        let wording = notice.wording();
        // Without a text, notices have nothing in common.
        let place = if wording.is_only_detail() {
            groups.len()
        } else {
            *places.entry(wording.kind).or_insert(groups.len())
        };
        match groups.get_mut(place) {
            Some(group) => group.notices.push(notice),
            None => groups.push(Group { notices: vec![notice] }),
        }
    }
    groups
}

impl Group {
    pub fn is_large(&self) -> bool {
        self.notices.len() > FEW
    }

    /// Who or what the notices are about, each only once.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.notices.iter().filter_map(name_of).collect();
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }
}

fn name_of(notice: &Notice) -> Option<String> {
    match &notice.subject {
        Subject::Problem(name) | Subject::Submission { contestant: name, .. } => Some(name.clone()),
        Subject::Contestants(names) => Some(names.join(" + ")),
        Subject::Whole | Subject::CourseFile | Subject::ProblemsLeftOut(_) => notice.wording().name,
    }
}
