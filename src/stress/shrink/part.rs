//! Some rows, tokens or characters whose number follows from a count, and how to delete from them.

use std::iter;
use std::ops::Range;

use crate::stress::shape::input::{Input, Token};
use crate::stress::shape::layout::Scale;

#[derive(Clone, PartialEq)]
pub struct Part {
    pub lines: Range<usize>,
    pub items: Items,
    pub scale: Scale,
}

#[derive(Clone, PartialEq)]
pub enum Items {
    Rows,
    /// The lines of each case.
    Cases(Vec<Range<usize>>),
    /// The tokens of each line, from this index on.
    Tokens(usize),
    /// The characters of each line's token at this index.
    Characters(usize),
    /// The fields of a line's only token, such as `[1,2,3]`.
    Fields,
}

impl Part {
    /// A part with one item for each item of its dimension.
    pub fn unscaled(lines: Range<usize>, items: Items) -> Self {
        Self { lines, items, scale: Scale::Same }
    }

    /// Which of its own items stay when the dimension loses the items that are `removed`.
    pub fn kept(&self, removed: &[bool]) -> Vec<bool> {
        let mut kept: Vec<bool> = removed.iter().map(|is_removed| !is_removed).collect();
        match self.scale {
            Scale::Same => {}
            // The first item that stays is the root, and has no edge.
            Scale::OneLess => {
                let root = kept.iter().position(|is_kept| *is_kept).unwrap_or(0);
                kept.remove(root);
            }
            Scale::OneMore => kept.push(true),
            Scale::Twice => kept = repeat_each(&kept, 2),
            Scale::TwiceShifted => {
                kept = repeat_each(&kept, 2);
                kept.rotate_right(1);
            }
            Scale::Runs(length) => kept = repeat_each(&kept, length),
            Scale::Repeated(times, has_gap) => {
                if has_gap {
                    kept.push(true);
                }
                kept = kept.repeat(times);
            }
            Scale::PowerOfTwo => kept = kept_subsets(removed),
        }
        kept
    }

    /// Lines are only marked in `dropped`, so that the other lines keep their numbers.
    pub fn cut(&self, input: &mut Input, removed: &[bool], dropped: &mut [bool]) {
        let kept = self.kept(removed);
        let lost = (0..kept.len()).filter(|item| !kept[*item]);
        let lines = &mut input.lines[self.lines.clone()];

        match &self.items {
            Items::Rows => {
                for row in lost {
                    dropped[self.lines.start + row] = true;
                }
            }
            Items::Cases(cases) => {
                for case in lost {
                    dropped[cases[case].clone()].fill(true);
                }
            }
            Items::Tokens(first) => {
                for line in lines {
                    let mut stays = iter::repeat_n(&true, *first).chain(&kept);
                    line.retain(|_| stays.next() != Some(&false));
                }
            }
            Items::Fields => {
                for token in lines.iter_mut().flatten() {
                    *token = Token::new(&keep_fields(&token.to_string(), &kept));
                }
            }
            Items::Characters(index) => {
                for token in lines.iter_mut().filter_map(|line| line.get_mut(*index)) {
                    let rest: String = select(token.to_string().chars(), &kept).collect();
                    *token = Token::new(&rest);
                }
            }
        }
    }
}

/// The items for which `kept` is true.
pub fn select<T>(items: impl IntoIterator<Item = T>, kept: &[bool]) -> impl Iterator<Item = T> {
    items.into_iter().zip(kept).filter(|(_, is_kept)| **is_kept).map(|(item, _)| item)
}

fn repeat_each(flags: &[bool], times: usize) -> Vec<bool> {
    flags.iter().flat_map(|flag| iter::repeat_n(*flag, times)).collect()
}

/// For each subset of the items, whether it has none of the removed ones.
fn kept_subsets(removed: &[bool]) -> Vec<bool> {
    let mut removed_bits = 0_usize;
    for (bit, is_removed) in removed.iter().enumerate() {
        if *is_removed {
            removed_bits |= 1 << bit;
        }
    }
    (0..1 << removed.len()).map(|subset: usize| subset & removed_bits == 0).collect()
}

/// The brackets around the fields stay.
fn keep_fields(text: &str, kept: &[bool]) -> String {
    let after_opening = text.trim_start_matches(['[', '(', '{']);
    let list = after_opening.trim_end_matches([']', ')', '}']);
    let opening = &text[..text.len() - after_opening.len()];
    let closing = &after_opening[list.len()..];

    let fields: Vec<&str> = select(list.split(','), kept).collect();
    format!("{opening}{}{closing}", fields.join(","))
}
