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
    // The first number may count the pieces.
    let count =
        text.split_once(char::is_whitespace).and_then(|(first, _)| first.parse::<usize>().ok());

    let candidates = stretches(pieces.len()).take(MOST_STRETCHES).flat_map(|deleted| {
        let mut texts = Vec::new();
        let is_space = |piece: &&str| piece.trim().is_empty();
        let joins_tokens = kind == Piece::Character && pieces[deleted.clone()].iter().any(is_space);
        if joins_tokens {
            return texts;
        }

        let kept = [&pieces[..deleted.start], &pieces[deleted.end..]].concat().concat();
        if let Some(fewer) = count.and_then(|count| count.checked_sub(deleted.len()))
            && deleted.start > 0
        {
            texts.push(format!("{fewer}{}", kept.trim_start_matches(|c: char| c.is_ascii_digit())));
        }
        texts.push(kept);
        texts.retain(|own| own.ends_with('\n') == text.ends_with('\n') && !own.trim().is_empty());
        texts
    });
    Ok(attempts.first_failing(candidates.map(|text| (text, ())))?.is_some())
}
