//! Checking an output, and the conventions by which checkers and interactors give their verdicts.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result, bail, ensure};

use super::finished::{Finished, ICPC_ACCEPT, ICPC_REJECT, partial};
use super::{Jury, Role, ToolRunner, testlib};
use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::compare::Compare;
use crate::problem::{Award, Checker, Protocol, Test, Tool};
use crate::ruling::Ruling;
use crate::sandbox::{Ending, NamedFiles, empty_folder};
use crate::text;
use crate::tokens;

pub(super) const OUTPUT_FILE: &str = "test.out";

/// Whether an interactor that ended so gives the submission nothing more to wait for.
pub(super) fn is_rejecting(protocol: Protocol, ending: Ending) -> bool {
    match (protocol, ending) {
        (Protocol::Icpc, _) => ending != Ending::Exited(ICPC_ACCEPT),
        (_, Ending::Exited(code)) => testlib::is_failure(code),
        _ => true,
    }
}

impl Jury<'_> {
    pub fn check(&mut self, test: &Test, output: &Blob) -> Result<Ruling> {
        let settings = &self.problem.settings;
        // Editors write a byte-order mark, and so do some runtimes.
        let keeps_mark = settings.exact_data || settings.compare == Some(Compare::Exact);
        let is_marked = !keeps_mark && output.has_byte_order_mark()?;
        let cleaned = if is_marked { output.cleaned()? } else { None };
        let output = cleaned.as_ref().unwrap_or(output);

        let mut ruling = self.check_exactly(test, output)?;
        let has_checker = !matches!(self.problem.checker, Checker::Tokens);
        if ruling.accepted {
            if cleaned.is_some() && !has_checker {
                ruling.is_inexact = self.problem.comparison(test)?.is_default();
            }
            return Ok(ruling);
        }
        // A checker knows nothing of `ignore_case`.
        if settings.ignore_case
            && has_checker
            && self.problem.comparison(test)?.tokens.differ_only_in_case(&test.answer, output)?
        {
            return self.check_exactly(test, &test.answer);
        }
        if test.lacks_answer {
            return Err(Blame::Judge.error(format!(
                "the checker rejects the output, but the answer {}.ans is missing; \
                 add it, if only as an empty file",
                test.info.name
            )));
        }
        Ok(ruling)
    }

    /// Whether `output` can be seen to be right without solving the test.
    pub fn proves_itself(&self, input: &Blob, output: &Blob) -> Result<bool> {
        let [Tool::Native(puzzle)] = self.problem.checker.tools() else { return Ok(false) };
        Ok(puzzle.proves_itself(&input.read_text()?, &output.read()?))
    }

    fn check_exactly(&mut self, test: &Test, output: &Blob) -> Result<Ruling> {
        let Checker::Tools(tools, protocol) = &self.problem.checker else {
            return self.problem.comparison(test)?.check(&test.answer, output);
        };
        let mut ruling = Ruling::accepted();
        for tool in tools {
            let next = self.ask(tool, *protocol, test, output).blame(Blame::Judge)?;
            if !next.accepted {
                return Ok(next);
            }
            ruling = Ruling { points: next.points.or(ruling.points), ..next };
        }
        Ok(ruling)
    }

    fn ask(
        &mut self,
        tool: &Tool,
        protocol: Protocol,
        test: &Test,
        output: &Blob,
    ) -> Result<Ruling> {
        let program = match tool {
            Tool::Program(program) => program,
            Tool::Spec(file) => anyhow::bail!("{} is no checker", file.name),
            Tool::Native(puzzle) => {
                let mut output = output.read()?;
                if let Ok(text) = str::from_utf8(&output)
                    && !text.is_ascii()
                {
                    output = text.replace(['\u{a0}', '\u{202f}'], " ").into_bytes();
                }
                let ruling =
                    puzzle.check(&test.input.read_text()?, &test.answer.read_text()?, &output);
                return ruling.context("the test's answer file is wrong");
            }
        };
        let limits = self.problem.checker_limits;
        let checker = self.runner(program, Role::Checker)?;
        let mut arguments = checker.prepare(protocol, test)?;
        arguments.extend_from_slice(&test.info.checker_arguments);
        if protocol != Protocol::Icpc {
            checker.work.write(OUTPUT_FILE, output)?;
        }
        let input = if protocol == Protocol::Icpc { output } else { &Blob::default() };
        let run =
            checker.runner.run(&arguments, input, limits, &NamedFiles::default(), &mut || {})?;
        checker.ruling(
            protocol,
            test,
            &Finished { outcome: &run.outcome, stdout: &run.stdout, stderr: &run.stderr, limits },
        )
    }
}

impl ToolRunner {
    /// Lays out the test's files, and returns their paths as the protocol orders them.
    pub(super) fn prepare(&self, protocol: Protocol, test: &Test) -> Result<Vec<String>> {
        empty_folder(self.work.path())?;
        self.work.write("test.in", &test.input)?;
        self.work.write("test.ans", &test.answer)?;
        let feedback = self.work.path().join("feedback");
        fs::create_dir(&feedback)?;
        fs::set_permissions(&feedback, fs::Permissions::from_mode(0o777))?;
        let names = match protocol {
            Protocol::Icpc => ["test.in", "test.ans", "feedback/"],
            Protocol::Testlib => ["test.in", OUTPUT_FILE, "test.ans"],
            Protocol::Cms => ["test.in", "test.ans", OUTPUT_FILE],
        };
        let work = self.runner.sandbox.paths().work;
        Ok(names.map(|name| format!("{}/{name}", work.display())).to_vec())
    }

