//! What a config may contain, and the errors for one that is wrong.

use crate::common::Lab;

#[test]
fn an_error_names_its_place_and_a_remedy() {
    let snake = |rest: &str| format!("kind = 'snake.scores'\n{rest}");
    let program = |rest: &str| format!("kind = 'program'\n{rest}");
    let claim = |rest: &str| snake(&format!("[params]\nsize = [4, 6]\n[[claims]]\n{rest}"));
    let cases = [
        (
            snake("[params]\nagent = ['greedy', 'astr']"),
            "3:20 … astr … did you mean \"astar\"",
        ),
        (
            "kind = 'snake.score'".into(),
            "1:8 … snake.score … did you mean \"snake.scores\"",
        ),
        ("trials = 5".into(), "1:1 … kind"),
        (
            snake("trails = 5"),
            "2:1 … trails … did you mean \"trials\"",
        ),
        (snake("size = 5"), "2:1 … size … [params]"),
        (snake("[params]\nseed = 5"), "3:1 … seed … parameter"),
        (snake("[params]\nsize = []"), "3:8 … size … empty"),
        (snake("[params]\nsize = [4, 5, 4]"), "3:15 … 4 … repeated"),
        (snake("[params]\nsize = 129"), "3:8 … size … 128"),
        (snake("[params]\nsize = 'ten'"), "3:8 … size … number"),
        (
            snake("[params]\nsize = { from = 8, to = 4 }"),
            "3:25 … number … 8",
        ),
        (
            snake("[params]\nsize = { from = 4, to = 8, step = 0 }"),
            "3:35 … above 0",
        ),
        (
            snake("[params]\nsize = { from = 4 }"),
            "3:8 … `to` … missing",
        ),
        (snake("[params]\nsize = 7\nagent = 'celltree'"), "even"),
        (snake("[params]\nsize = "), "3:8"),
        (
            snake("[agents.astar]\nnodecap = 1"),
            "3:1 … astar … nodecap … did you mean \"node_cap\"",
        ),
        (snake("[agents.mine]\ndepth = 1"), "base … command"),
        (
            snake("[agents.mine]\ncommand = 'python3 bot.py'"),
            "3:11 … program … arguments",
        ),
        (
            snake("[agents.mine]\ncommand = ['./absent']"),
            "3:11 … find … ./absent",
        ),
        (
            snake("[agents.mine]\ncommand = ['python3 bot.py']"),
            "argument … separate strings",
        ),
        (snake("[params]\nsize = '6,8'"), "[6,8]"),
        (snake("trials = 0"), "2:10 … trials … 1"),
        (
            snake("trials = 1e12\n[params]\nsize = [4, 5]"),
            "2:10 … 2,000,000,000,000",
        ),
        (snake("trials = 1e9\nrows = true"), "rows … 50,000,000"),
        (
            snake("[params]\npatience = { from = 1, to = 9_000_000_000_000 }"),
            "3:12 … 100,000 cells",
        ),
        (
            snake("[params]\nsize = { from = 2, to = 128 }\npatience = { from = 1, to = 1000 }"),
            "100,000 cells",
        ),
        (
            claim("metric = 'step'\nover = 'size'\nis = 'O(n)'"),
            "5:10 … step … did you mean \"steps\"",
        ),
        (
            claim("metric = 'steps'\nover = 'agent'\nis = 'O(n)'"),
            "6:8 … agent … size",
        ),
        (
            claim("metric = 'steps'\nover = 'size'\nis = 'O(n m)'"),
            "one size",
        ),
        (
            claim("metric = 'steps'\nover = 'size'\nis = 'O(n)'\nwhere = { tail = 'blocks' }"),
            "8:18 … tail … blocks",
        ),
        (
            snake("[[charts]]\nmetric = 'score'\nx = 'sise'"),
            "4:5 … sise … did you mean \"size\"",
        ),
        (
            program("command = ['echo', '{m}']\n[params]\nn = 1"),
            "2:11 … placeholder … m",
        ),
        (
            program("command = ['echo']\n[params]\ncount = 1"),
            "4:1 … parameter … count",
        ),
        (
            program("command = ['echo']\ninputs = ['absent']"),
            "3:11 … read … absent",
        ),
        (
            program("command = ['echo']\n[params]\ntimeout = 1"),
            "4:1 … timeout … parameter",
        ),
        (
            program(
                "command = ['echo']\n[params]\nn = 1\n[[claims]]\nmetric = 'time'\nover = 'n'\nis = 'O(1)'",
            ),
            "7:8 … command … {n}",
        ),
        (program(""), "command … missing"),
    ];
    let lab = Lab::new();
    for (config, message) in cases {
        lab.run(&config, &[])
            .exits(2)
            .warns(&format!("error: x.toml: … {message}"));
    }
    lab.run(&snake(""), &["--set", "sise=4"])
        .exits(2)
        .warns("--set sise=4 … parameter");
    assert!(!lab.path("results").exists());
}

