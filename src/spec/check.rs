//! Which rule does this input break?

use super::Spec;
use super::evaluate::Evaluator;
use super::invalid::{Fault, Invalid};
use super::layout::{Content, FieldId};
use super::lists::ListFault;
use super::rule::{Clause, Comparison, Condition, Expr};
use super::sample::{Place, Sample};

impl Spec {
    pub fn check(&self, input: &[u8]) -> Result<Sample, Invalid> {
        let text = str::from_utf8(input).map_err(|error| {
            let line =
                1 + input[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            Invalid { line, fault: Fault::NotText }
        })?;
        let sample = self.read(text)?;
        let invalid = self
            .faults(&sample)
            .next()
            .map(|(clause, place)| self.explain(text, &sample, clause, &place));
        invalid.map_or(Ok(sample), Err)
    }

    pub fn allows(&self, sample: &Sample) -> bool {
        self.faults(sample).next().is_none()
    }

    /// The pieces of rules that the sample breaks, such as `1 <= c`.
    pub fn broken<'a>(&'a self, sample: &'a Sample) -> Vec<&'a str> {
        let mut texts: Vec<&str> = self.faults(sample).map(|(clause, _)| &*clause.text).collect();
        texts.dedup();
        texts
    }

    /// Each broken clause, with the first row that breaks it.
    pub(super) fn faults<'a>(
        &'a self,
        sample: &'a Sample,
    ) -> impl Iterator<Item = (&'a Clause, Place)> {
        let evaluator = Evaluator::new(self, sample);
        self.clauses.iter().filter_map(move |clause| {
            if self.holds_at_extremes(&clause.condition, sample) {
                return None;
            }
            let mut places = (0..sample.row_count(clause.repeat))
                .map(|row| sample.place(self, clause.repeat, row));
            Some((clause, places.find(|place| !evaluator.keeps(&clause.condition, place))?))
        })
    }

    /// A quick proof for the usual kind of rule, which compares a field with a number.
    fn holds_at_extremes(&self, condition: &Condition, sample: &Sample) -> bool {
        let (field, comparison, limit) = match condition {
            Condition::Compare(Expr::Field(field), comparison, Expr::Number(limit)) => {
                (*field, *comparison, limit)
            }
            Condition::Compare(Expr::Number(limit), comparison, Expr::Field(field)) => {
                (*field, comparison.mirrored(), limit)
            }
            _ => return false,
        };
        let extreme = match comparison {
            Comparison::Less | Comparison::AtMost => sample.values(field).max(),
            Comparison::AtLeast | Comparison::Greater => sample.values(field).min(),
            Comparison::Equal | Comparison::Unequal => return false,
        };
        extreme.is_none_or(|units| comparison.allows(self.fields[field].ratio(units).cmp(limit)))
    }

    fn explain(&self, text: &str, sample: &Sample, clause: &Clause, place: &Place) -> Invalid {
        let evaluator = Evaluator::new(self, sample);
        let mentions = clause.condition.mentions();
        let mut cells: Vec<(FieldId, usize)> = mentions
            .fields
            .iter()
            .map(|field| (*field, place[self.fields[*field].depth]))
            .collect();
        // Where no value is to blame, the first value of the list gives the line.
        let mut first_of_list = None;
        for (rule, fields) in &mentions.lists {
            if let Some(ListFault::AtRow(row)) = evaluator.list_fault(*rule, fields, place) {
                cells.extend(fields.iter().map(|field| (*field, row)));
            }
        }
        for field in
            mentions.all_fields().into_iter().filter(|field| !mentions.fields.contains(field))
        {
            let outer_row = place[self.repeats[clause.repeat].depth];
            if self.is_within(self.fields[field].repeat, clause.repeat) {
                let rows =
                    sample.rows_within(self, self.fields[field].repeat, clause.repeat, outer_row);
                first_of_list = first_of_list.or(Some((field, rows.start)));
            }
        }
        cells.sort_unstable();
        cells.dedup();

        let mut values = Vec::new();
        for &(id, row) in &cells {
            let field = &self.fields[id];
            let is_about_letters = !matches!(clause.condition, Condition::Compare(..));
            values.push(match field.content {
                Content::Word(_) if is_about_letters => {
                    (field.name.clone(), sample.words[id][row].clone())
                }
                _ => (field.measure(), field.written(sample.numbers[id][row]).to_string()),
            });
        }
        for total in &mentions.totals {
            values.extend(
                evaluator.total(total, place).map(|value| (total.text.clone(), value.to_string())),
            );
        }

        let last =
            cells.iter().copied().max_by_key(|(field, _)| (self.fields[*field].depth, *field));
        let line = last.or(first_of_list).map_or(1, |(field, row)| self.line_of(text, field, row));
        Invalid { line, fault: Fault::Breaks { rule: clause.rule.to_string(), values } }
    }
}
