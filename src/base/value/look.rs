//! Text that is not what it looks like, as it comes from web pages, other systems and spreadsheets.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};

/// Cyrillic and Greek letters, dashes and quotes, above the ASCII that they pass for.
const TWINS: [&str; 2] =
    ["аеорсухіјѕАВЕКМНОРСТХοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ‐‒–—−‘’“”", "aeopcyxijsABEKMHOPCTXoABEZHIKMNOPTYX-----''\"\""];

/// Unicode's form C, in which Terraform sends all text.
pub fn composed(text: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

/// Text as someone would type it off the screen: with nothing invisible, and ordinary spaces.
pub fn as_seen(text: &str) -> String {
    // Joiners and variation selectors shape the letter or emoji before them, unless that is ASCII.
    let shapes = |c| matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}');
    let mut seen = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_whitespace() && !c.is_ascii() {
            seen.push(' ');
        } else if !is_invisible(c) || shapes(c) && seen.ends_with(|last: char| !last.is_ascii()) {
            seen.push(c);
        }
    }
    seen
}

/// What is left of a name once all is gone that a reader could overlook. Lookalikes have the same.
pub fn silhouette(name: &str) -> String {
    let ascii = |c| TWINS[0].chars().zip(TWINS[1].chars()).find(|(twin, _)| *twin == c).map_or(c, |(_, ascii)| ascii);
    let plain = ComposingNormalizerBorrowed::new_nfkc().normalize(name);
    let plain: String = plain.chars().filter(|&c| !is_invisible(c)).map(ascii).collect();
    plain.to_lowercase().split([' ', '-']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn is_invisible(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// What a name or a number is instead, if a spreadsheet left it where a value should be.
pub fn spreadsheet_artefact(text: &str) -> Option<&'static str> {
    let is_one_of = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_digits = |digits: &str| !digits.is_empty() && digits.bytes().all(|c| c.is_ascii_digit());
    let is_error_code = |code: &str| code.ends_with(['!', '?']) && !code.contains(char::is_lowercase);
    let is_rounded = |(digits, power): (&str, &str)| digits.split(['.', ',']).all(is_digits) && is_digits(power);
    if text.strip_prefix('#').is_some_and(|code| is_error_code(code) || code.starts_with("##"))
        || text.strip_prefix("Err:").is_some_and(is_digits)
        || is_one_of(&["#N/A", "#NV", "#N/D", "#N/B"])
    {
        Some("a spreadsheet's error")
    } else if text.starts_with('=') {
        Some("a spreadsheet's formula")
    } else if text.split_once("E+").or(text.split_once("e+")).is_some_and(is_rounded) {
        Some("a number that a spreadsheet has rounded")
    } else if is_one_of(&["\"", "''", "”", "“", "„", "〃", "-\"-", "^", "↑"])
        || is_one_of(&["ditto", "same", "as above", "same as above"])
    {
        Some("a ditto mark")
    } else if is_one_of(&["n/a", "n.a.", "null", "nan", "tbd", "tba", "tbc"])
        || !text.is_empty() && text.chars().all(|c| "-–—?.".contains(c))
    {
        Some("a filler for a missing value")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookalikes_share_a_silhouette() {
        assert_eq!(TWINS[0].chars().count(), TWINS[1].len());
        for name in ["Edge\u{a0}R640", "Edge R640\u{200b}", "Ed\u{ad}ge–R640", "Edg\u{435} R640", "Edge Ｒ640"] {
            assert_eq!(silhouette(name), "edge r640");
        }
        assert_ne!(silhouette("café"), silhouette("cafe"));
    }

    #[test]
    fn a_joiner_stays_where_it_has_an_effect() {
        assert_eq!(as_seen("a\u{200d}b\u{feff}\u{202f}c"), "ab c");
        assert_eq!(as_seen("می\u{200c}شود"), "می\u{200c}شود");
    }

    #[test]
    fn real_names_are_no_artefacts() {
        for name in ["#1", "#42A", "C++", "E+", "1E5", "na", "R640", "none", "日本"] {
            assert_eq!(spreadsheet_artefact(name), None, "{name}");
        }
    }
}
