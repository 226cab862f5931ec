//! Short stable names: content hashes, and file names made from users' text.

/// A hash of `bytes` as 16 hexadecimal digits, the same on every machine and in every release.
pub(crate) fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

/// `text` as one harmless path component. Different texts give different components.
pub(crate) fn file_name(text: &str) -> String {
    const LONGEST: usize = 48;
    let is_plain = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let plain: String = text
        .chars()
        .take(LONGEST)
        .map(|c| if is_plain(c) { c } else { '_' })
        .collect();
    if plain == text && !text.is_empty() {
        plain
    } else {
        format!("{plain}-{}", &digest(text.as_bytes())[..6])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_one_component_and_stay_distinct() {
        assert_eq!(file_name("mcts-settings"), "mcts-settings");
        assert_ne!(file_name("a/b"), file_name("a.b"));
        for text in ["../x", "/etc", "..", "", "a\\b", "c:"] {
            let name = file_name(text);
            assert!(
                !name.is_empty() && !name.contains(['/', '\\', '.', ':']),
                "{name}"
            );
        }
    }
}
