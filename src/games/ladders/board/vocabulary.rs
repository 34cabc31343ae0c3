//! Recognises the words that board files use for a jump's ends and its kind.

/// Whether a file calls a jump a snake or a ladder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JumpKind {
    Snake,
    Ladder,
}

/// The end of a jump that a heading or a key refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JumpEnd {
    From,
    To,
    /// The end where a snake begins, and where a ladder ends.
    Top,
    /// The end where a ladder begins, and where a snake ends.
    Bottom,
}

/// A heading or a key that names one end of a jump, and maybe its kind: `to`, `snake_head`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EndLabel {
    pub end: JumpEnd,
    pub kind: Option<JumpKind>,
}

impl JumpKind {
    /// Parses a word such as "S", "chute" or "Ladders".
    pub fn parse(word: &str) -> Option<Self> {
        match &*word.trim().to_lowercase() {
            "s" | "snake" | "snakes" | "c" | "chute" | "chutes" | "slide" | "slides" => {
                Some(Self::Snake)
            }
            "l" | "ladder" | "ladders" => Some(Self::Ladder),
            _ => None,
        }
    }

    /// The kind that a heading or a key names. Returns `None` unless it names exactly one, so
    /// "Snakes and ladders" has no kind.
    pub fn from_heading(heading: &str) -> Option<Self> {
        match words(heading)
            .iter()
            .filter_map(|word| Self::parse(word))
            .collect::<Vec<_>>()[..]
        {
            [only] => Some(only),
            _ => None,
        }
    }
}

impl JumpEnd {
    /// Parses a lower-case word such as "from", "tail" or "foot".
    fn parse(word: &str) -> Option<Self> {
        match word {
            "from" | "start" | "starts" | "starting" | "source" | "src" | "begin" | "origin"
            | "head" | "mouth" => Some(Self::From),
            "to" | "end" | "ends" | "ending" | "destination" | "dest" | "dst" | "target"
            | "finish" | "tail" => Some(Self::To),
            "top" => Some(Self::Top),
            "bottom" | "base" | "foot" => Some(Self::Bottom),
            _ => None,
        }
    }
}

impl EndLabel {
    /// Parses a heading or a key. Returns `None` if it does not name an end.
    pub fn parse(name: &str) -> Option<Self> {
        let words = words(name);
        Some(Self {
            end: words.iter().find_map(|word| JumpEnd::parse(word))?,
            kind: words.iter().find_map(|word| JumpKind::parse(word)),
        })
    }

    /// Whether this label and `other` name the first and second ends of the same jump.
    pub fn is_followed_by(self, other: Self) -> bool {
        let ends = (self.end, other.end);
        self.kind == other.kind
            && matches!(
                ends,
                (JumpEnd::From, JumpEnd::To) | (JumpEnd::Top, JumpEnd::Bottom)
            )
    }

    /// Orders two squares as `[from, to]` for a jump of the given `kind`. `first` is the square
    /// under this label, and `second` is the other end.
    pub fn jump(
        self,
        kind: Option<JumpKind>,
        [first, second]: [i64; 2],
    ) -> Result<[i64; 2], String> {
        match (self.end, kind) {
            (JumpEnd::Top, Some(JumpKind::Ladder)) => Ok([second, first]),
            (JumpEnd::Top, None) => Err("`top` and `bottom` do not say which way a jump goes; add its type, snake or ladder".to_owned()),
            _ => Ok([first, second]),
        }
    }
}

/// Splits a name such as `snake_head`, `Start square` or `endPosition` into lower-case words.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lowercase = false;
    for letter in name.chars() {
        if follows_lowercase && letter.is_uppercase() {
            spaced.push(' ');
        }
        if letter.is_alphanumeric() {
            spaced.extend(letter.to_lowercase());
        } else {
            spaced.push(' ');
        }
        follows_lowercase = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
