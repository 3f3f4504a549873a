//! Reads a `.env` file as loosely as any of the programs that load one.

#[derive(Debug, PartialEq, Eq)]
pub struct Assignment<'a> {
    pub name: &'a str,
    /// Without its quotes, or the comment after it.
    pub value: &'a str,
    pub is_commented_out: bool,
}

pub fn assignments(text: &str) -> impl Iterator<Item = Assignment<'_>> {
    text.split(['\n', '\r']).filter_map(assignment)
}

fn assignment(line: &str) -> Option<Assignment<'_>> {
    let is_commented_out = line.trim_start().starts_with('#');
    // Some programs also take `NAME: value`. In a comment that is prose, and without the space it is part of a name.
    let is_colon = |rest: &str| !is_commented_out && rest.chars().next().is_none_or(char::is_whitespace);
    let (at, _) = line.match_indices(['=', ':']).find(|(at, sign)| *sign == "=" || is_colon(&line[at + 1..]))?;
    let name = line[..at].split_whitespace().last()?.trim_matches(['#', '"', '\'', '\u{feff}']);
    let value = line[at + 1..].trim();
    let value = match value.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) => value[1..].split(quote).next()?,
        _ => value.split(" #").next()?.split("\t#").next()?.trim_end(),
    };
    Some(Assignment { name, value, is_commented_out })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_its_name_and_value_however_it_is_written() {
        for (line, name, value, is_commented_out) in [
            ("export 'KEY' = \"a #b\" # note", "KEY", "a #b", false),
            ("URL=http://db: 1 # note", "URL", "http://db: 1", false),
            ("KEY=a#b\t# note", "KEY", "a#b", false),
            ("KEY: a=b", "KEY", "a=b", false),
            ("KEY:", "KEY", "", false),
            ("Db:Password=x", "Db:Password", "x", false),
            ("#KEY=x", "KEY", "x", true),
            ("# before: KEY=x", "KEY", "x", true),
        ] {
            assert_eq!(assignment(line), Some(Assignment { name, value, is_commented_out }), "{line}");
        }
        assert_eq!(assignments("# note: none\r\n\n=x\nwords").count(), 0);
    }
}
