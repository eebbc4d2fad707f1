//! Outcomes, wheel-spinning, readiness and typed answers.

use std::time::Duration;

use rapt_problems::Step::*;
use rapt_problems::*;

fn moments(steps: &[(f64, Step)]) -> Vec<Moment> {
    steps.iter().map(|&(seconds, step)| Moment { at_ms: (seconds * 1000.0).round() as i64, step }).collect()
}

fn outcomes(steps: &[(f64, Step)]) -> Vec<&'static str> {
    Round::split(moments(steps)).iter().map(|round| round.effort().outcome(READING_TIME).name()).collect()
}

#[test]
fn the_first_rule_that_matches_gives_the_outcome() {
    let cases: [(&[(f64, Step)], &str); 14] = [
        (&[(1.0, Ended)], "SKIP"),
        (&[(9.0, Ended), (10.0, Right)], "SKIP"),
        (&[(4.0, Right)], "NOTR"),
        (&[(1.0, Hint), (30.0, Ended)], "NOTR"),
        (&[(4.001, Right)], "SOF"),
        (&[(8.0, Started), (9.0, Right), (10.0, Hint), (11.0, Wrong), (12.0, Ended)], "SOF"),
        (&[(9.0, Hint), (20.0, Ended)], "GIVEUP"),
        (&[(9.0, Wrong), (12.0, Wrong)], "GIVEUP"),
        (&[(9.0, Wrong), (10.0, Wrong), (12.0, Hint), (20.0, Right)], "SHINT"),
        (&[(9.0, Right), (9.0, Hint), (9.0, Ended)], "SHINT"),
        (&[(9.0, Wrong), (20.0, Right)], "ATT"),
        (&[(9.0, Wrong), (9.0, Wrong), (20.0, Right)], "ATT"),
        (&[(9.0, Wrong), (10.0, Wrong), (20.0, Right)], "GUESS"),
        (&[], "SKIP"),
    ];
    for (steps, expected) in cases {
        assert_eq!(outcomes(&[&[(0.0, Started)], steps].concat()), [expected], "{steps:?}");
    }
    assert_eq!(outcomes(&[(0.0, Right)]), ["SOF"], "with no start, nothing is known to be too fast");
    assert_eq!(outcomes(&[(0.0, Started), (9.0, Ended), (60.0, Started), (70.0, Right)]), ["SKIP", "SOF"]);
    let again = [(0.0, Started), (9.0, Wrong), (10.0, Started), (10.0, Ended), (30.0, Right)];
    assert_eq!(outcomes(&again), ["GIVEUP", "SOF"]);
    assert_eq!(outcomes(&[(0.0, Started), (9.0, Wrong), (9e4, Started), (9e4 + 9.0, Right)]), ["GIVEUP", "SOF"]);
    let rounds = Round::split(moments(&again));
    assert_eq!(Round::skills(&rounds, [(9000, "b"), (0, "a"), (30_000, "c")]), [Some("a"), Some("c")]);
    let effort = Round::split(moments(&[(0.0, Started), (3.0, Right)]))[0].effort();
    assert_eq!((effort.outcome(Duration::from_secs(2)), effort.is_clean()), (Outcome::Sof, true));
}

#[test]
fn neither_order_nor_repeats_change_a_round() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut moment = || Moment {
            at_ms: random.i64(0..20) * 1000,
            step: [Started, Hint, Wrong, Right, Ended][random.usize(..5)],
        };
        let sent: Vec<_> = (0..12).map(|_| moment()).collect();
        let rounds = Round::split(sent.clone());
        let mut again = [&sent[..], &sent[..random.usize(..12)]].concat();
        random.shuffle(&mut again);
        assert_eq!(Round::split(again), rounds);
        assert!(sent.iter().all(|moment| rounds.iter().filter(|round| round.moments().contains(moment)).count() == 1));
        assert!(rounds.windows(2).all(|pair| pair[0].closed_ms().is_some_and(|end| end <= pair[1].began_ms())));
    }
}

#[test]
fn wheel_spinning_is_ten_problems_without_three_in_a_row() {
    let since = |marks: &str| problems_without_mastery(marks.chars().map(|mark| mark == '+'));
    assert_eq!(["++-++-++-", "++-++-++-+", "-------+++", "+++--", ""].map(since), [9, 10, 0, 0, 0]);
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let marks: String = (0..random.usize(10..30)).map(|_| if random.bool() { '+' } else { '-' }).collect();
        assert_eq!(since(&marks) >= SPINNING_AFTER, !marks.contains("+++"), "{marks}");
    }
}

#[test]
fn a_class_is_ready_when_four_in_five_have_got_it() {
    let verdict = |got_it, not_yet, working, unseen| Standing { got_it, not_yet, working, unseen }.readiness();
    assert_eq!([verdict(8, 2, 0, 0), verdict(8, 0, 2, 10)], [Readiness::Ready; 2]);
    assert_eq!([verdict(7, 3, 0, 0), verdict(0, 3, 7, 0)], [Readiness::NotYet; 2]);
    assert_eq!([verdict(7, 2, 1, 0), verdict(2, 0, 0, 20), verdict(0, 0, 0, 0)], [Readiness::Waiting; 3]);
}

#[test]
fn numbers_match_by_value_and_text_loosely() {
    let groups: [&[&str]; 9] = [
        &["3/4", "0.75", "0,75", ".75", " 6 / 8 ", "75%", "75 %", "¾", "+0,750", r"$\frac{3}{4}$"],
        &["-1 1/2", "−1.5", "-3/2", "- 1,5", "-1½", r"-\frac{3}{2}"],
        &["12500.5", "12,500.5", "12 500,5"],
        &["0", "-0", "0.0", "0/7"],
        &["1/3", "2/6"],
        &["0.333"],
        &["11/2", "5.5"],
        &["Photosynthesis", " photosynthesis"],
        &["2x + 1", "2X+1"],
    ];
    for (one, other) in groups.iter().flat_map(|one| groups.iter().map(move |other| (one, other))) {
        for (key, typed) in one.iter().flat_map(|key| other.iter().map(move |typed| (key, typed))) {
            assert_eq!(answers_match(key, typed), one == other, "{key} and {typed}");
        }
    }
    assert!(answers_match("1250", "1,250") && answers_match("1.25", "1,250") && !answers_match("1", "1/0"));
    assert!(is_ambiguous_number("1,250") && !["0,250", "1,25", "1.250", "1 250"].into_iter().any(is_ambiguous_number));
}

#[test]
fn any_text_matches_itself_and_a_fraction_its_decimal() {
    let mut random = fastrand::Rng::with_seed(3);
    let letters: Vec<char> = "0000199999.,/ -%½x$\\{}".chars().collect();
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..60)).map(|_| letters[random.usize(..letters.len())]).collect();
        assert!(answers_match(&text, &text), "{text}");
        let (top, bottom) = (random.u32(..500), [2, 4, 5, 8, 20][random.usize(..5)]);
        let value = (f64::from(top) / f64::from(bottom)).to_string();
        assert!(answers_match(&format!("{top}/{bottom}"), &value.replace('.', ",")));
        assert!(!answers_match(&format!("{}/{bottom}", top + 1), &value));
    }
}
