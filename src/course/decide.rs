//! Puts the teacher's decisions into a report.

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail, ensure};
use toml::Spanned;

use super::{Course, Decisions, lock};
use crate::report::{Contestant, Decision, Ignored, Points, ProblemInfo, Report, Submission};
use crate::text;

/// Starts the warnings that the next reading of the file makes afresh.
const MARK: &str = "course file: ";
const PINNED_SINCE: &str = "it was pinned after these results";

impl Course {
    fn find<'a>(
        &self,
        everybody: &'a [Contestant],
        name: &Spanned<String>,
    ) -> Result<&'a Contestant> {
        Contestant::find(everybody.iter(), name.get_ref()).map_err(|namesakes| {
            anyhow!(
                "{}: {}",
                self.text.place(name),
                Contestant::not_found(everybody.iter(), name.get_ref(), &namesakes)
            )
        })
    }

    /// The names that each table decides on, with the author's first.
    pub fn teams(&self, everybody: &[Contestant]) -> Result<Vec<Vec<String>>> {
        let tables = self.resolve(everybody, false, &mut Vec::new())?.into_iter();
        Ok(tables.map(|(name, partners, _)| [vec![name], partners].concat()).collect())
    }

    /// The warning for a problem that has none, where others have.
    pub fn lacks_points(problem: &ProblemInfo) -> String {
        format!("{} has no `points`, so it is worth its raw {}", problem.name, problem.max_score)
    }

    /// Each contestant's name in reports, with their partners' and their decisions.
    fn resolve(
        &self,
        everybody: &[Contestant],
        is_partial: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<(String, Vec<String>, &Decisions)>> {
        let (mut resolved, mut places) = (Vec::new(), HashMap::new());
        let mut claim = |name: &str, at: &Spanned<String>| match places
            .insert(name.to_owned(), self.text.place(at))
        {
            Some(other) => bail!(
                "{}: {name} is decided on at {other} too; partners share one table",
                self.text.place(at)
            ),
            None => Ok(name.to_owned()),
        };
        for (key, decisions) in &self.contestants {
            let name = match self.find(everybody, key) {
                Ok(found) => claim(&found.name, key)?,
                Err(error) if is_partial => {
                    warnings.push(format!("{error} (only a part of the class is here)"));
                    continue;
                }
                Err(error) => return Err(error),
            };
            let mut partners = Vec::new();
            for partner in &decisions.partners {
                let own = partner.get_ref();
                partners.push(match Contestant::find(everybody.iter(), own) {
                    Ok(found) => claim(&found.name, partner)?,
                    // Partners often hand in nothing themselves.
                    Err(namesakes) if namesakes.is_empty() => {
                        let suggestion = text::suggestion(own, everybody.iter().filter(|it| it.name != name).map(Contestant::plain_name));
                        warnings.push(format!("{}: the partner `{own}` has handed in nothing, and is added{suggestion}", self.text.place(partner)));
                        claim(own, partner)?
                    }
                    Err(_) => claim(&self.find(everybody, partner)?.name, partner)?,
                });
            }
            resolved.push((name, partners, decisions));
        }
        Ok(resolved)
    }

    /// For a report that was just judged under this file. `everybody` includes other shards.
    pub fn decide(&self, report: &mut Report, everybody: &[Contestant]) -> Result<()> {
        self.apply(report, everybody, false, Vec::new())
    }

    /// For stored results: all that needs no judging. What does need it is named.
    pub fn revise(&self, report: &mut Report, is_partial: bool) -> Result<()> {
        let mut warnings = Vec::new();
        report.title = self.title.clone().or(report.title.take());
        report.hide_tests = self.hide_tests;
        for key in self.changed_settings(report) {
            warnings.push(format!(
                "the results were judged with another `{key}`; `grade` applies the file's"
            ));
        }
        for own in &self.problems {
            let name = own.name.as_deref().unwrap_or_default();
            let Some(info) = report.problems.iter_mut().find(|info| info.name == name) else {
                let suggestion =
                    text::suggestion(name, report.problems.iter().map(|it| it.name.as_str()));
                warnings.push(format!("the results hold no problem `{name}`{suggestion}"));
                continue;
            };
            own.worth.apply(info)?;
        }
        if report.problems.iter().any(|it| it.points.is_some()) {
            let raw =
                report.problems.iter().filter(|it| it.points.is_none() && it.weight == Points(1.0));
            warnings.extend(raw.map(Self::lacks_points).filter(|it| !report.warnings.contains(it)));
        }
        report.warnings = report.other_warnings();
        self.apply(report, &report.contestants.clone(), is_partial, warnings)?;
        report.restate();
        Ok(())
    }

    fn apply(
        &self,
        report: &mut Report,
        everybody: &[Contestant],
        is_partial: bool,
        mut warnings: Vec<String>,
    ) -> Result<()> {
        report.decisions.clear();
        let (columns, by_contestant) = (report.columns(), report.by_contestant());
        self.check_problems(&columns.iter().map(|column| column.name).collect::<Vec<_>>())?;
        let (mut decisions, mut unjudged_pins) = (Vec::new(), Vec::new());
        for (contestant, partners, own) in self.resolve(everybody, is_partial, &mut warnings)? {
            if report.contestants.iter().all(|it| it.name != contestant) {
                continue;
            }
            let penalty_percent =
                Points(own.penalty_percent.as_ref().map_or(0.0, |it| *it.get_ref()));
            let mut decision = Decision {
                contestant,
                partners,
                penalty_percent,
                comment: own.comment.clone(),
                ..Decision::default()
            };
            let name = &decision.contestant;
            for (problem, score) in &own.score {
                let Some(column) = columns.iter().find(|column| column.name == problem.get_ref())
                else {
                    continue;
                };
                let most = if column.max_score.0 > 0.0 { column.worth().0 } else { 1e15 };
                ensure!(
                    (0.0..=most).contains(score),
                    "{}: the score must be from 0 to {most}, what {} is worth",
                    self.text.place(problem),
                    column.name
                );
                decision.scores.insert(column.name.to_owned(), Points(*score));
            }
            for (problem, file) in own
                .entry
                .iter()
                .filter(|(it, _)| columns.iter().any(|column| column.name == it.get_ref()))
            {
                let is_pinned = |it: &Submission| {
                    let start = text::composed(&it.source)
                        .strip_suffix(&text::composed(file))
                        .map(String::from);
                    it.pinned_as.as_ref() == Some(file)
                        || start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
                };
                if by_contestant.find(name, problem.get_ref()).is_some_and(is_pinned) {
                    decision.entries.insert(problem.get_ref().clone(), file.clone());
                } else {
                    unjudged_pins.push((name.clone(), problem.get_ref(), file));
                    warnings.push(format!(
                        "{}: {file} is not what was judged; `grade` applies the choice",
                        self.text.place(problem)
                    ));
                }
            }
            for (partner, column) in decision
                .partners
                .iter()
                .flat_map(|partner| columns.iter().map(move |column| (partner, column)))
            {
                let [own, theirs] = [name, partner].map(|it| by_contestant.raw_points(it, column));
                let is_lost = !decision.scores.contains_key(column.name)
                    && own.is_some_and(|own| theirs.is_none_or(|it| it > own));
                warnings.extend(is_lost.then(|| format!("{partner} gets {name}'s points for {}, though their own work may earn more; `score` sets others", column.name)));
            }
            decisions.push(decision);
        }
        for Submission { contestant, problem, source, .. } in
            report.submissions.iter().filter(|it| it.pinned_as.is_some())
        {
            if !decisions
                .iter()
                .any(|it| it.contestant == *contestant && it.entries.contains_key(problem))
            {
                warnings.push(format!(
                    "{source} was judged for a pin that is gone; `grade` chooses afresh"
                ));
            }
        }
        if let Err(error) = lock::mark_changes(self.path(), report, &mut decisions, &mut warnings) {
            warnings.push(format!(
                "{error:#}, so a later change to an overridden submission will not show"
            ));
        }
        hold_grades(report, &unjudged_pins);
        report.decisions = decisions;
        report.decisions.sort_by(|a, b| a.contestant.cmp(&b.contestant));
        report.warnings.retain(|warning| !warning.starts_with(MARK));
        report.warnings.extend(warnings.iter().map(|warning| format!("{MARK}{warning}")));
        report.rank();
        Ok(())
    }
}

/// A file that the teacher has rejected gives no grade. Each pin is a contestant, a problem and a file.
fn hold_grades(report: &mut Report, pins: &[(String, &String, &String)]) {
    let judged =
        report.submissions.iter_mut().map(|it| (&it.contestant, &it.problem, &mut it.unjudged));
    let missing =
        report.missing.iter_mut().map(|it| (&it.contestant, &it.problem, &mut it.unjudged));
    for (contestant, problem, unjudged) in judged.chain(missing) {
        unjudged.retain(|file| file.reason != PINNED_SINCE);
        let own = pins.iter().filter(|pin| (&pin.0, pin.1) == (contestant, problem));
        unjudged.extend(own.map(|(.., file)| Ignored {
            path: file.to_string(),
            reason: PINNED_SINCE.to_owned(),
            ..Ignored::default()
        }));
    }
}
