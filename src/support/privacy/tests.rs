use std::path::Path;

use super::*;

#[test]
fn a_secret_is_masked_however_it_is_named() {
    for (text, masked) in [
        (
            r#"["bot", "--token=abc", "-v"]"#,
            r#"["bot", "--token=***", "-v"]"#,
        ),
        (
            r#"["bot", "--api-key", "abc", "5"]"#,
            r#"["bot", "--api-key", "***", "5"]"#,
        ),
        (
            "sh -c 'OPENAI_KEY=abc bot --password 1234'",
            "sh -c 'OPENAI_KEY=*** bot --password ***'",
        ),
        ("apiKey = 'a b'\nn = 3", "apiKey = '***'\nn = 3"),
        (
            r#"auth_token = ["abc", "def"]"#,
            r#"auth_token = ["***", "***"]"#,
        ),
        (
            r#"{"client_secret": "abc", "n": 1}"#,
            r#"{"client_secret": "***", "n": 1}"#,
        ),
        ("Authorization: Bearer abc", "Authorization: Bearer ***"),
        (
            "postgres://me:abc@db/x?token=abc&n=1",
            "postgres://me:***@db/x?token=***&n=1",
        ),
        ("bad key sk-abcdefghijklmnop.", "bad key ***."),
        ("--key=9f8e7d6c5b4a", "--key=***"),
        ("java -Ddb.password=abc Main", "java -Ddb.password=*** Main"),
    ] {
        assert_eq!(Redactor::default().redact(text), masked);
    }
}

#[test]
fn harmless_names_and_values_stay() {
    for text in [
        "sort --key=2,3 --key name",
        "max_tokens = 100\ntoken = 5\nsort_key = 'length'\nauthor = 'Ann'\nauth = true",
        "bot --token={token} --auth --verbose",
        "KeyError: 'monkey'",
        "SyntaxError: Unexpected token '}'",
    ] {
        assert_eq!(Redactor::default().redact(text), text);
    }
}

#[test]
fn a_learned_secret_is_masked_with_no_name_beside_it() {
    let redactor = Redactor::new(None, ["--token=hunter22"]);
    assert_eq!(
        redactor.redact("refused hunter22, hunter223"),
        "refused ***, hunter223"
    );
}

