//! The server of `play --web`: whom it answers, and which actions it refuses.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::agents::{HEX, lab_with};
use crate::common::{Lab, require_tools};
use crate::processes::{dies_of_ctrl_c, press_ctrl_c, recorded, survivors, wait_until};

/// A running `play --web`, which is killed when dropped.
struct Served {
    child: Child,
    /// `127.0.0.1:PORT`.
    host: String,
    /// `/TOKEN/`.
    root: String,
}

struct Reply {
    status: u16,
    body: String,
}

impl Served {
    fn start(lab: &Lab, arguments: &str) -> Self {
        let line = format!("play {arguments} --web --no-open");
        let mut command = lab.command(&line.split(' ').collect::<Vec<_>>());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut address)
            .unwrap();
        let (host, token) = address
            .trim_end()
            .strip_prefix("http://")
            .unwrap()
            .split_once('/')
            .unwrap();
        Self {
            child,
            host: host.to_owned(),
            root: format!("/{token}"),
        }
    }

    /// Sends a request line, `headers` and `body` just as they are given.
    fn send(&self, request: &str, headers: &str, body: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let text = format!("{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n{body}");
        stream.write_all(text.as_bytes()).unwrap();
        let mut reply = Vec::new();
        // A server that refuses a request before its end resets the connection after replying.
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        Reply {
            status: reply[9..12].parse().unwrap(),
            body: reply.split_once("\r\n\r\n").unwrap().1.to_owned(),
        }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &format!("Host: {}", self.host), "")
    }

    fn post(&self, headers: &str, body: &str) -> u16 {
        let headers = format!("Host: {}\r\n{headers}", self.host);
        self.send(&format!("POST {}action", self.root), &headers, body)
            .status
    }

    fn state(&self) -> Value {
        let reply: Value =
            serde_json::from_str(&self.get(&format!("{}state", self.root)).body).unwrap();
        reply["state"].clone()
    }

    /// Sends `action` as an answer to `state`.
    fn act(&self, state: &Value, action: Value) -> u16 {
        let body = answer(state, action);
        self.post(&format!("Content-Length: {}", body.len()), &body)
    }

    /// Waits for a state with this many moves.
    fn after_moves(&self, count: usize) -> Value {
        wait_until("the moves are made", || {
            self.state()["log"].as_array().unwrap().len() == count
        });
        self.state()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn answer(state: &Value, mut action: Value) -> String {
    action["game"] = state["offer"]["game"].clone();
    action["step"] = state["offer"]["step"].clone();
    action.to_string()
}

fn move_to(name: &str) -> Value {
    json!({"action": "move", "name": name})
}

#[test]
fn only_the_printed_address_is_answered_and_no_file_is_served() {
    let lab = Lab::new();
    lab.write("secret.txt", "private");
    let [served, other] = [(); 2].map(|()| Served::start(&lab, "hex --seed 1"));
    assert!(served.host.starts_with("127.0.0.1:"));
    assert!(served.root.len() == 34 && served.root != other.root);
    assert_eq!(served.get(&served.root).status, 200);
    for path in [
        "/",
        "/state",
        "/secret.txt",
        &other.root,
        &served.root[..32],
    ] {
        let reply = served.get(path);
        assert!(
            reply.status == 403 && !reply.body.contains(&served.root[1..33]),
            "{path}"
        );
    }
    for file in ["secret.txt", "../secret.txt", "%2e%2e/secret.txt"] {
        assert_eq!(
            served.get(&format!("{}{file}", served.root)).status,
            404,
            "{file}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_listens_on_the_loopback_address_alone() {
    let served = Served::start(&Lab::new(), "hex");
    let port: u16 = served.host.split_once(':').unwrap().1.parse().unwrap();
    let tables = ["tcp", "tcp6"]
        .map(|name| std::fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default());
    let mut listening = Vec::new();
    for line in tables.concat().lines() {
        let fields: Vec<&str> = line.split_whitespace().collect();
        if fields[3] == "0A" && fields[1].ends_with(&format!(":{port:04X}")) {
            listening.push(fields[1].to_owned());
        }
    }
    assert_eq!(listening, [format!("0100007F:{port:04X}")]);
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_token() {
    let served = Served::start(&Lab::new(), "hex human human");
    let port = served.host.split_once(':').unwrap().1;
    let get_as = |host: &str| {
        served
            .send(
                &format!("GET {}state", served.root),
                &format!("Host: {host}"),
                "",
            )
            .status
    };
    assert_eq!(get_as(&format!("localhost:{port}")), 200);
    for host in [
        format!("game.invalid:{port}"),
        "127.0.0.1".to_owned(),
        format!("127.0.0.1.invalid:{port}"),
    ] {
        assert_eq!(get_as(&host), 403, "{host}");
    }
    let start = served.state();
    let body = answer(&start, move_to("a1"));
    let post_from = |origin: &str| {
        served.post(
            &format!("Origin: {origin}\r\nContent-Length: {}", body.len()),
            &body,
        )
    };
    for origin in ["http://game.invalid", "null", "http://127.0.0.1:1"] {
        assert_eq!(post_from(origin), 403, "{origin}");
    }
    assert_eq!(served.state(), start);
    assert_eq!(post_from(&format!("http://{}", served.host)), 202);
}

#[test]
fn a_large_or_malformed_request_is_refused_and_the_game_goes_on() {
    let served = Served::start(&Lab::new(), "hex human human");
    let start = served.state();
    // The refusal must not wait for the body, which never comes.
    assert_eq!(served.post("Content-Length: 100000000000", ""), 413);
    let chunk = format!("4400\r\n{}\r\n", " ".repeat(0x4400));
    assert_eq!(served.post("Transfer-Encoding: chunked", &chunk), 413);
    assert_eq!(
        served
            .get(&format!("{}{}", served.root, "a".repeat(9_000)))
            .status,
        400
    );
    assert_eq!(served.post("Content-Length: 2", "a1"), 400);
    assert_eq!(served.act(&start, json!({"action": "fly"})), 400);
    assert_eq!(served.state(), start);
}

#[test]
fn an_illegal_or_repeated_move_changes_nothing() {
    let served = Served::start(&Lab::new(), "hex human human --set side=3");
    let start = served.state();
    for refused in [
        move_to("z9"),
        move_to("swap"),
        json!({"action": "undo"}),
        json!({"action": "step"}),
    ] {
        assert_eq!(served.act(&start, refused), 409);
    }
    assert_eq!(served.state(), start);
    assert_eq!(served.act(&start, move_to("a1")), 202);
    // A second tab that still shows the start must not move for Blue.
    assert_eq!(served.act(&start, move_to("b2")), 409);
    let second = served.after_moves(1);
    assert_eq!(served.act(&start, move_to("b2")), 409);
    assert_eq!(served.act(&second, move_to("a1")), 409);
    assert_eq!(served.state(), second);
}

#[test]
fn a_repeated_roll_or_new_game_counts_once() {
    let served = Served::start(
        &Lab::new(),
        "ladders human human --set order=fixed --seed 7",
    );
    let start = served.state();
    assert_eq!(
        [(); 2].map(|()| served.act(&start, move_to("roll"))),
        [202, 409]
    );
    let rolled = served.after_moves(1);
    let new_game = json!({"action": "new_game", "swaps_sides": false});
    assert_eq!(
        [(); 2].map(|()| served.act(&rolled, new_game.clone())),
        [202, 409]
    );
    assert_eq!(served.after_moves(0)["seed"], "8");
}

#[test]
fn the_page_is_answered_while_an_agent_thinks_and_ctrl_c_leaves_no_process() {
    require_tools!("python3");
    let lab = lab_with(HEX, "fault = 'wait'\ntimeout = 600");
    let mut served = Served::start(&lab, "hex human mine --config x.toml");
    served.act(&served.state(), move_to("c3"));
    served.act(&served.after_moves(2), move_to("b3"));
    let thinking = served.after_moves(3);
    assert!(thinking["status"].as_str().unwrap().contains("thinking"));
    assert_eq!(served.act(&thinking, move_to("c2")), 409);
    assert_eq!(served.get(&served.root).status, 200);
    assert_eq!(survivors(&lab), recorded(&lab));
    press_ctrl_c(&served.child);
    dies_of_ctrl_c(&mut served.child);
    wait_until("the agent is gone", || survivors(&lab).is_empty());
}

#[test]
fn a_port_in_use_and_a_bad_setting_are_clear_errors() {
    let lab = Lab::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let ran = lab.ludometer(&["play", "hex", "--web", "--no-open", "--port", &port]);
    assert_eq!(
        ran.exits(2)
            .warns(&format!("port {port} … in use … --port"))
            .stdout,
        ""
    );
    lab.ludometer(&[
        "play",
        "snake",
        "celltree",
        "--web",
        "--no-open",
        "--set",
        "size=9",
    ])
    .exits(2)
    .warns("8 … 10");
}
