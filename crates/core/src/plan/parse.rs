//! Finds the plan in an agent's reply, however the agent dressed it.

use std::ops::Range;

use super::{Decision, Step};

const MARKERS: [&str; 4] = ["PLAN_BEGIN", "PLAN_END", "DECISIONS_BEGIN", "DECISIONS_END"];

/// The steps and decisions of the last block that has any, or `None` if the reply holds no plan.
pub fn parse(reply: &str) -> Option<(Vec<Step>, Vec<Decision>)> {
    let reply = reply.replace("\\_", "_");
    let blocks = blocks(&reply);
    let bodies = |marker| blocks.iter().rev().filter(move |block| block.marker == marker).map(|block| block.body);
    // A reply that only talks about the markers has text between them, but no list.
    let listed = bodies("PLAN_BEGIN").map(listed_steps).find(|steps| !steps.is_empty());
    let texts = listed.or_else(|| bodies("PLAN_BEGIN").map(bare_steps).find(|steps| !steps.is_empty()))?;
    let steps = (1..).zip(texts).map(|(number, text)| Step { number: Some(number), text }).collect();
    let decisions = bodies("DECISIONS_BEGIN").map(decisions).find(|rows| !rows.is_empty()).unwrap_or_default();
    Some((steps, decisions))
}

/// The reply's prose, without the markers and what they enclose.
pub fn without_blocks(reply: &str) -> String {
    let mut prose = reply.replace("\\_", "_");
    let spans: Vec<_> = blocks(&prose).into_iter().map(|block| block.span).collect();
    for span in spans.into_iter().rev() {
        prose.replace_range(span, "\n");
    }
    prose
}

struct Block<'a> {
    marker: &'static str,
    body: &'a str,
    span: Range<usize>,
}

/// A block runs from its marker to the next marker of any kind, so a forgotten end costs nothing.
fn blocks(reply: &str) -> Vec<Block<'_>> {
    let upper = reply.to_ascii_uppercase();
    let mut found: Vec<_> =
        MARKERS.into_iter().flat_map(|marker| upper.match_indices(marker).map(move |(at, _)| (at, marker))).collect();
    // `plan_end_date` is a name.
    found.retain(|(at, marker)| {
        let (before, after) = (upper[..*at].trim_end_matches('_'), upper[at + marker.len()..].trim_start_matches('_'));
        let is_of_name = |letter: char| letter.is_ascii_alphanumeric();
        !before.ends_with(is_of_name) && !after.starts_with(is_of_name)
    });
    found.sort_unstable();
    let ends = found.iter().skip(1).map(|(at, _)| *at).chain([reply.len()]);
    let block = |(&(at, marker), next): (&(usize, &'static str), usize)| {
        let start = (at + marker.len()).min(next);
        let end = if marker.ends_with("BEGIN") { next } else { start };
        Block { marker, body: &reply[start..end], span: at..end }
    };
    found.iter().zip(ends).map(block).collect()
}

fn listed_steps(body: &str) -> Vec<String> {
    let numbered = body.lines().any(|line| after_number(line).is_some());
    let mut steps: Vec<String> = Vec::new();
    for line in body.lines() {
        let item = if numbered { after_number(line) } else { after_bullet(line) };
        match (item, steps.last_mut()) {
            (Some(text), _) => steps.push(tidy(text)),
            // An indented line or a bullet under a numbered step belongs to that step.
            (None, Some(step)) if line.starts_with([' ', '\t']) || after_bullet(line).is_some() => {
                *step = format!("{step} {}", tidy(after_bullet(line).unwrap_or(line))).trim().to_owned();
            }
            (None, _) => {}
        }
    }
    steps.retain(|step| has_words(step));
    if let [only] = steps.as_slice() { split_run_on(only) } else { steps }
}

/// Steps that were all written on one line: "Read it 2. Fix it 3. Test it".
fn split_run_on(mut line: &str) -> Vec<String> {
    let mut steps = Vec::new();
    while let Some((step, rest)) = line.split_once(&format!(" {}. ", steps.len() + 2)) {
        steps.push(step.to_owned());
        line = rest;
    }
    steps.push(line.to_owned());
    steps
}

/// Steps with no list marks at all, one to a line below the marker.
fn bare_steps(body: &str) -> Vec<String> {
    let below_marker = body.lines().skip(1).filter(|line| !line.trim_start().starts_with("```"));
    below_marker.map(tidy).filter(|line| has_words(line)).collect()
}

