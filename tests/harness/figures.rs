//! The `plot` command, and the keys of `[[charts]]`.

use std::fs;
use std::sync::Arc;

use resvg::usvg::fontdb::Source;
use resvg::usvg::{Group, Node, Options, Rect, Tree};

use crate::common::{Lab, Ran};

const SWEEP: &str = "kind = 'snake.scores'\ntrials = 20\n[params]\nsize = [6, 8, 10]
    agent = ['random', 'greedy', 'astar', 'an agent with a name of very many words, as people give']
    [agents.'an agent with a name of very many words, as people give']\nbase = 'greedy'";

fn plot(lab: &Lab, arguments: &str) -> Ran {
    let words = shlex::split(&format!("plot {arguments}")).unwrap();
    lab.ludometer(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Each line of text as it is set: its words, its box in pixels, and its size in points.
fn lines(group: &Group, found: &mut Vec<(String, Rect, f32)>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => lines(inner, found),
            Node::Text(text) => {
                let chunk = &text.chunks()[0];
                let transform = text.abs_transform();
                let points = 0.75 * chunk.spans()[0].font_size().get() * transform.get_scale().0;
                found.push((chunk.text().to_owned(), text.abs_bounding_box(), points));
            }
            _ => {}
        }
    }
}

/// Asserts that no text is small, cut or overlapped. Returns the size in millimetres, and the words.
#[track_caller]
fn legible(svg: &str) -> ([f32; 2], String) {
    let mut options = Options::default();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        options
            .fontdb_mut()
            .load_font_source(Source::Binary(Arc::new(font)));
    }
    let tree = Tree::from_str(svg, &options).unwrap();
    let mut all = Vec::new();
    lines(tree.root(), &mut all);
    let width = tree.size().width();
    let height = tree.size().height();
    for (index, (words, place, points)) in all.iter().enumerate() {
        assert!(*points >= 8.0, "{words:?} is {points} pt");
        let is_inside = place.left() >= 0.0
            && place.top() >= 0.0
            && place.right() <= width
            && place.bottom() <= height;
        assert!(is_inside, "{words:?} is cut");
        for (other, its_place, _) in &all[..index] {
            let shared = place
                .intersect(its_place)
                .map_or(0.0, |overlap| overlap.width().min(overlap.height()));
            assert!(shared < 0.5, "{words:?} overlaps {other:?}");
        }
    }
    let words = all
        .into_iter()
        .map(|line| line.0)
        .collect::<Vec<_>>()
        .join(" ");
    ([width, height].map(|side| side * 25.4 / 96.0), words)
}

/// The height in millimetres that `plot` asks for, if it refused to draw: the last that it names.
fn needed_height(ran: &Ran) -> Option<u32> {
    if ran.status == Some(0) {
        return None;
    }
    let (before, _) = ran.warns("height").stderr.rsplit_once(" mm").unwrap();
    Some(before.rsplit(' ').next().unwrap().parse().unwrap())
}

/// The colour of the sample before a label of the legend.
fn colour_in_legend(svg: &str, label: &str) -> String {
    let before = svg.split_once(&format!("\n{label}\n")).unwrap().0;
    before
        .rsplit_once("<polygon")
        .unwrap()
        .1
        .split_once('#')
        .unwrap()
        .1[..6]
        .to_owned()
}

#[test]
fn every_form_is_legible_at_the_size_asked_for_or_is_refused_with_the_size_that_it_needs() {
    let lab = Lab::new();
    lab.run(SWEEP, &[]).exits(0);
    let forms = [
        "",
        "--log-x --log-y",
        "--x agent --series size",
        "--form boxes --where size=8",
        "--form histogram --series agent",
    ];
    let mut refused = 0;
    for form in forms {
        for (width, height) in [(60, 60), (85, 45), (85, 70), (180, 40), (180, 120)] {
            let draw = |height: u32| {
                plot(
                    &lab,
                    &format!(
                        "results/x --metric steps {form} --width {width}mm --height {height}mm --to f.svg"
                    ),
                )
            };
            let height = match needed_height(&draw(height)) {
                Some(needed) => {
                    refused += 1;
                    draw(needed).exits(0);
                    needed
                }
                None => height,
            };
            let (size, words) = legible(&lab.read("f.svg"));
            assert!(
                (size[0] - width as f32).abs() < 0.05 && (size[1] - height as f32).abs() < 0.05
            );
            assert!(
                words.contains("an agent with a name of very many words, as people give"),
                "{words}"
            );
        }
    }
    assert!((1..10).contains(&refused), "{refused} of 25 were refused");
    for file in fs::read_dir(lab.path("results/x/charts"))
        .unwrap()
        .flatten()
    {
        if file.path().extension().unwrap() == "svg" {
            legible(&fs::read_to_string(file.path()).unwrap());
        }
    }
}