    pub(super) fn ruling(
        &self,
        protocol: Protocol,
        test: &Test,
        run: &Finished<'_>,
    ) -> Result<Ruling> {
        let said = text::one_line(run.stderr.head(4096)?.trim_ascii(), 300);
        let award = test.info.award;
        let ruling = match (run.outcome.exceeded, run.outcome.ending, protocol) {
            (None, Ending::Exited(code @ (ICPC_ACCEPT | ICPC_REJECT)), Protocol::Icpc) => {
                Some(self.icpc_ruling(code == ICPC_ACCEPT, &said, award)?)
            }
            // An uncaught exception exits with 1 too.
            (None, Ending::Exited(code), Protocol::Testlib)
                if !self.runner.says_uncaught(run.stderr)? =>
            {
                testlib::ruling(code, run, award)?
            }
            (None, Ending::Exited(0), Protocol::Cms) => Some(cms_ruling(run, award)?),
            _ => None,
        };
        if ruling.is_none() && self.runner.says_uncaught(run.stderr)? {
            let said = run.stderr.tail(1024)?;
            let last = said.trim_ascii().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            bail!(
                "the output validator failed with an uncaught exception: {}",
                text::one_line(last, 300)
            );
        }
        ruling.with_context(|| {
            let expected = match protocol {
                Protocol::Icpc => "42 or 43",
                Protocol::Testlib => "0, 1 or 2, as testlib does",
                Protocol::Cms => "0, as in CMS",
            };
            let said = text::one_line(run.stderr.tail(300).unwrap_or_default().trim_ascii(), 300);
            format!(
                "the output validator failed ({}); it must exit with {expected}. {said}",
                run.outcome.describe(&run.limits)
            )
        })
    }

    fn icpc_ruling(&self, accepted: bool, said: &str, award: Award) -> Result<Ruling> {
        let team_message = self.feedback("teammessage.txt").unwrap_or_default();
        let mut for_judges = self.feedback("judgemessage.txt");
        if for_judges.is_none() && !accepted && team_message.is_empty() && !said.is_empty() {
            for_judges = Some(said.to_owned());
        }

        let mut points = None;
        if accepted {
            points = self.icpc_points(award).context("the output validator gave a bad score")?;
        }

        let usual = if accepted || !team_message.is_empty() {
            &team_message
        } else {
            "the output validator rejects it"
        };
        Ok(Ruling {
            accepted,
            is_for_judges: for_judges.is_some(),
            message: for_judges.unwrap_or_else(|| usual.to_owned()),
            points,
            team_message,
            is_inexact: false,
        })
    }

    fn icpc_points(&self, award: Award) -> Result<Option<f64>> {
        if award == Award::Ignored {
            return Ok(None);
        }
        let number = |name: &str| {
            let parse = |text: String| {
                text.parse::<f64>()
                    .ok()
                    .filter(|number| number.abs() < 1e15)
                    .with_context(|| format!("{name} holds no number"))
            };
            self.feedback(name).map(parse).transpose()
        };
        match (award, number("score.txt")?, number("score_multiplier.txt")?) {
            (Award::Required, None, _) => bail!("score.txt is missing"),
            (_, None, None) => Ok(None),
            (Award::Optional | Award::Required, Some(points), None) => Ok(Some(points)),
            (Award::Undeclared(most), Some(points), None) => {
                ensure!(
                    points <= most + 1e-9,
                    "{points} is more than the test's {most}; \
                     a validator that gives points needs `validation: custom score`"
                );
                Ok(Some(points))
            }
            (Award::UpTo(most), Some(points), None) => {
                ensure!((0.0..=most + 1e-9).contains(&points), "{points} is outside 0 to {most}");
                Ok(Some(points))
            }
            (Award::UpTo(most), None, Some(share)) => {
                ensure!((0.0..=1.0).contains(&share), "the multiplier {share} is outside 0 to 1");
                Ok(Some(most * share))
            }
            _ => bail!("this test's group does not take such a score"),
        }
    }

    fn feedback(&self, name: &str) -> Option<String> {
        let content = self.work.read(&format!("feedback/{name}"))?.head(4096).ok()?;
        Some(text::one_line(content.trim_ascii(), 300)).filter(|line| !line.is_empty())
    }
}

fn cms_ruling(run: &Finished<'_>, award: Award) -> Result<Ruling> {
    let share = tokens::split(&run.stdout.head(256)?).next().and_then(tokens::number);
    let share = share.context("the checker prints no score, as one for CMS must")?;

    // CMS shows contestants only the first line. The rest is for the jury.
    let stderr = run.stderr.head(4096)?;
    let first_line = stderr.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut said = text::one_line(first_line.trim_ascii(), 300);
    if said.starts_with("ADMIN_MESSAGE:") {
        said.clear();
    }

    let message = match said.as_str() {
        "translate:success" => "",
        "translate:wrong" | "" if share == 0.0 => "the checker rejects it",
        "translate:partial" => "partially correct",
        own => own,
    };
    partial(share, message.to_owned(), award)
}
