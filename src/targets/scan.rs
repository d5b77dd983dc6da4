//! Just enough of HCL's lexer to say whether a place is code, a string, a heredoc or a comment.

use super::marks::is_mark;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// Inside a bracket or an interpolation.
    Code,
    Quoted,
    /// With the word that ends it.
    Heredoc(String),
    LineComment,
    BlockComment,
}

#[derive(Default)]
pub struct Scanner {
    /// What is open, outermost first, each with the byte that opened it.
    pub open: Vec<(Place, usize)>,
}

impl Scanner {
    pub fn place(&self) -> &Place {
        self.open.last().map_or(&Place::Code, |(place, _)| place)
    }

    /// Whether it is outside every string, heredoc and comment.
    pub fn is_outside(&self) -> bool {
        self.open.iter().rev().all(|(place, _)| *place == Place::Code)
    }

    /// Takes one token, or one character where tokens do not matter.
    pub fn step<'t>(&mut self, text: &'t str, at: usize) -> &'t str {
        let rest = &text[at..];
        let Some(first) = rest.chars().next() else { return "" };
        let starts = |tokens: &[&str]| tokens.iter().any(|token| rest.starts_with(token));
        let line = || rest.split('\n').next().unwrap_or_default();
        let (length, opens, closes) = match (self.place(), first) {
            (Place::Code, '"') => (1, Some(Place::Quoted), false),
            (Place::Code, '{' | '[' | '(') => (1, Some(Place::Code), false),
            (Place::Code, '}' | ']' | ')') | (Place::Quoted, '"') | (Place::LineComment, '\n') => (1, None, true),
            (Place::Code, _) if starts(&["#", "//"]) => (1, Some(Place::LineComment), false),
            (Place::Code, _) if starts(&["/*"]) => (2, Some(Place::BlockComment), false),
            (Place::Code, _) if starts(&["==", "!=", "<=", ">=", "=>"]) => (2, None, false),
            (Place::Code, _) if starts(&["<<"]) && !line().contains(is_mark) => {
                let word = line().trim_start_matches(['<', '-']).trim_end();
                (line().len(), Some(Place::Heredoc(word.into())), false)
            }
            (Place::BlockComment, _) if starts(&["*/"]) => (2, None, true),
            (Place::Heredoc(word), _) if text[..at].ends_with('\n') && line().trim() == word => {
                (line().len().max(1), None, true)
            }
            (Place::Quoted, _) if starts(&["\\\\", "\\\""]) => (2, None, false),
            (Place::Quoted | Place::Heredoc(_), _) if starts(&["$${", "%%{"]) => (3, None, false),
            (Place::Quoted | Place::Heredoc(_), _) if starts(&["${", "%{"]) => (2, Some(Place::Code), false),
            _ => (first.len_utf8(), None, false),
        };
        if closes {
            self.open.pop();
        }
        self.open.extend(opens.map(|place| (place, at)));
        &rest[..length]
    }
}
