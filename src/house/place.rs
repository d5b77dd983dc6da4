//! From a place in an expression to the place in its file.

use std::ops::Range;

use super::*;

/// A mistake at some bytes of an expression or a message.
#[derive(Debug)]
pub struct Fault {
    pub bytes: Range<usize>,
    pub why: Invalid,
}

impl Fault {
    /// YAML may have folded, indented or escaped the text, so the faulty part is looked for. Failing that, it is all at fault.
    pub fn placed(self, text: &Spanned<RuleText>, sources: &Sources) -> Spanned<Invalid> {
        let (file, whole) = (text.span.file, text.span.bytes());
        let find = || {
            let part = text.get(self.bytes.clone())?.trim_end();
            let written = sources[file].text.get(whole.clone())?;
            [part, part.split_whitespace().next()?].into_iter().find_map(|part| {
                let earlier = text.match_indices(part).take_while(|(at, _)| *at < self.bytes.start).count();
                let start = whole.start + written.match_indices(part).nth(earlier)?.0;
                Some(Span::new(file, start..start + part.len()))
            })
        };
        find().unwrap_or(text.span).holding(self.why)
    }
}
