//! The HTTP server. It listens on 127.0.0.1 alone, answers only under an address with a random
//! token, and reads no file: the page is part of the binary.

use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::header::{self, HeaderName, HeaderValue};
use oxhttp::model::{Body, Method, Request, Response, StatusCode, Uri};

use super::exchange::Exchange;
use crate::report::RENDERER;
use crate::support::error::{Error, Result};

const PAGE: &str = include_str!("page/index.html");
const STYLES: &str = include_str!("page/play.css");
const SCRIPTS: [&str; 4] = [
    RENDERER,
    include_str!("page/connection.js"),
    include_str!("page/picker.js"),
    include_str!("page/play.js"),
];
/// The content security policy. The page may load only from this server, and may not be framed.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
                      img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The limit on a request's body. The HTTP crate limits its head to 8 KiB.
const MAX_BODY_BYTES: u64 = 16 << 10;
/// How long a request for the next change is held, before the page has to ask again.
const CHANGE_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a silent connection is kept. Browsers close their own idle ones sooner.
const IDLE_TIMEOUT: Duration = Duration::from_secs(600);
const TEXT: &str = "text/plain; charset=utf-8";

struct Site {
    /// The path that every address begins with: `/TOKEN`.
    prefix: String,
    /// The values of `Host` by which the server may be reached.
    hosts: Vec<String>,
    /// The game's name, for the file of its record.
    game: &'static str,
    exchange: Arc<Exchange>,
}

/// Starts the server on threads of its own, and returns the page's address. With no `port`, or
/// with 0, any free one is used.
pub fn start(port: Option<u16>, game: &'static str, exchange: Arc<Exchange>) -> Result<String> {
    let port = match port {
        Some(port) if port != 0 => port,
        // The HTTP crate does not say which port it was given, so a free one is found first.
        _ => TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?
            .local_addr()?
            .port(),
    };
    let mut token = [0; 16];
    getrandom::fill(&mut token)
        .map_err(|error| Error::failure(format!("cannot make a random token: {error}")))?;
    let prefix = format!("/{:032x}", u128::from_le_bytes(token));
    let address = format!("http://127.0.0.1:{port}{prefix}/");
    // A browser leaves out the default port.
    let suffix = if port == 80 {
        String::new()
    } else {
        format!(":{port}")
    };
    let site = Site {
        prefix,
        hosts: vec![format!("127.0.0.1{suffix}"), format!("localhost{suffix}")],
        game,
        exchange,
    };
    let server = Server::new(move |request| site.answer(request))
        .bind((Ipv4Addr::LOCALHOST, port))
        .with_global_timeout(IDLE_TIMEOUT);
    match server.spawn() {
        Ok(_) => Ok(address),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(Error::new(format!(
            "port {port} is in use; choose another with --port, or leave --port out to get a free one"
        ))),
        Err(error) => Err(Error::new(format!(
            "cannot listen on port {port}: {error}; choose another with --port"
        ))),
    }
}

impl Site {
    fn answer(&self, request: &mut Request<Body>) -> Response<Body> {
        let mut response = self.route(request);
        if response.status().is_client_error() {
            // The HTTP crate would otherwise read the rest of the body first, however long it is.
            *request.body_mut() = Body::empty();
            let close = HeaderValue::from_static("close");
            request
                .headers_mut()
                .insert(header::CONNECTION, close.clone());
            response.headers_mut().insert(header::CONNECTION, close);
        }
        response
    }

    fn route(&self, request: &mut Request<Body>) -> Response<Body> {
        if !self.is_from_own_page(request) {
            return reply(
                StatusCode::FORBIDDEN,
                TEXT,
                "This server accepts requests only from the game's own page.",
            );
        }
        let uri = request.uri().clone();
        let Some(path) = strip_secret_prefix(uri.path(), &self.prefix) else {
            let advice = "Open the whole address that `ludometer play --web` printed.";
            return reply(StatusCode::FORBIDDEN, TEXT, advice);
        };
        match (request.method().clone(), path) {
            (Method::GET, "") => with_header(
                reply(StatusCode::FOUND, TEXT, ""),
                header::LOCATION,
                &format!("{}/", self.prefix),
            ),
            (Method::GET, "/") => reply(StatusCode::OK, "text/html; charset=utf-8", PAGE),
            (Method::GET, "/play.css") => reply(StatusCode::OK, "text/css; charset=utf-8", STYLES),
            (Method::GET, "/play.js") => reply(
                StatusCode::OK,
                "text/javascript; charset=utf-8",
                SCRIPTS.concat(),
            ),
            (Method::GET, "/state") => self.state(&uri),
            (Method::GET, "/record") => self.record(),
            (Method::POST, "/action") => self.act(request),
            _ => reply(StatusCode::NOT_FOUND, TEXT, "There is nothing here."),
        }
    }

