//! Reads the marked lines in a member's reply: a question, a check command, a verdict.

const LONGEST_COMMAND: usize = 300;

/// What follows `QUESTION:`, to the end of its paragraph.
pub fn question(reply: &str) -> Option<String> {
    let mut lines = prose(reply).skip_while(|line| after_label(line, "QUESTION").is_none());
    let first = after_label(lines.next()?, "QUESTION")?;
    let rest = lines.skip_while(|line| first.is_empty() && line.trim().is_empty());
    let whole: Vec<_> = [first].into_iter().chain(rest.take_while(|line| !line.trim().is_empty())).collect();
    Some(whole.join("\n").trim().to_owned()).filter(|asked| !asked.is_empty() && !is_none(asked))
}

/// The command after `CHECK_COMMAND:`.
pub fn check_command(design: &str) -> Option<&str> {
    let line = design.lines().filter_map(|line| after_label(line, "CHECK_COMMAND")).next_back()?;
    // Backticks round the command, or the closing one of a pair round the whole line.
    let quoted = line.strip_prefix('`').and_then(|rest| rest.split('`').find(|it| !it.is_empty()));
    let command = quoted.or(line.strip_suffix('`').filter(|it| !it.contains('`'))).unwrap_or(line);
    let is_plain = command.len() <= LONGEST_COMMAND && !command.contains(char::is_control);
    Some(command.trim()).filter(|command| is_plain && !command.is_empty() && !is_none(command))
}

/// Whether the verdict is PASS. `None` if there is none, or there are both.
pub fn passes(reply: &str) -> Option<bool> {
    let marked: Vec<_> = prose(reply).filter_map(|line| after_label(line, "VERDICT")).map(verdict).collect();
    let verdicts = if marked.is_empty() {
        // Test output has such lines too, so a bare word counts only if the reply opens with one.
        let mut bare = prose(reply).map(undecorated).filter(|line| !line.is_empty());
        let is_shouted = |line: &&str| line.starts_with("PASS") || line.starts_with("FAIL");
        let first = bare.next().filter(is_shouted)?;
        [first].into_iter().chain(bare.filter(is_shouted)).map(verdict).collect()
    } else {
        marked
    };
    let agreed = verdicts.into_iter().reduce(|one, other| one.filter(|_| one == other))??;
    // A PASS must not stand against a FAIL that is only worded another way.
    let last_words = |line: &str| {
        let line = line.to_uppercase();
        verdict(line.split_once("VERDICT:").map_or_else(|| line.trim_matches(['*', '#', ' ', '.']), |(_, rest)| rest))
            .filter(|_| line.contains("VERDICT:") || !line.trim().contains(' '))
    };
    Some(agreed).filter(|passes| !passes || prose(reply).all(|line| last_words(line) != Some(false)))
}

/// A verdict's reasons, without the verdict.
pub fn reasons(reply: &str) -> String {
    let without_verdict = |line| {
        let said = after_label(line, "VERDICT").unwrap_or_else(|| undecorated(line));
        match verdict(said) {
            Some(_) => said.trim_start_matches(char::is_alphabetic).trim_start_matches(|it| SEPARATORS.contains(it)),
            None => line,
        }
    };
    reply.lines().map(without_verdict).collect::<Vec<_>>().join("\n")
}

const CONDITIONS: [&str; 10] =
    ["if", "unless", "once", "when", "only", "provided", "assuming", "pending", "but", "except"];
const SEPARATORS: &str = " *_`.,:;!-–—";

/// The word must stand by itself: "PASS or FAIL", "PASS/FAIL", "PASS?" and "PASS if..." decide nothing.
fn verdict(text: &str) -> Option<bool> {
    let text = text.trim_start_matches(['*', '_', '`', '"', ' ']);
    let (word, rest) = text.split_at(text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len()));
    let rest = rest.trim_start_matches(['*', '_', '`', '"', ' ']);
    let stands_alone = rest.is_empty() || rest.starts_with(|mark| mark == '(' || SEPARATORS.contains(mark));
    let is_compound = text[word.len()..].strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let next_word = rest.split(|it: char| !it.is_alphabetic()).find(|it| !it.is_empty()).unwrap_or_default();
    let is_qualified = is_compound || CONDITIONS.iter().any(|it| it.eq_ignore_ascii_case(next_word));
    match word.to_uppercase().as_str() {
        "PASS" | "PASSED" if stands_alone && !is_qualified => Some(true),
        "FAIL" | "FAILED" if stands_alone => Some(false),
        _ => None,
    }
}

/// The rest of a line that opens with `LABEL:`, however Markdown dresses it.
fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (before, rest) = undecorated(line).split_once(':')?;
    let written = before.trim_end_matches(['*', '_', '`', ' ']).replace(' ', "_");
    // "Question: ..." is ordinary prose, and must not hold the work up.
    let is_it = written == label || (label != "QUESTION" && written.eq_ignore_ascii_case(label));
    is_it.then(|| rest.strip_prefix("**").unwrap_or(rest).trim())
}

fn undecorated(line: &str) -> &str {
    line.trim_start_matches(['#', '*', '_', '`', '-', ' ', '\t']).trim_end()
}

fn is_none(text: &str) -> bool {
    let first = text.split([' ', '\n']).next().unwrap_or(text).trim_matches(|mark: char| !mark.is_alphanumeric());
    ["none", "n/a", "없음"].contains(&first.to_lowercase().as_str()) && !text.contains('?')
}

/// The lines outside code blocks, which only quote.
fn prose(reply: &str) -> impl Iterator<Item = &str> {
    let mut in_code = false;
    reply.lines().filter(move |line| {
        let is_fence = line.trim_start().starts_with("```");
        in_code ^= is_fence;
        !in_code && !is_fence
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_qualified_or_contradicted_pass_is_none() {
        for reply in [
            "Verdict: Pass-through of errors is missing.",
            "VERDICT: PASS, if you add the missing test.",
            "It would be\nVERDICT: PASS\nbut the test is missing, so:\n**Final verdict: FAIL**",
            "VERDICT: PASS\n\nFAIL",
        ] {
            assert_eq!(super::passes(reply), None, "{reply}");
        }
    }
}
