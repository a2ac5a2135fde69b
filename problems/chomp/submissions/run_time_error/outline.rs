// Memoised search. The outline of the bar is a path of at most 22 steps, so it
// indexes a table. Larger bars do not fit.
use std::io::{self, BufRead};

const SIDE: usize = 11;
type Bar = [u8; SIDE];

fn outline(bar: &Bar) -> usize {
    bar.iter().rev().enumerate().map(|(steps_up, &length)| 1 << (steps_up + length as usize)).sum()
}

// Two bits for each outline: known, and winning.
fn wins(bar: &Bar, memo: &mut [u8]) -> bool {
    let key = outline(bar);
    let (byte, shift) = (key / 4, key % 4 * 2);
    if memo[byte] >> shift & 1 == 0 {
        let result = bar[0] == 0
            || (0..SIDE).any(|i| {
                (0..bar[i]).any(|j| {
                    let mut next = *bar;
                    next[i..].iter_mut().for_each(|length| *length = j.min(*length));
                    !wins(&next, memo)
                })
            });
        memo[byte] |= (1 + 2 * result as u8) << shift;
    }
    memo[byte] >> shift & 2 != 0
}

fn main() {
    let mut memo = vec![0; 1 << (2 * SIDE - 2)];
    for line in io::stdin().lock().lines() {
        let mut bar = [0; SIDE];
        for (i, word) in line.unwrap().split_whitespace().filter(|&word| word != "0").enumerate() {
            bar[i] = word.parse().unwrap();
        }
        println!("{}", if wins(&bar, &mut memo) { "N" } else { "P" });
    }
}
