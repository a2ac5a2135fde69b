use std::collections::HashMap;

type Bar = [u8; 16];

fn wins(bar: Bar, known: &mut HashMap<Bar, bool>) -> bool {
    if let Some(&answer) = known.get(&bar) {
        return answer;
    }
    let bite = |row: usize, column: u8| {
        let mut rest = bar;
        rest[row..].iter_mut().for_each(|length| *length = column.min(*length));
        rest
    };
    let answer = bar[0] == 0
        || (0..16).any(|row| (0..bar[row]).any(|column| !wins(bite(row, column), known)));
    known.insert(bar, answer);
    answer
}

fn main() {
    for line in std::io::stdin().lines() {
        let mut bar = Bar::default();
        for (row, length) in line.unwrap().split_whitespace().enumerate() {
            bar[row] = length.parse().unwrap();
        }
        assert!(bar.iter().map(|&length| length as u32).sum::<u32>() <= 64, "too large");
        println!("{}", if wins(bar, &mut HashMap::new()) { "N" } else { "P" });
    }
}
