//! What is to be graded, and how: the flags over the course file.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::course::{Course, CourseProblem};
use crate::formats::builtin;
use crate::judge::{AfterFailure, Skipping};
use crate::roster::Addition;
use crate::settings::{ClassOptions, ClassSettings, FailFast, Options};

#[derive(Clone, Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub problems: Vec<CourseProblem>,
    pub settings: ClassSettings,
    pub course: Option<Course>,
    /// Subfolders of tests are groups, whatever the submissions are called.
    pub as_groups: bool,
    /// By the problem's name.
    pub weights: Vec<(String, f64)>,
    /// Which share of the class, counted from 1, and of how many.
    pub shard: Option<(usize, usize)>,
    pub only_contestants: Vec<String>,
    pub only_tests: Vec<String>,
    /// Even if nothing can be judged.
    pub needs_report: bool,
    /// Where the reports go. They are nobody's work, and no program may see them.
    pub outputs: Vec<PathBuf>,
}

impl Request {
    /// `named` are the problems that the flags name. With none, the course file's are graded, or
    /// else the built-in ones.
    pub fn new(
        named: &[PathBuf],
        flags: &Options,
        class_flags: ClassOptions,
        course: Option<Course>,
    ) -> Self {
        let mut problems = chosen_problems(named, course.as_ref());
        let mut class_options =
            course.as_ref().map(|course| course.class_options.clone()).unwrap_or_default();

        // A seed and a folder both choose the tests, so a flag for one replaces a key for the other.
        if flags.seed.is_some() {
            class_options.tests = None;
        }
        for problem in &mut problems {
            if class_flags.tests.is_some() && builtin::is_named_by(&problem.argument) {
                problem.options.seed = None;
            }
            problem.options = flags.clone().over(problem.options.clone());
        }

        let settings = ClassSettings::resolve(class_flags.over(class_options));
        Self { problems, settings, course, ..Self::default() }
    }

    /// The user's files that grading reads. No report may replace one of them.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = [self.paths.clone(), self.problem_paths()].concat();
        for problem in &self.problems {
            inputs.extend(problem.options.files().cloned());
        }
        inputs.extend(self.added_paths());
        inputs.extend(self.more_tests().cloned());
        inputs.extend(self.course.as_ref().map(|course| course.path().to_owned()));
        inputs
    }

    /// Where the problems and their own tests are stored.
    pub fn problem_paths(&self) -> Vec<PathBuf> {
        let arguments = self.problems.iter().map(|problem| &problem.argument);
        let stored = arguments.filter(|argument| !builtin::is_named_by(argument));
        stored.chain(&self.settings.tests).cloned().collect()
    }

    pub fn more_tests(&self) -> Option<&PathBuf> {
        self.settings.more_tests.as_ref().map(|folder| &folder.path)
    }

    pub(super) fn additions(&self) -> Vec<Addition> {
        self.course.as_ref().map(Course::additions).unwrap_or_default()
    }

    /// The files and folders that the course file adds to contestants' work.
    pub(super) fn added_paths(&self) -> Vec<PathBuf> {
        let paths = self.additions().into_iter().flat_map(|addition| addition.paths);
        paths.map(|(_, path)| path).collect()
    }

    pub(super) fn skipping(&self) -> Skipping {
        let after_failure = match self.settings.fail_fast {
            None => AfterFailure::Nothing,
            Some(FailFast::All) => AfterFailure::Everything,
            Some(FailFast::Score) => AfterFailure::Settled,
        };
        let timeouts = self.settings.max_timeouts.map(NonZeroUsize::get);
        Skipping { after_failure, timeouts, ..Skipping::default() }
    }
}

/// Each with the course file's options for it.
fn chosen_problems(named: &[PathBuf], course: Option<&Course>) -> Vec<CourseProblem> {
    let listed = course.map_or(&[][..], |course| &course.problems);
    if named.is_empty() && !listed.is_empty() {
        return listed.to_vec();
    }
    let mut arguments = named.to_vec();
    if arguments.is_empty() {
        arguments.extend(builtin::names().into_iter().map(PathBuf::from));
    }

    let shared = course.map(|course| course.shared_options.clone()).unwrap_or_default();
    let mut problems = Vec::new();
    for argument in arguments {
        if let Some(inside) = course.and_then(|course| course.problems_in(&argument)) {
            problems.extend(inside);
            continue;
        }
        problems.push(match listed.iter().find(|problem| is_named_by(problem, &argument)) {
            Some(problem) => problem.clone(),
            None => CourseProblem { argument, options: shared.clone(), ..CourseProblem::default() },
        });
    }
    problems
}

/// By its name in the course file, or by any path that leads to it.
fn is_named_by(problem: &CourseProblem, argument: &Path) -> bool {
    if problem.name.as_deref().map(Path::new) == Some(argument) {
        return true;
    }
    match (argument.canonicalize(), problem.argument.canonicalize()) {
        (Ok(given), Ok(listed)) => given == listed && !builtin::is_named_by(argument),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Mebibytes;

    fn course(content: &str) -> Option<Course> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), content).unwrap();
        Some(Course::load(file.path()).unwrap())
    }

    #[test]
    fn flags_outrank_a_problems_table_and_that_outranks_the_top() {
        let course = course(
            "memory_limit = 1\noutput_limit = 1\nignore_exit_code = true\nseed = 1\n\
             [problems.chomp]\nmemory_limit = 2\noutput_limit = 2\nignore_exit_code = false",
        );
        let flags = Options { memory_limit: Some(Mebibytes(3)), ..Options::default() };
        let named = ["chomp".into(), "domino".into()];
        let request = Request::new(&named, &flags, ClassOptions::default(), course);

        let [chomp, domino] = [0, 1].map(|place| &request.problems[place].options);
        assert_eq!(chomp.memory_limit, Some(Mebibytes(3)));
        assert_eq!(chomp.output_limit, Some(Mebibytes(2)));
        assert_eq!(chomp.seed, Some(1));
        assert_eq!((chomp.ignore_exit_code, domino.ignore_exit_code), (Some(false), Some(true)));
    }

    #[test]
    fn a_flag_that_chooses_the_tests_replaces_the_courses_choice() {
        let folder = ClassOptions { tests: Some("mine".into()), ..ClassOptions::default() };
        let request = Request::new(&[], &Options::default(), folder, course("seed = 1"));
        assert_eq!(request.problems[0].options.seed, None);

        let seed = Options { seed: Some(2), ..Options::default() };
        let request = Request::new(&[], &seed, ClassOptions::default(), course("tests = 'mine'"));
        assert_eq!(request.settings.tests, None);
    }
}
