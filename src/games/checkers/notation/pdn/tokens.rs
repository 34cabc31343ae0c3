//! The PDN lexer: splits text into tags, moves and results, and skips comments.

use super::super::moves::{ANNOTATIONS, SEPARATORS};

/// The spellings of a result, which ends a game.
const RESULTS: [&str; 10] = [
    "1-0", "0-1", "1/2-1/2", "½-½", "1/2", "2-0", "0-2", "1-1", "0-0", "*",
];

/// One lexical element of PDN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PdnToken<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
    },
    MoveNumber,
    /// A move, or any other text where a move is expected.
    Word(&'a str),
    /// The text between two slashes, which should be a FEN.
    Setup(&'a str),
    VariationStart,
    VariationEnd,
    Result,
    /// Malformed text, with the reason.
    Broken(&'static str),
}

/// An iterator over the tokens of a PDN text.
pub(super) struct PdnLexer<'a> {
    rest: &'a str,
}

impl<'a> PdnLexer<'a> {
    pub fn new(text: &'a str) -> PdnLexer<'a> {
        PdnLexer { rest: text }
    }

    /// Consumes and returns the next `bytes` bytes.
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    /// Skips a comment, and returns an error token if it is never closed. An unclosed comment ends
    /// at the next tag, so that it spoils only its own game.
    fn comment(&mut self) -> Option<PdnToken<'a>> {
        loop {
            self.take(1);
            let (text, after) = self
                .rest
                .split_at(self.rest.find(['{', '}']).unwrap_or(self.rest.len()));
            if let Some(rest) = after.strip_prefix('}') {
                self.rest = rest;
                return None;
            }
            let tag = text.find("\n[");
            self.take(tag.unwrap_or(text.len()));
            if tag.is_some() || after.is_empty() {
                return Some(PdnToken::Broken(
                    "a comment is opened with { and never closed",
                ));
            }
        }
    }

    /// Reads a tag. It ends at the first `]` outside quotes or, if the quotes are unbalanced, at
    /// the last `]` on its line.
    fn tag(&mut self) -> PdnToken<'a> {
        let mut quoted = false;
        let mut escaped = false;
        let mut end = None;
        for (index, c) in self.rest.char_indices().take_while(|&(_, c)| !ends_line(c)) {
            quoted ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            if c == ']' {
                end = Some(index);
                if !quoted {
                    break;
                }
            }
        }
        let Some(end) = end else {
            let line = self.take_while(|c| !ends_line(c));
            return read_tag(&line[1..]);
        };
        read_tag(&self.take(end + 1)[1..end])
    }

    /// Reads a set-up between slashes. An unclosed set-up ends at the end of its line.
    fn setup(&mut self) -> PdnToken<'a> {
        self.take(1);
        match self
            .rest
            .split_once('/')
            .filter(|(text, _)| !text.contains(['[', '{']))
        {
            Some((text, rest)) => {
                self.rest = rest;
                PdnToken::Setup(text)
            }
            None => {
                self.take_while(|c| !ends_line(c));
                PdnToken::Broken("a set-up is opened with / and never closed")
            }
        }
    }

    /// Reads a move number, a result, or a word that should be a move.
    fn word(&mut self) -> PdnToken<'a> {
        let start = self.rest;
        let is_part = |c: char| !c.is_whitespace() && !"{[();$.,".contains(c);
        let mut word = self.take_while(is_part);
        if let Some((slash, _)) = word
            .match_indices('/')
            .find(|&(index, _)| starts_setup(&start[index..]))
        {
            (word, self.rest) = start.split_at(slash);
        }
        // Some programs pad their moves into columns: `1- 5`, `11 - 15`.
        loop {
            let next = self.rest.trim_start_matches([' ', '\t']);
            let square_follows =
                word.ends_with(SEPARATORS) && next.starts_with(|c: char| c.is_ascii_digit());
            let separator_follows =
                word.ends_with(|c: char| c.is_ascii_digit()) && next.starts_with(SEPARATORS);
            if !square_follows && !separator_follows {
                break;
            }
            self.rest = next;
            self.take_while(is_part);
            word = &start[..start.len() - self.rest.len()];
        }
        if self.rest.starts_with('.') && word.bytes().all(|byte| byte.is_ascii_digit()) {
            PdnToken::MoveNumber
        } else if is_result(word) {
            PdnToken::Result
        } else {
            PdnToken::Word(without_remark(word))
        }
    }
}

impl<'a> Iterator for PdnLexer<'a> {
    type Item = PdnToken<'a>;

    fn next(&mut self) -> Option<PdnToken<'a>> {
        loop {
            self.take_while(|c| c.is_whitespace() || is_filler(c));
            match self.rest.chars().next()? {
                '[' => return Some(self.tag()),
                '/' if starts_setup(self.rest) => return Some(self.setup()),
                bracket @ ('(' | ')') => {
                    self.take(1);
                    return Some(if bracket == '(' {
                        PdnToken::VariationStart
                    } else {
                        PdnToken::VariationEnd
                    });
                }
                '{' => {
                    if let Some(broken) = self.comment() {
                        return Some(broken);
                    }
                }
                ';' | '%' => _ = self.take_while(|c| !ends_line(c)),
                '$' => _ = self.take_while(|c| c == '$' || c.is_ascii_digit()),
                _ => match self.word() {
                    PdnToken::Word(word) if word.trim_matches(ANNOTATIONS).is_empty() => {}
                    token => return Some(token),
                },
            }
        }
    }
}

/// Whether a word is a game result, ignoring any spaces in it.
fn is_result(word: &str) -> bool {
    RESULTS
        .iter()
        .any(|result| result.chars().eq(word.chars().filter(|&c| c != ' ')))
}

/// Strips a remark from the end of a move. Old collections have remarks that lost their braces and
/// spaces, as in `8-11Redlostontime`.
fn without_remark(word: &str) -> &str {
    let bare = word.trim_end_matches(char::is_alphabetic);
    // One or two letters are more likely a typo in the move itself.
    let is_remark = word.len() - bare.len() > 2 && bare.ends_with(|c: char| c.is_ascii_digit());
    if is_remark { bare } else { word }
}

/// Whether `text`, which starts with a slash, begins a set-up. The standard form is `/FEN "B:…"/`,
/// and a bare FEN between slashes is accepted too.
fn starts_setup(text: &str) -> bool {
    let start = text[1..]
        .trim_start_matches([' ', '"'])
        .get(..2)
        .unwrap_or_default();
    ["FE", "B:", "W:", "?:"]
        .iter()
        .any(|prefix| prefix.eq_ignore_ascii_case(start))
}

/// Splits the text inside a tag's brackets into its name and its unquoted value.
fn read_tag(inside: &str) -> PdnToken<'_> {
    let inside = inside.trim();
    let (name, value) = inside.split_at(
        inside
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(inside.len()),
    );
    PdnToken::Tag {
        name,
        value: value.trim().trim_matches(['"', '“', '”']).trim(),
    }
}

fn ends_line(c: char) -> bool {
    c == '\n' || c == '\r'
}

/// Whether a character is skipped like white space: punctuation between moves, a byte-order mark
/// left where files were joined, or the DOS end-of-file mark.
fn is_filler(c: char) -> bool {
    matches!(c, '.' | '…' | ',' | '\u{feff}' | '\u{1a}')
}
