//! Reads a formula as people write it, in plain text, Unicode or LaTeX.

use std::f64::consts::E;

use super::formula::{Formula, N, Operator};

const FUNCTIONS: [&str; 7] = ["log", "lg", "ln", "sqrt", "exp", "min", "max"];

type Parsed = Result<Formula, String>;

/// Reduces the many ways of typing a formula to one: lower case and ASCII, with round brackets.
pub fn plain(written: &str) -> String {
    #[rustfmt::skip]
    const SPELLINGS: [(&str, &str); 38] = [
        ("\\mathcal{o}", "o"), ("\\cdot", "*"), ("\\times", "*"), ("\\left", ""), ("\\right", ""),
        ("\\,", " "), ("\\", " "), ("$", ""), ("|", " "), ("**", "^"), ("·", "*"), ("⋅", "*"),
        ("×", "*"), ("−", "-"), ("{", "("), ("}", ")"), ("[", "("), ("]", ")"), ("²", "^2 "),
        ("³", "^3 "), ("⁴", "^4 "), ("⁵", "^5 "), ("⁶", "^6 "), ("⁷", "^7 "), ("⁸", "^8 "),
        ("⁹", "^9 "), ("ⁿ", "^n "), ("ᵈ", "^d "), ("₂", "2 "), ("₃", "3 "), ("₁₀", "10 "),
        ("log_", "log"), ("√", "sqrt"), ("θ", "theta"), ("ω", "omega"), ("ο", "o"), ("𝒪", "o"),
        ("φ", "(1.618034)"),
    ];
    SPELLINGS
        .iter()
        .fold(written.to_lowercase(), |text, (from, to)| {
            text.replace(from, to)
        })
}

/// Reads [`plain`] text. `sizes` are names in lower case; where there is one, any letter stands for
/// it.
pub fn formula(text: &str, sizes: &[String]) -> Parsed {
    let mut parser = Parser {
        rest: text,
        sizes,
        letter: None,
    };
    let formula = parser.sum()?;
    match parser.peek() {
        None => Ok(formula),
        Some(_) => Err(parser.unexpected()),
    }
}

/// The words of [`plain`] text that can only be sizes, without repeats.
pub fn size_names(text: &str, known: &[String]) -> Vec<String> {
    let known: Vec<String> = known.iter().map(|name| name.to_lowercase()).collect();
    let mut parser = Parser {
        rest: text,
        sizes: &known,
        letter: None,
    };
    let mut names: Vec<String> = Vec::new();
    while let Some(next) = parser.peek() {
        match parser.word() {
            Some(word) if FUNCTIONS.contains(&word) || names.iter().any(|name| name == word) => {}
            Some("e") if parser.is_raised_to_a_size() => {}
            Some(word) => names.push(word.to_owned()),
            None => parser.rest = &parser.rest[next.len_utf8()..],
        }
    }
    names
}

