//! Plan, execute, read, analyse and present, each called alone.

use std::fs;

use ludometer::{Analysis, Design, Plan, Registry, Results, RunOptions, execute, present};

use crate::keywords::assert_mentions;
use crate::{folder, run};

#[test]
fn a_design_in_code_is_the_config_that_says_the_same() {
    let folder = folder();
    let registry = Registry::builtin();
    let config = folder.path().join("x.toml");
    let text = "kind = 'snake.scores'\nseed = 3\ntrials = 4\n[params]\nsize = [4, 5]\nagent = ['greedy', 'wary']\n\
                [agents.wary]\nbase = 'astar'\nnode_cap = [5, 50]";
    fs::write(&config, text).unwrap();
    execute(
        &Plan::load(config, &registry).unwrap(),
        &folder,
        RunOptions::default(),
    )
    .unwrap();
    let design = Design::new("snake.scores")
        .seed(3)
        .trials(4)
        .param("size", [4, 5])
        .param("agent", ["greedy", "wary"])
        .variant("wary", "astar")
        .setting("wary", "node_cap", [5, 50]);
    let (execution, results) = run(&design, &registry, &folder);
    assert_eq!((execution.ran, execution.reused), (0, 24));
    assert_eq!(
        results.cells().last().unwrap().label(),
        "size = 5, agent = wary, wary.node_cap = 50"
    );
}

#[test]
fn only_the_last_step_writes_a_report_and_its_tables_hold_what_the_others_gave() {
    let folder = folder();
    let design = Design::new("snake.scores")
        .param("agent", ["greedy", "astar"])
        .trials(30);
    let (_, results) = run(&design, &Registry::builtin(), &folder);
    let analysis = Analysis::of(&results).unwrap();
    assert!(!folder.path().join("summary.csv").exists());

    let comparison = analysis
        .comparisons()
        .iter()
        .find(|comparison| comparison.metric() == "score")
        .unwrap();
    let (a, b) = comparison.cells();
    let [a, b] = [a, b].map(|cell| cell.values("score").unwrap());
    let gap = a.iter().zip(&b).map(|(a, b)| b.1 - a.1).sum::<f64>() / 30.0;
    assert_eq!(comparison.difference(), Some(gap));

    present(&analysis).unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("comparisons.csv").contains(&format!("score,agent,greedy,astar,30,{gap},")));
    assert_mentions(&read("report.html"), "no config");
}

#[test]
fn shards_called_one_by_one_make_up_the_whole() {
    let folder = folder();
    let plan = Plan::new(&Design::new("snake.scores").trials(9), &Registry::builtin()).unwrap();
    for (index, is_complete) in [(2, false), (1, true)] {
        execute(&plan, &folder, RunOptions::default().shard(index, 2)).unwrap();
        assert_eq!(Results::read(&folder).unwrap().is_complete(), is_complete);
    }
    assert_eq!(
        execute(&plan, &folder, RunOptions::default().fresh(true))
            .unwrap()
            .ran,
        9
    );
}

#[test]
fn a_bad_design_is_refused_with_the_remedy() {
    let snake = || Design::new("snake.scores");
    for (design, message) in [
        (Design::new("snake"), "kind … \"snake\""),
        (snake().param("size", [0]), "size … number … 128"),
        (snake().param("size", [f64::NAN]), "size … number … 128"),
        (snake().param("size", [0; 0]), "size … empty"),
        (snake().trials(0), "trials … number … 1"),
        (
            snake().setting("astar", "nodecap", [1]),
            "did you mean \"node_cap\"?",
        ),
        (snake().command(["true"]), "snake.scores … command"),
        (
            snake().claim("step", "size", "O(n)"),
            "did you mean \"steps\"?",
        ),
        (Design::new("program"), "command … missing"),
    ] {
        let error = Plan::new(&design, &Registry::builtin())
            .err()
            .unwrap()
            .to_string();
        assert_mentions(&error, message);
    }
}

#[test]
fn children_are_refused_where_nothing_would_supervise_them() {
    let folder = folder();
    let design = Design::new("program").command(["cargo"]);
    let plan = Plan::new(&design, &Registry::builtin()).unwrap();
    let error = execute(&plan, &folder, RunOptions::default())
        .unwrap_err()
        .to_string();
    assert!(error.contains("supervise_children"), "{error}");
}

#[test]
fn a_kind_written_against_the_first_release_gives_the_values_that_it_gave_then() {
    let folder = folder();
    let (_, results) = run(&Design::new("walk"), &crate::released::registry(), &folder);
    let values = results.cells().next().unwrap().values("right").unwrap();
    let steps: Vec<u8> = values.iter().map(|&(_, steps)| steps as u8).collect();
    assert_eq!(steps, [5, 3, 3, 5, 6, 5, 5, 4, 4, 5]);
}