#[test]
fn paths_become_relative_and_name_no_user() {
    let redactor = Redactor::new(Some(Path::new("/srv/lab")), []);
    assert_eq!(
        redactor.redact(r#"File "/srv/lab/a.py", /srv/labs/b.py, /home/ann/c.py"#),
        r#"File "./a.py", ../labs/b.py, ~/c.py"#
    );
}

/// Redacts `text` as a config, whose own secrets and sweeps are learned first.
fn redact_config(text: &str) -> String {
    Redactor::new(None, [text]).redact(text)
}

#[test]
fn a_secret_is_masked_whole_in_an_argument_or_a_command() {
    for (text, masked) in [
        (
            r#"["--passphrase=a b, c", "x"]"#,
            r#"["--passphrase=***", "x"]"#,
        ),
        (
            r#"["env", "DB_PASSWORD=a b", "x"]"#,
            r#"["env", "DB_PASSWORD=***", "x"]"#,
        ),
        (
            r#"["--password", "a \" b", "x"]"#,
            r#"["--password", "***", "x"]"#,
        ),
        ("passphrase=a b c", "passphrase=***"),
        (
            r#"["curl", "-u", "bob:a b", "x"]"#,
            r#"["curl", "-u", "bob:***", "x"]"#,
        ),
        ("curl --user=bob:abc x", "curl --user=bob:*** x"),
        (
            "sshpass -p abc ssh; mysql -uann -pabc db",
            "sshpass -p *** ssh; mysql -uann -p*** db",
        ),
        (
            r#"setup = ["login_password fish", "param password a b", "set token x9y8z7"]"#,
            r#"setup = ["login_password ***", "param password ***", "set token ***"]"#,
        ),
        (
            "refused password Xq81hhd02 at once",
            "refused password *** at once",
        ),
        ("bot --token swordfish", "bot --token ***"),
        ("token = ['s3cret1', 'word']", "token = ['***', 'word']"),
        (
            "key = ['uint64_t', 'a81Fk29xQz']",
            "key = ['uint64_t', '***']",
        ),
        ("password = ['apple', 'pear']", "password = ['***', '***']"),
        ("bot --with-token Xq81hhd02", "bot --with-token ***"),
    ] {
        assert_eq!(redact_config(text), masked);
    }
}

#[test]
fn a_secret_of_several_words_is_masked_where_a_program_echoes_it() {
    let redactor = Redactor::new(None, [r#"command = ["--passphrase=red fox runs"]"#]);
    assert_eq!(
        redactor.redact_error("bad option --passphrase=red fox runs, sorry"),
        "bad option --passphrase=***, sorry"
    );
}

#[test]
fn words_type_names_and_file_names_stay_readable() {
    for text in [
        "key = ['uint32_t', 'sha256sum', 'Int64Key', 'std::string', 'BTreeMap', 'Vec<u128>']",
        "key = 'uint64_t'\npass = ['mem2reg', 'instcombine']\nauth = 'oauth2'",
        "token = ['sentence', 'paragraph']\nchecks = [{ where = { token = 'sentence' } }]",
        "secret = [10, 20, 40]",
        r#"["--no-auth", "input.txt", "--use-password", "graph.txt", "--eos-token", "</s>"]"#,
        "title = 'Token: sentence or line? The per-token cost of a password check'",
        r#"["python3", "-u", "bot.py", "set api_token {api_token}", "-u", "http://a/b"]"#,
        "field = ['user', 'password', 'email']",
    ] {
        assert_eq!(redact_config(text), text);
    }
}

#[test]
fn generated_keys_are_never_taken_for_words() {
    let alphabets = [
        "0123456789abcdef",
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
    ];
    let mut stream = crate::support::random::Stream::keyed(1, 1);
    for alphabet in alphabets.map(str::as_bytes) {
        for _ in 0..1_000 {
            let key: String = (0..24)
                .map(|_| char::from(alphabet[stream.below(alphabet.len())]))
                .collect();
            assert!(!is_readable_sweep("token", &[&key, "word"]), "{key}");
        }
    }
}

#[cfg(unix)]
#[test]
fn paths_outside_the_folder_become_relative_unless_they_are_the_systems() {
    let redactor = Redactor::new(Some(Path::new("/absent/lab/one")), []);
    for (text, relative) in [
        ("/absent/lab/x.py", "../x.py"),
        (
            "-I/absent/include --data=/absent/lab/one-old",
            "-I../../include --data=../one-old",
        ),
        ("/var/x.csv", "../../../var/x.csv"),
    ] {
        assert_eq!(redactor.redact(text), relative);
    }
    let kept = "/usr/bin/python3 /dev/null /api/v1 https://a.example/var/x ./var/x {dir}/var/x";
    assert_eq!(redactor.redact(kept), kept);
}

#[test]
fn a_short_host_name_is_replaced_in_errors_but_not_in_a_sweep() {
    let redactor = Redactor::default().on_host("vm.lab.example");
    let label = host_label("vm.lab.example");
    assert_eq!(
        redactor.redact_error("vm: no jvm on vm.lab.example"),
        format!("{label}: no jvm on {label}")
    );
    assert_eq!(
        redactor.redact("mode = ['vm', 'jit']\nhost = 'vm'"),
        format!("mode = ['vm', 'jit']\nhost = '{label}'")
    );
}

#[test]
fn a_mask_counts_only_where_a_secret_belongs() {
    assert!(has_masked_secret(r#"["--token=***"]"#));
    assert!(has_masked_secret(r#"["-u", "bob:***"]"#));
    assert!(!has_masked_secret(r#"["--token=abc", "--banner=***"]"#));
}
