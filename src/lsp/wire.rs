//! JSON-RPC on stdin and stdout. After a malformed message, reading resumes at the next header.

use std::fmt::Display;
use std::io::{self, BufRead, Read, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use lsp_types::json_rpc::{Id, RequestObject};
use lsp_types::{
    ErrorCodes, LogMessageNotification, LogMessageParams, LspErrorCodes, MessageType, Notification,
    Request, ShowMessageNotification, ShowMessageParams,
};
use regex::{Captures, Regex};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::report::visible;

const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const LENGTH_HEADER: &str = "content-length:";

#[derive(Debug)]
pub enum Message {
    Request(Id, String, Value),
    Notification(String, Value),
    /// To a request of ours, none of which waits for one.
    Response,
    Malformed(Id, Refusal),
}

/// Why a request has no result.
#[derive(Debug, Serialize)]
pub struct Refusal {
    code: i32,
    pub message: String,
}

pub type Answer<T = Value> = Result<T, Refusal>;

impl Refusal {
    pub fn new(code: impl Into<i32>, message: impl Display) -> Self {
        Self {
            code: code.into(),
            message: inert(&message.to_string()),
        }
    }

    pub fn failed(cause: impl Display) -> Self {
        Self::new(LspErrorCodes::RequestFailed, cause)
    }

    pub fn invalid(cause: impl Display) -> Self {
        Self::new(ErrorCodes::InvalidParams, cause)
    }

    pub fn cancelled() -> Self {
        Self::new(LspErrorCodes::RequestCancelled, "cancelled")
    }

    pub fn is_cancellation(&self) -> bool {
        self.code == i32::from(LspErrorCodes::RequestCancelled)
    }
}

/// A message is plain text, and yet VS Code makes a link of `[text](command:...)` in one.
pub fn inert(text: &str) -> String {
    visible(text).replace("](", "] (")
}

pub fn parse<T: DeserializeOwned>(params: Value) -> Answer<T> {
    serde_json::from_value(params).map_err(Refusal::invalid)
}

/// `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Message> {
    let unreadable = |why| Message::Malformed(Id::Null, Refusal::new(ErrorCodes::ParseError, why));
    let length = match read_header(input)? {
        Some(length) if length <= MAX_MESSAGE_BYTES => length,
        Some(_) => {
            return Some(unreadable(format!(
                "the message is over {} MiB",
                MAX_MESSAGE_BYTES >> 20
            )));
        }
        None => return Some(unreadable("the header has no valid Content-Length".into())),
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;

    Some(match serde_json::from_str(&as_unicode(&body)) {
        Ok(message) => classify(message),
        Err(error) => unreadable(format!("the message is no JSON: {error}")),
    })
}

/// The length, if it has one. What is left of a malformed message may stand before it.
fn read_header(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        let count = input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line);
        count.ok().filter(|&it| it > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_begun {
            return Some(length);
        }
        has_begun |= !line.is_empty();
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse().ok();
        }
    }
}

/// An editor's buffer may hold bytes that are not UTF-8, or half a surrogate pair.
fn as_unicode(body: &[u8]) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F]..)")
            .expect("it is well-formed")
    });
    let text = String::from_utf8_lossy(body);
    if !text.contains("\\ud") && !text.contains("\\uD") {
        return text.into();
    }
    let mend = |it: &Captures| it.get(1).map_or(&it[0], |_| "\u{fffd}").to_owned();
    ESCAPE.replace_all(&text, mend).into()
}

fn classify(mut message: Value) -> Message {
    let invalid = |id, why| Message::Malformed(id, Refusal::new(ErrorCodes::InvalidRequest, why));
    let Some(fields) = message.as_object_mut() else {
        return invalid(Id::Null, "the message is no object");
    };
    let params = fields.remove("params").unwrap_or_default();
    let Ok(id) = fields.remove("id").map(serde_json::from_value).transpose() else {
        return invalid(Id::Null, "an id is a whole number or a string");
    };
    match (id, fields.remove("method")) {
        (Some(id), Some(Value::String(method))) => Message::Request(id, method, params),
        (None, Some(Value::String(method))) => Message::Notification(method, params),
        (Some(_), None)
            if ["result", "error"]
                .iter()
                .any(|it| fields.contains_key(*it)) =>
        {
            Message::Response
        }
        (id, _) => invalid(id.unwrap_or(Id::Null), "the message names no method"),
    }
}

/// A client that has gone closes our input too, which ends the server.
fn write(message: &impl Serialize) {
    let (text, mut output) = (json!(message).to_string(), io::stdout().lock());
    _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())
        .and_then(|()| output.flush());
}

pub fn respond(id: &Id, answer: Answer) {
    write(&match answer {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err(error) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
    });
}

pub fn notify<N: Notification>(params: N::Params) {
    write(&RequestObject::from_notification::<N>(params));
}

pub fn request<R: Request>(params: R::Params) {
    static NEXT_ID: AtomicI64 = AtomicI64::new(1);
    write(&RequestObject::from_request::<R>(
        NEXT_ID.fetch_add(1, Relaxed).into(),
        params,
    ));
}

pub fn log(kind: MessageType, text: &str) {
    notify::<LogMessageNotification>(LogMessageParams::new(kind, visible(text)));
}

/// Also logs it, since editors cut messages short.
pub fn tell(kind: MessageType, text: &str) {
    log(kind, text);
    notify::<ShowMessageNotification>(ShowMessageParams::new(kind, inert(text)));
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_is_no_unicode_is_replaced() {
        let body = [
            br#""\ud83d\ude00 \ud83d \\ud83d \uDE00 "#.as_slice(),
            b"\xe9\"",
        ]
        .concat();
        let text: String = serde_json::from_str(&super::as_unicode(&body)).unwrap();
        assert_eq!(text, "😀 \u{fffd} \\ud83d \u{fffd} \u{fffd}");
    }
}
