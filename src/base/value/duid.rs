use std::str::FromStr;

use super::Invalid;

text_type! {
    /// What a DHCPv6 client calls itself, as bytes in lower-case hex between colons.
    Duid
}

impl FromStr for Duid {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // ISC's client writes its own with no leading zeros.
        let groups: Vec<_> = text.split([':', '-', ' ']).collect();
        let mut digits = String::new();
        for group in &groups {
            if group.len() == 1 && groups.len() > 1 {
                digits.push('0');
            }
            digits.push_str(&group.to_ascii_lowercase());
        }
        let is_hex = digits.bytes().all(|digit| digit.is_ascii_hexdigit()) && !groups.contains(&"");
        if !is_hex || !digits.len().is_multiple_of(2) || !(3..=128).contains(&(digits.len() / 2)) {
            return Err(
                Invalid::not(text, "a DUID").help("write 3 to 128 bytes in hex: `00:03:00:01:52:54:00:12:34:56`")
            );
        }
        let bytes: Vec<_> = (0..digits.len()).step_by(2).map(|at| &digits[at..at + 2]).collect();
        Ok(Self(bytes.join(":").into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_one_duid() {
        for text in ["00:03:00:01:AB", "00-03-00-01-ab", "00030001ab", "0:3:0:1:ab"] {
            assert_eq!(&*text.parse::<Duid>().unwrap(), "00:03:00:01:ab");
        }
        for text in ["", "00:03", "00::03:01", "0003000", "zz:03:01", "é0:03:01"] {
            assert!(text.parse::<Duid>().is_err(), "{text}");
        }
    }
}
