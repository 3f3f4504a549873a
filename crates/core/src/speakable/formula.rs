//! LaTeX as plain notation, where it is simple enough to follow by ear.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::pattern::pattern;

/// Stands in the text for a formula that is not read.
pub(super) const UNREAD_FORMULA: char = '\u{f8f1}';
const LONGEST: usize = 120;
#[rustfmt::skip]
const COMMANDS: [(&str, &str); 39] = [
    ("times cdot", " × "), ("div", " ÷ "), ("pm", " ± "), ("le leq", " ≤ "), ("ge geq", " ≥ "), ("lt", " < "), ("gt", " > "),
    ("ne neq", " ≠ "), ("approx sim", " ≈ "), ("to rightarrow Rightarrow", " → "), ("infty", "∞"), ("in", " ∈ "),
    ("sqrt", "√"), ("log", " log "), ("ln", " ln "), ("exp", " exp "), ("min", " min "), ("max", " max "), ("sin", " sine "),
    ("cos", " cosine "), ("alpha", "α"), ("beta", "β"), ("gamma", "γ"), ("delta Delta", "Δ"), ("epsilon varepsilon", "ε"),
    ("theta Theta", "Θ"), ("lambda", "λ"), ("mu", " mu "), ("pi", "π"), ("sigma", "σ"), ("omega Omega", "Ω"), ("%", "%"),
    ("ldots dots cdots", "…"), (", ; ! quad", " "), ("left right", ""), ("text mathrm mathbf mathit operatorname", ""),
    ("mathcal", ""), ("cup", " ∪ "), ("cap", " ∩ "),
];

pub(super) fn rewritten(text: &str) -> String {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"\$\$([^$]+)\$\$|\\\((.+?)\\\)|\\\[(.*?[\\^=_].*?)\\\]|\B\$([a-zA-Z]|[^\s$][^$]*?[^\s$])\$\B",
            // A line of a displayed formula, whose delimiters are on other lines.
            r"|(\S*\\([dt]?frac|sum|int|prod|sqrt|begin|lim)[{_].*[^\s.])",
        ))
    });
    if !text.contains(['$', '\\']) {
        return text.to_owned();
    }
    let rewritten = FORMULA.replace_all(text, |found: &regex_lite::Captures| {
        let latex = found.iter().skip(1).flatten().next().map_or("", |it| it.as_str());
        // "$HOME/$" and "5$ or 6$" hold no mathematics.
        if found.get(4).is_some() && latex.len() > 1 && !latex.contains(['\\', '^', '=', '(', '<', '>', '+', '_']) {
            return found[0].to_owned();
        }
        plain(latex).filter(|_| latex.len() <= LONGEST).unwrap_or_else(|| UNREAD_FORMULA.to_string())
    });
    rewritten.into_owned()
}

/// `None` if it has a command that has no plain form.
fn plain(latex: &str) -> Option<String> {
    let (mut said, mut rest) = (String::new(), latex.get(..latex.len().min(LONGEST))?);
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '\\' => {
                let letters = rest.len() - rest.trim_start_matches(|it: char| it.is_ascii_alphabetic()).len();
                let (command, after) = rest.split_at_checked(letters.max(1))?;
                rest = after;
                if command.ends_with("frac") {
                    said += &format!(" {} ÷ {} ", group(&mut rest)?, group(&mut rest)?);
                } else {
                    said += COMMANDS.iter().find(|(names, _)| names.split(' ').any(|name| name == command))?.1;
                }
            }
            '^' => said += &format!("^{}", group(&mut rest)?),
            '{' | '}' | '_' => said.push(' '),
            _ => said.push(letter),
        }
    }
    Some(said.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Takes a command's argument from the start of `rest`.
fn group(rest: &mut &str) -> Option<String> {
    let mut depth = 0;
    let (end, last) = rest.char_indices().find(|(_, letter)| {
        depth += i32::from(*letter == '{') - i32::from(*letter == '}');
        depth <= 0
    })?;
    let (argument, after) = rest.split_at(end + last.len_utf8());
    *rest = after;
    let said = plain(argument)?;
    Some(if said.trim_start_matches('-').contains(['+', '-', '÷']) { format!("({said})") } else { said })
}
