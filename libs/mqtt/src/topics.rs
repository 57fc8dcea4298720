//! Topics, and how the embedded broker is given them.

use smartfarm_schemas::ids::FarmId;

/// The embedded broker drops a client over each of these, so it gets one of Unicode's noncharacters instead.
const BLANKS: [(char, char); 5] = [
    (' ', '\u{fdd0}'),
    ('\t', '\u{fdd1}'),
    ('\n', '\u{fdd2}'),
    ('\r', '\u{fdd3}'),
    ('\u{c}', '\u{fdd4}'),
];

pub const HOME_ASSISTANT: &str = "homeassistant/";

pub fn escaped(topic: &str) -> String {
    topic.chars().map(|c| BLANKS.iter().find(|own| own.0 == c).map_or(c, |own| own.1)).collect()
}

pub fn unescaped(topic: &str) -> String {
    topic.chars().map(|c| BLANKS.iter().find(|own| own.1 == c).map_or(c, |own| own.0)).collect()
}

/// What stands for `homeassistant/` for the holder of a farm's token, who may reach no topic outside the farm.
pub fn home_assistant_of(farm: &FarmId) -> String {
    format!("greenhouse/{farm}/$ha/")
}

pub fn matches(topic: &str, filter: &str) -> bool {
    let mut levels = topic.split('/');
    for wanted in filter.split('/') {
        if wanted == "#" {
            return true;
        } else if levels.next().is_none_or(|level| wanted != "+" && wanted != level) {
            return false;
        }
    }
    levels.next().is_none()
}
