//! How a problem's settings and a package's validator flags combine.

use anyhow::Result;

use super::{Checker, Problem, Test};
use crate::compare::{Compare, Comparison};
use crate::tokens::TokenRules;

impl Problem {
    /// The rules for comparing an output with the answer. If a program checks, they only serve to
    /// explain its ruling.
    pub fn comparison(&self, test: &Test) -> Result<Comparison<'_>> {
        let Checker::Tokens = self.checker else {
            let tokens = TokenRules { case_sensitive: true, ..TokenRules::default() };
            return Ok(Comparison { tokens, ..Comparison::default() });
        };

        let settings = &self.settings;
        let mode = settings.compare.unwrap_or_default();
        let mut tokens = TokenRules::parse(&test.info.checker_arguments)?;
        if matches!(mode, Compare::Lines | Compare::Exact) {
            tokens.case_sensitive = true;
            tokens.space_change_sensitive = true;
        }
        // `exact` overrules a package's tolerance, but not the user's own.
        if mode == Compare::Exact || settings.float_tolerance.is_some() {
            tokens.absolute_tolerance = settings.float_tolerance;
            tokens.relative_tolerance = settings.float_tolerance;
        }
        if settings.ignore_case {
            tokens.case_sensitive = false;
        }
        tokens.knows_all_alphabets = match mode {
            _ if settings.ignore_case => true,
            Compare::Tokens => !self.has_icpc_default_validator,
            Compare::Lines | Compare::Numbers => true,
            Compare::Exact => false,
        };
        // A package's own tolerance is only for whole tokens, and `numbers` leaves no others.
        if settings.float_tolerance.is_some() && mode != Compare::Numbers {
            tokens.inner_numbers = Some(settings.number_format.unwrap_or_default());
        }

        Ok(Comparison {
            mode,
            tokens,
            extract: settings.extract.as_ref(),
            extracts_any_case: settings.ignore_case,
            number_format: settings.number_format,
        })
    }
}
