//! The words that people's board files use for a jump's ends and its kind.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JumpKind {
    Snake,
    Ladder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    From,
    To,
    /// Where a snake begins, and a ladder ends.
    Top,
    Bottom,
}

/// A heading or a key that names one end of a jump, and maybe its kind: `to`, `snake_head`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub end: End,
    pub kind: Option<JumpKind>,
}

impl JumpKind {
    /// From a word such as "S", "chute" or "Ladders".
    pub fn of(word: &str) -> Option<Self> {
        match &*word.trim().to_lowercase() {
            "s" | "snake" | "snakes" | "c" | "chute" | "chutes" | "slide" | "slides" => {
                Some(Self::Snake)
            }
            "l" | "ladder" | "ladders" => Some(Self::Ladder),
            _ => None,
        }
    }

    /// That of a heading or a key which names just one, as "Snakes and ladders" does not.
    pub fn of_heading(heading: &str) -> Option<Self> {
        match Vec::from_iter(words(heading).iter().filter_map(|word| Self::of(word)))[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

impl Label {
    pub fn of(name: &str) -> Option<Self> {
        let end = |word: &String| match word.as_str() {
            "from" | "start" | "starts" | "starting" | "source" | "src" | "begin" | "origin"
            | "head" | "mouth" => Some(End::From),
            "to" | "end" | "ends" | "ending" | "destination" | "dest" | "dst" | "target"
            | "finish" | "tail" => Some(End::To),
            "top" => Some(End::Top),
            "bottom" | "base" | "foot" => Some(End::Bottom),
            _ => None,
        };
        let words = words(name);
        Some(Self {
            end: words.iter().find_map(end)?,
            kind: words.iter().find_map(|it| JumpKind::of(it)),
        })
    }

    /// Whether `other` is the end that goes with this, which is the first of the two.
    pub fn is_followed_by(self, other: Self) -> bool {
        let ends = (self.end, other.end);
        self.kind == other.kind && matches!(ends, (End::From, End::To) | (End::Top, End::Bottom))
    }

    /// Where a jump of this `kind` begins and ends, given its `squares` at this end and at the other.
    pub fn jump(
        self,
        kind: Option<JumpKind>,
        [first, second]: [i64; 2],
    ) -> Result<[i64; 2], String> {
        match (self.end, kind) {
            (End::Top, Some(JumpKind::Ladder)) => Ok([second, first]),
            (End::Top, None) => Err("a top and a bottom do not say which way a jump goes; add its type, snake or ladder".to_owned()),
            _ => Ok([first, second]),
        }
    }
}

/// In lower case, from `snake_head`, `Start square` or `endPosition`.
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut is_within) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((is_within && letter.is_uppercase()).then_some(' '));
        spaced.extend(
            if letter.is_alphanumeric() {
                letter
            } else {
                ' '
            }
            .to_lowercase(),
        );
        is_within = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
