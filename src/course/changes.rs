//! Which settings of the course file differ from those that stored results were judged with.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Course;
use crate::gradesheet::attempts;
use crate::report::Report;
use crate::settings::{Attempts, ClassSettings, Options, Record, Settings};

/// A dotted key of the course file, and its value as it is typed.
type Typed = BTreeMap<String, String>;

/// The settings of one problem, or of the class.
struct Scope {
    /// Of the problem's keys, as in `problems.sum.`. Empty for the class.
    prefix: String,
    /// What the results were judged with.
    judged: Record,
    /// What the course file gives now.
    wanted: Record,
}

impl Course {
    /// Results that were judged with `best` hold the latest attempts too.
    pub(super) fn change_to_latest_attempts(&self, report: &mut Report) {
        for place in 0..report.problems.len() {
            let problem = &report.problems[place];
            let name = problem.name.clone();
            if problem.settings.get("attempts") == Some(&json!(Attempts::Best))
                && self.options_for(&name).attempts == Some(Attempts::Latest)
                && attempts::keep_latest(report, &name)
            {
                report.problems[place].settings.set("attempts", json!(Attempts::Latest));
            }
        }
    }

    fn options_for(&self, problem: &str) -> &Options {
        let listed = self.problems.iter().find(|own| own.name.as_deref() == Some(problem));
        listed.map_or(&self.shared_options, |listed| &listed.options)
    }

    /// The dotted keys of the settings that only another `grade` can apply.
    pub(super) fn changed_settings(&self, report: &Report) -> BTreeSet<String> {
        let now = self.typed_settings();
        let then = report.course_settings.clone().unwrap_or_default();

        let mut changed = BTreeSet::new();
        for scope in self.scopes(report) {
            for key in scope.wanted.keys() {
                changed.extend(scope.change(key, &then, &now));
            }
        }
        // A path is no setting, but it may lead to other tests or other work.
        if report.course_settings.is_some() {
            for key in then.keys().chain(now.keys()) {
                let is_path =
                    key == "problems_in" || key.ends_with(".path") || key.ends_with(".also");
                if is_path && then.get(key) != now.get(key) {
                    changed.insert(key.clone());
                }
            }
        }
        changed
    }

    fn scopes(&self, report: &Report) -> Vec<Scope> {
        let mut scopes = vec![Scope {
            prefix: String::new(),
            judged: report.settings.clone(),
            wanted: ClassSettings::resolve(self.class_options.clone()).record(),
        }];
        for problem in &report.problems {
            scopes.push(Scope {
                prefix: format!("problems.{}.", problem.name),
                judged: problem.settings.clone(),
                wanted: Settings::resolve(self.options_for(&problem.name).clone()).record(),
            });
        }
        scopes
    }
}

impl Scope {
    /// The dotted key, if the setting has changed.
    fn change(&self, key: &str, then: &Typed, now: &Typed) -> Option<String> {
        let typed_then = self.find(key, then);
        let typed_now = self.find(key, now);
        // Where the file has never said anything, a flag or the package decided, and still does.
        let (dotted_key, _) = typed_now.or(typed_then)?;

        let wanted = self.wanted.get(key).filter(|value| !value.is_null());
        let has_changed = match (self.judged.get(key), typed_now, wanted) {
            (Some(judged), Some(_), Some(wanted)) => judged != wanted,
            // The key is gone. What the package says is not known here, but no package sets a switch.
            (Some(judged), None, _) => *judged != Value::Bool(false),
            // The results are too old to have this setting, or a file that it names is not here.
            _ => typed_then.map(|(_, value)| value) != typed_now.map(|(_, value)| value),
        };
        has_changed.then(|| dotted_key.clone())
    }

    /// The problem's own key, or else the one at the top of the file.
    fn find<'a>(&self, key: &str, typed: &'a Typed) -> Option<(&'a String, &'a String)> {
        let own = typed.get_key_value(&format!("{}{key}", self.prefix));
        own.or_else(|| typed.get_key_value(key))
    }
}

#[cfg(test)]
mod tests {
    use super::super::file::CourseText;
    use super::*;
    use crate::report::ProblemInfo;

    fn course(content: &str) -> Course {
        Course::parse(CourseText { path: "course.toml".into(), content: content.into() }).unwrap()
    }

    /// `flags` are written as keys too.
    fn changes(flags: &str, then: Option<&str>, now: &str) -> Vec<String> {
        let flags = course(flags);
        let graded = course(then.unwrap_or_default());
        let own = graded.problems.first().map_or(&graded.shared_options, |own| &own.options);
        let settings = Settings::resolve(flags.shared_options.over(own.clone()));
        let class = ClassSettings::resolve(flags.class_options.over(graded.class_options.clone()));
        let problem = ProblemInfo {
            name: "chomp".into(),
            settings: settings.record(),
            ..ProblemInfo::default()
        };
        let report = Report {
            problems: vec![problem],
            settings: class.record(),
            course_settings: then.map(|_| graded.typed_settings()),
            ..Report::default()
        };
        Vec::from_iter(course(now).changed_settings(&report))
    }

    #[test]
    fn the_same_setting_from_another_layer_is_no_change() {
        for (flags, then, now) in [
            ("ignore_case = true", None, "ignore_case = true"),
            ("ignore_case = true", None, ""),
            ("fail_fast = 'all'", None, "fail_fast = 'all'"),
            ("", None, "time_limit = 2.0\nexact_data = false"),
            ("", Some("seed = 4"), "[problems.chomp]\nseed = 4"),
            ("", Some("debug = false"), ""),
            ("", Some(""), "stress = true"),
            ("", Some("stress = 5"), ""),
        ] {
            assert_eq!(changes(flags, then, now), [""; 0], "{flags} | {then:?} | {now}");
        }
    }

    #[test]
    fn another_value_is_named_by_its_key() {
        for (flags, then, now, key) in [
            ("", None, "ignore_case = true", "ignore_case"),
            ("time_limit = 5", Some("time_limit = 3"), "time_limit = 3", "time_limit"),
            ("", Some("memory_limit = 256"), "", "memory_limit"),
            ("", Some("seed = 4"), "seed = 4\n[problems.chomp]\nseed = 5", "problems.chomp.seed"),
            ("", Some("checker = 'absent.py'"), "checker = 'other.py'", "checker"),
            ("", Some(""), "language = ['pypy']", "language"),
        ] {
            assert_eq!(changes(flags, then, now), [key], "{flags} | {then:?} | {now}");
        }
    }
}