    /// Whether `Host` names this server, and any `Origin` is that same host. Another site fails the
    /// first test if it points its own name at 127.0.0.1, and the second if it calls 127.0.0.1.
    fn is_from_own_page(&self, request: &Request<Body>) -> bool {
        let headers = request.headers();
        let Some(host) = headers
            .get(header::HOST)
            .and_then(|host| host.to_str().ok())
        else {
            return false;
        };
        let own_origin = format!("http://{host}");
        self.hosts.iter().any(|own| own == host)
            && headers
                .get_all(header::ORIGIN)
                .iter()
                .all(|origin| *origin == own_origin)
    }

    /// The game as JSON, once its version is not the parameter `version`. It has the board's picture
    /// unless the parameter `board` shows that the page has it.
    fn state(&self, uri: &Uri) -> Response<Body> {
        if let Ok(known_version) = parameter(uri, "version").parse() {
            self.exchange.wait_for_change(known_version, CHANGE_TIMEOUT);
        }
        let known_board = parameter(uri, "board");
        let (snapshot, version) = self.exchange.latest();
        let (board_id, board) = match &snapshot.board {
            Some(board) if board.id == known_board => (board.id.as_str(), "null"),
            Some(board) => (board.id.as_str(), &*board.json),
            None => ("", "null"),
        };
        let state = &snapshot.state;
        let json = format!(
            r#"{{"version":{version},"board_id":"{board_id}","board":{board},"state":{state}}}"#
        );
        reply(StatusCode::OK, "application/json", json)
    }

    fn record(&self) -> Response<Body> {
        let (snapshot, _) = self.exchange.latest();
        let Some(record) = &snapshot.record else {
            return reply(StatusCode::NOT_FOUND, TEXT, "This game has no record.");
        };
        // A registered game's name may be any text.
        let stem: String = self
            .game
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect();
        let number = snapshot.offer.game + 1;
        with_header(
            reply(
                StatusCode::OK,
                "application/octet-stream",
                record.text.clone(),
            ),
            header::CONTENT_DISPOSITION,
            &format!(
                "attachment; filename=\"{stem}-{number}.{}\"",
                record.extension
            ),
        )
    }

    fn act(&self, request: &mut Request<Body>) -> Response<Body> {
        let too_large = || {
            let limit = format!("A request may have at most {} KiB.", MAX_BODY_BYTES >> 10);
            reply(StatusCode::PAYLOAD_TOO_LARGE, TEXT, limit)
        };
        if request
            .body()
            .len()
            .is_some_and(|length| length > MAX_BODY_BYTES)
        {
            return too_large();
        }
        // A body that comes in chunks has no length to check beforehand.
        let mut body = Vec::new();
        let read = request
            .body_mut()
            .take(MAX_BODY_BYTES + 1)
            .read_to_end(&mut body);
        if body.len() as u64 > MAX_BODY_BYTES {
            return too_large();
        }
        let (Ok(_), Ok(action)) = (read, serde_json::from_slice(&body)) else {
            return reply(
                StatusCode::BAD_REQUEST,
                TEXT,
                "The request is not a valid action.",
            );
        };
        match self.exchange.submit(action) {
            Ok(()) => reply(StatusCode::ACCEPTED, TEXT, ""),
            Err(reason) => reply(StatusCode::CONFLICT, TEXT, reason),
        }
    }
}

/// The value of a parameter in the address, which is empty if there is no such parameter.
fn parameter<'a>(uri: &'a Uri, name: &str) -> &'a str {
    let mut pairs = uri.query().unwrap_or_default().split('&');
    let value = pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    value.unwrap_or_default()
}

/// The rest of `path` after `prefix`. The time taken does not show how much of a wrong one matched.
fn strip_secret_prefix<'a>(path: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(prefix.len())?;
    let pairs = start.bytes().zip(prefix.bytes());
    let difference = pairs.fold(0, |bits, (given, wanted)| bits | (given ^ wanted));
    (difference == 0).then_some(rest)
}

fn reply(status: StatusCode, media_type: &str, body: impl Into<Body>) -> Response<Body> {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, media_type)
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::REFERRER_POLICY, "same-origin")
        .header(header::CACHE_CONTROL, "no-store")
        .body(body.into())
        .expect("the headers are constants")
}

fn with_header(mut response: Response<Body>, name: HeaderName, value: &str) -> Response<Body> {
    let value = HeaderValue::from_str(value).expect("the value is plain ASCII");
    response.headers_mut().insert(name, value);
    response
}
