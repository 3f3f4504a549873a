//! The one scale that every agent's effort names sit on.

pub const LEVELS: [&str; 7] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];

pub fn level(effort: &str) -> Option<usize> {
    let letters: String = effort.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    let usual = match letters.as_str() {
        "off" => "none",
        "extrahigh" => "xhigh",
        "maximum" => "max",
        other => other,
    };
    LEVELS.iter().position(|level| *level == usual)
}

/// The offered effort nearest to `wanted`; of two equally near, the cheaper.
pub fn nearest<'a>(wanted: &str, offered: &'a [String]) -> Option<&'a String> {
    offered.iter().find(|effort| effort.eq_ignore_ascii_case(wanted)).or_else(|| {
        let wanted = level(wanted)?;
        let known = offered.iter().filter_map(|effort| Some((level(effort)?, effort)));
        known.min_by_key(|(level, _)| (level.abs_diff(wanted), *level)).map(|(_, effort)| effort)
    })
}