#[test]
fn a_config_and_plot_make_the_same_figure_of_the_same_keys() {
    let lab = Lab::new();
    let keys = "[[charts]]\nmetric = 'score'\nwhere = { agent = ['greedy', 'astar'] }\nx_label = 'Side <m>'
        y_label = 'Apples'\nwidth = '3.3in'\nheight = '5 CM'\ngrey = true\nbare = true";
    lab.run(&format!("{SWEEP}\n{keys}"), &[]).exits(0);
    let flags = "--where agent=greedy --where agent=astar --x-label 'Side <m>' --y-label Apples --width 3.3in --height 50mm --grey --bare";
    for extension in ["svg", "pdf", "png"] {
        plot(
            &lab,
            &format!("results/x --metric score {flags} --to f.{extension}"),
        )
        .exits(0);
        let read = |name: String| fs::read(lab.path(&name)).unwrap();
        assert!(
            read(format!("f.{extension}")) == read(format!("results/x/charts/score.{extension}"))
        );
    }
    let svg = lab.read("f.svg");
    let (_, words) = legible(&svg);
    assert!(
        words.starts_with("greedy astar 15 ") && words.ends_with(" 6 8 10 Side <m> Apples"),
        "{words}"
    );
    assert!(
        svg.split('#')
            .skip(1)
            .all(|code| code[..2] == code[2..4] && code[..2] == code[4..6])
    );
    let pdf = String::from_utf8_lossy(&fs::read(lab.path("f.pdf")).unwrap()).into_owned();
    assert!(pdf.contains("/MediaBox[0 0 237.59999 141.7") && !pdf.contains("/Subtype/Image"));
    assert!(pdf.contains("/FontFile2") && pdf.contains("/ToUnicode"));
}

