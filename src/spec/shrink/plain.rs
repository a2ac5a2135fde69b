//! For an input that fits no spec: deletes lines, then tokens, then characters.

use anyhow::Result;

use super::{Attempts, stretches};

/// Of each kind of piece, in one round.
const MOST_STRETCHES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Line,
    Token,
    Character,
}

pub fn shrink(attempts: &mut Attempts<'_, '_>) -> Result<()> {
    for piece in [Piece::Line, Piece::Token, Piece::Character] {
        while delete_pieces(attempts, piece)? {}
    }
    Ok(())
}

fn delete_pieces(attempts: &mut Attempts<'_, '_>, kind: Piece) -> Result<bool> {
    let text = attempts.best.clone();
    let is_end = |letter: char| match kind {
        Piece::Line => letter == '\n',
        Piece::Token => letter.is_whitespace() || letter == ',',
        Piece::Character => true,
    };
    let pieces: Vec<&str> = text.split_inclusive(is_end).collect();
    // The first number may count the pieces, or pairs of them.
    let count =
        text.split_once(char::is_whitespace).and_then(|(first, _)| first.parse::<usize>().ok());

    // Some pieces can only go in pairs, as brackets do.
    let pairs = (1..pieces.len()).take(MOST_STRETCHES).map(|end| end - 1..end + 1);
    let candidates =
        stretches(pieces.len()).take(MOST_STRETCHES).chain(pairs).flat_map(|deleted| {
            let mut texts = Vec::new();
            let is_space = |piece: &&str| piece.trim().is_empty();
            let joins_tokens =
                kind == Piece::Character && pieces[deleted.clone()].iter().any(is_space);
            if joins_tokens {
                return texts;
            }

            let kept = [&pieces[..deleted.start], &pieces[deleted.end..]].concat().concat();
            let rest = kept.trim_start_matches(|c: char| c.is_ascii_digit());
            for fewer in [deleted.len(), deleted.len().div_ceil(2)] {
                if let Some(count) = count.and_then(|count| count.checked_sub(fewer))
                    && deleted.start > 0
                {
                    texts.push(format!("{count}{rest}"));
                }
            }
            texts.push(kept);
            texts.retain(|own| {
                own.ends_with('\n') == text.ends_with('\n') && !own.trim().is_empty()
            });
            texts
        });
    Ok(attempts.first_failing(candidates.map(|text| (text, ())))?.is_some())
}