struct Parser<'a> {
    rest: &'a str,
    sizes: &'a [String],
    /// The letter that the formula uses for its size, if there is only one size.
    letter: Option<&'a str>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Parsed {
        let mut sum = self.product()?;
        loop {
            let operator = if self.take("+") {
                Operator::Plus
            } else if self.take("-") {
                Operator::Minus
            } else {
                return Ok(sum);
            };
            sum = sum.join(operator, self.product()?);
        }
    }

    fn product(&mut self) -> Parsed {
        let mut product = self.power()?;
        loop {
            let operator = if self.take("/") {
                Operator::Over
            } else if self.take("*") || self.starts_operand() {
                Operator::Times
            } else {
                return Ok(product);
            };
            product = product.join(operator, self.power()?);
        }
    }

    fn power(&mut self) -> Parsed {
        let mut base = self.atom()?;
        if self.take("!") {
            base = Formula::Factorial(Box::new(base));
        }
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.exponent()?;
        if base.is_number() && exponent.is_number() && self.rest.starts_with(char::is_alphabetic) {
            return Err("put brackets round the exponent, as in 2^(2n)".to_owned());
        }
        Ok(base.join(Operator::Power, exponent))
    }

    /// `n^3/2` is n^1.5, but `n^2/2` is half of n²: nobody writes a power as a fraction that
    /// cancels.
    fn exponent(&mut self) -> Parsed {
        let start = self.rest;
        if let (Some(above), true, Some(below)) = (self.number(), self.take("/"), self.number())
            && above.fract() == 0.0
            && (2..=100)
                .map(f64::from)
                .all(|factor| above % factor != 0.0 || below % factor != 0.0)
        {
            return Ok(Formula::Number(above / below));
        }
        self.rest = start;
        self.power()
    }

    fn atom(&mut self) -> Parsed {
        if let Some(number) = self.number() {
            return Ok(Formula::Number(number));
        }
        if self.take("(") {
            let inner = self.sum()?;
            return self.expect(")").map(|()| inner);
        }
        let word = self.word().ok_or_else(|| self.unexpected())?;
        match (self.sizes.iter().position(|size| size == word), word) {
            (Some(index), _) if self.sizes.len() > 1 => Ok(Formula::Size(index)),
            (_, "e") if self.is_raised_to_a_size() => Ok(Formula::Number(E)),
            (None, "log") => self.logarithm(None),
            (None, "lg") => self.logarithm(Some(2.0)),
            (None, "ln") => self.logarithm(Some(E)),
            (None, "sqrt") => Ok(self.operand()?.pow(0.5)),
            (None, "exp") => Ok(Formula::Number(E).join(Operator::Power, self.operand()?)),
            (None, "min") => self.list(Operator::Min),
            (None, "max") => self.list(Operator::Max),
            _ => self.lone_size(word),
        }
    }

    fn lone_size(&mut self, word: &'a str) -> Parsed {
        if self.sizes.len() > 1 {
            return Err(format!(
                "{word} is not one of the sizes, which are {}",
                self.sizes.join(", ")
            ));
        }
        match *self.letter.get_or_insert(word) {
            first if first == word => Ok(N),
            first => Err(format!(
                "it has the letters {first} and {word}, but there is only one size; name each \
                 size, or replace the letter that is constant with a number"
            )),
        }
    }

    /// Reads what follows `log`: an optional base, an optional power as in `log^2 n`, and the
    /// operand.
    fn logarithm(&mut self, base: Option<f64>) -> Parsed {
        if self.peek() == Some('*') {
            return Err("log* is constant at any size that can be run, so leave it out".to_owned());
        }
        let base = base.or_else(|| self.base()).unwrap_or(2.0);
        let power = if self.take("^") {
            Some(self.exponent()?)
        } else {
            None
        };
        let log = Formula::Log {
            base,
            of: Box::new(self.operand()?),
        };
        Ok(power
            .into_iter()
            .fold(log, |log, power| log.join(Operator::Power, power)))
    }

    /// A number is the base only if something is left to take the logarithm of.
    fn base(&mut self) -> Option<f64> {
        let start = self.rest;
        let is_bracketed = self.take("(");
        let base = self
            .number()
            .filter(|&base| base > 1.0 && (!is_bracketed || self.take(")")));
        if base.is_some() && (self.starts_operand() || self.peek() == Some('^')) {
            return base;
        }
        self.rest = start;
        None
    }

    /// A power belongs to the operand in `log n^2`, and to the logarithm in `log(n)^2`.
    fn operand(&mut self) -> Parsed {
        if self.peek() == Some('(') {
            self.atom()
        } else {
            self.power()
        }
    }

    fn list(&mut self, operator: Operator) -> Parsed {
        self.expect("(")?;
        let mut list = self.sum()?;
        while self.take(",") {
            list = list.join(operator, self.sum()?);
        }
        self.expect(")").map(|()| list)
    }

    /// Tells `e^n` from `E^2`.
    fn is_raised_to_a_size(&self) -> bool {
        let mut ahead = Parser {
            letter: None,
            ..*self
        };
        // Look at the next atom only. Parsing a whole tower of powers here would take exponential
        // time.
        ahead.take("^") && (ahead.word().is_some() || ahead.has_letter_in_brackets())
    }

    fn has_letter_in_brackets(&mut self) -> bool {
        self.take("(")
            && self
                .rest
                .chars()
                .take_while(|&c| c != ')')
                .any(char::is_alphabetic)
    }

    /// The longest name of a size or a function, or else one letter: `nlogn` is three words.
    fn word(&mut self) -> Option<&'a str> {
        let letter = self
            .peek()
            .filter(|letter| letter.is_alphabetic())
            .map(char::len_utf8);
        let names = self.sizes.iter().map(String::as_str).chain(FUNCTIONS);
        let lengths = names
            .filter(|name| self.rest.starts_with(name))
            .map(str::len);
        let length = lengths.chain(letter).max().filter(|&length| length > 0)?;
        let word;
        (word, self.rest) = self.rest.split_at(length);
        Some(word)
    }

    fn number(&mut self) -> Option<f64> {
        let start = self.rest.trim_start();
        let rest = start.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = start[..start.len() - rest.len()].parse().ok()?;
        self.rest = rest;
        Some(number)
    }

    fn starts_operand(&mut self) -> bool {
        self.peek()
            .is_some_and(|next| next.is_alphanumeric() || next == '(')
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn take(&mut self, symbol: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(symbol);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<(), String> {
        if self.take(symbol) {
            Ok(())
        } else {
            Err(format!("a \"{symbol}\" is missing"))
        }
    }

    fn unexpected(&self) -> String {
        match self.rest.trim() {
            "" => "the formula ends too soon".to_owned(),
            rest => format!("cannot read this part of the formula: \"{rest}\""),
        }
    }
}