#[test]
fn no_trial_runs_until_every_config_is_sound() {
    let lab = Lab::new();
    lab.write("all/a.toml", "kind = 'hex.random'")
        .write("all/b.toml", "kind = 'hex.randm'")
        .write("a.toml", "kind = 'hex.random'");
    lab.ludometer(&["run", "all"]).exits(2).warns("b.toml:1:8");
    lab.ludometer(&["run", "a.toml", "all/a.toml"])
        .exits(2)
        .warns("a.toml … same name");
    lab.ludometer(&["run", "absent.toml"])
        .exits(2)
        .warns("read … absent.toml");
    std::fs::File::create(lab.path("huge.toml"))
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    lab.ludometer(&["run", "huge.toml"])
        .exits(2)
        .warns("huge.toml … 256 MiB");
    assert!(!lab.path("results").exists());
}

#[test]
fn grids_unite_and_an_agents_settings_multiply_only_its_own_cells() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 2
        [[params]]\nagent = ['greedy', 'wary']\nsize = { from = 4, to = 9, factor = 2 }
        [[params]]\nagent = 'greedy'\nsize = { from = 8, to = 12, step = 3 }
        [agents.wary]\nbase = 'astar'\nnode_cap = 5";
    lab.run(
        config,
        &["--set", "wary.node_cap=[10, 100]", "--set", "tail=blocks"],
    )
    .exits(0);
    let rows = lab
        .table("summary.csv")
        .into_iter()
        .filter(|row| row.text("metric") == "score");
    let cells: Vec<String> = rows
        .map(|row| {
            ["size", "agent", "wary.node_cap", "tail"]
                .map(|column| row.text(column))
                .join(" ")
        })
        .collect();
    let expected = [
        "4 greedy ",
        "4 wary 10",
        "4 wary 100",
        "8 greedy ",
        "8 wary 10",
        "8 wary 100",
        "11 greedy ",
    ];
    assert_eq!(cells, expected.map(|cell| format!("{cell} blocks")));
}

#[test]
fn a_config_as_windows_saves_it_or_a_person_types_it_gives_the_same_results() {
    let lab = Lab::new();
    lab.run(
        "kind = 'hex.scaling'\ntrials = 3\n[params]\nsets = 'rem'\nside = 4",
        &["--out", "clean"],
    )
    .exits(0);
    let typed = "\u{feff}\r\n Kind = 'Hex.Scaling' \r\nTRIALS = 3.0\r\n\r\n[Params]\r\n\tSide = [4]\r\nSets = 'REM'\r\n";
    let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [typed.as_bytes(), &utf16] {
        lab.write("x.toml", bytes)
            .ludometer(&["run", "x.toml", "--fresh"])
            .exits(0);
        assert_eq!(lab.reproducible("results/x"), lab.reproducible("clean/x"));
    }
}

#[test]
fn paths_start_at_the_config_and_editing_a_file_invalidates_its_results() {
    let lab = Lab::new();
    lab.write(
        "deep/x.toml",
        "kind = 'ladders.race'\ntrials = 10\n[params]\nboard = 'b.csv'",
    );
    lab.write("deep/b.csv", "from,to\n2,99\n")
        .ludometer(&["run", "deep"])
        .exits(0);
    lab.write("typed.csv", "from,to\n2,99\n")
        .ludometer(&["run", "deep", "--set", "board=typed.csv"])
        .reused(10);
    lab.write("deep/b.csv", "from,to\n2,98\n")
        .ludometer(&["run", "deep"])
        .reused(0);
}

#[test]
fn an_unused_agent_a_misspelt_setting_and_an_unused_parameter_get_warnings() {
    let lab = Lab::new();
    let idle = "kind = 'snake.scores'\n[agents.mine]\ncommand = ['echo']\ntimout = 1";
    lab.run(idle, &["--dry-run"])
        .exits(0)
        .warns("mine … never plays")
        .warns("did you mean \"timeout\"?");
    lab.run(
        "kind = 'program'\ncommand = ['echo']\n[params]\nn = 1",
        &["--dry-run"],
    )
    .exits(0)
    .warns("command … {n}");
}

#[test]
fn no_value_or_setting_is_dropped_in_silence() {
    let lab = Lab::new();
    let vast = "kind = 'program'\ncommand = ['echo', '{n}']\n\
                params.n = { from = 100_000_000_000_000_000, to = 1e21, factor = 10 }";
    lab.run(vast, &["--dry-run"]).exits(0).prints("5 cells");
    let twice = "kind = 'snake.scores'\n[agents.astar]\nnode_cap = 3\n[agents.Astar]";
    lab.run(twice, &[]).exits(2).warns("astar … twice");
}
