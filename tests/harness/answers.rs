//! What a report concludes, in the page and in the terminal, against numbers worked out here.

use crate::common::{Lab, assert_line_with, assert_mentions, has_line_with, require_tools};

/// The value and the half-width of the first "value ± half-width" after `words`.
#[track_caller]
fn estimate_after(text: &str, words: &str) -> (f64, f64) {
    let (_, rest) = text
        .split_once(words)
        .unwrap_or_else(|| panic!("no {words:?} in {text}"));
    let (before, after) = rest.split_once(" ± ").unwrap();
    let parse = |word: &str| word.replace(',', "").replace('−', "-").parse().unwrap();
    let half_width = after.split([' ', ';', ')']).next().unwrap();
    (
        parse(before.rsplit(' ').next().unwrap()),
        parse(half_width.trim_end_matches(['.', ','])),
    )
}

/// The difference in Elo between two cells' mean scores, with the half-width that the jackknife gives.
fn jackknifed_elo_gap(lab: &Lab, setting: &str, higher: &str, lower: &str) -> (f64, f64) {
    let rows = lab.table("trials.csv");
    let scores = |level: &str| -> Vec<f64> {
        let own = rows.iter().filter(|row| row.text(setting) == level);
        own.map(|row| row.number("score")).collect()
    };
    let (higher, lower) = (scores(higher), scores(lower));
    let elo_without = |scores: &[f64], left_out: Option<usize>| {
        let mut kept = scores.to_vec();
        if let Some(trial) = left_out {
            kept.remove(trial);
        }
        let mean = kept.iter().sum::<f64>() / kept.len() as f64;
        400.0 * (mean / (1.0 - mean)).log10()
    };
    let gap_without = |trial| elo_without(&higher, trial) - elo_without(&lower, trial);
    let gap = gap_without(None);
    let trials = higher.len() as f64;
    let squares: f64 = (0..higher.len())
        .map(|trial| (gap_without(Some(trial)) - gap).powi(2))
        .sum();
    (gap, 1.97 * (squares * (trials - 1.0) / trials).sqrt())
}

const HEX_SWEEP: &str = "kind = 'hex.match'\ntrials = 200\n[params]\nside = 4\nagent = 'mcts'\nopponent = 'old'\n\
                         [agents.old]\nbase = 'mcts'\nplayouts = 20\n[agents.mcts]\n";

#[test]
fn two_ratings_are_compared_by_their_difference_and_its_own_interval() {
    let lab = Lab::new();
    lab.run(&format!("{HEX_SWEEP}playouts = [30, 12]"), &[])
        .exits(0)
        .prints("playouts = 12 is … Elo weaker than playouts = 30 … paired");
    let (gap, half_width) = estimate_after(&lab.report_text("answer"), "playouts = 12 is");
    let expected = jackknifed_elo_gap(&lab, "mcts.playouts", "30", "12");
    assert!((gap - expected.0).abs() <= 0.5, "{gap} {expected:?}");
    assert!(
        (half_width - expected.1).abs() < 1.5,
        "{half_width} {expected:?}"
    );
}

#[test]
fn the_worth_of_a_step_has_an_interval_and_names_the_step_and_the_opponent() {
    let lab = Lab::new();
    lab.run(&format!("{HEX_SWEEP}playouts = [10, 20, 40]"), &[])
        .exits(0);
    let answer = lab.report_text("answer");
    assert_line_with(&answer, "for each doubling of playouts … lead over old");
    let (step, half_width) = estimate_after(&answer, "mcts gains");
    let expected = jackknifed_elo_gap(&lab, "mcts.playouts", "40", "10");
    assert!(
        (step - expected.0 / 2.0).abs() <= 0.5,
        "{step} {expected:?}"
    );
    assert!(
        (half_width - expected.1 / 2.0).abs() < 1.5,
        "{half_width} {expected:?}"
    );

    let plies = "kind = 'checkers.match'\ntrials = 20\n[params]\nagent = 'alphabeta'\nopponent = 'two'\n\
                 [agents.two]\nbase = 'alphabeta'\ndepth = 2\n[agents.alphabeta]\ndepth = [2, 3, 4]";
    let lab = Lab::new();
    lab.run(plies, &[])
        .prints("Elo for each further ply … over two");
}

#[test]
fn a_round_robin_names_a_winner_only_if_its_lead_is_more_than_chance() {
    let config = |players: &str| {
        format!(
            "kind = 'hex.match'\ntrials = 60\nplayers = {players}\nanchor = 'a'\n[params]\nside = 4\n\
             [agents.a]\nbase = 'mcts'\nplayouts = 20\n[agents.b]\nbase = 'mcts'\nplayouts = 21\n\
             [agents.c]\nbase = 'mcts'\nplayouts = 80"
        )
    };
    let lab = Lab::new();
    lab.run(&config("['a', 'b', 'random']"), &[])
        .prints("no clear winner … may be chance … Then comes random");
    assert!(!lab.report_text("answer").contains("strongest"));

    // The second player is the anchor, so the lead and its interval are the winner's row of the ratings.
    lab.run(&config("['a', 'c', 'random']"), &[]).exits(0);
    let (lead, half_width) = estimate_after(&lab.report_text("answer"), "c is the strongest");
    let row = lab.row("ratings.csv", &[("player", "c")]);
    assert!((lead - row.number("elo")).abs() <= 0.5);
    assert!((lead + half_width - row.number("ci_high")).abs() <= 1.0);
}

