//! Patterns that stand for several interfaces, as in NetBox's own forms.

use std::{ops::RangeInclusive, str::FromStr};

use super::{InterfaceName, Invalid, quoted};

const MOST_NAMES: usize = 1024;

/// What stands between the ends of a range. Word processors make the dashes and the ellipsis, and `..` and `:` are
/// habits from the shell and from Ansible.
const JOINTS: [&str; 11] = ["...", "..", ":", "-", "‐", "‑", "‒", "–", "—", "−", "…"];

/// `eno[1-2]`, `[ge,xe]-0/0/[1,5-8]` or `slot[a-d]`. Other brackets are part of the name.
///
/// It is not expanded until [`names`](Self::names) is called, so that a limit can be checked first.
#[derive(Clone, Debug)]
pub struct InterfacePattern {
    /// A name takes one value from each part.
    parts: Vec<Vec<Series>>,
    count: usize,
}

#[derive(Clone, Debug)]
enum Series {
    Word(String),
    /// With the number of digits that the first was written with.
    Numbers(RangeInclusive<u32>, usize),
    Letters(RangeInclusive<char>),
}

impl InterfacePattern {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn names(&self) -> Vec<InterfaceName> {
        let mut names = vec![String::new()];
        for part in &self.parts {
            let endings: Vec<_> = part.iter().flat_map(Series::values).collect();
            names = names.iter().flat_map(|name| endings.iter().map(move |end| format!("{name}{end}"))).collect();
        }
        names.iter().filter_map(|name| name.parse().ok()).collect()
    }
}

impl FromStr for InterfacePattern {
    type Err = Invalid;

    fn from_str(pattern: &str) -> Result<Self, Invalid> {
        let (mut parts, mut count, mut rest) = (Vec::new(), 1_usize, pattern);
        while let Some((before, more)) = rest.split_once('[')
            && let Some((inside, after)) = more.split_once(']')
        {
            let runs = runs(inside).unwrap_or_else(|| vec![Series::Word(format!("[{inside}]"))]);
            if runs.iter().any(|run| run.count() == 0) {
                return Err(Invalid::new(format!("a range in {} runs backwards", quoted(pattern))));
            }
            count = count.saturating_mul(runs.iter().map(Series::count).fold(0, usize::saturating_add));
            if count > MOST_NAMES {
                return Err(Invalid::new(format!("{} stands for more than {MOST_NAMES} names", quoted(pattern))));
            }
            parts.extend([vec![Series::Word(before.into())], runs]);
            rest = after;
        }
        parts.push(vec![Series::Word(rest.into())]);
        // If the longest name is sound, all are.
        let longest = parts.iter().filter_map(|part| part.iter().map(Series::last).max_by_key(String::len));
        longest.collect::<String>().parse::<InterfaceName>()?;
        Ok(Self { parts, count })
    }
}

impl Series {
    fn of(item: &str) -> Option<Self> {
        let Some((first, last)) = JOINTS.iter().find_map(|joint| item.split_once(joint)) else {
            let is_word = item.bytes().all(|c| c.is_ascii_alphanumeric());
            return is_word.then(|| Self::Word(item.into()));
        };
        let (first, last) = (first.trim(), last.trim());
        if let (Ok(from), Ok(to)) = (first.parse(), last.parse()) {
            return Some(Self::Numbers(from..=to, first.len().min(64)));
        }
        match (first.parse().ok()?, last.parse().ok()?) {
            (from @ 'a'..='z', to @ 'a'..='z') | (from @ 'A'..='Z', to @ 'A'..='Z') if from <= to => {
                Some(Self::Letters(from..=to))
            }
            _ => None,
        }
    }

    fn count(&self) -> usize {
        match self {
            Self::Word(_) => 1,
            Self::Numbers(numbers, _) => numbers.size_hint().0,
            Self::Letters(letters) => letters.clone().count(),
        }
    }

    fn values(&self) -> Vec<String> {
        match self {
            Self::Word(word) => vec![word.clone()],
            Self::Numbers(numbers, width) => numbers.clone().map(|number| format!("{number:0width$}")).collect(),
            Self::Letters(letters) => letters.clone().map(String::from).collect(),
        }
    }

    fn last(&self) -> String {
        match self {
            Self::Word(word) => word.clone(),
            Self::Numbers(numbers, width) => format!("{:0width$}", numbers.end()),
            Self::Letters(letters) => letters.end().to_string(),
        }
    }
}

/// What a pair of brackets lists. `None` if they are part of the name, as they are around a lone word or number.
fn runs(inside: &str) -> Option<Vec<Series>> {
    let items = inside.split(',').map(str::trim).filter(|item| !item.is_empty());
    let runs: Vec<_> = items.map(Series::of).collect::<Option<_>>()?;
    if matches!(runs[..], [] | [Series::Word(_)]) { None } else { Some(runs) }
}

/// The names that a pattern stands for.
#[derive(Clone, Debug)]
pub struct InterfaceNames(pub Vec<InterfaceName>);

impl FromStr for InterfaceNames {
    type Err = Invalid;

    fn from_str(pattern: &str) -> Result<Self, Invalid> {
        Ok(Self(pattern.parse::<InterfacePattern>()?.names()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str) -> Result<String, String> {
        let pattern: InterfacePattern = text.parse().map_err(|why: Invalid| why.message)?;
        let names = pattern.names();
        assert_eq!(names.len(), pattern.count(), "{text}");
        Ok(names.iter().map(|name| &**name).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn ranges_expand_and_other_brackets_stay() {
        for (pattern, names) in [
            ("eno[1-2]", "eno1 eno2"),
            ("Et[1,9-10]/[1-2]", "Et1/1 Et1/2 Et9/1 Et9/2 Et10/1 Et10/2"),
            ("p[09-11]", "p09 p10 p11"),
            ("[ge,xe]-0/0/[0-1]", "ge-0/0/0 ge-0/0/1 xe-0/0/0 xe-0/0/1"),
            ("e0[a-c]", "e0a e0b e0c"),
            ("[A-B, 7, mgmt,]", "A B 7 mgmt"),
            ("slot[a] [1] [a-D] [up-link] [", "slot[a] [1] [a-D] [up-link] ["),
        ] {
            assert_eq!(expanded(pattern).unwrap(), names);
        }
        for range in ["1–3", "1—3", "1..3", "1…3", "1:3", "1 - 3"] {
            assert_eq!(expanded(&format!("e[{range}]")).unwrap(), "e1 e2 e3");
        }
    }

    #[test]
    fn a_pattern_is_refused_whole() {
        assert!(expanded("e[2-1]").unwrap_err().contains("backwards"));
        assert!(expanded("e[0-4000000000]").unwrap_err().contains("more than 1024"));
        assert!(expanded(&format!("{}[9-10]", "e".repeat(63))).unwrap_err().contains("65 characters"));
    }
}
