//! Cuts PDN text into tags, moves and results, and drops its comments.

use super::super::moves::{ANNOTATIONS, SEPARATORS};

const RESULTS: [&str; 10] = [
    "1-0", "0-1", "1/2-1/2", "½-½", "1/2", "2-0", "0-2", "1-1", "0-0", "*",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
    },
    MoveNumber,
    /// A move, or anything else that stands where one should.
    Word(&'a str),
    /// What stands between slashes, which should be a FEN.
    Setup(&'a str),
    VariationStart,
    VariationEnd,
    Result,
    /// Text that cannot be cut up, and why.
    Broken(&'static str),
}

pub(super) struct Tokens<'a> {
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Tokens<'a> {
        Tokens { rest: text }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    /// Skips a comment. One that is never closed ends at the next tag, and spoils only its game.
    fn comment(&mut self) -> Option<Token<'a>> {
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
                return Some(Token::Broken("a comment is opened with { and never closed"));
            }
        }
    }

    /// A tag ends at its line's first `]` outside quotes or, if the quotes do not pair, its last.
    fn tag(&mut self) -> Token<'a> {
        let (mut quoted, mut escaped, mut end) = (false, false, None);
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

    /// One that is never closed ends with its line.
    fn setup(&mut self) -> Token<'a> {
        self.take(1);
        match self
            .rest
            .split_once('/')
            .filter(|(text, _)| !text.contains(['[', '{']))
        {
            Some((text, rest)) => {
                self.rest = rest;
                Token::Setup(text)
            }
            None => {
                self.take_while(|c| !ends_line(c));
                Token::Broken("a set-up is opened with / and never closed")
            }
        }
    }

    fn word(&mut self) -> Token<'a> {
        let start = self.rest;
        let is_part = |c: char| !c.is_whitespace() && !"{[();$.,".contains(c);
        let mut word = self.take_while(is_part);
        if let Some((slash, _)) = word
            .match_indices('/')
            .find(|it| starts_setup(&start[it.0..]))
        {
            (word, self.rest) = start.split_at(slash);
        }
        // Some programs pad their moves into columns: `1- 5`, `11 - 15`.
        loop {
            let next = self.rest.trim_start_matches([' ', '\t']);
            let joined = word.ends_with(SEPARATORS)
                && next.starts_with(|c: char| c.is_ascii_digit())
                || word.ends_with(|c: char| c.is_ascii_digit()) && next.starts_with(SEPARATORS);
            if !joined {
                break;
            }
            self.rest = next;
            self.take_while(is_part);
            word = &start[..start.len() - self.rest.len()];
        }
        if self.rest.starts_with('.') && word.bytes().all(|byte| byte.is_ascii_digit()) {
            Token::MoveNumber
        } else if RESULTS
            .iter()
            .any(|result| result.chars().eq(word.chars().filter(|&c| c != ' ')))
        {
            Token::Result
        } else {
            Token::Word(without_remark(word))
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.take_while(|c| c.is_whitespace() || is_filler(c));
            match self.rest.chars().next()? {
                '[' => return Some(self.tag()),
                '/' if starts_setup(self.rest) => return Some(self.setup()),
                bracket @ ('(' | ')') => {
                    self.take(1);
                    return Some(if bracket == '(' {
                        Token::VariationStart
                    } else {
                        Token::VariationEnd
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
                    Token::Word(word) if word.trim_matches(ANNOTATIONS).is_empty() => {}
                    token => return Some(token),
                },
            }
        }
    }
}

/// Old collections have remarks that lost their braces and spaces: `8-11Redlostontime`.
fn without_remark(word: &str) -> &str {
    let bare = word.trim_end_matches(char::is_alphabetic);
    // A letter or two is more likely a slip in the move itself.
    let is_remark = word.len() - bare.len() > 2 && bare.ends_with(|c: char| c.is_ascii_digit());
    if is_remark { bare } else { word }
}

/// The standard has `/FEN "B:…"/`, and the FEN alone is taken too.
fn starts_setup(text: &str) -> bool {
    let start = text[1..]
        .trim_start_matches([' ', '"'])
        .get(..2)
        .unwrap_or_default();
    ["FE", "B:", "W:", "?:"]
        .iter()
        .any(|each| each.eq_ignore_ascii_case(start))
}

fn read_tag(inside: &str) -> Token<'_> {
    let inside = inside.trim();
    let (name, value) = inside.split_at(
        inside
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(inside.len()),
    );
    Token::Tag {
        name,
        value: value.trim().trim_matches(['"', '“', '”']).trim(),
    }
}

fn ends_line(c: char) -> bool {
    c == '\n' || c == '\r'
}

/// Punctuation between moves, the byte-order marks left where files were joined, and DOS's end mark.
fn is_filler(c: char) -> bool {
    matches!(c, '.' | '…' | ',' | '\u{feff}' | '\u{1a}')
}