fn after_number(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|mark: char| mark.is_whitespace() || "*_#>-(".contains(mark));
    let line = line.get(..4).filter(|word| word.eq_ignore_ascii_case("step")).map_or(line, |_| line[4..].trim_start());
    let rest = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let text = rest.strip_prefix("단계").unwrap_or(rest).strip_prefix(['.', ')', ':'])?;
    (rest.len() < line.len() && !text.starts_with(|digit: char| digit.is_ascii_digit())).then_some(text)
}

fn after_bullet(line: &str) -> Option<&str> {
    ["- ", "* ", "+ ", "• "].into_iter().find_map(|bullet| line.trim_start().strip_prefix(bullet))
}

fn decisions(body: &str) -> Vec<Decision> {
    let row = |line: &str| {
        let line = after_bullet(line).or_else(|| after_number(line)).unwrap_or(line);
        let mut cells = line.split('|').map(tidy).filter(|cell| has_words(cell));
        let (slot, question) = (cells.next()?.replace('`', ""), cells.next()?);
        let options: Vec<_> = cells.map(|option| option.replace('`', "")).collect();
        let is_heading = slot.eq_ignore_ascii_case("slot") && question.eq_ignore_ascii_case("question");
        (!options.is_empty() && !is_heading).then_some(Decision { slot, question, options, answer: None })
    };
    body.lines().filter_map(row).collect()
}

fn tidy(text: &str) -> String {
    let text = text.replace("**", "");
    text.trim().trim_start_matches("[ ]").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(reply: &str) -> Option<Vec<String>> {
        parse(reply).map(|(steps, _)| steps.into_iter().map(|step| step.text).collect())
    }

    #[test]
    fn a_name_that_holds_a_marker_is_none() {
        let listed = ["Add plan_ends_at", "Fill current_plan_end", "Drop plan_begin_date"];
        let reply = format!("_PLAN_BEGIN_\n- {}\n__PLAN_END__", listed.join("\n- "));
        assert_eq!(steps(&reply).unwrap(), listed);
        assert_eq!(without_blocks("Set plan_begin_date first."), "Set plan_begin_date first.");
    }

    #[test]
    fn steps_are_found_however_they_are_dressed() {
        for reply in [
            "PLAN_BEGIN\n1. Read it\n2. Fix it\nPLAN_END",
            "Sure.\r\n\r\n**PLAN_BEGIN**\r\n1) Read it\r\n\r\n2) **Fix** it\r\n**PLAN_END**\r\nShall I?",
            "```\nplan_begin\n- Read it\n- Fix it\nplan_end\n```",
            "## PLAN\\_BEGIN\nStep 1: Read it\nStep 2: Fix it\n## PLAN\\_END",
            "PLAN_BEGIN 1. Read it 2. Fix it PLAN_END",
            "PLAN_BEGIN\nRead it\nFix it\nPLAN_END",
            "PLAN_BEGIN\n1. Read\n   it\n2. Fix it",
            "PLAN_BEGIN\n**1.** Read it\n**2.** Fix it\nDECISIONS_BEGIN\n- a | b? | c | d\nDECISIONS_END",
            "PLAN_BEGIN\n1. An old idea\nPLAN_END\nBetter:\nPLAN_BEGIN\n1. Read it\n2. Fix it\nPLAN_END",
            "PLAN_BEGIN\n1. Read it\n2. Fix it\nPLAN_END\nI put it between PLAN_BEGIN and PLAN_END.",
        ] {
            assert_eq!(steps(reply).unwrap(), ["Read it", "Fix it"], "{reply}");
        }
    }

    #[test]
    fn a_reply_without_steps_is_no_plan() {
        for reply in ["1. Read it\n2. Fix it", "PLAN_BEGIN\nPLAN_END", "I would use PLAN_BEGIN and PLAN_END.", ""] {
            assert_eq!(steps(reply), None, "{reply}");
        }
    }

    #[test]
    fn decisions_are_read_from_rows_or_a_table() {
        for rows in [
            "- store | Which store? | Redis | SQLite\n- broken row",
            "| slot | question | option | option |\n|---|---|---|---|\n| `store` | Which store? | Redis | SQLite |",
        ] {
            let (_, found) =
                parse(&format!("PLAN_BEGIN\n1. Go\nPLAN_END\nDECISIONS_BEGIN\n{rows}\nDECISIONS_END")).unwrap();
            let options = vec!["Redis".to_owned(), "SQLite".to_owned()];
            assert_eq!(
                found,
                [Decision { slot: "store".into(), question: "Which store?".into(), options, answer: None }]
            );
        }
    }

    #[test]
    fn prose_keeps_no_marker() {
        let prose = without_blocks("Here.\nPLAN_BEGIN\n1. Go\nPLAN_END\nDECISIONS_END Done.");
        assert_eq!(prose.split_whitespace().collect::<Vec<_>>(), ["Here.", "Done."]);
    }
}
