//! Reads the lines below `where`. The first pass finds the words and the real numbers.

use super::meaning::Meaning;
use super::syntax::{Node, Syntax, Tokens};
use super::{Line, Mistake, SpecError};
use crate::spec::Spec;
use crate::spec::layout::{Content, WHOLE};
use crate::spec::number::MAX_DECIMALS;
use crate::spec::rule::{Clause, Comparison, Condition, Expr};

const MAX_CLAUSES: usize = 2000;

/// Returns the line of each clause.
pub fn read<'a>(spec: &mut Spec, lines: &'a [Line<'a>]) -> Result<Vec<&'a Line<'a>>, SpecError> {
    let mut rules = Vec::new();
    for line in lines {
        let syntax = Tokens::new(line.text, true).and_then(|mut tokens| tokens.rule());
        let syntax = syntax.map_err(|mistake| line.error(mistake))?;
        let mut parts = Vec::new();
        for part in conjuncts(&syntax) {
            if !declare_decimals(spec, part).map_err(|mistake| line.error(mistake))? {
                declare_words(spec, part).map_err(|mistake| line.error(mistake))?;
                parts.push(part.clone());
            }
        }
        rules.push((line, syntax, parts));
    }

    let mut line_of_clause = Vec::new();
    for (line, whole, parts) in rules {
        for part in parts {
            add_clauses(spec, line.text, &whole, &part).map_err(|mistake| line.error(mistake))?;
        }
        line_of_clause.resize(spec.clauses.len(), line);
    }
    Ok(line_of_clause)
}

fn conjuncts(syntax: &Syntax) -> Vec<&Syntax> {
    match &syntax.node {
        Node::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![syntax],
    }
}

fn add_clauses(spec: &mut Spec, line: &str, whole: &Syntax, part: &Syntax) -> Result<(), Mistake> {
    let mut meaning = Meaning { spec, line: Some(line), repeat: WHOLE };
    let mut condition = meaning.condition(part)?;
    if !condition.mentions().totals.is_empty() {
        // Only now is it known which rows the totals are within.
        meaning.repeat = meaning.repeat_of(&condition.mentions(), part)?;
        condition = meaning.condition(part)?;
    }

    let mut clauses = Vec::new();
    for condition in if let Condition::All(each) = condition { each } else { vec![condition] } {
        clauses.push(Clause {
            rule: line[whole.start..whole.end].into(),
            text: line[part.start..part.end].into(),
            repeat: meaning.repeat_of(&condition.mentions(), part)?,
            condition,
        });
    }
    for clause in clauses {
        if let Condition::Matches(field, pattern) = &clause.condition
            && let Content::Word(own @ None) = &mut spec.fields[*field].content
        {
            *own = Some(pattern.clone());
        }
        spec.clauses.push(clause);
    }
    if spec.clauses.len() > MAX_CLAUSES {
        return Err(part.mistake(format!("a spec may have {MAX_CLAUSES} comparisons")));
    }
    Ok(())
}

/// A name is a word if a rule matches it, measures it, or compares it with text.
fn declare_words(spec: &mut Spec, syntax: &Syntax) -> Result<(), Mistake> {
    let is_text = |syntax: &Syntax| matches!(syntax.node, Node::Text(_));
    let (words, inner): (Vec<&Syntax>, Vec<&Syntax>) = match &syntax.node {
        Node::Is(names, _) => (names.iter().collect(), Vec::new()),
        Node::Call(name, arguments) if name == "len" => (arguments.iter().collect(), Vec::new()),
        Node::Compare(left, _, right) if left.iter().chain(right).any(is_text) => (
            left.iter().chain(right).filter(|one| matches!(one.node, Node::Name(_))).collect(),
            Vec::new(),
        ),
        Node::Compare(left, _, right) => (Vec::new(), left.iter().chain(right).collect()),
        Node::Call(_, parts) | Node::All(parts) | Node::Any(parts) => {
            (Vec::new(), parts.iter().collect())
        }
        Node::Binary(left, _, right) => (Vec::new(), vec![left, right]),
        Node::Not(inner) => (Vec::new(), vec![inner]),
        Node::Number(_) | Node::Name(_) | Node::Text(_) => return Ok(()),
    };
    for word in words {
        declare(spec, word, Content::Word(None))?;
    }
    inner.into_iter().try_for_each(|part| declare_words(spec, part))
}

/// Says whether this is a rule about decimals, which the reader of an input checks itself.
fn declare_decimals(spec: &mut Spec, syntax: &Syntax) -> Result<bool, Mistake> {
    let Node::Compare(left, comparison, right) = &syntax.node else { return Ok(false) };
    let is_call =
        |syntax: &Syntax| matches!(&syntax.node, Node::Call(name, _) if name == "decimals");
    let (calls, comparison, limit) = match (&left[..], &right[..]) {
        (calls, [limit]) if calls.iter().all(is_call) => (calls, *comparison, limit),
        ([limit], calls) if calls.iter().all(is_call) => (calls, comparison.mirrored(), limit),
        _ => return Ok(false),
    };
    let number = match Meaning::of_count(spec).number(limit)? {
        Expr::Number(number) => number.to_whole().and_then(|whole| u32::try_from(whole).ok()),
        _ => None,
    };
    let (least, most) = match (comparison, number) {
        (Comparison::Less, Some(number @ 1..=MAX_DECIMALS)) => (0, number - 1),
        (Comparison::AtMost, Some(number @ ..=MAX_DECIMALS)) => (0, number),
        (Comparison::Equal, Some(number @ ..=MAX_DECIMALS)) => (number, number),
        (Comparison::AtLeast, Some(number @ ..=MAX_DECIMALS)) => (number, MAX_DECIMALS),
        (Comparison::Greater, Some(number @ ..MAX_DECIMALS)) => (number + 1, MAX_DECIMALS),
        _ => {
            return Err(limit.mistake(format!(
                "give the most decimals, from 0 to {MAX_DECIMALS}, as in `decimals(x) <= 6`"
            )));
        }
    };

    for call in calls {
        let Node::Call(_, names) = &call.node else { continue };
        for name in names {
            declare(spec, name, Content::Real { least_decimals: least, decimals: most })?;
        }
    }
    Ok(true)
}

fn declare(spec: &mut Spec, name: &Syntax, content: Content) -> Result<(), Mistake> {
    let id = Meaning { spec, line: Some(""), repeat: WHOLE }.field(name)?;
    let is_count = spec.repeats.iter().any(|repeat| repeat.count.mentions().fields.contains(&id));
    let field = &mut spec.fields[id];
    match (&mut field.content, content) {
        _ if is_count => {
            return Err(
                name.mistake(format!("`{}` is a count, so it must be an integer", field.name))
            );
        }
        (Content::Integer, content) => field.content = content,
        (Content::Word(_), Content::Word(_)) => {}
        (
            Content::Real { least_decimals, decimals },
            Content::Real { least_decimals: least, decimals: most },
        ) => {
            *least_decimals = least.max(*least_decimals);
            *decimals = most.min(*decimals);
            if least_decimals > decimals {
                return Err(name.mistake("no number has so many decimals and so few"));
            }
        }
        _ => {
            return Err(
                name.mistake(format!("`{}` cannot be both a word and a real number", field.name))
            );
        }
    }
    Ok(())
}
