//! Takes `verify` through a folder of problems. One that is broken does not stop the others.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Exit, console};
use crate::grade::Selection;
use crate::notice::ByProblem;
use crate::problem::Problem;
use crate::verify::{ContestRow, Scope, State, Summary, Verification};
use crate::{formats, interrupt};

/// One problem alone is a contest too, with no table at its end.
pub struct Contest {
    /// Each with its name.
    problems: Vec<(String, Result<Problem>)>,
    /// Where tests and answers lie, also those of the problems that did not load.
    pub private_paths: Vec<PathBuf>,
}

impl Contest {
    pub fn load(argument: &Path, load: impl Fn(&Path) -> Result<Selection>) -> Result<Self> {
        let paths = formats::expand(argument);
        let mut contest = Self { problems: Vec::new(), private_paths: Vec::new() };
        for path in &paths {
            match load(path) {
                Ok(selection) => {
                    contest.private_paths.extend(selection.private_paths());
                    for selected in selection.selected {
                        let name = selected.problem.name.clone();
                        contest.problems.push((name, Ok(selected.problem)));
                    }
                }
                Err(error) if paths.len() == 1 => return Err(error),
                Err(error) => {
                    contest.private_paths.extend(path.canonicalize());
                    contest.problems.push((formats::name_of(path), Err(error)));
                }
            }
        }
        Ok(contest)
    }

    pub fn has_several_problems(&self) -> bool {
        self.problems.len() > 1
    }

    fn loaded(&self) -> Vec<&Problem> {
        self.problems.iter().filter_map(|(_, problem)| problem.as_ref().ok()).collect()
    }

    pub fn most_memory(&self) -> u64 {
        self.loaded().iter().map(|problem| problem.limits().memory).max().unwrap_or(0)
    }

    pub fn check_names(&self, scope: &Scope) -> Result<()> {
        if scope.is_whole() {
            return Ok(());
        }
        scope.check_names(&self.loaded()).inspect_err(|_| {
            // The name may be in a problem that did not load.
            for error in self.problems.iter().filter_map(|(_, problem)| problem.as_ref().err()) {
                console::error(error);
            }
        })
    }

    /// `verify` checks one problem and prints its part. The worst exit code counts.
    pub fn verify_each(
        self,
        scope: &Scope,
        mut verify: impl FnMut(Problem) -> Result<Verification>,
    ) -> Result<Exit> {
        let has_table = self.has_several_problems();
        let mut exit = Exit::Done;
        let mut rows = Vec::new();
        let mut notices = ByProblem::default();

        for (name, problem) in self.problems {
            let verified = match problem {
                Err(error) => Err(error),
                Ok(problem) if !scope.touches(&problem) => {
                    rows.push(ContestRow { name, state: State::LeftOut });
                    continue;
                }
                Ok(problem) => match verify_unless_interrupted(&mut verify, problem) {
                    Some(verified) => verified,
                    None => {
                        exit = Exit::Interrupted;
                        rows.push(ContestRow { name, state: State::Interrupted });
                        continue;
                    }
                },
            };

            let state = match verified {
                Ok(verification) => {
                    let summary = verification.summary();
                    exit = exit.max(exit_of(&summary));
                    notices.add(&name, verification.notices());
                    State::Checked(summary)
                }
                Err(error) if !has_table => return Err(error),
                Err(error) => {
                    let cause = error.root_cause().to_string();
                    exit = exit.max(Exit::of_error(&error));
                    console::error(&naming(&name, error));
                    State::Failed(cause)
                }
            };
            rows.push(ContestRow { name, state });
            if has_table {
                console::print("\n")?;
            }
        }

        if has_table {
            console::show(|screen| screen.contest(&rows, &notices.merged()))?;
        } else if rows.iter().any(|row| matches!(row.state, State::Interrupted)) {
            console::show(|screen| screen.say("Interrupted before anything was checked."))?;
        }
        Ok(exit)
    }
}

/// None if Ctrl-C came before anything was known of the problem.
fn verify_unless_interrupted(
    verify: &mut impl FnMut(Problem) -> Result<Verification>,
    problem: Problem,
) -> Option<Result<Verification>> {
    if interrupt::requested() {
        return None;
    }
    match verify(problem) {
        Err(_) if interrupt::requested() => None,
        verified => Some(verified),
    }
}

/// Most errors name their problem already.
fn naming(problem: &str, error: anyhow::Error) -> anyhow::Error {
    if error.to_string().contains(problem) { error } else { error.context(problem.to_owned()) }
}

fn exit_of(summary: &Summary) -> Exit {
    if summary.is_interrupted {
        Exit::Interrupted
    } else if summary.is_undecided {
        Exit::Undecided
    } else if summary.differences > 0 {
        Exit::No
    } else {
        Exit::Done
    }
}
