use std::str::FromStr;

use super::Invalid;

text_type! {
    /// A NetBox slug: 1 to 100 of `-`, `_`, ASCII letters and digits.
    Slug
}

impl Slug {
    const LONGEST: usize = 100;

    /// The slug for a name: its words in lower case, joined by `-`. Slugs are a stored format.
    ///
    /// A name that loses more than punctuation on the way gains a hash, so `C++` and `C#` stay apart.
    /// Names that differ only in case or punctuation share a slug, which the `duplicate-slug` rule refuses.
    pub fn of(name: &str) -> Self {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let mut slug = String::with_capacity(name.len());
        for word in name.split(|c| !in_word(c)).filter(|word| !word.is_empty()) {
            if !slug.is_empty() {
                slug.push('-');
            }
            slug.push_str(word);
        }
        slug.make_ascii_lowercase();
        let faithful = name.chars().all(|c| in_word(c) || " -.,:/()".contains(c));
        if !faithful || slug.is_empty() || slug.len() > Self::LONGEST {
            slug.truncate(Self::LONGEST - 9);
            let joint = if slug.is_empty() { "" } else { "-" };
            slug = format!("{slug}{joint}{:08x}", fnv1a(name));
        }
        Self(slug.into())
    }
}

/// Spelled out because its value is stored, and no hasher in `std` promises to stay the same.
pub fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl FromStr for Slug {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let allowed = text.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c));
        if allowed && (1..=Self::LONGEST).contains(&text.len()) {
            return Ok(Self(text.into()));
        }
        Err(Invalid::not(text, "a NetBox slug").help("a slug is 1 to 100 ASCII letters, digits, `-` and `_`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_keep_their_stored_form() {
        assert_eq!(&*Slug::of("roles::a::bc"), "roles-a-bc");
        assert_eq!(&*Slug::of("roles::ab::c"), "roles-ab-c");
        assert_eq!(&*Slug::of("OptiPlex 3070"), "optiplex-3070");
        assert_eq!(&*Slug::of("Dell Inc."), "dell-inc");
        assert_eq!(&*Slug::of("C++"), "c-2ead0510");
    }
}
