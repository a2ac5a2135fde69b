//! "Needs attention": each kind of notice once, and the lines that would settle them.

use super::screen::{DIM, PLAIN, Screen, WARNING};
use crate::gradesheet::Gradesheet;
use crate::notice;
use crate::render::suggestions::{self, Length};
use crate::render::words;

impl Screen {
    pub(super) fn needs_attention(&mut self, sheet: &Gradesheet<'_>, is_verbose: bool) {
        let groups = notice::group(sheet.notices());
        if groups.is_empty() {
            return;
        }

        self.gap();
        self.paragraph(0, WARNING, "Needs attention");
        let mut is_shortened = false;
        for group in &groups {
            if !is_verbose && group.is_large() {
                self.hanging(2, 2, 4, PLAIN, &group.notices[0].to_string());
                self.hanging(4, 4, 6, WARNING, &words::like_this(group));
                is_shortened = true;
            } else {
                for notice in &group.notices {
                    self.hanging(2, 2, 4, PLAIN, &notice.to_string());
                }
            }
        }
        if is_shortened {
            self.paragraph(2, DIM, "--verbose and --html list them all.");
        }

        let length = if is_verbose { Length::Whole } else { Length::Short };
        let lines = suggestions::lines_to_paste(sheet, &groups, length);
        if !lines.is_empty() {
            self.gap();
            self.paragraph(2, DIM, suggestions::ADVICE);
            for line in lines {
                self.plain("    ").plain(&line).end_line();
            }
        }
    }
}
