//! Finding an engine's replies in its output.

use crate::support::input;

#[derive(Debug, PartialEq)]
pub struct Reply {
    /// The id of the command that it answers, if the engine gives one.
    pub id: Option<u64>,
    /// The first line of a success (`=`) or of a refusal (`?`).
    pub answer: Result<String, String>,
}

impl Reply {
    /// Takes the next whole reply, which ends with a blank line. Chatter before it is dropped.
    pub fn take(output: &mut Vec<u8>) -> Option<Reply> {
        let is_whole = |line: &&[u8]| line.ends_with(b"\n");
        let lines = || {
            output
                .split_inclusive(|&byte| byte == b'\n')
                .take_while(is_whole)
        };
        let chatter: usize = lines()
            .take_while(|line| is_chatter(line))
            .map(<[u8]>::len)
            .sum();
        let lines: Vec<&[u8]> = lines().skip_while(|line| is_chatter(line)).collect();
        let end = lines.iter().position(|line| line.trim_ascii().is_empty());
        let reply = end.map(|_| Reply::parse(lines[0]));
        let length: usize = lines[..end.map_or(0, |end| end + 1)]
            .iter()
            .map(|it| it.len())
            .sum();
        output.drain(..chatter + length);
        reply
    }

    fn parse(first_line: &[u8]) -> Reply {
        let text = input::decode(&first_line[1..]);
        let words = text.trim_start_matches(|sign: char| sign.is_ascii_digit());
        let id = text[..text.len() - words.len()].parse().ok();
        let words = words.trim().to_owned();
        Reply {
            id,
            answer: if first_line[0] == b'=' {
                Ok(words)
            } else {
                Err(words)
            },
        }
    }
}

fn is_chatter(line: &[u8]) -> bool {
    !matches!(line, [b'=' | b'?', next, ..] if next.is_ascii_whitespace() || next.is_ascii_alphanumeric())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_found_among_chatter_however_its_bytes_arrive() {
        let said =
            b"=== Engine 2 ===\r\nloading\n=1\r\n\r\n\n?12 no such cell\n\nhm\n= 7\nmore\n\n";
        let expected = [
            Reply {
                id: Some(1),
                answer: Ok("".into()),
            },
            Reply {
                id: Some(12),
                answer: Err("no such cell".into()),
            },
            Reply {
                id: None,
                answer: Ok("7".into()),
            },
        ];
        for size in 1..said.len() {
            let (mut output, mut replies) = (Vec::new(), Vec::new());
            for chunk in said.chunks(size) {
                output.extend(chunk);
                replies.extend(std::iter::from_fn(|| Reply::take(&mut output)));
            }
            assert_eq!(replies, expected);
        }
    }
}