#[test]
fn where_lower_is_better_the_answer_leads_with_the_lowest() {
    let lab = Lab::new();
    let config = "kind = 'ladders.race'\ntrials = 3_000\n[params]\nboard = 'althoen'\nplayers = 1\n\
                  faces = [4, 15, 24]\n[[charts]]\nmetric = 'turns'";
    lab.run(config, &[])
        .prints("lower for faces = 15 than for faces = 24");
    let answer = lab.report_text("answer");
    assert!(
        answer.starts_with("Game length is lowest for faces = 15"),
        "{answer}"
    );
}

#[test]
fn findings_quote_the_largest_size_and_say_what_each_value_means() {
    let lab = Lab::new();
    let config = "kind = 'ladders.bfs'\ntrials = 2\n\
                  [[params]]\nsearch = 'visited'\ndensity = 0.0\nside = [2, 3, 4, 8, 16]\n\
                  [[params]]\nsearch = 'tree'\ndensity = 0.0\nside = [2, 3, 4]";
    lab.run(config, &[]).exits(0);
    let findings = lab.report_text("findings");
    assert_line_with(&findings, "256 nodes … side = 16");
    // The tree has 151 nodes on the largest board that both searches were given.
    assert_line_with(
        &findings,
        "side = 4 … 135 nodes lower for visited than for tree",
    );
    assert_mentions(
        &lab.report_text("meanings").replace("Breadth", " "),
        "visited … marks each square … tree … marks nothing",
    );
}

#[test]
fn the_best_is_compared_with_the_next_and_with_the_control() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 40\n[params]\nsize = 6\n\
                  agent = ['greedy', 'random', 'hamilton', 'astar']";
    let ran = lab.run(config, &[]);
    ran.prints("higher for hamilton than for astar")
        .prints("higher for hamilton than for greedy");
    assert!(!has_line_with(&ran.stdout, "than for random"));
    let fields = [
        ("metric", "score"),
        ("level_a", "greedy"),
        ("level_b", "hamilton"),
    ];
    let listed = lab.row("comparisons.csv", &fields).number("difference");
    let (quoted, _) = estimate_after(&lab.report_text("answer"), "than for astar");
    assert!((quoted - listed).abs() <= 0.05, "{quoted} {listed}");
}

#[test]
fn a_sweep_is_ranked_and_shows_which_parameters_matter() {
    require_tools!("python3");
    let lab = Lab::new();
    lab.write(
        "f.py",
        "import random\n\
         def f(a, b, c, d, seed):\n    \
         own = random.Random(f'{a} {b} {c} {d} {seed}')\n    \
         return 2 * a + b / 2 + 5 * random.random() + own.gauss(0, 1)\n",
    );
    let config = "kind = 'simulation'\nfunction = 'f.py:f'\ntrials = 30\n[params]\n\
                  a = [1, 2, 3]\nb = [1, 2, 3]\nc = [1, 2, 3]\nd = [1, 2, 3]";
    let ran = lab.run(config, &[]);
    ran.exits(0)
        .prints("value is highest for a = 3, b = 3")
        .prints("`c` … `d` … make no clear difference");
    assert!(!ran.stdout.contains("p = 1.000"));
    // An effect is a mean of 27 × 30 differences with a variance of 2, so its half-width is about 0.1.
    for (words, truth) in [("`a` is worth", 4.0), ("and `b`", 1.0)] {
        let (effect, half_width) = estimate_after(&ran.stdout, words);
        assert!((effect - truth).abs() < 0.2, "{words} {effect}");
        assert!((0.07..0.14).contains(&half_width), "{words} {half_width}");
    }
    let ranking = lab.report_text("ranking");
    assert_mentions(&ranking, "81 … How much each parameter matters");
    let page = lab.read("results/x/report.html");
    let (first_screen, _) = page.split_once("</header>").unwrap();
    assert!(first_screen.contains("effects.pdf"));
}

#[test]
fn rounding_error_is_neither_an_effect_nor_an_interval() {
    require_tools!("python3");
    let lab = Lab::new();
    lab.write(
        "f.py",
        "import random\ndef f(a, b):\n    return a / 5 + random.random() + b / 3 - b / 3\n",
    );
    let config = "kind = 'simulation'\nfunction = 'f.py:f'\ntrials = 30\n[params]\n\
                  a = [1, 2, 13]\nb = [1, 20, 100]";
    lab.run(config, &[])
        .exits(0)
        .prints("value is highest for a = 13 … tied with b")
        .prints("`a` is worth 2.4; `b` makes no clear difference");
    assert!(!lab.report_text("findings").contains("e−"));
}

#[test]
fn the_terminal_draws_a_curve_or_a_distribution_and_says_a_remark_once() {
    let lab = Lab::new();
    let config = "kind = 'ladders.bfs'\ntrials = 2\n[params]\ndensity = [0.0, 0.01]\nside = [4, 8, 16, 32, 64]\n\
                  [[claims]]\nmetric = 'heap'\nover = 'side'\nis = 'O(n^3)'";
    let ran = lab.run(config, &[]);
    ran.prints("● density = 0.0")
        .prints("4 … side (log scale) … 64")
        .prints("supported … heap is O(n³) … density = 0.01");
    assert_eq!(ran.stdout.matches("does not include the stack").count(), 1);

    let lab = Lab::new();
    let ran = lab.run(
        "kind = 'snake.scores'\n[params]\nsize = 8\nagent = ['random', 'astar']",
        &[],
    );
    let peak = |agent: &str| {
        let mut lines = ran.stdout.lines();
        let line = lines.find(|line| line.contains(agent) && line.contains('█'));
        line.unwrap().chars().position(|letter| letter == '█')
    };
    assert!(peak("random") < peak("astar"));
}
