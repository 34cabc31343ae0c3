//! The requests that a driver answers, and its replies.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::target::Language;
use super::types::Parameter;
use crate::programs::driver::take_line;
use crate::programs::profile::Profile;
use crate::support::child::{Pool, WorkerProcess};
use crate::support::error::{Cause, Error, Result};

/// A reply is a line that starts with this. A runtime may print other lines.
const REPLY_MARK: &[u8] = b"#reply ";

/// A driver's reply. Each request fills some of the fields.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    failure: Option<Failure>,
    traceback: String,
    pub functions: Vec<ListedFunction>,
    /// The runtime's own binary, as opposed to any script that started it.
    pub executable: String,
    pub seconds: f64,
    pub bytes: f64,
    pub steps: f64,
    /// How long counting the steps took, in lines.
    pub effort: f64,
    pub depth: f64,
    pub unpriced: f64,
    /// The size of the largest integer that the call computed, if that outgrew a machine word.
    pub bits: f64,
    pub profile: Profile,
    /// Whether a call leaves anything behind, so that the next needs the code loaded anew.
    pub keeps_state: bool,
    /// The number of calls that were made between marks, and the process that made them.
    pub calls: usize,
    pub pid: u64,
}

#[derive(Clone, Deserialize)]
pub struct ListedFunction {
    /// `function`, or `Class.method`.
    pub name: String,
    /// What tells a Java method from its overloads.
    #[serde(default)]
    pub handle: String,
    pub parameters: Vec<Parameter>,
    /// Whether it is an instance method of a class whose instances hold data.
    pub has_state: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Failure {
    Work,
    Depth,
    Memory,
    Error,
}

/// Sends `request` to one of the pool's drivers. A call that was too long fails with [`Cause::Timeout`].
pub fn ask(
    pool: &Arc<Pool>,
    language: Language,
    request: &Value,
    limit: Duration,
) -> Result<Reply> {
    let mut bytes = Vec::new();
    if language == Language::Java {
        write_binary(request, &mut bytes);
    } else {
        bytes = format!("{request}\n").into_bytes();
    }
    let mut driver = WorkerProcess::take(pool)?;
    let reply: Reply = serde_json::from_slice(&driver.exchange(&bytes, limit, take_reply)?)?;
    let traceback = &reply.traceback;
    let error = match reply.failure {
        None => {
            driver.release();
            return Ok(reply);
        }
        // A runtime that has run out of memory is not used again.
        Some(Failure::Memory) => return Err(Error::failure("the call ran out of memory")),
        Some(Failure::Work) => {
            Error::because(Cause::Timeout, "the call did not end within the work limit")
        }
        Some(Failure::Depth) => {
            Error::failure(format!("the call recursed too deeply:\n{traceback}"))
        }
        Some(Failure::Error) => Error::failure(format!("the code raised an error:\n{traceback}")),
    };
    driver.release();
    Err(error)
}

/// Takes the first reply out of `output`, and drops any other whole lines before it.
fn take_reply(output: &mut Vec<u8>) -> Option<Vec<u8>> {
    let line = take_line(output, |line| line.starts_with(REPLY_MARK))?;
    Some(line[REPLY_MARK.len()..].to_vec())
}

/// Writes JSON in the form that `Wire.java` reads. Java has no JSON parser of its own, and one that
/// was interpreted under Valgrind would take longer than the calls.
fn write_binary(value: &Value, out: &mut Vec<u8>) {
    let mut write_head = |tag: u8, length: usize| {
        out.push(tag);
        out.extend((length as u32).to_be_bytes());
    };
    match value {
        Value::Null => out.push(b'N'),
        Value::Bool(flag) => out.extend([b'B', u8::from(*flag)]),
        Value::Number(number) => {
            let (tag, bytes) = match number.as_i64() {
                Some(whole) => (b'L', whole.to_be_bytes()),
                None => (b'D', number.as_f64().unwrap_or_default().to_be_bytes()),
            };
            out.push(tag);
            out.extend(bytes);
        }
        Value::String(text) => {
            write_head(b'S', text.len());
            out.extend(text.bytes());
        }
        Value::Array(items) => {
            let small_integer = |item: &Value| i32::try_from(item.as_i64()?).ok();
            if let Some(numbers) = items
                .iter()
                .map(small_integer)
                .collect::<Option<Vec<i32>>>()
            {
                write_head(b'I', numbers.len());
                out.extend(numbers.into_iter().flat_map(i32::to_be_bytes));
            } else {
                write_head(b'A', items.len());
                items.iter().for_each(|item| write_binary(item, out));
            }
        }
        Value::Object(fields) => {
            write_head(b'M', fields.len());
            for (name, field) in fields {
                write_binary(&name.as_str().into(), out);
                write_binary(field, out);
            }
        }
    }
}
