//! Names that end in a number, as people sort and shorten them.

/// A key by which `Ethernet2` comes before `Ethernet10`.
pub fn in_counting_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run.iter().all(u8::is_ascii_digit) { run.len() } else { usize::MAX }, run.to_vec())).collect()
}

/// The names in counting order, with three or more in a row written as one: `web[1-8]`.
pub fn in_runs<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
    let mut names = Vec::from_iter(names);
    names.sort_by_cached_key(|name| in_counting_order(name));
    let mut short = Vec::new();
    for run in names.chunk_by(|a, b| successor(a).as_deref() == Some(b)) {
        if let [first, _, .., last] = run {
            let ((stem, from), (_, to)) = (split(first), split(last));
            short.push(format!("{stem}[{from}-{to}]"));
        } else {
            short.extend(run.iter().map(ToString::to_string));
        }
    }
    short
}

/// Its stem, and the digits at its end.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

fn successor(name: &str) -> Option<String> {
    let (stem, digits) = split(name);
    Some(format!("{stem}{:01$}", digits.parse::<u64>().ok()?.checked_add(1)?, digits.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_has_no_gap_and_keeps_its_zeros() {
        let short = |names: &str| in_runs(names.split(' ')).join(" ");
        assert_eq!(short("web10 web9 db1 web8 web12 db2"), "db1 db2 web[8-10] web12");
        assert_eq!(short("n08 n09 n10 n011 lb"), "lb n[08-10] n011");
        assert_eq!(short("a18446744073709551615 a0 a1"), "a0 a1 a18446744073709551615");
    }
}
