//! The scoreboard for a spreadsheet.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;

use crate::report::{Report, Submission, Verdict};
use crate::text;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    // Without the mark, Excel reads the file in a legacy encoding.
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    let (columns, by_contestant) = (report.columns(), report.by_contestant());
    let problems = columns.iter().map(|(name, ..)| inert(name));
    let [rank, contestant, id, total, notes] =
        ["rank", "contestant", "id", "total", "notes"].map(String::from);
    writer
        .write_record([rank, contestant, id].into_iter().chain(problems).chain([total, notes]))?;
    let ids: HashMap<&str, &str> = report
        .contestants
        .iter()
        .filter_map(|it| Some((it.name.as_str(), it.id.as_deref()?)))
        .collect();
    let copied: Vec<&Submission> = report.identical_sources().concat();
    for standing in &report.ranking {
        let name = standing.contestant.as_str();
        let rank = standing.rank.map(|rank| rank.to_string()).unwrap_or_default();
        let mut row = vec![rank, inert(name), inert(ids.get(name).unwrap_or(&""))];
        row.extend(columns.iter().map(|(problem, ..)| match by_contestant.find(name, problem) {
            None => "missing".to_owned(),
            Some(it) => it.score.map_or_else(
                || if it.has_judge_error() { Verdict::Je } else { Verdict::Skip }.to_string(),
                |score| score.to_string(),
            ),
        }));
        row.push(standing.total.map(|total| total.to_string()).unwrap_or_default());
        let notes = by_contestant.all(name).iter().flat_map(|it| {
            let is_copied = copied.iter().any(|copy| std::ptr::eq(*copy, *it));
            let notes = [
                (it.verdict == Verdict::Ce, "does not compile"),
                (it.constant_output, "same answer on every test"),
                (is_copied, "identical to another source"),
            ];
            notes
                .into_iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, note)| format!("{}: {note}", it.problem))
        });
        let unconfined = report.is_unconfined().then(|| "judged without a sandbox".to_owned());
        row.push(inert(&notes.chain(unconfined).collect::<Vec<String>>().join(" / ")));
        writer.write_record(row)?;
    }
    Ok(writer.flush()?)
}

/// Text that no spreadsheet takes for a formula, even one that splits cells at semicolons.
fn inert(text: &str) -> String {
    let starts_formula = |piece: &str| {
        piece
            .trim_start_matches([' ', '"', '\u{a0}', '\u{3000}'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let line = text::one_line(text, 1000);
    line.split_inclusive(';')
        .map(|piece| if starts_formula(piece) { format!("'{piece}") } else { piece.to_owned() })
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_name_becomes_a_formula() {
        for (name, cell) in
            [("=1+1", "'=1+1"), ("\t@x", "' @x"), ("a;-2", "a;'-2"), ("team-07", "team-07")]
        {
            assert_eq!(super::inert(name), cell);
        }
    }
}