#[test]
fn an_agent_keeps_its_colour_through_filters_forms_and_runs() {
    let lab = Lab::new();
    lab.run(SWEEP, &[]).exits(0);
    lab.ludometer(&["run", "x.toml", "--seed", "2", "--out", "again"])
        .exits(0);
    let drawn = |arguments: &str| {
        plot(
            &lab,
            &format!("results/x {arguments} --metric score --to f.svg"),
        )
        .exits(0);
        lab.read("f.svg")
    };
    let [astar, greedy] = ["astar", "greedy"].map(|agent| colour_in_legend(&drawn(""), agent));
    assert_ne!(astar, greedy);
    for form in ["mean", "boxes", "histogram"] {
        let svg = drawn(&format!("--form {form} --where agent=astar"));
        assert!(svg.contains(&astar) && !svg.contains(&greedy), "{form}");
    }
    let both = drawn("again/x");
    for run in ["results", "again"] {
        assert_eq!(
            colour_in_legend(&both, &format!("astar, run = {run}")),
            astar
        );
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_the_reason() {
    let lab = Lab::new();
    lab.run(SWEEP, &[]).exits(0);
    lab.write("hex.toml", "kind = 'hex.random'\ntrials = 9")
        .ludometer(&["run", "hex.toml"])
        .exits(0);
    for (name, size) in [("a", "n"), ("b", "m")] {
        let config = format!(
            "kind = 'program'\ntrials = 1\ncommand = ['echo', '{{{size}}}']\n[params]\n{size} = [1, 2, 3]"
        );
        lab.write(&format!("{name}.toml"), config)
            .ludometer(&["run", &format!("{name}.toml")])
            .exits(0);
    }
    for (arguments, reason) in [
        (
            "results/x --metric scor",
            "did you mean \"score\" … score, steps, won",
        ),
        ("results/x --metric score --x side", "side … size, agent"),
        (
            "results/x --metric score --where depth=3",
            "depth … size, agent",
        ),
        ("results/x --metric score --width 85", "mm … cm … pt"),
        (
            "results/x --metric score --height 9999in",
            "25 mm … 1000 mm",
        ),
        ("results/x --metric score --metric won", "units"),
        (
            "results/x --metric steps_to_fill --where agent=random",
            "no trial … value",
        ),
        (
            "results/x results/hex --metric score",
            "results/hex … snake.scores … hex.random",
        ),
        ("results/x results/x/ --metric score", "twice"),
        (
            "results/a results/b --metric time --x n",
            "results/b … parameter … n",
        ),
        (
            "results/a results/b --metric time",
            "results/b … parameter … n",
        ),
    ] {
        plot(&lab, &format!("{arguments} --to f.pdf"))
            .exits(2)
            .warns(reason);
    }
    assert!(!lab.path("f.pdf").exists());
}

#[test]
fn a_letter_that_no_font_has_gets_a_warning() {
    let lab = Lab::new();
    lab.run("kind = 'hex.random'\ntrials = 9", &[]).exits(0);
    // Unicode has given this place no letter.
    plot(
        &lab,
        "results/x --metric moves --title \u{5ffff} --to f.png",
    )
    .exits(0)
    .warns("font");
    plot(&lab, "results/x --metric moves --title Ωµé --to f.png")
        .exits(0)
        .warns_of_nothing();
}

#[test]
fn a_figure_of_many_rows_or_panels_fits_on_a_page() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 3\n[params]\nsize = 5\nagent = 'astar-forward'
        [agents.astar-forward]\nnode_cap = [2, 3, 4, 5, 6]\nforward_cap = [1, 2, 4, 8, 16, 32, 64, 128]";
    lab.run(config, &[]).exits(0);
    for flags in ["--metric score --form boxes", "--metric won --metric died"] {
        plot(&lab, &format!("results/x {flags} --to f.svg"))
            .exits(0)
            .warns_of_nothing();
        let svg = lab.read("f.svg");
        let ([_, height], _) = legible(&svg);
        assert!(height <= 221.1, "{flags}: {height} mm");
        // LibreOffice ignores these, and would set the labels too high.
        assert!(!svg.contains(" dy=") && !svg.contains("baseline"));
    }
}

#[test]
fn plot_draws_a_claim_as_the_run_does_and_asks_which_if_there_are_several() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 5
        [params]\nsize = [4, 6, 8, 10]\nagent = ['hamilton', 'greedy']
        [[claims]]\nmetric = 'score'\nover = 'size'\nis = 'O(n^2)'
        [[claims]]\nmetric = 'steps'\nover = 'size'\nis = 'O(n^4)'";
    lab.run(config, &[]).exits(0);
    for flags in ["--claim 2", "--claim --metric steps"] {
        plot(&lab, &format!("results/x {flags} --to f.svg")).exits(0);
        assert!(lab.read("f.svg") == lab.read("results/x/charts/claim-steps.svg"));
    }
    let flags = "--claim 1 --where agent=greedy --width 85mm --y-label Apples --to f.svg";
    plot(&lab, &format!("results/x {flags}")).exits(0);
    let ([width, _], words) = legible(&lab.read("f.svg"));
    assert!((width - 85.0).abs() < 0.1);
    assert!(words.contains("greedy") && !words.contains("hamilton"));
    assert_eq!(words.matches("Apples").count(), 1);

    for (flags, reason) in [
        (
            "--claim",
            "several claims … --claim 1 … score … --claim 2 … steps",
        ),
        ("--claim 3", "no claim matches"),
        ("--claim 1 --where size=4,6", "all its sizes"),
    ] {
        plot(&lab, &format!("results/x {flags} --to g.svg"))
            .exits(2)
            .warns(reason);
    }
}
