//! Parses the replies in a GTP engine's output.

use crate::support::input;

/// One reply of an engine.
#[derive(Debug, PartialEq)]
pub struct GtpReply {
    /// The id of the command that this answers, if the engine gave one.
    pub id: Option<u64>,
    /// The first line of a success (`=`) or of a refusal (`?`).
    pub answer: Result<String, String>,
}

impl GtpReply {
    /// Removes and returns the next complete reply, which ends with a blank line. Any lines before
    /// it that are not part of a reply are discarded.
    pub fn take(output: &mut Vec<u8>) -> Option<GtpReply> {
        let is_complete = |line: &&[u8]| line.ends_with(b"\n");
        let lines = || {
            output
                .split_inclusive(|&byte| byte == b'\n')
                .take_while(is_complete)
        };
        let log_bytes: usize = lines()
            .take_while(|line| is_log_line(line))
            .map(<[u8]>::len)
            .sum();
        let lines: Vec<&[u8]> = lines().skip_while(|line| is_log_line(line)).collect();
        let Some(blank_line) = lines.iter().position(|line| line.trim_ascii().is_empty()) else {
            output.drain(..log_bytes);
            return None;
        };
        let reply = GtpReply::parse(lines[0]);
        let length: usize = lines[..=blank_line].iter().map(|line| line.len()).sum();
        output.drain(..log_bytes + length);
        Some(reply)
    }

    /// Parses a reply's first line: `=` or `?`, an optional id, and the text.
    fn parse(first_line: &[u8]) -> GtpReply {
        let text = input::decode(&first_line[1..]);
        let words = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let id = text[..text.len() - words.len()].parse().ok();
        let words = words.trim().to_owned();
        GtpReply {
            id,
            answer: if first_line[0] == b'=' {
                Ok(words)
            } else {
                Err(words)
            },
        }
    }
}

/// Whether a line cannot start a reply, such as a banner or a log message.
fn is_log_line(line: &[u8]) -> bool {
    match line {
        [b'=' | b'?', next, ..] => !(next.is_ascii_whitespace() || next.is_ascii_alphanumeric()),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_found_among_log_lines_however_its_bytes_arrive() {
        let bytes =
            b"=== Engine 2 ===\r\nloading\n=1\r\n\r\n\n?12 no such cell\n\nhm\n= 7\nmore\n\n";
        let expected = [
            GtpReply {
                id: Some(1),
                answer: Ok("".into()),
            },
            GtpReply {
                id: Some(12),
                answer: Err("no such cell".into()),
            },
            GtpReply {
                id: None,
                answer: Ok("7".into()),
            },
        ];
        for size in 1..bytes.len() {
            let mut output = Vec::new();
            let mut replies = Vec::new();
            for chunk in bytes.chunks(size) {
                output.extend(chunk);
                replies.extend(std::iter::from_fn(|| GtpReply::take(&mut output)));
            }
            assert_eq!(replies, expected);
        }
    }
}
