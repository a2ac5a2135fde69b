//! From the names in the course file to the contestants of a grading.

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail};
use toml::Spanned;

use super::{Course, Decisions};
use crate::notice::{CourseFile, Notice};
use crate::report::{Contestant, NotFound};
use crate::text;

/// The contestants that one table of the course file is about, by their names in reports.
pub struct Team<'a> {
    /// Whose work counts.
    pub author: String,
    pub partners: Vec<String>,
    /// The author has handed in nothing.
    pub(super) is_absent: bool,
    pub(super) decisions: &'a Decisions,
}

/// Whether somebody who is not among the contestants may still be in the class.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    WholeClass,
    PartOfClass,
}

impl Team<'_> {
    pub fn members(&self) -> impl Iterator<Item = &String> {
        [&self.author].into_iter().chain(&self.partners)
    }
}

impl Course {
    pub fn teams(
        &self,
        contestants: &[Contestant],
        coverage: Coverage,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<Team<'_>>> {
        let mut teams = Vec::new();
        // Where each contestant is named.
        let mut places = HashMap::new();
        for (key, decisions) in &self.contestants {
            let found = Contestant::find(contestants, key.get_ref());
            let is_absent = found.is_err();
            if decisions.absent && !is_absent {
                let place = self.text.place(key);
                notices.push(
                    CourseFile::NotAbsent { place, contestant: key.get_ref().clone() }.into(),
                );
            }
            let author = match found {
                Ok(found) => found.name.clone(),
                Err(NotFound::Nobody { name, .. }) if decisions.absent => name,
                Err(NotFound::Nobody { name, suggestion })
                    if coverage == Coverage::WholeClass
                        && !decisions.score.is_empty()
                        && !may_be_typo(&name, contestants) =>
                {
                    let place = self.text.place(key);
                    let contestant = name.clone();
                    notices
                        .push(CourseFile::ContestantAdded { place, contestant, suggestion }.into());
                    name
                }
                Err(cause) => {
                    let mut error = format!("{}: {cause}", self.text.place(key));
                    if matches!(cause, NotFound::Nobody { .. }) && coverage == Coverage::WholeClass
                    {
                        error += " (for somebody who handed in nothing, add `absent = true`)";
                    }
                    if coverage == Coverage::WholeClass {
                        bail!(error);
                    }
                    let mut partners = decisions.partners.iter().map(Spanned::get_ref);
                    if let Some(partner) =
                        partners.find(|name| Contestant::find(contestants, name).is_ok())
                    {
                        bail!(
                            "{error}; {partner} shares that grade, so add the results that hold it"
                        );
                    }
                    notices.push(CourseFile::ContestantNotInResults { error }.into());
                    continue;
                }
            };
            self.check_named_once(&author, key, &mut places)?;
            if is_absent && let Some(entry) = decisions.entry.keys().next() {
                bail!("{}: {author} has handed in no file to choose", self.text.place(entry));
            }

            let mut partners = Vec::new();
            for key in &decisions.partners {
                let partner = self.find_partner(key, &author, contestants, notices)?;
                self.check_named_once(&partner, key, &mut places)?;
                partners.push(partner);
            }
            teams.push(Team { author, partners, is_absent, decisions });
        }
        Ok(teams)
    }

    fn find_partner(
        &self,
        key: &Spanned<String>,
        author: &str,
        contestants: &[Contestant],
        notices: &mut Vec<Notice>,
    ) -> Result<String> {
        let place = self.text.place(key);
        match Contestant::find(contestants, key.get_ref()) {
            Ok(found) => Ok(found.name.clone()),
            // Partners often hand in nothing themselves.
            Err(NotFound::Nobody { name, .. }) => {
                let others = contestants.iter().filter(|other| other.name != author);
                let suggestion = text::suggestion(&name, others.map(Contestant::plain_name));
                let partner = name.clone();
                notices.push(CourseFile::PartnerAdded { place, partner, suggestion }.into());
                Ok(name)
            }
            Err(several) => Err(anyhow!("{place}: {several}")),
        }
    }

    fn check_named_once(
        &self,
        name: &str,
        key: &Spanned<String>,
        places: &mut HashMap<String, String>,
    ) -> Result<()> {
        let place = self.text.place(key);
        if let Some(other) = places.insert(name.to_owned(), place.clone()) {
            bail!(
                "{place}: {name} is also named at {other}; give each contestant or team only one table"
            );
        }
        Ok(())
    }
}

/// Numbered names, such as `team-11` and `team-12`, are near each other without any typo.
fn may_be_typo(name: &str, contestants: &[Contestant]) -> bool {
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let digits = |name: &str| name.matches(|c: char| c.is_ascii_digit()).count();
    let nearest = text::nearest(name, contestants.iter().map(Contestant::plain_name));
    nearest.is_some_and(|other| letters(other) != letters(name) || digits(other) != digits(name))
}
