//! Which clients a test can match, as far as its comparisons with fixed bytes tell.

use super::expression::{
    ClassTest,
    Expression::{self, *},
};

/// Lists of some hundred MACs, one against another, take fewer.
const MOST_STEPS: usize = 200_000;

/// A condition, and whether it is to hold.
type Wish<'a> = (&'a Expression, bool);

impl ClassTest {
    /// Whether a way was found for one client to pass both tests.
    pub fn overlaps(&self, other: &Self) -> bool {
        // A depth-first search. A way holds the conditions that it has yet to meet, and the comparisons that it assumes.
        let mut ways: Vec<(Vec<Wish>, Vec<Wish>)> =
            vec![(vec![(&self.expression, true), (&other.expression, true)], Vec::new())];
        let mut steps = 0;
        while let Some((mut open, mut granted)) = ways.pop()
            && steps < MOST_STEPS
        {
            let Some(wish @ (condition, holds)) = open.pop() else { return true };
            steps += 1 + granted.len();
            match (condition, holds) {
                (Not(inner), _) => open.push((inner, !holds)),
                (All(parts), true) | (Any(parts), false) => open.extend(parts.iter().map(|part| (part, holds))),
                (All(parts) | Any(parts), _) => {
                    ways.extend(parts.iter().map(|part| ([&open[..], &[(part, holds)]].concat(), granted.clone())));
                    steps += parts.len();
                    continue;
                }
                _ if holds && why_never(condition).is_some() => continue,
                _ if granted.iter().any(|&earlier| clash(earlier, wish)) => continue,
                _ => granted.push(wish),
            }
            ways.push((open, granted));
        }
        false
    }
}

/// Why the two sides of a comparison cannot have one length.
pub(super) fn why_never(comparison: &Expression) -> Option<String> {
    let (value, bytes) = against_bytes(comparison)?;
    let length = bytes.len();
    let side = match value {
        Call("substring", arguments) => match arguments[..] {
            [_, _, Number(most)] if length > most.unsigned_abs() as usize => {
                format!("the substring has at most {}", most.unsigned_abs())
            }
            _ => return None,
        },
        Packet(path) => match path.as_str() {
            "option[93]" if length % 2 == 1 || matches!(bytes, [0, 0, _, _]) => {
                "an architecture has 2, as in `0x0007`".into()
            }
            "pkt4.mac" if length > 16 => "a MAC has 6, as in `0x02005e100001`".into(),
            "pkt4.mac" | "pkt.iface" => return None,
            _ if path.starts_with("pkt") && length != 4 => format!("`{path}` has 4, as a bare number or address does"),
            _ => return None,
        },
        _ => return None,
    };
    Some(format!("count the bytes: the fixed value has {length}, and {side}"))
}

fn against_bytes(comparison: &Expression) -> Option<(&Expression, &[u8])> {
    let Equal(sides) = comparison else { return None };
    match &**sides {
        [value, Bytes(bytes)] | [Bytes(bytes), value] => Some((value, bytes)),
        _ => None,
    }
}

fn clash(a: Wish, b: Wish) -> bool {
    match (a, b) {
        ((a, true), (b, true)) => {
            Constraint::of(a).zip(Constraint::of(b)).is_some_and(|(a, b)| a.contradicts(&b) || b.contradicts(&a))
        }
        ((holding, true), (failing, false)) | ((failing, false), (holding, true)) => implies(holding, failing),
        _ => false,
    }
}

fn implies(a: &Expression, b: &Expression) -> bool {
    match (a, Constraint::of(a), b) {
        _ if a == b => true,
        (Exists(part), _, Exists(whole)) => part.starts_with(whole),
        (_, Some(Constraint { value: Packet(part), bytes: [_, ..], .. }), Exists(whole)) => part.starts_with(whole),
        (_, Some(claim), _) => Constraint::of(b).is_some_and(|other| claim.covers(&other)),
        _ => false,
    }
}

/// A value has these bytes, from `start` on.
struct Constraint<'a> {
    value: &'a Expression,
    start: usize,
    bytes: &'a [u8],
    /// Whether the value ends with them.
    is_tail: bool,
}

impl<'a> Constraint<'a> {
    fn of(comparison: &'a Expression) -> Option<Self> {
        let (value, bytes) = against_bytes(comparison)?;
        if let Call("substring", arguments) = value
            && let [value, Number(start @ 0..), Number(length @ 0..)] = &arguments[..]
            && !bytes.is_empty()
        {
            return Some(Self { value, start: *start as usize, bytes, is_tail: *length as usize > bytes.len() });
        }
        Some(Self { value, start: 0, bytes, is_tail: true })
    }

    fn end(&self) -> usize {
        self.start + self.bytes.len()
    }

    /// Each of its bytes, beside what `other` says of that place.
    fn beside(&self, other: &Self) -> impl Iterator<Item = (u8, Option<u8>)> {
        let theirs = |place: usize| other.bytes.get(place.checked_sub(other.start)?).copied();
        (self.start..).zip(self.bytes).map(move |(place, &byte)| (byte, theirs(place)))
    }

    fn contradicts(&self, other: &Self) -> bool {
        let differs = self.beside(other).any(|(ours, theirs)| theirs.is_some_and(|theirs| theirs != ours));
        self.value == other.value && (differs || self.is_tail && other.end() > self.end())
    }

    fn covers(&self, other: &Self) -> bool {
        self.value == other.value
            && other.beside(self).all(|(theirs, ours)| ours == Some(theirs))
            && (!other.is_tail || self.is_tail && self.end() == other.end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_overlap_unless_they_exclude_each_other() {
        let (bios, pxe) = (
            "substring(option[60].hex, 0, 20) == 'PXEClient:Arch:00000'",
            "substring(option[60].text, 0, 9) == 'PXEClient'",
        );
        for (a, b, overlap) in [
            ("option[93].hex == 0x0007", "option[77].hex == 'iPXE'", true),
            ("option[93].hex == 0x0007", "0x0000 == option[client-system].hex", false),
            ("option[93].hex == 0x0007 or option[93].hex == 0x0009", "option[93].hex == 0x0009", true),
            ("option[77].hex == 'iPXE'", "option[93].exists and not option[77].hex == 'iPXE'", false),
            ("option[77].hex == 'iPXE'", "not (option[77].exists or option[175].exists)", false),
            ("option[77].hex == 'iPXE'", "not (option[77].exists and option[175].exists)", true),
            ("option[77].hex == 'iPXE'", "not substring(option[77].hex, 0, 4) == 'iPXE'", false),
            ("not option[77].hex == 'iPXE'", "substring(option[77].hex, 0, 4) == 'iPXE'", true),
            (bios, pxe, true),
            (bios, "substring(option[60].hex, 15, 5) == '00007'", false),
            (bios, "option[60].text == 'PXEClient'", false),
            (pxe, "member('VENDOR_CLASS_phone')", false),
            ("member('KNOWN')", "member('UNKNOWN')", false),
            ("member('ALL')", "member('UNKNOWN')", true),
            ("relay4[1].hex == 'a'", "option[82].option[1].hex == 'b'", false),
            ("relay4[1].exists", "not option[82].exists", false),
            ("substring(pkt4.mac, -1, all) == 0x01", "substring(pkt4.mac, -1, all) == 0x02", false),
            ("option[1].exists or option[2].exists and option[3].exists", "not option[3].exists", true),
        ] {
            let (first, second): (ClassTest, ClassTest) = (a.parse().unwrap(), b.parse().unwrap());
            assert_eq!([first.overlaps(&second), second.overlaps(&first)], [overlap; 2], "{a} and {b}");
        }
    }
}
