//! Round robins.

use crate::common::Lab;

fn round_robin(keys: &str) -> String {
    format!(
        "kind = 'hex.match'\ntrials = 60\n{keys}\n[params]\nside = [3, 4]
         [agents.weak]\nbase = 'mcts'\nplayouts = 10\n[agents.mcts]\nplayouts = 40"
    )
}

#[test]
fn at_its_rating_each_player_is_expected_to_score_what_it_did() {
    let lab = Lab::new();
    lab.run(
        &round_robin("players = ['random', 'weak', 'mcts']\nanchor = 'random'"),
        &[],
    )
    .exits(0)
    .prints("random … rated 0");
    assert!(
        lab.read("results/x/ratings.csv")
            .starts_with("side,swap,player,games,score,elo,ci_low,ci_high\n")
    );
    assert!(lab.path("results/x/charts/ratings.svg").exists());
    assert_eq!(lab.table("ratings.csv").len(), 6);
    lab.ludometer(&["table", "results/x", "--summary"])
        .exits(0)
        .prints("side = 3 … 1 … mcts")
        .prints("side = 4 … 3 … random")
        .prints("random is rated 0");
    for world in lab.table("ratings.csv").chunks(3) {
        assert_eq!(
            world
                .iter()
                .map(|row| row.text("player"))
                .collect::<Vec<_>>(),
            ["mcts", "weak", "random"]
        );
        assert_eq!(
            [world[2].number("elo"), world[2].number("games")],
            [0.0, 240.0]
        );
        for player in world {
            let against =
                |other: f64| 1.0 / (1.0 + 10f64.powf((other - player.number("elo")) / 400.0));
            let expected = (world
                .iter()
                .map(|rival| against(rival.number("elo")))
                .sum::<f64>()
                - 0.5)
                / 2.0;
            assert!((expected - player.number("score")).abs() < 1e-9);
        }
    }
}

#[test]
fn two_players_are_rated_as_their_match_is_and_a_third_plays_only_its_own_pairings() {
    let lab = Lab::new();
    lab.run(
        &round_robin("players = ['weak', 'random']\nanchor = 'random'"),
        &[],
    )
    .exits(0);
    let rated = lab.row("ratings.csv", &[("side", "4"), ("player", "weak")]);
    let lead = lab.row("summary.csv", &[("side", "4"), ("metric", "elo")]);
    let width = |row: &crate::common::Row| row.number("ci_high") - row.number("ci_low");
    assert!((rated.number("elo") - lead.number("mean")).abs() < 1e-6);
    // One interval is even about the rating, and the other about the score.
    assert!((width(&rated) / width(&lead) - 1.0).abs() < 0.15);
    lab.run(&round_robin("players = ['weak', 'mcts', 'random']"), &[])
        .ran(240)
        .reused(120);
    let pairing = [
        "--where",
        "side=3",
        "--where",
        "agent=random",
        "--where",
        "opponent=weak",
    ];
    lab.ludometer(&[&["replay", "results/x", "--trial", "9"], &pairing[..]].concat())
        .exits(0);
}

#[test]
fn an_invalid_round_robin_is_refused() {
    let lab = Lab::new();
    for (keys, message) in [
        ("players = ['weak']", "2 … 400 … players"),
        ("players = ['weak', 'weak']", "weak … repeated"),
        ("players = ['weak', 'randm']", "did you mean \"random\""),
        (
            "players = ['weak', 'mcts']\nanchor = 'random'",
            "player … random",
        ),
        ("anchor = 'mcts'", "anchor … players"),
    ] {
        lab.run(&round_robin(keys), &[]).exits(2).warns(message);
    }
    lab.run(
        &round_robin("players = ['weak', 'mcts']"),
        &["--set", "agent=weak"],
    )
    .exits(2)
    .warns("players … agent");
}
