//! What is taken out of a report before contestants see it.

use super::{Failure, Report, Submission, Verdict};

impl Report {
    /// Removes the secret tests' data, and all that could give it away: the seed, a program's
    /// output, and a checker's words, but for those that it meant for the contestant.
    pub fn hide_tests(&mut self) {
        for problem in &mut self.problems {
            (problem.seed, problem.tests) = (None, "a hidden set".to_owned());
        }
        for submission in self.submissions.iter_mut().filter(|it| !it.tests.is_empty()) {
            submission.failures.retain(|failure| failure.is_sample);
            submission.accepted_tests.retain(|test| test.is_sample);
            // The smallest failing input is the same whatever the tests were.
            submission.shrunk.take_if(|shrunk| !shrunk.is_smallest);
            if let Some(diagnosis) = &mut submission.diagnosis {
                diagnosis.detail.clear();
                if diagnosis.kind.contains(char::is_numeric) {
                    diagnosis.kind = Verdict::Rte.meaning().to_owned();
                }
            }
            let is_telling =
                |verdict: Verdict| matches!(verdict, Verdict::Ac | Verdict::Wa | Verdict::Je);
            for test in submission.tests.iter_mut().filter(|test| is_telling(test.verdict)) {
                (test.message, test.is_for_judges) = (test.team_message.clone(), false);
            }
            // An exit code can carry a byte of the input.
            for test in submission
                .tests
                .iter_mut()
                .filter(|it| it.verdict == Verdict::Rte && it.message.contains(char::is_numeric))
            {
                test.message = test.verdict.meaning().to_owned();
            }
            if let Some(test) = submission.tests.iter().find(|test| test.verdict.is_failure()) {
                let (name, meaning, hint) =
                    (&test.name, test.verdict.meaning(), &test.team_message);
                let hint = if hint.is_empty() { String::new() } else { format!(": {hint}") };
                submission.message =
                    format!("test {name}: {meaning} (the test's data is hidden){hint}");
            }
        }
    }

    /// Puts a checker's message for the contestant in place of its message for the judges.
    pub fn hide_judges_messages(&mut self) {
        self.submissions.iter_mut().for_each(Submission::hide_judges_messages);
    }
}

impl Submission {
    fn hide_judges_messages(&mut self) {
        let instead = |team_message: &str, verdict: Verdict| match team_message {
            "" if verdict.is_failure() => "the output validator rejects it".to_owned(),
            own => own.to_owned(),
        };
        let first_failure = self.tests.iter().find(|test| test.verdict.is_failure());
        if let Some(test) = first_failure.filter(|test| test.is_for_judges) {
            self.message =
                format!("test {}: {}", test.name, instead(&test.team_message, test.verdict));
        }
        for test in self.tests.iter_mut().filter(|test| test.is_for_judges) {
            test.message = instead(&test.team_message, test.verdict);
        }
        let shrunk = self.shrunk.iter_mut().map(|shrunk| &mut shrunk.failure);
        let details = self.failures.iter_mut().chain(&mut self.accepted_tests).chain(shrunk);
        for Failure { message, team_message, verdict, .. } in details.filter(|it| it.is_for_judges)
        {
            *message = instead(team_message, *verdict);
        }
    }
}
